//! Compares what the card, each skill and the extended card ask of callers.

use std::collections::{BTreeSet, HashMap};

use a2a_card_core::json::Node;
use a2a_card_core::naming::is_respelt;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{
    CAPABILITIES, EXTENDED_CARD, REQUIRED_SCHEMES, REQUIREMENTS, SCHEMES, SKILL_ID, SKILLS,
};
use a2a_card_core::rules::{RuleSet, recognize};

use super::access::{
    Alternative, Alternatives, Budget, Renames, alternatives, anonymous, described,
};
use super::changes::{Changes, Effect};
use super::values::{Pair, at, by_key, is_on, members, same};

/// A skill's requirements hold in addition to its card's.
pub struct Security<'a> {
    cards: Pair<'a>,
    /// The old name of each scheme that has only been given a new one.
    renames: Renames<'a>,
    old_card: Alternatives<'a>,
    /// Under the old names.
    new_card: Alternatives<'a>,
    budget: Budget,
}

impl<'a> Security<'a> {
    pub fn of(cards: Pair<'a>) -> Self {
        let renames = renames(at(cards, SCHEMES.key));
        let [old, new] = at(cards, REQUIREMENTS.key);
        let (old_card, new_card) =
            (alternatives(old, &Renames::new()), alternatives(new, &renames));
        Self { cards, renames, old_card, new_card, budget: Budget::default() }
    }

    /// `unread` is the [`unread_security`] of each card before any repair.
    pub fn compare_cards(&self, changes: &mut Changes, unread: [BTreeSet<String>; 2]) {
        self.compare(changes, "", self.cards, [&anonymous(), &anonymous()]);
        self.extended_card(changes);
        let [old, new] = unread;
        for owner in new.difference(&old) {
            let what =
                "security is now in a 0.3 form or misspelt, which 1.0 clients may read as none";
            changes.add(Effect::Weaker, format!("{owner}{what}"));
        }
    }

    pub fn compare_skills(&self, changes: &mut Changes, owner: &str, skills: Pair<'a>) {
        self.compare(changes, owner, skills, [&self.old_card, &self.new_card]);
    }

    fn compare(
        &self,
        changes: &mut Changes,
        owner: &str,
        owners: Pair<'a>,
        beside: [&Alternatives; 2],
    ) {
        let lists = at(owners, REQUIREMENTS.key);
        if same(lists) {
            return;
        }
        let [old, new] = lists.map(|list| alternatives(list, &Renames::new()));
        for lost in old.difference(&new) {
            if self.budget.suffices(lost, beside[0], &new) {
                changes.add(
                    Effect::Harmless,
                    format!("{owner}security no longer lists {}", described(lost)),
                );
            } else {
                let what =
                    format!("{owner}security is stricter: {} no longer suffices", described(lost));
                changes.add(Effect::Breaking, what);
            }
        }
        for added in new.difference(&old) {
            let got_in_before = self.budget.suffices(&self.under_old_names(added), beside[1], &old);
            let effect = if got_in_before { Effect::Harmless } else { Effect::Weaker };
            changes.add(
                effect,
                format!("{owner}security now accepts {}", described_beside(added, beside[1])),
            );
        }
    }

    /// For each of `added` that lets in a caller whom one of `gone` did not: that one, itself and
    /// what the caller has.
    pub fn newly_admitted(
        &self,
        gone: &[&'a Node],
        added: &[&'a Node],
    ) -> Vec<(&'a Node, &'a Node, Alternative<'a>)> {
        let listed = |skill: &'a Node| alternatives(skill.get(REQUIREMENTS.key), &Renames::new());
        let gone = gone.iter().map(|&skill| (skill, listed(skill)));
        let guarded =
            Vec::from_iter(gone.filter(|(_, needed)| !needed.contains(&Alternative::new())));
        let admitted = |new: &'a Node| {
            listed(new).into_iter().find_map(|held| {
                let renamed = self.under_old_names(&held);
                let (old, _) = guarded.iter().find(|(_, needed)| {
                    !(self.budget.step() && self.budget.suffices(&renamed, &self.new_card, needed))
                })?;
                Some((*old, new, held))
            })
        };
        added.iter().copied().filter_map(admitted).collect()
    }

    /// One of a new skill's alternatives, in words.
    pub fn on_skill(&self, alternative: &Alternative) -> String {
        described_beside(alternative, &self.new_card)
    }

    fn under_old_names(&self, alternative: &Alternative<'a>) -> Alternative<'a> {
        let mut renamed = alternative.clone();
        for (name, _) in &mut renamed {
            *name = self.renames.get(name).unwrap_or(name);
        }
        renamed.sort();
        renamed
    }

    /// Beside what the card asks, it takes any one of the card's schemes.
    fn extended_card(&self, changes: &mut Changes) {
        if at(at(self.cards, CAPABILITIES.key), EXTENDED_CARD.key).map(is_on) != [true, true] {
            return;
        }
        let [old, new] = at(self.cards, SCHEMES.key).map(|schemes| {
            let names = members(schemes).iter().map(|scheme| scheme.key.as_str());
            let names = names.map(|name| self.renames.get(name).copied().unwrap_or(name));
            let any_one: Alternatives = names.map(|name| vec![(name, Vec::new())]).collect();
            if any_one.is_empty() { anonymous() } else { any_one }
        });
        for added in new.difference(&old) {
            if !self.budget.suffices(added, &self.new_card, &old) {
                changes.add(
                    Effect::Weaker,
                    format!("the extended card now accepts {}", described(added)),
                );
            }
        }
    }
}

fn described_beside(alternative: &Alternative, card: &Alternatives) -> String {
    if alternative.is_empty() && !card.contains(alternative) {
        return "any caller that the card does".into();
    }
    described(alternative)
}

fn renames(schemes: Pair<'_>) -> Renames<'_> {
    let schemes = by_key(schemes);
    let mut gone = HashMap::new();
    for (name, pair) in &schemes {
        if let [Some(old), None] = pair {
            gone.insert(old.to_compact(), *name);
        }
    }
    let renamed = schemes.iter().filter_map(|(name, pair)| match pair {
        [None, Some(new)] => Some((*name, gone.remove(&new.to_compact())?)),
        _ => None,
    });
    renamed.collect()
}

/// The parts of a 1.0 card whose requirements not every 1.0 reader would find.
pub fn unread_security(card: &Node) -> BTreeSet<String> {
    if recognize::card_version(card) != RuleSet::V1_0 {
        return BTreeSet::new();
    }
    let is_unwrapped =
        |requirement: &Node| !requirement.is_default() && !requirement.has(REQUIRED_SCHEMES.key);
    let is_misspelt = |key: &str| key != REQUIREMENTS.key && is_respelt(key, REQUIREMENTS.key);
    let is_unread = |owner: &&Node| match owner.items_at(REQUIREMENTS.key) {
        _ if owner.members().iter().any(|member| is_misspelt(&member.key)) => true,
        [] => owner.items_at("security").iter().any(|requirement| !requirement.is_default()),
        listed => listed.iter().any(is_unwrapped),
    };
    let name = |skill: &Node| {
        format!("skill {}: ", quoted(skill.text_at(SKILL_ID.key).unwrap_or_default()))
    };
    let skills = card.items_at(SKILLS.key).iter().filter(is_unread).map(name);
    skills.chain(is_unread(&card).then(String::new)).collect()
}
