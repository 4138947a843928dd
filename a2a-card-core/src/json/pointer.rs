//! RFC 6901 pointers.

/// Adds a key to an RFC 6901 pointer. An absurdly long pointer is cut short, or each
/// finding below it would copy it and a report would grow quadratically.
pub fn push_pointer(pointer: &mut String, key: &str) {
    const LONGEST: usize = 500;
    if pointer.len() > LONGEST {
        return;
    }
    pointer.push('/');
    for letter in key.chars() {
        match letter {
            _ if pointer.len() >= LONGEST => return pointer.push('…'),
            '~' => pointer.push_str("~0"),
            '/' => pointer.push_str("~1"),
            _ => pointer.push(letter),
        }
    }
}

/// `pointer` with one more key.
pub fn child_pointer(pointer: &str, key: &str) -> String {
    let mut child = pointer.to_owned();
    push_pointer(&mut child, key);
    child
}
