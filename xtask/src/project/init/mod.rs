//! The edits that add an xtask to a workspace.

mod endings;
pub mod source;
pub mod template;
pub mod toml_file;
