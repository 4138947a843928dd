use a2a_card::{manifest, skill};

/// A desk.
#[manifest(
    name = "Desk", interface(url = "https://a.example"),
    security_scheme(name = "key", api_key(location = "body", name = "X-Key")), //~ wrong-type
    security_scheme(name = "key", mtls), //~ duplicate-key
    security_scheme(name = "none"), //~ missing-field
    security_scheme(name = "two", mtls, http(scheme = "Bearer")), //~ wrong-type
    security_scheme(name = "user", oauth2(client_credentials())), //~ missing-field
    security_scheme(name = "old", oauth2(password(token_url = "https://a.example"))), //~ deprecated-flow
    security("users" = []), //~ undeclared-scheme
    skills(elsewhere), //~ undeclared-scheme
)]
mod desk {
    /// Tracks.
    #[super::skill(tags = ["a"], security("staff" = []))] //~ undeclared-scheme
    fn inside() {}
}

/// Refunds.
#[skill(tags = ["a"], security("admin" = []))]
fn elsewhere() {}

/// A desk.
#[manifest(
    name = "Desk", interface(url = "https://a.example"),
    security_scheme(mtls), //~ missing-field
    skills(elsewhere),
)]
struct Unnamed;

fn main() {}
