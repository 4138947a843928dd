//! `card probe`: checks that a running agent does what its card says.

mod caching;
mod interface;

use a2a_card_core::Finding;
use a2a_card_core::json::{Node, Value};
use a2a_card_core::url::Url;
use clap::Args;

use crate::convert::{Notes, lift};
use crate::failure::{Outcome, fail_if};
use crate::input::Document;
use crate::report::{self, Format};
use crate::validate::{self, Limits};
use crate::{http, terminal};
use interface::Interface;

/// Each may take the whole time limit, so a card may not ask for any number of calls.
const MOST_INTERFACES: usize = 16;

/// Check that a running agent does what its card says
#[derive(Args)]
pub struct Probe {
    /// The agent's base URL, or its card's
    url: String,
    /// Also call this origin, such as https://rpc.example.com; repeatable
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    #[command(flatten)]
    limits: Limits,
}

/// The result of one check.
enum Verdict {
    Fine(String),
    Doubtful(String),
    Failed(String),
    Skipped(String),
}

type MayVisit<'a> = dyn Fn(&Url) -> bool + 'a;

impl Probe {
    pub fn run(self) -> Outcome {
        let typed = std::iter::once(&self.url).chain(&self.allow_origin);
        let origins = typed.map(|origin| http::parse_typed(origin)).collect::<Outcome<Vec<_>>>()?;
        let may_visit = |url: &Url| origins.iter().any(|origin| origin.same_origin(url));

        let card_url = http::card_url(&self.url)?;
        let reply = http::fetch(&card_url, &may_visit)?;
        let document = Document::fetched(&card_url, &reply);
        let mut card = document.card()?.clone();
        let findings = validate::judge(&document, None, &self.limits.options(&document));
        let mut verdicts = vec![if findings.iter().any(Finding::is_error) {
            Verdict::Failed(format!("the card at {card_url} has errors"))
        } else {
            Verdict::Fine(format!("the card at {card_url} is valid"))
        }];
        report::result(&document, findings, Format::Human, &mut Vec::new())?;
        verdicts.extend(caching::check(&reply, &may_visit));

        lift(&mut card, &mut Notes::default());
        verdicts.extend(call_interfaces(&card, &may_visit));
        for verdict in &verdicts {
            terminal::line(&match verdict {
                Verdict::Fine(what) => format!("     ok  {what}"),
                Verdict::Doubtful(what) => format!("warning  {what}"),
                Verdict::Failed(what) => format!(" failed  {what}"),
                Verdict::Skipped(what) => format!("skipped  {what}"),
            })?;
        }
        fail_if(verdicts.iter().any(|verdict| matches!(verdict, Verdict::Failed(_))))
    }
}

fn call_interfaces(card: &Node, may_visit: &MayVisit) -> Vec<Verdict> {
    let flag =
        card.get("capabilities").and_then(|capabilities| capabilities.get("extendedAgentCard"));
    let has_extended_card = flag.is_some_and(|flag| matches!(flag.value, Value::Bool(true)));
    let listed = card.items_at("supportedInterfaces");
    let mut verdicts = Vec::new();
    for interface in listed.iter().take(MOST_INTERFACES) {
        let interface = Interface::new(interface, may_visit);
        let liveness = interface.check_is_live();
        let is_live = matches!(liveness, Verdict::Fine(_) | Verdict::Doubtful(_));
        verdicts.push(liveness);
        if has_extended_card && is_live {
            verdicts.push(interface.check_guards_extended_card());
        }
    }
    if listed.len() > MOST_INTERFACES {
        verdicts
            .push(Verdict::Skipped(format!("the interfaces after the first {MOST_INTERFACES}")));
    }
    if verdicts.iter().all(|verdict| matches!(verdict, Verdict::Skipped(_))) {
        verdicts.push(Verdict::Doubtful(
            "no interface was called; if they should be on this server, move the card with `CARD.at`".into(),
        ));
    }
    verdicts
}
