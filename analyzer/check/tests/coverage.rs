//! Which rules, models and cells of the financial table the tests exercise. A gap fails.
//!
//! `cargo test -p sctype-check --test coverage -- --nocapture` prints the report.
#![expect(clippy::print_stdout, reason = "the report is for whoever runs the tests")]

use std::{collections::BTreeMap, fmt::Write, fs, mem};

use sctype_declare::Declarations;
use sctype_findings::{Class, Rule};
use sctype_ir::Program;
use sctype_syntax::Sources;
use sctype_units::{Meaning, Operation, combine, is_judged};
use walkdir::WalkDir;

/// The key of each of [`Meaning::ALL`] in a type file.
const KEYS: [u8; 17] = [0, 1, 2, 3, 10, 11, 12, 13, 14, 20, 21, 22, 23, 30, 40, 50, 60];

#[test]
fn every_rule_about_code_is_expected_by_a_fixture() {
    let fixtures = fixtures("tests/fixtures");
    for rule in Rule::ALL.iter().filter(|rule| rule.class() != Class::Declaration) {
        let expectation = format!("//~ {} {}", rule.level().name().to_uppercase(), rule.name());
        let count = fixtures.iter().filter(|(_, text)| text.contains(&expectation)).count();
        println!("{}: {count} fixtures", rule.name());
        assert!(count > 0, "no fixture expects {}", rule.name());
    }
}

/// A model is exercised if a fixture's findings or assumptions change without it.
#[test]
fn every_model_decides_a_fixture() {
    let mut declarations = Declarations::from_texts(&[], &Sources::default());
    let mut deciding = vec![None; declarations.models.len()];
    for (name, text) in fixtures("tests/fixtures/models") {
        let sources = Sources::from_texts(&[(&name, &text)]);
        let program = Program::build(&sources);
        let reports = |declarations: &Declarations| {
            let outcome = sctype_check::check(&program, declarations);
            let findings = outcome.findings.into_iter().map(|it| (it.place, it.message));
            Vec::from_iter(findings.chain(outcome.assumptions.into_iter().map(|it| (it.place, it.message))))
        };
        let with_all = reports(&declarations);
        for (index, fixture) in deciding.iter_mut().enumerate().filter(|(_, fixture)| fixture.is_none()) {
            let signatures = mem::take(&mut declarations.models[index].signatures);
            let is_called = signatures.iter().any(|it| it.name.split('*').all(|part| text.contains(part)));
            *fixture = (is_called && reports(&declarations) != with_all).then(|| name.clone());
            declarations.models[index].signatures = signatures;
        }
    }

    let mut gaps = Vec::new();
    for (model, fixture) in declarations.models.iter().zip(&deciding) {
        let model = format!("{} ({:?}, with `{}`)", model.title, model.kind, model.signatures[0].name);
        match fixture {
            Some(fixture) => println!("{model}: {fixture}"),
            None => gaps.push(model),
        }
    }
    println!("{} of {} models", deciding.len() - gaps.len(), deciding.len());
    assert!(gaps.is_empty(), "no fixture depends on {gaps:#?}");
}

/// Each cell is a function, declared through a type file. A legal result then meets a probe that it
/// cannot be added to, so that the message names it.
#[test]
fn every_cell_of_the_financial_table_reaches_the_user() {
    use Operation::*;
    let meanings = || Meaning::ALL.into_iter().zip(KEYS);
    let (mut code, mut types, mut expected) = (String::new(), String::new(), BTreeMap::new());
    let (mut illegal, mut unjudged) = (0, 0);
    for (operation, sign) in [(Add, "+"), (Subtract, "-"), (Multiply, "*"), (Divide, "/"), (Compare, "<")] {
        for ((a, a_key), (b, b_key)) in meanings().flat_map(|a| meanings().map(move |b| (a, b))) {
            let name = format!("{a:?}{operation:?}{b:?}");
            let result = combine(a, operation, b);
            let probe_key = if result.is_some_and(Meaning::is_amount) { 40 } else { 0 };
            let probed = if operation == Compare { "" } else { "+ c" };
            _ = writeln!(
                code,
                "function {name}(uint a, uint b, uint c) external {{ (a {sign} b) {probed}; }}"
            );
            _ = writeln!(
                types,
                "[t], {name}, a, f:{a_key}\n[t], {name}, b, f:{b_key}\n[t], {name}, c, f:{probe_key}"
            );

            let start = match result {
                _ if !is_judged(a, operation, b) => {
                    unjudged += 1;
                    continue;
                }
                Some(_) if operation == Compare => continue,
                Some(result) => format!("{} cannot be increased by", result.phrase()),
                None => format!("{} cannot be", a.phrase()),
            };
            illegal += usize::from(result.is_none());
            expected.insert(
                name,
                (start, result.map_or(b.name(), |_| if probe_key == 0 { "raw balance" } else { "price" })),
            );
        }
    }

    let sources = Sources::from_texts(&[("Table.sol", &format!("contract Table {{\n{code}}}"))]);
    let declarations = Declarations::from_texts(&[("Table_ftypes.txt", &types)], &sources);
    let mut wrong = Vec::new();
    for finding in sctype_check::check(&Program::build(&sources), &declarations).findings {
        let is_right = |(start, end): (String, &str)| {
            finding.message.starts_with(&start) && finding.message.ends_with(end)
        };
        if !expected.remove(&finding.function).is_some_and(is_right) {
            wrong.push((finding.function, finding.message));
        }
    }
    assert!(wrong.is_empty() && expected.is_empty(), "wrong: {wrong:#?}\nmissing: {expected:#?}");
    println!(
        "{} cells: {illegal} reported as illegal, {unjudged} steps of a pro-rata share",
        code.lines().count()
    );
}

fn fixtures(folder: &str) -> Vec<(String, String)> {
    let entries =
        WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let solidity = entries.filter(|path| path.extension().is_some_and(|extension| extension == "sol"));
    solidity.map(|path| (path.display().to_string(), fs::read_to_string(&path).unwrap())).collect()
}
