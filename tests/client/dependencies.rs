//! What the feature `client` brings into a program.

use std::process::Command;

fn crates_of(features: &str) -> Vec<String> {
    let tree = "tree --offline --package a2a-card --edges normal --prefix none --features";
    let output = Command::new(env!("CARGO")).args(tree.split(' ')).arg(features).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines = String::from_utf8(output.stdout).unwrap();
    lines.lines().filter_map(|line| line.split(' ').next()).map(Into::into).collect()
}

#[test]
fn a_caller_compiles_no_server_and_a_card_no_client() {
    let (caller, card) = (crates_of("client"), crates_of(""));
    let has = |crates: &[String], name: &str| crates.iter().any(|own| own == name);
    for name in ["a2a-card-server", "a2a-server-lf", "axum", "reqwest", "aws-lc-sys"] {
        assert!(!has(&caller, name), "{name}");
    }
    for name in ["a2a-card-client", "hyper", "rustls", "tokio"] {
        assert!(has(&caller, name) && !has(&card, name), "{name}");
    }
}

/// It would panic if the client turned on reqwest's TLS without a provider.
#[test]
fn the_sdks_push_sender_can_be_made_beside_the_client() {
    let made = std::panic::catch_unwind(|| drop(a2a_server::HttpPushSender::new(None)));
    assert!(made.is_ok());
}
