//! The proxy for a URL, by curl's reading of the environment.
//!
//! Not ureq's reading: that takes one variable for both schemes, and no range in `NO_PROXY`.

use std::env;
use std::net::IpAddr;

use a2a_card_core::url::Url;
use ipnet::IpNet;
use ureq::Proxy;

/// The proxy, with the name of its variable. The error omits the value, which may hold a password.
type Choice = Result<Option<(String, Proxy)>, String>;

pub fn for_url(url: &Url) -> Choice {
    choose(url, |name| env::var(name).ok())
}

fn choose(url: &Url, read: impl Fn(&str) -> Option<String>) -> Choice {
    let variable = |lower_case: &str| {
        [lower_case.to_owned(), lower_case.to_ascii_uppercase()].into_iter().find_map(|name| {
            let value = read(&name).filter(|value| !value.trim().is_empty())?;
            Some((name, value))
        })
    };
    let is_exempt = |(_, list): (_, String)| list.split(',').any(|entry| covers(entry, url));
    if url.is_loopback() || variable("no_proxy").is_some_and(is_exempt) {
        return Ok(None);
    }
    let own = format!("{}_proxy", url.scheme.to_ascii_lowercase());
    let Some((name, value)) = variable(&own).or_else(|| variable("all_proxy")) else {
        return Ok(None);
    };
    match Proxy::new(value.trim()) {
        Ok(proxy) => Ok(Some((name, proxy))),
        Err(_) => Err(format!("{name} is not a proxy's URL, such as http://proxy.example:3128")),
    }
}

fn covers(entry: &str, url: &Url) -> bool {
    let entry = entry.trim().to_ascii_lowercase();
    let entry = entry.strip_suffix(&format!(":{}", url.effective_port())).unwrap_or(&entry);
    if entry == "*" {
        return true;
    }
    if let Ok(address) = url.host.trim_matches(['[', ']']).parse::<IpAddr>() {
        return entry.trim_matches(['[', ']']).parse() == Ok(address)
            || entry.parse::<IpNet>().is_ok_and(|range| range.contains(&address));
    }
    let domain = entry.trim_start_matches('*').trim_matches('.');
    let host = url.host.trim_end_matches('.').to_ascii_lowercase();
    host.strip_suffix(domain).is_some_and(|below| below.is_empty() || below.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_lists_those_that_go_direct() {
        let is_proxied = |url| {
            let read = |name: &str| match name {
                "HTTPS_PROXY" => Some("proxy.test:3128".into()),
                "NO_PROXY" => Some("a.test, b.test".into()),
                _ => None,
            };
            choose(&Url::parse(url).unwrap(), read).unwrap().is_some()
        };
        let urls = ["https://b.test", "https://c.test", "http://c.test", "https://[::1]"];
        assert_eq!(urls.map(is_proxied), [false, true, false, false]);
    }

    #[test]
    fn an_entry_covers_its_domain_or_range_alone() {
        for (url, covering, others) in [
            (
                "https://a.Corp.test",
                "*| corp.test|.corp.test|*.CORP.test|a.corp.test:443",
                "|.|orp.test|corp.test:80",
            ),
            ("http://192.0.2.7:81", "192.0.2.7|192.0.2.0/24|192.0.2.7:81", "2.7|192.0.3.0/24"),
            ("http://[2001:db8::1]", "2001:db8::1|[2001:db8::1]|2001:db8::/32", "::1|0.0.0.0/0"),
        ] {
            let url = Url::parse(url).unwrap();
            covering.split('|').for_each(|entry| assert!(covers(entry, &url), "{entry}"));
            others.split('|').for_each(|entry| assert!(!covers(entry, &url), "{entry}"));
        }
    }
}
