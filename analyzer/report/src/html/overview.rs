//! The top of the page: what was checked, the counts, and whatever makes them say less than they seem to.

use maud::{Markup, html};
use sctype_findings::Level;

use super::{Project, gaps, skipped::Skip, text::prose};
use crate::{Report, printable, summary::counted};

const SHORT_COMMIT: usize = 10;

pub fn title(Project { name, commit }: &Project) -> String {
    let at = commit.as_ref().map(|it| format!(" at {}", String::from_iter(it.id.chars().take(SHORT_COMMIT))));
    let on = if name.is_empty() { "" } else { " on " };
    printable(&format!("sctype report{on}{name}{}", at.unwrap_or_default()))
}

pub fn header(report: &Report, project: &Project, skips: &[Skip]) -> Markup {
    let outcome = report.outcome;
    let at = |level| outcome.findings.iter().filter(|finding| finding.level == level).count();
    let settings = &report.triage.settings.files;
    let limits = gaps::in_brief(report, skips);
    html! {
        header {
            h1 { (title(project)) }
            p.quiet {
                "Covers " (counted(outcome.coverage.len(), "file"))
                @if report.target != "." { " for " code { (printable(report.target)) } }
                @if let Some(commit) = &project.commit {
                    ", from commit " code { (commit.id) }
                    @if commit.changed > 0 {
                        b.warning { " with uncommitted changes in " (counted(commit.changed, "file")) }
                    }
                }
                "."
                @if !settings.is_empty() {
                    " Settings:" @for file in settings { " " code { (printable(file)) } }
                }
            }
            @if let Some(line) = report.declarations_line() { p.quiet { (prose(&line)) "." } }
            ul.totals {
                li.error[at(Level::Error) > 0] { (counted(at(Level::Error), "error")) }
                li.warning[at(Level::Warning) > 0] { (counted(at(Level::Warning), "warning")) }
                li { (counted(outcome.assumptions.len(), "assumption")) }
                li { (report.checked()) " of " (counted(report.operations(), "operation")) " checked" }
            }
            @if !limits.is_empty() {
                p.limits {
                    a href="#gaps" { "Not checked or not shown" } ": " (printable(&limits.join("; "))) "."
                }
            }
        }
    }
}
