//! What is done with one input. Any answer but a panic will do.

use std::{fs, num::NonZeroUsize};

use sctype::{Colour, Detail, Error, Options};

const TILL: &str = include_str!("../../inputs/Till.sol");

/// A target is named like its folder in `tests/inputs/`.
pub fn run(target: &str, input: &[u8]) {
    match target {
        "lowering" => {
            let ir = in_project("Input.sol", input, |options| sctype::lower(options).map(drop));
            assert!(!matches!(ir, Err(Error::Internal)));
            check("Input.sol", input);
        }
        "comments" => check("Till.sol", input),
        "types" => check("Till_types.txt", input),
        "ftypes" => check("Till_ftypes.txt", input),
        "settings" => check("sctype.toml", input),
        "remappings" => {
            ["remappings.txt", "foundry.toml", "brownie-config.yaml"]
                .into_iter()
                .for_each(|name| check(name, input));
        }
        "baseline" => check("baseline.json", input),
        "notation" => {
            for line in String::from_utf8_lossy(input).lines() {
                let errors =
                    [sctype_declare::parse_type(line).err(), sctype_declare::parse_signature(line).err()];
                assert!(errors.iter().flatten().all(|error| !error.to_string().is_empty()));
            }
        }
        _ => panic!("`{target}` is no target"),
    }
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
    _ = (report.text(Colour::Off), report.short(), report.github(), report.assumptions());
    _ = report.html(&sctype::Project::default());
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
        detail: Detail::Draft,
        ..Options::default()
    })
}
