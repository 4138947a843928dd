//! The keys of both attributes, in the order that the card writes them.

use a2a_card_core::rules::catalog::{
    DEPRECATED_FLOW, FOREIGN_FIELD, LEGACY_FIELD, Rule, UNKNOWN_FIELD,
};

use Form::*;

#[derive(Clone, Copy)]
pub enum Form {
    /// A string literal or any const `&str`.
    Text,
    /// A string literal, because it decides the card's shape.
    Literal,
    /// `[text, …]` or any const `&[&str]`.
    List,
    /// Bare, or `= true` or `= false`.
    Flag,
    /// A JSON object in a string literal.
    Params,
    /// `("name" = text, …)`
    Scopes,
    /// `("scheme" = ["scope", …], …)`
    Requirement,
    Group(&'static Grammar),
    /// Steers the macro and is no part of the card.
    Setting,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// Written to the card even when empty, so that the rules judge it.
    Once,
    /// Left off the card when empty or false.
    Optional,
    /// Holds this when left out.
    Default(&'static str),
    /// Each use adds to a list.
    Repeated,
    /// Exactly one of a group's alternatives is given.
    Alternative,
}

pub struct Key {
    pub name: &'static str,
    pub json: &'static str,
    pub form: Form,
    pub usage: Usage,
    /// What follows the key, for help.
    pub example: &'static str,
}

/// A key that people try, with why it does not exist and what to write.
pub struct Refusal(pub &'static str, pub &'static Rule, pub &'static str, pub &'static str);

pub struct Grammar {
    /// For messages, such as `interface(..)`.
    pub name: &'static str,
    pub keys: &'static [Key],
    pub refusals: &'static [Refusal],
}

const fn key(name: &'static str, json: &'static str, form: Form, usage: Usage) -> Key {
    let example = match form {
        Text | Literal => r#" = "…""#,
        List => r#" = ["…"]"#,
        Flag | Setting => "",
        Params => r##" = r#"{"key": 1}"#"##,
        Scopes => r#"("name" = "what it grants")"#,
        Requirement => r#"("scheme" = ["scope"])"#,
        Group(_) => "(…)",
    };
    Key { name, json, form, usage, example }
}

const fn setting(name: &'static str, example: &'static str) -> Key {
    Key { example, ..key(name, name, Setting, Usage::Once) }
}

const fn group(name: &'static str, keys: &'static [Key]) -> Grammar {
    Grammar { name, keys, refusals: &[] }
}

const NAME: Key = key("name", "name", Text, Usage::Once);
const DESCRIPTION: Key = key("description", "description", Text, Usage::Once);
const NOTE: Key = key("description", "description", Text, Usage::Optional);
const URL: Key = key("url", "url", Text, Usage::Once);
const SECURITY: Key = key("security", "securityRequirements", Requirement, Usage::Repeated);
const ALLOW: Key = setting("allow", r#" = ["rule-id"]"#);
const CRATE: Key = setting("crate", " = path::to::a2a_card");

const fn schema_refusal(name: &'static str) -> Refusal {
    Refusal(
        name,
        &FOREIGN_FIELD,
        "schemas belong to MCP tools, and an A2A 1.0 skill takes messages",
        "describe the data with `description`, `examples`, `input_modes` and `output_modes`",
    )
}

const STATE_HISTORY: Refusal = Refusal(
    "state_transition_history",
    &LEGACY_FIELD,
    "A2A 1.0 dropped that capability",
    "remove it",
);

pub const SKILL: Grammar = Grammar {
    name: "#[skill]",
    keys: &[
        key("id", "id", Text, Usage::Once),
        NAME,
        DESCRIPTION,
        key("tags", "tags", List, Usage::Once),
        key("examples", "examples", List, Usage::Optional),
        key("input_modes", "inputModes", List, Usage::Optional),
        key("output_modes", "outputModes", List, Usage::Optional),
        SECURITY,
        setting("extended", ""),
        ALLOW,
        CRATE,
    ],
    refusals: &[schema_refusal("input_schema"), schema_refusal("output_schema")],
};

pub const MANIFEST: Grammar = Grammar {
    name: "#[manifest]",
    keys: &[
        NAME,
        DESCRIPTION,
        key("version", "version", Text, Usage::Once),
        key("provider", "provider", Group(&PROVIDER), Usage::Once),
        key("documentation_url", "documentationUrl", Text, Usage::Optional),
        key("icon_url", "iconUrl", Text, Usage::Optional),
        key("interface", "supportedInterfaces", Group(&INTERFACE), Usage::Repeated),
        key("capabilities", "capabilities", Group(&CAPABILITIES), Usage::Once),
        key("extension", "extensions", Group(&EXTENSION), Usage::Repeated),
        key("security_scheme", "securitySchemes", Group(&SCHEME), Usage::Repeated),
        SECURITY,
        key("default_input_modes", "defaultInputModes", List, Usage::Default("text/plain")),
        key("default_output_modes", "defaultOutputModes", List, Usage::Default("text/plain")),
        setting("skills", "(path::to::handler)"),
        setting("max_bytes", " = 20_000"),
        setting("card", " = NAME"),
        ALLOW,
        CRATE,
    ],
    refusals: &[
        Refusal(
            "url",
            &LEGACY_FIELD,
            "in A2A 1.0 each interface has its own URL",
            r#"write `interface(url = "https://…")`"#,
        ),
        Refusal(
            "protocol_version",
            &LEGACY_FIELD,
            "in A2A 1.0 each interface has its own version",
            r#"remove it for 1.0, or write `interface(url = "https://…", protocol_version = "0.3")`"#,
        ),
        Refusal(
            "preferred_transport",
            &LEGACY_FIELD,
            "in A2A 1.0 the first interface is the preferred one",
            r#"put `interface(url = "https://…", protocol_binding = "…")` first"#,
        ),
        Refusal(
            "additional_interfaces",
            &LEGACY_FIELD,
            "A2A 1.0 has one list of interfaces",
            "repeat `interface(…)`",
        ),
        Refusal(
            "supports_authenticated_extended_card",
            &LEGACY_FIELD,
            "in A2A 1.0 that is a capability",
            "mark a skill `extended`, or write `capabilities(extended_agent_card)`",
        ),
        STATE_HISTORY,
        Refusal(
            "streaming",
            &UNKNOWN_FIELD,
            "that is a capability",
            "write `capabilities(streaming)`",
        ),
        Refusal(
            "push_notifications",
            &UNKNOWN_FIELD,
            "that is a capability",
            "write `capabilities(push_notifications)`",
        ),
    ],
};

const PROVIDER: Grammar =
    group("provider(..)", &[key("organization", "organization", Text, Usage::Once), URL]);

const INTERFACE: Grammar = Grammar {
    name: "interface(..)",
    keys: &[
        URL,
        key("protocol_binding", "protocolBinding", Literal, Usage::Default("JSONRPC")),
        key("protocol_version", "protocolVersion", Text, Usage::Default("1.0")),
        key("tenant", "tenant", Text, Usage::Optional),
    ],
    refusals: &[Refusal(
        "transport",
        &LEGACY_FIELD,
        "A2A 1.0 renamed it",
        "write `protocol_binding`",
    )],
};

pub const CAPABILITIES: Grammar = Grammar {
    name: "capabilities(..)",
    keys: &[
        key("streaming", "streaming", Flag, Usage::Once),
        key("push_notifications", "pushNotifications", Flag, Usage::Once),
        key("extended_agent_card", "extendedAgentCard", Flag, Usage::Once),
    ],
    refusals: &[STATE_HISTORY],
};

const EXTENSION: Grammar = group(
    "extension(..)",
    &[
        key("uri", "uri", Text, Usage::Once),
        NOTE,
        key("required", "required", Flag, Usage::Optional),
        key("params", "params", Params, Usage::Once),
    ],
);

macro_rules! alternative {
    ($name:literal, $json:literal, $keys:expr) => {
        key($name, $json, Group(&group(concat!($name, "(..)"), $keys)), Usage::Alternative)
    };
}

const SCHEME: Grammar = group(
    "security_scheme(..)",
    &[
        key("name", "name", Literal, Usage::Once),
        NOTE,
        alternative!(
            "api_key",
            "apiKeySecurityScheme",
            &[key("location", "location", Literal, Usage::Once), NAME]
        ),
        alternative!(
            "http",
            "httpAuthSecurityScheme",
            &[
                key("scheme", "scheme", Text, Usage::Once),
                key("bearer_format", "bearerFormat", Text, Usage::Optional),
            ]
        ),
        key("oauth2", "oauth2SecurityScheme", Group(&OAUTH), Usage::Alternative),
        alternative!(
            "open_id_connect",
            "openIdConnectSecurityScheme",
            &[key("url", "openIdConnectUrl", Text, Usage::Once)]
        ),
        alternative!("mtls", "mtlsSecurityScheme", &[]),
    ],
);

const TOKEN_URL: Key = key("token_url", "tokenUrl", Text, Usage::Once);
const REFRESH_URL: Key = key("refresh_url", "refreshUrl", Text, Usage::Optional);
// The official Rust SDK refuses a flow without `scopes`.
const SCOPES: Key = key("scopes", "scopes", Scopes, Usage::Default(""));

const fn deprecated_flow(name: &'static str) -> Refusal {
    let help = "use `authorization_code(…, pkce_required)` or `device_code(…)`";
    Refusal(name, &DEPRECATED_FLOW, "A2A 1.0 deprecates that flow", help)
}

pub const OAUTH: Grammar = Grammar {
    name: "oauth2(..)",
    keys: &[
        key("metadata_url", "oauth2MetadataUrl", Text, Usage::Optional),
        alternative!(
            "authorization_code",
            "authorizationCode",
            &[
                key("authorization_url", "authorizationUrl", Text, Usage::Once),
                TOKEN_URL,
                REFRESH_URL,
                SCOPES,
                key("pkce_required", "pkceRequired", Flag, Usage::Optional),
            ]
        ),
        alternative!("client_credentials", "clientCredentials", &[TOKEN_URL, REFRESH_URL, SCOPES]),
        alternative!(
            "device_code",
            "deviceCode",
            &[
                key("device_authorization_url", "deviceAuthorizationUrl", Text, Usage::Once),
                TOKEN_URL,
                REFRESH_URL,
                SCOPES,
            ]
        ),
    ],
    refusals: &[deprecated_flow("implicit"), deprecated_flow("password")],
};
