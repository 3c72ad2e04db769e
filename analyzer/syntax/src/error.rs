//! Why there is nothing to check.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{fmt, io};

use crate::Kind;

#[derive(Debug)]
pub enum LoadError {
    BadPath {
        path: PathBuf,
        error: io::Error,
    },
    /// A named file holds JSON, but no verified contract.
    BadJson {
        path: PathBuf,
        reason: String,
    },
    NoSolidity {
        paths: Vec<PathBuf>,
    },
    /// A named folder holds Solidity, but no project code.
    OnlyLeftOut {
        path: PathBuf,
        kinds: BTreeSet<Kind>,
        /// A path that would be checked if it were named.
        example: String,
    },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BadPath { path, error } if error.kind() == io::ErrorKind::NotFound => {
                write!(f, "`{}` does not exist", path.display())
            }
            Self::BadPath { path, error } => write!(f, "cannot read `{}`: {error}", path.display()),
            Self::BadJson { path, reason } => write!(f, "cannot read `{}`: {reason}", path.display()),
            Self::NoSolidity { paths } => {
                let quoted: Vec<_> = paths.iter().map(|path| format!("`{}`", path.display())).collect();
                write!(f, "no Solidity files found in {}", quoted.join(", "))
            }
            Self::OnlyLeftOut { path, kinds, example } => write!(
                f,
                "no Solidity project code found in `{}`, only {}, which are left out; \
                 to check them, name their path, as in `sctype {example}`",
                path.display(),
                Vec::from_iter(kinds.iter().map(|kind| kind.plural())).join(" and "),
            ),
        }
    }
}

impl std::error::Error for LoadError {}
