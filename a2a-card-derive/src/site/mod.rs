//! What stands around the attribute in its source file.
//!
//! A macro is given its item alone, but some errors are only safe to raise in some places. The
//! file serves to word an error or to find a handler, never to make a card: where it cannot be read, or leaves a
//! doubt, the macros emit plain code and the verdict is rustc's.

mod file;
mod imports;
mod outline;

#[cfg(feature = "dispatch")]
pub use file::SourceFile;
pub use outline::{Site, TraitImpl};
