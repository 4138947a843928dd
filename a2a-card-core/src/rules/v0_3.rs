//! The A2A 0.3 card, as its JSON Schema defines it.

use super::catalog::{LEGACY_FIELD, UNKNOWN_FIELD};
use super::schema::Kind::*;
use super::schema::{Field, Presence, Shape, Stray, explicit, implicit, required, variant};
use super::v1_0::*;

const fn newer(key: &'static str, help: &'static str) -> Stray {
    let problem = "is an A2A 1.0 field, which 0.3 clients ignore";
    Stray { key, rule: &UNKNOWN_FIELD, problem, help, replaces: None }
}

const SECURITY: Field = implicit("security", List(&Map(&TEXTS)), r#"[{"NAME": ["SCOPE"]}]"#);
const REQUIREMENTS: Stray =
    newer("securityRequirements", r#"write `"security": [{"NAME": ["SCOPE"]}]`"#);

pub const CARD: Shape = Shape::of(
    "card",
    &[
        required("protocolVersion", Release, r#""0.3.0""#),
        NAME,
        DESCRIPTION,
        VERSION,
        PROVIDER,
        DOCUMENTATION_URL,
        ICON_URL,
        required("url", Endpoint("preferredTransport"), ENDPOINT_EXAMPLE),
        required("preferredTransport", Binding, r#""JSONRPC""#).with(Presence::Advised),
        implicit(
            "additionalInterfaces",
            List(&Object(&INTERFACE)),
            r#"[{"url": "https://…", "transport": "JSONRPC"}]"#,
        ),
        required("capabilities", Object(&CAPABILITY_SET), r#"{"streaming": false}"#),
        explicit("supportsAuthenticatedExtendedCard", Bool, "true"),
        implicit(
            "securitySchemes",
            Map(&Tagged(&SCHEME)),
            r#"{"NAME": {"type": "http", "scheme": "Bearer"}}"#,
        ),
        SECURITY,
        DEFAULT_INPUT_MODES,
        DEFAULT_OUTPUT_MODES,
        required("skills", List(&Object(&SKILL)), SKILLS_EXAMPLE),
        SIGNATURES,
    ],
)
.with_strays(&[
    newer("supportedInterfaces", "use `url` and `additionalInterfaces`"),
    newer(OLDER_EXTENDED_KEYS[1], "rename it to `supportsAuthenticatedExtendedCard`"),
    REQUIREMENTS,
    Stray {
        key: "authentication",
        rule: &UNKNOWN_FIELD,
        problem: "is from before A2A 0.3, and clients ignore it",
        help: "declare `securitySchemes` and `security`",
        replaces: None,
    },
    TOOLS,
    MCP_SERVERS,
    INPUT_SCHEMA,
]);

/// The 0.3 field that a stray key of a 1.0 card is, for when such keys are allowed.
pub(super) fn older_field(stray: &Stray) -> Option<Field> {
    let fields = [CARD.fields, INTERFACE.fields, CAPABILITY_SET.fields, &[KEY_IN]];
    let field = fields.into_iter().flatten().find(|field| field.key == stray.key);
    field.filter(|_| stray.rule.id == LEGACY_FIELD.id).map(|field| field.with(Presence::Explicit))
}

const INTERFACE: Shape = Shape::of(
    "interface",
    &[
        required("url", Endpoint("transport"), ENDPOINT_EXAMPLE),
        required("transport", Binding, r#""JSONRPC""#),
    ],
);

const CAPABILITY_SET: Shape = Shape::of(
    "capabilities object",
    &[
        STREAMING,
        PUSH_NOTIFICATIONS,
        explicit("stateTransitionHistory", Bool, "true"),
        Field { kind: List(&Object(&EXTENSION)), ..EXTENSIONS },
    ],
)
.with_strays(&[
    newer("extendedAgentCard", "set `supportsAuthenticatedExtendedCard` on the card"),
    TOOLS,
]);

const EXTENSION: Shape = Shape::of(
    "extension",
    &[EXTENSION_URI.with(Presence::Required), NOTE, EXTENSION_REQUIRED, PARAMS],
);

const SKILL: Shape = Shape::of(
    "skill",
    &[SKILL_ID, SKILL_NAME, DESCRIPTION, TAGS, EXAMPLES, INPUT_MODES, OUTPUT_MODES, SECURITY],
)
.with_strays(&[REQUIREMENTS, INPUT_SCHEMA, OUTPUT_SCHEMA, TOOLS]);

const KEY_IN: Field = required("in", LOCATIONS, r#""header""#);
const TYPE: Field = required("type", Text, r#""http""#);

pub const SCHEME: Shape = Shape::of(
    "security scheme",
    &[
        variant!("apiKey", "API key scheme", &[TYPE, NOTE, KEY_IN, KEY_NAME]),
        variant!("http", "HTTP scheme", &[TYPE, NOTE, HTTP_SCHEME, BEARER_FORMAT]),
        variant!(
            "oauth2",
            "OAuth scheme",
            &[TYPE, NOTE, METADATA_URL, required("flows", Object(&FLOWS), FLOW_EXAMPLE)]
        ),
        variant!("openIdConnect", "OpenID Connect scheme", &[TYPE, NOTE, OPEN_ID_URL]),
        variant!("mutualTLS", "mutual TLS scheme", &[TYPE, NOTE]),
    ],
);

const FLOWS: Shape = Shape::of(
    "flows object",
    &[
        variant!("authorizationCode", "flow", &[AUTHORIZATION_URL, TOKEN_URL, REFRESH_URL, SCOPES]),
        CLIENT_CREDENTIALS,
        variant!("implicit", "flow", &[AUTHORIZATION_URL, REFRESH_URL, SCOPES]),
        variant!("password", "flow", &[TOKEN_URL, REFRESH_URL, SCOPES]),
    ],
);
