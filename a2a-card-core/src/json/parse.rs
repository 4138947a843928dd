//! A tree from strict JSON text.

use jsonc_parser::ast;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions};

use super::node::{Member, Node, Place, Value};

/// How deep lists and objects may nest in a document.
pub const MAX_DEPTH: usize = 128;

/// How many keys and values a document may hold. In a tree, each takes many times the room of
/// its text. No text of 1 MiB has this many.
const MAX_VALUES: usize = 600_000;

/// Why a text was not read, and where.
#[derive(Debug)]
pub struct SyntaxError {
    /// It may well be JSON, but holds too many values.
    pub is_too_large: bool,
    pub place: Place,
    pub message: String,
    pub help: &'static str,
}

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Reads RFC 8259 JSON that nests at most `max_depth` deep.
pub fn parse(text: &str, max_depth: usize) -> Result<Node, SyntaxError> {
    screen(text, max_depth)?;
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &STRICT)
        .map_err(|error| syntax_fault(&error))?;
    let Some(root) = parsed.value else {
        return Err(fault(Range::new(0, 0), "there is no JSON value here", "write a JSON object"));
    };
    convert(root)
}

/// Refuses deep nesting and too many values before a tree is built, and what jsonc-parser lets
/// through but the SDKs' parsers do not: raw control characters and exotic spaces.
fn screen(text: &str, max_depth: usize) -> Result<(), SyntaxError> {
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    let (mut values, mut expects_value) = (0, true);
    for (start, letter) in text.char_indices() {
        let here = Range { start, end: start + letter.len_utf8() };
        if !in_string && !matches!(letter, ' ' | '\t' | '\n' | '\r') {
            values += usize::from(expects_value && !matches!(letter, ']' | '}'));
            expects_value = matches!(letter, '[' | '{' | ',' | ':');
            if values > MAX_VALUES {
                let help = "check that this is the right input: a card has a few hundred";
                let fault = fault(here, "there are over 600,000 keys and values", help);
                return Err(SyntaxError { is_too_large: true, ..fault });
            }
        }
        match letter {
            '\0'..='\x1f' if in_string => {
                let help = "close the string, or write the character as an escape such as `\\n`";
                return Err(fault(here, "a string holds a line break or control character", help));
            }
            _ if escaped => escaped = false,
            '\\' => escaped = in_string,
            '"' => in_string = !in_string,
            _ if in_string => {}
            // Comments and single quotes hide what follows; the parser reports them.
            '/' | '\'' => break,
            '[' | '{' if depth == max_depth => {
                let message = format!("lists and objects nest over {max_depth} levels deep");
                return Err(fault(here, &message, "flatten the data"));
            }
            '[' | '{' => depth += 1,
            ']' | '}' => depth = usize::saturating_sub(depth, 1),
            ' ' | '\t' | '\n' | '\r' => {}
            '“' | '”' => {
                return Err(fault(here, "a typographic quotation mark", "replace it with `\"`"));
            }
            '`' => {
                let help = "keep only the JSON, without the Markdown around it";
                return Err(fault(here, "a backtick, as of a Markdown code fence", help));
            }
            _ if letter.is_whitespace() => {
                let message = format!("U+{:04X} is not white space in JSON", u32::from(letter));
                return Err(fault(here, &message, "replace it with a plain space"));
            }
            _ => {}
        }
    }
    Ok(())
}

fn syntax_fault(error: &ParseError) -> SyntaxError {
    let (message, help) = match error.kind() {
        ParseErrorKind::CommentsNotAllowed => ("JSON has no comments".into(), "remove the comment"),
        ParseErrorKind::TrailingCommasNotAllowed => {
            ("JSON has no trailing commas".into(), "remove this comma")
        }
        ParseErrorKind::SingleQuotedStringsNotAllowed => {
            ("JSON has no single-quoted strings".into(), "use double quotes")
        }
        ParseErrorKind::ExpectedComma => ("a comma is missing".into(), "add `,` here"),
        ParseErrorKind::UnterminatedArray | ParseErrorKind::UnterminatedObject => (
            "a list or object is never closed".into(),
            "add the closing bracket, or check whether the text was cut short",
        ),
        other => (
            format!("not JSON: {}", other.to_string().to_lowercase()),
            "correct the syntax here: keys and strings take double quotes",
        ),
    };
    fault(error.range(), &message, help)
}

fn convert(parsed: ast::Value) -> Result<Node, SyntaxError> {
    let range = parsed.range();
    let value = match parsed {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
        ast::Value::StringLit(text) => Value::Text(text.value.into_owned()),
        ast::Value::NumberLit(number) => {
            if !number.value.parse().is_ok_and(f64::is_finite) {
                return Err(fault(range, "this number is out of range", "write it as a string"));
            }
            Value::Number(number.value.to_owned())
        }
        ast::Value::Array(list) => {
            let mut items = Vec::with_capacity(list.elements.len());
            for element in list.elements {
                items.push(convert(element)?);
            }
            Value::List(items)
        }
        ast::Value::Object(object) => {
            let mut members = Vec::with_capacity(object.properties.len());
            for property in object.properties {
                members.push(Member {
                    place: place(property.name.range()),
                    key: property.name.into_string(),
                    node: convert(property.value)?,
                });
            }
            Value::Object(members)
        }
    };
    Ok(Node { place: place(range), value })
}

fn place(range: Range) -> Place {
    let offset = |at| u32::try_from(at).unwrap_or(u32::MAX);
    Place { start: offset(range.start), end: offset(range.end) }
}

fn fault(range: Range, message: &str, help: &'static str) -> SyntaxError {
    SyntaxError { is_too_large: false, place: place(range), message: message.to_owned(), help }
}
