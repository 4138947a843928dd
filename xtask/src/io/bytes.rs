//! Reads input, up to the size limit.

use std::borrow::Cow;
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
    let (text, is_malformed) = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            (String::from_utf8_lossy(rest), str::from_utf8(rest).is_err())
        }
    };
    (text.replace("\r\n", "\n"), is_malformed)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (Cow<'_, str>, bool) {
    // Half a unit is as malformed as half a pair.
    const LONE_SURROGATE: u16 = 0xd800;
    let units = bytes.chunks(2).map(|pair| pair.try_into().map_or(LONE_SURROGATE, unit));
    let units = Vec::from_iter(units);
    match String::from_utf16(&units) {
        Ok(text) => (text.into(), false),
        Err(_) => (String::from_utf16_lossy(&units).into(), true),
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn bytes_of_no_encoding_are_marked() {
        assert_eq!(decode(b"\xfe\xff\xd8\x3d\xde\x00"), ("\u{1f600}".into(), false));
        for bytes in [&b"a\xff"[..], b"\xef\xbb\xbfa\xc3", b"\xff\xfea\0b", b"\xfe\xff\0a\xdc\0"] {
            assert_eq!(decode(bytes), ("a\u{fffd}".into(), true));
        }
    }
}
