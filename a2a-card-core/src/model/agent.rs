//! The card and its direct parts.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::message::{is_default, messages};
use super::security::{SecurityRequirement, SecurityScheme};
use crate::policy::Policy;

messages! {
    /// Who an agent is, how to reach it and what it can do.
    pub struct AgentCard {
        /// The name, for people.
        pub name: String,
        /// What the agent does.
        pub description: String,
        /// The agent's own version, not the protocol's.
        pub version: String,
        /// Who runs it.
        #[serde(skip_serializing_if = "is_default")]
        pub provider: Option<AgentProvider>,
        /// Where to read more.
        #[serde(skip_serializing_if = "is_default")]
        pub documentation_url: Option<String>,
        /// An image that stands for it.
        #[serde(skip_serializing_if = "is_default")]
        pub icon_url: Option<String>,
        /// Where to call it, the preferred interface first.
        pub supported_interfaces: Vec<AgentInterface>,
        /// The optional parts of the protocol that it supports.
        pub capabilities: AgentCapabilities,
        /// The ways to authenticate, by name.
        #[serde(skip_serializing_if = "is_default")]
        pub security_schemes: BTreeMap<String, SecurityScheme>,
        /// Alternatives, of which a caller must meet one.
        #[serde(skip_serializing_if = "is_default")]
        pub security_requirements: Vec<SecurityRequirement>,
        /// The media types it takes, unless a skill says otherwise.
        pub default_input_modes: Vec<String>,
        /// The media types it gives, unless a skill says otherwise.
        pub default_output_modes: Vec<String>,
        /// What it can do.
        pub skills: Vec<AgentSkill>,
        /// Signatures over the rest of the card.
        #[serde(skip_serializing_if = "is_default")]
        pub signatures: Vec<AgentCardSignature>,
        #[doc(hidden)]
        #[serde(skip)]
        pub policy: Policy,
    }

    /// The organisation behind an agent.
    pub struct AgentProvider {
        /// Its name.
        pub organization: String,
        /// Its website.
        pub url: String,
    }

    /// One way to call an agent.
    pub struct AgentInterface {
        /// An HTTPS URL, or `host:port` for gRPC.
        pub url: String,
        /// `JSONRPC`, `GRPC`, `HTTP+JSON` or the URI of a custom binding.
        pub protocol_binding: String,
        /// The A2A version, as `Major.Minor`.
        pub protocol_version: String,
        /// What clients must send as `tenant`; empty for none.
        #[serde(skip_serializing_if = "is_default")]
        pub tenant: String,
    }

    /// Optional parts of the protocol. `None` means the same as `false`, but changing one to the
    /// other breaks a signature.
    pub struct AgentCapabilities {
        /// Whether replies can be streamed.
        #[serde(skip_serializing_if = "is_default")]
        pub streaming: Option<bool>,
        /// Whether task updates can be pushed to a webhook.
        #[serde(skip_serializing_if = "is_default")]
        pub push_notifications: Option<bool>,
        /// Whether authenticated callers can fetch a fuller card.
        #[serde(skip_serializing_if = "is_default")]
        pub extended_agent_card: Option<bool>,
        /// The protocol extensions that the agent supports.
        #[serde(skip_serializing_if = "is_default")]
        pub extensions: Vec<AgentExtension>,
    }

    /// A protocol extension.
    pub struct AgentExtension {
        /// Its name; nobody fetches it.
        pub uri: String,
        /// How this agent uses it.
        #[serde(skip_serializing_if = "is_default")]
        pub description: String,
        /// Whether clients must support it.
        #[serde(skip_serializing_if = "is_default")]
        pub required: bool,
        /// Settings that the extension defines.
        #[serde(skip_serializing_if = "is_default")]
        pub params: Option<Map<String, Value>>,
    }

    /// One thing that an agent can do.
    pub struct AgentSkill {
        /// Unique on the card.
        pub id: String,
        /// The name, for people.
        pub name: String,
        /// What the skill does.
        pub description: String,
        /// The words that registries find it by.
        pub tags: Vec<String>,
        /// Requests that it can answer.
        #[serde(skip_serializing_if = "is_default")]
        pub examples: Vec<String>,
        /// The media types it takes; empty for the card's defaults.
        #[serde(skip_serializing_if = "is_default")]
        pub input_modes: Vec<String>,
        /// The media types it gives; empty for the card's defaults.
        #[serde(skip_serializing_if = "is_default")]
        pub output_modes: Vec<String>,
        /// Alternatives, of which a caller of this skill must meet one, in addition to one of the
        /// card's.
        #[serde(skip_serializing_if = "is_default")]
        pub security_requirements: Vec<SecurityRequirement>,
    }

    /// A JSON Web Signature whose payload is the card.
    pub struct AgentCardSignature {
        /// The signed header, in base64url.
        pub protected: String,
        /// The signature, in base64url.
        pub signature: String,
        /// Header values that are not signed.
        #[serde(skip_serializing_if = "is_default")]
        pub header: Option<Map<String, Value>>,
    }
}
