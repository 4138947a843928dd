use a2a_card::{manifest, skill};

const BLANK: &str = " ";
const SPACED: &str = "track parcel";
const PLAIN: &str = "http://a.example";

/// Has another fault than the allowed one.
#[skill(id = BLANK, tags = ["a"], allow = ["invalid-skill-id"])] //~ missing-field
fn blank() {}

/// Is listed, so it inherits nothing.
#[skill(id = SPACED, tags = ["a"])] //~ invalid-skill-id
fn spaced() {}

/// Is allowed its scheme.
#[skill(tags = ["a"], security("key" = []), allow = ["undeclared-scheme"])]
fn excused() {}

/// Is not.
#[skill(tags = ["a"], security("key" = []), allow = ["invalid-url"])]
fn guarded() {}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = PLAIN), //~ insecure-url
    skills(spaced, excused, guarded), //~ undeclared-scheme
    allow = ["invalid-url", "invalid-skill-id"],
)]
struct Desk;

/// Would be public if the key were ignored.
#[skill(tags = ["a"], extnded, allow = ["unknown-field"])] //~ unknown-field
fn misspelt() {}

fn main() {}
