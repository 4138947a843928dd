//! Decodes records.

use super::layout::{
    BODY_HEAD, ENTRY, FIELD, FRAME_HEAD, FRAME_TAIL, MARKER, NOTE_END, TAG_DIGITS, VERSION,
};
use crate::digest::checksum;

#[derive(Debug, PartialEq)]
pub enum Unreadable {
    /// A later release wrote it.
    Newer,
    Damaged,
}

/// What a `#[manifest]` left.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct CardRecord {
    pub json: String,
    pub extended_json: Option<String>,
    pub package: String,
    pub module: String,
    pub file: String,
    /// The line of each part of the card, by JSON Pointer, the most specific last.
    pub lines: Vec<(String, String)>,
    pub max_bytes: usize,
    pub allow: Vec<String>,
    /// In the order of the extended card.
    pub members: Vec<Member>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub extended: bool,
    /// `file:line`
    pub place: String,
    pub allow: Vec<String>,
    /// Equal to that of the handler's note. Empty for a collected skill, which leaves none.
    pub handler: String,
}

/// What a `#[skill]` outside a collecting block left.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SkillNote {
    pub place: String,
    pub handler: String,
    pub package: String,
    pub name: String,
    pub is_method: bool,
}

impl CardRecord {
    /// The length of the whole frame, from its first [`FRAME_HEAD`] bytes.
    pub fn frame_len(head: &[u8; FRAME_HEAD]) -> Option<usize> {
        (number(head, FRAME_HEAD - 4)? as usize).checked_add(FRAME_HEAD + FRAME_TAIL)
    }

    /// Whether `tail` closes the frame that `head` opens. If not, the marker was chance.
    pub fn is_framed(head: &[u8; FRAME_HEAD], tail: &[u8; FRAME_TAIL]) -> bool {
        number(head, FRAME_HEAD - 4) == Some(!u32::from_le_bytes(*tail))
    }

    pub fn decode(frame: &[u8]) -> Result<Self, Unreadable> {
        match frame.get(MARKER.len() + 1) {
            Some(&VERSION) => frame
                .get(FRAME_HEAD..frame.len() - FRAME_TAIL)
                .and_then(Self::decode_body)
                .ok_or(Unreadable::Damaged),
            _ => Err(Unreadable::Newer),
        }
    }

    fn decode_body(body: &[u8]) -> Option<Self> {
        let text = str::from_utf8(body.get(BODY_HEAD..)?).ok()?;
        let (json, rest) = text.split_at_checked(number(body, 4)? as usize)?;
        let (extended, facts) = rest.split_at_checked(number(body, 8)? as usize)?;
        let sum = checksum(json.as_bytes()) + checksum(extended.as_bytes());
        if sum as u32 != number(body, 0)? {
            return None;
        }
        let mut entries = facts.split(ENTRY);
        let [package, module, file, lines, max_bytes, allow] = fields(entries.next()?)?;
        let mut record = Self {
            json: json.into(),
            extended_json: (!extended.is_empty()).then(|| extended.into()),
            package: package.into(),
            module: module.into(),
            file: file.into(),
            lines: Vec::new(),
            max_bytes: max_bytes.parse().ok()?,
            allow: words(allow),
            members: Vec::new(),
        };
        for line in words(lines) {
            let (pointer, line) = line.split_once('=')?;
            record.lines.push((pointer.into(), line.into()));
        }
        for entry in entries {
            let [card, place, allow, handler] = fields(entry)?;
            record.members.push(Member {
                extended: card == "x",
                place: place.into(),
                allow: words(allow),
                handler: handler.into(),
            });
        }
        Some(record)
    }

    /// The members in the order of the public or the extended card's skills.
    pub fn members_of(&self, extended: bool) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |member| extended || !member.extended)
    }
}

impl SkillNote {
    /// Reads the note that `bytes` start with; `None` if the marker was chance.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let [VERSION, rest @ ..] = bytes.get(MARKER.len() + 1..)? else { return None };
        let end = rest.iter().position(|&byte| byte == NOTE_END as u8)?;
        let [place, handler, package, name, kind] = fields(str::from_utf8(&rest[..end]).ok()?)?;
        u32::from_str_radix(handler.get(..TAG_DIGITS)?, 16).ok()?;
        Some(Self {
            place: place.into(),
            handler: handler.into(),
            package: package.into(),
            name: name.into(),
            is_method: kind == "m",
        })
    }

    pub fn module(&self) -> &str {
        &self.handler[TAG_DIGITS..]
    }
}

fn number(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn fields<const COUNT: usize>(entry: &str) -> Option<[&str; COUNT]> {
    let mut fields = [""; COUNT];
    let mut parts = entry.split(FIELD);
    for field in &mut fields {
        *field = parts.next()?;
    }
    parts.next().is_none().then_some(fields)
}

fn words(list: &str) -> Vec<String> {
    list.split_terminator(',').map(String::from).collect()
}
