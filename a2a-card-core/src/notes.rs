//! What a conversion dropped or repaired.

#[derive(Default)]
pub struct Notes(Vec<(Action, String)>);

#[derive(Clone, Copy)]
pub enum Action {
    Repaired,
    Dropped,
    /// Callers may be turned away for want of what the card no longer says.
    DroppedAuthentication,
}

impl Notes {
    pub fn repaired(&mut self, pointer: &str, how: &str) {
        self.0.push((Action::Repaired, format!("{pointer}: {how}")));
    }

    pub fn dropped(&mut self, pointer: &str, why: &str) {
        let words = pointer.to_lowercase().replace("author", "");
        let is_authentication = words.contains("auth") || words.contains("security");
        let action =
            if is_authentication { Action::DroppedAuthentication } else { Action::Dropped };
        self.0.push((action, format!("{pointer}: {why}")));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Action, String)> {
        self.0.iter()
    }
}
