//! Drives the client for test_client.py: `caller URL STEPS`. It prints each step's outcome as JSON.

use a2a_card::client::{Answer, Client, Error};
use serde::Deserialize;
use serde_json::{Value, json};

/// `reply`, `follow` and `cancel` act on the last answer.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    Credential(String, String),
    Call(String, Value),
    Upload(String, String),
    Say(String),
    Reply(Value),
    Follow,
    Task(String),
    Cancel,
}

async fn take(step: Step, client: &mut Client, last: &mut Option<Answer>) -> Result<Value, Error> {
    let answer = || last.as_ref().expect("an earlier step gives an answer");
    let request = match step {
        Step::Credential(scheme, secret) => {
            *client = client.credential(scheme, secret);
            return Ok(json!({}));
        }
        Step::Cancel => return client.cancel(answer().task_id()).await.map(|()| json!({})),
        Step::Call(skill, input) => client.call(skill, &input),
        Step::Upload(skill, text) => client.call(skill, "").file("a.txt", "text/plain", text),
        Step::Say(text) => client.say(text),
        Step::Reply(input) => client.reply(answer(), &input),
        Step::Follow => client.task(answer().task_id()),
        Step::Task(id) => client.task(id),
    };
    let (mut pieces, mut progress) = (Vec::new(), Vec::new());
    let request = request.on_piece(|text| pieces.push(text.to_owned()));
    let answer = last.insert(request.on_progress(|text| progress.push(text.to_owned())).await?);
    let files = answer.files().iter().filter_map(|file| file.bytes());
    Ok(json!({
        "text": answer.text(),
        "integer": answer.json::<u64>().ok(),
        "files": Vec::from_iter(files.map(String::from_utf8_lossy)),
        "question": answer.question(),
        "has_task": !answer.task_id().is_empty(),
        "pieces": pieces,
        "progress": progress,
    }))
}

fn print(outcome: Result<Value, Error>) {
    let failure = |error: Error| json!({"kind": error.kind(), "error": error.to_string()});
    println!("{}", outcome.unwrap_or_else(failure));
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [url, steps] = &arguments[..] else { return Err("usage: caller URL STEPS".into()) };
    match Client::connect(url).await {
        Err(error) => print(Err(error)),
        Ok(mut client) => {
            let mut last = None;
            for step in serde_json::from_str::<Vec<Step>>(steps)? {
                print(take(step, &mut client, &mut last).await);
            }
        }
    }
    Ok(())
}
