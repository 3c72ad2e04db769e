use sctype_findings::{Confidence, Coverage, Evidence, Finding, Label, Level, Outcome, Place, Rule};
use sctype_report::{Report, Triage};
use sctype_syntax::{FileId, Sources, ast::Span};

pub const VAULT: &str = "\
contract Vault {
    uint256 lent;

    function nav(uint256 cash) external view {
        uint256 total = cash + lent;
    }

    function lend(uint256 amount) external {
        // Kept at 18 decimals.
        lent += amount * 1e12;
    }
}
";

pub struct Checked {
    pub sources: Sources,
    pub outcome: Outcome,
    pub triage: Triage,
}

impl Checked {
    /// `text` as the one file of a project, with nothing found in it.
    pub fn clean(name: &str, text: &str) -> Self {
        let coverage = vec![Coverage { file: FileId(0), operations: 3, checked: 2 }];
        let outcome = Outcome { coverage, contracts: 1, functions: 2, ..Outcome::default() };
        Self { sources: Sources::from_texts(&[(name, text)]), outcome, triage: Triage::default() }
    }

    /// [`VAULT`] with its one finding and one assumption.
    pub fn vault() -> Self {
        let mut vault = Self::clean("src/Vault.sol", VAULT);
        vault.outcome.findings.push(Finding {
            operands: vec![
                vault.label("cash +", "cash", "`asset` at its own decimals"),
                vault.label("+ lent", "lent", "`asset` at 18 decimals"),
            ],
            related: vec![vault.label("lent +=", "lent", "scaled to 18 decimals here")],
            notes: vec!["with 6 decimals, `lent` counts 10^12 times too much".into()],
            ..vault.finding("cash + lent")
        });
        vault.outcome.assumptions.push(vault.label("1e12", "1e12", "`asset` has 6 decimals"));
        vault
    }

    pub fn report(&self) -> Report<'_> {
        Report { sources: &self.sources, outcome: &self.outcome, triage: &self.triage, target: "." }
    }

    /// A finding at the first occurrence of `code`, with no labels or notes.
    pub fn finding(&self, code: &str) -> Finding {
        Finding {
            rule: Rule::ScaleMismatch,
            level: Level::Error,
            confidence: Confidence::High,
            margin: 0,
            evidence: Evidence::Standard,
            conflict: "scale:10^12".into(),
            signs: Vec::new(),
            place: self.label(code, code, "").place,
            contract: "Vault".into(),
            function: "nav".into(),
            variable: "total".into(),
            statement: format!("NEW VARIABLE total = {code}"),
            message: "`cash` and `lent` have different scales".into(),
            operands: Vec::new(),
            related: Vec::new(),
            notes: Vec::new(),
            example: None,
            repair: None,
        }
    }

    /// A label on `code`, inside the first occurrence of `context`.
    pub fn label(&self, context: &str, code: &str, message: &str) -> Label {
        let start = self.sources.files[0].text.find(context).unwrap() + context.find(code).unwrap();
        let span = Span { start: start as u32, end: (start + code.len()) as u32 };
        Label { place: Place::Source(FileId(0), span), message: message.into() }
    }
}
