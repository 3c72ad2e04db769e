//! The imports that depend on the environment.

use serde_json::json;

use crate::run::{command, finish, project};

#[test]
fn foundrys_profile_lies_over_the_default_one() {
    let config = "[profile.default]\nlibs = ['vendor']\nremappings = ['a/=one/']\n[profile.ci]\nremappings = ['b/=one/']";
    let main = "import 'a/X.sol'; import 'b/X.sol'; import 'c/X.sol';";
    let files = [("foundry.toml", config), ("src/M.sol", main), ("one/X.sol", ""), ("vendor/c/X.sol", "")];
    let project = project(&files);
    for (profile, missing) in [("default", "b/X.sol"), ("absent", "b/X.sol"), ("ci", "a/X.sol")] {
        let run = finish(command(project.path(), &["--format", "json"]).env("FOUNDRY_PROFILE", profile));
        assert_eq!(run.json()["summary"]["missing_imports"], json!([missing]), "{profile}");
    }
}

#[cfg(unix)]
#[test]
fn brownies_packages_are_imported_by_their_paths() {
    let home = project(&[(".brownie/packages/Acme/maths@1.0.0/contracts/X.sol", "")]);
    let main = "import 'Acme/maths@1.0.0/contracts/X.sol';";
    let project = project(&[("brownie-config.yaml", ""), ("contracts/M.sol", main)]);
    let report = finish(command(project.path(), &["--format", "json"]).env("HOME", home.path())).json();
    let summary = &report["summary"];
    assert_eq!(json!([summary["missing_imports"], summary["files"], summary["left_out"]]), json!([[], 1, 1]));
}
