//! Saves a file that an agent sent, under a name that cannot be a path or harm another file.

use std::fs::File;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

/// File systems take 255, and a number may be added.
const MOST_BYTES: usize = 200;
const DEVICES: [&str; 6] = ["aux", "com", "con", "lpt", "nul", "prn"];

/// A name that is taken gets a number.
pub fn save(folder: &Path, name: Option<&str>, bytes: &[u8]) -> io::Result<PathBuf> {
    let name = safe(name.unwrap_or_default());
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut path = folder.join(&name);
    for number in 2.. {
        match File::create_new(&path) {
            Ok(mut file) => {
                file.write_all(bytes)?;
                break;
            }
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                path = folder.join(format!("{stem}-{number}{extension}"));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(path)
}

fn safe(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = last.replace(|it: char| !it.is_alphanumeric() && !"-.".contains(it), "_");
    // The end is kept, as it has the extension.
    let start = (name.len().saturating_sub(MOST_BYTES)..).find(|&at| name.is_char_boundary(at));
    let name = name[start.unwrap_or(0)..].trim_start_matches(['.', '-']).trim_end_matches('.');
    let word = name.split('.').next().unwrap_or_default().trim_end_matches(char::is_numeric);
    match name {
        "" => "file".into(),
        // Windows takes these for devices, whatever their extension.
        _ if DEVICES.iter().any(|device| word.eq_ignore_ascii_case(device)) => format!("_{name}"),
        _ => name.into(),
    }
}
