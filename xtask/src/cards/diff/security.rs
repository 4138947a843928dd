//! Compares security schemes and requirements.

use std::collections::{BTreeMap, BTreeSet};

use a2a_card_core::rules::finding::quoted;
use serde_json::Value;

use super::changes::{Changes, Effect, items, members, same, texts};

/// The scopes that a caller needs of each scheme.
type Alternative<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// Each old alternative is held against this many new ones, so that time stays linear.
/// Past that, a change counts as stricter.
const MOST_COMPARED: usize = 256;

pub fn schemes(changes: &mut Changes, old_card: &Value, new_card: &Value) {
    let (old, new) = (&old_card["securitySchemes"], &new_card["securitySchemes"]);
    let owners = std::iter::once(old_card).chain(items(&old_card["skills"]));
    let requirements = owners.flat_map(|owner| items(&owner["securityRequirements"]));
    let used: BTreeSet<_> = requirements
        .flat_map(|required| members(&required["schemes"]))
        .map(|(name, _)| name)
        .collect();

    let names: BTreeSet<_> = members(old).chain(members(new)).map(|(name, _)| name).collect();
    for name in names {
        let label = format!("security scheme {}", quoted(name));
        match (old.get(name), new.get(name)) {
            (Some(old), Some(new)) => {
                settings(changes, &label, old, new, used.is_empty() || used.contains(name))
            }
            // Whether callers lose a way in shows in the requirements.
            (Some(_), None) => changes.add(Effect::Harmless, format!("{label} removed")),
            (None, _) => changes.add(Effect::Harmless, format!("{label} added")),
        }
    }
}

fn settings(changes: &mut Changes, label: &str, old: &Value, new: &Value, is_used: bool) {
    let keys: BTreeSet<_> = members(old).chain(members(new)).map(|(key, _)| key).collect();
    for key in keys.into_iter().filter(|key| !same(&old[key], &new[key])) {
        let (old, new) = (&old[key], &new[key]);
        if key == "scopes" {
            let names = |scopes| members(scopes).map(|(name, _)| name).collect();
            if !changes.sets(
                &format!("{label}: scope"),
                &names(old),
                &names(new),
                Effect::breaking_if(is_used),
            ) {
                changes.add(Effect::Harmless, format!("{label}: a scope's description changed"));
            }
        } else if old.is_object() && new.is_object() {
            settings(changes, label, old, new, is_used);
        } else {
            let is_harmless = match key {
                "description" | "bearerFormat" => true,
                "pkceRequired" => new.is_null(),
                // RFC 9110 compares these without regard to case.
                "scheme" => old
                    .as_str()
                    .zip(new.as_str())
                    .is_some_and(|(old, new)| old.eq_ignore_ascii_case(new)),
                _ => old.is_null(),
            };
            changes.value(
                &format!("{label}: {}", quoted(key)),
                old,
                new,
                Effect::breaking_if(is_used && !is_harmless),
            );
        }
    }
}

pub fn requirements(changes: &mut Changes, owner: &str, old: &Value, new: &Value) {
    let (old, new) = (alternatives(old), alternatives(new));
    for lost in old.difference(&new) {
        let still_suffices = new.iter().take(MOST_COMPARED).any(|needed| suffices(lost, needed));
        if still_suffices {
            changes.add(
                Effect::Harmless,
                format!("{owner}security no longer lists {}", described(lost)),
            );
        } else {
            changes.add(
                Effect::Breaking,
                format!("{owner}security is stricter: {} no longer suffices", described(lost)),
            );
        }
    }
    for added in new.difference(&old) {
        changes.add(Effect::Harmless, format!("{owner}security now accepts {}", described(added)));
    }
}

/// No requirement at all is one alternative that needs nothing.
fn alternatives(requirements: &Value) -> BTreeSet<Alternative<'_>> {
    let alternative =
        |required| members(required).map(|(name, scopes)| (name, texts(&scopes["list"]))).collect();
    match items(requirements) {
        [] => BTreeSet::from([Alternative::new()]),
        listed => listed.iter().map(|required| alternative(&required["schemes"])).collect(),
    }
}

fn suffices(held: &Alternative, needed: &Alternative) -> bool {
    needed.iter().all(|(name, scopes)| held.get(name).is_some_and(|held| scopes.is_subset(held)))
}

fn described(alternative: &Alternative) -> String {
    let scheme =
        |(name, scopes): (&&str, &BTreeSet<&str>)| match Vec::from_iter(scopes.iter().copied())
            .join(" ")
        {
            scopes if scopes.is_empty() => quoted(name),
            scopes => format!("{} with {}", quoted(name), quoted(&scopes)),
        };
    if alternative.is_empty() {
        return "anonymous access".into();
    }
    alternative.iter().map(scheme).collect::<Vec<_>>().join(" and ")
}
