//! Shows each verdict of a probe as it comes.

use crate::io::failure::{Outcome, fail_if};
use crate::io::report::{self, Format, Row};
use crate::io::terminal;
use crate::live::verdict::Verdict;

pub struct Results<'a> {
    card_url: &'a str,
    format: Format,
    allow: &'a [String],
    rows: Vec<Row>,
    denies_warnings: bool,
    has_failed: bool,
}

impl<'a> Results<'a> {
    /// `rows` are the findings on the card.
    pub fn new(card_url: &'a str, format: Format, allow: &'a [String], rows: Vec<Row>) -> Self {
        Self { card_url, format, allow, rows, denies_warnings: false, has_failed: false }
    }

    pub fn deny_warnings(&mut self, card_has_any: bool) {
        self.denies_warnings = true;
        self.has_failed |= card_has_any;
    }

    /// Sums up the findings on the card, which have been shown one by one.
    pub fn card(&mut self, has_errors: bool) -> Outcome {
        let card = format!("the card at {}", self.card_url);
        self.has_failed |= has_errors;
        match has_errors {
            false => self.show(Verdict::Fine(format!("{card} is valid"))),
            true if self.format == Format::Json => Ok(()),
            true => line("failed", &format!("{card} has errors")),
        }
    }

    pub fn show(&mut self, verdict: Verdict) -> Outcome {
        let finding = match verdict {
            Verdict::Fine(what) => return self.plain("ok", &what),
            Verdict::Skipped(what) => return self.plain("skipped", &what),
            Verdict::Found(finding) if self.allow.iter().any(|id| id == finding.rule) => {
                return Ok(());
            }
            Verdict::Found(finding) => finding,
        };
        self.has_failed |= finding.is_error() || self.denies_warnings;
        let (rule, message, help) = (finding.rule, &finding.message, &finding.help);
        match self.format {
            Format::Human => {
                let label = if finding.is_error() { "failed" } else { "warning" };
                line(label, &format!("{message}; {help} [{rule}]"))
            }
            Format::Github => report::annotate(&finding),
            Format::Json => {
                let level = finding.level.to_string();
                self.rows.push(Row::new(self.card_url, Some(rule), &level, message, help));
                Ok(())
            }
        }
    }

    pub fn finish(self) -> Outcome {
        if self.format == Format::Json {
            report::finish_json(&self.rows)?;
        }
        fail_if(self.has_failed)
    }

    fn plain(&mut self, label: &str, what: &str) -> Outcome {
        if self.format != Format::Json {
            return line(label, what);
        }
        self.rows.push(Row::new(self.card_url, None, label, what, ""));
        Ok(())
    }
}

fn line(label: &str, what: &str) -> Outcome {
    terminal::line(&format!("{label:>7}  {what}"))
}
