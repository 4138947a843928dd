//! Keeps the values of the user's headers out of all that is printed, as an agent may echo them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

/// Any run of this many bytes of a secret is masked, so that a piece of one is masked too.
const RUN: usize = 12;
/// Anything shorter is no secret, and is in most lines by chance.
const SHORTEST: usize = 4;

/// What is masked, by its first `SHORTEST` bytes.
static RUNS: RwLock<BTreeMap<Vec<u8>, Vec<Vec<u8>>>> = RwLock::new(BTreeMap::new());

/// `value` is ASCII, so that masking it leaves UTF-8.
pub fn hide(value: &str) {
    // An agent echoes the token of `Bearer token` or `name=token` alone.
    let tokens = value.split(';').filter_map(|pair| {
        pair.trim().split_once([' ', '=']).map(|(_, token)| token.trim_matches([' ', '"']))
    });
    let mut runs = RUNS.write().unwrap_or_else(PoisonError::into_inner);
    let mut add = |run: &[u8]| runs.entry(run[..SHORTEST].into()).or_default().push(run.into());
    for secret in tokens.chain([value]) {
        if secret.len() < SHORTEST || ["true", "false"].contains(&secret) {
            continue;
        }
        let length = RUN.min(secret.len());
        let in_json = secret.replace('\\', r"\\").replace('"', "\\\"");
        secret.as_bytes().windows(length).for_each(&mut add);
        in_json.as_bytes().windows(length).for_each(&mut add);
        // What is left of it where a long text was cut.
        (SHORTEST..length).for_each(|end| add(format!("{}…", &secret[..end]).as_bytes()));
    }
}

/// `text` with `*` for each byte of a secret, so that offsets stay valid.
pub fn masked(text: Cow<'_, str>) -> Cow<'_, str> {
    let runs = RUNS.read().unwrap_or_else(PoisonError::into_inner);
    if runs.is_empty() {
        return text;
    }
    let mut bytes = text.as_bytes().to_vec();
    for (start, head) in text.as_bytes().windows(SHORTEST).enumerate() {
        for run in runs.get(head).into_iter().flatten() {
            if text.as_bytes()[start..].starts_with(run) {
                bytes[start..start + run.len()].fill(b'*');
            }
        }
    }
    String::from_utf8(bytes).expect("whole characters were replaced").into()
}
