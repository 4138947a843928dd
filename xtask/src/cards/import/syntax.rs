//! Writes Rust source in which a card's text stays text.

use a2a_card_core::json::Node;
use a2a_card_core::naming::snake_case;
use a2a_card_core::rules::finding::steers_terminal;

const WIDTH: usize = 100;
const LONGEST_IDENTIFIER: usize = 60;

/// Keywords of any edition, and names that the module or its function lints already use.
const RESERVED: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield a2a_card core std main";

/// One entry of an attribute: `head`, or `head` with entries between it and a closing bracket.
pub struct Entry {
    head: String,
    nested: Option<(Vec<Entry>, &'static str)>,
}

impl Entry {
    pub fn flag(key: &str) -> Self {
        Self { head: key.into(), nested: None }
    }

    pub fn value(key: &str, mut value: String) -> Self {
        // In place, as escapes can make a value six times as long as the card.
        value.insert_str(0, &format!("{key} = "));
        Self { head: value, nested: None }
    }

    pub fn text(key: &str, text: &str) -> Self {
        Self::value(key, literal(text))
    }

    pub fn list(key: &str, items: &[Node]) -> Self {
        let item = |text| Self { head: literal(text), nested: None };
        let items = items.iter().filter_map(Node::text).map(item);
        Self { head: format!("{key} = ["), nested: Some((items.collect(), "]")) }
    }

    pub fn group(key: &str, entries: Vec<Self>) -> Self {
        Self { head: format!("{key}("), nested: Some((entries, ")")) }
    }

    pub fn key(&self) -> &str {
        self.head.split([' ', '(']).next().unwrap_or_default()
    }

    /// In characters, on one line.
    fn width(&self) -> usize {
        let head = self.head.chars().count();
        let Some((entries, close)) = &self.nested else { return head };
        let commas = ", ".len() * entries.len().saturating_sub(1);
        head + entries.iter().map(Self::width).sum::<usize>() + commas + close.len()
    }

    fn write_on_one_line(&self, source: &mut String) {
        source.push_str(&self.head);
        let Some((entries, close)) = &self.nested else { return };
        for (index, entry) in entries.iter().enumerate() {
            source.push_str(if index == 0 { "" } else { ", " });
            entry.write_on_one_line(source);
        }
        source.push_str(close);
    }

    /// On one line if that fits, and otherwise with a line for each entry.
    fn write(&self, source: &mut String, indent: usize, end: &str) {
        let margin = " ".repeat(indent);
        source.push_str(&margin);
        match &self.nested {
            Some((entries, close)) if indent + self.width() + end.len() > WIDTH => {
                source.extend([&self.head, "\n"]);
                entries.iter().for_each(|entry| entry.write(source, indent + 4, ","));
                source.extend([&margin, *close]);
            }
            _ => self.write_on_one_line(source),
        }
        source.extend([end, "\n"]);
    }
}

pub fn write_attribute(source: &mut String, name: &str, entries: Vec<Entry>, indent: usize) {
    Entry::group(&format!("#[{name}"), entries).write(source, indent, "]");
}

pub fn literal(text: &str) -> String {
    let mut literal = String::from('"');
    for letter in text.chars() {
        if matches!(letter, '"' | '\\') || is_unseen(letter) {
            literal.extend(letter.escape_default());
        } else {
            literal.push(letter);
        }
    }
    literal + "\""
}

/// JSON as a raw string, where one can hold it.
pub fn json_literal(json: &Node) -> String {
    let json = json.to_compact();
    if json.contains("\"#") || json.contains(is_unseen) {
        literal(&json)
    } else {
        format!("r#\"{json}\"#")
    }
}

fn is_unseen(letter: char) -> bool {
    steers_terminal(letter) || matches!(letter, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// `None` if the macro would read other text back, or rustdoc would see markup in it.
pub fn doc_comment(text: &str, indent: usize) -> Option<String> {
    let is_plain = |word: &str| {
        let is_odd = |letter: char| {
            letter.is_whitespace() || is_unseen(letter) || "`<>[]*~#\\|".contains(letter)
        };
        !word.is_empty() && !word.contains(is_odd) && !word.contains("://")
    };
    let margin = format!("{}///", " ".repeat(indent));
    let mut comment = margin.clone();
    let mut width = margin.len();
    for word in text.split(' ') {
        let length = word.chars().count();
        // A line that began with `-` or `1.` would start a list.
        if width > margin.len() && width + length >= WIDTH && word.starts_with(char::is_alphabetic)
        {
            comment += &format!("\n{margin}");
            width = margin.len();
        }
        comment += &format!(" {}", is_plain(word).then_some(word)?);
        width += length + 1;
    }
    Some(comment + "\n")
}

/// An ASCII name in snake_case for any text.
pub fn identifier(text: &str, fallback: &str) -> String {
    let ascii: String =
        text.chars().map(|letter| if letter.is_ascii() { letter } else { ' ' }).collect();
    let mut name = snake_case(&ascii);
    name.truncate(LONGEST_IDENTIFIER);
    match name.trim_end_matches('_') {
        "" => fallback.into(),
        name if name.starts_with(|first: char| first.is_ascii_digit()) => {
            format!("{fallback}_{name}")
        }
        name if RESERVED.split(' ').any(|word| word == name) => format!("{name}_"),
        name => name.into(),
    }
}
