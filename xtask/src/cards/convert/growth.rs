//! Bounds the repairs that make a part of a card several times larger.

use a2a_card_core::json::Node;

/// As compact JSON. A larger part is left as it is, for the rules to report.
const MOST_BYTES: usize = 250_000;

pub fn may_multiply<'a>(parts: impl Iterator<Item = &'a Node>) -> bool {
    parts.map(|part| part.to_compact().len() + ",".len()).sum::<usize>() <= MOST_BYTES
}
