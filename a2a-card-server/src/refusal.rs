//! A refusal that HTTP itself must carry, as A2A has no error code for it.

use http::{HeaderValue, StatusCode};

#[derive(Clone)]
pub struct Rejection {
    pub kind: Kind,
    pub message: String,
    /// For `WWW-Authenticate`.
    pub challenges: Vec<HeaderValue>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Unauthenticated,
    Forbidden,
    NoSuchPath,
    NotPost,
    NotJson,
    BrokenBody,
    TooLarge,
    Full,
    Internal,
}

impl Rejection {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), challenges: Vec::new() }
    }

    /// The cause is for the log alone.
    pub fn internal() -> Self {
        Self::new(Kind::Internal, "Internal error")
    }
}

impl Kind {
    /// The HTTP status, its name in `google.rpc.Code`, and the JSON-RPC code.
    pub fn codes(self) -> (StatusCode, &'static str, i32) {
        const SERVER_ERROR: i32 = -32000;
        const INVALID_REQUEST: i32 = -32600;
        const WRONG_CONTENT_TYPE: i32 = -32005;
        const INTERNAL_ERROR: i32 = -32603;
        match self {
            Self::Unauthenticated => (StatusCode::UNAUTHORIZED, "UNAUTHENTICATED", SERVER_ERROR),
            Self::Forbidden => (StatusCode::FORBIDDEN, "PERMISSION_DENIED", SERVER_ERROR),
            Self::NoSuchPath => (StatusCode::NOT_FOUND, "NOT_FOUND", INVALID_REQUEST),
            Self::NotPost => (StatusCode::METHOD_NOT_ALLOWED, "UNIMPLEMENTED", INVALID_REQUEST),
            Self::NotJson => {
                (StatusCode::UNSUPPORTED_MEDIA_TYPE, "INVALID_ARGUMENT", WRONG_CONTENT_TYPE)
            }
            Self::BrokenBody => (StatusCode::BAD_REQUEST, "INVALID_ARGUMENT", INVALID_REQUEST),
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "INVALID_ARGUMENT", INVALID_REQUEST),
            Self::Full => (StatusCode::SERVICE_UNAVAILABLE, "UNAVAILABLE", INTERNAL_ERROR),
            Self::Internal => (StatusCode::INTERNAL_SERVER_ERROR, "INTERNAL", INTERNAL_ERROR),
        }
    }
}
