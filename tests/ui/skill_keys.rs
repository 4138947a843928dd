use a2a_card::skill;

/// Tracks.
#[skill(tag = ["a"])] //~ unknown-field
fn mistyped() {}

/// Tracks.
#[skill(tags = ["a"], inputModes = ["text/plain"])] //~ unknown-field
fn camel_case() {}

/// Tracks.
#[skill(tags = ["a"], price = 3)] //~ unknown-field
fn unknown() {}

/// Tracks.
#[skill(tags = ["a"], tags = ["b"])] //~ duplicate-key
fn repeated() {}

/// Tracks.
#[skill(tags = ["a"], input_schema = "{}")] //~ foreign-field
fn schema() {}

/// Tracks.
#[skill(id = "a" tags = ["a"])] //~ wrong-type
fn no_comma() {}

/// Tracks.
#[skill("track", tags = ["a"])] //~ wrong-type
fn positional() {}

fn main() {}
