//! The words, the worked examples and the repairs of findings.

mod examples;
mod reasons;

use std::cell::Cell;

use sctype_check::{Detail, check, check_in_detail};
use sctype_declare::Declarations;
use sctype_findings::{Finding, Place};
use sctype_ir::Program;
use sctype_syntax::Sources;

const HEAD: &str = "
    interface IERC20 {
        function decimals() external view returns (uint8);
        function balanceOf(address owner) external view returns (uint256);
        function transfer(address to, uint256 amount) external returns (bool);
    }";

/// A loan book at 18 decimals, for the tests to add a function to.
const BOOK: &str = "
    IERC20 asset;
    uint256 lent;
    function lend(uint256 amount) external {
        asset.transfer(msg.sender, amount);
        lent += amount * 10 ** (18 - asset.decimals());
    }
    function lendAgain(uint256 amount) external {
        asset.transfer(msg.sender, amount);
        lent += amount * 10 ** (18 - asset.decimals());
    }";

struct Checked {
    findings: Vec<Finding>,
    sources: Sources,
    rechecks: usize,
}

fn analyze(members: &str) -> Checked {
    analyze_file(&format!("{HEAD} contract Main {{ {members} }}"))
}

fn analyze_file(text: &str) -> Checked {
    analyze_declared(text, "")
}

/// With these lines in the `[types]` table of an sctype.toml.
fn analyze_declared(text: &str, types: &str) -> Checked {
    let settings = format!("version = 1\n[types]\n{types}");
    let files = [("sctype.toml", &*settings)];
    let sources = Sources::from_texts(&[("Main.sol", text)]);
    assert!(sources.problems.is_empty(), "{:?}", sources.problems);
    let rechecks = Cell::new(0);
    let redeclare = |edited: &Sources| {
        rechecks.set(rechecks.get() + 1);
        Some(Declarations::from_texts(&files, edited))
    };
    let declarations = Declarations::from_texts(&files, &sources);
    let outcome = check_in_detail(&Program::build(&sources), &declarations, &Detail::None, Some(&redeclare));
    Checked { findings: outcome.findings, sources, rechecks: rechecks.get() }
}

impl Checked {
    fn only(&self) -> &Finding {
        let [only] = &self.findings[..] else { panic!("expected one finding: {:#?}", self.findings) };
        only
    }

    /// The code and the message of each related place.
    fn related(&self) -> Vec<(&str, &str)> {
        self.only().related.iter().map(|label| (self.code(&label.place), &*label.message)).collect()
    }

    fn code<'a>(&'a self, place: &'a Place) -> &'a str {
        match place {
            Place::Source(file, span) => {
                &self.sources.file(*file).text[span.start as usize..span.end as usize]
            }
            Place::Line { text, .. } => text,
        }
    }

    fn example(&self) -> &str {
        self.only().example.as_deref().unwrap_or("none")
    }

    /// Asserts that the repairs together leave nothing to find, and that the text then has this code.
    fn assert_repaired_to(&self, code: &str) {
        let repairs = self.findings.iter().map(|finding| finding.repair.as_ref().expect(&finding.message));
        let edited = self.sources.edited(repairs.flat_map(|repair| &repair.edits));
        assert!(edited.files[0].text.contains(code), "{}", edited.files[0].text);
        let left = check(&Program::build(&edited), &Declarations::from_texts(&[], &edited)).findings;
        assert!(left.is_empty(), "{left:#?}");
    }
}
