//! How a command ends when it does not succeed.

use std::fmt::Display;
use std::path::Path;

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Failure {
    pub status: u8,
    /// The message and its help, unless they have been shown.
    pub explanation: Option<(String, String)>,
}

impl Failure {
    /// The card is at fault, and the findings have been shown.
    pub const REPORTED: Self = Self { status: 1, explanation: None };

    /// The card is at fault.
    pub fn card(message: impl Display, help: impl Display) -> Self {
        Self { status: 1, ..Self::unable(message, help) }
    }

    /// The command could not run.
    pub fn unable(message: impl Display, help: impl Display) -> Self {
        Self { status: 2, explanation: Some((message.to_string(), help.to_string())) }
    }

    pub fn file(action: &str, path: &Path, error: &std::io::Error) -> Self {
        let message = format!("cannot {action} {}: {error}", path.display());
        Self::unable(message, "check the path and its permissions")
    }
}

pub fn fail_if(is_at_fault: bool) -> Outcome {
    if is_at_fault { Err(Failure::REPORTED) } else { Ok(()) }
}
