//! Edits a tree in place, keeping the order of what is not touched.

use super::node::{Member, Node, Value};

impl Node {
    pub fn object<const COUNT: usize>(members: [(&str, Node); COUNT]) -> Self {
        Value::Object(members.into_iter().map(|(key, node)| Member::new(key, node)).collect())
            .into()
    }

    pub fn members_mut(&mut self) -> &mut [Member] {
        match &mut self.value {
            Value::Object(members) => members,
            _ => &mut [],
        }
    }

    pub fn items_mut(&mut self) -> &mut [Node] {
        match &mut self.value {
            Value::List(items) => items,
            _ => &mut [],
        }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let member = self.members_mut().iter_mut().rfind(|member| member.key == key)?;
        Some(&mut member.node)
    }

    /// Removes `key` from an object.
    pub fn take(&mut self, key: &str) -> Option<Member> {
        let Value::Object(members) = &mut self.value else { return None };
        Some(members.remove(members.iter().rposition(|member| member.key == key)?))
    }

    /// Replaces the value of `key` in an object, or adds it last.
    pub fn set(&mut self, key: &str, node: Node) {
        if let Some(old) = self.get_mut(key) {
            *old = node;
        } else if let Value::Object(members) = &mut self.value {
            members.push(Member::new(key, node));
        }
    }

    /// Adds `member` to an object after the key `previous`, or first if there is none.
    pub fn insert_after(&mut self, previous: &str, member: Member) {
        if let Value::Object(members) = &mut self.value {
            let previous = members.iter().position(|member| member.key == previous);
            members.insert(previous.map_or(0, |index| index + 1), member);
        }
    }
}

impl From<Vec<Node>> for Node {
    fn from(items: Vec<Node>) -> Self {
        Value::List(items).into()
    }
}
