//! Finds the agent by its card with the official Rust client. Over each binding it asks, answers a
//! question back, streams and cancels:
//! `cargo run -p roman-numerals --example ask -- http://127.0.0.1:8080 1994`.

use std::error::Error;

use a2a::{
    CancelTaskRequest, Message, Part, Role, SendMessageRequest, SendMessageResponse,
    StreamResponse, Task,
};
use a2a_client::A2AClientFactory;
use a2a_client::agent_card::AgentCardResolver;
use futures::TryStreamExt;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [base_url, question] = arguments.as_slice() else {
        return Err("usage: ask BASE_URL QUESTION".into());
    };
    // Built beside a2a-card's feature `push`, the client's reqwest has TLS and wants a provider.
    #[allow(deprecated, reason = "the other provider, aws-lc, takes minutes to compile")]
    drop(rustls::crypto::ring::default_provider().install_default());
    let card = AgentCardResolver::new(None).resolve(base_url).await?;
    for binding in ["JSONRPC", "HTTP+JSON"] {
        let factory = A2AClientFactory::builder().preferred_bindings(vec![binding.into()]).build();
        let (client, chosen) = factory.create_from_card_with_interface(&card).await?;
        let mut heard = vec![chosen.protocol_binding.clone()];

        let answered = task(client.send_message(&request(question, None)).await?)?;
        heard.extend(answered.artifacts.iter().flatten().map(|artifact| text(&artifact.parts)));

        let asking = task(client.send_message(&request("count", None)).await?)?;
        heard.extend(asking.status.message.map(|question| text(&question.parts)));
        let mut events = client.send_streaming_message(&request("2", Some(asking.id))).await?;
        while let Some(event) = events.try_next().await? {
            if let StreamResponse::ArtifactUpdate(update) = event {
                heard.push(text(&update.artifact.parts));
            }
        }

        let mut events = client.send_streaming_message(&request("count to 3999", None)).await?;
        while let Some(event) = events.try_next().await? {
            match event {
                StreamResponse::Task(Task { id, .. }) => {
                    client
                        .cancel_task(&CancelTaskRequest { id, metadata: None, tenant: None })
                        .await?;
                }
                StreamResponse::StatusUpdate(update) => {
                    heard.push(format!("{:?}", update.status.state).to_lowercase());
                }
                _ => {}
            }
        }
        println!("{}", heard.join("|"));
    }
    Ok(())
}

fn request(text: &str, task_id: Option<String>) -> SendMessageRequest {
    let message = Message { task_id, ..Message::new(Role::User, vec![Part::text(text)]) };
    SendMessageRequest { message, configuration: None, metadata: None, tenant: None }
}

fn task(response: SendMessageResponse) -> Result<Task, &'static str> {
    match response {
        SendMessageResponse::Task(task) => Ok(task),
        SendMessageResponse::Message(_) => Err("the agent answered without a task"),
    }
}

fn text(parts: &[Part]) -> String {
    parts.iter().filter_map(Part::as_text).collect()
}
