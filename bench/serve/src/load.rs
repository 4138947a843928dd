//! Sends prepared requests, and checks each answer.

use std::io::{self, BufRead as _, BufReader, Read as _, Write as _};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Load {
    address: String,
    /// Each as it goes on the wire.
    requests: Vec<String>,
    connections: usize,
    /// Requests in flight on a connection.
    pipeline: usize,
    /// Texts that each answer must hold, and how often at least.
    expected: Vec<(String, usize)>,
}

impl Load {
    pub fn run(&self) -> io::Result<Duration> {
        let started = Instant::now();
        thread::scope(|scope| {
            let shares = self.requests.chunks(self.requests.len().div_ceil(self.connections));
            let callers: Vec<_> = shares.map(|share| scope.spawn(|| self.send(share))).collect();
            callers.into_iter().try_for_each(|caller| caller.join().expect("a caller panicked"))
        })?;
        Ok(started.elapsed())
    }

    fn send(&self, requests: &[String]) -> io::Result<()> {
        let mut stream = BufReader::new(TcpStream::connect(&self.address)?);
        for batch in requests.chunks(self.pipeline) {
            stream.get_mut().write_all(batch.concat().as_bytes())?;
            for _ in batch {
                let body = body(&mut stream)?;
                if self.expected.iter().any(|(text, times)| body.matches(text).count() < *times) {
                    return Err(io::Error::other(body));
                }
            }
        }
        Ok(())
    }
}

fn body(stream: &mut BufReader<TcpStream>) -> io::Result<String> {
    let (mut head, mut body) = (String::new(), String::new());
    while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head)? > 0 {}
    if let Some(length) = head.lines().find_map(|line| line.strip_prefix("content-length: ")) {
        stream.take(length.parse().map_err(io::Error::other)?).read_to_string(&mut body)?;
        return Ok(body);
    }
    loop {
        let mut line = String::new();
        stream.read_line(&mut line)?;
        let length = u64::from_str_radix(line.trim(), 16).map_err(io::Error::other)?;
        stream.take(length).read_to_string(&mut body)?;
        stream.read_line(&mut line)?;
        if length == 0 {
            return Ok(body);
        }
    }
}
