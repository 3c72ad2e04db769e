use std::fs;

use serde_json::{Value, json};

use crate::run::{AUCTION, CORRECT, Finished, project, sctype};

const FAULT: &str = "uint elapsed = uint(block.number) - start;";

fn baseline_of(files: &[(&str, &str)]) -> String {
    let project = project(files);
    assert_eq!(sctype(project.path(), &["--write-baseline", "known.json"]).code, 0);
    assert_eq!(fs::read_dir(project.path()).unwrap().count(), files.len() + 1, "a draft was left behind");
    fs::read_to_string(project.path().join("known.json")).unwrap()
}

/// Checks `path` in a project that now holds `files`, and once held only `AUCTION`.
fn later(files: &[(&str, &str)], path: &str) -> Finished {
    let baseline = baseline_of(&[("Auction.sol", AUCTION)]);
    let project = project(&[files, &[("known.json", &baseline)]].concat());
    sctype(project.path(), &["--baseline", "known.json", "--format", "json", path])
}

#[test]
fn it_is_versioned_readable_and_sorted() {
    let other = AUCTION.replace("Auction", "Sale");
    let baseline = baseline_of(&[("Auction.sol", &format!("{other}{AUCTION}"))]);
    let baseline: Value = serde_json::from_str(&baseline).unwrap();
    let conflict = baseline["findings"][0]["conflict"].as_str().unwrap();
    let entry = |contract| {
        json!({
            "file": "Auction.sol", "contract": contract, "function": "age", "rule": "unit-mismatch",
            "statement": "NEW VARIABLE elapsed = uint(block.number) - start", "code": "uint(block.number) - start",
            "conflict": conflict, "copies": 1,
        })
    };
    let expected = json!({"version": 2, "findings": [entry("Auction"), entry("Sale")]});
    assert_eq!(baseline, expected);
}

#[test]
fn it_survives_unrelated_edits() {
    let edits = [
        ("Auction.sol", format!("\n\n{}", AUCTION.replace('\n', "\r\n"))),
        (
            "Auction.sol",
            AUCTION.replace("uint", "uint256").replace(") - start", "\n) // why\n -/* so */start"),
        ),
        ("Auction.sol", AUCTION.replace("uint slack = 1;", "require(msg.sender != address(0));")),
        ("Auction.sol", AUCTION.replace("elapsed", "passed")),
        ("Auction.sol", AUCTION.replace("uint(block.number) - start", "((uint(block.number)) - start)")),
        ("src/Moved.sol", AUCTION.to_owned()),
        ("Sale.sol", AUCTION.replace("Auction", "Sale")),
    ];
    for (name, text) in edits {
        let run = later(&[(name, &text)], ".");
        let summary = &run.json()["summary"];
        assert_eq!(
            (run.code, &summary["baselined"], &summary["stale"]),
            (0, &json!(1), &json!([])),
            "{text}"
        );
    }
}

#[test]
fn a_second_copy_fails_and_is_the_one_shown() {
    let twice = AUCTION.replace("uint slack = 1;", &FAULT.replace("elapsed", "again"));
    let run = later(&[("Auction.sol", &twice)], ".");
    assert_eq!((run.code, run.each("line").contains(&json!(5))), (1, true));

    let elsewhere = AUCTION.replace("return start <", &format!("{FAULT} return start <"));
    let run = later(&[("Auction.sol", &elsewhere)], ".");
    assert_eq!((run.code, run.each("function")), (1, vec![json!("isOpen")]));

    for path in [".", "Again.sol"] {
        let run = later(&[("Auction.sol", AUCTION), ("Again.sol", AUCTION)], path);
        assert_eq!((run.code, run.each("file")), (1, vec![json!("Again.sol")]));
    }
}

#[test]
fn a_repaired_finding_is_stale_and_passes() {
    let run = later(&[("Auction.sol", &AUCTION.replace("block.number", "block.timestamp"))], ".");
    assert_eq!((run.code, &run.json()["summary"]["stale"][0]["function"]), (0, &json!("age")));

    let project = project(&[("Sum.sol", CORRECT), ("known.json", &baseline_of(&[("Auction.sol", AUCTION)]))]);
    for format in ["text", "short", "github", "sarif"] {
        let run = sctype(project.path(), &["--baseline", "known.json", "--format", format]);
        assert!(run.stdout.contains("stale: Auction.sol: "), "{}", run.stdout);
    }
}

#[test]
fn a_file_outside_the_run_is_not_stale() {
    let run = later(&[("Auction.sol", AUCTION), ("Sum.sol", CORRECT)], "Sum.sol");
    assert_eq!(run.json()["summary"]["stale"], json!([]));
}

#[test]
fn a_damaged_or_newer_baseline_is_refused() {
    for (text, hint) in [("{\n<<<<<<< ours", "line 2"), (r#"{"version": 3}"#, "version 3")] {
        let project = project(&[("Sum.sol", CORRECT), ("known.json", text)]);
        let run = sctype(project.path(), &["--baseline", "known.json"]);
        assert!(run.code == 2 && run.stderr.contains(hint), "{}", run.stderr);
    }
}

#[test]
fn format_1_still_excuses_its_findings_and_can_be_refreshed() {
    let old = json!({"version": 1, "findings": [{
        "file": "Auction.sol", "contract": "Auction", "function": "age", "rule": "unit-mismatch",
        "statement": "NEW VARIABLE elapsed = uint(block.number) - start", "code": "uint(block.number) - start",
        "copies": 1,
    }]});
    let project = project(&[("Auction.sol", AUCTION), ("known.json", &old.to_string())]);
    let check = || {
        let run = sctype(project.path(), &["--baseline", "known.json"]);
        (run.code, run.stdout.contains("1 in the baseline"), run.stdout.contains("has format 1"))
    };
    assert_eq!(check(), (0, true, true));
    assert_eq!(sctype(project.path(), &["--write-baseline", "known.json"]).code, 0);
    assert_eq!(check(), (0, true, false));
}
