use std::{fs, io::Write, path::Path, process::*};

use sctype_testgen::{Fault, Generator, Shape};
use serde_json::{Value, json};

fn generate(folder: &Path, flags: &str, stdin: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sctype-testgen"));
    command.current_dir(folder).arg("generate").args(flags.split_whitespace());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn flags_win_over_standard_input_and_the_fault_is_located() {
    let folder = tempfile::tempdir().unwrap();
    let piped = r#"{"seed": 1, "lines": 150, "shape": "branches", "fault": "fee-twice", "out": "a"}"#;
    let output = generate(folder.path(), "--stdin --seed 2 --out b", piped);

    let expected = Generator::new(2).lines(150).shape(Shape::Branches).fault(Fault::FeeTwice).generate();
    for file in &expected.files {
        assert_eq!(fs::read_to_string(folder.path().join("b").join(&file.name)).unwrap(), file.text);
    }
    let fault = &expected.faults()[0];
    let faults = json!([{"file": fault.file, "line": fault.lines.start()}]);
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["faults"], faults);
}

#[test]
fn bad_options_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.txt"), "").unwrap();
    for (flags, stdin, complaint) in [
        ("", "", "a seed is required"),
        ("--stdin", r#"{"sead": 1}"#, "standard input: unknown field `sead`"),
        ("--seed 1 --depth 9", "", "at most 8"),
        ("--seed 1 --out .", "", "directory not empty"),
    ] {
        let output = generate(folder.path(), flags, stdin);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(complaint), "{output:?}");
    }
}

#[test]
fn every_shape_has_the_size_that_was_asked_for() {
    for &shape in <Shape as clap::ValueEnum>::value_variants() {
        let lines = Generator::new(3).shape(shape).lines(5_000).generate().lines();
        assert!((5_000..5_750).contains(&lines), "{shape:?} has {lines} lines");
    }
}
