//! Documents that a server gives.

use a2a_card_core::url::Url;

use super::document::Document;
use super::failure::Outcome;
use super::http::{self, Reply};

impl Document {
    /// The card that `typed` stands for.
    pub(super) fn fetch_card(typed: &str) -> Outcome<Self> {
        Self::fetch(&http::card_url(typed)?)
    }

    pub(super) fn fetch(url: &str) -> Outcome<Self> {
        Ok(Self::fetched(url, &http::fetch(url, &|_| true)?))
    }

    pub fn fetched(url: &str, reply: &Reply) -> Self {
        let is_loopback = |url| Url::parse(url).is_ok_and(|url| url.is_loopback());
        Self {
            is_fetched: true,
            is_local: is_loopback(url) && is_loopback(&reply.url),
            ..Self::new(url, &reply.body)
        }
    }
}
