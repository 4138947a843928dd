//! Holds the model, the attributes and `import` to the table of fields.

use a2a_card_core::model::AgentCard;
use a2a_card_core::naming::is_respelt;
use a2a_card_core::rules::schema::{Field, Kind, Presence, Shape};
use a2a_card_core::rules::v1_0::{CARD, FLOWS, SCHEME, SCHEMES, SIGNATURES};
use serde_json::{Value, json};

use crate::support::{Run, Scratch, parsed};

/// The name in every map, so that requirements name what is declared.
const NAME: &str = "a";

type Filling<'a> = dyn Fn(&Field) -> Option<Value> + 'a;

/// A value with every field. Each `oneof` takes its alternative number `choice`.
fn sample(kind: Kind, choice: usize, instead: &Filling) -> Value {
    let member = |field: &Field| {
        (field.key, instead(field).unwrap_or_else(|| filled(field, choice, instead)))
    };
    match kind {
        Kind::Object(shape) => shape.fields.iter().map(member).collect(),
        Kind::OneOf(shape) => {
            Value::from_iter([member(&shape.fields[choice % shape.fields.len()])])
        }
        Kind::List(kind) => json!([sample(*kind, choice, instead)]),
        Kind::Map(kind) => json!({NAME: sample(*kind, choice, instead)}),
        Kind::MediaType => json!("image/png"),
        _ => json!(NAME),
    }
}

fn filled(field: &Field, choice: usize, instead: &Filling) -> Value {
    match field.kind {
        // One of each kind, and the flows in turn.
        Kind::Map(_) if field.key == SCHEMES.key => {
            let scheme = |(index, kind): (usize, &Field)| {
                let name = if index == 0 { NAME.into() } else { index.to_string() };
                (name, json!({kind.key: sample(kind.kind, choice, instead)}))
            };
            SCHEME.fields.iter().enumerate().map(scheme).collect()
        }
        Kind::Object(_) | Kind::OneOf(_) | Kind::List(_) | Kind::Map(_) => {
            sample(field.kind, choice, instead)
        }
        Kind::Struct => json!({NAME: 1}),
        Kind::Url | Kind::IconUrl => json!("https://a.example"),
        // Not the attributes' defaults, which would come back even if `import` lost them.
        Kind::Binding => json!("HTTP+JSON"),
        Kind::ProtocolVersion => json!("0.3"),
        _ => parsed(field.example),
    }
}

fn cards(instead: &Filling) -> Vec<Value> {
    (0..FLOWS.fields.len()).map(|choice| sample(Kind::Object(&CARD), choice, instead)).collect()
}

fn keys(kind: Kind) -> Vec<&'static str> {
    let of = |shape: &Shape| {
        shape.fields.iter().flat_map(|field| [vec![field.key], keys(field.kind)].concat()).collect()
    };
    match kind {
        Kind::Object(shape) | Kind::OneOf(shape) => of(shape),
        Kind::List(kind) | Kind::Map(kind) => keys(*kind),
        _ => Vec::new(),
    }
}

#[test]
fn the_model_has_the_tables_fields_and_no_other() {
    let known = keys(Kind::Object(&CARD));
    for card in cards(&|_| None) {
        let model: AgentCard = serde_json::from_value(card.clone()).unwrap();
        assert_eq!(serde_json::to_value(&model).unwrap(), card);
        let debug = format!("{model:#?}");
        let fields = debug.lines().filter_map(|line| Some(line.split_once(": ")?.0.trim()));
        for field in fields.filter(|field| !field.starts_with('"') && *field != "policy") {
            assert!(known.iter().any(|key| is_respelt(key, field)), "the table lacks {field}");
        }
    }
}

#[test]
fn import_and_the_attributes_say_every_field() {
    let scratch = Scratch::library("every-field", "");
    for (mut card, flow) in cards(&|_| None).into_iter().zip(FLOWS.fields) {
        card.as_object_mut().unwrap().remove(SIGNATURES.key);
        let source = Run::piped("import", card.to_string()).exits(flow.is_deprecated.into()).out;
        if !flow.is_deprecated {
            assert_eq!(scratch.write("src/lib.rs", source).card("--out -").exits(0).json(), card);
        }
    }
}

#[test]
fn a_card_that_passes_loads_as_the_model() {
    let is_optional = |field: &Field| field.presence != Presence::Required;
    let is_choice = |field: &Field| SCHEME.field(field.key).or(FLOWS.field(field.key)).is_some();
    let is_leaf = |field: &Field| keys(field.kind).is_empty();
    let nulls: [&Filling; 2] = [
        &|field| (is_optional(field) && is_leaf(field) && !is_choice(field)).then_some(Value::Null),
        &|field| (is_optional(field) && !is_choice(field)).then_some(Value::Null),
    ];
    for mut card in nulls.into_iter().flat_map(cards) {
        for scheme in
            card[SCHEMES.key].as_object_mut().into_iter().flat_map(|schemes| schemes.values_mut())
        {
            // As a card that merges two versions has them.
            scheme["type"] = json!("http");
            for kind in SCHEME.fields {
                scheme[kind.key] = scheme[kind.key].take();
            }
        }
        Run::piped("validate", card.to_string()).exits(0);
        let model: AgentCard = serde_json::from_str(&card.to_string()).unwrap();
        assert!(
            model.skills[0].examples.is_empty()
                && model.provider.is_some() == card["provider"].is_object()
        );
    }
}
