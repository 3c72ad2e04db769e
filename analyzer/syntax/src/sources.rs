//! The parsed files of one project.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{SyntaxError, ast::SourceUnit, parse, text};

/// An index into [`Sources::files`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// In an order that depends on the paths alone.
    pub files: Vec<SourceFile>,
    /// Project code that could not be read or parsed.
    pub problems: Vec<Problem>,
    /// Import paths that led nowhere, sorted and without repeats.
    pub missing_imports: Vec<String>,
    /// What is not checked, sorted by name.
    pub left_out: Vec<LeftOut>,
    pub packages: Vec<Package>,
}

/// Project code that is built together, and so is checked together.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// Absent for files that lie in no project.
    pub root: Option<PathBuf>,
    /// The nearest sctype.toml at or above its files, within the repository.
    pub config: Option<PathBuf>,
    /// Sorted.
    pub files: Vec<FileId>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LeftOut {
    /// Relative to the working directory. A folder of dependencies, which is not searched, ends in `/`.
    pub file: String,
    pub kind: Kind,
    pub reason: String,
}

/// What a file is, if it is not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Test,
    Mock,
    Script,
    Output,
    Dependency,
    /// Project code that the user has filtered out.
    Filtered,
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
    /// For [`SourceFile::file_offset`].
    pub(crate) anchors: Arc<[(u32, u32)]>,
}

/// Why a file was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The user asked for it: it was named, or is project code in a named folder.
    Target,
    /// Project code that a target imports, directly or not.
    Imported,
    /// The rest of the packages around those. It takes part in inference, but is not reported on.
    Context,
    /// A dependency, test, mock, script or build output that was imported. Never reported on.
    Support,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub file: String,
    pub line: u32,
    pub reason: String,
}

impl Role {
    pub fn is_reported(self) -> bool {
        matches!(self, Self::Target | Self::Imported)
    }
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.names().0
    }

    pub fn plural(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Test => ("test", "tests"),
            Self::Mock => ("mock", "mocks"),
            Self::Script => ("script", "scripts"),
            Self::Output => ("output", "build output"),
            Self::Dependency => ("dependency", "dependencies"),
            Self::Filtered => ("filtered", "filtered paths"),
        }
    }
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
    /// Its imports lead nowhere yet, and its role is support.
    pub(crate) fn parse(name: String, path: PathBuf, decoded: text::Decoded) -> (Self, Vec<SyntaxError>) {
        let (ast, errors) = parse(&decoded.text);
        let (line_starts, anchors) = (line_starts(&decoded.text), decoded.anchors.into());
        let (text, ast) = (decoded.text.into(), ast.into());
        (Self { name, path, text, role: Role::Support, ast, line_starts, anchors }, errors)
    }

    pub(crate) fn problem(&self, error: SyntaxError) -> Problem {
        Problem { file: self.name.clone(), line: self.position(error.offset).0, reason: error.message }
    }

    /// Where an offset of the text lies in the file, which may have other line ends or a byte order mark.
    pub fn file_offset(&self, offset: u32) -> u32 {
        text::file_offset(&self.anchors, offset)
    }

    /// The line and the column, in characters, of a byte offset. Both count from 1.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let before = &self.text[self.line_starts[line - 1] as usize..offset as usize];
        (line as u32, before.chars().count() as u32 + 1)
    }
}

fn line_starts(text: &str) -> Vec<u32> {
    let breaks = memchr::memchr_iter(b'\n', text.as_bytes());
    crate::fitted(std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect())
}
