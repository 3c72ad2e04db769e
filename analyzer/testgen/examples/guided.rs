//! The fuzz targets under libFuzzer. `scripts/fuzz` builds this with coverage counters and runs it.
#![no_main]

#[path = "../tests/testgen/fuzz/targets.rs"]
mod targets;

use std::{env, sync::LazyLock};

static TARGET: LazyLock<String> =
    LazyLock::new(|| env::var("FUZZ_TARGET").expect("FUZZ_TARGET names a target"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| targets::run(&TARGET, input));
