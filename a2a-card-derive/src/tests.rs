//! No tokens make the macros panic or lose the item.

use proc_macro2::TokenStream;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use quote::quote;

use crate::arguments::grammar::{MANIFEST, SKILL};
use crate::arguments::key::{Form, Grammar};
use crate::{manifest, skill};

const ATOMS: &str = r##"= = = , , , ; :: < > -> & # ! @ . 'a 'x' b"x" c"x" "" "a" "a"x "\u{0}\n" r"\" "{}"
    "[1" "{\"a\":[1e999]}" "https://a.example" "http://localhost" "GRPC" "header" 0 1.5
    99999999999999999999999 true false Self self crate r#type _ x X ß if const fn impl mod struct
    enum for where pub async skill manifest cfg cfg_attr doc collected"##;

fn keys(grammar: &Grammar) -> Vec<&'static str> {
    let nested = grammar.keys.iter().flat_map(|key| match key.form {
        Form::Group(inner) => keys(inner),
        _ => Vec::new(),
    });
    grammar.keys.iter().map(|key| key.name).chain(nested).collect()
}

/// Mostly entries of a plausible outline, so that the deeper code is reached.
fn soup() -> impl Strategy<Value = String> {
    let key = || select([keys(&SKILL), keys(&MANIFEST)].concat());
    let atom = select(ATOMS.split_whitespace().collect::<Vec<_>>());
    prop_oneof![3 => atom, 1 => key()].prop_map(String::from).prop_recursive(
        5,
        48,
        6,
        move |inner| {
            let joined = |by| {
                prop::collection::vec(inner.clone(), 0..6).prop_map(move |parts| parts.join(by))
            };
            prop_oneof![
                joined(" "),
                joined(", "),
                (key(), inner.clone()).prop_map(|(key, value)| format!("{key} = {value}")),
                (key(), joined(", ")).prop_map(|(key, entries)| format!("{key}({entries})")),
                joined(", ").prop_map(|items| format!("[{items}]")),
                joined(" ").prop_map(|tokens| format!("#[{tokens}]")),
                joined(" ").prop_map(|tokens| format!("{{{tokens}}}")),
            ]
        },
    )
}

fn tokens(text: &str) -> TokenStream {
    text.parse().expect("the generator writes whole tokens")
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_arguments_keep_the_handler(outer in soup(), inner in soup()) {
        let (outer, inner) = (tokens(&outer), tokens(&inner));
        let handler = quote!(fn half_typed(&self) { self. });
        let block = quote!(impl Agent { #[skill(#inner)] #handler });
        let module = quote!(mod agent { #[cfg_attr(x, skill(#inner))] #handler });
        for output in [
            skill::expand(inner, handler.clone()),
            manifest::expand(outer.clone(), block),
            manifest::expand(outer, module),
        ] {
            // The checks of const values may lead its body.
            let output = output.to_string();
            let rest = output.split_once("fn half_typed (& self) {").map(|(_, rest)| rest);
            prop_assert!(rest.is_some_and(|rest| rest.contains(" self . }")), "{output}");
        }
    }

    #[test]
    fn any_item_is_emitted_again(head in soup(), body in soup()) {
        let item = tokens(&head);
        prop_assert!(skill::expand(quote!(), item.clone()).to_string().starts_with(&item.to_string()));
        for keyword in ["impl", "mod agent", "struct Agent"] {
            let item = tokens(&format!("{keyword} {head} {{ {body} ; fn last() {{}} }}"));
            prop_assert!(manifest::expand(quote!(), item).to_string().contains("fn last ()"));
        }
    }
}
