//! The examples on each rule's page do what the page says.

use std::{collections::BTreeMap, fs, path::Path};

use sctype::findings::Rule;

use crate::run::{Finished, project, sctype, vault};

/// A `text` block names its file in its first line.
fn files(section: &str) -> impl Iterator<Item = (&str, &str)> {
    section.split("```").skip(1).step_by(2).map(|block| match block.split_once('\n').unwrap() {
        ("solidity", code) => ("Example.sol", code),
        (_, text) => (text.lines().next().unwrap().trim_start_matches("# "), text),
    })
}

fn check(files: &BTreeMap<&str, &str>) -> Finished {
    sctype(project(&Vec::from_iter(files.clone())).path(), &["--format", "json"])
}

#[test]
fn the_faulty_example_breaks_its_rule_and_the_repaired_one_none() {
    for rule in Rule::ALL {
        let (faulty, repaired) = rule.page().split_once("## Repaired").unwrap();
        let mut example: BTreeMap<_, _> = files(faulty).collect();
        let run = check(&example);
        let first = &run.json()["findings"][0];
        assert_eq!([&first["rule"], &first["level"]], [rule.name(), rule.level().name()], "{}", run.stdout);

        example.extend(files(repaired));
        let run = check(&example);
        assert_eq!((run.code, run.each("rule")), (0, vec![]), "{rule:?}: {}", run.stdout);
    }
}

#[test]
fn explain_and_the_manual_follow_the_pages() {
    let manual =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/rules.md")).unwrap();
    let lists = [&["explain"], &["--list-detectors"]].map(|arguments| sctype(&vault(), arguments).stdout);
    for rule in Rule::ALL {
        let (name, level, summary) = (rule.name(), rule.level().name(), rule.summary());
        let page = sctype(&vault(), &["explain", name]).stdout;
        assert!(page.starts_with(&format!("# {name}\n\n{summary}\n\n")), "{page}");
        assert!(lists.iter().all(|list| list.contains(summary)));
        let row = format!("| [{name}](../analyzer/findings/rules/{name}.md) | {level} | {summary} |");
        assert!(manual.contains(&row), "docs/rules.md lacks this row:\n{row}");
    }
}
