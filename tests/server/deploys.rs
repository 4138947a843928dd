//! A task that waits while its handler is changed.

use a2a_card::server::{Call, Server};
use a2a_card::{manifest, skill};
use serde::Deserialize;
use serde_json::Value;

use crate::client::*;
use crate::databases::connect;
use crate::kept::new_url;

#[derive(Deserialize)]
struct Stay {
    nights: u8,
}

#[derive(Deserialize)]
struct Party {
    nights: u8,
    guests: u8,
}

/// Is the release before.
#[manifest(name = "Hotel", interface(url = "https://hotel.example/rpc"), dispatch)]
mod before {
    use super::*;

    /// Will ask one question fewer.
    #[skill(tags = ["test"])]
    async fn fewer(call: &Call) -> &'static str {
        call.append("Dear guest, ").await;
        call.ask::<String>("First?").await;
        call.ask::<String>("Second?").await;
        "never reached"
    }

    /// Will append before a question that was the second.
    #[skill(tags = ["test"])]
    async fn shifted(call: &Call) {
        call.ask::<String>("First?").await;
        call.append("terms").await;
        call.ask::<String>("Second?").await;
    }

    /// Will take one field more.
    #[skill(tags = ["test"])]
    async fn gains(stay: Stay, call: &Call) -> u8 {
        stay.nights + call.ask::<u8>("More?").await
    }

    /// Will take one field fewer, in its input and in an answer.
    #[skill(tags = ["test"])]
    async fn loses(party: Party, call: &Call) -> u8 {
        let more: Party = call.ask("More?").await;
        party.guests + more.nights + call.ask::<u8>("Still more?").await
    }

    /// Will take one parameter fewer.
    #[skill(tags = ["test"])]
    async fn fields(a: u8, b: u8, c: u8, call: &Call) -> u8 {
        a + b + c + call.ask::<u8>("More?").await
    }

    /// Will reword its first question.
    #[skill(tags = ["test"])]
    async fn reworded(call: &Call) -> String {
        call.append("Menu. ").await;
        let dish: String = call.ask("Dish?").await;
        let order = call.once("order", async { dish.clone() }).await;
        format!("{dish} {order} {}", call.ask::<String>("Drink?").await)
    }

    /// Will reword a question whose answer it appends.
    #[skill(tags = ["test"])]
    async fn echoed(call: &Call) -> String {
        call.append(call.ask::<String>("Dish?").await).await;
        call.ask("Drink?").await
    }

    /// Will store another type.
    #[skill(tags = ["test"])]
    async fn retyped(call: &Call) -> u8 {
        call.once("room", async { 7 }).await + call.ask::<u8>("More?").await
    }

    /// Will be gone.
    #[skill(tags = ["test"])]
    async fn gone(call: &Call) -> String {
        call.ask("First?").await
    }
}

/// Is the release after.
#[manifest(name = "Hotel", interface(url = "https://hotel.example/rpc"), dispatch)]
mod after {
    use super::*;

    /// Asks one question fewer.
    #[skill(tags = ["test"])]
    async fn fewer(call: &Call) -> &'static str {
        call.append("Dear guest, ").await;
        if call.ask::<String>("First?").await == "append" {
            call.append("your room is ").await;
        }
        "booked"
    }

    /// Has lost its first question.
    #[skill(tags = ["test"])]
    async fn shifted(call: &Call) {
        call.append("terms").await;
        call.ask::<String>("Second?").await;
    }

    /// Takes one field more.
    #[skill(tags = ["test"])]
    async fn gains(party: Party, call: &Call) -> u8 {
        party.nights + call.ask::<u8>("More?").await
    }

    /// Takes one field fewer.
    #[skill(tags = ["test"])]
    async fn loses(stay: Stay, call: &Call) -> u8 {
        let more: Stay = call.ask("More?").await;
        stay.nights + more.nights + call.ask::<u8>("Still more?").await
    }

    /// Takes one parameter fewer.
    #[skill(tags = ["test"])]
    async fn fields(a: u8, b: u8, call: &Call) -> u8 {
        a + b + call.ask::<u8>("More?").await
    }

    /// Has reworded its first question.
    #[skill(tags = ["test"])]
    async fn reworded(call: &Call) -> String {
        call.append("Menu. ").await;
        let dish: String = call.ask("Which dish?").await;
        let order = call.once("order", async { dish.clone() }).await;
        format!("{dish} {order} {}", call.ask::<String>("Drink?").await)
    }

    /// Has reworded a question whose answer it appends.
    #[skill(tags = ["test"])]
    async fn echoed(call: &Call) -> String {
        call.append(call.ask::<String>("Which dish?").await).await;
        call.ask("Drink?").await
    }

    /// Stores another type.
    #[skill(tags = ["test"])]
    async fn retyped(call: &Call) -> String {
        call.once("room", async { String::new() }).await + &call.ask::<String>("More?").await
    }
}

/// The task after its input and some answers have gone to one release, and the rest to the next.
async fn across(skill: &str, input: &str, earlier: &[&str], later: &[&str]) -> Value {
    let url = new_url().await;
    let start = async |card| {
        let server = Server::new(card).database(connect(&url).await);
        Client::new(&server.build().unwrap(), Binding::Rpc)
    };
    let (old, new) = (start(before::CARD).await, start(after::CARD).await);
    let mut task = old.ask(skill, input).await;
    for (client, answers) in [(old, earlier), (new, later)] {
        for answer in answers {
            task = client.send(continuing(&task, answer)).await.unwrap();
        }
    }
    task
}

#[track_caller]
fn assert_changed(task: &Value) {
    let why = task["status"]["message"]["parts"][0]["text"].as_str().unwrap_or_default();
    assert!(state(task) == "failed" && why.starts_with("The agent changed"), "{task}");
}

#[track_caller]
fn whole_answer(task: &Value) -> String {
    assert_eq!(state(task), "completed", "{task}");
    let artifacts = task["artifacts"].as_array().unwrap().iter();
    artifacts.map(|artifact| artifact["parts"][0]["text"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn with_one_question_fewer_the_answer_is_whole_or_the_task_fails() {
    assert_changed(&across("fewer", "", &["append"], &["b"]).await);
    assert_eq!(whole_answer(&across("fewer", "", &["a"], &["b"]).await), "Dear guest, booked");
    assert_changed(&across("shifted", "", &[], &["a"]).await);
}

#[tokio::test]
async fn a_task_fails_if_its_input_its_value_or_its_skill_is_no_longer_known() {
    assert_changed(&across("gains", r#"{"nights": 1}"#, &[], &["1"]).await);
    assert_changed(&across("retyped", "", &[], &["1"]).await);
    assert_changed(&across("gone", "", &[], &["a"]).await);
}

#[tokio::test]
async fn what_is_stored_is_not_read_strictly() {
    let party = r#"{"nights": 1, "guests": 2}"#;
    assert_eq!(whole_answer(&across("loses", party, &[party], &["5"]).await), "7");
    let fields = r#"{"a": 1, "b": 2, "c": 3}"#;
    assert_eq!(whole_answer(&across("fields", fields, &[], &["5"]).await), "8");
}

#[tokio::test]
async fn a_reworded_question_is_asked_again_unless_its_answer_was_used() {
    assert_changed(&across("echoed", "", &["soup"], &["tea"]).await);
    assert_changed(&across("reworded", "", &["soup"], &["tea"]).await);
    let asked_again = across("reworded", "", &[], &["soup", "stew", "tea"]).await;
    assert_eq!(whole_answer(&asked_again), "Menu. stew stew tea");
}
