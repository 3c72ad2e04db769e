//! The `sctype` command: arguments in, a report and an exit code out.

mod command;

use std::process::ExitCode;

use clap::Parser;

/// The system allocator spends a quarter of a short run on growing each thread's heap.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// mimalloc returns free memory to the system after a second, and a long check then faults it in again.
fn keep_free_memory() {
    /// `mi_option_purge_delay`, which the bindings do not name.
    const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;
    const MILLISECONDS: std::ffi::c_long = 10_000;
    // SAFETY: Setting an option is only unsafe while another thread uses the allocator, and none has started.
    unsafe { libmimalloc_sys::mi_option_set_default(PURGE_DELAY, MILLISECONDS) }
}

fn main() -> ExitCode {
    keep_free_memory();
    command::output::finish(command::Arguments::parse().run())
}
