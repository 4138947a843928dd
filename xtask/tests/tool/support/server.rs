//! An HTTP server on loopback that answers as a test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub struct Server {
    pub origin: String,
    seen: Arc<Mutex<Vec<String>>>,
}

pub struct Request {
    /// The server's own.
    pub origin: String,
    /// The method and the path, such as `GET /a`.
    pub line: String,
    /// In lower case.
    pub headers: String,
    pub body: String,
}

pub struct Response {
    status: u16,
    headers: String,
    body: Box<dyn Read>,
}

impl Response {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self::streamed(status, std::io::Cursor::new(body.to_string()))
    }

    pub fn streamed(status: u16, body: impl Read + 'static) -> Self {
        Self { status, headers: String::new(), body: Box::new(body) }
    }

    pub fn redirect(location: &str) -> Self {
        Self::new(307, "").header("location", location)
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }
}

impl Server {
    pub fn start(answer: impl Fn(&Request) -> Response + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let server = Self { origin: origin.clone(), seen: Arc::default() };
        let seen = server.seen.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let mut request = read(&stream, &origin);
                // As a proxy, it plays the host that it is asked for.
                if let Some(host) = request.line.strip_prefix("CONNECT ") {
                    seen.lock().unwrap().push(request.line.clone());
                    let has_tls = host.ends_with(":443");
                    let status = if has_tls { 502 } else { 200 };
                    write!(stream, "HTTP/1.1 {status} X\r\n\r\n").unwrap();
                    if has_tls {
                        continue;
                    }
                    request = read(&stream, &format!("http://{}", host.trim_end_matches(":80")));
                }
                seen.lock().unwrap().push(request.line.clone());
                let Response { status, headers, mut body } = answer(&request);
                // The tool may hang up first.
                let _ = write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}\r\n")
                    .and_then(|()| std::io::copy(&mut body, &mut stream));
            }
        });
        server
    }

    /// The line of each request so far.
    pub fn seen(&self) -> Vec<String> {
        self.seen.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream, origin: &str) -> Request {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).unwrap() > 0 {}
    let (line, headers) = head.split_once(" HTTP/1.1\r\n").unwrap();
    let headers = headers.to_lowercase();
    let length = headers.lines().find_map(|header| header.strip_prefix("content-length: "));
    let mut body = String::new();
    reader
        .take(length.map_or(0, |length| length.parse().unwrap()))
        .read_to_string(&mut body)
        .unwrap();
    Request { origin: origin.into(), line: line.into(), headers, body }
}
