use sctype_findings::Finding;
use sctype_syntax::Problem;
use serde_json::{Value, json};

use crate::fixture::{Checked, VAULT};

fn fingerprints(text: &str, codes: &[&str]) -> Vec<String> {
    let mut vault = Checked::clean("src/Vault.sol", text);
    vault.outcome.findings = codes.iter().map(|code| vault.finding(code)).collect();
    vault.report().fingerprints()
}

#[test]
fn the_document_has_every_field() {
    let mut vault = Checked::vault();
    vault.sources.problems.push(Problem {
        file: "src/Old.sol".into(),
        line: 7,
        reason: "expected `;`".into(),
    });
    vault.outcome.skipped.push(vault.label("lend", "lend", "too many paths"));
    assert_eq!(
        serde_json::from_str::<Value>(&vault.report().json()).unwrap(),
        json!({
            "version": 1,
            "findings": [{
                "rule": "scale-mismatch", "class": "scale", "level": "error",
                "rank": 1, "confidence": "high", "evidence": "standard",
                "file": "src/Vault.sol", "line": 5, "end_line": 5, "column": 25,
                "contract": "Vault", "function": "nav",
                "message": "`cash` and `lent` have different scales",
                // Users store fingerprints, so this value must not change.
                "fingerprint": "207c0f197350c9d3",
                "related": [{"file": "src/Vault.sol", "line": 10, "message": "scaled to 18 decimals here"}],
                "notes": ["with 6 decimals, `lent` counts 10^12 times too much"],
                "example": null, "repair": null,
            }],
            "assumptions": [{"file": "src/Vault.sol", "line": 10, "message": "`asset` has 6 decimals"}],
            "declarations": [],
            "summary": {
                "files": 1, "lines": 12, "functions": 2, "annotations": 0, "operations": 3, "checked": 2,
                "skipped": [
                    {"file": "src/Old.sol", "line": 7, "reason": "expected `;`"},
                    {"file": "src/Vault.sol", "line": 8, "reason": "too many paths"},
                ],
                "settings": {"files": [], "rules_off": [], "filters": []}, "left_out_paths": [],
                "left_out": 0, "missing_imports": [], "suppressed": 0, "baselined": 0, "stale": [],
            },
        })
    );
}

#[test]
fn a_fingerprint_survives_moved_lines_and_white_space() {
    let reformatted = format!("\n\n{}", VAULT.replace("cash + lent", "cash\n\t+lent"));
    assert_eq!(fingerprints(&reformatted, &["cash\n\t+lent"]), fingerprints(VAULT, &["cash + lent"]));
}

#[test]
fn a_fingerprint_does_not_depend_on_unrelated_findings() {
    let both = fingerprints(VAULT, &["amount * 1e12", "cash + lent"]);
    assert_ne!(both[0], both[1]);
    assert_eq!(both[1..], fingerprints(VAULT, &["cash + lent"]));
}

#[test]
fn the_same_mistake_twice_has_two_fingerprints() {
    let twice = fingerprints(VAULT, &["cash + lent", "cash + lent"]);
    assert_ne!(twice[0], twice[1]);
}

#[test]
fn a_fingerprint_does_not_depend_on_rank() {
    let mut vault = Checked::clean("src/Vault.sol", VAULT);
    let at = |context| Finding { place: vault.label(context, "lent", "").place, ..vault.finding("lent") };
    vault.outcome.findings = vec![at("+ lent"), at("lent +=")];
    let mut before = vault.report().fingerprints();
    before.reverse();
    vault.outcome.findings.reverse();
    assert_eq!(vault.report().fingerprints(), before);
}
