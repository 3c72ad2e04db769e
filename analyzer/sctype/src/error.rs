//! Why an analysis could not start.

use std::{fmt, io, path::PathBuf};

use sctype_syntax::LoadError;

#[derive(Debug)]
pub enum Error {
    /// A path does not exist, or holds no Solidity to check.
    Sources(LoadError),
    /// A type file could not be read.
    Types(io::Error),
    /// The baseline could not be read, and why.
    Baseline(PathBuf, String),
    /// A path filter is no regular expression, and why.
    Filter(String, String),
    /// The path filters leave nothing to check.
    AllFiltered,
    /// A draft was asked for packages that have different sctype.toml files, in these folders.
    SeveralDrafts(Vec<PathBuf>),
    Threads(rayon::ThreadPoolBuildError),
    /// A bug in sctype, outside any one function. The panic's own message is on standard error.
    Internal,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sources(error) => error.fmt(formatter),
            Self::Types(error) => write!(formatter, "cannot read the type files: {error}"),
            Self::Baseline(path, reason) => {
                let path = path.display();
                write!(formatter, "cannot read the baseline {path}: {reason}; `--write-baseline` makes one")
            }
            Self::Filter(pattern, reason) => write!(formatter, "bad path filter `{pattern}`: {reason}"),
            Self::AllFiltered => write!(formatter, "the path filters leave no Solidity to check"),
            Self::SeveralDrafts(folders) => {
                let folders: Vec<_> =
                    folders.iter().map(|folder| format!("`{}`", folder.display())).collect();
                write!(formatter, "a draft is for one sctype.toml; name one of {}", folders.join(", "))
            }
            Self::Internal => write!(formatter, "internal error; this is a bug in sctype"),
            Self::Threads(error) => {
                write!(formatter, "cannot start the threads (try `--threads 1`): {error}")
            }
        }
    }
}

impl std::error::Error for Error {}
