//! The parsed files of one project.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::ast::SourceUnit;

/// An index into [`Sources::files`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

#[derive(Debug, Default)]
pub struct Sources {
    /// In an order that depends on the paths alone.
    pub files: Vec<SourceFile>,
    /// Project code that could not be read or parsed.
    pub problems: Vec<Problem>,
    /// Import paths that led nowhere, sorted and without repeats.
    pub missing_imports: Vec<String>,
    /// How many tests, mocks, scripts, build outputs and dependencies are not reported on.
    pub left_out: usize,
}

/// A clone shares the text and the tree.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Relative to the working directory, with `/`.
    pub name: String,
    pub path: PathBuf,
    pub text: Arc<str>,
    pub role: Role,
    pub ast: Arc<SourceUnit>,
    /// Byte offset of each line's start.
    pub line_starts: Vec<u32>,
}

/// Why a file was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The user asked for it: it was named, or is project code in a named folder.
    Target,
    /// Project code that a target imports, directly or not.
    Imported,
    /// A dependency, test, mock, script or build output that was imported. Never reported on.
    Support,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub file: String,
    pub line: u32,
    pub reason: String,
}

impl Sources {
    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    /// The file that was read from this canonical path.
    pub fn find(&self, path: &Path) -> Option<FileId> {
        self.files.iter().position(|file| file.path == path).map(|index| FileId(index as u32))
    }
}

impl SourceFile {
    /// The line and the column, in characters, of a byte offset. Both count from 1.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let before = &self.text[self.line_starts[line - 1] as usize..offset as usize];
        (line as u32, before.chars().count() as u32 + 1)
    }
}

pub(crate) fn line_starts(text: &str) -> Vec<u32> {
    let breaks = memchr::memchr_iter(b'\n', text.as_bytes());
    crate::fitted(std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect())
}
