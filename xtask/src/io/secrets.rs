//! Keeps the values of the user's headers out of all that is printed, as an agent may echo them.
//!
//! No search knows every encoding. So of a reply to those headers, only a card's own values are
//! printed: see `Reply::may_echo`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD_NO_PAD;

/// Any run of this many bytes of a secret is masked, so that a piece of one is masked too.
const RUN: usize = 12;
/// Anything shorter is no secret, and is in most lines by chance.
const SHORTEST: usize = 4;

static VALUES: Secrets = Secrets::new();
/// Apart, as one may be a plain word that a card holds by right.
static PASSWORDS: Secrets = Secrets::new();

/// What is masked, [`folded`], by its first `SHORTEST` bytes.
struct Secrets(RwLock<BTreeMap<Vec<u8>, Vec<Vec<u8>>>>);

/// Gives the byte that a text starts with, and how many bytes spell it.
type Reader = fn(&[u8]) -> Option<(u8, usize)>;

pub fn hide(value: &str) {
    VALUES.add(value);
    // An agent echoes the token of `Bearer token` or `name=token` alone.
    for (word, token) in value.split(';').filter_map(|pair| pair.trim().split_once([' ', '='])) {
        let token = token.trim_matches([' ', '"']);
        VALUES.add(token);
        let login = word.eq_ignore_ascii_case("basic").then(|| from_base64(token)).flatten();
        if let Some((user, password)) = login.as_ref().and_then(|login| login.split_once(':')) {
            // Some services take a key as the user, with no password.
            PASSWORDS.add(if password.len() < SHORTEST { user } else { password });
        }
    }
}

/// `text` with `*` for each byte of a secret, so that offsets stay valid.
pub fn masked(text: Cow<'_, str>) -> Cow<'_, str> {
    PASSWORDS.mask(VALUES.mask(text))
}

/// As [`masked`], for a result such as a card, which a masked word would spoil.
pub fn masked_result(text: &str) -> Cow<'_, str> {
    VALUES.mask(text.into())
}

impl Secrets {
    const fn new() -> Self {
        Self(RwLock::new(BTreeMap::new()))
    }

    fn add(&self, secret: &str) {
        let secret = Vec::from_iter(secret.bytes().map(folded));
        if secret.len() < SHORTEST || matches!(&secret[..], b"true" | b"false" | b"null") {
            return;
        }
        let mut runs = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let mut add = |run: &[u8]| runs.entry(run[..SHORTEST].into()).or_default().push(run.into());
        let length = RUN.min(secret.len());
        secret.windows(length).for_each(&mut add);
        // What is left of it where a long text was cut.
        (SHORTEST..length).for_each(|end| add(&[&secret[..end], "…".as_bytes()].concat()));
    }

    fn mask<'a>(&self, text: Cow<'a, str>) -> Cow<'a, str> {
        let runs = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if runs.is_empty() {
            return text;
        }
        let mut bytes = text.as_bytes().to_vec();
        // Each way, as a secret may hold what looks like an escape.
        for read in [plain as Reader, in_json, in_url] {
            for start in 0..text.len() {
                let rest = &text.as_bytes()[start..];
                let mut first = letters(rest, read).map(|(byte, _)| byte);
                let head = [(); SHORTEST].map(|()| first.next().unwrap_or_default());
                for run in runs.get(&head[..]).into_iter().flatten() {
                    let found = letters(rest, read).take(run.len());
                    if found.clone().map(|(byte, _)| byte).eq(run.iter().copied()) {
                        let end = start + found.map(|(_, width)| width).sum::<usize>();
                        // A run may start or end inside a character.
                        let is_whole = |at: &usize| text.is_char_boundary(*at);
                        let start = (0..=start).rfind(is_whole).unwrap_or(0);
                        bytes[start..(end..).find(is_whole).unwrap_or(end)].fill(b'*');
                    }
                }
            }
        }
        String::from_utf8(bytes).expect("whole characters were replaced").into()
    }
}

/// Case does not count, and a form spells a space as `+`.
fn folded(byte: u8) -> u8 {
    if byte == b'+' { b' ' } else { byte.to_ascii_lowercase() }
}

fn letters(mut text: &[u8], read: Reader) -> impl Iterator<Item = (u8, usize)> + Clone {
    std::iter::from_fn(move || {
        let (byte, width) = read(text)?;
        text = &text[width..];
        Some((folded(byte), width))
    })
}

fn plain(text: &[u8]) -> Option<(u8, usize)> {
    Some((*text.first()?, 1))
}

fn in_json(text: &[u8]) -> Option<(u8, usize)> {
    match text {
        [b'\\', b'u', b'0', b'0', digits @ ..] => hexadecimal(digits).map(|byte| (byte, 6)),
        [b'\\', byte @ (b'"' | b'/' | b'\\'), ..] => Some((*byte, 2)),
        // In a JSON Pointer.
        [b'~', b'0', ..] => Some((b'~', 2)),
        [b'~', b'1', ..] => Some((b'/', 2)),
        [b'\\', b'~', b'1', ..] => Some((b'/', 3)),
        _ => plain(text),
    }
}

/// The URL may itself be in JSON.
fn in_url(text: &[u8]) -> Option<(u8, usize)> {
    let encoded = text.strip_prefix(b"%").and_then(hexadecimal);
    encoded.map(|byte| (byte, 3)).or_else(|| in_json(text))
}

fn hexadecimal(digits: &[u8]) -> Option<u8> {
    u8::from_str_radix(str::from_utf8(digits.get(..2)?).ok()?, 16).ok()
}

fn from_base64(text: &str) -> Option<String> {
    let bytes = BASE64_STANDARD_NO_PAD.decode(text.trim_end_matches('=')).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
