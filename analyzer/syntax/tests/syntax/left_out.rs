//! What is taken for project code, and what is not.

use sctype_syntax::{Role::Target, Sources};

use crate::project::{Project, names};

fn left_out(sources: &Sources) -> Vec<String> {
    sources.left_out.iter().map(|it| format!("{}: {}: {}", it.file, it.kind.name(), it.reason)).collect()
}

#[test]
fn code_with_an_unlucky_name_is_checked() {
    let files = [
        "Test.sol",
        "packages/@acme/vault/src/V.sol",
        "packages/build/src/V.sol",
        "packages/contracts/src/V.sol",
        "packages/lib/src/V.sol",
        "src/Hammock.sol",
        "src/MockingbirdVault.sol",
        "src/Testament.sol",
        "src/core/contracts/V.sol",
        "src/core/lib/V.sol",
        "src/core/lib/math/src/V.sol",
        "src/fees/flat/V.sol",
        "src/scripts/V.sol",
    ];
    let project = Project::new(&files);
    for root in [".", "packages/lib", "packages/build", "packages/contracts"] {
        project.write(&format!("{root}/foundry.toml"), "");
    }
    assert_eq!(names(&project.load(".", "."), Target), files);
}

#[test]
fn foundrys_settings_come_before_names() {
    let project = Project::new(&[
        "build/cache/V.sol",
        "build/dependencies/V.sol",
        "build/spec/V.sol",
        "contracts/V.sol",
        "lib/Own.sol",
        "modules/oz/V.sol",
        "ops/V.sol",
    ]);
    project.write(
        "foundry.toml",
        "[profile.default]\nsrc='./build/'\nlibs=['modules','.','contracts']\ntest='build/spec'\nscript='ops'",
    );
    let sources = project.load(".", ".");
    assert_eq!(
        names(&sources, Target),
        ["build/cache/V.sol", "build/dependencies/V.sol", "contracts/V.sol", "lib/Own.sol"]
    );
    assert_eq!(
        left_out(&sources),
        [
            "build/spec/V.sol: test: `spec` is Foundry's `test` folder",
            "modules/: dependency: `modules` is among Foundry's `libs`",
            "ops/V.sol: script: `ops` is Foundry's `script` folder",
        ]
    );
}

#[test]
fn whole_words_and_environments_leave_code_out() {
    let project = Project::new(&[
        "contracts/@openzeppelin/V.sol",
        "contracts/ERC20Mock.sol",
        "contracts/TestERC20.sol",
        "contracts/USDCMock2.sol",
        "contracts/V.sol",
        "crytic/V.sol",
        "env/pyvenv.cfg",
        "env/V.sol",
        "venv/lib/python3/site-packages/V.sol",
    ]);
    assert_eq!(
        left_out(&project.load(".", ".")),
        [
            "contracts/@openzeppelin/: dependency: `@openzeppelin` holds installed packages",
            "contracts/ERC20Mock.sol: mock: `ERC20Mock.sol` is named for mocks",
            "contracts/TestERC20.sol: test: `TestERC20.sol` is named for tests",
            "contracts/USDCMock2.sol: mock: `USDCMock2.sol` is named for mocks",
            "crytic/V.sol: test: `crytic` is named for tests",
            "env/: dependency: `env` holds installed packages",
            "venv/lib/python3/site-packages/: dependency: `site-packages` holds installed packages",
        ]
    );
}

#[test]
fn what_checked_code_inherits_or_deploys_is_checked() {
    let project = Project::new(&["foundry.toml"]);
    let main = "import '../script/Index.sol'; import {Pair as P} from '../test/Pair.sol';
        import '../mocks/Feed.sol'; import '../mocks/Math.sol'; import '../lib/oz/Token.sol';
        contract Main is Base, Token { function f(Feed feed) public { new P(); Math.min(); } }";
    for (name, text) in [
        ("src/Main.sol", main),
        ("script/Index.sol", "import './Base.sol';"),
        ("script/Base.sol", "import './Root.sol'; contract Base is Root {}"),
        ("script/Root.sol", "contract Root {}"),
        ("test/Pair.sol", "contract Pair {}"),
        ("mocks/Feed.sol", "contract Feed {}"),
        ("mocks/Math.sol", "library Math {}"),
        ("lib/oz/Token.sol", "contract Token {}"),
    ] {
        project.write(name, text);
    }
    assert_eq!(
        names(&project.load(".", "."), Target),
        ["mocks/Math.sol", "script/Base.sol", "script/Root.sol", "src/Main.sol", "test/Pair.sol"]
    );
}

#[test]
fn forges_tests_and_scripts_are_known_by_what_they_inherit() {
    let project = Project::new(&["foundry.toml"]);
    let test = "import 'forge-std/Test.sol';";
    for (name, text) in [
        ("spec/Base.sol", "import {Test as T} from 'forge-std/Test.sol'; abstract contract Base is T {}"),
        ("spec/Swap.sol", "import './Base.sol'; contract Swap is Base {} contract MockPool {}"),
        (
            "src/Deploy.sol",
            "import 'forge-std/Script.sol'; contract D is Script { function run() public {} }",
        ),
        ("src/Debugged.sol", &format!("{test} contract Debugged is Test {{}}")),
        (
            "src/Mixed.sol",
            &format!("{test} contract A {{}} contract B is Test {{ function test() public {{}} }}"),
        ),
        ("src/Own.sol", "contract Script {} contract Own is Script { function run() public {} }"),
    ] {
        project.write(name, text);
    }
    let sources = project.load(".", ".");
    assert_eq!(names(&sources, Target), ["src/Debugged.sol", "src/Mixed.sol", "src/Own.sol"]);
    assert_eq!(left_out(&sources)[2], "src/Deploy.sol: script: `Deploy.sol` inherits forge's `Script`");
    assert_eq!(names(&project.load(".", "src/Deploy.sol"), Target), ["src/Deploy.sol"]);
}

#[cfg(unix)]
#[test]
fn a_link_from_the_sources_makes_project_code() {
    let project = Project::new(&["foundry.toml", "src/A.sol", "lib/core/src/V.sol", "lib/other/src/W.sol"]);
    std::os::unix::fs::symlink("../lib/core/src", project.path("src/core")).unwrap();
    std::os::unix::fs::symlink("lib/other/src", project.path("other")).unwrap();
    let sources = project.load(".", ".");
    assert_eq!(
        (names(&sources, Target), sources.packages.len()),
        (vec!["lib/core/src/V.sol", "src/A.sol"], 1)
    );
}

#[test]
fn a_projects_own_libraries_in_lib_are_checked() {
    let project = Project::new(&["foundry.toml", "lib/Debug.sol"]);
    project.write(
        "src/A.sol",
        "import 'lib/core/Tick.sol'; import 'oz/B.sol'; contract A is B { using Tick for int; }",
    );
    project.write("lib/core/Tick.sol", "library Tick {}");
    project.write("lib/oz/src/B.sol", "contract B {}");
    assert_eq!(names(&project.load(".", "."), sctype_syntax::Role::Imported), ["lib/core/Tick.sol"]);
}
