use serde_json::Value;

use crate::run::{AUCTION, Finished, project, sctype};

const EXCUSE: &str = "// sctype-disable-next-line unit-mismatch: blocks are seconds here";

fn check(source: &str) -> Finished {
    sctype(project(&[("Auction.sol", source)]).path(), &["--format", "json"])
}

fn above(code: &str, comment: &str) -> String {
    AUCTION.replace(code, &format!("{comment}\n{code}"))
}

fn rules_with(comment: &str) -> Vec<Value> {
    check(&above("uint elapsed", comment)).each("rule")
}

#[test]
fn a_suppressed_finding_passes_and_is_counted() {
    let source = above("uint elapsed", EXCUSE);
    for source in [
        source.replace('\n', "\r\n"),
        source.replace('\n', "\r"),
        source.replace("elapsed = ", "elapsed =\n"),
        source,
    ] {
        let run = check(&source);
        assert_eq!((run.code, run.each("rule")), (0, vec![]), "{source}");
        assert_eq!(run.json()["summary"]["suppressed"], 1);
    }
}

#[test]
fn other_comments_may_stand_between() {
    assert!(rules_with(&format!("{EXCUSE}\n// solhint-disable-next-line not-rely-on-time")).is_empty());
}

#[test]
fn it_reaches_neither_later_statements_nor_a_whole_function() {
    for code in ["uint slack", "function age"] {
        assert_eq!(check(&above(code, EXCUSE)).each("rule"), ["unit-mismatch", "unused-suppression"]);
    }
}

#[test]
fn each_named_rule_must_be_used() {
    let run = check(&above("uint elapsed", "// sctype-disable-next-line unit-mismatch, counted-twice: why"));
    assert_eq!(run.each("message"), ["the next line has no `counted-twice` finding"]);
    assert_eq!(run.code, 0);
}

#[test]
fn a_malformed_one_is_an_error_and_excuses_nothing() {
    for comment in [
        "// sctype-disable-next-line",
        "// sctype-disable-next-line unit-mismatch:  ",
        "// sctype-disable-next-line units: why",
        "// sctype-disable-next-line : why",
        "// sctype-disable-line unit-mismatch: why",
        "/* sctype-disable-next-line unit-mismatch: why */",
    ] {
        assert_eq!(rules_with(comment), ["unit-mismatch", "bad-suppression"], "{comment}");
    }
}

#[test]
fn a_string_is_no_comment() {
    assert_eq!(rules_with(&format!("string memory note = \"{EXCUSE}\";")), ["unit-mismatch"]);
}

#[test]
fn slithers_comment_works_for_its_detector_or_all() {
    for detectors in ["tcheck", "timestamp,tcheck", "timestamp, tcheck (why)", "all"] {
        assert!(rules_with(&format!("//slither-disable-next-line {detectors}")).is_empty(), "{detectors}");
    }
    assert_eq!(rules_with("// slither-disable-next-line timestamp is all fine"), ["unit-mismatch"]);

    let misplaced =
        |detectors| check(&above("uint slack", &format!("// slither-disable-next-line {detectors}")));
    assert_eq!(misplaced("tcheck").each("rule"), ["unit-mismatch", "unused-suppression"]);
    assert_eq!(misplaced("all").each("rule"), ["unit-mismatch"]);
}

#[test]
fn slithers_region_reaches_to_its_own_end() {
    let rules = |start: &str, end: &str, after: &str| {
        let source = above("function age", &format!("// slither-disable-start {start}"));
        check(&source.replace(after, &format!("// slither-disable-end {end}\n{after}"))).each("rule")
    };
    assert!(rules("timestamp,tcheck", "tcheck", "function isOpen").is_empty());
    assert!(rules("all", "all", "function isOpen").is_empty());
    assert!(rules("tcheck", "timestamp", "uint slack").is_empty());
    assert_eq!(rules("tcheck", "tcheck", "uint slack"), ["unit-mismatch", "unused-suppression"]);
    assert_eq!(rules("timestamp", "timestamp", "function isOpen"), ["unit-mismatch"]);
}
