use sctype_findings::{Finding, Level, Place, Rule};
use sctype_report::Colour;
use sctype_syntax::{Kind, LeftOut, Problem};

use crate::fixture::{Checked, VAULT};

fn first_paragraph(checked: &Checked) -> String {
    checked.report().text(Colour::Off).split("\n\n").next().unwrap().to_owned()
}

#[test]
fn a_finding_shows_both_types_and_their_origin() {
    assert_eq!(
        Checked::vault().report().text(Colour::Off),
        "\
typecheck error: Var name: total Func name: nav in NEW VARIABLE total = cash + lent
  --> src/Vault.sol:5:25  [scale-mismatch]  rank 1, high confidence, evidence: standard
   |
 5 |         uint256 total = cash + lent;
   |                         ----   ^^^^ `asset` at 18 decimals
   |                         |
   |                         `asset` at its own decimals
  ::: src/Vault.sol:10:9
10 |         lent += amount * 1e12;
   |         ---- scaled to 18 decimals here
   = `cash` and `lent` have different scales
   = with 6 decimals, `lent` counts 10^12 times too much

Annotation count: 0
Function count: 2
Checked 2 of 3 operations; 1 assumption (see `sctype assumptions`)
. analyzed (1 contracts with 1 detectors), 1 result(s) found
"
    );
}

#[test]
fn the_message_stands_in_for_missing_notes() {
    let mut vault = Checked::vault();
    vault.outcome.findings[0].notes.clear();
    assert_eq!(first_paragraph(&vault).lines().last(), Some("   = `cash` and `lent` have different scales"));
}

#[test]
fn a_statement_over_several_lines_keeps_a_heading_of_one() {
    let text = VAULT.replace("cash + lent", "cash\n            + lent");
    let mut vault = Checked::clean("Vault.sol", &text);
    let finding = vault.finding("cash\n            + lent");
    vault.outcome.findings.push(Finding { level: Level::Warning, ..finding });
    assert_eq!(
        first_paragraph(&vault),
        "\
typecheck warning: Var name: total Func name: nav in NEW VARIABLE total = cash + lent
 --> Vault.sol:5:25  [scale-mismatch]  rank 1, high confidence, evidence: standard
  |
5 |           uint256 total = cash
  |  _________________________^
6 | |             + lent;
  | |__________________^ `cash` and `lent` have different scales"
    );
}

#[test]
fn a_bad_declaration_quotes_its_line() {
    let mut vault = Checked::clean("Vault.sol", VAULT);
    vault.outcome.findings.push(Finding {
        rule: Rule::BadDeclaration,
        place: Place::Line { file: "Vault_types.txt".into(), line: 12, text: "[t], global, lend".into() },
        message: "`Vault` has no variable `lend`".into(),
        notes: vec!["did you mean `lent`?".into()],
        ..vault.finding("lent")
    });
    assert_eq!(
        first_paragraph(&vault),
        "\
declaration error: `Vault` has no variable `lend`
  --> Vault_types.txt:12:1  [bad-declaration]  rank 1, high confidence, evidence: standard
   |
12 | [t], global, lend
   | ^^^^^^^^^^^^^^^^^
   = did you mean `lent`?"
    );
}

#[test]
fn the_summary_says_what_was_not_checked() {
    let mut vault = Checked::clean("Vault.sol", VAULT);
    let left_out = |(file, kind): (&str, _)| LeftOut { file: file.into(), kind, reason: String::new() };
    vault.sources.left_out =
        [("A.t.sol", Kind::Test), ("Mock.sol", Kind::Mock), ("lib/", Kind::Dependency)].map(left_out).into();
    vault.sources.missing_imports = ["a.sol", "b.sol", "c.sol", "d.sol"].map(String::from).into();
    vault.sources.problems.push(Problem { file: "Zap.sol".into(), line: 3, reason: "expected `;`".into() });
    vault.outcome.skipped.push(vault.label("nav", "nav", "`nav` has too many paths"));
    assert_eq!(
        vault.report().text(Colour::Off),
        "\
skipped: Vault.sol:4: `nav` has too many paths
skipped: Zap.sol:3: expected `;`
note: 4 imports not found (a.sol, b.sol, c.sol and 1 more); installing the dependencies may let more be checked

Annotation count: 0
Function count: 2
Checked 2 of 3 operations
Left out 2 files (tests, mocks); see `--list-left-out`
. analyzed (1 contracts with 1 detectors), 0 result(s) found
"
    );
}

#[test]
fn short_gives_one_line_per_finding() {
    assert_eq!(
        Checked::vault().report().short(),
        "\
src/Vault.sol:5:25: error[scale-mismatch]: `cash` and `lent` have different scales \
(rank 1, high confidence, evidence: standard)
1 finding. Checked 2 of 3 operations; 1 assumption (see `sctype assumptions`)
"
    );
}

#[test]
fn assumptions_are_listed_by_place() {
    let listing = Checked::vault().report().assumptions();
    assert_eq!(listing, "src/Vault.sol:10:26: `asset` has 6 decimals\n1 assumption\n");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    const CONTROLS: [char; 5] = ['\x1b', '\x07', '\r', '\u{9b}', '\u{202e}'];
    let noise = String::from_iter(CONTROLS) + "##[error]";
    // In a source, `\r` ends a line.
    let code = format!("cash /* {} */ + lent", noise.replace('\r', ""));
    let mut vault = Checked::clean(&format!("{noise}.sol"), &VAULT.replace("cash + lent", &code));
    let label = vault.label(&code, "lent", &noise);
    vault.outcome.findings.push(Finding {
        message: noise.clone(),
        related: vec![label.clone()],
        notes: vec![noise.clone()],
        ..vault.finding(&code)
    });
    vault.outcome.assumptions.push(label.clone());
    vault.outcome.skipped.push(label);
    vault.sources.missing_imports.push(noise);

    let report = vault.report();
    let for_people = [report.text(Colour::Off), report.short(), report.assumptions(), report.github()];
    for output in
        for_people.into_iter().chain([report.json(), report.sarif(), report.slither(), report.baseline()])
    {
        assert_eq!((output.find(CONTROLS), output.find("##[")), (None, None), "{output:?}");
    }
    assert!(report.short().starts_with(r"\u{1b}\u{7}\r\u{9b}\u{202e}##\[error].sol:5:25: "));
}
