//! The `sctype-testgen` command.

use std::{error::Error, io, io::Write, path::PathBuf, process::ExitCode};

use clap::Parser;
use sctype_syntax::{LoadOptions, Sources};
use sctype_testgen::mutate;

/// Makes input for testing and timing sctype.
#[derive(Parser)]
enum Command {
    /// Lists every mutant of a project, one JSON object a line.
    Mutants { folder: PathBuf },
    /// Only reads and parses a project, as a floor for timings.
    Parse { folder: PathBuf },
}

fn main() -> ExitCode {
    match run(Command::parse(), &mut io::stdout().lock()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(command: Command, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    match command {
        Command::Mutants { folder } => {
            for mutant in mutate::mutants(&load(folder)?) {
                writeln!(out, "{}", serde_json::to_string(&mutant)?)?;
            }
        }
        Command::Parse { folder } => writeln!(out, "{} files", load(folder)?.files.len())?,
    }
    Ok(())
}

fn load(working_dir: PathBuf) -> Result<Sources, sctype_syntax::LoadError> {
    sctype_syntax::load(&LoadOptions { working_dir, ..LoadOptions::default() })
}
