//! `card validate`

use a2a_card_core::Finding;
use a2a_card_core::rules::catalog::NOT_A_CARD;
use a2a_card_core::rules::{self, DEFAULT_MAX_BYTES, Options, RuleSet, recognize};
use clap::{Args, ValueEnum};

use crate::cli::Allowed;
use crate::failure::{Failure, Outcome, fail_if};
use crate::input::Document;
use crate::report::{self, Format};
use crate::terminal::{self, counted};

/// Check any card against every rule
#[derive(Args)]
pub struct Validate {
    /// Files, `-` or URLs. A URL that does not end in `.json` stands for its well-known card
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<String>,
    /// Judge by this version's rules, whatever the card looks like
    #[arg(long)]
    protocol: Option<Protocol>,
    /// `toolspec` checks an MCP tool list instead
    #[arg(long, default_value = "card")]
    kind: Kind,
    /// Add this registry's limits and refusals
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
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Protocol {
    #[value(name = "1.0")]
    V1_0,
    #[value(name = "0.3")]
    V0_3,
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

/// The flags of each command that judges a card which it did not build.
#[derive(Args)]
pub struct Limits {
    #[command(flatten)]
    allowed: Allowed,
    /// The size limit, for the card without white space
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_BYTES)]
    max_bytes: usize,
}

impl Limits {
    pub fn options(&self, document: &Document) -> Options {
        Options {
            allow: self.allowed.allow.clone(),
            max_bytes: Some(self.max_bytes),
            file_bytes: Some(document.text.trim_end().len()),
            local: document.is_local,
            ..Options::default()
        }
    }
}

impl From<Protocol> for RuleSet {
    fn from(protocol: Protocol) -> Self {
        match protocol {
            Protocol::V1_0 => Self::V1_0,
            Protocol::V0_3 => Self::V0_3,
        }
    }
}

/// Every finding on `document`, by `rule_set` or else by the version that it looks like.
pub fn judge(document: &Document, rule_set: Option<RuleSet>, options: &Options) -> Vec<Finding> {
    let root = match &document.root {
        Ok(root) => root,
        Err(finding) => return vec![finding.clone()],
    };
    let mistaken = match rule_set {
        Some(RuleSet::Toolspec) => recognize::not_a_tool_list(root),
        _ => recognize::not_a_card(root),
    };
    match mistaken.filter(|_| !NOT_A_CARD.is_allowed_by(&options.allow)) {
        Some(finding) => vec![finding],
        None => {
            rules::check(root, rule_set.unwrap_or_else(|| recognize::card_version(root)), options)
        }
    }
}

/// Shows findings on standard error, and fails if any is an error.
pub fn enforce(document: &Document, findings: Vec<Finding>) -> Outcome {
    let has_errors = findings.iter().any(Finding::is_error);
    report::aside(document, findings);
    fail_if(has_errors)
}

impl Validate {
    pub fn run(self) -> Outcome {
        if self.kind == Kind::Toolspec && self.protocol.is_some() {
            return Err(Failure::unable(
                "a tool list has no A2A version",
                "leave out `--protocol`",
            ));
        }
        let mut rows = Vec::new();
        let mut status = 0;
        for input in &self.inputs {
            let loaded = match self.kind {
                Kind::Card => Document::load(input),
                Kind::Toolspec => Document::load_exact(input),
            };
            // One unreadable input does not keep the others from being checked.
            if let Err(failure) = loaded.and_then(|document| self.check(&document, &mut rows)) {
                status = status.max(failure.status);
                if let Some((message, help)) = failure.explanation {
                    terminal::error(&message, &help);
                }
            }
        }
        if self.format == Format::Json {
            report::finish_json(&rows)?;
        }
        if status == 0 { Ok(()) } else { Err(Failure { status, explanation: None }) }
    }

    fn check(&self, document: &Document, rows: &mut Vec<report::Row>) -> Outcome {
        let rule_set = match self.kind {
            Kind::Toolspec => Some(RuleSet::Toolspec),
            Kind::Card => self.protocol.map(RuleSet::from),
        };
        let google = self.registry == Some(Registry::Google);
        let findings =
            judge(document, rule_set, &Options { google, ..self.limits.options(document) });
        let errors = findings.iter().filter(|finding| finding.is_error()).count();
        let warnings = findings.len() - errors;
        report::result(document, findings, self.format, rows)?;

        let card = document.root.as_ref().ok().filter(|root| recognize::not_a_card(root).is_none());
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
