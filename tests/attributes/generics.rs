//! Generics, traits and other attribute macros.

use std::fmt::Display;
use std::sync::Arc;

use a2a_card::{manifest, skill};

use crate::ids;

/// A store.
pub struct Store<'a, T, const N: usize>(pub &'a [T; N]);

/// A store.
#[manifest(name = "Desk", interface(url = "https://a.example"), card = STORE_CARD, skills(show))]
impl<'a, T: Display, const N: usize> Store<'a, T, N>
where
    T: for<'b> PartialEq<&'b str>,
{
    /// Finds.
    #[skill(tags = ["a"])]
    pub fn find<F: Fn(&T) -> bool>(&self, wanted: F) -> Option<&'a T> {
        self.0.iter().find(|item| wanted(item))
    }

    /// Has braces in its signature.
    #[skill(tags = ["a"])]
    #[must_use]
    pub const fn pair(&self) -> Option<Store<'a, T, { 1 + 1 }>> {
        None
    }
}

/// Shows.
#[skill(tags = ["a"])]
pub fn show<T>(value: &T) -> String
where
    T: Display,
{
    value.to_string()
}

/// A shelf.
#[manifest(name = "Desk", interface(url = "https://a.example"), skills(show))]
pub struct Shelf<T: Display = u8>(pub T)
where
    T: Copy;

/// Tracks.
#[async_trait::async_trait]
pub trait Track {
    /// Tracks.
    async fn track(&self) -> u8;
}

/// Has the manifest above `async_trait`.
pub struct Above;

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"))]
#[async_trait::async_trait]
impl Track for Above {
    /// Tracks.
    #[skill(tags = ["a"])]
    #[tracing::instrument(skip(self))]
    async fn track(&self) -> u8 {
        1
    }
}

/// Has it below.
pub struct Below;

/// A desk.
#[async_trait::async_trait]
#[manifest(name = "Desk", interface(url = "https://a.example"), skills(Above::track))]
impl Track for Below {
    /// Traces.
    #[tracing::instrument(skip(self))]
    #[skill(id = "trace", tags = ["a"])]
    async fn track(&self) -> u8 {
        2
    }
}

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"), card = SHARED_CARD, skills(before, after))]
#[async_trait::async_trait]
impl<T: Track + Send + Sync> Track for Arc<T> {
    /// Tracks.
    #[skill(tags = ["a"])]
    async fn track(&self) -> u8 {
        T::track(self).await
    }
}

/// Is traced.
#[tracing::instrument]
#[skill(tags = ["a"])]
pub async fn before(parcel: u8) {}

/// Is traced.
#[skill(tags = ["a"])]
#[tracing::instrument]
pub async fn after(parcel: u8) {}

#[test]
fn generic_impls_and_types_have_cards() {
    assert_eq!(ids(STORE_CARD), ["find", "pair", "show"]);
    assert_eq!(Store::<String, 1>::FIND_SKILL.id(), "find");
    assert_eq!(ids(Shelf::<u8>::CARD), ["show"]);
}

#[tokio::test]
async fn trait_impls_have_cards_and_keep_their_methods() {
    assert_eq!(ids(Above::CARD), ["track"]);
    assert_eq!(ids(Below::CARD), ["trace", "track"]);
    assert_eq!(ids(SHARED_CARD), ["track", "before", "after"]);
    assert_eq!((Above.track().await, Arc::new(Below).track().await), (1, 2));
}
