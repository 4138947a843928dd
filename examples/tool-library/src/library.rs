//! The skills and their state. None of them checks a credential or a scope: the card does.

use std::collections::BTreeMap;
use std::sync::Mutex;

use a2a_card::server::{Call, Caller};
use a2a_card::{manifest, skill};
use serde::Serialize;

pub struct Library {
    /// Each tool, and the member who has it.
    tools: Mutex<BTreeMap<String, Option<String>>>,
}

#[derive(Serialize)]
struct Loan {
    tool: String,
    member: String,
    days: u8,
}

/// Lists a neighbourhood's tools, lends them to its members and takes them back.
#[manifest(
    name = "Tool Library",
    interface(url = "https://tools.example.org/rpc"),
    interface(url = "https://tools.example.org/v0", protocol_version = "0.3"),
    security_scheme(
        name = "member",
        oauth2(client_credentials(
            token_url = "https://id.example.org/token",
            scopes("tools:borrow" = "Borrow and return tools", "tools:stock" = "Add tools"),
        ))
    ),
    dispatch
)]
impl Library {
    pub fn new(tools: &[&str]) -> Self {
        Self { tools: Mutex::new(tools.iter().map(|&tool| (tool.into(), None)).collect()) }
    }

    /// Lists the tools that are on the shelf.
    #[skill(tags = ["tools", "available"], examples = ["What can I borrow?"])]
    pub fn shelf(&self) -> String {
        let tools = self.tools.lock().unwrap();
        let free = tools.iter().filter(|(_, member)| member.is_none());
        Vec::from_iter(free.map(|(tool, _)| tool.as_str())).join(", ")
    }

    /// Lends a tool, for a week unless the days are given.
    #[skill(
        tags = ["tools", "borrow"],
        examples = [r#"{"tool": "drill", "days": 2}"#],
        input_modes = ["application/json"],
        output_modes = ["application/json"],
        security("member" = ["tools:borrow"]),
    )]
    fn borrow(&self, tool: String, days: Option<u8>, call: &Call) -> Result<Loan, String> {
        let member = call.caller().map_or("", Caller::id).to_owned();
        match self.tools.lock().unwrap().get_mut(&tool) {
            Some(holder @ None) => *holder = Some(member.clone()),
            _ => return Err(format!("the {tool} is not on the shelf")),
        }
        Ok(Loan { tool, member, days: days.unwrap_or(7) })
    }

    /// Takes back a tool that the caller has.
    #[skill(tags = ["tools", "return"], examples = ["drill"], security("member" = ["tools:borrow"]))]
    fn give_back(&self, tool: &str, call: &Call) -> Result<String, String> {
        match self.tools.lock().unwrap().get_mut(tool) {
            Some(holder) if holder.as_deref() == call.caller().map(Caller::id) => *holder = None,
            _ => return Err(format!("you do not have the {tool}")),
        }
        Ok(format!("the {tool} is back"))
    }

    /// Adds a tool to the shelf.
    #[skill(tags = ["tools", "stock"], examples = ["saw"], extended, security("member" = ["tools:stock"]))]
    fn stock(&self, tool: &str) -> String {
        self.tools.lock().unwrap().entry(tool.into()).or_default();
        format!("the {tool} is stocked")
    }
}
