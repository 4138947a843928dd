//! RFC 8785 text from a tree.

use serde::ser::{Error as _, Serialize, Serializer};

use super::error::SignatureError;
use crate::json::{Node, Value};

pub fn canonical(node: &Node) -> Result<String, SignatureError> {
    serde_json_canonicalizer::to_string(&Json(node)).map_err(SignatureError::card)
}

/// Spares a copy as a `serde_json::Value`, whose maps take ten times the memory.
struct Json<'a>(&'a Node);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.value {
            Value::Null | Value::Deferred(_) => serializer.serialize_unit(),
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Number(digits) => match digits.parse::<f64>() {
                Ok(number) if number.is_finite() => serializer.serialize_f64(number),
                _ => Err(S::Error::custom("a number is past 1e308; write it as a string")),
            },
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(items) => serializer.collect_seq(items.iter().map(Json)),
            Value::Object(members) => serializer
                .collect_map(members.iter().map(|member| (&member.key, Json(&member.node)))),
        }
    }
}
