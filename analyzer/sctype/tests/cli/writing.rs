//! No option costs a user a file.

use std::fs;

use crate::run::{AUCTION, project, sctype};

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let files = [
        ("Auction.sol", AUCTION),
        ("Upper.SOL", ""),
        ("sctype.toml", "version = 1\n"),
        ("Auction_types.txt", ""),
        ("hardhat.config.js", "module.exports = 1"),
        ("package.json", r#"{"name": "auction", "version": 1}"#),
        ("tsconfig.json", "// Strict.\n{}"),
        ("notes.md", "Mine."),
    ];
    let project = project(&files);
    for flag in ["--json", "--sarif", "--write-baseline"] {
        for (name, text) in files {
            let run = sctype(project.path(), &[flag, name]);
            assert!(run.code == 2 && run.stderr.contains(name), "{flag} {name}: {}", run.stderr);
            assert_eq!(fs::read_to_string(project.path().join(name)).unwrap(), text);
        }
    }
}

#[test]
fn each_output_replaces_only_its_own_kind() {
    let project = project(&[("Auction.sol", AUCTION), ("out.json", "cut short"), ("known", "")]);
    let code = |arguments| sctype(project.path(), arguments).code;
    for _ in 0..2 {
        assert_eq!(code(&["--json", "out.json", "--sarif", "scan", "--write-baseline", "known"]), 0);
    }
    assert_eq!(code(&["--json", "known"]), 2);
    assert_eq!(code(&["--write-baseline", "out.json"]), 2);
    assert_eq!(code(&["--sarif", "new", "--write-baseline", "./new"]), 2);
    assert_eq!(code(&["--baseline", "known"]), 0);
}

#[test]
fn an_incomplete_run_keeps_the_baseline() {
    let project = project(&[("Auction.sol", AUCTION)]);
    let record = || sctype(project.path(), &["--write-baseline", "known.json"]).code;
    let read = || fs::read_to_string(project.path().join("known.json")).unwrap();
    let (first, before) = (record(), read());
    fs::write(project.path().join("Auction.sol"), AUCTION.replace("- start;", "- start")).unwrap();
    assert_eq!((first, record(), read()), (0, 2, before));
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_file_as_it_was() {
    let config = format!("version = 1\n{}", "# A note by hand.\n".repeat(100));
    let report = format!(r#"{{"runs": [], "note": "{}"}}"#, "x".repeat(2000));
    for (name, text, arguments) in [("sctype.toml", config, "infer --write"), ("out", report, "--sarif out")]
    {
        let project = project(&[("Auction.sol", AUCTION), (name, &text)]);
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {arguments}");
        let mut shell = std::process::Command::new("sh");
        shell.current_dir(project.path()).args(["-c", &script, env!("CARGO_BIN_EXE_sctype")]);
        assert_eq!(crate::run::finish(&mut shell).code, 2);
        assert_eq!(fs::read_to_string(project.path().join(name)).unwrap(), text);
        assert_eq!(fs::read_dir(project.path()).unwrap().count(), 2, "a draft was left behind");
    }
}

#[cfg(unix)]
#[test]
fn links_permissions_and_streams_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = project(&[("Auction.sol", AUCTION), ("kept/out", "")]);
    let path = |name| project.path().join(name);
    fs::set_permissions(path("kept/out"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("kept/out", path("link")).unwrap();
    symlink("Auction.sol", path("source.json")).unwrap();
    assert_eq!(sctype(project.path(), &["--json", "source.json"]).code, 2);

    let run = sctype(project.path(), &["--json", "link", "--sarif", "/dev/stderr"]);
    assert!(run.code == 1 && run.stderr.contains("\"runs\"") && path("link").is_symlink());
    let written = fs::metadata(path("kept/out")).unwrap();
    assert_eq!((written.len() > 0, written.permissions().mode() & 0o777), (true, 0o600));
}
