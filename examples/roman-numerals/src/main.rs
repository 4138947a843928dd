//! A complete agent on the official Rust SDK: `cargo run -p roman-numerals`.
//!
//! | Variable | Sets |
//! | --- | --- |
//! | `PORT` | The loopback port: 8080 by default, 0 for any free one. |
//! | `STAFF_TOKEN` | The bearer token that unlocks the extended card. |
//! | `CARD_KEY` | A private key that signs the cards. |

mod agent;
mod executor;

use std::env;
use std::error::Error;
use std::sync::Arc;

use a2a::A2AError;
use a2a_card::{Endpoint, SigningKey, WELL_KNOWN_PATH};
use a2a_server::jsonrpc::jsonrpc_router;
use a2a_server::rest::rest_router;
use a2a_server::{DefaultRequestHandler, InMemoryTaskStore, ServiceParams};
use tokio::net::TcpListener;

use agent::Scribe;
use executor::{Executor, Staff};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let port = env::var("PORT").map_or(Ok(8080), |port| port.parse())?;
    let listener = TcpListener::bind(("127.0.0.1", port)).await?;
    let base_url = format!("http://{}", listener.local_addr()?);

    let mut card = Scribe::CARD.at(&base_url)?;
    let mut extended =
        Scribe::CARD.extended_model().ok_or("no skill is extended")?.at(&base_url)?;
    if let Ok(key) = env::var("CARD_KEY") {
        let key = SigningKey::parse(&key)?;
        card.sign(&key)?;
        extended.sign(&key)?;
    }

    // The SDK keeps its own copy of these, which must not drift from the card.
    let declared = a2a::AgentCard::from(card.clone());
    let extended = a2a::AgentCard::from(extended);
    let staff = Staff(env::var("STAFF_TOKEN").ok().filter(|token| !token.is_empty()));
    let handler = DefaultRequestHandler::new(Executor(staff.clone()), InMemoryTaskStore::new())
        .with_capabilities(declared.capabilities)
        .with_default_input_modes(declared.default_input_modes)
        // `with_extended_agent_card` would give it to anyone.
        .with_extended_agent_card_resolver(move |request: &ServiceParams| {
            let refusal = || A2AError::invalid_request("the extended card needs the staff token");
            staff.admits(request).then(|| extended.clone()).ok_or_else(refusal)
        });

    let handler = Arc::new(handler);
    let app = axum::Router::new()
        .route_service(WELL_KNOWN_PATH, Endpoint::new(card))
        .nest("/rpc", jsonrpc_router(handler.clone()))
        .nest("/rest", rest_router(handler));
    println!("listening on {base_url}");
    Ok(axum::serve(listener, app).await?)
}
