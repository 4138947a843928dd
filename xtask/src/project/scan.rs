//! Finds records in a built artifact, in constant memory.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use a2a_card_core::record::{
    CARD_KIND, CardRecord, FRAME_HEAD, FRAME_TAIL, MARKER, NOTE_KIND, SkillNote, Unreadable,
};

use crate::io::failure::{Failure, Outcome};

const BUFFER: usize = 256 << 10;
const LONGEST_NOTE: u64 = 8 << 10;
const LONGEST_CARD_RECORD: usize = 32 << 20;

/// Each record once, though an artifact may hold it several times.
#[derive(Default)]
pub struct Found {
    pub cards: Vec<CardRecord>,
    pub notes: BTreeSet<SkillNote>,
}

impl Found {
    pub fn scan(&mut self, path: &Path) -> Outcome {
        let unreadable = self.read(path).map_err(|error| Failure::file("read", path, &error))?;
        let (problem, help) = match unreadable {
            None => return Ok(()),
            Some(Unreadable::Newer) => ("was written by a later a2a-card", "update a2a-card-xtask"),
            Some(Unreadable::Damaged) => ("is damaged", "build or copy the file again"),
        };
        Err(Failure::unable(format!("a card in {} {problem}", path.display()), help))
    }

    fn read(&mut self, path: &Path) -> io::Result<Option<Unreadable>> {
        let marker = MARKER.as_bytes();
        let mut stream = BufReader::with_capacity(BUFFER, File::open(path)?);
        let mut lookup = File::open(path)?;
        let mut position = 0;
        loop {
            // The standard library's search is optimised even when an xtask is not.
            let skipped = stream.skip_until(marker[0])?;
            if skipped == 0 {
                return Ok(None);
            }
            position += skipped as u64;
            if stream.buffer().first().is_some_and(|&next| next != marker[1]) {
                continue;
            }
            let start = position - 1;
            let head = read_at(&mut lookup, start, FRAME_HEAD as u64)?;
            match head.strip_prefix(marker) {
                Some([NOTE_KIND, ..]) => {
                    self.notes.extend(SkillNote::decode(&read_at(
                        &mut lookup,
                        start,
                        LONGEST_NOTE,
                    )?));
                }
                Some([CARD_KIND, ..]) => {
                    match frame(&mut lookup, start, &head)?.as_deref().map(CardRecord::decode) {
                        Some(Ok(card)) if !self.cards.contains(&card) => self.cards.push(card),
                        Some(Err(unreadable)) => return Ok(Some(unreadable)),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }
}

/// The card record at `start`, unless its marker is there by chance.
fn frame(file: &mut File, start: u64, head: &[u8]) -> io::Result<Option<Vec<u8>>> {
    let Some(head) = head.first_chunk() else { return Ok(None) };
    let Some(length) = CardRecord::frame_len(head).filter(|&length| length <= LONGEST_CARD_RECORD)
    else {
        return Ok(None);
    };
    let tail = read_at(file, start + (length - FRAME_TAIL) as u64, FRAME_TAIL as u64)?;
    if !tail.first_chunk().is_some_and(|tail| CardRecord::is_framed(head, tail)) {
        return Ok(None);
    }
    read_at(file, start, length as u64).map(Some)
}

/// Fewer bytes at the end of the file.
fn read_at(file: &mut File, start: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length as usize);
    file.seek(SeekFrom::Start(start))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
