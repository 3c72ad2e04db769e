//! Reads the files that may hold declarations.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use sctype_syntax::{Sources, display_from, holds_solidity};

#[derive(Clone)]
pub(crate) struct Candidate {
    /// Relative to the working directory, with `/`.
    pub name: String,
    pub text: String,
    /// Whether the user named this very file.
    pub named: bool,
}

impl Candidate {
    pub fn read(path: &Path, working_dir: &Path, named: bool) -> io::Result<Self> {
        let name = display_from(working_dir, path);
        let text = String::from_utf8_lossy(&at(path, fs::read(path))?).into_owned();
        Ok(Self { name, text, named })
    }
}

/// Whether the files in a folder may be meant for these sources. They are not if the folder lies beside
/// them and has Solidity of its own.
pub(crate) fn may_describe(folder: &Path, sources: &Sources) -> bool {
    let mut roots = sources.packages.iter().filter_map(|package| package.root.as_ref());
    let mut files = sources.packages.iter().flat_map(|package| &package.files);
    roots.any(|root| folder.starts_with(root))
        || files.any(|&id| sources.file(id).path.starts_with(folder))
        || !holds_solidity(folder)
}

/// An empty path is the current folder.
pub(crate) fn canonical_folder(folder: &Path) -> io::Result<PathBuf> {
    at(folder, Path::new(".").join(folder).canonicalize())
}

/// Puts the path into the error's message.
pub(crate) fn at<T>(path: &Path, result: io::Result<T>) -> io::Result<T> {
    result.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}
