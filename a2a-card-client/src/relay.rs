//! A call from a handler, whose questions go on to the handler's own caller.

use a2a_card_server::Call;

use crate::agent::Agent;
use crate::answer::Answer;
use crate::error::Error;
use crate::request::{Purpose, Request};
use crate::task::Listeners;

impl Request<'_> {
    /// Makes this call from an `async` handler, and has that handler's caller answer each question
    /// of the other agent. It gives the last answer, which is never a question. It needs the
    /// feature `server`.
    ///
    /// It is made of [`Call::ask`] and [`Call::once`], so the handler runs again from the top after
    /// each question, and no message is sent again. Like a `once`, each relay in a handler needs a
    /// `name` of its own. The timeout and the listeners apply to each message.
    ///
    /// # Errors
    ///
    /// As for any call. The text names the other agent, so that a caller who reads it does not take
    /// it for yours.
    ///
    /// # Panics
    ///
    /// Where [`Call::ask`] does.
    pub async fn relay(mut self, call: &Call, name: impl AsRef<str>) -> Result<Answer, Error> {
        let (name, agent, timeout) = (name.as_ref(), self.agent.clone(), self.timeout);
        let mut listeners = std::mem::take(&mut self.listeners);
        let (mut request, mut step): (Request, _) = (self, name.to_owned());
        let mut replies = 0;
        loop {
            let mut sending = request.timeout(timeout);
            let Listeners { on_progress, on_piece, .. } = &mut listeners;
            sending.listeners.on_progress = on_progress.as_mut().map(|it| Box::new(it) as _);
            sending.listeners.on_piece = on_piece.as_mut().map(|it| Box::new(it) as _);
            let named = async { sending.await.map_err(|error| from(&agent, error)) };
            let answer = call.once(step, named).await?;
            let Some(question) = answer.question() else { return Ok(answer) };
            request = Request::new(&agent, Purpose::reply(&answer, call.ask(question).await));
            replies += 1;
            // Tasks that wait are stored with these names, so they must not change.
            step = format!("{name}, reply {replies}");
        }
    }
}

fn from(agent: &Agent, error: Error) -> Error {
    let name = agent.discovered().and_then(|found| found.card.0["name"].as_str());
    let other = name.map_or("another agent".into(), |name| format!("the agent `{name:.100}`"));
    error.kind().error(format!("in a call to {other}: {error}")).printable()
}
