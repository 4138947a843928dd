//! Sends one request many times over one connection.

use std::error::Error;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use a2a_card::WELL_KNOWN_PATH;
use serde_json::json;

/// Requests in flight, so that the server never waits for the client.
const PIPELINE: usize = 10;

/// `kind` is `card`, `send`, `send-0.3` or `list`, and `caller` names the API key.
pub fn load(address: &str, kind: &str, count: usize, caller: &str) -> Result<(), Box<dyn Error>> {
    let post = |path: &str, method: &str, params| {
        let body =
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        format!(
            "POST {path} HTTP/1.1\r\nHost: {address}\r\nContent-Type: application/json\r\n\
             A2A-Version: 1.0\r\nX-Key: key-{caller}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
    };
    let (request, expected) = match kind {
        "card" => (format!("GET {WELL_KNOWN_PATH} HTTP/1.1\r\nHost: {address}\r\n\r\n"), "skills"),
        "send" => {
            let message =
                json!({"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "RR123"}]});
            (post("/rpc", "SendMessage", json!({"message": message})), "RR123 is at the depot")
        }
        "send-0.3" => {
            let parts = json!([{"kind": "text", "text": "RR123"}]);
            let message =
                json!({"kind": "message", "messageId": "m", "role": "user", "parts": parts});
            (post("/v0", "message/send", json!({"message": message})), "RR123 is at the depot")
        }
        "list" => (post("/rpc", "ListTasks", json!({})), r#""totalSize":10"#),
        _ => return Err(format!("no load is called {kind}").into()),
    };
    let mut stream = BufReader::new(TcpStream::connect(address)?);
    let requests = request.repeat(PIPELINE);
    for _ in 0..count / PIPELINE {
        stream.get_mut().write_all(requests.as_bytes())?;
        for _ in 0..PIPELINE {
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head)? > 0 {}
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
            let mut body = vec![0; length.ok_or(head.as_str())?.parse()?];
            stream.read_exact(&mut body)?;
            let body = String::from_utf8(body)?;
            if !body.contains(expected) {
                return Err(body.into());
            }
        }
    }
    Ok(())
}
