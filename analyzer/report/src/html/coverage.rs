//! How much of each file was checked.

use maud::{Markup, html};
use sctype_findings::Coverage;

use super::{
    skipped::{self, Skip},
    text::{line_address, path},
};
use crate::{Report, summary::counted};

/// A longer table starts closed, since laying it out would hold up the whole page.
const MAX_OPEN_ROWS: usize = 100;

pub fn section(report: &Report, skips: &[Skip]) -> Markup {
    let has_row = |it: &&Coverage| it.operations > 0 || skipped::in_file(skips, it.file).next().is_some();
    let (files, plain): (Vec<_>, Vec<_>) = report.outcome.coverage.iter().partition(has_row);
    let mut unlisted: Vec<_> =
        skips.iter().filter(|it| it.lost.is_none()).map(|it| &it.problem.file).collect();
    unlisted.dedup();
    let rows = unlisted.len() + files.len();
    html! {
        p.quiet {
            "An operation is a place where two numbers must agree, such as a sum or a store. It is checked "
            "if the rest of the code fixes the types of both. Those in skipped code are not counted."
        }
        details open[rows <= MAX_OPEN_ROWS] {
            summary { (counted(rows, "file")) }
            table {
                thead { tr { th { "File" } th { "Checked" } th { "Lines not checked" } } }
                @for name in unlisted {
                    tr {
                        td.half { span.place { (path(name)) } }
                        td.count {}
                        td.lines { a.warning href="#gaps" { "skipped" } }
                    }
                }
                @for coverage in files { (row(report, coverage, skips)) }
            }
        }
        @if !plain.is_empty() {
            p.quiet { "Not listed: " (counted(plain.len(), "file")) " with no operation." }
        }
    }
}

fn row(report: &Report, &Coverage { file: id, operations, checked }: &Coverage, skips: &[Skip]) -> Markup {
    let file = report.sources.file(id);
    let line = |offset| file.position(offset).0;
    let mut lines: Vec<_> = report.outcome.typing.unchecked_in(id).map(|span| line(span.start)).collect();
    lines.dedup();
    html! {
        tr {
            td.half { a.place href=(line_address(id, 1)) { (path(&file.name)) } }
            td.count {
                @if operations > 0 {
                    span.bar { span style={ "width:" (checked * 100 / operations) "%" } {} }
                    (checked) " of " (operations)
                }
            }
            td.lines {
                @for (problem, lost) in skipped::in_file(skips, id) {
                    @let (first, last) = (lost.start(), lost.end());
                    a.warning href=(line_address(id, problem.line)) {
                        @if file.text.is_empty() { "all" }
                        @else if first == last { (first) }
                        @else { (first) "–" (last) }
                        " skipped"
                    } " "
                }
                @for line in lines { a href=(line_address(id, line)) { (line) } " " }
            }
        }
    }
}
