//! What compiles, and how the rest fails.
//!
//! `broken/` has agents that are each broken as people break the attributes of other crates, and
//! `dispatch/` has handlers that the server cannot call.

mod layouts;
mod marks;
mod project;

/// Run with `TRYBUILD=overwrite` to renew the `.stderr` files.
#[rustversion::attr(not(stable(1.95)), ignore = "the .stderr files hold Rust 1.95's wording")]
#[test]
fn errors_read_as_recorded() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("*.rs");
    cases.compile_fail("broken/*.rs");
    cases.compile_fail("dispatch/*.rs");
}
