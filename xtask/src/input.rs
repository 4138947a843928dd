//! The one place where an INPUT becomes a document.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use a2a_card_core::Finding;
use a2a_card_core::json::{self, MAX_DEPTH, Node, Place};
use a2a_card_core::rules::catalog::{CARD_TOO_LARGE, INVALID_JSON};
use a2a_card_core::rules::recognize;
use a2a_card_core::url::Url;

use crate::failure::{Failure, Outcome};
use crate::http::{self, Reply};
use crate::{files, report};

const MAX_BYTES: usize = 16 << 20;

pub struct Document {
    pub name: String,
    /// With `\n` for each line ending.
    pub text: String,
    pub root: Result<Node, Finding>,
    /// It was fetched from loopback, so it may point there.
    pub is_local: bool,
}

/// Stops one byte past the limit, so that an endless pipe or reply is refused at once.
pub fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_file(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = if files::is_standard_stream(path) {
        read_limited(io::stdin().lock())
    } else {
        File::open(path).and_then(read_limited)
    };
    bytes.map_err(|error| Failure::file("read", path, &error))
}

/// UTF-8, or whatever a byte-order mark says; `true` if some bytes were neither.
pub fn decode(bytes: &[u8]) -> (String, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text.replace("\r\n", "\n"), is_malformed)
}

impl Document {
    /// Reads a file, standard input or the card at a URL.
    pub fn load(input: &str) -> Outcome<Self> {
        if http::is_url(input) {
            Self::load_exact(&http::card_url(input)?)
        } else {
            Self::load_exact(input)
        }
    }

    /// As [`Self::load`], but a URL is taken as it stands.
    pub fn load_exact(input: &str) -> Outcome<Self> {
        if http::is_url(input) {
            return Ok(Self::fetched(input, &http::fetch(input, &|_| true)?));
        }
        let name = if input == "-" { "<stdin>" } else { input };
        Ok(Self::new(name, &read_file(Path::new(input))?))
    }

    pub fn fetched(url: &str, reply: &Reply) -> Self {
        let is_loopback = |url| Url::parse(url).is_ok_and(|url| url.is_loopback());
        Self {
            is_local: is_loopback(url) && is_loopback(&reply.url),
            ..Self::new(url, &reply.body)
        }
    }

    pub fn new(name: &str, bytes: &[u8]) -> Self {
        let (text, root) = if bytes.len() > MAX_BYTES {
            let help = "check that this is the right input: a card is a few kilobytes";
            (String::new(), Err(Finding::new(&CARD_TOO_LARGE, "the input is over 16 MiB", help)))
        } else {
            let (text, is_malformed) = decode(bytes);
            let root = parse(&text, is_malformed);
            (text, root)
        };
        Self { name: name.to_owned(), text, root, is_local: false }
    }

    /// The JSON, after showing why there is none.
    pub fn json(&self) -> Outcome<&Node> {
        self.root.as_ref().map_err(|finding| self.refuse(finding.clone()))
    }

    /// The card, after showing why there is none.
    pub fn card(&self) -> Outcome<&Node> {
        let root = self.json()?;
        recognize::not_a_card(root).map_or(Ok(root), |finding| Err(self.refuse(finding)))
    }

    fn refuse(&self, finding: Finding) -> Failure {
        report::aside(self, vec![finding]);
        Failure::REPORTED
    }
}

fn parse(text: &str, is_malformed: bool) -> Result<Node, Finding> {
    if let Some(finding) = recognize::html_page(text) {
        return Err(finding);
    }
    if is_malformed {
        let start = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0) as u32;
        let finding =
            Finding::new(&INVALID_JSON, "the text is not UTF-8", "save the file as UTF-8");
        return Err(finding.at("", Place { start, end: start }));
    }
    json::parse(text, MAX_DEPTH)
}
