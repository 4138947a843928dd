//! One connection, with the statements that it has prepared.

use std::collections::HashMap;
use std::error::Error as _;
use std::future::poll_fn;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_postgres::types::ToSql;
use tokio_postgres::{AsyncMessage, Client, Error, Statement};

use super::address::Address;
use super::values::{self, Parameter};
use crate::store::contract::Fault;
use crate::store::sql::driver::{Row, Trouble};

/// A database that takes longer over one statement is away.
const PATIENCE: Duration = Duration::from_secs(10);

const NOW: &str = "(date_part('epoch', statement_timestamp()) * 1000)::bigint";

/// A plan that was made for empty tables can be slow for full ones, so none is kept for longer.
const PLAN_LIFE: Duration = Duration::from_secs(10);

/// Every statement has an index, and should use it with one plan for all values. The server also
/// drops a statement that this side has stopped waiting for.
const SESSION: &str = "
    SET plan_cache_mode = force_generic_plan; SET jit = off;
    SET max_parallel_workers_per_gather = 0;
    SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_material = off;
    SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET default_transaction_isolation = 'read committed'; SET statement_timeout = '9s'";

pub struct Connection {
    pub client: Client,
    pub notices: mpsc::UnboundedReceiver<String>,
    prepared: HashMap<&'static str, (Statement, Instant)>,
    /// Dropping it closes the socket, also when the server no longer answers.
    _socket: JoinSet<()>,
}

impl Connection {
    pub async fn open(address: &Address) -> Result<Self, Error> {
        let (client, mut socket) = address.config.connect(address.tls.clone()).await?;
        let ((tells, notices), mut _socket) = (mpsc::unbounded_channel(), JoinSet::new());
        _socket.spawn(async move {
            while let Some(Ok(message)) = poll_fn(|context| socket.poll_message(context)).await {
                if let AsyncMessage::Notification(notice) = message {
                    drop(tells.send(notice.payload().to_owned()));
                }
            }
        });
        client.batch_execute(SESSION).await?;
        Ok(Self { client, notices, prepared: HashMap::new(), _socket })
    }

    pub async fn query(
        &mut self,
        sql: &'static str,
        parameters: &[Parameter<'_>],
    ) -> Result<Vec<Row>, Error> {
        if self.prepared.get(sql).is_none_or(|(_, planned)| planned.elapsed() > PLAN_LIFE) {
            let types = Vec::from_iter(parameters.iter().map(|(_, kind)| kind.clone()));
            let statement = self.client.prepare_typed(&sql.replace("{now}", NOW), &types).await?;
            self.prepared.insert(sql, (statement, Instant::now()));
        }
        let values = Vec::from_iter(parameters.iter().map(|it| &*it.0 as &(dyn ToSql + Sync)));
        let rows = self.client.query(&self.prepared[sql].0, &values).await?;
        Ok(rows.into_iter().map(values::row).collect())
    }

    /// In one transaction.
    pub async fn run_script(&self, statements: &str) -> Result<(), Error> {
        self.client.batch_execute(statements).await
    }
}

pub async fn in_time<T>(work: impl Future<Output = T>) -> Result<T, Trouble> {
    let silent = |_| Trouble::away(format!("no answer came in {PATIENCE:?}"));
    tokio::time::timeout(PATIENCE, work).await.map_err(silent)
}

/// Without the server's detail, which may quote a row.
pub fn trouble(error: Error) -> Trouble {
    let Some(refusal) = error.as_db_error() else {
        let source = error.source().map(|source| format!(": {source}")).unwrap_or_default();
        return Trouble::away(format!("{error}{source}"));
    };
    // The codes are those of the manual's appendix A.
    let fault = match refusal.code().code().as_bytes() {
        b"23505" => Fault::Stale,
        b"53100" => Fault::DiskFull,
        // The connection, the password, a standby, resources, a lock, a shutdown or the disk.
        [b'0' | b'2', b'8', ..] | b"25006" | [b'5', b'3' | b'5' | b'7' | b'8', ..] => Fault::Away,
        _ => Fault::Failed,
    };
    Trouble { fault, cause: refusal.message().to_owned() }
}
