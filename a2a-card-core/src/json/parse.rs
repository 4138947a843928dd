//! A tree from strict JSON text.
//!
//! serde_json keeps no positions, and every user would wait for a second library to compile.

use super::node::{Member, Node, Place, Value};

/// How deep lists and objects may nest in a document.
pub const MAX_DEPTH: usize = 128;

/// How many keys and values a document may hold. In a tree, each takes many times the room of
/// its text. No text of 1 MiB has this many.
const MAX_VALUES: usize = 600_000;

const CORRECT_IT: &str = "correct the syntax here: keys and strings take double quotes";

/// Why a text was not read, and where.
#[derive(Debug)]
pub struct SyntaxError {
    /// It may well be JSON, but holds too many values.
    pub is_too_large: bool,
    pub place: Place,
    pub message: String,
    pub help: &'static str,
}

type Parsed<T> = Result<T, SyntaxError>;

struct Parser<'a> {
    text: &'a str,
    at: usize,
    max_depth: usize,
    values: usize,
}

/// Reads RFC 8259 JSON that nests at most `max_depth` deep.
pub fn parse(text: &str, max_depth: usize) -> Result<Node, SyntaxError> {
    let mut parser = Parser { text, at: 0, max_depth, values: 0 };
    if parser.peek().is_none() {
        return Err(fault(0, 0, "there is no JSON value here", "write a JSON object"));
    }
    let root = parser.node(0)?;
    match parser.peek() {
        None => Ok(root),
        Some(_) => Err(parser.unexpected("the end of the text")),
    }
}

impl Parser<'_> {
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        while let Some(b' ' | b'\t' | b'\n' | b'\r') = self.byte() {
            self.at += 1;
        }
        self.byte()
    }

    fn skip(&mut self, wanted: &str) -> bool {
        let is_next = self.text[self.at..].starts_with(wanted);
        self.at += if is_next { wanted.len() } else { 0 };
        is_next
    }

    fn node(&mut self, depth: usize) -> Parsed<Node> {
        let (first, start) = (self.peek(), self.at);
        self.count()?;
        let value = match first {
            Some(b'[' | b'{') if depth == self.max_depth => {
                let message = format!("lists and objects nest over {depth} levels deep");
                return Err(self.fault_here(&message, "flatten the data"));
            }
            Some(b'[') => Value::List(self.entries(b']', depth + 1, Self::node)?),
            Some(b'{') => Value::Object(self.entries(b'}', depth + 1, Self::member)?),
            Some(b'"') => Value::Text(self.string()?),
            Some(b'-' | b'0'..=b'9') => Value::Number(self.number()?),
            _ if self.skip("true") => Value::Bool(true),
            _ if self.skip("false") => Value::Bool(false),
            _ if self.skip("null") => Value::Null,
            _ => return Err(self.unexpected("a value")),
        };
        Ok(Node { place: place(start, self.at), value })
    }

    fn count(&mut self) -> Parsed<()> {
        self.values += 1;
        if self.values <= MAX_VALUES {
            return Ok(());
        }
        let help = "check that this is the right input: a card has a few hundred";
        let fault = self.fault_here("there are over 600,000 keys and values", help);
        Err(SyntaxError { is_too_large: true, ..fault })
    }

    /// From an opening bracket to just past `close`.
    fn entries<T>(
        &mut self,
        close: u8,
        depth: usize,
        read: fn(&mut Self, usize) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let (start, mut entries, mut comma) = (self.at, Vec::new(), None);
        self.at += 1;
        loop {
            let end = self.at;
            let expects_entry = entries.is_empty() || comma.is_some();
            match (self.peek(), comma.take()) {
                (None, _) => {
                    let help = "add the closing bracket, or check whether the text was cut short";
                    return Err(fault(start, end, "a list or object is never closed", help));
                }
                (Some(next), Some(comma)) if next == close => {
                    let message = "JSON has no trailing commas";
                    return Err(fault(comma, comma + 1, message, "remove this comma"));
                }
                (Some(next), None) if next == close => break,
                _ if expects_entry => entries.push(read(self, depth)?),
                (Some(b','), _) => {
                    comma = Some(self.at);
                    self.at += 1;
                }
                (Some(b'"' | b'[' | b'{' | b'-' | b'0'..=b'9' | b'a'..=b'z'), _) => {
                    return Err(fault(end, end, "a comma is missing", "add `,` here"));
                }
                _ => return Err(self.unexpected(&format!("`,` or `{}`", char::from(close)))),
            }
        }
        self.at += 1;
        entries.shrink_to_fit();
        Ok(entries)
    }

    fn member(&mut self, depth: usize) -> Parsed<Member> {
        if self.peek() != Some(b'"') {
            return Err(self.unexpected("a key"));
        }
        self.count()?;
        let (start, key) = (self.at, self.string()?);
        let place = place(start, self.at);
        if self.peek() != Some(b':') {
            return Err(self.unexpected("`:`"));
        }
        self.at += 1;
        Ok(Member { key, place, node: self.node(depth)? })
    }

    fn string(&mut self) -> Parsed<String> {
        let (start, mut text) = (self.at, String::new());
        self.at += 1;
        loop {
            let plain = self.at;
            while !matches!(self.byte(), None | Some(b'"' | b'\\' | ..b' ')) {
                self.at += 1;
            }
            text.push_str(&self.text[plain..self.at]);
            match self.byte() {
                Some(b'"') => break,
                Some(b'\\') => {
                    let (start, help) = (self.at, "write a backslash itself as `\\\\`");
                    let invalid = || fault(start, start + 1, "JSON has no such escape", help);
                    text.push(self.escape().ok_or_else(invalid)?);
                }
                Some(_) => {
                    let help =
                        "close the string, or write the character as an escape such as `\\n`";
                    let message = "a string holds a line break or control character";
                    return Err(self.fault_here(message, help));
                }
                None => {
                    let help = "add the closing `\"`, or check whether the text was cut short";
                    return Err(fault(start, self.at, "a string is never closed", help));
                }
            }
        }
        self.at += 1;
        Ok(text)
    }

    fn escape(&mut self) -> Option<char> {
        let letter = match *self.text.as_bytes().get(self.at + 1)? {
            b'u' => {
                let first = self.code_unit()?;
                let pair = |second| char::decode_utf16([first, second]).next()?.ok();
                return char::from_u32(first.into()).or_else(|| pair(self.code_unit()?));
            }
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            mark @ (b'"' | b'\\' | b'/') => mark.into(),
            _ => return None,
        };
        self.at += 2;
        Some(letter)
    }

    /// `\u` and four hexadecimal digits.
    fn code_unit(&mut self) -> Option<u16> {
        let digits = self.text[self.at..].strip_prefix("\\u")?.get(..4)?;
        self.at += 6;
        u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    }

    fn number(&mut self) -> Parsed<String> {
        let start = self.at;
        self.skip("-");
        if !self.skip("0") {
            self.digits()?;
        }
        if self.skip(".") {
            self.digits()?;
        }
        if self.skip("e") || self.skip("E") {
            self.at += usize::from(matches!(self.byte(), Some(b'+' | b'-')));
            self.digits()?;
        }
        let written = &self.text[start..self.at];
        if !written.parse().is_ok_and(f64::is_finite) {
            let help = "write it as a string";
            return Err(fault(start, self.at, "this number is out of range", help));
        }
        Ok(written.to_owned())
    }

    fn digits(&mut self) -> Parsed<()> {
        let start = self.at;
        while let Some(b'0'..=b'9') = self.byte() {
            self.at += 1;
        }
        if self.at == start { Err(self.unexpected("a digit")) } else { Ok(()) }
    }

    /// Names what stands here, if people often take it for JSON.
    fn unexpected(&self, wanted: &str) -> SyntaxError {
        let rest = &self.text[self.at..];
        let (message, help) = match rest.chars().next() {
            _ if rest.starts_with("//") || rest.starts_with("/*") => {
                ("JSON has no comments", "remove the comment")
            }
            Some('\'') => ("JSON has no single-quoted strings", "use double quotes"),
            Some('“' | '”') => ("a typographic quotation mark", "replace it with `\"`"),
            Some('`') => (
                "a backtick, as of a Markdown code fence",
                "keep only the JSON, without the Markdown around it",
            ),
            Some(space) if space.is_whitespace() && !" \t\n\r".contains(space) => {
                let message = format!("U+{:04X} is not white space in JSON", u32::from(space));
                return self.fault_here(&message, "replace it with a plain space");
            }
            _ => return self.fault_here(&format!("not JSON: expected {wanted}"), CORRECT_IT),
        };
        self.fault_here(message, help)
    }

    fn fault_here(&self, message: &str, help: &'static str) -> SyntaxError {
        let len = self.text[self.at..].chars().next().map_or(0, char::len_utf8);
        fault(self.at, self.at + len, message, help)
    }
}

fn place(start: usize, end: usize) -> Place {
    let offset = |at| u32::try_from(at).unwrap_or(u32::MAX);
    Place { start: offset(start), end: offset(end) }
}

fn fault(start: usize, end: usize, message: &str, help: &'static str) -> SyntaxError {
    SyntaxError { is_too_large: false, place: place(start, end), message: message.to_owned(), help }
}
