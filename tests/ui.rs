//! What compiles, and how the rest fails.
//!
//! In each file of `ui/`, `//~ RULE` marks a line that must fail for that rule, or with that code
//! of rustc's. `ui/broken/` has agents that are each broken as people break the attributes of
//! other crates, and `ui/dispatch/` has handlers that the server cannot call.

#[path = "ui/harness/errors.rs"]
mod errors;
#[path = "ui/harness/layouts.rs"]
mod layouts;
#[path = "ui/harness/project.rs"]
mod project;
