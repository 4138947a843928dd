//! A conversion finishes in one pass.

use a2a_card_core::json::{MAX_DEPTH, Node, parse};
use a2a_card_core::notes::Notes;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{to_0_3, upgrade};

const CARDS: [&str; 3] = [
    include_str!("../../../tests/fixtures/tides.json"),
    include_str!("../../../tests/fixtures/ferries-0.3.json"),
    include_str!("../../../../tests/fixtures/loans.json"),
];

const KEYS: &str = "url transport preferredTransport protocolVersion protocol_version protocolBinding \
    protocol_binding additionalInterfaces supportedInterfaces supported_interfaces tenant security \
    securityRequirements securitySchemes security_schemes authentication schemes list type in flows \
    password implicit client_credentials scopes oauth2SecurityScheme mtlsSecurityScheme extensions \
    capabilities streaming supportsAuthenticatedExtendedCard skills tags inputModes iconUrl \
    signatures other";

const VALUES: &str = r#"[null, null, null, true, 7, "", "0.3", "0.3.0", "1.0.1", "jsonrpc", "REST", "text",
    "oauth2", "http", "https://ferries.example.org/rpc", [], {}, ["a"], [{}], [null],
    [{"url": "https://ferries.example.org/rpc", "transport": "json-rpc"}, {"url": "https://a.example"}],
    [{"url": "https://a.example", "protocolVersion": "0.3"}, {"url": "https://a.example", "protocolVersion": "0.3.0"}],
    [{"crew": ["board"]}, {"ticket": []}], {"schemes": ["Bearer", "OAuth2"]},
    {"tokenUrl": "https://a.example"}, {"type": "http", "scheme": "Basic"}, [{"uri": "a:b", "required": true}]]"#;

#[derive(Clone, Debug)]
enum Edit {
    Set(&'static str, Index),
    /// Gives a key that the object has another value.
    Replace(Index, Index),
    /// Writes an entry of one of the object's lists twice.
    Repeat(Index),
}

fn edits() -> impl Strategy<Value = Vec<(Index, Edit)>> {
    let key = select(KEYS.split_whitespace().collect::<Vec<_>>());
    let edit = prop_oneof![
        3 => (key, any::<Index>()).prop_map(|(key, value)| Edit::Set(key, value)),
        2 => any::<(Index, Index)>().prop_map(|(key, value)| Edit::Replace(key, value)),
        1 => any::<Index>().prop_map(Edit::Repeat),
    ];
    prop::collection::vec((any::<Index>(), edit), 1..8)
}

/// Applies `edit` to the object that `position` counts down to.
fn apply(node: &mut Node, position: &mut usize, edit: &Edit, values: &[Node]) {
    if node.is_object() {
        *position = position.wrapping_sub(1);
        match (edit, node.members_mut()) {
            _ if *position != 0 => {}
            (Edit::Set(key, value), _) => return node.set(key, value.get(values).clone()),
            (_, []) => {}
            (Edit::Replace(key, value), members) => {
                key.get_mut(members).node = value.get(values).clone()
            }
            (Edit::Repeat(key), members) => {
                let list = &mut key.get_mut(members).node;
                if let Some(last) = list.items().last() {
                    *list = [list.items(), std::slice::from_ref(last)].concat().into();
                }
            }
        }
    }
    node.items_mut().iter_mut().for_each(|item| apply(item, position, edit, values));
    node.members_mut()
        .iter_mut()
        .for_each(|member| apply(&mut member.node, position, edit, values));
}

fn edited(card: &str, edits: &[(Index, Edit)]) -> Node {
    let [mut card, values] = [card, VALUES].map(|json| parse(json, MAX_DEPTH).unwrap());
    for (object, edit) in edits {
        // Half the edits are to the card itself.
        let objects = card.to_compact().matches('{').count();
        let mut position = object.index(2 * objects).saturating_sub(objects) + 1;
        apply(&mut card, &mut position, edit, values.items());
    }
    card
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn converting_the_result_again_changes_nothing(card in select(&CARDS[..]), edits in edits()) {
        let card = edited(card, &edits);
        let (once, mut notes) = (upgrade(&card, &mut Notes::default()), Notes::default());
        prop_assert_eq!(upgrade(&once, &mut notes).to_compact(), once.to_compact(), "{}", card.to_compact());
        prop_assert!(notes.is_empty(), "{}", card.to_compact());

        if let Ok(once) = to_0_3(&card, &mut Notes::default()) {
            let twice = to_0_3(&once, &mut Notes::default()).ok().map(|card| card.to_compact());
            prop_assert_eq!(twice, Some(once.to_compact()), "{}", card.to_compact());
        }
    }
}
