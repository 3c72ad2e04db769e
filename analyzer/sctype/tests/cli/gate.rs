//! Levels, coverage, and Slither's flags.

use std::fs;

use serde_json::{Value, json};

use crate::run::{AUCTION, BROKEN, CORRECT, project, sctype};

#[test]
fn levels_and_flags_decide_the_exit_code() {
    let project = project(&[("Auction.sol", AUCTION)]);
    let cases: &[(&[&str], i32, &[&str])] = &[
        (&["--exclude-dependencies"], 1, &["error"]),
        (&["--level", "unit-mismatch=warning"], 0, &["warning"]),
        (&["--level", "unit-mismatch=warning", "--fail-pedantic"], 1, &["warning"]),
        (&["--level", "unit-mismatch=off"], 0, &[]),
        (&["--level", "unit-mismatch=off", "--level", "unit-mismatch=error"], 1, &["error"]),
        (&["--level", "scale-mismatch=off"], 1, &["error"]),
        (&["--fail-none"], 0, &["error"]),
        (&["--fail-high"], 1, &["error"]),
        (&["--fail-medium"], 1, &["error"]),
        (&["--level", "unit-mismatch=warning", "--fail-medium"], 0, &["warning"]),
        (&["--level", "unit-mismatch=warning", "--fail-low"], 1, &["warning"]),
        (&["--level", "unit-mismatch=warning", "--fail-low", "--exclude-low"], 0, &[]),
        (&["--exclude-low", "--exclude-informational", "--exclude-optimization"], 1, &["error"]),
        (&["--exclude-high"], 0, &[]),
        (&["--no-fail-pedantic"], 0, &["error"]),
    ];
    for &(arguments, code, levels) in cases {
        let run = sctype(project.path(), &[arguments, &["--format", "json"]].concat());
        assert_eq!((run.code, json!(run.each("level"))), (code, json!(levels)), "{arguments:?}");
    }
}

#[test]
fn nothing_excuses_code_that_was_not_read() {
    let project = project(&[("Broken.sol", BROKEN)]);
    assert_eq!(sctype(project.path(), &["--fail-none"]).code, 2);
    assert_eq!(sctype(project.path(), &["--write-baseline", "known.json"]).code, 2);
}

#[test]
fn too_little_coverage_fails() {
    let known =
        "contract Clock { function f() public view returns (bool) { return block.timestamp > now; } }";
    let project = project(&[("Sum.sol", CORRECT), ("Clock.sol", known), ("Empty.sol", "contract Empty {}")]);
    let run = |arguments| sctype(project.path(), arguments);
    assert_eq!(run(&["--min-coverage", "50", "."]).code, 0);
    let short = run(&["--min-coverage", "50.1", "."]);
    assert_eq!(short.code, 1);
    assert_eq!(short.stderr, "error: checked 1 of 2 operations (50%), and --min-coverage is 50.1%\n");
    assert_eq!(run(&["--min-coverage", "1", "Empty.sol"]).code, 1);
}

#[test]
fn filtered_files_are_left_out_with_their_syntax_errors() {
    let project =
        project(&[("src/Sum.sol", CORRECT), ("old/Auction.sol", AUCTION), ("src/v1/Broken.sol", BROKEN)]);
    for filter in ["old|v1", "^old,/v1/,", "./old,Broken.sol$"] {
        let run = sctype(project.path(), &["--filter-paths", filter, "--format", "json"]);
        let summary = &run.json()["summary"];
        assert_eq!(
            (run.code, &summary["files"], &summary["left_out"]),
            (0, &json!(1), &json!(2)),
            "{filter}"
        );
    }
}

#[test]
fn reports_go_to_files_or_replace_standard_output() {
    let project = project(&[("Auction.sol", AUCTION)]);
    let run = sctype(project.path(), &["--json", "out.json", "--sarif", "out.sarif"]);
    assert!(run.code == 1 && run.stdout.starts_with("typecheck error: "), "{}", run.stdout);
    for (file, arguments) in
        [("out.json", ["--json", "-"]), ("out.sarif", ["--sarif", "-"]), ("out.sarif", ["--format", "sarif"])]
    {
        let written = fs::read_to_string(project.path().join(file)).unwrap();
        assert!(written.contains("Auction.sol"));
        assert_eq!(sctype(project.path(), &arguments).stdout, written);
    }
}

#[test]
fn a_file_that_cannot_be_written_costs_nothing_else() {
    let project = project(&[("Auction.sol", AUCTION)]);
    for flag in ["--sarif", "--write-baseline"] {
        let run = sctype(project.path(), &[flag, "absent/out"]);
        assert!(run.code == 2 && run.stderr.contains("cannot write absent/out"), "{}", run.stderr);
        assert!(run.stdout.contains("[unit-mismatch]"));
    }
}

#[test]
fn slithers_json_tells_of_a_run_that_could_not_start() {
    let run = sctype(project(&[]).path(), &["Absent.sol", "--json", "-"]);
    assert_eq!((run.code, &run.json()["success"]), (2, &Value::Bool(false)));
}

#[test]
fn errors_come_first() {
    let unused = format!("// sctype-disable-next-line unit-mismatch: none\n{CORRECT}");
    let run = sctype(project(&[("A.sol", &unused), ("B.sol", AUCTION)]).path(), &["--format", "json"]);
    assert_eq!(json!([run.each("level"), run.each("rank")]), json!([["error", "warning"], [1, 2]]));
}

#[test]
fn slithers_offsets_are_those_of_the_file_on_disk() {
    let project = project(&[]);
    for line_end in ["\n", "\r\n", "\r"] {
        let bytes = [b"\xef\xbb\xbf/* caf\xe9 */", AUCTION.replace('\n', line_end).as_bytes()].concat();
        fs::write(project.path().join("Auction.sol"), &bytes).unwrap();
        let report = sctype(project.path(), &["--json", "-"]).json();
        let cut = |element: &Value| {
            let [start, length] =
                ["start", "length"].map(|it| element["source_mapping"][it].as_u64().unwrap() as usize);
            String::from_utf8_lossy(&bytes[start..start + length]).into_owned()
        };
        let node = &report["results"]["detectors"][0]["elements"][0];
        assert_eq!(
            (cut(node).as_str(), &node["source_mapping"]["lines"]),
            ("uint(block.number) - start", &json!([6]))
        );
        let function = cut(&node["type_specific_fields"]["parent"]);
        assert!(function.starts_with("function age") && function.ends_with("    }"), "{function:?}");
    }
}
