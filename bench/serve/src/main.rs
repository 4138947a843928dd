//! Servers on loopback, and their load. bench/serving.py runs them.

mod agents;
mod load;

use std::error::Error;
use std::sync::Arc;

use a2a_card::{AgentCard, Endpoint, WELL_KNOWN_PATH};
use a2a_server::agent_card::{StaticAgentCard, agent_card_router};
use axum::Router;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let app = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["card", route, card] => card_route(route, serde_json::from_slice(&std::fs::read(card)?)?)?,
        ["agent", "async", most] => agents::ours(agents::awaited::CARD, most.parse()?)?,
        ["agent", "blocking", most] => agents::ours(agents::blocking::CARD, most.parse()?)?,
        ["agent", "sdk", most] => agents::by_hand(most.parse()?),
        ["load", address, kind, count, caller] => {
            return load::load(address, kind, count.parse()?, caller);
        }
        _ => {
            return Err(
                "usage: card ROUTE FILE, agent KIND MAX_TASKS, or load ADDRESS KIND COUNT CALLER"
                    .into(),
            );
        }
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    println!("{}", listener.local_addr()?);
    let listener =
        axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(listener, app).await?)
}

fn card_route(route: &str, card: AgentCard) -> Result<Router, Box<dyn Error>> {
    let json: &str = serde_json::to_string(&card)?.leak();
    let fixed = move || async move { ([("content-type", "application/json")], json) };
    Ok(match route {
        "endpoint" => Router::new().route_service(WELL_KNOWN_PATH, Endpoint::new(card)),
        "sdk" => agent_card_router(Arc::new(StaticAgentCard::new(card.into()))),
        "static" => Router::new().route(WELL_KNOWN_PATH, axum::routing::get(fixed)),
        _ => return Err("the routes are endpoint, sdk and static".into()),
    })
}
