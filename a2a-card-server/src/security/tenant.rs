//! Which of a caller's tenants a task belongs to.

use serde::{Deserialize, Serialize};

/// Nobody has proved a tenant's name, so it is no part of the owner or of any quota.
/// As JSON it is its name or null.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Tenant {
    /// The request named none.
    #[default]
    Unnamed,
    Named(String),
    /// An earlier release stored the task without its tenant. No request has this one.
    #[serde(skip)]
    Unrecorded,
}

impl Tenant {
    /// Whether a request under `self` may reach a task of `tenant`.
    pub fn reaches(&self, tenant: &Self) -> bool {
        self == tenant || *tenant == Self::Unrecorded
    }
}
