//! The A2A 1.0 card, field by field as `specification/a2a.proto` defines it.

use super::catalog::{FOREIGN_FIELD, LEGACY_FIELD};
use super::schema::Kind::{self, *};
use super::schema::{Field, Shape, Stray, explicit, implicit, required, variant};

pub const TEXTS: Kind = List(&Text);
const MODES: Kind = List(&MediaType);
const PLAIN_TEXT: &str = r#"["text/plain"]"#;
pub const ENDPOINT_EXAMPLE: &str = r#""https://agents.example.com/a2a""#;
const URL_EXAMPLE: &str = r#""https://example.com/…""#;
pub const LOCATIONS: Kind = Choice(&["header", "query", "cookie"]);

// Fields that 0.3 has in the same form.
pub const NAME: Field = required("name", Text, r#""Parcel Desk""#);
pub const DESCRIPTION: Field = required("description", Text, r#""What it does, in a sentence.""#);
pub const VERSION: Field = required("version", Text, r#""1.0.0""#);
pub const PROVIDER: Field = explicit(
    "provider",
    Object(&Shape::of(
        "provider",
        &[required("organization", Text, r#""Example Ltd""#), required("url", Url, URL_EXAMPLE)],
    )),
    r#"{"organization": "…", "url": "https://…"}"#,
);
pub const DOCUMENTATION_URL: Field = explicit("documentationUrl", Url, URL_EXAMPLE);
pub const ICON_URL: Field = explicit("iconUrl", Url, URL_EXAMPLE);
pub const DEFAULT_INPUT_MODES: Field = required("defaultInputModes", MODES, PLAIN_TEXT);
pub const DEFAULT_OUTPUT_MODES: Field = required("defaultOutputModes", MODES, PLAIN_TEXT);
pub const SIGNATURES: Field = implicit(
    "signatures",
    List(&Object(&Shape::of(
        "signature",
        &[
            required("protected", Text, r#""eyJhbGci…""#),
            required("signature", Text, r#""…""#),
            explicit("header", Struct, "{}"),
        ],
    ))),
    r#"[{"protected": "…", "signature": "…"}]"#,
);
pub const STREAMING: Field = explicit("streaming", Bool, "true");
pub const PUSH_NOTIFICATIONS: Field = explicit("pushNotifications", Bool, "true");
pub const EXTENSIONS: Field = implicit(
    "extensions",
    List(&Object(&Shape::of(
        "extension",
        &[
            required("uri", Text, r#""https://example.com/ext/v1""#),
            NOTE,
            implicit("required", Bool, "true"),
            explicit("params", Struct, r#"{"key": "value"}"#),
        ],
    ))),
    r#"[{"uri": "https://example.com/ext/v1"}]"#,
);
pub const NOTE: Field = implicit("description", Text, r#""…""#);
pub const SKILL_ID: Field = required("id", SkillId, r#""track-parcel""#);
pub const SKILL_NAME: Field = required("name", Text, r#""Track parcel""#);
pub const TAGS: Field = required("tags", Tags, r#"["parcels", "tracking"]"#);
pub const EXAMPLES: Field = implicit("examples", TEXTS, r#"["Where is my parcel?"]"#);
pub const INPUT_MODES: Field = implicit("inputModes", MODES, PLAIN_TEXT);
pub const OUTPUT_MODES: Field = implicit("outputModes", MODES, PLAIN_TEXT);
pub const SKILLS_EXAMPLE: &str = r#"[{"id": "…", "name": "…", "description": "…", "tags": ["…"]}]"#;
pub const KEY_NAME: Field = required("name", Text, r#""X-Api-Key""#);
pub const HTTP_SCHEME: Field = required("scheme", Text, r#""Bearer""#);
pub const BEARER_FORMAT: Field = implicit("bearerFormat", Text, r#""JWT""#);
pub const METADATA_URL: Field =
    implicit("oauth2MetadataUrl", Url, URL_EXAMPLE).written(r#"metadata_url = "https://…""#);
pub const OPEN_ID_URL: Field =
    required("openIdConnectUrl", Url, URL_EXAMPLE).written(r#"url = "https://…""#);
pub const AUTHORIZATION_URL: Field = required("authorizationUrl", Url, URL_EXAMPLE);
pub const TOKEN_URL: Field = required("tokenUrl", Url, URL_EXAMPLE);
pub const REFRESH_URL: Field = implicit("refreshUrl", Url, URL_EXAMPLE);
pub const SCOPES: Field = required("scopes", Map(&Text), r#"{"read": "Read parcels"}"#);
pub const FLOW_EXAMPLE: &str = r#"{"clientCredentials": {"tokenUrl": "https://…", "scopes": {}}}"#;
pub const CLIENT_CREDENTIALS: Field =
    variant!("clientCredentials", "flow", &[TOKEN_URL, REFRESH_URL, SCOPES]);
pub const INPUT_SCHEMA: Stray = foreign("inputSchema", SCHEMA_HELP);
pub const OUTPUT_SCHEMA: Stray = foreign("outputSchema", SCHEMA_HELP);
pub const TOOLS: Stray =
    foreign("tools", "describe each as a skill, and list tools in a toolspec.json");
pub const MCP_SERVERS: Stray = foreign("mcpServers", "move it to the MCP client's configuration");

const SCHEMA_HELP: &str = "remove it: a skill takes messages, so describe them in `description`, `examples` and the modes";

const fn foreign(key: &'static str, help: &'static str) -> Stray {
    let problem = "belongs to MCP or a plugin, not to an Agent Card";
    Stray { key, rule: &FOREIGN_FIELD, problem, help, replaces: None }
}

const fn legacy(key: &'static str, replaces: Option<&'static str>, help: &'static str) -> Stray {
    Stray { key, rule: &LEGACY_FIELD, problem: "is from before A2A 1.0", help, replaces }
}

const SECURITY: Stray = legacy(
    "security",
    None,
    r#"write `"securityRequirements": [{"schemes": {"NAME": {"list": ["SCOPE"]}}}]`"#,
);

pub const CARD: Shape = Shape {
    noun: "card",
    fields: &[
        NAME,
        DESCRIPTION,
        VERSION,
        PROVIDER,
        DOCUMENTATION_URL,
        ICON_URL,
        required(
            "supportedInterfaces",
            List(&Object(&INTERFACE)),
            r#"[{"url": "https://…", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]"#,
        )
        .written(r#"interface(url = "https://agents.example.com/a2a")"#),
        required("capabilities", Object(&CAPABILITIES), r#"{"streaming": false}"#),
        implicit(
            "securitySchemes",
            Map(&OneOf(&SCHEME)),
            r#"{"NAME": {"httpAuthSecurityScheme": {"scheme": "Bearer"}}}"#,
        ),
        REQUIREMENTS,
        DEFAULT_INPUT_MODES,
        DEFAULT_OUTPUT_MODES,
        required("skills", List(&Object(&SKILL)), SKILLS_EXAMPLE),
        SIGNATURES,
    ],
    strays: &[
        legacy(
            "url",
            Some("supportedInterfaces"),
            r#"keep the address only in `"supportedInterfaces": [{"url": "https://…", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`"#,
        ),
        legacy(
            "protocolVersion",
            None,
            "give each of `supportedInterfaces` its own `protocolVersion`",
        ),
        legacy(
            "preferredTransport",
            None,
            "put the preferred interface first in `supportedInterfaces`",
        ),
        legacy("additionalInterfaces", None, "list every interface in `supportedInterfaces`"),
        legacy(
            "supportsAuthenticatedExtendedCard",
            None,
            r#"write `"capabilities": {"extendedAgentCard": true}`"#,
        ),
        legacy("authentication", None, "declare `securitySchemes` and `securityRequirements`"),
        SECURITY,
        TOOLS,
        MCP_SERVERS,
        INPUT_SCHEMA,
    ],
};

pub const INTERFACE: Shape = Shape {
    noun: "interface",
    fields: &[
        required("url", Endpoint("protocolBinding"), ENDPOINT_EXAMPLE),
        required("protocolBinding", Binding, r#""JSONRPC""#),
        required("protocolVersion", ProtocolVersion, r#""1.0""#),
        implicit("tenant", Text, r#""eu""#),
    ],
    strays: &[legacy("transport", Some("protocolBinding"), "rename it to `protocolBinding`")],
};

const CAPABILITIES: Shape = Shape {
    noun: "capabilities object",
    fields: &[
        STREAMING,
        PUSH_NOTIFICATIONS,
        explicit("extendedAgentCard", Bool, "true"),
        EXTENSIONS,
    ],
    strays: &[
        legacy("stateTransitionHistory", None, "remove it: 1.0 has no such capability"),
        TOOLS,
    ],
};

pub const SKILL: Shape = Shape {
    noun: "skill",
    fields: &[
        SKILL_ID,
        SKILL_NAME,
        DESCRIPTION,
        TAGS,
        EXAMPLES,
        INPUT_MODES,
        OUTPUT_MODES,
        REQUIREMENTS,
    ],
    strays: &[SECURITY, INPUT_SCHEMA, OUTPUT_SCHEMA, TOOLS],
};

const REQUIREMENTS: Field = implicit(
    "securityRequirements",
    List(&Object(&REQUIREMENT)),
    r#"[{"schemes": {"NAME": {"list": ["SCOPE"]}}}]"#,
);

pub const REQUIREMENT: Shape = Shape::of(
    "security requirement",
    &[implicit(
        "schemes",
        Map(&Object(&Shape::of("scope list", &[implicit("list", TEXTS, r#"["SCOPE"]"#)]))),
        r#"{"NAME": {"list": ["SCOPE"]}}"#,
    )],
);

/// Each 0.3 scheme `type`, with the key that wraps the scheme in 1.0.
pub const SCHEME_WRAPPERS: [(&str, &str); 5] = [
    ("apiKey", "apiKeySecurityScheme"),
    ("http", "httpAuthSecurityScheme"),
    ("oauth2", "oauth2SecurityScheme"),
    ("openIdConnect", "openIdConnectSecurityScheme"),
    ("mutualTLS", "mtlsSecurityScheme"),
];

pub const SCHEME: Shape = Shape::of(
    "security scheme",
    &[
        explicit(
            "apiKeySecurityScheme",
            Object(&Shape {
                noun: "API key scheme",
                fields: &[NOTE, required("location", LOCATIONS, r#""header""#), KEY_NAME],
                strays: &[legacy("in", Some("location"), "rename it to `location`")],
            }),
            "{…}",
        ),
        variant!("httpAuthSecurityScheme", "HTTP scheme", &[NOTE, HTTP_SCHEME, BEARER_FORMAT]),
        variant!(
            "oauth2SecurityScheme",
            "OAuth scheme",
            &[NOTE, METADATA_URL, required("flows", OneOf(&FLOWS), FLOW_EXAMPLE)]
        ),
        variant!("openIdConnectSecurityScheme", "OpenID Connect scheme", &[NOTE, OPEN_ID_URL]),
        variant!("mtlsSecurityScheme", "mutual TLS scheme", &[NOTE]),
    ],
);

// The proto requires nothing of the two deprecated flows.
const OPTIONAL_SCOPES: Field = implicit(SCOPES.key, SCOPES.kind, SCOPES.example);

pub const FLOWS: Shape = Shape::of(
    "flows object",
    &[
        variant!(
            "authorizationCode",
            "flow",
            &[
                AUTHORIZATION_URL,
                TOKEN_URL,
                REFRESH_URL,
                SCOPES,
                implicit("pkceRequired", Bool, "true")
            ]
        ),
        CLIENT_CREDENTIALS,
        variant!(
            "deviceCode",
            "flow",
            &[required("deviceAuthorizationUrl", Url, URL_EXAMPLE), TOKEN_URL, REFRESH_URL, SCOPES]
        ),
        variant!(
            "implicit",
            "flow",
            &[implicit("authorizationUrl", Url, URL_EXAMPLE), REFRESH_URL, OPTIONAL_SCOPES]
        ),
        variant!(
            "password",
            "flow",
            &[implicit("tokenUrl", Url, URL_EXAMPLE), REFRESH_URL, OPTIONAL_SCOPES]
        ),
    ],
);
