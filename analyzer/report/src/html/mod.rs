//! One page with everything in it. It has no script and may load nothing, so it is safe to open and to
//! pass on. `maud` escapes every value that is put into the markup.

mod code;
mod findings;
mod sources;
mod units;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use sctype_findings::{Level, Place};
use sctype_syntax::FileId;

use crate::{
    Report,
    location::Location,
    printable,
    printable::{RUNNER_COMMAND, one_line},
    summary::counted,
};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
const SECTIONS: [&str; 5] = ["Findings", "Assumptions", "Units", "Coverage", "Source"];

impl Report<'_> {
    pub fn html(&self) -> String {
        let title = match self.target {
            "." => "sctype report".to_owned(),
            target => format!("sctype report on {}", printable(target)),
        };
        let bodies = [
            findings::section(self),
            assumptions(self),
            units::section(self),
            sources::coverage(self),
            sources::listings(self),
        ];
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    nav aria-label="Sections" {
                        b { "sctype" }
                        @for name in SECTIONS { a href={ "#" (name.to_lowercase()) } { (name) } }
                        label { input #inline type="checkbox"; " Show types inline" }
                    }
                    main {
                        h1 { (title) }
                        (overview(self))
                        @for (name, body) in SECTIONS.iter().zip(bodies) {
                            section id=(name.to_lowercase()) { h2 { (name) } (body) }
                        }
                    }
                    footer { "Written by sctype " (env!("CARGO_PKG_VERSION")) "." }
                }
            }
        };
        page.into_string().replace(RUNNER_COMMAND, "##&#91;") + "\n"
    }
}

fn overview(report: &Report) -> Markup {
    let outcome = report.outcome;
    let at = |level| outcome.findings.iter().filter(|finding| finding.level == level).count();
    let left_out = report.left_out_line();
    let remarks = report
        .triage
        .settings
        .lines()
        .into_iter()
        .chain(report.hidden_line())
        .chain(left_out)
        .chain(report.notes());
    html! {
        ul.totals {
            li.error[at(Level::Error) > 0] { (counted(at(Level::Error), "error")) }
            li.warning[at(Level::Warning) > 0] { (counted(at(Level::Warning), "warning")) }
            li { (counted(outcome.assumptions.len(), "assumption")) }
            li { (report.checked()) " of " (counted(report.operations(), "operation")) " checked" }
            li { (counted(outcome.coverage.len(), "file")) }
        }
        @for line in report.skipped_lines() { p.warning { (prose(&line)) } }
        @for line in remarks { p.quiet { (prose(&line)) } }
    }
}

fn assumptions(report: &Report) -> Markup {
    let assumptions = &report.outcome.assumptions;
    html! {
        @if assumptions.is_empty() {
            p.quiet { "The checked code needs none." }
        } @else {
            p.quiet { "The code is correct only if these hold." }
            table {
                tr { th { "Assumption" } th { "Place" } }
                @for label in assumptions {
                    tr { td { (prose(&label.message)) } td { (link(report, &label.place)) } }
                }
            }
        }
    }
}

/// A message, with what it quotes in backticks set as code.
fn prose(text: &str) -> Markup {
    let text = one_line(text);
    let is_balanced = text.matches('`').count().is_multiple_of(2);
    html! {
        @if is_balanced {
            @for (index, part) in text.split('`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
        } @else { (text) }
    }
}

/// `file:line`, which leads to the line if the page lists that file.
fn link(report: &Report, place: &Place) -> Markup {
    let Location { file, line, .. } = Location::of(place, report.sources);
    let text = format!("{}:{line}", printable(file));
    let is_listed = |id: FileId| report.outcome.coverage.iter().any(|coverage| coverage.file == id);
    match *place {
        Place::Source(id, _) if is_listed(id) => html! { a.place href={ "#" (anchor(id, line)) } { (text) } },
        _ => html! { span.place { (text) } },
    }
}

fn anchor(file: FileId, line: u32) -> String {
    format!("f{}-{line}", file.0)
}
