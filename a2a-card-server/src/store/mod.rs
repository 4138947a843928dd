//! Where tasks are kept: a private trait, and a file for each store.

mod contract;
#[cfg(feature = "a2a-server-lf-06")]
mod foreign;
mod memory;
mod page;
#[cfg(feature = "a2a-server-lf-06")]
mod stamp;
mod webhooks;

pub use contract::{Change, Fault, Store};
#[cfg(feature = "a2a-server-lf-06")]
pub use foreign::Foreign;
pub use memory::{Capacity, Memory};
pub use page::{Page, Place, Query, Whose};
pub use webhooks::Webhooks;
