//! Edits a TOML file, keeping its comments, layout and line endings.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, Item, RawString, TableLike, Value};

use super::edits::Edits;
use super::endings;
use crate::io::failure::{Failure, Outcome};

pub struct TomlFile {
    path: PathBuf,
    original: String,
    pub document: DocumentMut,
    is_edited: bool,
}

impl TomlFile {
    /// A file that does not exist reads as empty.
    pub fn read(path: &Path) -> Outcome<Self> {
        let original = match std::fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| Failure::file("read", path, &error))?,
        };
        let document = original.parse().map_err(|error: toml_edit::TomlError| {
            Failure::unable(
                format!("{} is not TOML: {}", path.display(), error.message()),
                "correct it first",
            )
        })?;
        Ok(Self { path: path.to_owned(), original, document, is_edited: false })
    }

    pub fn save(&self, edits: &mut Edits) -> Outcome {
        if !self.is_edited {
            return Ok(());
        }
        edits.write(&self.path, &endings::restore(&self.original, &self.document.to_string()))
    }

    pub fn set_alias(&mut self, name: &str, command: &str) -> Outcome {
        self.table("alias")?.insert(name, toml_edit::value(command));
        Ok(())
    }

    pub fn is_workspace(&self) -> bool {
        self.document.contains_key("workspace")
    }

    /// The entries of `members` or `exclude`.
    pub fn workspace_list(&self, key: &str) -> impl Iterator<Item = &str> {
        let list = self.document.get("workspace").and_then(|table| table.get(key)?.as_array());
        list.into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn add_to_workspace(&mut self, key: &str, entry: &str) -> Outcome {
        let list = self.table("workspace")?.entry(key).or_insert(toml_edit::value(Array::new()));
        // Cargo has read this manifest, so it is a list.
        if let Some(list) = list.as_array_mut() {
            push_in_style(list, entry);
        }
        Ok(())
    }

    fn table(&mut self, name: &str) -> Outcome<&mut dyn TableLike> {
        self.is_edited = true;
        if !self.document.contains_key(name) {
            // Comments at the end of the file belong to what is above them.
            let mut table = toml_edit::Table::new();
            let ending = raw(Some(self.document.trailing())).trim_end().to_owned();
            if !ending.is_empty() {
                table.decor_mut().set_prefix(format!("{ending}\n\n"));
                self.document.set_trailing("");
            }
            self.document.insert(name, Item::Table(table));
        }
        let message = format!("`{name}` in {} is not a table", self.path.display());
        self.document[name]
            .as_table_like_mut()
            .ok_or_else(|| Failure::unable(message, "correct it first"))
    }
}

/// In a list with a line for each entry, adds a line, after any comment on the last one.
fn push_in_style(list: &mut Array, text: &str) {
    let last = list.iter().last().map(Value::decor);
    let (before, after) =
        (raw(last.and_then(|last| last.prefix())), raw(last.and_then(|last| last.suffix())));
    let ending = format!("{after}{}", raw(Some(list.trailing())));
    let indent = before.rsplit_once('\n').map_or("    ", |(_, indent)| indent);
    let entry = match ending.rsplit_once('\n') {
        Some((comments, _)) => Value::from(text).decorated(format!("{comments}\n{indent}"), ""),
        None => Value::from(text).decorated(if list.is_empty() { "" } else { " " }, ""),
    };
    if let Some(last) = list.iter_mut().last() {
        last.decor_mut().set_suffix("");
    }
    list.push_formatted(entry);
    list.set_trailing(&ending[ending.rfind('\n').unwrap_or(0)..]);
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}
