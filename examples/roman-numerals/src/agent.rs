//! The skills, and the card that they give.

use std::time::Duration;

use a2a_card::server::Call;
use a2a_card::{Skill, manifest, skill};

use crate::numerals;

const OUT_OF_RANGE: &str = "Roman numerals run from 1 to 3999";

pub struct Scribe;

/// Writes, reads and counts in Roman numerals, from 1 to 3999.
#[manifest(
    name = "Roman Numerals",
    interface(url = "https://numerals.example.com/rpc"),
    interface(url = "https://numerals.example.com/rest", protocol_binding = "HTTP+JSON"),
    interface(url = "https://numerals.example.com/v0", protocol_version = "0.3"),
    capabilities(streaming),
    security_scheme(
        name = "staff",
        description = "Unlocks the extended card.",
        http(scheme = "Bearer")
    ),
    dispatch
)]
impl Scribe {
    /// Writes a number as a Roman numeral.
    #[skill(tags = ["roman", "numerals", "write"], examples = ["1994"])]
    fn write_numeral(number: u16) -> Result<String, &'static str> {
        numerals::write(number).ok_or(OUT_OF_RANGE)
    }

    /// Reads a Roman numeral as a number.
    #[skill(tags = ["roman", "numerals", "read"], examples = ["MCMXCIV"])]
    pub fn read_numeral(numeral: &str) -> Result<u16, &'static str> {
        numerals::read(numeral.trim()).ok_or("that is no Roman numeral; try MCMXCIV")
    }

    /// Counts aloud in Roman numerals, and asks how far if it is not told.
    #[skill(tags = ["roman", "numerals", "count"], examples = ["count to 3"])]
    async fn count(call: &Call) -> Result<&'static str, &'static str> {
        let limit = match call.text().split_whitespace().find_map(|word| word.parse().ok()) {
            Some(limit) => limit,
            None => call.ask("How far?").await,
        };
        numerals::write(limit).ok_or(OUT_OF_RANGE)?;
        for numeral in (1..=limit).filter_map(numerals::write) {
            call.append(numeral + " ").await;
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok("done")
    }

    /// Adds Roman numerals.
    #[skill(tags = ["roman", "sums"], examples = ["XIX + IV"], extended, security("staff" = []))]
    fn add_numerals(sum: &str) -> Result<String, &'static str> {
        let terms: Vec<_> = sum.split('+').map(Self::read_numeral).collect::<Result<_, _>>()?;
        Self::write_numeral(terms.into_iter().fold(0, u16::saturating_add))
    }
}

/// Places a text that names no skill. The caller of any other is told what to send.
pub async fn route(call: Call) -> Option<Skill> {
    match call.text().trim() {
        text if text.starts_with("count") => Some(Scribe::COUNT_SKILL),
        text if text.contains('+') => Some(Scribe::ADD_NUMERALS_SKILL),
        text if numerals::read(text).is_some() => Some(Scribe::READ_NUMERAL_SKILL),
        text => text.parse::<u16>().is_ok().then_some(Scribe::WRITE_NUMERAL_SKILL),
    }
}
