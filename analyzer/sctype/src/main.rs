//! The `sctype` command: arguments in, a report and an exit code out.

mod command;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    command::output::finish(command::Arguments::parse().run())
}
