//! The earlier tasks of a context, as a handler reads them.

use std::sync::Arc;

use crate::record::{Origin, Record};
use crate::skills::turn::Turn;
use crate::store::{Page, Query, Store, Whose};

const MOST_TURNS: usize = 100;

/// `None` if the store fails. It is read by the page, so very large tasks give fewer turns.
pub async fn read(store: Arc<dyn Store>, task: Arc<Origin>) -> Option<Vec<Turn>> {
    let all = Query::all(Whose::Exactly(&task.owner), MOST_TURNS);
    let query = Query { tenant: &task.tenant, context_id: Some(&task.context_id), ..all };
    let Page { mut records, has_more, .. } = store.list(&query).await.ok()?;
    // This task has taken room on the page.
    if let Some(last) = records.last().cloned().filter(|_| has_more)
        && records.iter().any(|record| record.origin.id == task.id)
        && records.len() < MOST_TURNS
    {
        let before = Some((last.status.at, &*last.origin.id));
        records.extend(store.list(&Query { before, ..query }).await.ok()?.records);
    }
    let others = records.iter().filter(|record| record.origin.id != task.id);
    let newest_first = others.flat_map(|record| turns(record).into_iter().rev());
    let mut turns = Vec::from_iter(newest_first.take(MOST_TURNS));
    turns.reverse();
    Some(turns)
}

/// Its messages, its answers, and the question that it waits on.
fn turns(record: &Record) -> Vec<Turn> {
    let answers = record.task(0, true).artifacts.into_iter().flatten();
    let answers = answers.map(|answer| Turn::new(&answer.parts, false));
    let question = record.status.message.iter().filter(|_| record.is_waiting()).map(Turn::of);
    record.history.iter().map(Turn::of).chain(answers).chain(question).collect()
}
