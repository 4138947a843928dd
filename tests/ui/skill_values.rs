use a2a_card::skill;

#[skill(tags = ["a"])] //~ missing-field
fn undocumented() {}

#[doc = concat!("Tracks", ".")] //~ missing-field
#[skill(tags = ["a"])]
fn computed_doc() {}

/// Three mistakes give three errors.
#[skill(
    id = "track parcel", //~ invalid-skill-id
    name = "", //~ missing-field
    tags = ["a"],
    input_modes = ["text"], //~ invalid-media-type
)]
fn several() {}

/// Tracks.
#[skill(
    tags = ["a"],
    allow = ["missing-tags", "local-urls"], //~ wrong-type wrong-type
    extended = "yes", //~ wrong-type
    security(bearer), //~ wrong-type
)]
fn settings() {}

fn main() {}
