//! The forms of an address, as far as const evaluation can tell them.

/// The host and port in a gRPC target: `host:port`, `dns:host`, or `dns://resolver/host`.
pub(super) const fn grpc_target(address: &str) -> Option<&str> {
    let mut target = address;
    if starts_with(address.as_bytes(), b"dns://") {
        let mut rest = address.as_bytes().split_at("dns://".len()).1;
        while let [letter, after @ ..] = rest
            && *letter != b'/'
        {
            rest = after;
        }
        let [b'/', rest @ ..] = rest else { return None };
        target = address.split_at(address.len() - rest.len()).1;
    } else if matches!(after_host(address.as_bytes()), Some(rest) if is_port(rest)) {
        return Some(address);
    } else if starts_with(address.as_bytes(), b"dns:") {
        target = target.split_at("dns:".len()).1;
    } else {
        return None;
    }
    match after_host(target.as_bytes()) {
        Some(rest) if rest.is_empty() || is_port(rest) => Some(target),
        _ => None,
    }
}

/// What follows a name or a bracketed IPv6 address.
const fn after_host(address: &[u8]) -> Option<&[u8]> {
    let mut rest = address;
    if let [b'[', inside @ ..] = address {
        rest = inside;
        while let [b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F' | b':' | b'.', after @ ..] = rest {
            rest = after;
        }
        return if let [b']', after @ ..] = rest { Some(after) } else { None };
    }
    while let [letter, after @ ..] = rest
        && !matches!(*letter, 0..=b' ' | b':' | b'/' | b'?' | b'#' | b'@')
    {
        rest = after;
    }
    if rest.len() < address.len() { Some(rest) } else { None }
}

const fn is_port(text: &[u8]) -> bool {
    let [b':', b'0'..=b'9', digits @ ..] = text else { return false };
    let mut rest = digits;
    while let [b'0'..=b'9', after @ ..] = rest {
        rest = after;
    }
    rest.is_empty()
}

/// An RFC 2397 `data:` URL of an image.
pub(super) const fn is_inline_image(url: &str) -> bool {
    let mut rest = url.as_bytes();
    if !starts_with(rest, b"data:image/") {
        return false;
    }
    while let [letter, after @ ..] = rest
        && *letter != b','
    {
        rest = after;
    }
    rest.len() > 1
}

pub(super) const fn split_scheme(url: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut rest = url;
    while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'+' | b'-' | b'.', after @ ..] = rest {
        rest = after;
    }
    match rest {
        [b':', b'/', b'/', after @ ..] => Some((url.split_at(url.len() - rest.len()).0, after)),
        _ => None,
    }
}

pub(super) const fn is_tls_scheme(scheme: &[u8]) -> bool {
    const SCHEMES: [&[u8]; 13] = [
        b"wss", b"grpcs", b"mqtts", b"amqps", b"coaps", b"stomps", b"rediss", b"sips", b"ftps",
        b"tls", b"ssl", b"quic", b"ssh",
    ];
    let mut index = 0;
    while index < SCHEMES.len() {
        if scheme.len() == SCHEMES[index].len() && starts_with(scheme, SCHEMES[index]) {
            return true;
        }
        index += 1;
    }
    matches!(scheme, [.., b'+', b't', b'l', b's'] | [.., b'+', b's', b's', b'l'])
}

/// `prefix` is in lower case; `text` may be in any.
pub(super) const fn starts_with(mut text: &[u8], mut prefix: &[u8]) -> bool {
    while let ([letter, text_rest @ ..], [wanted, prefix_rest @ ..]) = (text, prefix) {
        if letter.to_ascii_lowercase() != *wanted {
            return false;
        }
        (text, prefix) = (text_rest, prefix_rest);
    }
    prefix.is_empty()
}
