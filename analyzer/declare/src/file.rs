//! Reads the files that may hold declarations.

use std::{fs, io, path::Path};

pub(crate) struct Candidate {
    /// Relative to the working directory where possible, with `/`.
    pub name: String,
    pub text: String,
    /// Whether the user named this very file.
    pub named: bool,
}

impl Candidate {
    pub fn read(path: &Path, working_dir: &Path, named: bool) -> io::Result<Self> {
        let name = path.strip_prefix(working_dir).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let text = String::from_utf8_lossy(&at(path, fs::read(path))?).into_owned();
        Ok(Self { name, text, named })
    }
}

/// Puts the path into the error's message.
pub(crate) fn at<T>(path: &Path, result: io::Result<T>) -> io::Result<T> {
    result.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}
