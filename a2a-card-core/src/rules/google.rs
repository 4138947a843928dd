//! What Google Cloud Agent Registry refuses beyond the spec.

use super::catalog::{CARD_TOO_LARGE, Rule, WRONG_TYPE};
use super::checker::Checker;
use super::essential::is_blank;
use super::finding::quoted;
use super::options::RuleSet;
use super::values::{core_binding, major_minor};
use crate::json::Node;

const CHARACTER_LIMITS: [(&str, usize); 2] = [("name", 63), ("description", 2048)];

impl Checker<'_> {
    pub(super) fn google(&mut self, document: &Node, rule_set: RuleSet) {
        match rule_set {
            RuleSet::Toolspec => return,
            RuleSet::V1_0 => {
                self.registry_bindings(document, "supportedInterfaces", "protocolBinding")
            }
            RuleSet::V0_3 => {
                self.registry_binding(document, "preferredTransport");
                self.registry_bindings(document, "additionalInterfaces", "transport");
                self.registry_version(document);
            }
        }
        for (key, limit) in CHARACTER_LIMITS {
            let length = document.text_at(key).map_or(0, |text| text.chars().count());
            if length > limit {
                let message =
                    format!("`{key}` has {length} characters, and Google's registry holds {limit}");
                self.report_at(document, key, &CARD_TOO_LARGE, &message, "shorten it");
            }
        }
    }

    fn registry_bindings(&mut self, card: &Node, list: &str, key: &str) {
        self.within(list, &mut |checker| {
            checker.each(card.items_at(list), &mut |checker, interface| {
                checker.registry_binding(interface, key);
            });
        });
    }

    fn registry_binding(&mut self, interface: &Node, key: &str) {
        let Some(binding) = interface.text_at(key) else { return };
        if core_binding(binding).is_none() && !is_blank(binding) {
            let message = format!("Google's registry has no binding {}", quoted(binding));
            let help = "register a card with only `JSONRPC`, `GRPC` and `HTTP+JSON` interfaces";
            self.report_at(interface, key, &WRONG_TYPE, &message, help);
        }
    }

    fn registry_version(&mut self, card: &Node) {
        let Some(version) = card.text_at("protocolVersion") else { return };
        if major_minor(version).is_some_and(|short| short != "0.3") {
            let message = format!("Google's registry refuses the version {}", quoted(version));
            let help = "write `0.3.0` if the agent speaks it, or run `card convert --to 1.0`";
            self.report_at(card, "protocolVersion", &WRONG_TYPE, &message, help);
        }
    }

    fn report_at(&mut self, owner: &Node, key: &str, rule: &Rule, message: &str, help: &str) {
        let place = owner.get(key).unwrap_or(owner).place;
        self.within(key, &mut |checker| checker.report(rule, place, message, help));
    }
}
