//! How a card is laid out as text.

use a2a_card_core::json::Node;

use super::bytes::MAX_BYTES;

/// Indented unless `compact`, or unless that would make it too large to be read again.
pub fn card_text(card: &Node, compact: bool) -> String {
    let text = card.to_compact() + "\n";
    if compact || text.len() + white_space(card, 0) > MAX_BYTES { text } else { card.to_indented() }
}

/// The bytes that [`Node::to_indented`] adds within `node`.
fn white_space(node: &Node, depth: usize) -> usize {
    let line_start = |depth: usize| "\n".len() + "  ".len() * depth;
    let children = node.items().iter().chain(node.members().iter().map(|member| &member.node));
    match children.map(|child| line_start(depth + 1) + white_space(child, depth + 1)).sum() {
        0 => 0,
        inside => inside + node.members().len() + line_start(depth),
    }
}

#[cfg(test)]
mod tests {
    use a2a_card_core::json::{MAX_DEPTH, parse};

    use super::white_space;

    #[test]
    fn white_space_is_foreseen_to_the_byte() {
        for json in ["0", "[]", r#"{"a":{},"b":[1,[[]],{"c":"d e"}]}"#] {
            let node = parse(json, MAX_DEPTH).unwrap();
            assert_eq!(json.len() + white_space(&node, 0), node.to_indented().trim_end().len());
        }
    }
}
