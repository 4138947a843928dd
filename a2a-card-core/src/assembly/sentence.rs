//! The default name of a skill whose id is not a literal.

/// [`naming::sentence`](crate::naming::sentence) for an id that is not a literal.
/// Unicode's case tables are not available here, so only an ASCII letter is raised.
pub const fn sentence<const LEN: usize>(id: &str) -> [u8; LEN] {
    let mut name = [0; LEN];
    let mut index = 0;
    while index < LEN {
        name[index] = match id.as_bytes()[index] {
            b'-' | b'_' => b' ',
            byte if index == 0 => byte.to_ascii_uppercase(),
            byte => byte,
        };
        index += 1;
    }
    name
}
