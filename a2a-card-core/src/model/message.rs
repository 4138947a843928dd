//! What every struct of the model has in common.

/// Declares structs that mirror the proto's messages.
macro_rules! messages {
    ($($message:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        #[non_exhaustive]
        $message
    )*};
}
pub(super) use messages;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
