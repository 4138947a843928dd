use a2a_card::{manifest, skill};

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"))]
struct NoSkills; //~ missing-field

/// Refunds.
#[skill(tags = ["a"], extended)]
fn refund() {}

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"), skills(refund))] //~ missing-field
struct NothingPublic;

/// Says where a parcel is, who has it, when it left, when it will arrive and much else besides.
#[skill(tags = ["parcels", "tracking"], examples = ["Where is RR123?", "Has RR123 left?"])]
fn track() {}

/// A desk.
#[manifest(
    name = "Desk", interface(url = "https://a.example"),
    capabilities(extended_agent_card = false), //~ wrong-type
    max_bytes = 400, //~ card-too-large
    skills(track, refund),
)]
struct Contradictory;

fn main() {}
