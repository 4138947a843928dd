//! Checks the headers that a card is served with.

use ureq::http::{StatusCode, header};

use super::verdict::Verdict;
use crate::io::http::{Call, MayVisit, Reply};

/// The spec says that a server should send these, so none of them fails a probe.
pub fn check(card: &Reply, may_visit: &MayVisit) -> Vec<Verdict> {
    let mut directives =
        card.headers.get_all(header::CACHE_CONTROL).iter().filter_map(|value| value.to_str().ok());
    let mut verdicts =
        vec![match directives.find(|value| value.to_ascii_lowercase().contains("max-age=")) {
            Some(value) => Verdict::Fine(format!("Cache-Control: {value}")),
            None => Verdict::Doubtful(
                "the card has no `Cache-Control: max-age`; `Endpoint` sends one".into(),
            ),
        }];
    verdicts.push(match card.header(header::ETAG) {
        None => Verdict::Doubtful("the card has no `ETag`; `Endpoint` sends one".into()),
        Some(etag) => match (Call { headers: &[("if-none-match", etag)], ..Call::get(&card.url) })
            .send(may_visit)
        {
            Ok(reply) if reply.status == StatusCode::NOT_MODIFIED => {
                Verdict::Fine(format!("ETag: {etag}, which gives 304 Not Modified"))
            }
            _ => Verdict::Doubtful(
                "the server does not answer its own `ETag` with 304 Not Modified".into(),
            ),
        },
    });
    if !card.header(header::CONTENT_TYPE).is_some_and(|value| value.contains("json")) {
        verdicts.push(Verdict::Doubtful("the card is not served as `application/json`".into()));
    }
    verdicts
}
