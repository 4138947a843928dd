//! The A2A 1.0 card, field by field as `specification/a2a.proto` defines it.
//!
//! This is the one table of fields. The attributes and `import` name its entries, and
//! tests hold them and the model to it.

use super::catalog::{FOREIGN_FIELD, LEGACY_FIELD};
use super::schema::Kind::{self, *};
use super::schema::{Field, Presence, Role, Shape, Stray, explicit, implicit, required, variant};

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
    Object(&Shape::of("provider", &[ORGANIZATION, PROVIDER_URL])),
    r#"{"organization": "…", "url": "https://…"}"#,
);
pub const ORGANIZATION: Field = required("organization", Text, r#""Example Ltd""#);
pub const PROVIDER_URL: Field = required("url", Url, URL_EXAMPLE);
pub const DOCUMENTATION_URL: Field = explicit("documentationUrl", Url, URL_EXAMPLE);
pub const ICON_URL: Field = explicit("iconUrl", IconUrl, URL_EXAMPLE);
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
pub const EXTENSIONS: Field =
    implicit("extensions", List(&Object(&EXTENSION)), r#"[{"uri": "https://example.com/ext/v1"}]"#)
        .written("extension", r#"(uri = "https://example.com/ext/v1")"#);
pub const EXTENSION: Shape =
    Shape::of("extension", &[EXTENSION_URI, NOTE, EXTENSION_REQUIRED, PARAMS]);
pub const EXTENSION_URI: Field =
    required("uri", Text, r#""https://example.com/ext/v1""#).with(Presence::Advised);
pub const EXTENSION_REQUIRED: Field = implicit("required", Bool, "true");
pub const PARAMS: Field = explicit("params", Struct, r#"{"key": "value"}"#);
/// In an attribute: serde_json reads 127 levels, and `params` sit four deep in the card.
pub const MAX_PARAMS_DEPTH: usize = 123;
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
    implicit("oauth2MetadataUrl", Url, URL_EXAMPLE).written("metadata_url", r#" = "https://…""#);
pub const OPEN_ID_URL: Field =
    required("openIdConnectUrl", Url, URL_EXAMPLE).written("url", r#" = "https://…""#);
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

pub const INTERFACES: Field = required(
    "supportedInterfaces",
    List(&Object(&INTERFACE)),
    r#"[{"url": "https://…", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]"#,
)
.written("interface", r#"(url = "https://agents.example.com/a2a")"#);
pub const CAPABILITIES: Field =
    required("capabilities", Object(&CAPABILITY_SET), r#"{"streaming": false}"#);
pub const SCHEMES: Field = implicit(
    "securitySchemes",
    Map(&OneOf(&SCHEME)),
    r#"{"NAME": {"httpAuthSecurityScheme": {"scheme": "Bearer"}}}"#,
)
.written("security_scheme", r#"(name = "NAME", http(scheme = "Bearer"))"#);
pub const SKILLS: Field = required("skills", List(&Object(&SKILL)), SKILLS_EXAMPLE);

pub const CARD: Shape = Shape::of(
    "card",
    &[
        NAME,
        DESCRIPTION,
        VERSION,
        PROVIDER,
        DOCUMENTATION_URL,
        ICON_URL,
        INTERFACES,
        CAPABILITIES,
        SCHEMES,
        REQUIREMENTS,
        DEFAULT_INPUT_MODES,
        DEFAULT_OUTPUT_MODES,
        SKILLS,
        SIGNATURES,
    ],
)
.with_strays(&[
    legacy("url", Some(INTERFACES.key), URL_HELP),
    legacy("protocolVersion", None, VERSIONS_HELP),
    legacy(
        "preferredTransport",
        None,
        "put the preferred interface first in `supportedInterfaces`",
    ),
    legacy("additionalInterfaces", None, "list every interface in `supportedInterfaces`"),
    legacy("protocolVersions", None, VERSIONS_HELP),
    legacy(OLDER_EXTENDED_KEYS[0], None, EXTENDED_HELP),
    legacy(OLDER_EXTENDED_KEYS[1], None, EXTENDED_HELP),
    legacy("authentication", None, "declare `securitySchemes` and `securityRequirements`"),
    SECURITY,
    TOOLS,
    MCP_SERVERS,
    INPUT_SCHEMA,
]);

/// What 0.3 and a draft of 1.0 call `extendedAgentCard`, at the top of the card.
pub const OLDER_EXTENDED_KEYS: [&str; 2] =
    ["supportsAuthenticatedExtendedCard", "supportsExtendedAgentCard"];

const EXTENDED_HELP: &str = r#"write `"capabilities": {"extendedAgentCard": true}`"#;
const VERSIONS_HELP: &str = "give each of `supportedInterfaces` its own `protocolVersion`";
const URL_HELP: &str = r#"keep the address only in `"supportedInterfaces": [{"url": "https://…", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`"#;

pub const INTERFACE_URL: Field = required("url", Endpoint(BINDING.key), ENDPOINT_EXAMPLE);
pub const BINDING: Field = required("protocolBinding", Binding, r#""JSONRPC""#);
pub const PROTOCOL_VERSION: Field = required("protocolVersion", ProtocolVersion, r#""1.0""#);
pub const TENANT: Field = implicit("tenant", Text, r#""eu""#);

pub const INTERFACE: Shape =
    Shape::of("interface", &[INTERFACE_URL, BINDING, PROTOCOL_VERSION, TENANT]).with_strays(&[
        legacy("transport", Some("protocolBinding"), "rename it to `protocolBinding`"),
    ]);

pub const EXTENDED_CARD: Field = explicit("extendedAgentCard", Bool, "true");

pub const CAPABILITY_SET: Shape =
    Shape::of("capabilities object", &[STREAMING, PUSH_NOTIFICATIONS, EXTENDED_CARD, EXTENSIONS])
        .with_strays(&[
            legacy("stateTransitionHistory", None, "remove it: 1.0 has no such capability"),
            legacy(OLDER_EXTENDED_KEYS[0], None, EXTENDED_HELP),
            legacy(OLDER_EXTENDED_KEYS[1], None, EXTENDED_HELP),
            TOOLS,
        ]);

pub const SKILL: Shape = Shape::of(
    "skill",
    &[SKILL_ID, SKILL_NAME, DESCRIPTION, TAGS, EXAMPLES, INPUT_MODES, OUTPUT_MODES, REQUIREMENTS],
)
.with_strays(&[SECURITY, INPUT_SCHEMA, OUTPUT_SCHEMA, TOOLS]);

pub const REQUIREMENTS: Field = implicit(
    "securityRequirements",
    List(&Object(
        &Shape::of("security requirement", &[REQUIRED_SCHEMES]).in_role(Role::Requirement),
    )),
    r#"[{"schemes": {"NAME": {"list": ["SCOPE"]}}}]"#,
)
.written("security", r#"("NAME" = ["SCOPE"])"#);
pub const REQUIRED_SCHEMES: Field = implicit(
    "schemes",
    Map(&Object(&Shape::of("scope list", &[REQUIRED_SCOPES]))),
    r#"{"NAME": {"list": ["SCOPE"]}}"#,
);
pub const REQUIRED_SCOPES: Field = implicit("list", TEXTS, r#"["SCOPE"]"#);

/// Each 0.3 scheme `type`, with the key that wraps the scheme in 1.0.
pub const SCHEME_WRAPPERS: [(&str, &str); 5] = [
    ("apiKey", API_KEY.key),
    ("http", HTTP_AUTH.key),
    ("oauth2", OAUTH2.key),
    ("openIdConnect", OPEN_ID_CONNECT.key),
    ("mutualTLS", MUTUAL_TLS.key),
];

pub const KEY_LOCATION: Field = required("location", LOCATIONS, r#""header""#);
pub const API_KEY: Field = explicit(
    "apiKeySecurityScheme",
    Object(&Shape::of("API key scheme", &[NOTE, KEY_LOCATION, KEY_NAME]).with_strays(&[legacy(
        "in",
        Some("location"),
        "rename it to `location`",
    )])),
    "{…}",
)
.written("api_key", "(…)");
pub const HTTP_AUTH: Field =
    variant!("httpAuthSecurityScheme", "HTTP scheme", &[NOTE, HTTP_SCHEME, BEARER_FORMAT])
        .written("http", "(…)");
pub const OAUTH_FLOWS: Field = required("flows", OneOf(&FLOWS), FLOW_EXAMPLE);
pub const OAUTH2: Field =
    variant!("oauth2SecurityScheme", "OAuth scheme", &[NOTE, METADATA_URL, OAUTH_FLOWS])
        .written("oauth2", "(…)");
pub const OPEN_ID_CONNECT: Field =
    variant!("openIdConnectSecurityScheme", "OpenID Connect scheme", &[NOTE, OPEN_ID_URL])
        .written("open_id_connect", "(…)");
pub const MUTUAL_TLS: Field =
    variant!("mtlsSecurityScheme", "mutual TLS scheme", &[NOTE]).written("mtls", "");

pub const SCHEME: Shape =
    Shape::of("security scheme", &[API_KEY, HTTP_AUTH, OAUTH2, OPEN_ID_CONNECT, MUTUAL_TLS])
        .in_role(Role::Scheme);

pub const PKCE_REQUIRED: Field = implicit("pkceRequired", Bool, "true");
pub const AUTHORIZATION_CODE: Field = variant!(
    "authorizationCode",
    "flow",
    &[AUTHORIZATION_URL, TOKEN_URL, REFRESH_URL, SCOPES, PKCE_REQUIRED]
);
pub const DEVICE_URL: Field = required("deviceAuthorizationUrl", Url, URL_EXAMPLE);
pub const DEVICE_CODE: Field =
    variant!("deviceCode", "flow", &[DEVICE_URL, TOKEN_URL, REFRESH_URL, SCOPES]);

// The proto requires nothing of the two deprecated flows.
const OPTIONAL_SCOPES: Field = SCOPES.with(Presence::Implicit);
pub const IMPLICIT: Field = variant!(
    "implicit",
    "flow",
    &[AUTHORIZATION_URL.with(Presence::Implicit), REFRESH_URL, OPTIONAL_SCOPES]
)
.deprecated();
pub const PASSWORD: Field = variant!(
    "password",
    "flow",
    &[TOKEN_URL.with(Presence::Implicit), REFRESH_URL, OPTIONAL_SCOPES]
)
.deprecated();

pub const FLOWS: Shape = Shape::of(
    "flows object",
    &[AUTHORIZATION_CODE, CLIENT_CREDENTIALS, DEVICE_CODE, IMPLICIT, PASSWORD],
);
