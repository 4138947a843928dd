//! Holds the grammar to the table of fields.

use std::collections::BTreeSet;

use a2a_card_core::rules::schema::{Kind, Shape};
use a2a_card_core::rules::v1_0;

use super::grammar::{MANIFEST, SKILL};
use super::key::{Form, Grammar, Usage};

/// The fields that no key says, with all that is in them.
const UNSAID: [(&str, &str); 5] = [
    ("/signatures", "a card is signed after it is built"),
    ("/securitySchemes/oauth2SecurityScheme/flows/implicit", "A2A 1.0 deprecates it"),
    ("/securitySchemes/oauth2SecurityScheme/flows/password", "A2A 1.0 deprecates it"),
    ("/securityRequirements/schemes", "`security(..)` takes the schemes' names as its keys"),
    ("/skills/securityRequirements/schemes", "as on the card"),
];

/// Each field's path of JSON keys, and the attribute's key for it.
type Names = BTreeSet<(String, String)>;

fn shape_of(kind: Kind) -> Option<&'static Shape> {
    match kind {
        Kind::List(inner) | Kind::Map(inner) => shape_of(*inner),
        Kind::Object(shape) | Kind::OneOf(shape) | Kind::Tagged(shape) => Some(shape),
        _ => None,
    }
}

fn walk_table(shape: &Shape, parent: &str, names: &mut Names) {
    for field in shape.fields {
        let path = format!("{parent}/{}", field.key);
        if let Some(inner) = shape_of(field.kind) {
            walk_table(inner, &path, names);
        }
        // A flow is written straight into `oauth2(..)`.
        if field.key != v1_0::OAUTH_FLOWS.key {
            names.insert((path, field.attribute_key()));
        }
    }
}

fn walk_grammar(grammar: &Grammar, parent: &str, names: &mut Names) {
    for key in grammar.keys {
        let Some(field) = key.field else {
            let is_scheme_name = (parent, key.name) == ("/securitySchemes", "name");
            assert!(
                matches!(key.form, Form::Setting) || is_scheme_name,
                "`{}` has no field",
                key.name
            );
            continue;
        };
        // Where the attribute is flatter than the card.
        let parents = match (parent, field.key, key.usage) {
            ("", "extensions", _) => vec!["/capabilities".into()],
            ("/securitySchemes", "description", _) => {
                v1_0::SCHEME.keys().iter().map(|kind| format!("{parent}/{kind}")).collect()
            }
            ("/securitySchemes/oauth2SecurityScheme", _, Usage::Alternative) => {
                vec![format!("{parent}/flows")]
            }
            _ => vec![parent.to_owned()],
        };
        for parent in parents {
            let path = format!("{parent}/{}", field.key);
            if let Form::Group(inner) = key.form {
                walk_grammar(inner, &path, names);
            }
            names.insert((path, key.name.to_owned()));
        }
    }
}

#[test]
fn the_grammar_names_each_field_as_the_table_does() {
    let (mut table, mut grammar) = (Names::new(), Names::new());
    walk_table(&v1_0::CARD, "", &mut table);
    walk_grammar(&MANIFEST, "", &mut grammar);
    walk_grammar(&SKILL, "/skills", &mut grammar);
    for (unsaid, reason) in UNSAID {
        let count = table.len();
        table.retain(|(path, _)| path != unsaid && !path.starts_with(&format!("{unsaid}/")));
        assert!(table.len() < count, "the table has no {unsaid}, left out because {reason}");
    }
    let lacking: Vec<_> = table.difference(&grammar).collect();
    let extra: Vec<_> = grammar.difference(&table).collect();
    assert!(
        lacking.is_empty() && extra.is_empty(),
        "only in the table: {lacking:?}\nonly in the grammar: {extra:?}"
    );
}

#[test]
fn each_key_has_a_sentence_of_documentation() {
    let mut grammars = vec![&SKILL, &MANIFEST];
    while let Some(grammar) = grammars.pop() {
        for key in grammar.keys {
            assert!(key.doc.ends_with('.'), "`{}` of `{}` has none", key.name, grammar.name);
            if let Form::Group(inner) = key.form {
                grammars.push(inner);
            }
        }
    }
}
