//! Runs the whole analyzer on files that a test supplies.

use std::num::NonZeroUsize;

use sctype::findings::{Level, Place};
use sctype::{Analysis, Options};
use sctype_testgen::Project;

#[derive(Debug)]
pub struct Report {
    pub file: String,
    pub line: u32,
    pub rule: &'static str,
    pub level: Level,
    pub message: String,
}

pub fn analyze(project: &Project, threads: usize) -> Analysis {
    analyze_paths(project, &[], threads)
}

/// The findings in the order of their places, when `paths` are named.
pub fn reports(project: &Project, paths: &[&str]) -> Vec<Report> {
    let analysis = analyze_paths(project, paths, 1);
    assert!(analysis.is_complete(), "skipped {:?} {:?}", analysis.sources.problems, analysis.outcome.skipped);
    let report = |finding: &sctype::findings::Finding| {
        let Place::Source(file, span) = finding.place else { panic!("{finding:?} is not in the source") };
        let file = analysis.sources.file(file);
        Report {
            file: file.name.clone(),
            line: file.position(span.start).0,
            rule: finding.rule.name(),
            level: finding.level,
            message: finding.message.clone(),
        }
    };
    let mut reports: Vec<_> = analysis.outcome.findings.iter().map(report).collect();
    reports.sort_by_key(|it| (it.file.clone(), it.line, it.rule));
    reports
}

fn analyze_paths(project: &Project, paths: &[&str], threads: usize) -> Analysis {
    let folder = tempfile::tempdir().unwrap();
    project.write(folder.path()).unwrap();
    let options = Options {
        working_dir: folder.path().into(),
        paths: paths.iter().map(Into::into).collect(),
        threads: NonZeroUsize::new(threads),
        ..Options::default()
    };
    sctype::analyze(&options).unwrap()
}
