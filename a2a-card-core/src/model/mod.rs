//! The A2A 1.0 Agent Card, as serde types.
//!
//! They read and write the spec's JSON. Reading ignores unknown keys and fills absent
//! and `null` fields with defaults, so that [`AgentCard::check`] can say what is missing.
//! To build a value, start from `Default` and set its fields.
#![warn(missing_docs)]

mod agent;
mod check;
mod compiled;
mod message;
mod security;

pub use agent::{
    AgentCapabilities, AgentCard, AgentCardSignature, AgentExtension, AgentInterface,
    AgentProvider, AgentSkill,
};
pub use security::{
    ApiKeySecurityScheme, AuthorizationCodeOAuthFlow, ClientCredentialsOAuthFlow,
    DeviceCodeOAuthFlow, HttpAuthSecurityScheme, ImplicitOAuthFlow, MutualTlsSecurityScheme,
    OAuth2SecurityScheme, OAuthFlows, OpenIdConnectSecurityScheme, PasswordOAuthFlow,
    SecurityRequirement, SecurityScheme, StringList,
};
