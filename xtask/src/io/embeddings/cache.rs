//! Keeps each text's vector in a file, as little-endian `f32`s. Any of them may be deleted.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest as _, Sha256};
use tempfile::NamedTempFile;

use crate::io::paths::shown;
use crate::io::terminal;

pub struct Cache {
    /// Of one model at one endpoint.
    folder: PathBuf,
    has_failed: bool,
}

impl Cache {
    pub fn new(target: &Path, url: &str, model: &str) -> Self {
        let folder = target.join("a2a-card-embeddings").join(digest(&format!("{url} {model}")));
        Self { folder, has_failed: false }
    }

    /// Empty if there is none.
    pub fn get(&self, text: &str) -> Vec<f32> {
        let bytes = fs::read(self.folder.join(digest(text))).unwrap_or_default();
        match bytes.as_chunks() {
            (numbers, []) => numbers.iter().copied().map(f32::from_le_bytes).collect(),
            _ => Vec::new(),
        }
    }

    /// The search goes on without a cache that cannot be written.
    pub fn put(&mut self, text: &str, vector: &[f32]) {
        if !self.has_failed
            && let Err(error) = self.write(text, vector)
        {
            terminal::warning(&format!(
                "vectors cannot be kept in {}: {error}",
                shown(&self.folder)
            ));
            self.has_failed = true;
        }
    }

    pub fn clear(&self) {
        // What cannot be removed is found to be wrong again.
        let _ = fs::remove_dir_all(&self.folder);
    }

    fn write(&self, text: &str, vector: &[f32]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        // Whole or not at all, as another run may be reading.
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(&Vec::from_iter(vector.iter().flat_map(|number| number.to_le_bytes())))?;
        file.persist(self.folder.join(digest(text)))?;
        Ok(())
    }
}

fn digest(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(text))
}
