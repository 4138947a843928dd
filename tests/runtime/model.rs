use a2a_card::model::{AgentInterface, OAuth2SecurityScheme, OAuthFlows, SecurityScheme};
use a2a_card::{AgentCard, Algorithm, Level, SigningKey};
use serde_json::{Value, from_str, json, to_value};

use crate::{CARD, broken_rules};

#[test]
fn every_key_reaches_the_card_and_the_model() {
    let expected: Value = from_str(include_str!("../fixtures/loans.json")).unwrap();
    assert_eq!(from_str::<Value>(CARD.json()).unwrap(), expected);
    assert_eq!(to_value(CARD.model()).unwrap(), expected);
    assert_eq!(CARD.model().check(), []);
}

#[test]
fn only_the_extended_card_has_the_extended_skill() {
    assert!(!CARD.json().contains("fine"));
    assert_eq!(CARD.skills().iter().map(|skill| skill.id()).collect::<Vec<_>>(), ["renew-loan"]);

    let mut extended = CARD.extended_model().unwrap();
    assert_eq!(extended, from_str(CARD.extended_json().unwrap()).unwrap());
    assert_eq!(extended.check(), []);
    assert_eq!(extended.skills.remove(0).id, "waive-fine");
    assert_eq!(extended, CARD.model());
}

#[test]
fn check_finds_what_an_edit_broke() {
    let mut card = CARD.model();
    card.skills[0].tags.clear();
    let [finding] = card.check().try_into().unwrap();
    assert_eq!((finding.rule, finding.level), ("missing-tags", Level::Error));
    assert_eq!(finding.pointer, "/skills/0/tags");
}

#[test]
fn a_compiled_card_keeps_its_limit_and_a_loaded_one_has_the_default() {
    let mut compiled = CARD.model();
    compiled.description = "x".repeat(9_000);
    assert_eq!(compiled.check(), []);
    let loaded: AgentCard = serde_json::from_value(to_value(&compiled).unwrap()).unwrap();
    assert_eq!(broken_rules(&loaded), ["card-too-large"]);
}

#[test]
fn a_loaded_card_may_lack_fields() {
    let card: AgentCard = serde_json::from_value(json!({"name": "Desk", "iconUrl": null})).unwrap();
    assert_eq!(broken_rules(&card), ["missing-field"; 6]);
}

#[test]
fn the_sdk_type_holds_every_field() {
    let mut card = CARD.model();
    let flows =
        [OAuthFlows::Implicit(Default::default()), OAuthFlows::Password(Default::default())];
    for (name, flow) in ["implicit", "password"].into_iter().zip(flows) {
        let mut scheme = OAuth2SecurityScheme::default();
        scheme.flows = flow;
        card.security_schemes.insert(name.into(), SecurityScheme::OAuth2(scheme));
    }
    card.sign(&SigningKey::generate(Algorithm::EdDsa, "key").unwrap()).unwrap();
    card.signatures[0].header = json!({"note": 1}).as_object().cloned();

    let converted = to_value(a2a::AgentCard::from(card.clone())).unwrap();
    assert_eq!(serde_json::from_value::<AgentCard>(converted).unwrap(), card);
}

#[test]
fn the_sdk_type_takes_any_model() {
    let mut interface = AgentInterface::default();
    (interface.url, interface.protocol_binding) = ("http://127.0.0.1:1".into(), "GRPC".into());
    let mut card = AgentCard::default();
    card.supported_interfaces.push(interface);
    assert_eq!(a2a::AgentCard::from(card).supported_interfaces[0].url, "http://127.0.0.1:1");
}
