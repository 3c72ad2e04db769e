//! What the HTML report says of the project and of the run. `clients/` tries the page in browsers.

use std::{fs, path::Path, process::Command};

use crate::run::{AUCTION, CORRECT, project, sctype};

fn page(directory: &Path, options: &[&str]) -> String {
    sctype(directory, &[&["--format", "html"], options].concat()).stdout.replace("<wbr>", "")
}

fn git(directory: &Path, arguments: &[&str]) -> String {
    let settings = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"];
    let output = Command::new("git").current_dir(directory).args(settings).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

#[test]
fn the_title_names_the_project_and_the_commit_that_holds_its_code() {
    let project = project(&[("lending/contracts/A.sol", AUCTION), ("lending/contracts/B b.sol", CORRECT)]);
    let root = project.path().join("lending");
    assert!(page(&root.join("contracts"), &[]).contains("<title>sctype report on lending</title>"));

    git(&root, &["init"]);
    git(&root, &["add", "."]);
    git(&root, &["commit", "-m", "Start"]);
    let commit = git(&root, &["rev-parse", "HEAD"]);
    fs::write(root.join("contracts/A.sol"), AUCTION.replace('\n', "\r\n")).unwrap();
    let clean = page(&root, &[]);
    assert!(clean.contains(&format!("<title>sctype report on lending at {}</title>", &commit[..10])));
    assert!(clean.contains(&commit) && !clean.contains("uncommitted"));

    fs::write(root.join("contracts/B b.sol"), CORRECT.replace('+', "-")).unwrap();
    fs::write(root.join("contracts/A new.sol"), "contract New {}").unwrap();
    assert!(page(&root, &[]).contains("uncommitted changes in 2 files"));

    let download = root.join("download");
    fs::create_dir_all(download.join("src")).unwrap();
    fs::write(download.join("foundry.toml"), "").unwrap();
    fs::write(download.join("src/C.sol"), CORRECT).unwrap();
    assert!(page(&download, &[]).contains("<title>sctype report on download</title>"));
}

#[test]
fn whatever_was_not_checked_is_named() {
    let imports: String = (1..=5).map(|number| format!("import \"absent/{number}.sol\";\n")).collect();
    let project = project(&[
        ("src/A.sol", &(imports + AUCTION)),
        ("src/Old.sol", CORRECT),
        ("test/A.t.sol", "contract ATest {}"),
    ]);
    let text = page(project.path(), &["--level", "unit-mismatch=off", "--filter-paths", "Old"]);
    let brief =
        "1 rule off (unit-mismatch); 1 file filtered out; 5 imports not found; 1 file left out (tests).";
    for expected in
        [brief, "src/Old.sol", "filtered by --filter-paths", "test/A.t.sol", "absent/5.sol</span>"]
    {
        assert!(text.contains(expected), "{expected}");
    }
    let excluded = page(project.path(), &["--exclude-high", "--exclude-low"]);
    assert!(excluded.contains("1 finding excluded by level"));
}
