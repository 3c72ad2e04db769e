//! Feeds damaged input to each of our parsers and to the lowering. Any answer but a panic will do.
//!
//! The valid inputs and every past crash are in `tests/inputs/<target>/`. `FUZZ_SECONDS=60` runs each
//! target for that long with a new seed, in place of the same few cases.

mod damage;

use std::{env, fs, num::NonZeroUsize, panic, path::Path, time::*};

use fastrand::Rng;
use sctype::{Colour, Detail, Error, Options};
use walkdir::WalkDir;

const USUAL_CASES: usize = 60;
const MAX_TIME_FOR_A_CASE: Duration = Duration::from_secs(30);
const TILL: &str = include_str!("../../inputs/Till.sol");

#[test]
fn lowering() {
    fuzz("lowering", &["../check/tests/fixtures", "../syntax/tests/syntax/programs"], |input| {
        let ir = in_project("Input.sol", input, |options| sctype::lower(options).map(drop));
        assert!(!matches!(ir, Err(Error::Internal)));
        check("Input.sol", input);
    });
}

#[test]
fn comments() {
    fuzz("comments", &[], |input| check("Till.sol", input));
}

#[test]
fn type_files() {
    fuzz("types", &[], |input| check("Till_types.txt", input));
    fuzz("ftypes", &[], |input| check("Till_ftypes.txt", input));
}

#[test]
fn settings() {
    fuzz("settings", &[], |input| check("sctype.toml", input));
}

#[test]
fn remappings() {
    fuzz("remappings", &[], |input| {
        ["remappings.txt", "foundry.toml", "brownie-config.yaml"]
            .into_iter()
            .for_each(|name| check(name, input));
    });
}

#[test]
fn baseline() {
    fuzz("baseline", &[], |input| check("baseline.json", input));
}

#[test]
fn notation() {
    fuzz("notation", &[], |input| {
        for line in String::from_utf8_lossy(input).lines() {
            let errors =
                [sctype_declare::parse_type(line).err(), sctype_declare::parse_signature(line).err()];
            assert!(errors.iter().flatten().all(|error| !error.to_string().is_empty()));
        }
    });
}

/// Analyses `Till.sol` with this file beside it, and prints every format.
fn check(name: &str, input: &[u8]) {
    let analysis = match in_project(name, input, sctype::analyze) {
        Ok(analysis) => analysis,
        Err(error) => return assert!(!matches!(error, Error::Internal), "{error}"),
    };
    assert_eq!(analysis.outcome.skipped, []);
    let report = analysis.report();
    for json in [report.json(), report.sarif(), report.slither(), report.baseline()] {
        serde_json::from_str::<serde_json::Value>(&json).unwrap();
    }
    _ = (report.text(Colour::Off), report.short(), report.github(), report.html(), report.assumptions());
}

fn in_project<T>(name: &str, input: &[u8], work: fn(&Options) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    if !name.ends_with(".sol") {
        fs::write(folder.path().join("Till.sol"), TILL).unwrap();
    }
    fs::write(folder.path().join(name), input).unwrap();
    work(&Options {
        working_dir: folder.path().into(),
        baseline: (name == "baseline.json").then(|| name.into()),
        threads: NonZeroUsize::new(1),
        detail: Detail::Types,
        ..Options::default()
    })
}

fn fuzz(target: &str, more_solidity: &[&str], run: impl Fn(&[u8]) + panic::RefUnwindSafe) {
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
        if panic::catch_unwind(|| run(&input)).is_err() || started.elapsed() > MAX_TIME_FOR_A_CASE {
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
