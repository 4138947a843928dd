//! Reads input, up to the size limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::failure::{Failure, Outcome};
use super::paths::is_standard_stream;

pub const MAX_BYTES: usize = 16 << 20;

/// Stops one byte past the limit, so that an endless pipe or reply is refused at once.
pub fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_file(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = if is_standard_stream(path) {
        read_limited(io::stdin().lock())
    } else {
        File::open(path).and_then(read_limited)
    };
    bytes.map_err(|error| Failure::file("read", path, &error))
}

/// UTF-8, or whatever a byte-order mark says; `true` if some bytes were neither.
pub fn decode(bytes: &[u8]) -> (String, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text.replace("\r\n", "\n"), is_malformed)
}
