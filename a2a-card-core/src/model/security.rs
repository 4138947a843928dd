//! Security schemes and requirements.

use std::collections::BTreeMap;

use serde::Serialize;

use super::message::{is_default, messages, one_of};

/// A way to authenticate.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum SecurityScheme {
    /// An API key.
    #[serde(rename = "apiKeySecurityScheme")]
    ApiKey(ApiKeySecurityScheme),
    /// HTTP authentication.
    #[serde(rename = "httpAuthSecurityScheme")]
    HttpAuth(HttpAuthSecurityScheme),
    /// OAuth 2.0.
    #[serde(rename = "oauth2SecurityScheme")]
    OAuth2(OAuth2SecurityScheme),
    /// OpenID Connect.
    #[serde(rename = "openIdConnectSecurityScheme")]
    OpenIdConnect(OpenIdConnectSecurityScheme),
    /// Mutual TLS.
    #[serde(rename = "mtlsSecurityScheme")]
    MutualTls(MutualTlsSecurityScheme),
}

one_of! {
    SecurityScheme, "a security scheme has one key such as `httpAuthSecurityScheme`",
    api_key_security_scheme => ApiKey(ApiKeySecurityScheme),
    http_auth_security_scheme => HttpAuth(HttpAuthSecurityScheme),
    oauth2_security_scheme => OAuth2(OAuth2SecurityScheme),
    open_id_connect_security_scheme => OpenIdConnect(OpenIdConnectSecurityScheme),
    mtls_security_scheme => MutualTls(MutualTlsSecurityScheme),
}

/// The one flow of an OAuth scheme.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum OAuthFlows {
    /// Authorization code.
    AuthorizationCode(AuthorizationCodeOAuthFlow),
    /// Client credentials.
    ClientCredentials(ClientCredentialsOAuthFlow),
    /// Device code.
    DeviceCode(DeviceCodeOAuthFlow),
    /// Implicit grant.
    Implicit(ImplicitOAuthFlow),
    /// Password grant.
    Password(PasswordOAuthFlow),
}

one_of! {
    OAuthFlows, "an OAuth scheme has one flow such as `clientCredentials`",
    authorization_code => AuthorizationCode(AuthorizationCodeOAuthFlow),
    client_credentials => ClientCredentials(ClientCredentialsOAuthFlow),
    device_code => DeviceCode(DeviceCodeOAuthFlow),
    implicit => Implicit(ImplicitOAuthFlow),
    password => Password(PasswordOAuthFlow),
}

impl Default for OAuthFlows {
    fn default() -> Self {
        Self::AuthorizationCode(AuthorizationCodeOAuthFlow::default())
    }
}

messages! {
    /// Schemes that a caller must satisfy together. None at all means anonymous access.
    pub struct SecurityRequirement {
        /// The scopes needed, by the name of a declared scheme.
        #[serde(skip_serializing_if = "is_default")]
        pub schemes: BTreeMap<String, StringList>,
    }

    /// The scopes of one scheme in a requirement.
    pub struct StringList {
        /// The scopes.
        #[serde(skip_serializing_if = "is_default")]
        pub list: Vec<String>,
    }

    /// A key sent with each request.
    pub struct ApiKeySecurityScheme {
        /// A note for people.
        #[serde(skip_serializing_if = "is_default")]
        pub description: String,
        /// `header`, `query` or `cookie`.
        pub location: String,
        /// The name of that header, parameter or cookie.
        pub name: String,
    }

    /// The `Authorization` header.
    pub struct HttpAuthSecurityScheme {
        /// A note for people.
        #[serde(skip_serializing_if = "is_default")]
        pub description: String,
        /// Such as `Bearer` or `Basic`.
        pub scheme: String,
        /// The kind of token, such as `JWT`.
        #[serde(skip_serializing_if = "is_default")]
        pub bearer_format: String,
    }

    /// An identity provider that publishes its configuration.
    pub struct OpenIdConnectSecurityScheme {
        /// A note for people.
        #[serde(skip_serializing_if = "is_default")]
        pub description: String,
        /// The provider's discovery document.
        pub open_id_connect_url: String,
    }

    /// A client certificate.
    pub struct MutualTlsSecurityScheme {
        /// A note for people.
        #[serde(skip_serializing_if = "is_default")]
        pub description: String,
    }

    /// The flow for an app that acts for a user.
    pub struct AuthorizationCodeOAuthFlow {
        /// Where the user signs in.
        pub authorization_url: String,
        /// Where tokens are issued.
        pub token_url: String,
        /// Where tokens are renewed; empty for none.
        #[serde(skip_serializing_if = "is_default")]
        pub refresh_url: String,
        /// Each scope, with what it grants.
        pub scopes: BTreeMap<String, String>,
        /// Whether clients must use PKCE.
        #[serde(skip_serializing_if = "is_default")]
        pub pkce_required: bool,
    }

    /// The flow for a service that acts for itself.
    pub struct ClientCredentialsOAuthFlow {
        /// Where tokens are issued.
        pub token_url: String,
        /// Where tokens are renewed; empty for none.
        #[serde(skip_serializing_if = "is_default")]
        pub refresh_url: String,
        /// Each scope, with what it grants.
        pub scopes: BTreeMap<String, String>,
    }

    /// The flow for a client without a browser.
    pub struct DeviceCodeOAuthFlow {
        /// Where the device gets its code.
        pub device_authorization_url: String,
        /// Where tokens are issued.
        pub token_url: String,
        /// Where tokens are renewed; empty for none.
        #[serde(skip_serializing_if = "is_default")]
        pub refresh_url: String,
        /// Each scope, with what it grants.
        pub scopes: BTreeMap<String, String>,
    }

    /// A flow that A2A 1.0 deprecates.
    pub struct ImplicitOAuthFlow {
        /// Where the user signs in.
        pub authorization_url: String,
        /// Where tokens are renewed; empty for none.
        #[serde(skip_serializing_if = "is_default")]
        pub refresh_url: String,
        /// Each scope, with what it grants.
        pub scopes: BTreeMap<String, String>,
    }

    /// A flow that A2A 1.0 deprecates.
    pub struct PasswordOAuthFlow {
        /// Where tokens are issued.
        pub token_url: String,
        /// Where tokens are renewed; empty for none.
        #[serde(skip_serializing_if = "is_default")]
        pub refresh_url: String,
        /// Each scope, with what it grants.
        pub scopes: BTreeMap<String, String>,
    }

    /// OAuth 2.0, by one flow.
    pub struct OAuth2SecurityScheme {
        /// A note for people.
        #[serde(skip_serializing_if = "is_default")]
        pub description: String,
        /// The server's RFC 8414 metadata; empty for none.
        #[serde(skip_serializing_if = "is_default")]
        pub oauth2_metadata_url: String,
        /// How a token is obtained.
        pub flows: OAuthFlows,
    }
}
