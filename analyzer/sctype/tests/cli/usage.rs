use std::{io, process::Command};

use serde_json::json;

use crate::run::{BROKEN, CORRECT, command, finish, project, sctype, vault};

#[test]
fn the_language_server_says_that_it_needs_an_editor() {
    let finished = sctype(&vault(), &["lsp"]);
    assert_eq!((finished.code, finished.stdout.as_str()), (2, ""));
    assert!(finished.stderr.contains("an editor should run"), "{}", finished.stderr);
}

#[test]
fn the_originals_command_reports_the_bug_in_its_words() {
    let run = sctype(&vault(), &["--detect", "tcheck", "."]);
    assert_eq!((run.code, run.stderr.as_str()), (1, ""));
    assert!(run.stdout.starts_with("typecheck error: Var name: "), "{}", run.stdout);
    assert_eq!(run.stdout.matches("[scale-mismatch]").count(), 1);
    assert!(run.stdout.ends_with("with 1 detectors), 1 result(s) found\n"), "{}", run.stdout);
    assert_eq!(sctype(&vault(), &[]).stdout, run.stdout);
}

#[test]
fn short_and_json_name_the_same_place() {
    let report = sctype(&vault(), &["--format", "json"]).json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!((&finding["class"], &finding["level"]), (&json!("scale"), &json!("error")));

    let (file, message) = (finding["file"].as_str().unwrap(), finding["message"].as_str().unwrap());
    let evidence = finding["evidence"].as_str().unwrap();
    let line = format!(
        "{file}:{}:{}: error[scale-mismatch]: {message} (rank 1, high confidence, evidence: {evidence})",
        finding["line"], finding["column"]
    );
    assert_eq!(sctype(&vault(), &["--format", "short"]).stdout.lines().next(), Some(line.as_str()));
}

#[test]
fn the_thread_count_changes_nothing() {
    let with = |threads| sctype(&vault(), &["--format", "json", "--threads", threads]).stdout;
    assert_eq!(with("1"), with("4"));
}

#[test]
fn correct_code_passes_despite_a_missing_import() {
    let project = project(&[("Sum.sol", &format!("import \"absent/Math.sol\";\n{CORRECT}"))]);
    let run = sctype(project.path(), &[]);
    assert_eq!(run.code, 0);
    assert!(run.stdout.starts_with("note: 1 import not found (absent/Math.sol)"), "{}", run.stdout);
}

#[test]
fn remappings_resolve_imports() {
    let main = "import \"@maths/Sum.sol\"; contract Main is Sum {}";
    let project = project(&[("Main.sol", main), ("elsewhere/Sum.sol", CORRECT)]);
    let arguments = ["Main.sol", "--format", "json", "--solc-remaps", "a/=b/ @maths/=elsewhere/ "];
    assert_eq!(sctype(project.path(), &arguments).json()["summary"]["missing_imports"], json!([]));
}

#[test]
fn a_syntax_error_exits_2_and_the_rest_is_still_reported() {
    let project = project(&[("Broken.sol", BROKEN)]);
    let run = sctype(project.path(), &["--format", "json", ".", vault().to_str().unwrap()]);
    let report = run.json();
    let skipped = &report["summary"]["skipped"][0];
    assert_eq!((run.code, &skipped["file"], &skipped["line"]), (2, &json!("Broken.sol"), &json!(2)));
    assert_eq!(report["findings"][0]["rule"], "scale-mismatch");
}

#[test]
fn wrong_usage_exits_2_and_says_why() {
    let project = project(&[("src/Sum.sol", CORRECT), ("empty/notes.txt", "")]);
    let cases: &[(&[&str], &str)] = &[
        (&["Absent.sol"], "Absent.sol"),
        (&["empty"], "Solidity"),
        (&["--types", "absent"], "type files"),
        (&["--detect", "reentrancy"], "tcheck"),
        (&["--threads", "0"], "--threads"),
        (&["--solc-remaps", "lib"], "PREFIX=PATH"),
        (&["--level", "units=off"], "unit-mismatch"),
        (&["--level", "unit-mismatch=low"], "warning"),
        (&["--min-coverage", "101"], "0 to 100"),
        (&["--baseline", "absent.json"], "absent.json"),
        (&["--write-baseline", "src/Sum.sol"], "not a Solidity file"),
        (&["--json", "-", "--sarif", "-"], "same place"),
        (&["--filter-paths", "("], "path filter"),
        (&["--filter-paths", "src"], "no Solidity"),
        (&["explain", "units"], "unit-mismatch"),
    ];
    for (arguments, hint) in cases {
        let run = sctype(project.path(), arguments);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{arguments:?}");
        assert!(run.stderr.starts_with("error: ") && run.stderr.contains(hint), "{}", run.stderr);
    }
}

#[test]
fn a_long_sum_does_not_overflow_the_stack() {
    let project = project(&[("Sum.sol", &CORRECT.replace("a + b", &["a"; 5000].join(" + ")))]);
    assert_eq!(sctype(project.path(), &[]).code, 0);
}

#[test]
fn assumptions_do_not_fail_on_findings() {
    let count = sctype(&vault(), &["--format", "json"]).json()["assumptions"].as_array().unwrap().len();
    let run = sctype(&vault(), &["assumptions"]);
    assert_eq!((run.code, run.stdout.lines().count()), (0, count + 1));
}

#[test]
fn ir_prints_only_the_named_file() {
    let main = "import \"./Sum.sol\"; contract Main { function twice(uint a) public { a + a; } }";
    let project = project(&[("Main.sol", main), ("Sum.sol", CORRECT)]);
    let run = sctype(project.path(), &["ir", "Main.sol"]);
    assert_eq!((run.code, run.stdout.contains("twice"), run.stdout.contains("Sum")), (0, true, false));
}

#[test]
fn a_pipe_gets_colour_only_when_it_is_forced() {
    let is_coloured = |command: &mut Command| finish(command).stdout.contains('\x1b');
    assert!(!is_coloured(&mut command(&vault(), &[])));
    assert!(is_coloured(command(&vault(), &[]).env("CLICOLOR_FORCE", "1")));
    assert!(!is_coloured(command(&vault(), &["--disable-color"]).env("CLICOLOR_FORCE", "1")));
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_code() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let run = finish(command(&vault(), &[]).stdout(writer));
    assert_eq!((run.code, run.stderr.as_str()), (1, ""));
}

#[test]
fn help_has_examples_and_version_has_the_version() {
    assert!(sctype(&vault(), &["--help"]).stdout.contains("Examples:\n  sctype "));
    assert_eq!(sctype(&vault(), &["--version"]).stdout, format!("sctype {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn completions_know_the_flags_and_the_rules() {
    let script = sctype(&vault(), &["completions", "bash"]).stdout;
    assert!(script.contains("--write-baseline") && script.contains("scale-mismatch"), "{script}");
}
