//! The `sctype` command: arguments in, a report and an exit code out.

mod arguments;

use std::{
    fmt::Display,
    io::{self, Write},
    mem::ManuallyDrop,
    process::ExitCode,
};

use arguments::{Arguments, Command, Format};
use clap::Parser;
use sctype::{Colour, Error, Options, syntax::Sources};
use sctype_report::printable;

#[derive(Clone, Copy)]
enum Status {
    Clean = 0,
    Findings = 1,
    /// Outranks `Findings`, because what was not read may hold more.
    Incomplete = 2,
}

fn main() -> ExitCode {
    let status = match run(Arguments::parse()) {
        Ok((output, status)) => match io::stdout().lock().write_all(output.as_bytes()) {
            // A reader such as `head` may leave early.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                complain(format_args!("cannot write the report: {error}"))
            }
            _ => status,
        },
        Err(error) => complain(error),
    };
    ExitCode::from(status as u8)
}

/// Results are held in `ManuallyDrop`: exiting frees the syntax trees faster than walking them does.
fn run(arguments: Arguments) -> Result<(String, Status), Error> {
    match arguments.command {
        None => check(&arguments.input.into_options(), arguments.format, colour(arguments.disable_color)),
        Some(Command::Assumptions(input)) => {
            let analysis = ManuallyDrop::new(sctype::analyze(&input.into_options())?);
            Ok((analysis.report().assumptions(), status(&analysis.sources, false)))
        }
        Some(Command::Ir { file, reading }) => ir(&reading.into_options(vec![file])),
    }
}

fn check(options: &Options, format: Format, colour: Colour) -> Result<(String, Status), Error> {
    let analysis = ManuallyDrop::new(sctype::analyze(options)?);
    let output = match format {
        Format::Text => analysis.report().text(colour),
        Format::Short => analysis.report().short(),
        Format::Json => analysis.report().json(),
    };
    Ok((output, status(&analysis.sources, analysis.has_errors())))
}

fn ir(options: &Options) -> Result<(String, Status), Error> {
    let (sources, listing) = sctype::lower(options)?;
    let sources = ManuallyDrop::new(sources);
    for problem in &sources.problems {
        complain(format_args!("{}:{}: {}", problem.file, problem.line, problem.reason));
    }
    Ok((listing.lines().map(|line| printable(line) + "\n").collect(), status(&sources, false)))
}

fn status(sources: &Sources, has_errors: bool) -> Status {
    if !sources.problems.is_empty() {
        Status::Incomplete
    } else if has_errors {
        Status::Findings
    } else {
        Status::Clean
    }
}

fn colour(disabled: bool) -> Colour {
    // `colored` looks at NO_COLOR, CLICOLOR_FORCE and whether standard output is a terminal.
    if !disabled && colored::control::SHOULD_COLORIZE.should_colorize() { Colour::On } else { Colour::Off }
}

fn complain(message: impl Display) -> Status {
    // If standard error is closed too, the exit code is all that is left to say it with.
    let _ = writeln!(io::stderr(), "error: {}", printable(&message.to_string()));
    Status::Incomplete
}
