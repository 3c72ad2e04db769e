use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

/// Holds one unit mismatch, on line 6.
pub const AUCTION: &str = "\
contract Auction {
    uint start = block.timestamp;

    function age() external view returns (uint) {
        uint slack = 1;
        uint elapsed = uint(block.number) - start;
        return elapsed;
    }

    function isOpen() external view returns (bool) {
        return start < block.timestamp;
    }
}
";
pub const CORRECT: &str =
    "contract Sum { function add(uint a, uint b) public returns (uint) { return a + b; } }";
pub const BROKEN: &str = "contract Broken {\n    function f() public { uint a = ; }\n}\n";

pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The `field` of each finding in a JSON report.
    pub fn each(&self, field: &str) -> Vec<Value> {
        self.json()["findings"].as_array().unwrap().iter().map(|finding| finding[field].clone()).collect()
    }
}

pub fn command(directory: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sctype"));
    command.current_dir(directory).args(arguments).env_remove("CLICOLOR_FORCE");
    command
}

pub fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    Finished {
        code: output.status.code().expect("sctype was killed by a signal"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn sctype(directory: &Path, arguments: &[&str]) -> Finished {
    finish(&mut command(directory, arguments))
}

/// Holds one scale mismatch.
pub fn vault() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/vault")
}

pub fn project(files: &[(&str, &str)]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    directory
}
