//! Hands the SDK's requests to the skills.

use a2a::{A2AError, Message, Part, Role, StreamResponse};
use a2a_server::{AgentExecutor, ExecutorContext, ServiceParams};
use futures::stream::{self, BoxStream};
use subtle::ConstantTimeEq;

use crate::agent::Scribe;

type Events = BoxStream<'static, Result<StreamResponse, A2AError>>;

/// The bearer token of the `staff` scheme. Without one, nobody is staff.
#[derive(Clone)]
pub struct Staff(pub Option<String>);

impl Staff {
    pub fn admits(&self, request: &ServiceParams) -> bool {
        let header = request.get("authorization").and_then(|values| values.first());
        match (header.and_then(|header| header.split_once(' ')), &self.0) {
            (Some((scheme, given)), Some(token)) if scheme.eq_ignore_ascii_case("bearer") => {
                given.as_bytes().ct_eq(token.as_bytes()).into()
            }
            _ => false,
        }
    }
}

pub struct Executor(pub Staff);

impl AgentExecutor for Executor {
    fn execute(&self, context: ExecutorContext) -> Events {
        let request = context.message.as_ref().and_then(Message::text).unwrap_or_default();
        let answer = Scribe.answer(request, self.0.admits(&context.service_params));
        let mut reply = Message::new(Role::Agent, vec![Part::text(answer)]);
        reply.context_id = Some(context.context_id);
        Box::pin(stream::iter([Ok(StreamResponse::Message(reply))]))
    }

    fn cancel(&self, context: ExecutorContext) -> Events {
        // Every answer is immediate, so there is never anything to cancel.
        Box::pin(stream::iter([Err(A2AError::task_not_cancelable(&context.task_id))]))
    }
}
