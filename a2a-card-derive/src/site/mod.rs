//! What stands around the attribute in its source file, as a macro is given its item alone.
//!
//! Nothing on a card comes from here.

mod file;
#[cfg(feature = "dispatch")]
mod method;
mod tokens;
mod trait_impl;

#[cfg(feature = "dispatch")]
pub use method::is_method;
pub use trait_impl::refusing_impl;
