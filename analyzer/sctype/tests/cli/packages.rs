//! Which settings apply to which code, and what a PATH changes.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::run::{AUCTION, BROKEN, CORRECT, project, sctype};

/// Wrong only under [`SCALES`].
const POOL: &str = "contract Pool {
    uint public a;
    uint public b;
    function sum() external view returns (uint) { return a + b; }
}";
const SCALES: &str = "version = 1\n[types]\nPool.a = 'D18{USD}'\nPool.b = 'D6{USD}'\n";
const TYPE_FILE: &str = "[t], global, a, -1, -1, 18\n[t], global, b, -1, -1, 6\n";
const OFF: &str = "version = 1\nrules.unit-mismatch = 'off'\n";

/// The fault is in `Sum.sol`, but only a file that it does not import shows that.
pub const SPREAD: [(&str, &str); 2] = [
    (
        "src/Sum.sol",
        "contract Sum { uint x; uint y; function sum() public view returns (uint) { return x - y; } }",
    ),
    (
        "src/use/User.sol",
        "import '../Sum.sol'; contract User is Sum {
            function f() public { x = block.timestamp; y = block.number; }
            function g() public view returns (bool) { return x < block.timestamp && y < block.number; }
        }",
    ),
];

fn report(directory: &Path, arguments: &[&str]) -> Value {
    sctype(directory, &[&["--format", "json"], arguments].concat()).json()
}

fn files_at_fault(directory: &Path, path: &str) -> Vec<Value> {
    sctype(directory, &["--format", "json", path]).each("file")
}

#[test]
fn a_file_has_the_findings_of_a_whole_run() {
    for marker in ["foundry.toml", "sctype.toml", ".git/HEAD", "README.md"] {
        let others = [("src/Auction.sol", AUCTION), ("src/Bad.sol", BROKEN), (marker, "version = 1")];
        let project = project(&[&SPREAD[..], &others].concat());
        let of_sum = |path| {
            let mut findings = report(project.path(), &[path])["findings"].as_array().unwrap().clone();
            findings.retain(|finding| finding["file"] == "src/Sum.sol");
            findings.iter_mut().for_each(|finding| finding["rank"] = Value::Null);
            findings
        };
        assert_eq!((of_sum(".").len(), of_sum("src/Sum.sol")), (1, of_sum(".")), "{marker}");
        assert_eq!(files_at_fault(&project.path().join("src/use"), "../Sum.sol"), ["../Sum.sol"]);
        let summary = &report(project.path(), &["src/Sum.sol"])["summary"];
        assert_eq!(
            (&summary["files"], &summary["functions"], &summary["skipped"]),
            (&json!(1), &json!(1), &json!([]))
        );
    }
}

#[test]
fn each_package_has_its_own_file_from_anywhere() {
    let project = project(&[
        ("sctype.toml", "version = 1"),
        ("packages/a/sctype.toml", SCALES),
        ("packages/a/src/Pool.sol", POOL),
        ("packages/b/src/Pool.sol", POOL),
    ]);
    let root = project.path();
    assert_eq!(files_at_fault(root, "."), ["packages/a/src/Pool.sol"]);
    assert_eq!(files_at_fault(root, "packages/a"), ["packages/a/src/Pool.sol"]);
    assert_eq!(files_at_fault(&root.join("packages/b"), "../a"), ["../a/src/Pool.sol"]);
    assert_eq!(
        report(root, &[])["summary"]["settings"]["files"],
        json!(["packages/a/sctype.toml", "sctype.toml"])
    );
}

#[test]
fn declarations_do_not_leak_into_another_package() {
    let user = format!("import '../../a/src/Sum.sol'; {POOL}");
    for own in
        [("a/sctype.toml", SCALES), ("a/Pool_types.txt", TYPE_FILE), ("a/src/Pool_types.txt", TYPE_FILE)]
    {
        let project =
            project(&[own, ("a/src/Pool.sol", POOL), ("a/src/Sum.sol", CORRECT), ("b/src/Pool.sol", &user)]);
        assert_eq!(files_at_fault(project.path(), "."), ["a/src/Pool.sol"], "{}", own.0);
        assert_eq!(sctype(&project.path().join("a"), &["../b"]).code, 0, "{}", own.0);
    }
}

#[test]
fn a_file_that_is_kept_apart_from_the_code_applies() {
    for own in [("notes/sctype.toml", SCALES), ("notes/Pool_types.txt", TYPE_FILE)] {
        let project = project(&[own, ("a/src/Pool.sol", POOL)]);
        assert_eq!(files_at_fault(&project.path().join("notes"), "../a"), ["../a/src/Pool.sol"]);
    }
}

#[test]
fn one_file_serves_several_packages_and_is_judged_against_all() {
    let project = project(&[
        ("sctype.toml", &format!("{SCALES}Pool.c = 'D6'")),
        ("a/foundry.toml", ""),
        ("a/src/Pool.sol", POOL),
        ("b/foundry.toml", ""),
        ("b/src/Pool.sol", "contract Pool { uint other; }"),
    ]);
    let mut files = files_at_fault(project.path(), ".");
    files.sort_by_key(Value::to_string);
    assert_eq!(files, ["a/src/Pool.sol", "sctype.toml"]);
    assert_eq!(sctype(project.path(), &["--format", "json", "b"]).each("line"), [5]);
}

#[test]
fn the_type_file_of_another_folder_is_not_reported_on() {
    let files =
        [("src/a/Pool.sol", POOL), ("src/a/Pool_types.txt", "[t], global, c"), ("src/b/Sum.sol", CORRECT)];
    let project = project(&files);
    assert_eq!(["src/a", "src/b"].map(|path| sctype(project.path(), &[path]).code), [1, 0]);
}

#[test]
fn the_search_stops_at_the_repository_but_not_at_a_submodule() {
    for (git, text, code) in [
        ("inner/.git/HEAD", "", 1),
        ("inner/.git", "gitdir: /elsewhere/.git/worktrees/inner", 1),
        ("inner/.git", "gitdir: ../.git/modules/inner", 0),
    ] {
        let project = project(&[("sctype.toml", OFF), (git, text), ("inner/src/Auction.sol", AUCTION)]);
        let inner = project.path().join("inner");
        assert_eq!(sctype(&inner, &[]).code, code, "{text}");
        sctype(&inner, &["infer", "--write"]);
        assert_eq!(fs::read_to_string(project.path().join("sctype.toml")).unwrap() == OFF, code == 1);
    }
}

#[test]
fn include_overrules_a_name_that_it_spells_out() {
    let config = "version = 1\npaths.include = ['src', 'src/harness/*.sol', 'lib/core']";
    let files = ["lib/core/A.sol", "src/harness/A.sol", "src/mocks/A.sol"].map(|name| (name, AUCTION));
    let project = project(&[&files[..], &[("sctype.toml", config), ("foundry.toml", "")]].concat());
    let summary = &report(project.path(), &[])["summary"];
    assert_eq!((&summary["files"], &summary["left_out"]), (&json!(2), &json!(1)));
}

#[test]
fn the_summary_names_what_steered_the_run_and_what_was_left_out() {
    let project = project(&[
        ("sctype.toml", &format!("{OFF}paths.exclude = ['src/old']")),
        ("src/Auction.sol", AUCTION),
        ("src/old/Sum.sol", CORRECT),
        ("src/v1/Sum.sol", CORRECT),
        ("test/Sum.sol", CORRECT),
    ]);
    let arguments = ["--filter-paths", "v1", "--level", "counted-twice=off"];
    let run = |more: &[&str]| sctype(project.path(), &[&arguments, more].concat()).stdout;
    for format in ["text", "short", "github"] {
        let expected = "Settings: sctype.toml\n\
            Rules off: counted-twice (--level), unit-mismatch (sctype.toml)\n\
            Path filters: v1 (--filter-paths), not src/old (sctype.toml)\n";
        assert!(run(&["--format", format]).contains(expected), "{format}");
    }
    assert_eq!(
        run(&["--list-left-out"]).strip_suffix(&run(&[])).unwrap(),
        "left out: src/old/Sum.sol: filtered: filtered by sctype.toml\n\
         left out: src/v1/Sum.sol: filtered: filtered by --filter-paths\n\
         left out: test/Sum.sol: test: `test` is named for tests\n"
    );
    assert_eq!(
        report(project.path(), &arguments)["summary"]["left_out_paths"][2],
        json!({"file": "test/Sum.sol", "kind": "test", "reason": "`test` is named for tests"})
    );
}

#[test]
fn a_draft_is_for_one_file() {
    let project = project(&[("a/sctype.toml", OFF), ("a/src/A.sol", AUCTION), ("b/src/A.sol", AUCTION)]);
    let run = sctype(project.path(), &["infer", "--write"]);
    assert!(run.code == 2 && run.stderr.contains("name one of"), "{}", run.stderr);
    assert_eq!(sctype(&project.path().join("b/src"), &["infer", "--write"]).code, 0);
    assert!(project.path().join("b/sctype.toml").exists());
}

#[test]
fn the_page_has_the_types_of_every_package() {
    let project = project(&[("a/src/A.sol", AUCTION), ("b/src/B.sol", &AUCTION.replace("start", "begin"))]);
    let page = |path| sctype(project.path(), &["--format", "html", path]).stdout.matches("{seconds}").count();
    assert!(page("a") > 0 && page(".") > page("a"));
}
