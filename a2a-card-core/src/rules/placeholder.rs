//! Finds the text of a template that nobody has filled in.

use super::catalog::PLACEHOLDER;
use super::checker::Checker;
use super::finding::quoted;
use super::schema::{Field, Kind};
use super::v1_0::{DESCRIPTION, EXAMPLES, NAME, ORGANIZATION, VERSION};
use crate::json::Node;
use crate::naming::folded;
use crate::url::Url;

/// In capitals only, as an agent for to-do lists may well be named `Todo`.
const REMINDERS: [&str; 4] = ["TODO", "TBD", "FIXME", "XXX"];

/// As [`folded`] spells them.
const FILLERS: [&str; 4] = ["changeme", "replaceme", "fillmein", "placeholder"];

/// How a template ends the part of a host that is the reader's own, which starts with `your`.
const OWN_HOSTS: [&str; 12] = [
    "domain", "host", "server", "service", "agent", "app", "company", "project", "url", "name",
    "id", "here",
];

impl Checker<'_> {
    /// `node` is the value of `field`, or an entry of it.
    #[inline]
    pub(super) fn placeholder(&mut self, text: &str, node: &Node, field: &Field) {
        let is_unfilled = match field.kind {
            Kind::Url | Kind::IconUrl | Kind::Endpoint(_) => is_unfilled_url(text),
            _ if field.key == DESCRIPTION.key => is_unfilled_sentence(text),
            // An example may show the form of a request, as `<parcel number>` does.
            _ if field.key == EXAMPLES.key => is_filler(text.trim()),
            Kind::Tags | Kind::SkillId => is_unfilled_value(text),
            _ => {
                [NAME.key, VERSION.key, ORGANIZATION.key].contains(&field.key)
                    && is_unfilled_value(text)
            }
        };
        if is_unfilled {
            let message = format!("{} has the placeholder {}", self.label(field), quoted(text));
            self.report(&PLACEHOLDER, node.place, &message, "write the real value");
        }
    }
}

#[inline]
fn is_unfilled_url(text: &str) -> bool {
    // A gRPC address has no scheme.
    let url = if text.contains("://") { text.to_owned() } else { format!("https://{text}") };
    let Ok(Url { host, path, .. }) = Url::parse(&url) else { return false };
    host.split('.').any(|label| is_own_host(label) || is_filler(label))
        || path.split('/').any(|segment| is_shouted(segment) || REMINDERS.contains(&segment))
}

/// `your-app` and `your-cloud-run-url` are placeholders, and `yourapples` is a name.
#[inline]
fn is_own_host(label: &str) -> bool {
    let label = label.to_ascii_lowercase();
    let last = label.strip_prefix("your").and_then(|rest| rest.rsplit(['-', '_']).next());
    last.is_some_and(|last| OWN_HOSTS.contains(&last))
}

#[inline]
fn is_unfilled_sentence(text: &str) -> bool {
    let sentence = text.trim().trim_end_matches(['.', '!']);
    let mut words =
        sentence.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
    let (first, second) = (words.next().unwrap_or_default(), words.next());
    let is_reminder = match second {
        None => REMINDERS.iter().any(|reminder| first.eq_ignore_ascii_case(reminder)),
        // As in `TODO lists for a team`.
        Some(second) => REMINDERS.contains(&first) && !second.starts_with("list"),
    };
    let lower_case = sentence.to_lowercase();
    is_reminder
        || is_unfilled_value(text)
        || lower_case.starts_with("lorem ipsum dolor")
        || (lower_case.starts_with("your ") && lower_case.ends_with("description here"))
}

#[inline]
fn is_unfilled_value(text: &str) -> bool {
    let text = text.trim();
    let is_between = |&(open, close): &(&str, &str)| {
        let name = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        name.is_some_and(|name| !name.contains(close))
    };
    is_filler(text) || [("<", ">"), ("{{", "}}"), ("${", "}")].iter().any(is_between)
}

#[inline]
fn is_filler(text: &str) -> bool {
    REMINDERS.contains(&text)
        || ["...", "…"].contains(&text)
        || is_shouted(text)
        || (text.is_ascii() && FILLERS.contains(&folded(text).as_str()))
}

/// Such as `YOUR_AGENT_NAME` or `URL_HERE`.
#[inline]
fn is_shouted(text: &str) -> bool {
    let is_in_name = |byte: u8| byte.is_ascii_uppercase() || b"_-0123456789".contains(&byte);
    text.bytes().all(is_in_name)
        && (["YOUR_", "YOUR-", "REPLACE_", "INSERT_"].iter().any(|start| text.starts_with(start))
            || text.ends_with("_HERE"))
}
