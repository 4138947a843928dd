//! `card probe`

use a2a_card_core::url::Url;
use clap::Args;

use super::flags::Limits;
use crate::cards::judge;
use crate::io::document::Document;
use crate::io::failure::{Outcome, fail_if};
use crate::io::report::{self, Format};
use crate::io::{http, terminal};
use crate::live::verdict::Verdict;
use crate::live::{caching, interfaces};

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

impl Probe {
    pub fn run(self) -> Outcome {
        let typed = std::iter::once(&self.url).chain(&self.allow_origin);
        let origins = typed.map(|origin| http::parse_typed(origin)).collect::<Outcome<Vec<_>>>()?;
        let may_visit = |url: &Url| origins.iter().any(|origin| origin.same_origin(url));

        let card_url = http::card_url(&self.url)?;
        let reply = http::fetch(&card_url, &may_visit)?;
        let document = Document::fetched(&card_url, &reply);
        let card = document.card()?;
        let judged = judge::served(&document.root, None, self.limits.options(&document));
        let mut verdicts = vec![if judged.errors > 0 {
            Verdict::Failed(format!("the card at {card_url} has errors"))
        } else {
            Verdict::Fine(format!("the card at {card_url} is valid"))
        }];
        report::result(&document, &judged, Format::Human, &mut Vec::new())?;
        verdicts.extend(caching::check(&reply, &may_visit));
        verdicts.extend(interfaces::check(card, &may_visit));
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
