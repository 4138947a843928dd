//! Puts text in a regular file, whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Keeps the permissions, the owner and the other names of a file that is there.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // Staged in any case, so that a full disk shows before the old text is touched.
    let staged = stage(path, text, 0o666)?;
    if let Some(old) = old {
        if has_other_names(&old) {
            drop(staged);
            return overwrite(path, text);
        }
        keep_owner(staged.as_file(), &old);
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.persist(path).map(drop).map_err(io::Error::from)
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

/// In place, as a rename would leave the old text under the file's hard links.
fn overwrite(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    file.write_all(text.as_bytes())?;
    file.set_len(text.len() as u64)?;
    file.sync_all()
}

#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

#[cfg(unix)]
fn keep_owner(staged: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Only root may give a file away.
    let _ = fchown(staged, Some(old.uid()), Some(old.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}
