//! The edits that add an xtask to a workspace.

pub mod source;
pub mod template;
pub mod toml_file;
