//! Compares a stored card with the one that the code gives.

use std::path::Path;

use crate::cards::diff;
use crate::io::bytes::read_file;
use crate::io::document::Document;
use crate::io::failure::Outcome;
use crate::io::paths::shown;
use crate::io::{files, terminal};

/// The file at `path`, read as any input is, so line endings and a byte-order mark do not count.
pub fn stored(path: &Path) -> Outcome<Option<Document>> {
    if files::is_stream(path) || !path.is_file() {
        return Ok(None);
    }
    Ok(Some(Document::new(&shown(path), &read_file(path)?)))
}

/// Shows how the file differs from `text`, and says whether it does.
pub fn report(path: &Path, text: &str) -> Outcome<bool> {
    let name = shown(path);
    let Some(stored) = stored(path)? else {
        terminal::line(&format!("{name} does not exist"))?;
        return Ok(true);
    };
    if stored.text == text {
        terminal::status("Fresh", &name);
        return Ok(false);
    }
    terminal::line(&format!("{name} differs from the code:"))?;
    let built = Document::new(&name, text.as_bytes());
    if let (Ok(old), Ok(new)) = (stored.card(), built.card()) {
        let changes = diff::cards(old, new);
        changes.lines().try_for_each(|line| terminal::line(&line))?;
        if changes.is_empty() {
            terminal::line("    note  only in layout or order; the meaning is the same")?;
        }
    }
    Ok(true)
}
