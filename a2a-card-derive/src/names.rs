//! The names of the consts that the attributes define.

use proc_macro2::Ident;
use syn::ext::IdentExt;

/// `check_window` gives `CHECK_WINDOW_SKILL`. With the handler's span, so that
/// rustc's errors and dead-code warning point at what the user wrote.
pub fn const_name(handler: &Ident) -> Ident {
    let name = handler.unraw().to_string().to_uppercase().replace('$', "");
    Ident::new(&format!("{name}_SKILL"), handler.span())
}
