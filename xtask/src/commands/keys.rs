//! What `sign` and `verify` share: reading a key, and the card that is signed.

use std::path::Path;

use a2a_card_core::json::Node;
use a2a_card_core::rules::catalog::DUPLICATE_KEY;
use a2a_card_core::rules::{RuleSet, recognize};
use a2a_card_core::sign::{Coverage, SignatureError};

use crate::cards::judge;
use crate::io::bytes::{decode, read_file};
use crate::io::document::Document;
use crate::io::failure::{Failure, Outcome};
use crate::io::{report, terminal};

/// A card whose payload is what every reader sees in it.
pub fn signable(document: &Document) -> Outcome<&Node> {
    let card = document.card()?;
    if recognize::card_version(card) == RuleSet::V0_3 {
        let message = format!(
            "{} is an A2A 0.3 card, whose `url` a 1.0 signature would not cover",
            document.name
        );
        return Err(Failure::card(message, "run `card convert --to 1.0`, and sign the result"));
    }
    report::enforce(document, &judge::by_rule(card, &DUPLICATE_KEY))?;
    Ok(card)
}

pub fn read_key<Key>(
    file: Option<&str>,
    variable: Option<&str>,
    parse: fn(&str) -> Result<Key, SignatureError>,
) -> Outcome<Key> {
    let source = file.or(variable).unwrap_or_default();
    // An error about a missing file of this name would print the key.
    if source.contains("-----") || source.contains('{') {
        let help = "give the key's path, or the name of the variable without `$`";
        return Err(Failure::unable("a key does not belong on the command line", help));
    }
    let text = match file {
        Some(path) => decode(&read_file(Path::new(path))?).0,
        None => std::env::var(source).map_err(|_| {
            Failure::unable(
                format!("the environment variable {source} holds no text"),
                "set it to the key",
            )
        })?,
    };
    parse(&text).map_err(|error| Failure::unable(format!("cannot use the key in {source}"), error))
}

pub fn warn_of(card: &str, coverage: &Coverage) {
    let warn = |text: &str| terminal::warning(&format!("{card}: {text}"));
    for pointer in &coverage.outside_sdk_form {
        warn(&format!("the SDK form of the signature does not cover the empty value at {pointer}"));
    }
    for pointer in &coverage.outside_both_forms {
        warn(&format!("no signature covers {pointer}, which A2A 1.0 does not define"));
    }
    for pointer in &coverage.rounded_integers {
        warn(&format!(
            "no signature covers the last digits of the integer at {pointer}, which is past 2^53; \
             write it as a string"
        ));
    }
    let lists =
        [&coverage.outside_sdk_form, &coverage.outside_both_forms, &coverage.rounded_integers];
    if lists.iter().any(|list| list.len() == Coverage::MOST_LISTED) {
        warn("there may be more values that no signature covers than were listed");
    }
}
