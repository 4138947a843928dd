//! The agent that most tests call.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use a2a_card::server::{Call, Caller, Credential, Reply, Server, Service};
use a2a_card::{manifest, skill};
use tokio::sync::Semaphore;

use crate::client::{Binding, Client};
use crate::kept::Kept as _;

pub struct Desk {
    pub runs: AtomicUsize,
    /// `wait` and `block` each take a permit.
    pub go: Semaphore,
    /// Gains a permit when the future of `wait` is dropped, or `block` ends.
    pub left: Semaphore,
}

struct Leaving<'a>(&'a Semaphore);

impl Drop for Leaving<'_> {
    fn drop(&mut self) {
        self.0.add_permits(1);
    }
}

/// Answers tests.
#[manifest(
    name = "Desk",
    interface(url = "https://desk.example/rpc"),
    interface(url = "https://desk.example/rest", protocol_binding = "HTTP+JSON"),
    interface(url = "https://desk.example/v0", protocol_version = "0.3"),
    capabilities(streaming),
    security_scheme(name = "key", api_key(location = "header", name = "X-Key")),
    security_scheme(
        name = "staff",
        oauth2(client_credentials(token_url = "https://id.example/token", scopes("open" = "Open")))
    ),
    dispatch
)]
impl Desk {
    /// Repeats the text.
    #[skill(tags = ["test"])]
    pub async fn echo(&self, text: &str) -> String {
        self.runs.fetch_add(1, Ordering::Relaxed);
        text.to_owned()
    }

    /// Asks until it hears `done`, and then tells the history.
    #[skill(tags = ["test"])]
    pub async fn chat(&self, call: &Call) -> Reply {
        match call.text() {
            "done" => {
                let turns = call.history().iter();
                let turns = turns.map(|turn| format!("{}:{} ", turn.is_from_caller(), turn.text()));
                Reply::text(String::from_iter(turns))
            }
            "wait" => Reply::text(self.wait(call).await),
            _ => Reply::ask("And?"),
        }
    }

    /// Waits for a permit.
    #[skill(tags = ["test"])]
    async fn wait(&self, call: &Call) -> &'static str {
        let _leaving = Leaving(&self.left);
        call.progress("waiting").await;
        self.go.acquire().await.unwrap().forget();
        "went"
    }

    /// Blocks until it has a permit.
    #[skill(tags = ["test"])]
    fn block(&self) -> &'static str {
        let _leaving = Leaving(&self.left);
        self.runs.fetch_add(1, Ordering::Relaxed);
        tokio::runtime::Handle::current().block_on(self.go.acquire()).unwrap().forget();
        "went"
    }

    /// Counts aloud, once it has a permit.
    #[skill(tags = ["test"])]
    async fn count(&self, up_to: usize, call: &Call) {
        self.go.acquire().await.unwrap().forget();
        for number in 0..up_to {
            match number % 2 {
                0 => call.append(format!("{number} ")).await,
                _ => call.progress(format!("{number} ")).await,
            }
            self.runs.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// Panics.
    #[skill(tags = ["test"])]
    async fn panic(&self) {
        panic!("the password is hunter2");
    }

    /// Panics where it may block.
    #[skill(tags = ["test"])]
    fn panic_blocking(&self) {
        panic!("the password is hunter2");
    }

    /// Asks first, for staff with a scope.
    #[skill(tags = ["test"], extended, security("staff" = ["open"]))]
    pub async fn open(&self, call: &Call) -> Reply {
        self.runs.fetch_add(1, Ordering::Relaxed);
        match call.history() {
            [] => Reply::ask("Sure?"),
            _ => Reply::text(call.caller().unwrap().id()),
        }
    }
}

/// A key is `secret-ID`, and a token `secret-ID` or `secret-ID+SCOPE`.
pub async fn identify(credential: Credential) -> Option<Caller> {
    assert_ne!(credential.secret(), "secret-panic", "the hook fails");
    let mut words = credential.secret().strip_prefix("secret-")?.split('+');
    Some(Caller::new(words.next()?).scopes(words))
}

pub fn desk() -> (Arc<Desk>, Server) {
    let desk = Arc::new(Desk { runs: 0.into(), go: Semaphore::new(0), left: Semaphore::new(0) });
    (desk.clone(), Server::new(Desk::CARD).with(desk).authenticate(identify))
}

pub fn ann(service: &Service, binding: Binding) -> Client {
    Client::new(service, binding).with("X-Key", "secret-ann")
}

/// A new server, and a caller with a key.
pub fn start(binding: Binding) -> (Arc<Desk>, Client) {
    let (desk, server) = desk();
    (desk, ann(&server.kept().build().unwrap(), binding))
}

impl Desk {
    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }
}
