//! The annotated Rust that gives a card.

mod attributes;
mod syntax;

use std::collections::HashMap;

use a2a_card_core::json::Node;
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::v1_0::{DESCRIPTION, NAME, SKILL_ID, SKILL_NAME, SKILLS};

use syntax::{Entry, doc_comment, identifier, write_attribute};

pub fn module(card: &Node, notes: &mut Notes) -> String {
    let mut source = String::new();
    write_documented(&mut source, "a2a_card::manifest", card, attributes::manifest(card, notes), 0);
    source += &format!(
        "pub mod {} {{\n",
        identifier(card.text_at(NAME.key).unwrap_or_default(), "agent")
    );
    source += "    use a2a_card::skill;\n";
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for skill in card.items_at(SKILLS.key).iter().filter(|skill| skill.is_object()) {
        let base = identifier(
            skill.text_at(SKILL_ID.key).or(skill.text_at(SKILL_NAME.key)).unwrap_or_default(),
            "handler",
        );
        let mut handler = base.clone();
        while repeats.contains_key(&handler) {
            let count = repeats.entry(base.clone()).or_default();
            *count += 1;
            handler = format!("{}_{}", base.trim_end_matches('_'), *count + 1);
        }
        repeats.insert(handler.clone(), 0);
        source += "\n";
        write_documented(&mut source, "skill", skill, attributes::skill(skill, &handler), 4);
        source += &format!("    pub fn {handler}() {{}}\n");
    }
    source + "}\n"
}

/// The attribute, with the description as a doc comment if that gives it back unchanged.
fn write_documented(
    source: &mut String,
    name: &str,
    owner: &Node,
    mut entries: Vec<Entry>,
    indent: usize,
) {
    let description = owner.text_at(DESCRIPTION.key);
    let comment = description.and_then(|description| doc_comment(description, indent));
    if let (None, Some(description)) = (&comment, description) {
        let after_name = entries
            .iter()
            .rposition(|entry| [SKILL_ID.key, NAME.key].contains(&entry.key()))
            .map_or(0, |index| index + 1);
        entries.insert(after_name, Entry::text(&DESCRIPTION.attribute_key(), description));
    }
    source.extend(comment);
    write_attribute(source, name, entries, indent);
}
