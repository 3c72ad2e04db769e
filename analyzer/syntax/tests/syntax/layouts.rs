use std::fs;

use sctype_syntax::Role::{Imported, Support, Target};

use crate::project::{Project, names};

fn foundry() -> Project {
    Project::new(&[
        "foundry.toml",
        "src/Vault.sol ./lib/Math.sol ./MockFeed.sol dep/Token.sol",
        "src/lib/Math.sol ../Vault.sol",
        "src/cache/Attestation.sol",
        "src/MockFeed.sol",
        "src/Vault.t.sol",
        "src/Vault_flat.sol",
        "src/forTesting/Helper.sol",
        "test/Vault.t.sol",
        "script/Deploy.s.sol",
        "out/Vault.sol/Vault.json",
        "lib/dep/src/Token.sol",
        "lib/dep/src/Unused.sol",
        "node_modules/@scope/x/X.sol",
    ])
}

#[test]
fn only_project_code_is_a_target() {
    let sources = foundry().load(".", ".");
    assert_eq!(names(&sources, Target), ["src/Vault.sol", "src/cache/Attestation.sol", "src/lib/Math.sol"]);
    assert_eq!(names(&sources, Support), ["lib/dep/src/Token.sol", "src/MockFeed.sol"]);
    assert_eq!(sources.left_out.iter().filter(|it| it.file.ends_with(".sol")).count(), 7);
}

#[test]
fn a_named_file_brings_the_project_code_that_it_imports() {
    let sources = foundry().load("src", "Vault.sol");
    assert_eq!(names(&sources, Target), ["Vault.sol"]);
    assert_eq!(names(&sources, Imported), ["lib/Math.sol"]);
    assert_eq!(names(&sources, Support), ["../lib/dep/src/Token.sol", "MockFeed.sol"]);
}

#[test]
fn naming_a_path_includes_it() {
    let project = foundry();
    assert_eq!(names(&project.load(".", "test"), Target), ["test/Vault.t.sol"]);
    assert_eq!(names(&project.load(".", "src/MockFeed.sol"), Target), ["src/MockFeed.sol"]);
    assert_eq!(names(&project.load(".", "lib"), Target).len(), 2);
    assert_eq!(names(&project.load("node_modules", "."), Target), ["@scope/x/X.sol"]);
}

#[test]
fn a_bare_folder_owns_its_lib_but_not_the_packages_in_it() {
    let sources = Project::new(&["A.sol", "lib/Math.sol", "lib/dep/src/B.sol", "deps/C.sol"]).load(".", ".");
    assert_eq!(names(&sources, Target), ["A.sol", "lib/Math.sol"]);
}

#[test]
fn finding_nothing_is_an_error() {
    let project = Project::new(&["docs/a.md", "app/test/A.sol", "app/node_modules/x/B.sol"]);
    let error = |path| project.try_load(".", path).unwrap_err().to_string();
    assert_eq!(error("nowhere"), "`nowhere` does not exist");
    assert_eq!(error("docs"), "no Solidity files found in `docs`");
    assert_eq!(
        error("app"),
        "no Solidity project code found in `app`, only tests and dependencies, which are left out; \
         to check them, name their path, as in `sctype app/test`"
    );
}

#[test]
fn only_project_code_has_problems() {
    let project = Project::new(&["A.sol ./test/Broken.sol"]);
    project.write("test/Broken.sol", "?");
    project.write("Broken.sol", "\n?");
    fs::File::create(project.path("Huge.sol")).unwrap().set_len((16 << 20) + 1).unwrap();
    let problems = project.load(".", ".").problems;
    assert_eq!(
        problems.iter().map(|it| format!("{}:{}: {}", it.file, it.line, it.reason)).collect::<Vec<_>>(),
        ["Broken.sol:2: syntax error: unexpected `?`", "Huge.sol:1: larger than the limit of 16 MiB"]
    );
}

#[test]
fn encodings_do_not_matter() {
    let project = Project::new(&[]);
    project.write("Clean.sol", "contract C {\n  uint x;\n} // cafe\n");
    project.write("Odd.sol", b"\xef\xbb\xbfcontract C {\r\n  uint x;\r\n} // caf\xe9\r\n\xa0");
    let sources = project.load(".", ".");
    assert_eq!(sources.problems, []);
    assert_eq!(
        format!("{:?}", sources.files[0].ast.contracts),
        format!("{:?}", sources.files[1].ast.contracts)
    );
    let odd = &sources.files[1];
    assert_eq!(odd.position(odd.ast.contracts[0].items.variables[0].span.start), (2, 3));
}

#[cfg(unix)]
#[test]
fn links_neither_loop_nor_repeat_files() {
    let project =
        Project::new(&["app/src/A.sol ./Same.sol", "app/src/Folder.sol/B.sol", "shared/C.sol", "D.sol"]);
    let links = [("A.sol", "Same.sol"), (".", "here"), ("../..", "up"), ("../../shared", "shared")];
    for (target, link) in links.into_iter().chain([("Loop.sol", "Loop.sol")]) {
        std::os::unix::fs::symlink(target, project.path("app/src").join(link)).unwrap();
    }
    let sources = project.load("app", ".");
    assert_eq!(names(&sources, Target), ["src/A.sol", "src/Folder.sol/B.sol", "../shared/C.sol"]);
    assert_eq!(sources.files.len(), 3);
    assert_eq!(sources.problems.iter().map(|it| &it.file).collect::<Vec<_>>(), ["src/Loop.sol"]);
}
