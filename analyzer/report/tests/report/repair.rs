use sctype_findings::{Place, Repair};
use sctype_report::Colour;
use serde_json::{Value, json};

use crate::fixture::Checked;

fn repaired() -> Checked {
    let mut vault = Checked::vault();
    let edits =
        [("cash +", "cash", "(cash"), ("+ lent", "lent", "lent / 1e12)")].map(|(context, old, new)| {
            let Place::Source(file, span) = vault.label(context, old, "").place else { unreachable!() };
            (file, span, new.to_owned())
        });
    let finding = &mut vault.outcome.findings[0];
    finding.example = Some("if `lent` = 5e18, it would be 5e6".into());
    finding.repair = Some(Repair { message: "divide `lent` by `1e12`".into(), edits: edits.into() });
    vault
}

#[test]
fn text_ends_a_finding_with_its_example_and_repair() {
    let text = repaired().report().text(Colour::Off);
    let ending = "   = example: if `lent` = 5e18, it would be 5e6\n   = repair: divide `lent` by `1e12`\n\n";
    assert!(text.contains(ending), "{text}");
}

#[test]
fn json_has_each_edit_with_its_range() {
    let document: Value = serde_json::from_str(&repaired().report().json()).unwrap();
    let finding = &document["findings"][0];
    assert_eq!(finding["example"], "if `lent` = 5e18, it would be 5e6");
    assert_eq!(finding["repair"]["message"], "divide `lent` by `1e12`");
    assert_eq!(
        finding["repair"]["edits"][1],
        json!({"file": "src/Vault.sol", "line": 5, "column": 32, "end_line": 5, "end_column": 36, "text": "lent / 1e12)"})
    );
}

#[test]
fn a_sarif_fix_has_one_change_for_a_file() {
    let document: Value = serde_json::from_str(&repaired().report().sarif()).unwrap();
    let replacement = |start: u32, end: u32, text: &str| {
        let region = json!({"startLine": 5, "startColumn": start, "endLine": 5, "endColumn": end});
        json!({"deletedRegion": region, "insertedContent": {"text": text}})
    };
    assert_eq!(
        document["runs"][0]["results"][0]["fixes"],
        json!([{
            "description": {"text": "divide `lent` by `1e12`"},
            "artifactChanges": [{
                "artifactLocation": {"uri": "src/Vault.sol", "uriBaseId": "%SRCROOT%"},
                "replacements": [replacement(25, 29, "(cash"), replacement(32, 36, "lent / 1e12)")],
            }],
        }])
    );
}
