//! One manifest's record, and the file that it gives.

use std::fmt;

use a2a_card_core::Finding;
use a2a_card_core::json::{self, MAX_DEPTH, Node};
use a2a_card_core::naming::kebab_case;
use a2a_card_core::policy::skill_index;
use a2a_card_core::record::{CardRecord, SkillNote};
use a2a_card_core::rules::catalog::{INSECURE_URL, NO_CARD};
use a2a_card_core::rules::finding::quoted;
use cargo_metadata::Package;

use crate::io::failure::{Failure, Outcome};
use crate::io::layout::card_text;
use crate::io::report;

#[derive(PartialEq)]
pub struct Agent {
    pub record: CardRecord,
    name: String,
    /// The name in kebab-case.
    pub slug: String,
}

pub struct Request<'a> {
    pub extended: bool,
    pub compact: bool,
    pub base_url: Option<&'a str>,
    pub allow: &'a [String],
}

impl fmt::Display for Agent {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", quoted(&self.name), self.line_of(""))
    }
}

impl Agent {
    /// In an order that does not depend on the linker.
    pub fn all(records: Vec<CardRecord>) -> Outcome<Vec<Self>> {
        let mut agents = Vec::new();
        for record in records {
            let name = parse(&record.json)?.text_at("name").unwrap_or_default().to_owned();
            let slug = Some(kebab_case(&name)).filter(|slug| !slug.is_empty());
            agents.push(Self { record, name, slug: slug.unwrap_or_else(|| "agent".into()) });
        }
        agents.sort_by_cached_key(|agent| (agent.slug.clone(), agent.record.module.clone()));
        Ok(agents)
    }

    /// The card as it was compiled.
    pub fn card(&self, extended: bool) -> Outcome<Node> {
        parse(self.record.extended_json.as_ref().filter(|_| extended).unwrap_or(&self.record.json))
    }

    /// The file's text, and whether it is free of errors. Findings are shown at their source.
    pub fn render(&self, request: &Request) -> Outcome<(String, bool)> {
        let mut model = self.record.model(request.extended).ok_or_else(misshapen)?;
        let mut card = self.card(request.extended)?;
        if let Some(base_url) = request.base_url {
            let is_insecure = INSECURE_URL.is_allowed_by(request.allow);
            let moved = if is_insecure { model.at_insecure(base_url) } else { model.at(base_url) };
            model = moved.map_err(|mut finding| {
                finding.message = finding.message.replace("base_url", "--base-url");
                report::in_source(&finding, None);
                Failure::REPORTED
            })?;
            let interfaces =
                card.get_mut("supportedInterfaces").into_iter().flat_map(Node::items_mut);
            for (interface, moved) in interfaces.zip(&model.supported_interfaces) {
                interface.set("url", moved.url.as_str().into());
            }
        }
        let text = card_text(&card, request.compact);
        model.policy.options.allow.extend_from_slice(request.allow);
        model.policy.options.file_bytes = Some(text.trim_end().len());
        let findings = model.policy.check(&card);
        for finding in &findings {
            report::in_source(finding, Some(&self.place_of(finding, request.extended)));
        }
        Ok((text, !findings.iter().any(Finding::is_error)))
    }

    fn place_of(&self, finding: &Finding, extended: bool) -> String {
        match skill_index(finding).and_then(|index| self.record.members_of(extended).nth(index)) {
            Some(member) => member.place.clone(),
            None => self.line_of(&finding.pointer),
        }
    }

    /// `file:line` of the manifest's key that `pointer` is in.
    pub fn line_of(&self, pointer: &str) -> String {
        let holds = |outer: &str| format!("{pointer}/").starts_with(&format!("{outer}/"));
        let line = self.record.lines.iter().rfind(|(outer, _)| holds(outer));
        format!("{}:{}", self.record.file, line.map_or("1", |(_, line)| line))
    }
}

/// Without repeats of one card, as when two binaries share a source file.
pub fn distinct<'a>(agents: impl IntoIterator<Item = &'a Agent>) -> Vec<&'a Agent> {
    let mut distinct: Vec<&Agent> = Vec::new();
    for agent in agents {
        let cards = |agent: &'a Agent| (&agent.record.json, &agent.record.extended_json);
        if !distinct.iter().any(|known| cards(known) == cards(agent)) {
            distinct.push(agent);
        }
    }
    distinct
}

/// The agents that `--agent` and `--extended` leave; never none.
pub fn choose<'a>(
    agents: &[&'a Agent],
    name: Option<&str>,
    extended: bool,
) -> Outcome<Vec<&'a Agent>> {
    let mut chosen = agents.to_vec();
    if let Some(name) = name {
        chosen.retain(|agent| agent.name == name || agent.slug == kebab_case(name));
        if chosen.is_empty() {
            return Err(Failure::unable(
                format!("there is no agent {}", quoted(name)),
                choices(agents),
            ));
        }
    }
    chosen.retain(|agent| !extended || agent.record.extended_json.is_some());
    if chosen.is_empty() {
        let help = "mark a skill `extended`, or leave out `--extended`";
        return Err(Failure::unable("there is no extended card", help));
    }
    Ok(chosen)
}

pub fn choices(agents: &[&Agent]) -> String {
    let slugs: Vec<_> = agents.iter().map(|agent| agent.slug.as_str()).collect();
    format!("pass `--agent` with one of: {}", slugs.join(", "))
}

fn parse(json: &str) -> Outcome<Node> {
    json::parse(json, MAX_DEPTH).map_err(|_| misshapen())
}

fn misshapen() -> Failure {
    Failure::unable("a record holds something other than a card", "build the artifact again")
}

/// What one package's own build holds.
pub struct Built<'a> {
    pub package: &'a Package,
    pub agents: Vec<Agent>,
    pub notes: Vec<SkillNote>,
}

pub fn no_card(place: &str) -> Failure {
    let help = "put `#[manifest]` on an agent, and check the package, the features and any `cfg` around it";
    report::in_source(&Finding::new(&NO_CARD, &format!("there is no card in {place}"), help), None);
    Failure::REPORTED
}
