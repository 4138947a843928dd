//! What every struct of the model has in common.

/// Declares structs that mirror the proto's messages.
macro_rules! messages {
    ($($(#[$doc:meta])* pub struct $message:ident {
        $($(#[$attribute:meta])* pub $field:ident: $kind:ty,)*
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $message {$(
            $(#[$attribute])*
            pub $field: $kind,
        )*}

        /// A field that is absent or `null` has its default, as in ProtoJSON.
        impl<'de> serde::Deserialize<'de> for $message {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                // One struct of options compiles much faster than a `deserialize_with` a field.
                #[derive(serde::Deserialize)]
                #[serde(rename_all = "camelCase")]
                struct $message {$(
                    $(#[$attribute])*
                    #[serde(default)]
                    $field: Option<$kind>,
                )*}
                let given = $message::deserialize(deserializer)?;
                Ok(Self { $($field: given.$field.unwrap_or_default(),)* })
            }
        }
    )*};
}
pub(super) use messages;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Reads an enum as the proto's `oneof`: exactly one of these keys is set, beside any others.
macro_rules! one_of {
    ($name:ident, $expected:literal, $($key:ident => $variant:ident($kind:ty),)*) => {
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                #[derive(serde::Deserialize)]
                #[serde(rename_all = "camelCase")]
                struct Given {
                    $($key: Option<$kind>,)*
                }
                let given = Given::deserialize(deserializer)?;
                let mut given = [$(given.$key.map(Self::$variant)),*].into_iter().flatten();
                match (given.next(), given.next()) {
                    (Some(only), None) => Ok(only),
                    _ => Err(serde::de::Error::custom(concat!(
                        $expected,
                        " in A2A 1.0; `card convert --to 1.0` rewrites an older card"
                    ))),
                }
            }
        }
    };
}
pub(super) use one_of;
