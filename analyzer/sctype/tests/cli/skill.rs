//! `sctype skill` and its cookbook.

use std::{env, fs};

use crate::run::{project, sctype};

const COOKBOOK: &str = include_str!("../../skill/cookbook.md");

fn skill() -> String {
    let run = sctype(project(&[]).path(), &["skill"]);
    assert_eq!(run.code, 0);
    run.stdout
}

/// The limits are those of agentskills.io/specification.
#[test]
fn the_skill_is_in_the_agent_skills_format() {
    let skill = skill();
    let (front, body) = skill.strip_prefix("---\n").unwrap().split_once("\n---\n").unwrap();
    let fields = Vec::from_iter(front.lines().map(|line| line.split_once(": ").unwrap()));
    assert_eq!(
        Vec::from_iter(fields.iter().map(|it| it.0)),
        ["name", "description", "license", "compatibility"]
    );
    assert_eq!(fields[0].1, "sctype");
    assert!(fields[1].1.len() <= 1024 && fields[3].1.len() <= 500);
    // Either would end a plain YAML scalar.
    assert!(fields.iter().all(|it| !it.1.contains(": ") && !it.1.contains(" #")));
    assert!(skill.lines().count() < 500 && body.contains("\n# Cookbook\n"));
}

#[test]
fn every_command_of_the_skill_runs() {
    let directory = project(&[("A.sol", "contract A { function f(uint a) external {} }")]);
    let skill = skill();
    let commands = Vec::from_iter(skill.split('`').filter_map(|code| code.strip_prefix("sctype ")));
    let commands = Vec::from_iter(commands.into_iter().filter(|it| !it.contains(['\n', ','])));
    assert!(commands.len() >= 5, "{commands:?}");
    for command in commands {
        let command = command.replace("FILE", "A.sol").replace("LINE", "1").replace("FUNCTION", "f");
        let run = sctype(directory.path(), &Vec::from_iter(command.split(' ')));
        assert_eq!(run.code, 0, "{command}: {}", run.stderr);
    }
}

#[test]
fn each_recipe_passes_its_code_and_catches_its_slip() {
    let recipes = Vec::from_iter(COOKBOOK.split("\n## ").skip(1));
    assert_eq!(recipes.len(), 12);
    for recipe in recipes {
        let block = |language| recipe.split_once(language).unwrap().1.split_once("```").unwrap().0;
        let (code, config) = (block("```solidity"), format!("version = 1{}", block("```toml")));
        let check = |code: &str| {
            sctype(project(&[("A.sol", code), ("sctype.toml", &config)]).path(), &["--list-declarations"])
                .stdout
        };
        let correct = check(code);
        assert!(correct.contains(" 0 result(s)") && !correct.contains("unused"), "{recipe}\n{correct}");

        let slip = Vec::from_iter(recipe.split_once("Caught: ").unwrap().1.split('`'));
        let faulty = check(&code.replace(slip[1], slip[3]));
        assert!(faulty.contains(" 1 result(s)") && faulty.contains("contradicted"), "{recipe}\n{faulty}");
    }
}

/// A packaged crate cannot reach docs/, so that has a copy.
#[test]
fn the_documented_cookbook_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/cookbook.md");
    let current = format!("<!-- Generated: UPDATE_DOCS=1 cargo test -p sctype cookbook -->\n{COOKBOOK}")
        .replace("\r\n", "\n");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, current).unwrap();
    } else {
        let page = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        assert!(page == current, "docs/cookbook.md is stale: UPDATE_DOCS=1 cargo test -p sctype cookbook");
    }
}
