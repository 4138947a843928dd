//! Reads the body of a reply, within the size limit.

use std::io::{self, BufRead, BufReader, Read};

use a2a_card_core::media_type::MediaType;
use flate2::bufread::MultiGzDecoder;
use ureq::http::{HeaderMap, HeaderName, header};

use super::bytes::{MAX_BYTES, read_limited};

/// Unpacked, and at most one byte over the limit. Of an event stream, the first event's data.
pub fn read(headers: &HeaderMap, body: impl Read) -> io::Result<Vec<u8>> {
    let text = |name: HeaderName| {
        let value = headers.get(name).and_then(|value| value.to_str().ok());
        value.unwrap_or_default().to_ascii_lowercase()
    };
    let mut body = BufReader::new(body);
    // A 304 names the encoding of a body that it does not have.
    if body.fill_buf()?.is_empty() {
        return Ok(Vec::new());
    }
    let body: Box<dyn Read> = match text(header::CONTENT_ENCODING).as_str() {
        "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(body)),
        packed @ ("br" | "compress" | "deflate" | "zstd") => {
            return Err(io::Error::other(format!("the reply is packed as {packed}, not as gzip")));
        }
        _ => Box::new(body),
    };
    if MediaType::read(&text(header::CONTENT_TYPE)).names() == ["text", "event-stream"] {
        first_event(body)
    } else {
        read_limited(body)
    }
}

/// Does not wait for more, as a stream may stay open.
fn first_event(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut data = Vec::new();
    for line in BufReader::new(stream.take(MAX_BYTES as u64)).split(b'\n') {
        let line = line?;
        match line.strip_prefix(b"data:") {
            Some(more) => data.extend_from_slice(more),
            None if line.trim_ascii().is_empty() && !data.trim_ascii().is_empty() => break,
            None => {}
        }
    }
    Ok(data)
}
