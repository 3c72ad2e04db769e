use sctype_findings::{Evidence, Mention, Place, Rate, Unknown};
use sctype_report::Project;
use sctype_syntax::Problem;

use crate::fixture::{Checked, VAULT};

fn page(checked: &Checked) -> String {
    checked.report().html(&Project::default())
}

fn mention(checked: &Checked, context: &str, name: &str, types: &[&str], basis: Evidence) -> Mention {
    let Place::Source(file, span) = checked.label(context, name, "").place else { unreachable!() };
    Mention {
        file,
        span,
        name: name.into(),
        is_definition: false,
        types: types.iter().map(|&it| it.to_owned()).collect(),
        is_vague: false,
        basis,
        unknown: Unknown::Outside,
        blocks: Vec::new(),
        reasons: Vec::new(),
    }
}

/// The text after each `start`, up to the next `end`.
fn each<'a>(page: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    page.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

#[test]
fn a_type_is_worded_as_surely_as_it_is_known() {
    let mut vault = Checked::clean("Vault.sol", VAULT);
    vault.outcome.typing.mentions = vec![
        mention(&vault, "lent;", "lent", &["{a}", "{1}"], Evidence::Code),
        mention(&vault, "cash)", "cash", &["{a}"], Evidence::Standard),
        mention(&vault, "total", "total", &["{a}"], Evidence::Name),
        mention(&vault, "+ lent", "lent", &["{1}"], Evidence::Code),
        mention(&vault, "amount", "amount", &[], Evidence::Code),
    ];
    let page = page(&vault);
    let tips = each(&page, "data-type=\"", "\">").into_iter().map(|it| it.replace("\" data-basis=\"", " | "));
    let expected = [
        "unsettled: {a} or {1} | its uses differ; basis of the first: code",
        "{a}",
        "probably {a} | basis: name",
        "unsettled: {1} here | its uses differ; basis: code",
        "unknown | it comes from an outside function that has no model",
    ];
    assert_eq!(Vec::from_iter(tips), expected);
    assert!(page.contains("<var class=\"standard\" data-type=\"{a}\">cash<"));
}

#[test]
fn the_lines_that_a_syntax_error_costs_are_marked() {
    let text = "contract A {
        function fine() public {}
        function body() public {
            uint a = ;
        }
        uint kept;
        function head(uint,, uint) public {
            kept += 1;
        }
    }";
    let page = page(&Checked::clean("A.sol", text));
    assert_eq!(each(&page, "class=\"skipped\" id=\"f0-", "\""), ["3", "4", "5", "7", "8", "9"]);
    assert!(page.contains(">3–5 skipped<") && page.contains(">7–9 skipped<"));
}

#[test]
fn a_function_whose_check_failed_is_marked_whole() {
    let mut vault = Checked::clean("Vault.sol", VAULT);
    vault.outcome.skipped.push(vault.label("cash + lent", "lent", "internal error"));
    assert_eq!(each(&page(&vault), "class=\"skipped\" id=\"f0-", "\""), ["4", "5", "6"]);
}

#[test]
fn a_file_that_was_not_read_has_a_row_in_the_coverage() {
    let mut empty = Checked::clean("Huge.sol", "");
    empty.outcome.coverage[0].operations = 0;
    empty.outcome.coverage[0].checked = 0;
    let problem = |file: &str| Problem { file: file.into(), line: 1, reason: "cannot be read".into() };
    empty.sources.problems = vec![problem("Huge.sol"), problem("Locked.sol")];
    let page = page(&empty);
    let rows = each(each(&page, "<section id=\"coverage\">", "</section>")[0], "<tr><td", "</tr>");
    assert!(rows[0].contains("Locked.sol") && rows[0].contains(">skipped<"));
    assert!(rows[1].contains("Huge.sol") && rows[1].contains(">all skipped<"));
}

#[test]
fn a_token_has_one_box_however_its_rates_form_cycles() {
    let mut vault = Checked::clean("Vault.sol", VAULT);
    vault.outcome.typing.mentions = vec![mention(&vault, "lent;", "lent", &["{a/b}"], Evidence::Code)];
    let long = "aTokenWhoseNameIsFarTooLongForAnyBox";
    vault.outcome.typing.rates = [("a", "b"), ("b", "a"), ("b", long), (long, "a"), ("x", "y")]
        .map(|(from, to)| Rate { from: from.into(), to: to.into(), mentions: vec![0] })
        .into();
    let page = page(&vault);
    let boxes = each(&page, "<text class=\"token\"", "<").into_iter().map(|it| it.split_once('>').unwrap().1);
    assert_eq!(Vec::from_iter(boxes), ["a", "b", "aTokenWhoseN…LongForAnyBox", "x", "y"]);
    assert_eq!((page.matches("<svg").count(), page.matches("class=\"head\"").count()), (2, 5));
}
