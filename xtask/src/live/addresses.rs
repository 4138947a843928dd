//! Whether a card from another host sends its callers to their own machine.

use a2a_card_core::json::Node;
use a2a_card_core::rules::catalog::LOCAL_URL;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::url::Url;

use super::verdict::Verdict;

const MOST_REPORTED: usize = 16;

/// `card` is in 1.0 form.
pub fn check(card: &Node) -> Vec<Verdict> {
    let interfaces = card.items_at("supportedInterfaces").iter();
    let mut addresses = Vec::from_iter(interfaces.filter_map(|interface| interface.text_at("url")));
    card.get("securitySchemes").inspect(|schemes| find_urls(schemes, &mut addresses));
    let fail = |address| {
        Verdict::failed(
            &LOCAL_URL,
            &format!(
                "the card came from another host, but names {}, where each caller finds itself",
                quoted(address)
            ),
            "put the public address on the card, as `CARD.at` does",
        )
    };
    addresses
        .into_iter()
        .filter(|address| is_loopback(address))
        .take(MOST_REPORTED)
        .map(fail)
        .collect()
}

fn find_urls<'a>(object: &'a Node, urls: &mut Vec<&'a str>) {
    for member in object.members().iter().filter(|member| member.key != "scopes") {
        urls.extend(member.node.text().filter(|_| member.key.ends_with("Url")));
        find_urls(&member.node, urls);
    }
}

fn is_loopback(address: &str) -> bool {
    // gRPC has `host:port`, `dns:host` and `dns://resolver/host`.
    let target =
        address.strip_prefix("dns:").and_then(|rest| rest.rsplit('/').next()).unwrap_or(address);
    let url = if target.contains("://") { target.to_owned() } else { format!("https://{target}") };
    Url::parse(&url).is_ok_and(|url| url.may_be_loopback())
}
