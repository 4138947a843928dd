//! The tree, and how to read it.

/// A byte range in a file. The macros keep an index into their spans in `start`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone)]
pub struct Node {
    pub place: Place,
    pub value: Value,
}

#[derive(Clone)]
pub enum Value {
    Null,
    Bool(bool),
    /// As written, so that no digit is lost.
    Number(String),
    Text(String),
    List(Vec<Node>),
    Object(Vec<Member>),
    /// Not known until const evaluation; an index into the macro's expressions.
    Deferred(usize),
}

#[derive(Clone)]
pub struct Member {
    pub key: String,
    /// Where the key is.
    pub place: Place,
    pub node: Node,
}

impl Member {
    pub fn new(key: &str, node: Node) -> Self {
        Self { key: key.to_owned(), place: node.place, node }
    }
}

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        Self { place: Place::default(), value }
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Value::Text(text.to_owned()).into()
    }
}

impl Node {
    /// The members of an object; nothing for any other value.
    pub fn members(&self) -> &[Member] {
        match &self.value {
            Value::Object(members) => members,
            _ => &[],
        }
    }

    /// The items of a list; nothing for any other value.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// Of repeated keys the last wins, as in the official SDKs.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let member = self.members().iter().rfind(|member| member.key == key)?;
        Some(&member.node)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn text_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub fn items_at(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    pub fn members_at(&self, key: &str) -> &[Member] {
        self.get(key).map_or(&[], Node::members)
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    /// Whether ProtoJSON leaves this value out of a field that has no presence.
    pub fn is_default(&self) -> bool {
        match &self.value {
            Value::Null | Value::Bool(false) => true,
            Value::Text(text) => text.is_empty(),
            Value::List(items) => items.is_empty(),
            Value::Object(members) => members.is_empty(),
            _ => false,
        }
    }

    /// The JSON type, for messages.
    pub fn type_name(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::Text(_) | Value::Deferred(_) => "a string",
            Value::List(_) => "a list",
            Value::Object(_) => "an object",
        }
    }
}

#[cfg(feature = "runtime")]
impl From<&serde_json::Value> for Node {
    // Inline, like the other serde glue, so that only its callers pay to compile it.
    #[inline]
    fn from(value: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        Node::from(match value {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(*flag),
            Json::Number(number) => Value::Number(number.to_string()),
            Json::String(text) => Value::Text(text.clone()),
            Json::Array(items) => Value::List(items.iter().map(Node::from).collect()),
            Json::Object(members) => Value::Object(
                members.iter().map(|(key, value)| Member::new(key, value.into())).collect(),
            ),
        })
    }
}

#[cfg(feature = "runtime")]
impl From<&Node> for serde_json::Value {
    #[inline]
    fn from(node: &Node) -> Self {
        match &node.value {
            Value::Null | Value::Deferred(_) => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(digits) => digits.parse().map_or(Self::Null, Self::Number),
            Value::Text(text) => Self::String(text.clone()),
            Value::List(items) => items.iter().map(Self::from).collect(),
            Value::Object(members) => {
                members.iter().map(|member| (&member.key, Self::from(&member.node))).collect()
            }
        }
    }
}
