//! Lets one process at a time read, change and write a file. No lock outlives its process.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Held until it is dropped.
pub struct Lock {
    _handles: Vec<File>,
}

impl Lock {
    /// Waits for its turn. `file` is absolute and no link, and need not exist.
    pub(super) fn acquire(file: &Path) -> io::Result<Self> {
        let folder = file.parent().unwrap_or(file);
        fs::create_dir_all(folder)?;
        Ok(Self { _handles: handles(folder, file)? })
    }
}

/// The folder, because a rename gives the file a new identity. The file too, because a hard link
/// reaches it from another folder.
#[cfg(unix)]
fn handles(folder: &Path, file: &Path) -> io::Result<Vec<File>> {
    use rustix::fs::{FlockOperation, flock};

    let locked = |handle: File| {
        rustix::io::retry_on_intr(|| flock(&handle, FlockOperation::LockExclusive))?;
        io::Result::Ok(handle)
    };
    let mut handles = vec![locked(File::open(folder)?)?];
    // A file that cannot be opened so will not be written either.
    if let Ok(handle) = File::options().write(true).open(file) {
        handles.push(locked(handle)?);
    }
    Ok(handles)
}

/// A file that nobody else can open, and that Windows deletes when it is closed.
#[cfg(windows)]
fn handles(folder: &Path, _: &Path) -> io::Result<Vec<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::{Duration, Instant};

    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    // One that is being deleted gives the same error as a lack of permission.
    let deadline = Instant::now() + Duration::from_secs(10);
    loop {
        match options.open(folder.join(".a2a-card.lock")) {
            Err(_) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(10)),
            opened => return Ok(vec![opened?]),
        }
    }
}
