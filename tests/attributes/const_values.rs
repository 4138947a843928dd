//! Values that are not literals.

use a2a_card::{manifest, skill};
use serde_json::json;

const NOTHING: &str = "";
const NONE: &[&str] = &[];
const ODD: &str = "tab\t\"é\"\\\u{1}😀";

const fn host() -> &'static str {
    "https://a.example"
}

/// A desk.
pub struct Desk;

#[manifest(
    name = Self::NAME,
    description = include_str!("../fixtures/description.txt"),
    version = concat!(env!("CARGO_PKG_NAME"), "-1"),
    documentation_url = NOTHING,
    icon_url = if cfg!(test) { "https://a.example/icon" } else { "" },
    interface(url = host(), tenant = NOTHING),
    security_scheme(name = "bare", description = NOTHING, mtls),
    security_scheme(name = "noted", description = ODD, mtls),
    security_scheme(name = "oauth", description = NOTHING, oauth2(
        metadata_url = host(),
        client_credentials(token_url = host(), refresh_url = NOTHING, scopes("read" = ODD)),
    )),
    default_input_modes = Self::MODES,
    skills(Self::elsewhere),
)]
impl Desk {
    const NAME: &str = "Desk";
    const MODES: &[&str] = &["text/plain", "image/*"];
    const ID: &str = "track_the-parcel";

    /// Has a description that overrides this.
    #[skill(id = Self::ID, description = ODD, tags = ["a", ODD], examples = NONE, input_modes = Self::MODES)]
    pub fn track(&self) {}
}

impl Desk {
    /// Is outside the manifest's block.
    #[skill(tags = Self::MODES)]
    pub fn elsewhere() {}
}

#[test]
fn const_values_are_escaped_and_empty_ones_left_out() {
    let card: serde_json::Value = serde_json::from_str(Desk::CARD.json()).unwrap();
    let modes = json!(["text/plain", "image/*"]);
    let expected = json!({
        "name": "Desk",
        "description": "Line one,\n\"quoted\" \\ and\ta tab.",
        "version": "a2a-card-1",
        "iconUrl": "https://a.example/icon",
        "supportedInterfaces": [{"url": host(), "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
        "capabilities": {"streaming": false, "pushNotifications": false, "extendedAgentCard": false},
        "securitySchemes": {
            "bare": {"mtlsSecurityScheme": {}},
            "noted": {"mtlsSecurityScheme": {"description": ODD}},
            "oauth": {"oauth2SecurityScheme": {
                "oauth2MetadataUrl": host(),
                "flows": {"clientCredentials": {"tokenUrl": host(), "scopes": {"read": ODD}}},
            }},
        },
        "defaultInputModes": modes,
        "defaultOutputModes": ["text/plain"],
        "skills": [
            {"id": Desk::ID, "name": "Track the parcel", "description": ODD, "tags": ["a", ODD], "inputModes": modes},
            {"id": "elsewhere", "name": "Elsewhere", "description": "Is outside the manifest's block.", "tags": modes},
        ],
    });
    assert_eq!(card, expected);
    assert_eq!(crate::ids(Desk::CARD), [Desk::ID, "elsewhere"]);
}

#[test]
fn the_card_is_usable_in_const_context() {
    static JSON: &str = Desk::CARD.json();
    const SKILL: a2a_card::Skill = Desk::CARD.skills()[0];
    assert_eq!(JSON, Desk::CARD.json());
    assert_eq!(
        (SKILL.name(), SKILL.tags(), SKILL.examples()),
        ("Track the parcel", &["a", ODD][..], NONE)
    );
}

/// Has lists that are no slices.
pub mod arrays {
    const ARRAY: [&str; 2] = ["a", "b"];
    const BORROWED: &[&str; 1] = &["c"];
    static MODES: [&str; 1] = ["text/csv"];

    /// Sorts things.
    #[a2a_card::manifest(name = "A", interface(url = "https://a.example"), default_input_modes = MODES)]
    pub mod agent {
        /// Sorts.
        #[a2a_card::skill(tags = super::ARRAY, examples = super::BORROWED)]
        pub fn sort() {}
    }

    /// Sorts.
    #[a2a_card::skill(tags = ARRAY, examples = BORROWED)]
    pub fn alone() {}
}

#[test]
fn an_array_is_a_list_too() {
    for skill in [arrays::agent::SORT_SKILL, arrays::ALONE_SKILL] {
        assert_eq!((skill.tags(), skill.examples()), (&["a", "b"][..], &["c"][..]));
    }
    assert_eq!(arrays::agent::CARD.model().default_input_modes, ["text/csv"]);
}
