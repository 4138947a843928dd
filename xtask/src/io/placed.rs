//! Shows findings that have a file and a line but no excerpt, such as those in Rust source.

use a2a_card_core::Finding;

use super::diagnostic::Diagnostic;
use super::failure::{Outcome, fail_if};
use super::report::{annotation_at, annotation_file, omitted};
use super::terminal;

/// Of errors, and again of warnings. The rest are counted.
const MOST_SHOWN: usize = 1000;

#[derive(Clone, Copy)]
pub enum Outlet {
    StandardOutput,
    StandardError,
    /// For GitHub Actions, on standard output.
    Annotations,
}

pub struct Report {
    outlet: Outlet,
    errors: usize,
    warnings: usize,
}

impl Report {
    pub fn new(outlet: Outlet) -> Self {
        Self { outlet, errors: 0, warnings: 0 }
    }

    /// `place` is `file:line`, or a whole file.
    pub fn show(&mut self, finding: &Finding, place: &str) -> Outcome {
        let count = if finding.is_error() { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        let diagnostic = Diagnostic::of(finding, Some(place.into()));
        match self.outlet {
            _ if *count > MOST_SHOWN => {}
            Outlet::StandardOutput => terminal::result(diagnostic)?,
            Outlet::StandardError => terminal::diagnostic(diagnostic),
            Outlet::Annotations => terminal::report(&annotation_at(&properties(place), finding))?,
        }
        Ok(())
    }

    /// Fails if there was an error, or a warning that is denied.
    pub fn finish(self, deny_warnings: bool) -> Outcome {
        let past_the_most = [self.errors, self.warnings].map(|it| it.saturating_sub(MOST_SHOWN));
        omitted(past_the_most.iter().sum(), "further finding");
        fail_if(self.errors > 0 || (deny_warnings && self.warnings > 0))
    }
}

fn properties(place: &str) -> String {
    match place.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok()) {
        Some((file, line)) => format!("file={},line={line},", annotation_file(file)),
        None => format!("file={},", annotation_file(place)),
    }
}
