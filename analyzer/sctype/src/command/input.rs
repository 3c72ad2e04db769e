//! The arguments that say what to read, which the subcommands share.

use std::{
    mem::ManuallyDrop,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use clap::Args;
use sctype::{Analysis, Error, Options};

use super::progress;

#[derive(Args, Clone)]
pub struct Input {
    /// Files or folders to check
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// An sctype.toml, a type file, or a folder of them; may be repeated
    #[arg(long, value_name = "PATH")]
    types: Vec<PathBuf>,

    /// Do not report on files whose path matches one of these regular expressions
    #[arg(long, value_name = "REGEX,...", value_delimiter = ',')]
    filter_paths: Vec<String>,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Args, Clone)]
pub struct Reading {
    /// Import remappings beyond the project's own, separated by spaces: "@oz/=lib/oz/"
    #[arg(long, value_name = "PREFIX=PATH", value_delimiter = ' ', value_parser = remapping)]
    solc_remaps: Vec<String>,

    /// How many threads to use [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Input {
    pub fn into_options(mut self) -> Options {
        // A trailing comma leaves an empty pattern, which would match every file.
        self.filter_paths.retain(|pattern| !pattern.is_empty());
        Options {
            types: self.types,
            filter_paths: self.filter_paths,
            ..self.reading.into_options(self.paths)
        }
    }
}

impl Reading {
    pub fn into_options(mut self, paths: Vec<PathBuf>) -> Options {
        self.solc_remaps.retain(|remapping| !remapping.is_empty());
        Options { paths, remappings: self.solc_remaps, threads: self.threads, ..Options::default() }
    }
}

/// The result is never dropped: exiting frees the syntax trees faster than walking them does.
pub fn analyze(options: &Options) -> Result<ManuallyDrop<Analysis>, Error> {
    progress::show(|progress| sctype::analyze(&Options { progress, ..options.clone() }))
        .map(ManuallyDrop::new)
}

/// An empty one comes from a doubled or trailing space, which scripts often leave.
fn remapping(text: &str) -> Result<String, &'static str> {
    if text.is_empty() || text.contains('=') { Ok(text.to_owned()) } else { Err("expected PREFIX=PATH") }
}

pub fn source_path(file: &Path) -> Result<PathBuf, String> {
    match file.canonicalize() {
        Ok(path) if path.is_dir() => Err(format!("`{}` is a folder; name one file in it", file.display())),
        found => found.map_err(|error| format!("cannot read `{}`: {error}", file.display())),
    }
}
