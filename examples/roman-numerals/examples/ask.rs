//! Finds an agent by its card with the official Rust client, and asks it over each binding:
//! `cargo run -p roman-numerals --example ask -- http://127.0.0.1:8080 1994`.

use std::error::Error;

use a2a::{Message, Part, Role, SendMessageRequest, SendMessageResponse};
use a2a_client::A2AClientFactory;
use a2a_client::agent_card::AgentCardResolver;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [base_url, question] = arguments.as_slice() else {
        return Err("usage: ask BASE_URL QUESTION".into());
    };
    let card = AgentCardResolver::new(None).resolve(base_url).await?;
    for interface in &card.supported_interfaces {
        let binding = vec![interface.protocol_binding.clone()];
        let factory = A2AClientFactory::builder().preferred_bindings(binding).build();
        let (client, chosen) = factory.create_from_card_with_interface(&card).await?;
        let message = Message::new(Role::User, vec![Part::text(question)]);
        let request =
            SendMessageRequest { message, configuration: None, metadata: None, tenant: None };
        let SendMessageResponse::Message(reply) = client.send_message(&request).await? else {
            return Err("the agent started a task instead of answering".into());
        };
        println!("{} {}", chosen.protocol_binding, reply.text().unwrap_or_default());
    }
    Ok(())
}
