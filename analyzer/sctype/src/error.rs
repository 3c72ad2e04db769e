//! Why an analysis could not start.

use std::{fmt, io};

use sctype_syntax::LoadError;

#[derive(Debug)]
pub enum Error {
    /// A path does not exist, or holds no Solidity to check.
    Sources(LoadError),
    /// A type file could not be read.
    Types(io::Error),
    Threads(rayon::ThreadPoolBuildError),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sources(error) => error.fmt(formatter),
            Self::Types(error) => write!(formatter, "cannot read the type files: {error}"),
            Self::Threads(error) => {
                write!(formatter, "cannot start the threads (try `--threads 1`): {error}")
            }
        }
    }
}

impl std::error::Error for Error {}
