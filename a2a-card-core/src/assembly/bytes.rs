//! Copying, splitting and comparing text in const evaluation.

/// Bytes that were joined from whole strings, as a string again.
pub const fn text(utf8: &[u8]) -> &str {
    match str::from_utf8(utf8) {
        Ok(text) => text,
        Err(_) => panic!("a2a-card joined text that is not UTF-8"),
    }
}

/// Copies `bytes` to the start of `out`, and gives the rest of `out`.
pub(super) const fn put<'a>(mut out: &'a mut [u8], mut bytes: &[u8]) -> &'a mut [u8] {
    // Interpreting the two library calls below takes as long as moving this many bytes.
    if bytes.len() < 28 {
        while let [byte, others @ ..] = bytes {
            let [first, rest @ ..] = out else { panic!("a2a-card measured a card too short") };
            *first = *byte;
            out = rest;
            bytes = others;
        }
        return out;
    }
    let (head, rest) = out.split_at_mut(bytes.len());
    head.copy_from_slice(bytes);
    rest
}

pub(super) const fn equal(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    while let ([one, left_rest @ ..], [other, right_rest @ ..]) = (left, right)
        && *one == *other
    {
        (left, right) = (left_rest, right_rest);
    }
    left.is_empty() && right.is_empty()
}

/// The text before the first `separator`, which is ASCII, and the text after it.
pub(super) const fn split_once(text: &str, separator: char) -> (&str, &str) {
    let mut rest = text.as_bytes();
    while let [byte, after @ ..] = rest {
        if *byte == separator as u8 {
            let before = text.split_at(text.len() - rest.len()).0;
            return (before, text.split_at(text.len() - after.len()).1);
        }
        rest = after;
    }
    (text, "")
}
