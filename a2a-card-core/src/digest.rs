//! Digests that the macros, const evaluation and the tool must compute alike.

/// 64-bit FNV-1a.
pub const fn hash(mut bytes: &[u8]) -> u64 {
    let mut state: u64 = 0xcbf2_9ce4_8422_2325;
    while let [byte, rest @ ..] = bytes {
        state = ((state ^ *byte as u64) as u128 * 0x0100_0000_01b3) as u64;
        bytes = rest;
    }
    state
}

/// The sum of the bytes. Sums of parts add up to the sum of the whole, so const
/// evaluation never has to read text that a macro has already summed.
pub const fn checksum(mut bytes: &[u8]) -> u64 {
    let mut sum = 0;
    while let [byte, rest @ ..] = bytes {
        sum += *byte as u64;
        bytes = rest;
    }
    sum
}

#[cfg(test)]
mod tests {
    #[test]
    fn hash_matches_the_published_fnv_vectors() {
        assert_eq!(super::hash(b"a"), 0xaf63_dc4c_8601_ec8c);
        assert_eq!(super::hash(b"foobar"), 0x8594_4171_f739_67e8);
    }
}
