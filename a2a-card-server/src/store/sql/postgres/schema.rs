//! Makes or checks the tables.

use tokio_postgres::error::SqlState;
use tokio_postgres::{Client, Error};

use super::address::Address;
use super::connection::{Connection, trouble};
use crate::store::sql::error::{DatabaseError, check_format};

/// In the first schema of the search path alone, as a later one may hold another agent's.
const FIND: &str = "
    SELECT to_regclass(quote_ident(current_schema()) || '.a2a_format')::oid::bigint,
        current_setting('server_encoding')";

/// One transaction. Replicas that start together take turns, and all but the first fail.
const MAKE: &str =
    concat!("SELECT pg_advisory_xact_lock(hashtext('a2a_format'));\n", include_str!("tables.sql"));

/// As a write, so that a database that takes none is refused now.
const VERSION: &str = "UPDATE a2a_format SET version = version RETURNING version";

/// Gives the channel for this agent's notices.
pub async fn prepare(address: &Address) -> Result<(Connection, String), DatabaseError> {
    let connection = Connection::open(address).await.map_err(explain)?;
    let client = &connection.client;
    let table = match find(client).await? {
        Some(table) => table,
        None => {
            let made = client.batch_execute(MAKE).await;
            match find(client).await? {
                Some(table) => table,
                None => return Err(made.map_or_else(explain, |()| unusable("no table was made"))),
            }
        }
    };
    let version = client.query_one(VERSION, &[]).await.and_then(|row| row.try_get(0));
    check_format(version.map_err(explain)?)?;
    Ok((connection, format!("a2a_{table}")))
}

async fn find(client: &Client) -> Result<Option<i64>, DatabaseError> {
    let row = client.query_one(FIND, &[]).await.map_err(explain)?;
    match row.try_get(1).map_err(explain)? {
        "UTF8" | "SQL_ASCII" => row.try_get(0).map_err(explain),
        other => Err(DatabaseError::new(
            format!("the database's encoding is {other}, which cannot hold every caller's text"),
            "make a database with `ENCODING 'UTF8'`",
        )),
    }
}

pub fn unusable(cause: &str) -> DatabaseError {
    DatabaseError::new(
        format!("cannot use PostgreSQL: {cause}"),
        "check that it runs, and the URL's host, port, password, `sslmode` and `sslrootcert`",
    )
}

fn explain(error: Error) -> DatabaseError {
    let (code, cause) = (error.code().cloned(), trouble(error).cause);
    let help = match code {
        Some(SqlState::INVALID_PASSWORD | SqlState::INVALID_AUTHORIZATION_SPECIFICATION) => {
            "check the URL's user and password"
        }
        Some(SqlState::INVALID_CATALOG_NAME) => "make the database, or correct its name in the URL",
        Some(SqlState::INVALID_SCHEMA_NAME) => "make the schema that `search_path` names",
        Some(SqlState::INSUFFICIENT_PRIVILEGE) => {
            "let the user make and change tables in its schema"
        }
        Some(SqlState::READ_ONLY_SQL_TRANSACTION) => "connect to the primary, and allow writes",
        Some(SqlState::DUPLICATE_TABLE) => "give the agent a database or a schema of its own",
        Some(SqlState::DISK_FULL) => "make room on its disk",
        _ => return unusable(&cause),
    };
    DatabaseError::new(format!("cannot use PostgreSQL: {cause}"), help)
}
