//! The flags that say which changes fail, and how changes are shown.

use a2a_card_core::json::Node;
use clap::Args;

use crate::cards::diff::Changes;
use crate::cards::relocate::{self, Moved};
use crate::io::failure::{Failure, Outcome};
use crate::io::text::counted;
use crate::io::{report, terminal};

#[derive(Args)]
pub struct Judging {
    /// Fail only on changes that break callers
    #[arg(long)]
    breaking: bool,
    /// With --breaking, let a break pass if the card's major version rose
    #[arg(long, requires = "breaking")]
    semver: bool,
    /// Fail only where the card, a skill or the extended card asks less of callers.
    /// With --breaking, fail on either
    #[arg(long)]
    pub weaker: bool,
    /// First move OLD's interfaces to this deployment
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
}

impl Judging {
    /// The old card, where `--base-url` puts it.
    pub fn moved(&self, old: Node) -> Outcome<Node> {
        match &self.base_url {
            Some(base_url) => relocated(relocate::card(old, base_url)),
            None => Ok(old),
        }
    }

    pub fn fails_on(&self, changes: &Changes) -> bool {
        if !self.breaking && !self.weaker {
            return !changes.is_empty();
        }
        let is_announced = self.semver && changes.is_new_major;
        (self.breaking && changes.breaking() > 0 && !is_announced)
            || (self.weaker && changes.weaker() > 0)
    }

    #[cfg(feature = "full")]
    pub fn help(&self) -> &'static str {
        if self.semver {
            "a `breaking` change passes once the first number of the card's `version` goes up, as \
             from 0.4 to 1.0; a card that is gone and a `weaker` change never do"
        } else {
            "undo the changes above, unless they are meant"
        }
    }
}

pub fn show(changes: &Changes, sides: &str) -> Outcome {
    changes.lines().try_for_each(|line| terminal::line(&line))?;
    changes.ignored().for_each(|what| terminal::status("Ignored", what));
    report::omitted(changes.omitted(), "further line");
    terminal::status("Compared", &format!("{sides}: {}", counts(changes)));
    Ok(())
}

fn counts(changes: &Changes) -> String {
    let counts = format!("{}, {} breaking", counted(changes.len(), "change"), changes.breaking());
    match changes.weaker() {
        _ if changes.is_empty() => "no changes".into(),
        0 => counts,
        weaker => format!("{counts}, {weaker} weaker"),
    }
}

pub fn relocated<T>(moved: Moved<T>) -> Outcome<T> {
    let (moved, warning) = moved.map_err(|finding| {
        Failure::unable(finding.message.replace("base_url", "--base-url"), finding.help)
    })?;
    warning.inspect(|warning| report::in_source(warning, None));
    Ok(moved)
}
