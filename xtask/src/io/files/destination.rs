//! Where an output path leads.

use std::fs;
use std::io;
use std::path::{self, Path, PathBuf};

use crate::io::paths::is_standard_stream;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(PartialEq)]
pub enum Destination {
    StandardOutput,
    StandardError,
    /// Another open descriptor, a device or a pipe: written to, and never replaced.
    Stream(PathBuf),
    /// Past every link. It need not exist.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self::StandardOutput);
        }
        // Link by link: `canonicalize` fails on a dangling one, and sees through a descriptor.
        let mut path = path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let is_folder = path.is_dir() || path.to_string_lossy().ends_with(path::is_separator);
            let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), is_folder)
            else {
                return Err(io::Error::other("it is a folder"));
            };
            let folder = resolved(folder)?;
            path = folder.join(name);
            if holds_descriptors(&folder) {
                return Self::descriptor(&folder, path);
            }
            match fs::read_link(&path) {
                Ok(target) => path = folder.join(target),
                Err(_) if path.exists() && !path.is_file() => return Ok(Self::Stream(path)),
                Err(_) => return Ok(Self::File(fs::canonicalize(&path).unwrap_or(path))),
            }
        }
        Err(io::Error::other("its links go round in a loop"))
    }

    fn descriptor(folder: &Path, path: PathBuf) -> io::Result<Self> {
        let this_process = fs::canonicalize("/proc/self");
        let is_ours = folder == Path::new("/dev/fd")
            || this_process.is_ok_and(|process| folder.starts_with(process));
        if is_ours && path.ends_with("1") {
            Ok(Self::StandardOutput)
        } else if is_ours && path.ends_with("2") {
            Ok(Self::StandardError)
        // Linux opens the file behind it anew, which would let an input be written to.
        } else if fs::symlink_metadata(&path)?.permissions().readonly() {
            Err(io::Error::other("it is not open for writing"))
        } else {
            Ok(Self::Stream(path))
        }
    }
}

/// The canonical path of a folder whose last parts may be yet to make.
fn resolved(folder: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(folder).or_else(|error| match (folder.parent(), folder.file_name()) {
        (Some(parent), Some(name)) if error.kind() == io::ErrorKind::NotFound => {
            Ok(resolved(parent)?.join(name))
        }
        // Past `missing/..` may lie a file that no check would see.
        _ => Err(error),
    })
}

fn holds_descriptors(folder: &Path) -> bool {
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}
