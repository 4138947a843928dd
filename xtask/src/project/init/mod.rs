//! The edits that add an xtask to a workspace.

mod edits;
mod endings;
mod membership;
mod nested;
pub mod plan;
mod source;
mod template;
mod toml_file;
