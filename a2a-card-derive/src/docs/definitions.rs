//! A comment's reference definitions, such as `[vec]: std::vec::Vec`.

use std::collections::HashMap;

use super::paths::is_internal;

pub struct Definitions {
    /// By folded label: the address, while it is yet to be shown.
    addresses: HashMap<String, Option<String>>,
    /// The definitions and blank lines that come before any prose.
    pub leading_lines: usize,
}

impl Definitions {
    pub fn read(lines: &[String]) -> Self {
        let mut addresses = HashMap::new();
        let mut first_prose = None;
        let mut fence = None;
        // A definition cannot interrupt a paragraph.
        let mut in_paragraph = false;
        let mut rest = lines;
        while let [line, others @ ..] = rest {
            let index = lines.len() - rest.len();
            rest = others;
            if let Some(opening) = fence {
                fence = fence.filter(|_| !line.starts_with(opening));
            } else if line.is_empty() {
                in_paragraph = false;
            } else if !in_paragraph && let Some((label, destination)) = definition(line, &mut rest)
            {
                let address = (!is_internal(destination)).then(|| destination.to_owned());
                addresses.entry(folded(label)).or_insert(address);
            } else {
                first_prose.get_or_insert(index);
                fence = opening_fence(line);
                in_paragraph = fence.is_none() && !line.starts_with('#');
            }
        }
        Self { addresses, leading_lines: first_prose.unwrap_or(0) }
    }

    pub fn has(&self, label: &str) -> bool {
        self.addresses.contains_key(&folded(label))
    }

    /// The address outside the documentation that `label` stands for. Each is given once,
    /// or many links to one long address would make the description quadratic.
    pub fn take_address(&mut self, label: &str) -> Option<String> {
        self.addresses.get_mut(&folded(label))?.take()
    }
}

/// The label and the destination, which may be on the first of the `following` lines.
fn definition<'a>(line: &'a str, following: &mut &'a [String]) -> Option<(&'a str, &'a str)> {
    let (label, written) = line.strip_prefix('[')?.split_once("]:")?;
    let (written, rest) = match (written.trim(), *following) {
        ("", [next, rest @ ..]) => (next.as_str(), rest),
        same_line => same_line,
    };
    let (destination, title) = match written.strip_prefix('<') {
        Some(enclosed) => enclosed.split_once('>')?,
        None => written.split_once(char::is_whitespace).unwrap_or((written, "")),
    };
    let is_title = title.is_empty() || title.trim_start().starts_with(['"', '\'', '(']);
    // `[^1]:` starts a footnote.
    if destination.is_empty() || !is_title || label.starts_with('^') || label.contains(['[', ']']) {
        return None;
    }
    *following = rest;
    Some((label, destination))
}

fn opening_fence(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let language = line.trim_start_matches(mark);
    let fence = &line[..line.len() - language.len()];
    (fence.len() >= 3 && !language.contains('`')).then_some(fence)
}

/// Labels match whatever their case and spacing.
fn folded(label: &str) -> String {
    label.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}
