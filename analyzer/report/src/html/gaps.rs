//! Everything that was not checked or is not shown, by name, so that silence never passes for safety.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use sctype_syntax::{Kind, LeftOut};

use super::{
    skipped::Skip,
    text::{line_address, line_link, link, path, prose},
};
use crate::{Report, Setting, printable, summary::counted};

/// A longer list starts closed.
const MAX_OPEN_ROWS: usize = 10;

/// A few words for each kind of gap.
pub fn in_brief(report: &Report, skips: &[Skip]) -> Vec<String> {
    let (triage, left_out) = (report.triage, left_out(report));
    let off = BTreeSet::from_iter(triage.settings.rules_off.iter().map(|rule| rule.value.as_str()));
    let off = (!off.is_empty())
        .then(|| format!("{} off ({})", counted(off.len(), "rule"), Vec::from_iter(off).join(", ")));
    let filtered = left_out.get(&Kind::Filtered).map_or(0, Vec::len);
    let others: Vec<_> =
        report.left_out_files().map(|it| it.kind).filter(|&it| it != Kind::Filtered).collect();
    let kinds: Vec<_> = BTreeSet::from_iter(&others).into_iter().map(|kind| kind.plural()).collect();
    let counts = [
        (skips.len(), "piece", "of code skipped"),
        (filtered, "file", "filtered out"),
        (triage.known.len(), "finding", "in the baseline"),
        (triage.suppressed, "finding", "suppressed"),
        (triage.excluded, "finding", "excluded by level"),
        (report.sources.missing_imports.len(), "import", "not found"),
        (others.len(), "file", &format!("left out ({})", kinds.join(", "))),
    ];
    let counts = counts.iter().filter(|it| it.0 > 0);
    off.into_iter()
        .chain(counts.map(|(count, noun, fate)| format!("{} {fate}", counted(*count, noun))))
        .collect()
}

pub fn section(report: &Report, skips: &[Skip]) -> Markup {
    let (triage, missing) = (report.triage, &report.sources.missing_imports);
    let settings = |all: &BTreeSet<Setting>| {
        let row =
            |it: &Setting| [html! { code { (printable(&it.value)) } }, html! { "by " (path(&it.source)) }];
        all.iter().map(row).collect()
    };
    let skipped = skips.iter().map(|Skip { problem, lost }| {
        let address = lost.as_ref().map(|(file, _)| line_address(*file, problem.line));
        [line_link(&problem.file, problem.line, address), prose(&problem.reason)]
    });
    let known = triage.known.iter().map(|it| [link(report, &it.place), prose(&it.message)]);
    let imports = missing.iter().map(|it| [html! { span.place { (path(it)) } }, importer(report, it)]);
    html! {
        p.quiet {
            (report.operations() - report.checked()) " of " (counted(report.operations(), "operation"))
            " could not be checked, and " a href="#coverage" { "Coverage" } " has their lines. "
            "Rounding, overflow and wrong formulas of the right type are never checked."
        }
        (list("Rules that are off", settings(&triage.settings.rules_off)))
        (list("Skipped code", skipped.collect()))
        (list("Path filters", settings(&triage.settings.filters)))
        @for (kind, files) in left_out(report).into_iter().rev() {
            @let rows = files.iter().map(|it| [html! { span.place { (path(&it.file)) } }, prose(&it.reason)]);
            (list(&format!("Left out: {}", kind.plural()), rows.collect()))
        }
        (list("Imports that were not found, whose code is unknown", imports.collect()))
        (list("Findings in the baseline", known.collect()))
        @if triage.suppressed > 0 {
            p { "Comments in the source suppress " (counted(triage.suppressed, "finding")) "." }
        }
        @if triage.excluded > 0 {
            p { "The command excludes " (counted(triage.excluded, "finding")) " by level." }
        }
        @for line in report.baseline_lines() { p.quiet { (prose(&line)) } }
    }
}

fn left_out<'a>(report: &Report<'a>) -> BTreeMap<Kind, Vec<&'a LeftOut>> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    report.sources.left_out.iter().for_each(|file| kinds.entry(file.kind).or_default().push(file));
    kinds
}

/// The first file that wants an import, and how many more do.
fn importer(report: &Report, import: &str) -> Markup {
    let files = report.sources.files.iter();
    let mut files: Vec<_> = files
        .filter(|file| file.ast.imports.iter().any(|it| it.file.is_none() && it.path == import))
        .collect();
    files.sort_by_key(|file| !file.role.is_reported());
    html! {
        @if let [first, rest @ ..] = &files[..] {
            "in " span.place { (path(&first.name)) }
            @if !rest.is_empty() { " and " (rest.len()) " more" }
        }
    }
}

fn list(title: &str, rows: Vec<[Markup; 2]>) -> Markup {
    html! {
        @if !rows.is_empty() {
            details open[rows.len() <= MAX_OPEN_ROWS] {
                summary { (title) " (" (rows.len()) ")" }
                table { @for [what, why] in rows { tr { td.half { (what) } td { (why) } } } }
            }
        }
    }
}
