//! From a message's content to a handler's parameters.

use a2a_card_core::rules::finding::quoted;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::bounds::clipped;
use crate::skills::call::Call;
use crate::skills::content::Content;

#[diagnostic::on_unimplemented(
    message = "a message cannot be read as `{Self}` [handler-signature]\nhelp: add `#[derive(serde::Deserialize)]` to the type; take shared state from `self`, and the caller from `&Call`",
    label = "this must be `Deserialize`, or `&Call`"
)]
pub trait Input<'a>: Sized {
    const SOURCE: Source<'a, Self>;
}

pub enum Source<'a, T> {
    Message(Read<'a, T>),
    Context(fn(&Call) -> T),
}

type Read<'a, T> = fn(&'a Value) -> serde_json::Result<T>;

#[diagnostic::do_not_recommend]
impl<'a, T: Deserialize<'a>> Input<'a> for T {
    const SOURCE: Source<'a, Self> = Source::Message(T::deserialize);
}

#[diagnostic::do_not_recommend]
impl<'a> Input<'a> for Call {
    const SOURCE: Source<'a, Self> = Source::Context(Call::clone);
}

/// A handler's parameters. All are declared before any is taken, as their number decides how the
/// message is read, and only their types tell the context from an input.
pub struct Parameters<'a> {
    call: &'a Call,
    inputs: Vec<&'static str>,
}

pub struct Parameter<'a, T>(&'static str, Source<'a, T>);

/// What a handler expected, and did not get.
pub struct Mismatch(pub(crate) String);

static NULL: Value = Value::Null;
static NO_TEXT: Value = Value::String(String::new());

impl<'a> Parameters<'a> {
    pub(super) fn of(call: &'a Call) -> Self {
        Self { call, inputs: Vec::new() }
    }

    pub fn declare<T: Input<'a>>(&mut self, name: &'static str) -> Parameter<'a, T> {
        if let Source::Message(_) = T::SOURCE {
            self.inputs.push(name);
        }
        Parameter(name, T::SOURCE)
    }

    pub fn take<T>(&self, Parameter(name, source): Parameter<'a, T>) -> Result<T, Mismatch> {
        match source {
            Source::Context(of) => Ok(of(self.call)),
            Source::Message(read) if self.inputs.len() == 1 => {
                whole(&self.call.content, name, read)
            }
            Source::Message(read) => {
                let value = self.fields()?.and_then(|object| field(object, name));
                read(value.unwrap_or(&NULL)).map_err(|error| match value {
                    Some(_) => Mismatch::new(name, &error),
                    None => Mismatch(format!("missing field `{}`", field_name(name))),
                })
            }
        }
    }

    /// `None` for a message without text or data, which has no fields.
    fn fields(&self) -> Result<Option<&'a Map<String, Value>>, Mismatch> {
        let content = &*self.call.content;
        let expected = || {
            let names: Vec<_> = self.inputs.iter().map(|name| quoted(field_name(name))).collect();
            format!("expected a JSON object with the fields {}", names.join(", "))
        };
        let object = match content.json() {
            Some(Value::Object(object)) => object,
            None if content.text().trim().is_empty() => return Ok(None),
            _ => return Err(Mismatch(expected())),
        };
        let is_known =
            |key: &str| self.inputs.iter().any(|name| key == *name || key == field_name(name));
        match object.keys().find(|key| !is_known(key)) {
            Some(key) => Err(Mismatch(format!("unknown field {}, {}", quoted(key), expected()))),
            None => Ok(Some(object)),
        }
    }
}

/// The only input of a handler. The error is that of the last reading tried.
fn whole<'a, T>(content: &'a Content, name: &str, read: Read<'a, T>) -> Result<T, Mismatch> {
    let is_text = content.data.is_none();
    let further: [&dyn Fn() -> Option<&'a Value>; 3] = [
        &|| is_text.then(|| if content.text.is_null() { &NO_TEXT } else { content.trimmed_text() }),
        &|| content.json().filter(|_| is_text),
        &|| field(content.json()?.as_object().filter(|object| object.len() == 1)?, name),
    ];
    let mut attempt = read(content.data.as_ref().unwrap_or(&content.text));
    for reading in further {
        if attempt.is_err()
            && let Some(value) = reading()
        {
            attempt = read(value);
        }
    }
    // To an `Option`, blank text is no input.
    let absent = || read(&NULL).ok().filter(|_| is_text && content.text().trim().is_empty());
    attempt.or_else(|error| absent().ok_or_else(|| Mismatch::new(name, &error)))
}

impl Mismatch {
    fn new(parameter: &str, error: &serde_json::Error) -> Self {
        Self(format!("`{}`: {}", field_name(parameter), clipped(&error.to_string())))
    }
}

fn field<'a>(object: &'a Map<String, Value>, name: &str) -> Option<&'a Value> {
    object.get(name).or_else(|| object.get(field_name(name)))
}

/// A leading underscore speaks to the compiler, not to callers.
fn field_name(parameter: &str) -> &str {
    Some(parameter.trim_start_matches('_')).filter(|name| !name.is_empty()).unwrap_or("input")
}
