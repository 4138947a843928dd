//! Gives an edited text the byte-order mark and the line endings of its original.

use std::collections::VecDeque;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A line that stayed, changed or moved keeps its ending. A new one takes that of the line above.
pub fn restore(original: &str, edited: &str) -> String {
    let mark = if original.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    let old = original[mark.len()..].split_inclusive('\n').map(split_ending);
    let mut old: VecDeque<_> = old.collect();
    let new: Vec<_> = edited.trim_start_matches(BYTE_ORDER_MARK).lines().collect();

    let mut text = String::from(mark);
    let mut usual = old.front().map(|line| line.1).filter(|end| !end.is_empty()).unwrap_or("\n");
    for (index, line) in new.iter().enumerate() {
        let source = source_of(&new[index..], &old).and_then(|at| old.remove(at));
        let ending = source.map_or(usual, |(_, ending)| ending);
        if !ending.is_empty() {
            usual = ending;
        }
        text += line;
        text += if index + 1 == new.len() { ending } else { usual };
    }
    text
}

/// Which of the `old` lines the first of the `new` ones was, if any.
fn source_of(new: &[&str], old: &VecDeque<(&str, &str)>) -> Option<usize> {
    let (line, next_old) = (new[0], old.front()?.0);
    let in_new = |text: &str| new.iter().filter(|line| **line == text).count();
    let in_old = |text: &str| old.iter().filter(|line| line.0 == text).count();
    if line == next_old || in_new(next_old) < in_old(next_old) {
        return Some(0);
    }
    // toml_edit gathers dotted keys that share a table.
    old.iter().position(|old| old.0 == line).filter(|_| in_new(line) <= in_old(line))
}

fn split_ending(line: &str) -> (&str, &str) {
    let text = line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line);
    line.split_at(text.len())
}

#[cfg(test)]
mod tests {
    use super::restore;

    #[test]
    fn each_line_keeps_its_own_ending() {
        for (original, edited, restored) in [
            ("", "a\n", "a\n"),
            ("\u{feff}a\r\nb\n", "a\nnew\nb\nnew\n", "\u{feff}a\r\nnew\r\nb\nnew\n"),
            ("[\na\r\n]\na\n", "[\na,\nb\n]\na\n", "[\na,\r\nb\r\n]\na\n"),
            ("a.x\nb\r\na.y\nc\r\n", "a.x\na.y\nb\nc\n", "a.x\na.y\nb\r\nc\r\n"),
            ("a\r\nb", "a\nb\nnew\n", "a\r\nb\r\nnew\r\n"),
            ("a\r\nb", "a\nnew\nb\n", "a\r\nnew\r\nb"),
        ] {
            assert_eq!(restore(original, edited), restored);
        }
    }
}
