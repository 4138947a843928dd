//! Writes files whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use a2a_card_core::secret;
use tempfile::NamedTempFile;

use super::bytes::read_file;
use super::document::Document;
use super::failure::{Failure, Outcome};
use super::paths::{is_standard_stream, shown};
use super::terminal;

pub fn write_json(path: &Path, json: &str) -> Outcome {
    if is_standard_stream(path) {
        return terminal::json(json);
    }
    // `--out` sits beside `--key` on the command line, and a key cannot be made again.
    if path.is_file() && is_private_key(&Document::new("", &read_file(path)?)) {
        let message = format!("{} is a private key, which is never overwritten", path.display());
        return Err(Failure::unable(message, "give `--out` another path"));
    }
    replace(path, json)
}

fn is_private_key(file: &Document) -> bool {
    match &file.root {
        Ok(root) => secret::is_private_jwk(root),
        Err(_) => file.text.contains("PRIVATE KEY-----"),
    }
}

/// Writes `path`, keeping the permissions of a file that is there, and any link to it.
pub fn replace(path: &Path, text: &str) -> Outcome {
    let attempt = || {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(&target).ok();
        // A device or a pipe must not be renamed over.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(path, text);
        }
        let staged = stage(&target, text, 0o666)?;
        if let Some(old) = old {
            staged.as_file().set_permissions(old.permissions())?;
        }
        staged.persist(&target).map(drop).map_err(io::Error::from)
    };
    attempt().map_err(|error| Failure::file("write", path, &error))?;
    terminal::status("Wrote", &shown(path));
    Ok(())
}

/// Writes a new file that only its owner can read.
pub fn create_private(path: &Path, text: &str) -> io::Result<()> {
    stage(path, text, 0o600)?.persist_noclobber(path).map(drop).map_err(io::Error::from)
}

#[cfg_attr(not(unix), expect(unused_variables, unused_mut))]
fn stage(path: &Path, text: &str, mode: u32) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    let mut staged = builder.tempfile_in(folder)?;
    staged.write_all(text.as_bytes())?;
    staged.as_file().sync_all()?;
    Ok(staged)
}
