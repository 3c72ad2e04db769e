//! What an entry covers. The command's tests cover edits to the code.

use sctype_findings::Finding;
use sctype_report::{Baseline, FileState};

use crate::fixture::{Checked, VAULT};

/// As 0.1.0 wrote it.
const FORMAT_1: &str = r#"{"version": 1, "findings": [{
    "file": "src/Vault.sol", "contract": "Vault", "function": "nav", "rule": "scale-mismatch",
    "statement": "NEW VARIABLE total = cash + lent", "code": "cash + lent", "copies": 1
}]}"#;

/// The findings that are new, and how many entries are stale.
fn judge(baseline: &str, vault: &Checked, mut findings: Vec<Finding>) -> (Vec<Finding>, usize) {
    let baseline = Baseline::parse(baseline).unwrap();
    let (_, stale) = baseline.take_known(&mut findings, &vault.sources, |_| FileState::Checked);
    (findings, stale.len())
}

#[test]
fn an_entry_covers_only_its_conflict_however_that_is_worded() {
    let vault = Checked::vault();
    let (baseline, known) = (vault.report().baseline(), vault.finding("cash + lent"));
    let reworded = Finding { message: "other words".into(), ..known.clone() };
    assert!(judge(&baseline, &vault, vec![reworded]).0.is_empty());

    let worse = Finding { conflict: "scale:10^18".into(), ..known };
    let (new, stale) = judge(&baseline, &vault, vec![worse.clone()]);
    assert_eq!(
        (&new[0].notes[..], stale),
        (&["the baseline has another conflict in this code".into()][..], 1)
    );
    assert!(judge(FORMAT_1, &vault, vec![worse]).0.is_empty());
}

#[test]
fn format_1_follows_blame_that_moves_to_the_other_side() {
    let new_and_stale = |baseline: &str, text: &str, cited: &str| {
        let vault = Checked::clean("src/Vault.sol", text);
        let related = vec![vault.label(cited, cited, "")];
        let moved = Finding { function: "lend".into(), related, ..vault.finding("amount * 1e12") };
        let (new, stale) = judge(baseline, &vault, vec![moved]);
        (new.len(), stale)
    };
    assert_eq!(new_and_stale(FORMAT_1, VAULT, "cash + lent"), (0, 0));
    assert_eq!(new_and_stale(FORMAT_1, VAULT, "uint256 cash"), (1, 1));
    assert_eq!(new_and_stale(FORMAT_1, &VAULT.replace("+ lent", "+ lent * 2"), "cash + lent"), (1, 1));
    assert_eq!(new_and_stale(&Checked::vault().report().baseline(), VAULT, "cash + lent"), (1, 1));
}
