//! One suite for every store: this program runs itself again on each database.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, fs, thread};

use a2a_card::server::{Database, Server};
use a2a_server::HttpPushSender;
use tokio::runtime::Runtime;

/// In such a run, `sqlite` or the URL of a PostgreSQL server.
const STORE: &str = "A2A_CARD_TEST_STORE";

/// Tests that choose their own store, or that are heavy and say little about one.
const RUN_ONCE: &[&str] = &[
    "kept::",
    "kills::",
    "formats::",
    "sqlite::",
    "building::",
    "signatures::",
    "would_cost_far_more",
    "cannot_grow_without_end",
    "a_thousand_streams",
    "a_lesson_shows",
    "left_behind",
    "far_behind",
    "take_every_thread",
    "translation_takes_over_the_limit",
];

pub trait Kept {
    /// With a new database of this run's kind, if it has one.
    fn kept(self) -> Self;
}

impl Kept for Server {
    fn kept(self) -> Self {
        // A paused clock would leap ahead whenever the test waited for a database.
        let before = tokio::time::Instant::now();
        thread::sleep(Duration::from_micros(1));
        if env::var_os(STORE).is_none() || before.elapsed().is_zero() {
            return self;
        }
        self.database(beside(async { Database::connect(&new_url().await).await.unwrap() }))
    }
}

/// Lets a function that is not `async` connect.
fn beside<T: Send>(work: impl Future<Output = T> + Send) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
    thread::scope(|scope| scope.spawn(|| RUNTIME.block_on(work)).join().unwrap())
}

/// Of an empty database: on PostgreSQL in that run, and otherwise on SQLite.
pub async fn new_url() -> String {
    match env::var(STORE) {
        Ok(server) if server != "sqlite" => new_schema(&server).await,
        _ => format!("sqlite://{}", new_path().display()),
    }
}

pub async fn new_schema(server: &str) -> String {
    let schema = new_name();
    execute(server, &format!("CREATE SCHEMA {schema}")).await;
    format!("{server}?options=-csearch_path%3D{schema}")
}

/// The files of earlier runs are removed once they are an hour old.
pub fn new_path() -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("databases");
        fs::create_dir_all(&folder).unwrap();
        for entry in fs::read_dir(&folder).unwrap().flatten() {
            let age = entry.metadata().ok().and_then(|it| it.modified().ok()?.elapsed().ok());
            if age > Some(Duration::from_secs(3600)) {
                drop(fs::remove_file(entry.path()));
            }
        }
        folder
    });
    FOLDER.join(new_name())
}

pub fn new_name() -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    format!("test_{now}_{}_{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed))
}

/// Runs statements as another program would. A query gives its first number.
pub async fn execute(url: &str, sql: &str) -> Option<i64> {
    if let Some(path) = url.strip_prefix("sqlite://") {
        let connection = rusqlite::Connection::open(path).unwrap();
        if sql.starts_with("SELECT") {
            return connection.query_row(sql, [], |row| row.get(0)).unwrap();
        }
        connection.execute_batch(sql).unwrap();
        return None;
    }
    let (client, socket) = tokio_postgres::connect(url, tokio_postgres::NoTls).await.unwrap();
    tokio::spawn(socket);
    client.simple_query(sql).await.unwrap().iter().find_map(|message| match message {
        tokio_postgres::SimpleQueryMessage::Row(row) => row.get(0)?.parse().ok(),
        _ => None,
    })
}

/// With the feature `push`, reqwest makes no client until rustls has a provider.
#[allow(deprecated, reason = "the other provider, aws-lc, takes minutes to compile")]
pub fn install_tls() {
    drop(rustls::crypto::ring::default_provider().install_default());
}

pub fn sender() -> HttpPushSender {
    install_tls();
    HttpPushSender::new(None)
}

fn run_suite(store: &str, skipped: &[&str]) {
    let mut suite = Command::new(env::current_exe().unwrap());
    suite.env(STORE, store).args(RUN_ONCE.iter().chain(skipped).flat_map(|name| ["--skip", name]));
    let output = suite.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{report}{}", String::from_utf8_lossy(&output.stderr));
    assert!(report.contains("test security::"), "{report}");
    println!("{report}");
}

#[test]
fn the_suite_passes_on_sqlite() {
    run_suite("sqlite", &["databases::"]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs PostgreSQL"]
fn the_suite_passes_on_postgres() {
    run_suite(&crate::cluster::Cluster::start().url(), &[]);
}
