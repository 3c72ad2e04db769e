//! What every subcommand ends with: text for standard output, and an exit code.

use std::{
    error::Error,
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use sctype::Colour;
use sctype_report::printable;

/// An error is printed to standard error, and exits with 2.
pub type Finished = Result<Output, Box<dyn Error>>;

/// How a subcommand prints its answer.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub struct Output {
    pub text: String,
    pub status: Status,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Clean = 0,
    Findings = 1,
    /// Outranks `Findings`, because what was not read may hold more.
    Incomplete = 2,
}

impl Output {
    pub fn clean(text: String) -> Self {
        Self { text, status: Status::Clean }
    }
}

impl Status {
    /// For a subcommand that does not judge the code.
    pub fn complete_if(is_complete: bool) -> Self {
        if is_complete { Self::Clean } else { Self::Incomplete }
    }
}

pub fn finish(finished: Finished) -> ExitCode {
    let status = finished.and_then(|Output { text, status }| Ok(print(&text).map(|()| status)?));
    ExitCode::from(status.unwrap_or_else(complain) as u8)
}

pub fn print(text: &str) -> Result<(), String> {
    match io::stdout().lock().write_all(text.as_bytes()) {
        // A reader such as `head` may leave early.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the report: {error}"))
        }
        _ => Ok(()),
    }
}

pub fn complain(message: impl Display) -> Status {
    tell(format_args!("error: {message}"));
    Status::Incomplete
}

pub fn tell(message: impl Display) {
    // If standard error is closed too, the exit code is all that is left to say it with.
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub fn colour(disabled: bool) -> Colour {
    // `colored` looks at NO_COLOR, CLICOLOR_FORCE and whether standard output is a terminal.
    if !disabled && colored::control::SHOULD_COLORIZE.should_colorize() { Colour::On } else { Colour::Off }
}
