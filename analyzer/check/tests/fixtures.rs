//! Checks each Solidity file under `fixtures/` on its own, against the expectations written in it.
//!
//! - `//~ ERROR rule-name [text]`, on a finding's first line: its message contains the text.
//!   `WARNING` is the same for a warning, and `FINDS` for either: near a threshold, the level is for the
//!   measured costs to decide.
//! - `//~ ASSUMES text`, on an assumption's first line.
//! - `//~ FIXME text` asserts nothing; it marks today's wrong answer.
//!
//! Missing and unexpected reports both fail. The type files or sctype.toml in its folder apply to it, and
//! carry their expectations in comments: `# //~ ERROR bad-declaration`. `name_ok.sol` is the correct
//! twin of `name.sol`. `FIXTURE=text cargo test --test fixtures` runs the paths that contain the text.

use std::{env, fmt, fs, panic, path::Path};

use sctype_declare::Declarations;
use sctype_findings::{Finding, Level, Place};
use sctype_ir::Program;
use sctype_syntax::Sources;
use walkdir::WalkDir;

const ROOT: &str = "tests/fixtures";

#[test]
fn fixtures() {
    let filter = env::var("FIXTURE").unwrap_or_default();
    let mut fixtures = files(Path::new(ROOT), usize::MAX, &[".sol"]);
    fixtures.retain(|fixture| fixture.name.contains(&filter));
    assert!(!fixtures.is_empty(), "no fixture's path contains `{filter}`");

    let mut failures = Vec::new();
    for fixture in &fixtures {
        let folder = Path::new(&fixture.name).parent().expect("a fixture is in a folder");
        let type_files = files(folder, 1, &["_types.txt", "_ftypes.txt", "sctype.toml"]);
        let result = panic::catch_unwind(|| differences(fixture, &type_files));
        failures.extend(result.unwrap_or_else(|_| vec![format!("{}: panicked", fixture.name)]));
    }
    assert!(failures.is_empty(), "{} differences:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn a_wrong_expectation_fails_in_both_directions() {
    let text = "contract Clock {
        function late() external view returns (bool) { //~ ERROR unit-mismatch
            return block.number > block.timestamp;
        } //~ EROR
    }";
    let failures = differences(&File { name: "Clock.sol".into(), text: text.into() }, &[]);
    let starts = ["Clock.sol:2: missing ERROR", "Clock.sol:4: missing EROR", "Clock.sol:3: unexpected ERROR"];
    assert_eq!(failures.len(), starts.len(), "{failures:#?}");
    assert!(failures.iter().zip(starts).all(|(failure, start)| failure.starts_with(start)), "{failures:#?}");
}

struct File {
    name: String,
    text: String,
}

/// Something that the checker says about a line, or is expected to.
struct Report {
    file: String,
    line: u32,
    /// Such as `ERROR unit-mismatch` or `ASSUMES`.
    kind: String,
    message: String,
}

impl Report {
    fn satisfies(&self, expected: &Report) -> bool {
        let at_any_level = self.kind.replacen("ERROR", "FINDS", 1).replacen("WARNING", "FINDS", 1);
        (&self.file, self.line) == (&expected.file, expected.line)
            && [&self.kind, &at_any_level].contains(&&expected.kind)
            && self.message.contains(&expected.message)
    }

    fn complaint(&self, verdict: impl fmt::Display) -> String {
        format!("{}:{}: {verdict} {} {}", self.file, self.line, self.kind, self.message)
    }
}

fn files(folder: &Path, depth: usize, endings: &[&str]) -> Vec<File> {
    let entries = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
    entries
        .map(|entry| entry.expect("the fixtures can be listed").path().to_string_lossy().replace('\\', "/"))
        .filter(|name| endings.iter().any(|ending| name.ends_with(ending)))
        .map(|name| File { text: fs::read_to_string(&name).expect("a fixture is UTF-8"), name })
        .collect()
}

fn differences(fixture: &File, type_files: &[File]) -> Vec<String> {
    let mut actual = reports(fixture, type_files);
    let mut failures = Vec::new();
    for expected in type_files.iter().chain([fixture]).flat_map(expectations) {
        match actual.iter().position(|report| report.satisfies(&expected)) {
            Some(index) => _ = actual.remove(index),
            None => failures.push(expected.complaint("missing")),
        }
    }
    failures.extend(actual.iter().map(|report| report.complaint("unexpected")));
    failures
}

/// A misspelt keyword becomes an expectation that nothing satisfies.
fn expectations(file: &File) -> Vec<Report> {
    let mut expected = Vec::new();
    for (text, line) in file.text.lines().zip(1..) {
        for comment in text.split("//~").skip(1) {
            let (kind, message) = match first_word(comment) {
                ("FIXME", _) => continue,
                (level @ ("ERROR" | "WARNING" | "FINDS"), rest) => {
                    let (rule, message) = first_word(rest);
                    (format!("{level} {rule}"), message)
                }
                (keyword, message) => (keyword.to_owned(), message),
            };
            expected.push(Report { file: file.name.clone(), line, kind, message: message.to_owned() });
        }
    }
    expected
}

fn first_word(text: &str) -> (&str, &str) {
    text.trim().split_once(' ').unwrap_or((text.trim(), ""))
}

fn reports(fixture: &File, type_files: &[File]) -> Vec<Report> {
    let sources = Sources::from_texts(&[(&fixture.name, &fixture.text)]);
    // A fixture that does not parse would pass for a quiet one.
    assert!(sources.problems.is_empty(), "{}: {:?}", fixture.name, sources.problems);
    let type_files = Vec::from_iter(type_files.iter().map(|file| (&*file.name, &*file.text)));
    let declarations = Declarations::from_texts(&type_files, &sources);
    let outcome = sctype_check::check(&Program::build(&sources), &declarations);

    let report = |place: Place, kind: String, message: String| {
        let (file, line) = match place {
            Place::Source(id, span) => (fixture.name.clone(), sources.file(id).position(span.start).0),
            Place::Line { file, line, .. } => (file, line),
        };
        Report { file, line, kind, message }
    };
    let findings = outcome.findings.into_iter().map(|Finding { level, rule, place, message, .. }| {
        let level = if level == Level::Error { "ERROR" } else { "WARNING" };
        report(place, format!("{level} {}", rule.name()), message)
    });
    let labels = [("ASSUMES", outcome.assumptions), ("SKIPPED", outcome.skipped)];
    let labels = labels.into_iter().flat_map(|(kind, labels)| {
        labels.into_iter().map(move |label| report(label.place, kind.to_owned(), label.message))
    });
    findings.chain(labels).collect()
}
