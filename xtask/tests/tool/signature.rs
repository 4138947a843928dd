//! `card keygen`, `sign` and `verify`. `tests/interop` holds them against the official SDKs.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64URL;
use serde_json::{Value, json};

use crate::support::{FERRIES, LOANS, Run, Scratch, TIDES, edited, parsed, with};

/// A folder with `card.json`, `one.jwk`, `two.jwk` and both public keys in `jwks.json`.
fn keyed(card: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("card.json", card);
    for (kid, algorithm) in [("one", "ES256"), ("two", "EdDSA")] {
        let flags = format!("--alg {algorithm} --kid {kid} --out {kid}.jwk --jwks jwks.json");
        let run = scratch.card(&format!("keygen {flags}")).exits(0);
        let key = scratch.json(&format!("{kid}.jwk"));
        let private = key["d"].as_str().unwrap();
        run.never_says(private);
        assert!(!scratch.read("jwks.json").contains(private));
    }
    scratch
}

fn verify(scratch: &Scratch, card: &str) -> Run {
    Run::of(&mut scratch.tool("verify --jwks jwks.json -"), card)
}

#[test]
fn a_private_key_is_private_and_never_overwritten() {
    let scratch = keyed(TIDES);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(scratch.path("one.jwk").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    let before = (scratch.read("one.jwk"), scratch.read("jwks.json"));
    scratch
        .card("keygen --kid new --out one.jwk --jwks jwks.json")
        .exits(2)
        .says("never overwritten");
    scratch.card("keygen --kid one --out new.jwk --jwks jwks.json").exits(2).says("already has");
    scratch.card("keygen --kid new --out new.jwk --jwks one.jwk").exits(2).says("no JWK Set");
    scratch.card("keygen --kid new --out -").exits(2).says("never printed");
    scratch.card("sign --key one.jwk card.json --out one.jwk").exits(2).says("private key");
    assert_eq!((scratch.read("one.jwk"), scratch.read("jwks.json")), before);
    assert!(!scratch.path("new.jwk").exists());
}

#[test]
fn only_the_card_that_was_signed_verifies() {
    let scratch = keyed(TIDES);
    for kid in ["one", "two"] {
        let signed = scratch.card(&format!("sign --key {kid}.jwk card.json")).exits(0).out;
        verify(&scratch, &signed).exits(0).says(&format!("signed by the key `{kid}`"));
        verify(&scratch, &parsed(&signed).to_string()).exits(0);
        verify(&scratch, &edited(&signed, "/rpc", "/other")).exits(1).says("was changed");
        verify(&keyed(TIDES), &signed).exits(1);
        let smuggled = edited(&signed, r#""name""#, r#""name": "Other", "name""#);
        verify(&scratch, &smuggled).exits(1).says("duplicate-key");
    }
    verify(&scratch, TIDES).exits(1).says("not signed");
}

#[test]
fn signing_again_replaces_only_that_keys_signatures() {
    let scratch = keyed(TIDES);
    for kid in ["one", "two", "one"] {
        scratch.card(&format!("sign --key {kid}.jwk card.json --out card.json")).exits(0);
    }
    let kid = |signature: &Value| {
        let header = BASE64URL.decode(signature["protected"].as_str().unwrap()).unwrap();
        serde_json::from_slice::<Value>(&header).unwrap()["kid"].clone()
    };
    let card = scratch.json("card.json");
    assert_eq!(
        Vec::from_iter(card["signatures"].as_array().unwrap().iter().map(kid)),
        ["two", "one"]
    );
}

#[test]
fn both_forms_are_signed_and_what_they_leave_out_is_named() {
    let scratch = keyed(&with(LOANS, "/colour", json!("blue")));
    let run = scratch.card("sign --key one.jwk card.json").exits(0);
    let bare_requirement = "does not cover the empty value at /securityRequirements/1/schemes/card";
    let signed = run.says(bare_requirement).says("no signature covers /colour").out;
    assert_eq!(parsed(&signed)["signatures"].as_array().unwrap().len(), 2);
    verify(&scratch, &signed).exits(0).says("/colour").never_says("SDK form");
    let sdk_form_alone = with(&signed, "/signatures/0", Value::Null);
    verify(&scratch, &sdk_form_alone).exits(0).never_says("SDK form");
}

#[test]
fn the_header_cannot_choose_the_algorithm_or_the_key() {
    let scratch = keyed(TIDES);
    let signed = scratch.card("sign --key one.jwk card.json").out;
    let server = crate::support::Server::start(|_| crate::support::Response::new(404, ""));
    for (algorithm, kid) in [("none", "one"), ("HS256", "one"), ("EdDSA", "one"), ("ES256", "new")]
    {
        let header = json!({"alg": algorithm, "kid": kid, "jku": server.origin});
        let protected = json!(BASE64URL.encode(header.to_string()));
        let run = verify(&scratch, &with(&signed, "/signatures/0/protected", protected)).exits(1);
        run.says(if kid == "one" { "is for ES256" } else { "no given key" });
    }
    assert!(server.seen().is_empty());
}

#[test]
fn keys_come_from_the_environment_but_never_from_the_command_line() {
    let scratch = keyed(TIDES);
    let key = scratch.json("two.jwk");
    let signed =
        Run::of(scratch.tool("sign --key-env KEY card.json").env("KEY", key.to_string()), "");
    let mut verify = scratch.tool("verify --jwks-env KEYS -");
    Run::of(verify.env("KEYS", scratch.read("jwks.json")), signed.exits(0).out).exits(0);
    let pasted = Run::of(scratch.tool("sign card.json --key").arg(key.to_string()), "").exits(2);
    pasted.never_says(key["d"].as_str().unwrap());
    scratch.card("sign --key jwks.json card.json").exits(2).says("cannot use the key");
}

#[test]
fn a_bad_card_is_not_signed_and_signatures_count_towards_its_size() {
    let scratch = keyed(FERRIES);
    scratch.card("sign --key one.jwk card.json").exits(1).says("convert --to 1.0");
    let limit = parsed(TIDES).to_string().len() + 100;
    let run = scratch
        .write("card.json", TIDES)
        .card(&format!("sign --key one.jwk card.json --max-bytes {limit}"));
    assert_eq!(run.exits(1).says("card-too-large").out, "");
}

#[test]
fn another_spelling_of_a_field_is_neither_signed_nor_verified() {
    let scratch = keyed(LOANS);
    let signed = scratch.card("sign --key one.jwk card.json").exits(0).out;
    let sign = |card: &str| Run::of(&mut scratch.tool("sign --key one.jwk -"), card);
    for pointer in [
        "/supported_interfaces",
        "/SupportedInterfaces",
        "/ſkills",
        "/supportedInterfaces/0/protocol_binding",
        "/skills/0/security_requirements",
        "/securitySchemes/token/api_key_security_scheme",
        "/securitySchemes/partner/oauth2SecurityScheme/oauth2_metadata_url",
        "/securitySchemes/partner/oauth2SecurityScheme/flows/clientCredentials/token_url",
    ] {
        verify(&scratch, &with(&signed, pointer, json!([]))).exits(1).says(pointer);
        assert_eq!(sign(&with(LOANS, pointer, json!([]))).exits(1).says(pointer).out, "");
    }
    for (pointer, value) in [
        ("/skills/0/_id", json!("x")),
        ("/capabilities/extensions/0/params/icon_url", json!("x")),
        ("/securitySchemes/icon_url", json!({"mtlsSecurityScheme": {}})),
        (
            "/securitySchemes/partner/oauth2SecurityScheme/flows/clientCredentials/scopes/token_url",
            json!("x"),
        ),
    ] {
        verify(&scratch, &sign(&with(LOANS, pointer, value)).exits(0).out).exits(0);
    }
}

#[test]
fn an_integer_that_no_form_covers_exactly_is_named() {
    let pointer = "/capabilities/extensions/0/params/account";
    let scratch = keyed(&with(LOANS, pointer, json!(9_007_199_254_740_993_u64)));
    let run = scratch.card("sign --key one.jwk card.json").exits(0).says("2^53").says(pointer);
    assert!(run.out.contains("9007199254740993"));
}

const FIRST_SIGNED: &str = include_str!("../fixtures/stored/tides.signed.json");
const SIGNED_WITH_DIGEST: &str = include_str!("../fixtures/stored/tides.digest-signed.json");

fn with_stored_keys() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("jwks.json", include_str!("../fixtures/stored/test-only.jwks.json"));
    scratch.write("key.jwk", include_str!("../fixtures/stored/test-only.jwk"));
    scratch
}

#[test]
fn stored_keys_and_signatures_still_work() {
    let scratch = with_stored_keys();
    verify(&scratch, FIRST_SIGNED).exits(0);
    verify(&scratch, SIGNED_WITH_DIGEST).exits(0);
    // Ed25519 is deterministic.
    let signed = Run::of(&mut scratch.tool("sign --key key.jwk -"), TIDES).exits(0).out;
    assert_eq!(signed, SIGNED_WITH_DIGEST);
}

#[test]
fn no_signature_lets_an_empty_requirement_be_added() {
    let scratch = with_stored_keys();
    let pilot = &parsed(TIDES)["securityRequirements"][0];
    for (pointer, kept) in
        [("/securityRequirements", vec![pilot]), ("/skills/0/securityRequirements", vec![])]
    {
        for open in [
            json!({}),
            json!(null),
            json!({"schemes": {}}),
            json!({"key": ["read"]}),
            json!({"schemes": {"undeclared": {"list": [""]}}}),
        ] {
            let list = json!([&kept[..], &[&open]].concat());
            let opened = |signed| verify(&scratch, &with(signed, pointer, list.clone())).exits(1);
            opened(FIRST_SIGNED).says(&format!("empty requirement at {pointer}/{}", kept.len()));
            opened(SIGNED_WITH_DIGEST).says("was added or removed");
        }
    }
    let coloured = with(SIGNED_WITH_DIGEST, "/colour", json!("blue"));
    for (card, status) in [(SIGNED_WITH_DIGEST, 0), (&coloured, 1)] {
        Run::of(&mut scratch.tool("verify --deny-warnings --jwks jwks.json -"), card).exits(status);
    }
    let mistyped = with(SIGNED_WITH_DIGEST, "/supportedInterfaces/0/tenant", json!(false));
    verify(&scratch, &mistyped).exits(1).says("was changed");
    let harmless = with(FIRST_SIGNED, "/iconUrl", json!(""));
    verify(&scratch, &harmless).exits(0).says("does not cover the empty value at /iconUrl");
}

#[test]
fn an_unsigned_field_of_another_version_may_only_repeat_the_signed_ones() {
    let scratch = with_stored_keys();
    let (rpc, rest) = ("https://tides.example.org/rpc", "https://tides.example.org/rest");
    let away = "https://elsewhere.example";
    let listed = |url| json!([{"url": url, "transport": "HTTP+JSON"}]);
    let respelt = json!([{"url": rest, "transport": "HTTP+JSON", "URL": away}]);
    let scopes = json!({"plan": "Plan passages", "read": "Read tables"});
    let flows = |url| json!({"clientCredentials": {"tokenUrl": url, "scopes": scopes}});
    let mut respelt_flow = flows("https://id.example.org/token");
    respelt_flow["clientCredentials"]["TokenUrl"] = json!(away);
    for (pointer, repeat, forgeries) in [
        ("/url", json!(rpc), vec![json!(away), json!([away])]),
        ("/preferredTransport", json!("JSONRPC"), vec![json!("GRPC")]),
        ("/protocolVersion", json!("1.0.0"), vec![json!("0.3.0")]),
        ("/protocolVersions", json!(["1.0"]), vec![json!(["1.0", "0.3"])]),
        ("/additionalInterfaces", listed(rest), vec![listed(away), listed(rpc), respelt]),
        ("/supportedInterfaces/0/transport", json!("JSONRPC"), vec![json!("GRPC")]),
        ("/supportsAuthenticatedExtendedCard", json!(false), vec![json!(true)]),
        ("/supportsExtendedAgentCard", json!(false), vec![json!(true)]),
        ("/capabilities/stateTransitionHistory", json!(false), vec![json!(true)]),
        ("/authentication", json!({}), vec![json!({"schemes": ["Basic"]})]),
        (
            "/security",
            json!([{"pilot": ["read"]}]),
            vec![json!([]), json!([{}]), json!([{"pilot": []}])],
        ),
        ("/skills/0/security", json!([]), vec![json!([{"pilot": ["plan"]}])]),
        (
            "/securitySchemes/pilot/flows",
            flows("https://id.example.org/token"),
            vec![flows(away), respelt_flow, json!({"clientCredentials": {"scopes": {}}})],
        ),
        ("/securitySchemes/pilot/oauth2MetadataUrl", json!(""), vec![json!(away)]),
        (
            "/securitySchemes/pilot/scheme",
            json!(""),
            vec![json!({"$case": "httpAuthSecurityScheme"})],
        ),
    ] {
        for signed in [FIRST_SIGNED, SIGNED_WITH_DIGEST] {
            verify(&scratch, &with(signed, pointer, repeat.clone())).exits(0);
            for forgery in &forgeries {
                let run = verify(&scratch, &with(signed, pointer, forgery.clone())).exits(1);
                run.says(&format!("no signature covers `{pointer}`"));
            }
        }
    }
    for pointer in ["/URL", "/additional_interfaces", "/securitySchemes/pilot/Flows"] {
        verify(&scratch, &with(SIGNED_WITH_DIGEST, pointer, json!(away))).exits(1).says(pointer);
    }
    let padded = edited(
        FIRST_SIGNED,
        r#""supportedInterfaces": ["#,
        r#""supportedInterfaces": [{"url": ""},"#,
    );
    verify(&scratch, &with(&padded, "/url", json!([away]))).exits(1).says("`/url`");
    let typed = |card: &str, kind| {
        verify(&scratch, &with(card, "/securitySchemes/pilot/type", json!(kind)))
    };
    let flat = with(
        SIGNED_WITH_DIGEST,
        "/securitySchemes/pilot/flows",
        flows("https://id.example.org/token"),
    );
    typed(&flat, "oauth2").exits(0);
    typed(&flat, "http").exits(1);
    typed(SIGNED_WITH_DIGEST, "oauth2").exits(1).says("/securitySchemes/pilot/type");
    // Each repeats a signed value, but no interface has both.
    let mismatched = with(SIGNED_WITH_DIGEST, "/preferredTransport", json!("HTTP+JSON"));
    verify(&scratch, &with(&mismatched, "/url", json!(rpc))).exits(1);
    verify(&scratch, &with(&mismatched, "/url", json!(rest))).exits(0);

    let mut sign = scratch.tool("sign --allow legacy-field --key key.jwk -");
    assert_eq!(
        Run::of(&mut sign, with(TIDES, "/url", json!(away))).exits(1).says("`/url`").out,
        ""
    );
}

#[test]
fn a_card_merged_with_its_own_0_3_form_verifies() {
    // Without the alternative that 0.3 cannot say.
    let card = with(LOANS, "/skills/0/securityRequirements/0", Value::Null);
    let scratch = keyed(&card);
    let signed = parsed(&scratch.card("sign --key one.jwk card.json").exits(0).out);
    let mut merged = Run::piped("convert --to 0.3", card).exits(0).json();
    merge(&mut merged, &signed);
    assert!(merged["url"].is_string() && merged["securitySchemes"]["token"]["type"].is_string());
    verify(&scratch, &merged.to_string()).exits(0);
    let one_way_in = with(&merged.to_string(), "/security/1", Value::Null);
    verify(&scratch, &one_way_in).exits(1).says("`/security`");
}

/// As the official SDKs merge the two versions of a card.
fn merge(older: &mut Value, newer: &Value) {
    match (older, newer) {
        (Value::Object(older), Value::Object(newer)) => {
            for (key, value) in newer {
                merge(older.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(older), Value::Array(newer)) if older.len() == newer.len() => {
            older.iter_mut().zip(newer).for_each(|(older, newer)| merge(older, newer));
        }
        (older, _) => *older = newer.clone(),
    }
}
