//! The `sctype-testgen` command.

use std::{error::Error, io, io::Write, path::PathBuf, process::ExitCode};

use clap::{Args, Parser};
use sctype_syntax::{LoadOptions, Sources};
use sctype_testgen::{Fault, Generator, Shape, mutate};
use serde::Deserialize;
use serde_json::json;

/// Makes input for testing and timing sctype.
#[derive(Parser)]
enum Command {
    /// Writes a well-typed project, and prints its size and the places of its faults as JSON.
    Generate {
        /// Also read options from a JSON object on standard input. Flags win.
        #[arg(long)]
        stdin: bool,
        #[command(flatten)]
        options: Options,
    },
    /// Lists every mutant of a project, one JSON object a line.
    Mutants { folder: PathBuf },
    /// Only reads and parses a project, as a floor for timings.
    Parse { folder: PathBuf },
}

#[derive(Args, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    /// The same seed and options give the same bytes. Required.
    #[arg(long)]
    seed: Option<u64>,
    /// A new or empty folder [default: generated]
    #[arg(long)]
    out: Option<PathBuf>,
    /// About how many lines [default: 400]
    #[arg(long)]
    lines: Option<usize>,
    /// How deep expressions and branches nest [default: 2]
    #[arg(long)]
    depth: Option<u32>,
    /// [default: mixed]
    #[arg(long)]
    shape: Option<Shape>,
    /// Plant this fault once.
    #[arg(long)]
    fault: Option<Fault>,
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
        Command::Generate { stdin, options } => {
            let piped = if stdin { serde_json::from_reader(io::stdin()) } else { Ok(Options::default()) };
            let piped = piped.map_err(|error| format!("standard input: {error}"))?;
            writeln!(out, "{}", generate(options, piped)?)?;
        }
        Command::Mutants { folder } => {
            for mutant in mutate::mutants(&load(folder)?) {
                writeln!(out, "{}", serde_json::to_string(&mutant)?)?;
            }
        }
        Command::Parse { folder } => writeln!(out, "{} files", load(folder)?.files.len())?,
    }
    Ok(())
}

fn generate(flags: Options, piped: Options) -> Result<serde_json::Value, String> {
    let mut generator =
        Generator::new(flags.seed.or(piped.seed).ok_or("a seed is required, as in `--seed 1`")?);
    if let Some(lines) = flags.lines.or(piped.lines) {
        generator = generator.lines(lines);
    }
    if let Some(depth) = flags.depth.or(piped.depth) {
        if depth > Generator::MAX_DEPTH {
            return Err(format!("the depth can be at most {}", Generator::MAX_DEPTH));
        }
        generator = generator.depth(depth);
    }
    if let Some(shape) = flags.shape.or(piped.shape) {
        generator = generator.shape(shape);
    }
    if let Some(fault) = flags.fault.or(piped.fault) {
        generator = generator.fault(fault);
    }
    let (project, folder) =
        (generator.generate(), flags.out.or(piped.out).unwrap_or_else(|| "generated".into()));
    project.write(&folder).map_err(|error| format!("cannot write to `{}`: {error}", folder.display()))?;
    let faults = project.faults().into_iter().map(|it| json!({"file": it.file, "line": it.lines.start()}));
    Ok(json!({"files": project.files.len(), "lines": project.lines(), "faults": Vec::from_iter(faults)}))
}

fn load(working_dir: PathBuf) -> Result<Sources, sctype_syntax::LoadError> {
    sctype_syntax::load(&LoadOptions { working_dir, ..LoadOptions::default() })
}
