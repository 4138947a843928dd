//! Compares stored cards with those that the code gives, and brings them up to date.

use std::path::{Path, PathBuf};

use a2a_card_core::rules::v1_0::SIGNATURES;

use crate::cards::diff;
use crate::io::bytes::read_file;
use crate::io::document::Document;
use crate::io::failure::{Failure, Outcome};
use crate::io::paths::shown;
use crate::io::text::counted;
use crate::io::{files, invocation, terminal};

pub struct File {
    pub path: PathBuf,
    /// `None` for an extended card that the code no longer has.
    pub text: Option<String>,
}

pub fn check(files: &[File]) -> Outcome {
    let mut stale = 0;
    for file in files {
        stale += usize::from(report(file)?);
    }
    if stale == 0 {
        return Ok(());
    }
    let message = format!("{} out of date", counted(stale, "card"));
    Err(Failure::card(message, format!("run `{}`", invocation::command_line_without("--check"))))
}

/// Changes no file if one of them may not be replaced.
pub fn repair(files: &[File]) -> Outcome {
    let mut stale = Vec::new();
    for file @ File { path, text } in files {
        let stored = stored(path)?;
        if stored.as_ref().is_some_and(|stored| Some(&stored.text) == text.as_ref()) {
            terminal::status("Fresh", &shown(path));
        } else {
            if stored.is_some_and(|stored| is_signed(&stored)) {
                terminal::warning(&format!("{} loses its signatures; sign it again", shown(path)));
            }
            files::check_replaceable(path)?;
            stale.push(file);
        }
    }
    stale.into_iter().try_for_each(|File { path, text }| match text {
        Some(text) => files::write_json(path, text),
        None => files::remove(path),
    })
}

/// The file at `path`, read as any input is, so line endings and a byte-order mark do not count.
pub fn stored(path: &Path) -> Outcome<Option<Document>> {
    if files::is_stream(path) || !path.is_file() {
        return Ok(None);
    }
    Ok(Some(Document::new(&shown(path), &read_file(path)?)))
}

/// Shows how the file differs from the code, and says whether it does.
fn report(File { path, text }: &File) -> Outcome<bool> {
    let name = shown(path);
    let Some(text) = text else {
        terminal::line(&format!("{name} is left over: the code has no extended skills"))?;
        return Ok(true);
    };
    let Some(stored) = stored(path)? else {
        terminal::line(&format!("{name} does not exist"))?;
        return Ok(true);
    };
    if stored.text == *text {
        terminal::status("Fresh", &name);
        return Ok(false);
    }
    terminal::line(&format!("{name} differs from the code:"))?;
    let built = Document::new(&name, text.as_bytes());
    if let (Ok(old), Ok(new)) = (stored.card(), built.card()) {
        let changes = diff::cards(old, new);
        changes.lines().try_for_each(|line| terminal::line(&line))?;
        if is_signed(&stored) {
            terminal::line(
                "    note  the file is signed, and the code's card is not; `card diff` compares the rest",
            )?;
        } else if changes.is_empty() {
            terminal::line("    note  only in layout or order; the meaning is the same")?;
        }
    }
    Ok(true)
}

fn is_signed(stored: &Document) -> bool {
    stored.root.as_ref().is_ok_and(|card| !card.items_at(SIGNATURES.key).is_empty())
}
