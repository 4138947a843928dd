//! Three replicas, as real processes, are killed, frozen and stopped while callers retry.
//!
//! `KILLS` sets how many times, `SEED` what happens when, and `LEASE_SECONDS` the lease.

mod callers;
mod checks;
mod replica;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, fs};

use futures_util::future::join_all;
use proptest::prelude::Rng as _;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use self::callers::Callers;
use self::checks::{Blow, Records};
use self::replica::{Replica, now};
use crate::cluster::Cluster;
use crate::kept::new_path;

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn lease() -> Duration {
    Duration::from_secs(setting("LEASE_SECONDS", 3))
}

/// A stream of numbers for each actor, so that none depends on another's timing.
fn dice(actor: u64) -> impl FnMut(u64) -> u64 {
    let seed = [setting("SEED", 1), actor, 0, 0].map(u64::to_le_bytes);
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, seed.as_flattened());
    move |below| random.next_u64() % below
}

#[tokio::test]
async fn nothing_is_lost_or_done_twice_on_sqlite() {
    replica::serve_if_asked(lease()).await;
    run(&format!("sqlite://{}", new_path().display()), None).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn nothing_is_lost_or_done_twice_on_postgres() {
    let cluster = Arc::new(Cluster::start());
    run(&cluster.url(), Some(cluster)).await;
}

async fn run(url: &str, cluster: Option<Arc<Cluster>>) {
    let (kills, journal) = (setting("KILLS", 9).div_ceil(3), new_path());
    fs::write(&journal, "").unwrap();
    let (callers, blows) = (Callers::new().await, Mutex::new(Vec::new()));
    let start = async |place: usize| {
        let replica = Replica::start(url, &journal).await;
        callers.ports[place].store(replica.port, Ordering::Relaxed);
        replica
    };
    let torment = async |place: usize| {
        let (mut roll, mut replica) = (dice(place as u64), start(place).await);
        for round in 0..kills {
            sleep(Duration::from_millis(500 + roll(2500))).await;
            // Even the shortest run has each kind.
            let kind = if round == 0 { place } else { roll(3) as usize };
            let (signal, process, at) = (["KILL", "STOP", "TERM"][kind], replica.id(), now());
            replica.signal(signal);
            let mut woke_late = None;
            if signal == "STOP" {
                let is_long = round == 0 || roll(2) == 0;
                sleep(if is_long { lease() * 2 } else { lease() / 4 }).await;
                woke_late = is_long.then(now);
                replica.signal("CONT");
            } else {
                callers.ports[place].store(0, Ordering::Relaxed);
                let status = replica.exit().await;
                assert_eq!(status.success(), signal == "TERM", "after SIG{signal}: {status}");
                replica = start(place).await;
            }
            blows.lock().unwrap().push(Blow { signal, process, at, woke_late });
        }
        replica
    };
    let is_over = AtomicBool::new(false);
    let crashes = async {
        let (mut roll, mut crashes) = (dice(3), 0);
        while let Some(cluster) = cluster.clone().filter(|_| !is_over.load(Ordering::Relaxed)) {
            sleep(Duration::from_millis(3000 + roll(12_000))).await;
            spawn_blocking(move || (cluster.crash(), cluster.resume())).await.unwrap();
            crashes += 1;
        }
        crashes
    };
    let replicas = async {
        let replicas = join_all((0..3).map(&torment)).await;
        is_over.store(true, Ordering::Relaxed);
        replicas
    };
    let orders = join_all((4..12).map(|actor| callers.call(actor, dice(actor), &is_over)));
    let (_replicas, crashes, orders) = tokio::join!(replicas, crashes, orders);

    let tasks = callers.settled_tasks().await;
    let (journal, blows) = (fs::read_to_string(journal).unwrap(), blows.into_inner().unwrap());
    Records { orders: orders.concat(), tasks, journal, blows }.check();
    println!("{crashes} crashes of the database");
}
