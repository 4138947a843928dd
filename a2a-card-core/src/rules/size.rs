//! The size rules for a finished document.

use super::catalog::{CARD_TOO_LARGE, FILE_TOO_LARGE};
use super::checker::Checker;
use super::finding::quoted;
use crate::json::Node;

impl Checker<'_> {
    #[inline]
    pub(super) fn size(&mut self, document: &Node) {
        let Some(limit) = self.options.max_bytes else { return };
        let bytes = document.to_compact().len();
        if bytes > limit {
            let message = format!(
                "this is {bytes} bytes without white space, over the limit of {limit}; the most \
                 room goes to {}",
                largest_parts(document)
            );
            let setting = if self.options.attributes { "max_bytes" } else { "--max-bytes" };
            let help = format!("shorten those, or raise `{setting}` if your registry takes more");
            self.report(&CARD_TOO_LARGE, document.place, &message, &help);
        } else if let Some(file_bytes) = self.options.file_bytes.filter(|&size| size > limit) {
            let message = format!(
                "the file is {file_bytes} bytes, over the limit of {limit}, though only {bytes} \
                 without white space"
            );
            let help = "write it without indentation, as `--compact` does";
            self.report(&FILE_TOO_LARGE, document.place, &message, help);
        }
    }
}

#[inline]
fn largest_parts(document: &Node) -> String {
    let mut parts = Vec::new();
    for member in document.members() {
        let (noun, id_key) = match member.key.as_str() {
            "skills" => ("skill ", "id"),
            "tools" => ("tool ", "name"),
            key => {
                parts.push((member.node.to_compact().len(), "", key));
                continue;
            }
        };
        for entry in member.node.items() {
            parts.push((entry.to_compact().len(), noun, entry.text_at(id_key).unwrap_or("?")));
        }
    }
    let mut largest = Vec::new();
    while let Some(index) = (0..parts.len()).rev().max_by_key(|&index| parts[index].0)
        && largest.len() < 3
    {
        let (bytes, noun, name) = parts.remove(index);
        largest.push(format!("{noun}{} ({bytes})", quoted(name)));
    }
    largest.join(", ")
}
