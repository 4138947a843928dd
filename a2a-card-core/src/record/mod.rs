//! The records that a manifest and a skill leave in a built artifact.
//!
//! ARCHITECTURE.md gives the layout. Binaries outlive releases: a change to it
//! takes a new version byte, and the reader keeps every older one.

mod layout;
#[cfg(feature = "runtime")]
mod read;

pub use layout::*;
#[cfg(feature = "runtime")]
pub use read::{CardRecord, Member, SkillNote, Unreadable};
