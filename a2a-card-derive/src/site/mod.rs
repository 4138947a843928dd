//! What stands around the attribute in its source file, as a macro is given its item alone.
//!
//! Nothing on a card comes from here.

mod edition;
mod file;
#[cfg(feature = "dispatch")]
mod method;
mod tokens;
mod trait_impl;

pub use edition::is_in_module_of_2015;
#[cfg(feature = "dispatch")]
pub use method::is_method;
pub use trait_impl::refusing_impl;
