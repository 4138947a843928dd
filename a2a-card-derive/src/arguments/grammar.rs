//! The keys of both attributes, in the order that the card writes them.

use a2a_card_core::rules::catalog::{DEPRECATED_FLOW, FOREIGN_FIELD, LEGACY_FIELD, UNKNOWN_FIELD};
use a2a_card_core::rules::v1_0;

use super::key::Form::*;
use super::key::{Grammar, Key, Refusal, Usage, fieldless, group, key, refusal, setting};

const DESCRIPTION: Key = key("description", &v1_0::DESCRIPTION, Text, Usage::Once)
    .doc("What it does, for a caller to choose by; by default, the doc comment's first paragraph.")
    .known_as(&["about", "desc", "doc", "docs", "help", "instructions", "summary"]);
const NAME: Key = key("name", &v1_0::NAME, Text, Usage::Once)
    .doc("The agent's name, for people.")
    .known_as(&["agent_name", "display_name", "id", "title"]);
const NOTE: Key = key("description", &v1_0::NOTE, Text, Usage::Optional)
    .doc("What it is for, in words for a caller.");
const SECURITY: Key = key("security", &v1_0::REQUIREMENTS, Requirement, Usage::Repeated).doc("Schemes that a caller must all meet, each with its scopes; repeat the key for alternatives.")
    .known_as(&["auth", "scopes"]);
const INTERFACES: Key = key("interface", &v1_0::INTERFACES, Group(&INTERFACE), Usage::Repeated)
    .doc("An address that the agent answers at; repeat it for others, preferred first.")
    .known_as(&["address", "base_url", "endpoint", "host", "server", "servers"]);

pub const SKILLS: Key = Key {
    field: Some(&v1_0::SKILLS),
    ..setting("skills", "(path::to::handler)")
        .doc("Handlers from outside this block, each by the path where it is defined.")
}
.known_as(&["handlers", "paths", "routes", "tools"]);
pub const EXTENDED: Key = setting("extended", "")
    .doc("Puts this skill on the extended card only, which authenticated callers get.")
    .known_as(&["hidden", "hide", "private"]);
pub const DISPATCH: Key = setting("dispatch", "")
    .doc("Lets `Server` call the handler; on a manifest, the handler of each of its skills.");
pub const MAX_BYTES: Key = setting("max_bytes", " = 20_000")
    .doc("The most bytes that the public card's compact JSON may have; by default, 10,000.")
    .known_as(&["limit", "max_size"]);
pub const CARD: Key =
    setting("card", " = NAME").doc("Defines a free const of this name, in place of `CARD`.");
pub const ALLOW: Key = setting("allow", r#" = ["rule-id"]"#)
    .doc("Turns rules off by id; `cargo xtask card explain` lists them.");
pub const CRATE: Key = setting("crate", " = path::to::a2a_card")
    .doc("The path of `a2a_card`, if it is renamed or re-exported.");

const fn schema_refusal(name: &'static str) -> Refusal {
    refusal(
        name,
        &FOREIGN_FIELD,
        "schemas belong to MCP tools, and an A2A 1.0 skill takes messages",
        "describe the data with `description`, `examples`, `input_modes` and `output_modes`",
    )
}

const STATE_HISTORY: Refusal = refusal(
    "state_transition_history",
    &LEGACY_FIELD,
    "A2A 1.0 dropped that capability",
    "remove it",
);

pub const SKILL: Grammar = group(
    "#[skill]",
    &[
        key("id", &v1_0::SKILL_ID, Text, Usage::Once)
            .doc("The id, unique on its card; by default, the function's name in kebab-case.")
            .known_as(&["operation_id", "rename", "skill_id"]),
        key("name", &v1_0::SKILL_NAME, Text, Usage::Once)
            .doc("The name, for people; by default, the id as a sentence.")
            .known_as(&["display_name", "title"]),
        DESCRIPTION,
        key("tags", &v1_0::TAGS, List, Usage::Once)
            .doc("The words that registries find this skill by.")
            .known_as(&["categories", "category", "keywords", "labels", "topics"]),
        key("examples", &v1_0::EXAMPLES, List, Usage::Optional)
            .doc("Requests that this skill can answer.")
            .known_as(&["prompts", "samples"]),
        key("input_modes", &v1_0::INPUT_MODES, List, Usage::Optional)
            .doc("The media types that this skill takes, in place of the card's defaults.")
            .known_as(&["accepts", "consumes", "input", "inputs"]),
        key("output_modes", &v1_0::OUTPUT_MODES, List, Usage::Optional)
            .doc("The media types that this skill gives, in place of the card's defaults.")
            .known_as(&["output", "outputs", "produces"]),
        SECURITY,
        EXTENDED,
        DISPATCH,
        ALLOW,
        CRATE,
    ],
)
.refusing(&[schema_refusal("input_schema"), schema_refusal("output_schema")]);

pub const MANIFEST: Grammar = group(
    "#[manifest]",
    &[
        NAME,
        DESCRIPTION,
        key("version", &v1_0::VERSION, Text, Usage::Once).doc("The agent's own version; by default, the package's."),
        key("provider", &v1_0::PROVIDER, Group(&PROVIDER), Usage::Once).doc("The organization that runs the agent.")
            .known_as(&["author", "contact"]),
        key("documentation_url", &v1_0::DOCUMENTATION_URL, Text, Usage::Optional).doc("The HTTPS URL of the agent's documentation.").known_as(&[
            "docs_url",
            "documentation",
            "external_docs",
            "homepage",
        ]),
        key("icon_url", &v1_0::ICON_URL, Text, Usage::Optional).doc("The HTTPS URL of the agent's icon, or a `data:` image.")
            .known_as(&["icon", "icons", "logo"]),
        INTERFACES,
        key("capabilities", &v1_0::CAPABILITIES, Group(&CAPABILITIES), Usage::Once).doc("The optional parts of A2A that the agent supports."),
        key("extension", &v1_0::EXTENSIONS, Group(&EXTENSION), Usage::Repeated).doc("A protocol extension that the agent supports; repeat it for others."),
        key("security_scheme", &v1_0::SCHEMES, Group(&SCHEME), Usage::Repeated).doc("A way to authenticate, which `security(..)` names; repeat it for others.").known_as(&[
            "authentication",
            "scheme",
            "schemes",
        ]),
        SECURITY,
        key("default_input_modes", &v1_0::DEFAULT_INPUT_MODES, List, Usage::Default("text/plain")).doc("The media types that skills take unless they say otherwise; by default, `text/plain`.")
            .known_as(&["input_modes"]),
        key(
            "default_output_modes",
            &v1_0::DEFAULT_OUTPUT_MODES,
            List,
            Usage::Default("text/plain"),
        ).doc("The media types that skills give unless they say otherwise; by default, `text/plain`.")
        .known_as(&["output_modes"]),
        SKILLS,
        DISPATCH,
        MAX_BYTES,
        CARD,
        ALLOW,
        CRATE,
    ],
)
.refusing(&[
    refusal(
        "url",
        &LEGACY_FIELD,
        "in A2A 1.0 each interface has its own URL",
        r#"write `interface(url = "https://…")`"#,
    )
    .replacing(&INTERFACES),
    refusal(
        "protocol_version",
        &LEGACY_FIELD,
        "in A2A 1.0 each interface has its own version",
        r#"remove it for 1.0, or write `interface(url = "https://…", protocol_version = "0.3")`"#,
    ),
    refusal(
        "preferred_transport",
        &LEGACY_FIELD,
        "in A2A 1.0 the first interface is the preferred one",
        r#"put `interface(url = "https://…", protocol_binding = "…")` first"#,
    ),
    refusal(
        "additional_interfaces",
        &LEGACY_FIELD,
        "A2A 1.0 has one list of interfaces",
        "repeat `interface(…)`",
    ),
    refusal(
        "supports_authenticated_extended_card",
        &LEGACY_FIELD,
        "in A2A 1.0 that is a capability",
        "mark a skill `extended`, or write `capabilities(extended_agent_card)`",
    ),
    STATE_HISTORY,
    refusal(
        "info",
        &UNKNOWN_FIELD,
        "a card has no such group",
        r#"write `name = "…"` and the rest directly in the attribute"#,
    )
    .replacing(&NAME),
    refusal("tags", &UNKNOWN_FIELD, "only skills have tags", "move them to a `#[skill]`"),
    refusal("streaming", &UNKNOWN_FIELD, "that is a capability", "write `capabilities(streaming)`"),
    refusal(
        "push_notifications",
        &UNKNOWN_FIELD,
        "that is a capability",
        "write `capabilities(push_notifications)`",
    ),
]);

const PROVIDER: Grammar = group(
    "provider(..)",
    &[
        key("organization", &v1_0::ORGANIZATION, Text, Usage::Once)
            .doc("The organization's name.")
            .known_as(&["company", "name", "org"]),
        key("url", &v1_0::PROVIDER_URL, Text, Usage::Once)
            .doc("The HTTPS URL of the organization's site."),
    ],
);

const INTERFACE: Grammar = group(
    "interface(..)",
    &[
        key("url", &v1_0::INTERFACE_URL, Text, Usage::Once).doc("The production URL, which `CARD.at` moves to any other deployment.")
            .known_as(&["address", "base_url", "endpoint", "host"]),
        key("protocol_binding", &v1_0::BINDING, Literal, Usage::Default("JSONRPC")).doc("`JSONRPC`, which is the default, `GRPC`, `HTTP+JSON` or the URI of a custom binding.")
            .known_as(&["binding", "protocol"]),
        key("protocol_version", &v1_0::PROTOCOL_VERSION, Text, Usage::Default("1.0")).doc("The version of A2A at this address, as `Major.Minor`; by default, `1.0`.")
            .known_as(&["version"]),
        key("tenant", &v1_0::TENANT, Text, Usage::Optional).doc("The tenant that a caller names in each request to this address."),
    ],
)
.refusing(&[refusal("transport", &LEGACY_FIELD, "A2A 1.0 renamed it", "write `protocol_binding`")]);

pub const CAPABILITIES: Grammar = group(
    "capabilities(..)",
    &[
        key("streaming", &v1_0::STREAMING, Flag, Usage::Once)
            .doc("The agent can stream a task's updates.")
            .known_as(&["sse", "stream"]),
        key("push_notifications", &v1_0::PUSH_NOTIFICATIONS, Flag, Usage::Once)
            .doc("The agent can post a task's updates to a caller's webhook.")
            .known_as(&["notifications", "push"]),
        key("extended_agent_card", &v1_0::EXTENDED_CARD, Flag, Usage::Once)
            .doc("Authenticated callers can get a fuller card; an `extended` skill turns this on.")
            .known_as(&["extended", "extended_card"]),
    ],
)
.refusing(&[STATE_HISTORY]);

const EXTENSION: Grammar = group(
    "extension(..)",
    &[
        key("uri", &v1_0::EXTENSION_URI, Text, Usage::Once)
            .doc("The URI that names the extension."),
        NOTE,
        key("required", &v1_0::EXTENSION_REQUIRED, Flag, Usage::Optional)
            .doc("A caller must support the extension."),
        key("params", &v1_0::PARAMS, Params, Usage::Once)
            .doc("The extension's settings, as a JSON object in a string literal."),
    ],
);

macro_rules! alternative {
    ($name:literal, $field:expr, $keys:expr $(, $refusals:expr)?) => {
        key($name, $field, Group(&group(concat!($name, "(..)"), $keys)$(.refusing($refusals))?), Usage::Alternative)
    };
}

const fn shorthand(name: &'static str, help: &'static str) -> Refusal {
    refusal(name, &UNKNOWN_FIELD, "a scheme is written as A2A nests it", help)
}

const BEARER: Refusal = shorthand("bearer", r#"write `http(scheme = "Bearer")`"#);
const BASIC: Refusal = shorthand("basic", r#"write `http(scheme = "Basic")`"#);
const JWT: Refusal = shorthand("jwt", r#"write `http(scheme = "Bearer", bearer_format = "JWT")`"#);
const KIND: Refusal = shorthand(
    "type",
    r#"put the kind's keys in its group: `http(scheme = "Bearer")`, `api_key(location = "header", name = "…")`, `oauth2(…)`, `open_id_connect(url = "…")` or `mtls`"#,
);

/// What a scheme is filed under in the card's map.
pub const SCHEME_NAME: Key = fieldless("name", Literal, Usage::Once)
    .doc("The name that `security(..)` refers to this scheme by.");

const SCHEME: Grammar = group(
    "security_scheme(..)",
    &[
        SCHEME_NAME,
        NOTE,
        alternative!(
            "api_key",
            &v1_0::API_KEY,
            &[
                key("location", &v1_0::KEY_LOCATION, Literal, Usage::Once)
                    .doc("Where the key goes: `header`, `query` or `cookie`.")
                    .known_as(&["in"]),
                key("name", &v1_0::KEY_NAME, Text, Usage::Once)
                    .doc("The name of the header, query parameter or cookie.")
            ],
            &[
                shorthand("header", r#"write `api_key(location = "header", name = "…")`"#),
                shorthand("query", r#"write `api_key(location = "query", name = "…")`"#),
                shorthand("cookie", r#"write `api_key(location = "cookie", name = "…")`"#),
            ]
        )
        .doc("A key sent in a header, a query parameter or a cookie."),
        alternative!(
            "http",
            &v1_0::HTTP_AUTH,
            &[
                key("scheme", &v1_0::HTTP_SCHEME, Text, Usage::Once)
                    .doc("The scheme of the `Authorization` header, such as `Bearer` or `Basic`."),
                key("bearer_format", &v1_0::BEARER_FORMAT, Text, Usage::Optional)
                    .doc("A hint at the token's format, such as `JWT`."),
            ],
            &[BEARER, BASIC, JWT]
        )
        .doc("HTTP authentication, such as a bearer token."),
        key("oauth2", &v1_0::OAUTH2, Group(&OAUTH), Usage::Alternative)
            .doc("OAuth 2.0, with one flow.")
            .known_as(&["oauth"]),
        alternative!(
            "open_id_connect",
            &v1_0::OPEN_ID_CONNECT,
            &[key("url", &v1_0::OPEN_ID_URL, Text, Usage::Once)
                .doc("The HTTPS URL of the provider's discovery document.")]
        )
        .doc("OpenID Connect, found through its discovery document.")
        .known_as(&["oidc", "open_id"]),
        alternative!("mtls", &v1_0::MUTUAL_TLS, &[])
            .doc("Mutual TLS: the caller shows a certificate.")
            .known_as(&["mutual_tls", "tls"]),
    ],
)
.refusing(&[
    BEARER,
    BASIC,
    JWT,
    Refusal { name: "bearer_auth", ..BEARER },
    Refusal { name: "bearer_token", ..BEARER },
    Refusal { name: "http_bearer", ..BEARER },
    Refusal { name: "basic_auth", ..BASIC },
    Refusal { name: "http_basic", ..BASIC },
    KIND,
    Refusal { name: "kind", ..KIND },
    Refusal { name: "scheme_type", ..KIND },
])
.choosing("kind", None);

const TOKEN_URL: Key =
    key("token_url", &v1_0::TOKEN_URL, Text, Usage::Once).doc("The HTTPS URL that issues tokens.");
const REFRESH_URL: Key = key("refresh_url", &v1_0::REFRESH_URL, Text, Usage::Optional)
    .doc("The HTTPS URL that refreshes tokens.");
// The official Rust SDK refuses a flow without `scopes`.
const SCOPES: Key = key("scopes", &v1_0::SCOPES, Scopes, Usage::Default(""))
    .doc("The scopes that a token can have, each with what it grants.");

const DEVICE_CODE: Key = alternative!(
    "device_code",
    &v1_0::DEVICE_CODE,
    &[
        key("device_authorization_url", &v1_0::DEVICE_URL, Text, Usage::Once)
            .doc("The HTTPS URL that issues device codes."),
        TOKEN_URL,
        REFRESH_URL,
        SCOPES,
    ]
)
.doc("The flow for a device without a browser.");

const fn deprecated_flow(name: &'static str) -> Refusal {
    let help = "use `authorization_code(…, pkce_required)` or `device_code(…)`";
    refusal(name, &DEPRECATED_FLOW, "A2A 1.0 deprecates that flow", help).replacing(&DEVICE_CODE)
}

const FLOWS: Refusal = shorthand(
    "flows",
    r#"write the flow itself, as in `oauth2(client_credentials(token_url = "…"))`"#,
);

const OAUTH: Grammar = group(
    "oauth2(..)",
    &[
        key("metadata_url", &v1_0::METADATA_URL, Text, Usage::Optional)
            .doc("The HTTPS URL of the authorization server's metadata."),
        alternative!(
            "authorization_code",
            &v1_0::AUTHORIZATION_CODE,
            &[
                key("authorization_url", &v1_0::AUTHORIZATION_URL, Text, Usage::Once)
                    .doc("The HTTPS URL that the user signs in at."),
                TOKEN_URL,
                REFRESH_URL,
                SCOPES,
                key("pkce_required", &v1_0::PKCE_REQUIRED, Flag, Usage::Optional)
                    .doc("A caller must use PKCE."),
            ]
        )
        .doc("The flow in which a user signs in through a browser."),
        alternative!(
            "client_credentials",
            &v1_0::CLIENT_CREDENTIALS,
            &[TOKEN_URL, REFRESH_URL, SCOPES]
        )
        .doc("The flow in which a program signs in as itself."),
        DEVICE_CODE,
    ],
)
.refusing(&[
    deprecated_flow("implicit"),
    deprecated_flow("password"),
    FLOWS,
    Refusal { name: "flow", ..FLOWS },
])
.choosing("flow", Some(&v1_0::OAUTH_FLOWS));
