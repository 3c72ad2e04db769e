//! The command line.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum};
use sctype::Options;

const AFTER_HELP: &str = "\
Examples:
  sctype                            Check the project in the current folder
  sctype --detect tcheck Vault.sol  Check one file, and the project code that it uses
  sctype --types types/ src         Add what the type files in types/ declare
  sctype --format json > out.json   Write a report for other programs
  sctype assumptions                List what the code is correct only under

Exit codes:
  0  Everything was read, and there is no error-level finding
  1  Error-level findings
  2  Wrong usage, no Solidity found, or project code that could not be read or parsed";

#[derive(Parser)]
#[command(version, about, after_help = AFTER_HELP, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub input: Input,

    /// How to write the report to standard output
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,

    /// Never use colour. Setting NO_COLOR does the same
    #[arg(long)]
    pub disable_color: bool,

    /// Accepted so that the original ScType's commands work; there is one detector
    #[arg(long, value_name = "DETECTOR", value_parser = ["tcheck"])]
    detect: Option<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// List what the code is correct only under, such as a token having 18 decimals
    Assumptions(Input),
    /// Print the SSA form of a file
    Ir {
        /// A Solidity file
        file: PathBuf,
        #[command(flatten)]
        reading: Reading,
    },
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    /// Each finding with its source
    #[default]
    Text,
    /// One line per finding
    Short,
    /// For other programs
    Json,
}

#[derive(Args)]
pub struct Input {
    /// Files or folders to check
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// A type file, or a folder of them; may be repeated
    #[arg(long, value_name = "PATH")]
    types: Vec<PathBuf>,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
pub struct Reading {
    /// Import remappings beyond the project's own, separated by spaces: "@oz/=lib/oz/"
    #[arg(long, value_name = "PREFIX=PATH", value_delimiter = ' ', value_parser = remapping)]
    solc_remaps: Vec<String>,

    /// How many threads to use [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Input {
    pub fn into_options(self) -> Options {
        Options { types: self.types, ..self.reading.into_options(self.paths) }
    }
}

impl Reading {
    pub fn into_options(mut self, paths: Vec<PathBuf>) -> Options {
        self.solc_remaps.retain(|remapping| !remapping.is_empty());
        Options { paths, remappings: self.solc_remaps, threads: self.threads, ..Options::default() }
    }
}

/// An empty one comes from a doubled or trailing space, which scripts often leave.
fn remapping(text: &str) -> Result<String, &'static str> {
    if text.is_empty() || text.contains('=') { Ok(text.to_owned()) } else { Err("expected PREFIX=PATH") }
}
