//! Sets aside the findings that a baseline file lists.

use std::{collections::HashSet, fs, path::Path};

use sctype_report::{Baseline, FileState};

use crate::{Analysis, Error};

pub(crate) fn read(working_dir: &Path, path: &Path) -> Result<Baseline, Error> {
    let text = fs::read_to_string(working_dir.join(path)).map_err(|error| error.to_string());
    text.and_then(|text| Baseline::parse(&text)).map_err(|reason| Error::Baseline(path.to_owned(), reason))
}

pub(crate) fn apply(baseline: Baseline, working_dir: &Path, analysis: &mut Analysis) {
    let skipped: HashSet<_> = analysis.report().skipped().into_iter().map(|problem| problem.file).collect();
    let Analysis { sources, outcome, triage, .. } = analysis;
    let reported: HashSet<_> =
        outcome.coverage.iter().map(|file| sources.file(file.file).name.as_str()).collect();
    let state_of = |file: &str| {
        // The sources of a verified contract lie inside a file.
        if !working_dir.join(file).ancestors().any(Path::is_file) {
            FileState::Gone
        } else if skipped.contains(file) || file.ends_with(".sol") && !reported.contains(file) {
            FileState::Unchecked
        } else {
            FileState::Checked
        }
    };
    triage.is_baseline_outdated = baseline.is_outdated();
    (triage.known, triage.stale) = baseline.take_known(&mut outcome.findings, sources, state_of);
    triage.stale.retain(|entry| triage.settings.rules_off.iter().all(|off| off.value != entry.rule));
}
