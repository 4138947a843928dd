//! Writes output where the user points, and destroys nothing that cannot be made again.

mod destination;
mod key_file;
mod lock;
#[cfg(feature = "full")]
pub mod received;
mod store;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use destination::Destination;
use lock::Lock;
pub use store::create_private;

use super::bytes::read_file;
use super::document::Document;
use super::failure::{Failure, Outcome};
use super::paths::shown;
use super::terminal;

pub fn write_json(path: &Path, json: &str) -> Outcome {
    match destination(path)? {
        Destination::StandardOutput => terminal::json(json),
        Destination::StandardError => terminal::json_aside(json),
        _ => replace(path, json),
    }
}

/// Writes `path`, keeping the permissions of a file that is there, and any link to it.
pub fn replace(path: &Path, text: &str) -> Outcome {
    check_replaceable(path)?;
    put(path, text)?;
    terminal::status("Wrote", &shown(path));
    Ok(())
}

/// As [`replace`], but silent, and also over keys: for a caller that keeps what the file held.
pub fn rewrite(path: &Path, text: &str) -> Outcome {
    check_writable(path)?;
    put(path, text)
}

/// Removes a file that [`replace`] would overwrite.
pub fn remove(path: &Path) -> Outcome {
    check_replaceable(path)?;
    std::fs::remove_file(path).map_err(|error| Failure::file("remove", path, &error))?;
    terminal::status("Removed", &shown(path));
    Ok(())
}

/// Keeps out every other process that locks `path`. A stream needs no lock.
pub fn lock(path: &Path) -> Outcome<Option<Lock>> {
    let Destination::File(file) = destination(path)? else { return Ok(None) };
    Lock::acquire(&file).map(Some).map_err(|error| Failure::file("write", path, &error))
}

/// The file that a write to `path` makes or changes, past every link.
pub fn target(path: &Path) -> Outcome<PathBuf> {
    Ok(if let Destination::File(file) = destination(path)? { file } else { path.to_owned() })
}

/// Whether `path` is `-`, a descriptor, a device or a pipe, which cannot be read back.
pub fn is_stream(path: &Path) -> bool {
    Destination::of(path).is_ok_and(|found| !matches!(found, Destination::File(_)))
}

/// Whether both lead to one file, which need not exist.
pub fn is_same(one: &Path, other: &Path) -> bool {
    matches!((Destination::of(one), Destination::of(other)), (Ok(one), Ok(other)) if one == other)
}

/// Fails where [`replace`] would refuse.
pub fn check_replaceable(path: &Path) -> Outcome {
    // `--out` sits beside `--key` and `--jwks` on the command line.
    if !is_stream(path)
        && path.is_file()
        && let Some(kind) = key_file::kind(&Document::new("", &read_file(path)?))
    {
        let message = format!("{} is {kind}, which is never overwritten", path.display());
        return Err(Failure::unable(message, "give `--out` another path"));
    }
    check_writable(path)
}

/// A rename asks only for the folder's permission, and root for none.
fn check_writable(path: &Path) -> Outcome {
    let Destination::File(file) = destination(path)? else { return Ok(()) };
    let Ok(old) = file.metadata() else { return Ok(()) };
    if old.permissions().readonly() {
        let message = format!("{} is read-only", path.display());
        return Err(Failure::unable(message, "make it writable, if it is meant to change"));
    }
    let opened = File::options().write(true).open(file);
    opened.map(drop).map_err(|error| Failure::file("write", path, &error))
}

fn put(path: &Path, text: &str) -> Outcome {
    let written = match destination(path)? {
        Destination::File(file) => store::replace(&file, text),
        _ => (File::options().append(true).open(path))
            .and_then(|mut stream| stream.write_all(text.as_bytes())),
    };
    written.map_err(|error| Failure::file("write", path, &error))
}

fn destination(path: &Path) -> Outcome<Destination> {
    Destination::of(path).map_err(|error| {
        let message = format!("cannot write {}: {error}", path.display());
        Failure::unable(message, "give the path of a file, or `-` for standard output")
    })
}
