//! A task's owner and skill, and how a user's store holds them. ARCHITECTURE.md gives the format.

use std::collections::HashMap;

use a2a::Task;
use serde::Deserialize as _;
use serde_json::json;

use crate::security::Owner;

const KEY: &str = "a2a-card";
const VERSION: &str = "1";

pub struct Stamp {
    pub owner: Owner,
    pub skill_id: String,
}

impl Stamp {
    /// `None` for a task that no `Server` made, which is then nobody's.
    pub fn of(task: &Task) -> Option<Self> {
        let stamp = task.metadata.as_ref()?.get(KEY).filter(|stamp| stamp["version"] == VERSION)?;
        let owner = Owner::new(Vec::deserialize(&stamp["owner"]).ok()?);
        Some(Self { owner, skill_id: stamp["skill"].as_str()?.to_owned() })
    }

    pub(super) fn put(&self, task: &mut Task) {
        let stamp =
            json!({"version": VERSION, "skill": self.skill_id, "owner": self.owner.pairs()});
        task.metadata.get_or_insert_with(HashMap::new).insert(KEY.into(), stamp);
    }

    pub(super) fn remove(task: &mut Task) {
        task.metadata.take_if(|metadata| {
            metadata.remove(KEY);
            metadata.is_empty()
        });
    }
}
