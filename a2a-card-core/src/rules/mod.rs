//! The rule engine. The macros, the run-time API and the tool all call it, and
//! differ only in how they show a [`Finding`](crate::Finding).
//!
//! Its functions are `#[inline]`, so that only a crate that calls them pays to generate their code.
//! Most agents never do.

pub mod catalog;
pub mod essential;
pub mod finding;
pub mod media_type;
pub mod rule;
pub mod schema;
pub mod v1_0;
pub mod values;

mod address;
mod anywhere;
mod attribute;
mod checker;
mod keys;
mod options;
mod placeholder;
mod relations;
mod security;
mod shape;
mod urls;

#[cfg(feature = "runtime")]
mod document;
#[cfg(feature = "runtime")]
mod size;

#[cfg(feature = "review")]
mod google;
#[cfg(feature = "review")]
pub mod recognize;
#[cfg(feature = "review")]
mod toolspec;
#[cfg(feature = "v0-3")]
pub mod v0_3;

pub use attribute::{check_manifest, check_skill};
pub use checker::{Deferral, Verdict};
#[cfg(feature = "runtime")]
pub use document::{check, check_base_url, judge};
pub use options::{DEFAULT_MAX_BYTES, Options, RuleSet};
pub use relations::DUPLICATE_ID_HELP;
pub use security::DECLARE_SCHEME_HELP;
