use std::sync::{Arc, Mutex};

use a2a_card::client::{Client, ErrorKind};
use a2a_card::server::{Reply, Server};
use a2a_card::{manifest, skill};

#[derive(Default)]
struct StandIn {
    heard: Mutex<Vec<String>>,
}

/// Stands in for the agent that counts.
#[manifest(name = "Stand-in", interface(url = "https://numerals.example.com/rpc"), dispatch)]
impl StandIn {
    /// Counts to three.
    #[skill(tags = ["count"])]
    fn count(&self, text: &str) -> Result<Reply, &'static str> {
        self.heard.lock().unwrap().push(text.into());
        match text {
            "3" => Ok(Reply::text("I II III done")),
            "0" => Err("there is no zero"),
            _ => Ok(Reply::ask("How far?")),
        }
    }
}

async fn engraver(stand_in: Arc<StandIn>) -> Client {
    let numerals = Client::to(Server::new(StandIn::CARD).with(stand_in).build().unwrap());
    Client::to(crate::server(numerals.await.unwrap()).build().unwrap()).await.unwrap()
}

#[tokio::test]
async fn questions_are_passed_on_and_nothing_is_sent_twice() {
    let stand_in = Arc::new(StandIn::default());
    let engraver = engraver(stand_in.clone()).await;

    let mut answer = engraver.call("quote", "a dial").await.unwrap();
    for said in ["not far", "3"] {
        assert_eq!(answer.question(), Some("How far?"));
        answer = engraver.reply(&answer, said).await.unwrap();
    }
    assert_eq!(answer.text(), "I II III costs 240 cents");
    assert_eq!(*stand_in.heard.lock().unwrap(), ["a dial", "not far", "3"]);
}

#[tokio::test]
async fn the_other_agents_failure_is_for_the_log() {
    let error = engraver(Arc::default()).await.call("quote", "0").await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Failed);
    assert!(error.to_string().starts_with("the task failed: The skill failed."), "{error}");
}
