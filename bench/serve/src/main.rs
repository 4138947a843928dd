//! `serve ROUTE CARD` serves a card on loopback, and `load ADDRESS COUNT` requests it.

use std::error::Error;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use a2a_card::{AgentCard, Endpoint, WELL_KNOWN_PATH};
use a2a_server::agent_card::{StaticAgentCard, agent_card_router};
use axum::Router;

/// Requests in flight on the one connection, so that the server never waits for the client.
const PIPELINE: usize = 16;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["serve", route, card] => {
            serve(route, serde_json::from_slice(&std::fs::read(card)?)?).await
        }
        ["load", address, count] => load(address, count.parse()?),
        _ => Err("usage: serve endpoint|sdk|static CARD, or load ADDRESS COUNT".into()),
    }
}

async fn serve(route: &str, card: AgentCard) -> Result<(), Box<dyn Error>> {
    let json: &str = serde_json::to_string(&card)?.leak();
    let fixed = move || async move { ([("content-type", "application/json")], json) };
    let app = match route {
        "endpoint" => Router::new().route_service(WELL_KNOWN_PATH, Endpoint::new(card)),
        "sdk" => agent_card_router(Arc::new(StaticAgentCard::new(card.into()))),
        "static" => Router::new().route(WELL_KNOWN_PATH, axum::routing::get(fixed)),
        _ => return Err("the routes are endpoint, sdk and static".into()),
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    println!("{}", listener.local_addr()?);
    let listener =
        axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(listener, app).await?)
}

fn load(address: &str, count: usize) -> Result<(), Box<dyn Error>> {
    let mut stream = BufReader::new(TcpStream::connect(address)?);
    let requests =
        format!("GET {WELL_KNOWN_PATH} HTTP/1.1\r\nHost: {address}\r\n\r\n").repeat(PIPELINE);
    for _ in 0..count / PIPELINE {
        stream.get_mut().write_all(requests.as_bytes())?;
        for _ in 0..PIPELINE {
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head)? > 0 {}
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
            let length =
                length.filter(|_| head.starts_with("HTTP/1.1 200")).ok_or(head.as_str())?;
            stream.read_exact(&mut vec![0; length.parse()?])?;
        }
    }
    Ok(())
}
