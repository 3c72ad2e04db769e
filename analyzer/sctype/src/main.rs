//! The `sctype` command: arguments in, a report and an exit code out.

mod command;

use std::process::ExitCode;

use clap::Parser;

/// The system allocator spends a quarter of a short run on growing each thread's heap.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    command::output::finish(command::Arguments::parse().run())
}
