//! `card explain`

use a2a_card_core::rules::catalog::{RULES, Rule};
use clap::Args;

use super::flags::rule_ids;
use crate::io::failure::Outcome;
use crate::io::terminal;

/// List the rules, or explain one
#[derive(Args)]
pub struct Explain {
    /// A rule's id, such as `missing-tags`
    #[arg(value_parser = rule_ids(), hide_possible_values = true)]
    rule: Option<String>,
}

impl Explain {
    pub fn run(self) -> Outcome {
        let Some(Rule { id, level, summary, explanation, source }) =
            self.rule.as_deref().and_then(Rule::find)
        else {
            let row = |rule: &&Rule| {
                terminal::line(&format!("{:<25}{:<9}{}", rule.id, rule.level, rule.summary))
            };
            return RULES.iter().try_for_each(row);
        };
        let explanation = wrapped(explanation);
        terminal::print(&format!(
            "{id} ({level})\n\n{summary}\n\n{explanation}\n\nSource: {source}\n"
        ))
    }
}

fn wrapped(paragraph: &str) -> String {
    const WIDTH: usize = 80;
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}
