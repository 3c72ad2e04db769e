//! The formats that CI services and Slither's users read.

use sctype_findings::{Confidence, Evidence, Finding, Level, Rule};
use sctype_syntax::Problem;
use serde_json::{Value, json};

use crate::fixture::{Checked, VAULT};

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn with_one_finding(file: &str, message: &str) -> Checked {
    let mut vault = Checked::clean(file, VAULT);
    vault.outcome.findings.push(vault.finding("cash + lent"));
    vault.outcome.findings[0].message = message.into();
    vault
}

#[test]
fn a_sarif_result_has_its_rule_places_and_fingerprint() {
    let vault = Checked::vault();
    let run = &parse(&vault.report().sarif())["runs"][0];
    let result = &run["results"][0];
    let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!((&rule["id"], &result["level"]), (&result["ruleId"], &json!("error")));
    assert_eq!(rule["help"]["markdown"], Rule::ScaleMismatch.page());
    assert_eq!(
        result["locations"][0]["physicalLocation"]["region"],
        json!({"startLine": 5, "startColumn": 25, "endLine": 5, "endColumn": 36})
    );
    assert!(result["message"]["text"].as_str().unwrap().ends_with("\n[scaled to 18 decimals here](1)"));
    let related = &result["relatedLocations"][0];
    assert_eq!(
        (&related["id"], &related["physicalLocation"]["region"]["startLine"]),
        (&json!(1), &json!(10))
    );
    assert_eq!(result["partialFingerprints"]["sctype/v1"], vault.report().fingerprints()[0]);
}

#[test]
fn sarif_keeps_paths_and_messages_as_text() {
    let vault = with_one_finding("a b/c:#é%.sol", "`hooks[0](1)` is in {0}");
    let result = &parse(&vault.report().sarif())["runs"][0]["results"][0];
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%20b/c%3A%23%C3%A9%25.sol"
    );
    assert_eq!(result["message"]["text"], "`hooks[0] (1)` is in {{0}}");
}

#[test]
fn an_annotation_has_the_place_the_notes_and_the_related_places() {
    assert_eq!(
        Checked::vault().report().github().lines().next().unwrap(),
        "::error title=sctype%3A scale-mismatch,file=src/Vault.sol,line=5,endLine=5,col=25,endColumn=36::\
         src/Vault.sol:5:25: `cash` and `lent` have different scales%0A\
         with 6 decimals, `lent` counts 10^12 times too much%0A\
         src/Vault.sol:10:9: scaled to 18 decimals here%0A\
         rank 1, high confidence, evidence: standard"
    );
}

#[test]
fn checked_code_cannot_write_workflow_commands() {
    let vault = with_one_finding("::warning::a,line=1.sol", "a %0A b\n::stop-commands::x");
    let output = vault.report().github();
    let [annotation, _total] = output.lines().collect::<Vec<_>>()[..] else { panic!("{output}") };
    assert!(annotation.contains(",file=%3A%3Awarning%3A%3Aa%2Cline=1.sol,line=5,"), "{annotation}");
    assert!(annotation.contains("a %250A b ::stop-commands::x%0A"), "{annotation}");
    assert!(vault.report().short().starts_with("./::warning::"));
}

#[test]
fn slithers_json_nests_the_node_in_its_function_and_contract() {
    let document = parse(&Checked::vault().report().slither());
    assert_eq!((&document["success"], &document["error"]), (&json!(true), &Value::Null));
    let result = &document["results"]["detectors"][0];
    assert_eq!((&result["check"], &result["impact"]), (&json!("tcheck"), &json!("High")));
    assert_eq!(result["first_markdown_element"], "src/Vault.sol#L5");
    assert!(result["description"].as_str().unwrap().starts_with("typecheck error: Var name: total "));

    let node = &result["elements"][0];
    assert_eq!(node["source_mapping"]["start"], VAULT.find("cash + lent").unwrap());
    assert_eq!((&node["source_mapping"]["length"], &node["name"]), (&json!(11), &json!("cash + lent")));
    let function = &node["type_specific_fields"]["parent"];
    assert_eq!(function["source_mapping"]["lines"], json!([4, 5, 6]));
    assert_eq!(function["type_specific_fields"]["signature"], "nav(uint256)");
    assert_eq!(function["type_specific_fields"]["parent"]["name"], "Vault");
}

#[test]
fn slithers_markdown_keeps_code_as_text() {
    let document = parse(&with_one_finding("a.sol", "a*b <img> [c](d)").report().slither());
    let markdown = document["results"]["detectors"][0]["markdown"].as_str().unwrap();
    assert!(markdown.ends_with("- a\\*b \\<img\\> \\[c\\](d)\n"), "{markdown}");
}

#[test]
fn no_format_hides_skipped_code() {
    let mut vault = Checked::clean("Vault.sol", VAULT);
    vault.sources.problems.push(Problem { file: "Old.sol".into(), line: 7, reason: "expected `;`".into() });
    let report = vault.report();
    assert!(report.github().starts_with("::error title=sctype%3A not checked,file=Old.sol,line=7::"));
    assert_eq!(parse(&report.slither())["error"], "skipped: Old.sol:7: expected `;`");
    let invocation = &parse(&report.sarif())["runs"][0]["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], true);
    assert_eq!(invocation["toolExecutionNotifications"][0]["message"]["text"], "expected `;`");
}

#[test]
fn each_format_has_the_rank_the_confidence_and_the_evidence() {
    let mut vault = Checked::vault();
    let (level, confidence, evidence) = (Level::Warning, Confidence::Low, Evidence::Name);
    vault.outcome.findings.push(Finding { level, confidence, evidence, ..vault.finding("amount * 1e12") });
    let report = vault.report();
    assert_eq!(
        parse(&report.sarif())["runs"][0]["results"][1]["properties"],
        json!({"rank": 2, "confidence": "low", "evidence": "name"})
    );
    let result = &parse(&report.slither())["results"]["detectors"][1];
    assert_eq!(result["confidence"], "Low");
    assert_eq!(result["additional_fields"], json!({"rule": "scale-mismatch", "rank": 2, "evidence": "name"}));
    assert!(report.short().contains("different scales (rank 2, low confidence, evidence: name)\n"));
    assert!(report.html(&Default::default()).contains("low confidence · evidence: name"));
}

#[test]
fn github_is_told_how_many_annotations_it_drops() {
    let mut vault = Checked::clean("Vault.sol", VAULT);
    let error = vault.finding("lent");
    vault.outcome.findings =
        [vec![error.clone(); 12], vec![Finding { level: Level::Warning, ..error }; 10]].concat();
    let output = vault.report().github();
    assert_eq!(
        Vec::from_iter(output.lines().filter(|line| line.starts_with("::notice"))),
        ["::notice title=sctype::GitHub shows only the 10 likeliest; this step's log has 2 more errors"]
    );
}
