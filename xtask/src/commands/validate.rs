//! `card validate`

use a2a_card_core::rules::{Options, RuleSet, Verdict, recognize};
use clap::{Args, ValueEnum};

use super::flags::{HeaderFlags, Inputs, Limits, Protocol};
use crate::cards::duplicates::Agents;
use crate::cards::judge;
use crate::io::document::Document;
use crate::io::failure::{Failure, Outcome, fail_if};
use crate::io::report::{self, Format};
use crate::io::terminal;
use crate::io::text::counted;

/// Check any card against every rule
#[derive(Args)]
pub struct Validate {
    #[command(flatten)]
    inputs: Inputs,
    /// Judge by this version's rules, whatever the card looks like
    #[arg(long)]
    protocol: Option<Protocol>,
    /// `toolspec` checks an MCP tool list instead
    #[arg(long, default_value = "card")]
    kind: Kind,
    /// Also check for what this registry refuses
    #[arg(long)]
    registry: Option<Registry>,
    #[command(flatten)]
    limits: Limits,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// How to print the findings
    #[arg(long, default_value = "human")]
    format: Format,
    #[command(flatten)]
    headers: HeaderFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Card,
    Toolspec,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Registry {
    Google,
}

impl Validate {
    pub fn run(self) -> Outcome {
        if self.kind == Kind::Toolspec && self.protocol.is_some() {
            return Err(Failure::unable(
                "a tool list has no A2A version",
                "leave out `--protocol`",
            ));
        }
        let inputs = self.inputs.each()?;
        let headers = self.headers.for_inputs(&inputs)?;
        let (mut rows, mut agents) = (Vec::new(), Agents::default());
        let checked = terminal::each(&inputs, |input| {
            let document = match self.kind {
                Kind::Card => Document::load(input, &headers),
                Kind::Toolspec => Document::load_exact(input, &headers),
            };
            self.check(&document?, (inputs.len() > 1).then_some(&mut agents), &mut rows)
        });
        if self.format == Format::Json {
            report::finish_json(&rows)?;
        }
        checked
    }

    /// `agents` are those before it, if there are several.
    fn check(
        &self,
        document: &Document,
        agents: Option<&mut Agents>,
        rows: &mut Vec<report::Row>,
    ) -> Outcome {
        let rule_set = match self.kind {
            Kind::Toolspec => Some(RuleSet::Toolspec),
            Kind::Card => self.protocol.map(RuleSet::from),
        };
        let google = self.registry == Some(Registry::Google);
        let judge = if document.is_fetched { judge::served } else { judge::judge };
        let mut verdict =
            judge(&document.root, rule_set, Options { google, ..self.limits.options(document) });
        let card = document.root.as_ref().ok().filter(|root| recognize::not_a_card(root).is_none());
        if let (Some(card), Some(agents)) = (card, agents) {
            agents
                .add(card, &document.name, document.is_extended, &self.limits.allowed.allow)
                .into_iter()
                .for_each(|it| verdict.add(it));
        }
        report::result(document, &verdict, self.format, rows)?;
        let Verdict { errors, warnings, .. } = verdict;

        let judged_as = match rule_set.or(card.map(recognize::card_version)) {
            Some(RuleSet::V1_0) => " as an A2A 1.0 card",
            Some(RuleSet::V0_3) => " as an A2A 0.3 card",
            Some(RuleSet::Toolspec) => " as an MCP tool list",
            None => "",
        };
        let counts = format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
        terminal::status("Checked", &format!("{}{judged_as}: {counts}", document.name));
        fail_if(errors > 0 || (self.deny_warnings && warnings > 0))
    }
}
