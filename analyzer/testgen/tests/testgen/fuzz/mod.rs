//! Feeds damaged input to each of our parsers and to the lowering.
//!
//! The valid inputs and every past crash are in `tests/inputs/<target>/`. `FUZZ_SECONDS=60` runs each
//! target for that long with a new seed, in place of the same few cases.

mod damage;
mod targets;

use std::{env, fs, panic, path::Path, time::*};

use fastrand::Rng;
use walkdir::WalkDir;

const USUAL_CASES: usize = 60;
const MAX_TIME_FOR_A_CASE: Duration = Duration::from_secs(30);

#[test]
fn lowering() {
    fuzz("lowering", &["../check/tests/fixtures", "../syntax/tests/syntax/programs"]);
}

#[test]
fn comments() {
    fuzz("comments", &[]);
}

#[test]
fn type_files() {
    fuzz("types", &[]);
    fuzz("ftypes", &[]);
}

#[test]
fn settings() {
    fuzz("settings", &[]);
}

#[test]
fn remappings() {
    fuzz("remappings", &[]);
}

#[test]
fn baseline() {
    fuzz("baseline", &[]);
}

#[test]
fn notation() {
    fuzz("notation", &[]);
}

fn fuzz(target: &str, more_solidity: &[&str]) {
    let kept = inputs(&format!("tests/inputs/{target}"), "");
    let seconds = env::var("FUZZ_SECONDS").ok().map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let mut rng = if seconds.is_some() { Rng::new() } else { Rng::with_seed(0) };
    let borrowed = more_solidity.iter().flat_map(|folder| inputs(folder, ".sol"));
    let texts: Vec<_> =
        kept.iter().cloned().chain(borrowed).map(|it| String::from_utf8_lossy(&it).into_owned()).collect();

    let started = Instant::now();
    let goes_on = |&case: &usize| seconds.map_or(case < USUAL_CASES, |limit| started.elapsed() < limit);
    let damaged = (0..).take_while(goes_on).map(|_| {
        let [text, donor] = [(); 2].map(|()| &texts[rng.usize(..texts.len())]);
        damage::damage(&mut rng, text, donor)
    });

    // Saved first, since a hang or a stack overflow leaves no chance to do it afterwards.
    let saved = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{target}"));
    let mut failures = Vec::new();
    for (case, input) in kept.into_iter().chain(damaged).enumerate() {
        fs::write(&saved, &input).unwrap();
        let started = Instant::now();
        if panic::catch_unwind(|| targets::run(target, &input)).is_err()
            || started.elapsed() > MAX_TIME_FOR_A_CASE
        {
            failures.push(saved.with_extension(case.to_string()));
            fs::copy(&saved, &failures[failures.len() - 1]).unwrap();
        }
    }
    assert!(failures.is_empty(), "mend these, and keep them in tests/inputs/{target}: {failures:#?}");
}

fn inputs(folder: &str, ending: &str) -> Vec<Vec<u8>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files =
        entries.filter(|it| it.file_type().is_file() && it.path().to_string_lossy().ends_with(ending));
    files.map(|file| fs::read(file.path()).unwrap()).collect()
}
