//! A tree from strict JSON text.
//!
//! jsonc-parser reads it, as serde_json keeps no positions.

use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{
    CollectOptions, ParseOptions, ParseStringErrorKind, Scanner, ScannerOptions, ast,
};

use super::node::{Member, Node, Place, Value};

/// How deep lists and objects may nest in a document.
pub const MAX_DEPTH: usize = 128;

/// How many keys and values a document may hold. In a tree, each takes many times the room of
/// its text. No text of 1 MiB has this many.
const MAX_VALUES: usize = 600_000;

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

/// Why a text was not read, and where.
#[derive(Debug)]
pub struct SyntaxError {
    /// It may well be JSON, but holds too many values.
    pub is_too_large: bool,
    pub place: Place,
    pub message: String,
    pub help: &'static str,
}

/// Reads RFC 8259 JSON that nests at most `max_depth` deep.
pub fn parse(text: &str, max_depth: usize) -> Result<Node, SyntaxError> {
    check_tokens(text, max_depth)?;
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &STRICT)
        .map_err(|error| explained(&error, text))?;
    let empty = || fault(Range::new(0, 0), "there is no JSON value here", "write a JSON object");
    node(parsed.value.ok_or_else(empty)?)
}

/// Applies the limits before a tree takes memory. Also refuses the spaces of JSON5, which
/// jsonc-parser always skips and clients do not.
fn check_tokens(text: &str, max_depth: usize) -> Result<(), SyntaxError> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut depth, mut values, mut previous_end) = (0_usize, 0, 0);
    // The parser reports what the scanner cannot read.
    while let Ok(token) = scanner.scan() {
        let here = Range::new(scanner.token_start(), scanner.token_end());
        let gap = text[previous_end..here.start].trim_start_matches([' ', '\t', '\n', '\r']);
        if let Some(space) = gap.chars().next() {
            let start = here.start - gap.len();
            let message = format!("U+{:04X} is not white space in JSON", u32::from(space));
            let range = Range::new(start, start + space.len_utf8());
            return Err(fault(range, &message, "replace it with a plain space"));
        }
        previous_end = here.end;
        match token {
            None => break,
            Some(Token::Comma | Token::Colon) => {}
            Some(Token::CloseBrace | Token::CloseBracket) => depth = depth.saturating_sub(1),
            Some(Token::OpenBrace | Token::OpenBracket) => {
                (depth, values) = (depth + 1, values + 1)
            }
            Some(_) => values += 1,
        }
        if depth > max_depth {
            let message = format!("lists and objects nest over {max_depth} levels deep");
            return Err(fault(here, &message, "flatten the data"));
        }
        if values > MAX_VALUES {
            let help = "check that this is the right input: a card has a few hundred";
            let fault = fault(here, "there are over 600,000 keys and values", help);
            return Err(SyntaxError { is_too_large: true, ..fault });
        }
    }
    Ok(())
}

fn explained(error: &ParseError, text: &str) -> SyntaxError {
    use ParseErrorKind::*;
    use ParseStringErrorKind::{UnexpectedControlCharacter, UnterminatedStringLiteral};
    let rest = text.get(error.range().start..).unwrap_or_default();
    let help = match error.kind() {
        CommentsNotAllowed => "remove the comment",
        TrailingCommasNotAllowed => "remove this comma",
        ExpectedComma => "add `,` here",
        UnterminatedArray | UnterminatedObject | String(UnterminatedStringLiteral) => {
            "close it, or check whether the text was cut short"
        }
        String(UnexpectedControlCharacter) => "close the string, or write an escape such as `\\n`",
        String(_) => "write a backslash itself as `\\\\`",
        _ if rest.starts_with('`') => "keep only the JSON, without the Markdown around it",
        _ if rest.starts_with(['“', '”']) => {
            "replace this typographic quotation mark with `\"`"
        }
        _ => "correct the syntax here: keys and strings take double quotes",
    };
    fault(error.range(), &format!("not JSON: {}", error.kind()), help)
}

fn node(parsed: ast::Value) -> Result<Node, SyntaxError> {
    let range = parsed.range();
    let value = match parsed {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
        ast::Value::StringLit(text) => Value::Text(text.value.into_owned()),
        ast::Value::NumberLit(number) if number.value.parse().is_ok_and(f64::is_finite) => {
            Value::Number(number.value.to_owned())
        }
        ast::Value::NumberLit(_) => {
            return Err(fault(range, "this number is out of range", "write it as a string"));
        }
        ast::Value::Array(list) => {
            let mut items = Vec::with_capacity(list.elements.len());
            for element in list.elements {
                items.push(node(element)?);
            }
            Value::List(items)
        }
        ast::Value::Object(object) => {
            let mut members = Vec::with_capacity(object.properties.len());
            for ast::ObjectProp { name, value, .. } in object.properties {
                let place = place(name.range());
                members.push(Member { key: name.into_string(), place, node: node(value)? });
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
