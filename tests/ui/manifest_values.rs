use a2a_card::{manifest, skill};

/// Tracks.
#[skill(tags = ["a"])]
fn track() {}

#[manifest(skills(track))] //~ missing-field missing-field missing-field
struct Bare;

const BINDING: &str = "GRPC";

/// A desk.
#[manifest(
    name = "Desk",
    provider(organization = "Example"), //~ missing-field
    interface(url = "https://a.example/1", protocol_binding = "REST"), //~ misspelt-binding
    interface(url = "a.example:443", protocol_binding = BINDING), //~ wrong-type
    interface(url = "https://a.example/3", protocol_version = "one"), //~ wrong-type
    extension(uri = "urn:a", params = r#"{"a": 1,}"#), //~ invalid-json
    extension(uri = "urn:b", params = "[1]"), //~ wrong-type
    default_input_modes = [], //~ missing-field
    max_bytes = "10 KB", //~ wrong-type
    skills(track),
)]
struct Desk;

fn main() {}
