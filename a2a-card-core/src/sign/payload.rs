//! The two forms of a card that get signed.

use super::canonical::canonical;
use super::coverage::{Coverage, note};
use super::error::SignatureError;
use super::older;
use crate::json::{Member, Node, Value, push_pointer};
use crate::naming::snake_case;
use crate::rules::finding::quoted;
use crate::rules::schema::{Field, Kind, Presence, Shape};
use crate::rules::v1_0;

/// What gets signed.
pub struct Payloads {
    /// RFC 8785, without signatures and default values.
    pub spec: String,
    /// The same, also without any `""`, `[]`, `{}` or `null`.
    pub sdk: String,
    /// What the two leave out.
    pub coverage: Coverage,
}

impl Payloads {
    /// Both forms of an A2A 1.0 card.
    pub fn of(card: impl Into<Node>) -> Result<Self, SignatureError> {
        let mut form = card.into();
        if let Value::Object(members) = &mut form.value {
            members.retain(|member| member.key != v1_0::SIGNATURES.key);
        }
        let mut walk = Walk::default();
        walk.keep_spec_form(&mut form, Kind::Object(&v1_0::CARD));
        if let Some(refusal) = walk.refusal {
            return Err(refusal);
        }
        let spec = canonical(&form)?;
        walk.keep_sdk_form(&mut form);
        Ok(Self { spec, sdk: canonical(&form)?, coverage: walk.coverage })
    }
}

#[derive(Default)]
struct Walk {
    pointer: String,
    coverage: Coverage,
    /// For the first unsigned value that a client would act on.
    refusal: Option<SignatureError>,
}

impl Walk {
    fn keep_spec_form(&mut self, node: &mut Node, kind: Kind) {
        match kind {
            Kind::Object(shape) | Kind::OneOf(shape) => {
                let Value::Object(members) = &mut node.value else { return };
                let strays = members.extract_if(.., |member| shape.field(&member.key).is_none());
                let unsigned = Node::from(Value::Object(strays.collect()));
                self.retain(node, &|walk, key, child| {
                    shape.field(key).is_some_and(|field| {
                        let is_kept = !is_left_out(field, child);
                        walk.keep_spec_form(child, field.kind);
                        is_kept
                    })
                });
                self.strays(&unsigned, node, shape);
            }
            Kind::Map(kind) | Kind::List(kind) => self.retain(node, &|walk, _, child| {
                walk.keep_spec_form(child, *kind);
                true
            }),
            _ => {}
        }
    }

    /// Whether anything is left of `node`. Only the innermost empty values are noted.
    fn keep_sdk_form(&mut self, node: &mut Node) -> bool {
        if is_empty(node) {
            note(&mut self.coverage.outside_sdk_form, &self.pointer);
        } else if is_rounded(node) {
            note(&mut self.coverage.rounded_integers, &self.pointer);
        }
        self.retain(node, &|walk, _, child| walk.keep_sdk_form(child));
        !is_empty(node)
    }

    /// `unsigned` and `signed` are the two parts of one object.
    fn strays(&mut self, unsigned: &Node, signed: &Node, shape: &Shape) {
        if unsigned.is_default() {
            return;
        }
        let older_keys = older::keys(shape);
        let fields = || shape.fields.iter().map(|field| field.key);
        let length = self.pointer.len();
        for Member { key, .. } in unsigned.members() {
            push_pointer(&mut self.pointer, key);
            note(&mut self.coverage.outside_both_forms, &self.pointer);
            if self.refusal.is_none() && older_keys.contains(&key.as_str()) {
                let is_repeat = older::is_repeat(key, unsigned, signed, shape);
                self.refusal =
                    (!is_repeat).then(|| SignatureError::Uncovered(self.pointer.clone()));
            } else if self.refusal.is_none()
                && let Some(field) =
                    fields().chain(older_keys.iter().copied()).find(|field| is_alias(key, field))
            {
                self.refusal = Some(SignatureError::Card(format!(
                    "some readers take {} for `{field}`, and no signature covers that spelling",
                    quoted(&self.pointer),
                )));
            }
            self.pointer.truncate(length);
        }
    }

    /// Keeps the members or items for which `keep` holds, with the pointer at each in turn.
    fn retain(&mut self, node: &mut Node, keep: &dyn Fn(&mut Self, &str, &mut Node) -> bool) {
        let length = self.pointer.len();
        let mut visit = |key: &str, child: &mut Node| {
            push_pointer(&mut self.pointer, key);
            let is_kept = keep(self, key, child);
            self.pointer.truncate(length);
            is_kept
        };
        match &mut node.value {
            Value::Object(members) => {
                members.retain_mut(|member| visit(&member.key, &mut member.node));
            }
            Value::List(items) => {
                let mut count = 0_usize;
                items.retain_mut(|item| {
                    count += 1;
                    visit(&(count - 1).to_string(), item)
                });
            }
            _ => {}
        }
    }
}

/// Only a default of the field's own type: a JS reader takes `"required": []` for true.
fn is_left_out(field: &Field, node: &Node) -> bool {
    matches!(node.value, Value::Null)
        || (matches!(field.presence, Presence::Implicit | Presence::Advised)
            && node.is_default()
            && field.kind.fits(&node.value))
}

/// ProtoJSON readers take a field's snake_case name. Go and .NET readers ignore case, and Go
/// does so by Unicode's rules, under which `ſ` is an `s` and the kelvin sign a `k`.
fn is_alias(key: &str, field: &str) -> bool {
    let letters = || {
        key.chars().filter(|letter| *letter != '_').map(|letter| match letter {
            'ſ' => 's',
            '\u{212a}' => 'k',
            _ => letter.to_ascii_lowercase(),
        })
    };
    letters().eq(field.chars().map(|letter| letter.to_ascii_lowercase()))
        && [field.len(), snake_case(field).len()].contains(&key.chars().count())
}

fn is_empty(node: &Node) -> bool {
    node.is_default() && !matches!(node.value, Value::Bool(_))
}

fn is_rounded(node: &Node) -> bool {
    let Value::Number(number) = &node.value else { return false };
    let digits = number.trim_start_matches('-');
    digits.bytes().all(|byte| byte.is_ascii_digit())
        && !digits.parse::<u64>().is_ok_and(|integer| integer <= 1 << 53)
}
