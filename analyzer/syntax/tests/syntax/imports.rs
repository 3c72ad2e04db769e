use sctype_syntax::{LoadOptions, Sources, load};

use crate::project::{Project, imports};

#[test]
fn a_monorepo_resolves_from_each_root() {
    let project = Project::new(&[
        "packages/a/contracts/A.sol contracts/B.sol @scope/x/X.sol near/N.sol gone/G.sol",
        "packages/a/contracts/B.sol gone/G.sol",
        "packages/a/node_modules/near/N.sol",
        "node_modules/near/N.sol",
        "node_modules/@scope/x/X.sol",
    ]);
    let sources = project.load("packages/a/contracts", ".");
    assert_eq!(
        imports(&sources, "A.sol"),
        ["B.sol", "../../../node_modules/@scope/x/X.sol", "../node_modules/near/N.sol", "?"]
    );
    assert_eq!(sources.missing_imports, ["gone/G.sol"]);
}

#[test]
fn context_and_then_length_choose_a_remapping() {
    let project = Project::new(&[
        "src/A.sol x/T.sol x/y/T.sol",
        "src/old/B.sol x/T.sol",
        "v1/T.sol",
        "v2/T.sol",
        "v3/T.sol",
    ]);
    project.write("remappings.txt", "x/=v2\r\nsrc/old/:x/=v1/\r\n");
    project.write("foundry.toml", "[profile.default]\nremappings = ['x/y/=v3/']");
    let sources = project.load(".", "src");
    assert_eq!(imports(&sources, "src/A.sol"), ["v2/T.sol", "v3/T.sol"]);
    assert_eq!(imports(&sources, "src/old/B.sol"), ["v1/T.sol"]);

    let remappings = vec!["x/=v3/".into()];
    let sources =
        load(&LoadOptions { working_dir: project.path("."), remappings, ..Default::default() }).unwrap();
    assert_eq!(imports(&sources, "src/old/B.sol"), ["v3/T.sol"]);
}

#[test]
fn foundry_libraries_need_no_remappings() {
    let project = Project::new(&[
        "src/A.sol one/O.sol inner/I.sol @two/T.sol",
        "lib/one/src/O.sol",
        "lib/one/lib/inner/src/I.sol",
        "lib/two/contracts/T.sol",
    ]);
    project.write("lib/two/remappings.txt", "@two/=contracts/");
    assert_eq!(
        imports(&project.load(".", "."), "src/A.sol"),
        ["lib/one/src/O.sol", "lib/one/lib/inner/src/I.sol", "lib/two/contracts/T.sol"]
    );
}

#[test]
fn a_project_overrules_the_remappings_of_its_libraries() {
    let project = Project::new(&[
        "src/A.sol one/O.sol",
        "lib/one/src/O.sol x/X.sol",
        "lib/one/lib/x/X.sol",
        "lib/x/X.sol",
    ]);
    project.write("remappings.txt", "x/=lib/x/");
    project.write("lib/one/remappings.txt", "x/=lib/x/");
    assert_eq!(imports(&project.load(".", "."), "lib/one/src/O.sol"), ["lib/x/X.sol"]);
}

#[test]
fn brownie_remappings_are_read() {
    let project = Project::new(&["contracts/A.sol @x/T.sol", "deps/x@1.0/T.sol"]);
    project.write(
        "brownie-config.yaml",
        "compiler:\n  solc:\n    remappings:\n      - \"@x=deps/x@1.0\" # pin\n",
    );
    assert_eq!(imports(&project.load(".", "."), "contracts/A.sol"), ["deps/x@1.0/T.sol"]);
}

#[test]
fn texts_import_each_other() {
    let sources = Sources::from_texts(&[
        ("b/B.sol", "import '../A.sol'; import 'C.sol';"),
        ("A.sol", "import 'b/B.sol';"),
    ]);
    assert_eq!(imports(&sources, "A.sol"), ["b/B.sol"]);
    assert_eq!(imports(&sources, "b/B.sol"), ["A.sol", "?"]);
}

#[test]
fn the_thread_count_changes_nothing() {
    let project =
        Project::new(&["A.sol ./test/C.sol", "B.sol ./A.sol x.sol", "test/C.sol ./D.sol", "test/D.sol"]);
    let load_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        format!("{:?}", pool.install(|| project.load(".", ".")))
    };
    assert_eq!(load_on(1), load_on(4));
}

#[test]
fn foundry_extends_another_file() {
    let project = Project::new(&["app/src/A.sol x/T.sol y/T.sol", "app/v1/T.sol", "app/v2/T.sol"]);
    project.write("base.toml", "[profile.default]\nremappings = ['x/=v1/']");
    for (extends, first) in
        [("'../base.toml'", "v1/T.sol"), ("{ path = '../base.toml', strategy = 'replace-arrays' }", "?")]
    {
        project.write(
            "app/foundry.toml",
            format!("[profile.default]\nextends = {extends}\nremappings = ['y/=v2/']"),
        );
        assert_eq!(imports(&project.load("app", "."), "src/A.sol"), [first, "v2/T.sol"]);
    }
}

#[test]
fn foundry_finds_libraries_at_any_depth() {
    let found = [
        "lib/mono/packages/core/lib/deep/src/T.sol",
        "lib/mono/solidity/src/T.sol",
        "lib/mono/node_modules/js/T.sol",
        "lib/own/code/T.sol",
        "lib/own/modules/inner/src/T.sol",
        "node_modules/dapp/src/T.sol",
    ];
    let main = "src/A.sol deep/T.sol mono/T.sol js/T.sol own/T.sol inner/T.sol dapp/T.sol";
    let project = Project::new(&[&found[..], &[main]].concat());
    project.write("foundry.toml", "[profile.default]\nlibs = ['lib', 'node_modules']");
    project.write("lib/own/foundry.toml", "[profile.default]\nsrc = 'code'\nlibs = ['modules']");
    assert_eq!(imports(&project.load(".", "."), "src/A.sol"), found);
}

#[test]
fn hardhat_goes_through_the_exports_of_a_package() {
    let found = ["src/T.sol", "dist/utils/U.sol", "src/Real.sol"].map(|it| format!("node_modules/@x/y/{it}"));
    let project = Project::new(&["contracts/A.sol @x/y/T.sol @x/y/utils/U.sol @x/y/Alias.sol"]);
    found.iter().for_each(|path| project.write(path, ""));
    let exports = r#"{"exports": {
        "./*": "./src/*", "./utils/*.sol": {"import": "./no", "default": "./dist/utils/*.sol"},
        "./Alias.sol": ["./src/Real.sol"]
    }}"#;
    project.write("node_modules/@x/y/package.json", exports);
    assert_eq!(imports(&project.load(".", "."), "contracts/A.sol"), found);
}
