//! The skills, and the card that they give.

use a2a_card::{manifest, skill};

const NUMERALS: [(u16, &str); 13] = [
    (1000, "M"),
    (900, "CM"),
    (500, "D"),
    (400, "CD"),
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
];

pub struct Scribe;

/// Writes and reads Roman numerals from 1 to 3999.
#[manifest(
    name = "Roman Numerals",
    interface(url = "https://numerals.example.com/rpc"),
    interface(url = "https://numerals.example.com/rest", protocol_binding = "HTTP+JSON"),
    security_scheme(
        name = "staff",
        description = "Unlocks the extended card.",
        http(scheme = "Bearer")
    )
)]
impl Scribe {
    /// Writes a number as a Roman numeral.
    #[skill(tags = ["roman", "numerals", "write"], examples = ["1994"])]
    fn write_numeral(&self, mut number: u16) -> Option<String> {
        let mut numeral = (1..4000).contains(&number).then(String::new)?;
        for (value, letters) in NUMERALS {
            numeral += &letters.repeat(usize::from(number / value));
            number %= value;
        }
        Some(numeral)
    }

    /// Reads a Roman numeral as a number.
    #[skill(tags = ["roman", "numerals", "read"], examples = ["MCMXCIV"])]
    fn read_numeral(&self, numeral: &str) -> Option<u16> {
        (1..4000).find(|&number| self.write_numeral(number).as_deref() == Some(numeral))
    }

    /// Adds Roman numerals.
    #[skill(tags = ["roman", "sums"], examples = ["XIX + IV"], extended, security("staff" = []))]
    fn add_numerals(&self, sum: &str) -> Option<String> {
        let mut terms = sum.split('+').map(|term| self.read_numeral(term.trim()));
        self.write_numeral(terms.try_fold(0_u16, |total, term| total.checked_add(term?))?)
    }

    /// A message names no skill, so its text decides which one answers.
    pub fn answer(&self, request: &str, is_staff: bool) -> String {
        let answer = match request.trim() {
            sum if sum.contains('+') && is_staff => self.add_numerals(sum),
            text => match text.parse() {
                Ok(number) => self.write_numeral(number),
                Err(_) => self.read_numeral(text).map(|number| number.to_string()),
            },
        };
        answer.unwrap_or_else(|| {
            let examples = Self::CARD.skills().iter().flat_map(|skill| skill.examples());
            format!("Try one of: {}", examples.copied().collect::<Vec<_>>().join(", "))
        })
    }
}

#[test]
fn only_staff_may_add() {
    assert_eq!(Scribe.answer("XIX + IV", true), "XXIII");
    assert_eq!(Scribe.answer("XIX + IV", false), "Try one of: 1994, MCMXCIV");
}
