//! Servers on loopback, and their load. bench/servers.py runs them.

mod load;
mod ours;
mod peer;
mod sdk;
mod work;

use std::error::Error;
use std::sync::Arc;

use a2a_card::server::{Database, Server};
use a2a_card::{AgentCard, Endpoint, WELL_KNOWN_PATH};
use a2a_server::agent_card::{StaticAgentCard, agent_card_router};
use axum::Router;
use axum::serve::ListenerExt as _;
use tokio::net::TcpListener;

const LOOPBACK: &str = "127.0.0.1:0";

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Outcome {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["card", route, card] => {
            mount(card_route(route, serde_json::from_slice(&std::fs::read(card)?)?)?).await
        }
        ["async", store] => serve(ours::server(ours::awaited::CARD), store).await,
        ["blocking", store] => serve(ours::server(ours::blocking::CARD), store).await,
        ["asking", store] => serve(ours::server(ours::asking::CARD), store).await,
        ["ticking", store] => serve(ours::server(ours::ticking::CARD), store).await,
        ["twenty", store] => serve(ours::server(ours::twenty::CARD), store).await,
        ["sdk", max_tasks] => mount(sdk::router(max_tasks.parse()?)).await,
        ["peer", store] => {
            println!("{}", peer::start(LOOPBACK, store).await?);
            std::future::pending().await
        }
        ["load"] => {
            let load: load::Load = serde_json::from_reader(std::io::stdin().lock())?;
            println!("{}", load.run()?.as_secs_f64());
            Ok(())
        }
        _ => Err("run this through bench/run.py".into()),
    }
}

async fn listener() -> Outcome<TcpListener> {
    let listener = TcpListener::bind(LOOPBACK).await?;
    println!("{}", listener.local_addr()?);
    Ok(listener)
}

/// `store` is a database's URL, or how many tasks to keep in memory.
async fn serve(server: Server, store: &str) -> Outcome {
    let server = match store.parse() {
        Ok(most) => server.max_tasks(most),
        Err(_) => server.database(Database::connect(store).await?),
    };
    Ok(server.build()?.serve(listener().await?).await?)
}

async fn mount(router: Router) -> Outcome {
    let listener = listener().await?.tap_io(|stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(listener, router).await?)
}

fn card_route(route: &str, card: AgentCard) -> Outcome<Router> {
    let json: &str = serde_json::to_string(&card)?.leak();
    let fixed = move || async move { ([("content-type", "application/json")], json) };
    Ok(match route {
        "endpoint" => Router::new().route_service(WELL_KNOWN_PATH, Endpoint::new(card)),
        "sdk" => agent_card_router(Arc::new(StaticAgentCard::new(card.into()))),
        "static" => Router::new().route(WELL_KNOWN_PATH, axum::routing::get(fixed)),
        _ => return Err("the routes are endpoint, sdk and static".into()),
    })
}
