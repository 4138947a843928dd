//! A whole agent: `cargo run -p roman-numerals`.
//!
//! | Variable | Sets |
//! | --- | --- |
//! | `PORT` | The loopback port: 8080 by default, 0 for any free one. |
//! | `STAFF_TOKEN` | The bearer token that unlocks the extended card. |
//! | `CARD_KEY` | A private key that signs the cards. |

mod agent;
mod numerals;
#[cfg(test)]
mod tests;

use std::env;
use std::error::Error;

use a2a_card::SigningKey;
use a2a_card::server::{Caller, Credential, Server};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use agent::Scribe;

async fn identify(credential: Credential) -> Option<Caller> {
    let token = env::var("STAFF_TOKEN").ok()?;
    bool::from(credential.secret().as_bytes().ct_eq(token.as_bytes())).then(|| Caller::new("staff"))
}

/// What `main` and the tests share.
fn server() -> Server {
    Server::new(Scribe::CARD).route(agent::route)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let port = env::var("PORT").map_or(Ok(8080), |port| port.parse())?;
    let listener = TcpListener::bind(("127.0.0.1", port)).await?;
    let base_url = format!("http://{}", listener.local_addr()?);

    let mut server = server().at(&base_url).authenticate(identify);
    if let Ok(key) = env::var("CARD_KEY") {
        server = server.sign(SigningKey::parse(&key)?);
    }
    let service = server.build()?;
    println!("listening on {base_url}");
    Ok(service.serve(listener).await?)
}
