//! The `sctype` command: arguments in, a report and an exit code out.

mod allocator;
mod command;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

fn main() -> ExitCode {
    allocator::keep_free_memory();
    command::output::finish(command::Arguments::parse().run())
}
