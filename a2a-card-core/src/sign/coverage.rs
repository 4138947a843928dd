//! What a signature leaves out.

/// The fields that a signature leaves out, as JSON Pointers, at most 1,000 of each kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// Empty values, such as a requirement without scopes, which the form of the Python and JS
    /// SDKs strips. Anyone can add or remove one without breaking a signature of that form.
    pub outside_sdk_form: Vec<String>,
    /// Keys that A2A 1.0 does not define, which neither form covers.
    pub outside_both_forms: Vec<String>,
    /// Integers past 2^53. Both forms round them, so their last digits can be changed.
    pub rounded_integers: Vec<String>,
}

impl Coverage {
    #[doc(hidden)]
    pub const MOST_LISTED: usize = 1000;
}

pub(super) fn note(list: &mut Vec<String>, pointer: &str) {
    if list.len() < Coverage::MOST_LISTED {
        list.push(pointer.to_owned());
    }
}
