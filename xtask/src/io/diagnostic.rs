//! A message in rustc's layout.
//!
//! Not annotate-snippets: that takes the column from the text it is given, so it
//! cannot show a window of a minified card under the true position.

use std::fmt;

use a2a_card_core::{Finding, Level};
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::excerpt::Excerpt;
use super::text::inert;

const BOLD: Style = Style::new().bold();
const FRAME: Style = AnsiColor::BrightBlue.on_default().bold();

pub struct Diagnostic<'a> {
    pub level: Level,
    pub rule: Option<&'a str>,
    pub message: &'a str,
    pub help: Option<&'a str>,
    /// `file:line` or `file:line:column`
    pub place: Option<String>,
    pub excerpt: Option<(usize, Excerpt)>,
}

impl<'a> Diagnostic<'a> {
    pub fn new(level: Level, message: &'a str, help: Option<&'a str>) -> Self {
        Self { level, rule: None, message, help, place: None, excerpt: None }
    }

    pub fn of(finding: &'a Finding, place: Option<String>) -> Self {
        let bare = Self::new(finding.level, &finding.message, Some(&finding.help));
        Self { rule: Some(finding.rule), place, ..bare }
    }
}

impl fmt::Display for Diagnostic<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let colour =
            if self.level == Level::Error { AnsiColor::BrightRed } else { AnsiColor::Yellow };
        let accent = colour.on_default().bold();
        let rule = self.rule.map(|rule| format!("[{rule}]")).unwrap_or_default();
        writeln!(
            out,
            "{accent}{}{rule}{accent:#}{BOLD}: {}{BOLD:#}",
            self.level,
            inert(self.message)
        )?;

        let number = self.excerpt.as_ref().map_or(" ".into(), |(line, _)| line.to_string());
        let margin = " ".repeat(number.len());
        if let Some(place) = &self.place {
            writeln!(out, "{FRAME}{margin}-->{FRAME:#} {}", inert(place))?;
        }
        if let Some((_, Excerpt { before, marked, after })) = &self.excerpt {
            let (indent, carets) = (" ".repeat(before.width()), "^".repeat(marked.width().max(1)));
            writeln!(out, "{FRAME}{margin} |{FRAME:#}")?;
            writeln!(out, "{FRAME}{number} |{FRAME:#} {before}{marked}{after}")?;
            writeln!(out, "{FRAME}{margin} |{FRAME:#} {indent}{accent}{carets}{accent:#}")?;
        }
        match self.help {
            Some(help) => {
                writeln!(out, "{FRAME}{margin} ={FRAME:#} {BOLD}help{BOLD:#}: {}\n", inert(help))
            }
            None => Ok(()),
        }
    }
}
