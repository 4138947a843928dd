//! Roman numerals from 1 to 3999.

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

pub fn write(mut number: u16) -> Option<String> {
    let mut numeral = (1..4000).contains(&number).then(String::new)?;
    for (value, letters) in NUMERALS {
        numeral += &letters.repeat(usize::from(number / value));
        number %= value;
    }
    Some(numeral)
}

pub fn read(numeral: &str) -> Option<u16> {
    (1..4000).find(|&number| write(number).as_deref() == Some(numeral))
}

#[test]
fn only_well_formed_numerals_are_read() {
    assert_eq!(["MCMXCIV", "IIII", ""].map(read), [Some(1994), None, None]);
}
