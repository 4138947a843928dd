//! The `unlisted-skill` rule: notes of skills against the members of cards.

use std::collections::HashSet;

use a2a_card_core::Finding;
use a2a_card_core::record::SkillNote;
use a2a_card_core::rules::catalog::UNLISTED_SKILL;

use super::agent::{Agent, Built};
use crate::io::report;

/// Shows each skill that is on no card, and says whether there was one.
pub fn report(builds: &[Built], allow: &[String]) -> bool {
    let members =
        builds.iter().flat_map(|built| &built.agents).flat_map(|agent| &agent.record.members);
    let listed: HashSet<_> = members.map(|member| (&member.handler, &member.place)).collect();
    let mut has_unlisted = false;
    for Built { agents, notes, .. } in builds {
        if agents.is_empty()
            || UNLISTED_SKILL.is_allowed_by(allow)
            || agents.iter().any(|agent| UNLISTED_SKILL.is_allowed_by(&agent.record.allow))
        {
            continue;
        }
        for note in notes.iter().filter(|note| !listed.contains(&(&note.handler, &note.place))) {
            report::in_source(&finding(note, agents), Some(&note.place));
            has_unlisted = true;
        }
    }
    has_unlisted
}

fn finding(note: &SkillNote, agents: &[Agent]) -> Finding {
    let crate_name = |module: &str| module.split("::").next().unwrap_or_default().to_owned();
    let is_in_its_crate =
        |agent: &&Agent| crate_name(&agent.record.module) == crate_name(note.module());
    let neighbour = agents.iter().find(is_in_its_crate);
    let agent = neighbour.unwrap_or(&agents[0]);

    let module = format!("{}::", note.module());
    let path = match (module.strip_prefix(&format!("{}::", agent.record.module)), neighbour) {
        (Some(below_manifest), _) => below_manifest.to_owned(),
        (None, Some(_)) => module.replacen(&crate_name(&module), "crate", 1),
        (None, None) => module,
    };
    let (name, manifest) = (&note.name, agent.line_of(""));
    // An attribute on a method cannot see its impl block.
    let (owner, hint) =
        if note.is_method { ("Type::", ", with its impl's type for `Type`") } else { ("", "") };
    let help =
        format!("add `{path}{owner}{name}` to `skills(…)` in the manifest at {manifest}{hint}");
    Finding::new(&UNLISTED_SKILL, &format!("the skill on `{name}` is on no card"), &help)
}
