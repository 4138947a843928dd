//! Rules that compare one part of a card with another.

use std::collections::HashMap;

use super::catalog::{DUPLICATE_SKILL_ID, SHARED_URL, UNGUARDED_EXTENDED_CARD};
use super::checker::Checker;
use super::essential::is_blank;
use super::finding::quoted;
use super::keys::member_for;
use super::security::Declared;
use crate::json::{Node, Value, child_pointer};

pub const DUPLICATE_ID_HELP: &str = "give one of them another `id`";

impl Checker<'_> {
    #[inline]
    pub(super) fn card_relations(&mut self, card: &Node) {
        self.duplicate_ids(card, "skills", "id");
        self.shared_urls(card);
        self.extended_card(card);
        let schemes = card.get("securitySchemes");
        // Schemes of the wrong type have their own finding, and may declare anything.
        if schemes.is_some_and(|schemes| !schemes.is_object() && !schemes.is_default()) {
            return;
        }
        let declared = Declared::new(card.members_at("securitySchemes"));
        self.requirements(card, &declared);
        let Some(skills) = member_for(card, "skills") else { return };
        self.within(&skills.key, &mut |checker| {
            checker.each(skills.node.items(), &mut |checker, skill| {
                checker.requirements(skill, &declared);
            });
        });
    }

    #[inline]
    pub(super) fn duplicate_ids(&mut self, document: &Node, list: &str, key: &str) {
        let help = if key == "id" { DUPLICATE_ID_HELP } else { "give one of them another `name`" };
        self.repeats(document, list, key, &mut |checker, id, node, first| {
            let message = format!("the {key} {} is already used by `/{list}/{first}`", quoted(id));
            checker.report(&DUPLICATE_SKILL_ID, node.place, &message, help);
        });
    }

    #[inline]
    fn extended_card(&mut self, card: &Node) {
        let flag = card.get("capabilities").and_then(|set| set.get("extendedAgentCard"));
        if let Some(Node { value: Value::Bool(true), place }) = flag
            && self.options.attributes
            && card.members_at("securitySchemes").is_empty()
        {
            let message = "there is an extended card, but no security scheme to unlock it";
            let help =
                "add `security_scheme(…)` to the manifest, or make the `extended` skills public";
            self.pointer = "/capabilities/extendedAgentCard".into();
            self.report(&UNGUARDED_EXTENDED_CARD, *place, message, help);
            self.pointer.clear();
        }
    }

    #[inline]
    fn shared_urls(&mut self, card: &Node) {
        // 0.3 asks that `additionalInterfaces` repeat the main `url`, so that pair is not compared.
        let list =
            if self.is_proto_json() { "supportedInterfaces" } else { "additionalInterfaces" };
        self.repeats(card, list, "url", &mut |checker, _, node, first| {
            let message = format!("this URL is also that of `/{list}/{first}`");
            checker.report(&SHARED_URL, node.place, &message, "give each interface its own path");
        });
    }

    /// Calls `report` for each text under `key` that an earlier entry of `list` has too.
    #[inline]
    fn repeats(
        &mut self,
        document: &Node,
        list: &str,
        key: &str,
        report: &mut dyn FnMut(&mut Self, &str, &Node, usize),
    ) {
        let Some(list) = member_for(document, list) else { return };
        let mut firsts = HashMap::new();
        for (index, entry) in list.node.items().iter().enumerate() {
            let Some(node) = entry.get(key) else { continue };
            let Some(text) = node.text().filter(|text| !is_blank(text)) else { continue };
            let first = *firsts.entry(text).or_insert(index);
            if first != index {
                self.pointer = format!("{}/{index}/{key}", child_pointer("", &list.key));
                report(self, text, node, first);
                self.pointer.clear();
            }
        }
    }
}
