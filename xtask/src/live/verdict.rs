//! The result of one check.

pub enum Verdict {
    Fine(String),
    Doubtful(String),
    Failed(String),
    Skipped(String),
}
