use std::net::SocketAddr;
use std::time::Duration;

use a2a_card::{Endpoint, WELL_KNOWN_PATH};
use axum::Router;
use axum::extract::State;
use http::{Request, Response};
use http_body_util::BodyExt;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};

use crate::CARD;

async fn listen() -> (TcpListener, SocketAddr) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    (listener, address)
}

async fn in_hyper(endpoint: Endpoint) -> SocketAddr {
    let (listener, address) = listen().await;
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let service = TowerToHyperService::new(endpoint.clone());
            tokio::spawn(
                hyper::server::conn::http1::Builder::new()
                    .serve_connection(TokioIo::new(stream), service),
            );
        }
    });
    address
}

async fn call(
    server: SocketAddr,
    method: &str,
    path: &str,
    headers: &[(&str, &str)],
) -> Response<String> {
    let stream = TokioIo::new(TcpStream::connect(server).await.unwrap());
    let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await.unwrap();
    tokio::spawn(connection);
    let mut request = Request::builder().method(method).uri(path);
    for (name, value) in headers {
        request = request.header(*name, *value);
    }
    let response = sender.send_request(request.body(String::new()).unwrap()).await.unwrap();
    let (head, body) = response.into_parts();
    Response::from_parts(
        head,
        String::from_utf8(body.collect().await.unwrap().to_bytes().into()).unwrap(),
    )
}

#[tokio::test]
async fn axum_serves_it_with_state_and_under_a_prefix() {
    let agent = Router::new()
        .route("/name", axum::routing::get(async |State(name): State<&'static str>| name))
        .route_service(WELL_KNOWN_PATH, Endpoint::new(CARD));
    let app = Router::new().nest("/loans", agent).with_state("desk");
    let (listener, server) = listen().await;
    tokio::spawn(axum::serve(listener, app).into_future());

    let path = format!("/loans{WELL_KNOWN_PATH}");
    let card = call(server, "GET", &path, &[("host", "other.example")]).await;
    assert_eq!(card.body(), CARD.json());
    assert_eq!(call(server, "GET", "/loans/name", &[]).await.body(), "desk");
    let head = call(server, "HEAD", &path, &[]).await;
    assert_eq!(head.headers()["content-length"], CARD.json().len().to_string());
    let cached = call(server, "GET", &path, &[("if-none-match", "*")]).await;
    assert_eq!((cached.status().as_u16(), cached.body().as_str()), (304, ""));
}

#[tokio::test]
async fn get_and_head_have_the_same_headers() {
    let server = in_hyper(Endpoint::new(CARD).max_age(Duration::from_secs(60))).await;
    for (method, body) in [("GET", CARD.json()), ("HEAD", "")] {
        let response = call(server, method, "/", &[("origin", "https://app.example")]).await;
        let headers = response.headers();
        assert_eq!((response.status().as_u16(), response.body().as_str()), (200, body));
        assert_eq!(headers["content-type"], "application/json");
        assert_eq!(headers["content-length"], CARD.json().len().to_string());
        assert_eq!(headers["cache-control"], "public, max-age=60");
        assert_eq!(headers["access-control-allow-origin"], "*");
        assert!(!headers.contains_key("access-control-allow-credentials"));
    }
}

#[tokio::test]
async fn if_none_match_follows_rfc_9110() {
    let server = in_hyper(Endpoint::new(CARD)).await;
    let first = call(server, "GET", "/", &[]).await;
    let etag = first.headers()["etag"].to_str().unwrap();
    for (values, status) in [
        (vec![etag.to_owned()], 304),
        (vec![format!("W/{etag}")], 304),
        (vec![format!("\"a,b\" ,\t{etag}")], 304),
        (vec!["\"other\"".into(), etag.into()], 304),
        (vec!["*".into()], 304),
        (vec!["\"a,*,b\"".into()], 200),
        (vec![etag.trim_matches('"').into()], 200),
    ] {
        let headers: Vec<_> =
            values.iter().map(|value| ("if-none-match", value.as_str())).collect();
        let response = call(server, "GET", "/", &headers).await;
        assert_eq!(response.status(), status, "{values:?}");
        assert_eq!(response.headers()["etag"], etag);
        assert_eq!(response.headers()["cache-control"], "public, max-age=300");
    }
}

#[tokio::test]
async fn the_etag_follows_the_content_not_the_version() {
    let mut etags = Vec::new();
    for base in ["https://a.example", "https://a.example", "https://b.example"] {
        let server = in_hyper(Endpoint::new(CARD.at(base).unwrap())).await;
        etags.push(call(server, "GET", "/", &[]).await.headers()["etag"].clone());
    }
    assert_eq!(etags[0], etags[1]);
    assert_ne!(etags[0], etags[2]);
}

#[tokio::test]
async fn preflights_pass_and_other_methods_do_not() {
    let server = in_hyper(Endpoint::new(CARD)).await;
    let preflight = call(server, "OPTIONS", "/", &[("access-control-request-method", "GET")]).await;
    assert_eq!(preflight.status(), 204);
    assert_eq!(preflight.headers()["access-control-allow-methods"], "GET, HEAD, OPTIONS");
    let post = call(server, "POST", "/", &[]).await;
    assert_eq!(post.status(), 405);
    assert_eq!(post.headers()["allow"], "GET, HEAD, OPTIONS");
}

#[tokio::test]
async fn the_extended_card_is_never_served() {
    let extended = CARD.extended_model().unwrap().at("https://b.example").unwrap();
    let served = call(in_hyper(Endpoint::new(extended)).await, "GET", "/", &[]).await;
    let served: a2a_card::AgentCard = serde_json::from_str(served.body()).unwrap();
    assert_eq!(served, CARD.at("https://b.example").unwrap());
}
