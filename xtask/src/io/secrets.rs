//! Keeps the values of the user's headers out of all that is printed, as an agent may echo them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

/// Any run of this many bytes of a secret is masked, so that a piece of one is masked too.
const RUN: usize = 12;
/// Anything shorter is no secret, and is in most lines by chance.
const SHORTEST: usize = 4;

/// What is masked, in lower case, by its first `SHORTEST` bytes.
static RUNS: RwLock<BTreeMap<Vec<u8>, Vec<Vec<u8>>>> = RwLock::new(BTreeMap::new());

/// `value` is ASCII, so that masking it leaves UTF-8.
pub fn hide(value: &str) {
    let value = &*value.to_ascii_lowercase();
    // An agent echoes the token of `Bearer token` or `name=token` alone.
    let tokens = value.split(';').filter_map(|pair| {
        pair.trim().split_once([' ', '=']).map(|(_, token)| token.trim_matches([' ', '"']))
    });
    let mut runs = RUNS.write().unwrap_or_else(PoisonError::into_inner);
    let mut add = |run: &[u8]| runs.entry(run[..SHORTEST].into()).or_default().push(run.into());
    for secret in tokens.chain([value]) {
        if secret.len() < SHORTEST || ["true", "false", "null"].contains(&secret) {
            continue;
        }
        let length = RUN.min(secret.len());
        let in_json = secret.replace('\\', r"\\").replace('"', "\\\"");
        // An encoder of URLs may leave a slash as it is.
        for form in [secret.to_owned(), in_json, in_url(secret, "-._~"), in_url(secret, "-._~/")] {
            form.as_bytes().windows(length).for_each(&mut add);
        }
        // What is left of it where a long text was cut.
        (SHORTEST..length).for_each(|end| add(format!("{}…", &secret[..end]).as_bytes()));
    }
}

fn in_url(secret: &str, kept: &str) -> String {
    let encoded = secret.chars().map(|letter| match letter {
        _ if letter.is_ascii_alphanumeric() || kept.contains(letter) => letter.to_string(),
        _ => format!("%{:02x}", u32::from(letter)),
    });
    encoded.collect()
}

/// `text` with `*` for each byte of a secret, so that offsets stay valid.
pub fn masked(text: Cow<'_, str>) -> Cow<'_, str> {
    let runs = RUNS.read().unwrap_or_else(PoisonError::into_inner);
    if runs.is_empty() {
        return text;
    }
    let mut bytes = text.as_bytes().to_vec();
    let folded = bytes.to_ascii_lowercase();
    for (start, head) in folded.windows(SHORTEST).enumerate() {
        for run in runs.get(head).into_iter().flatten() {
            if folded[start..].starts_with(run) {
                bytes[start..start + run.len()].fill(b'*');
            }
        }
    }
    String::from_utf8(bytes).expect("whole characters were replaced").into()
}
