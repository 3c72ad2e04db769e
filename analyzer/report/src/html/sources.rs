//! The files that were reported on: how much of each was checked, and its text.

use maud::{Markup, html};
use sctype_findings::{Coverage, Place};
use sctype_syntax::{FileId, ast::Span, lexemes};

use super::{
    anchor,
    code::{self, Mark},
};
use crate::{Report, printable};

/// The browser lays out a block only when it comes into view. `style.css` knows this number too.
const BLOCK_LINES: usize = 100;

pub fn coverage(report: &Report) -> Markup {
    let files = report.outcome.coverage.iter().filter(|file| file.operations > 0);
    html! {
        p.quiet {
            "An operation is an addition, a subtraction or a comparison of two numbers. It is checked if "
            "the rest of the code fixes the types of both."
        }
        table {
            tr { th { "File" } th colspan="2" { "Checked" } th { "Lines not checked" } }
            @for coverage in files { (coverage_row(report, coverage)) }
        }
    }
}

fn coverage_row(report: &Report, &Coverage { file: id, operations, checked }: &Coverage) -> Markup {
    let file = report.sources.file(id);
    let unchecked = report.outcome.typing.unchecked_in(id);
    let mut lines: Vec<_> = unchecked.map(|span| file.position(span.start).0).collect();
    lines.dedup();
    html! {
        tr {
            td { a.place href={ "#" (anchor(id, 1)) } { (printable(&file.name)) } }
            td.count { (checked) " of " (operations) }
            td { progress value=(checked) max=(operations) aria-label="Share checked" {} }
            td { @for line in lines { a href={ "#" (anchor(id, line)) } { (line) } " " } }
        }
    }
}

pub fn listings(report: &Report) -> Markup {
    html! {
        p.quiet {
            "Point at a " var data-type="its type" { "name" } ", or tab to its declaration, for its type. "
            "Code is marked as " mark { "a finding" } " or as " u { "not checked" } "."
        }
        @for coverage in &report.outcome.coverage { (listing(report, coverage.file)) }
    }
}

fn listing(report: &Report, id: FileId) -> Markup {
    let (file, outcome) = (report.sources.file(id), report.outcome);
    let comments = lexemes(&file.text).filter(|lexeme| lexeme.is_comment).map(|it| (it.span, Mark::Comment));
    let unchecked = outcome.typing.unchecked_in(id).map(|span| (span, Mark::Unchecked));
    let faulty = outcome.findings.iter().filter_map(|finding| match finding.place {
        Place::Source(file, span) if file == id => Some((span, Mark::Faulty)),
        _ => None,
    });
    let marks = comments.chain(unchecked).chain(faulty).chain(names(report, id)).collect();
    let end = file.text.strip_suffix('\n').unwrap_or(&file.text).len();
    let lines: Vec<_> = code::lines(&file.text, 0..end, marks).into_iter().zip(1..).collect();
    html! {
        details open[outcome.coverage.len() == 1] {
            summary { (printable(&file.name)) }
            div.code {
                @for block in lines.chunks(BLOCK_LINES) {
                    div.block[lines.len() > BLOCK_LINES] {
                        @for (markup, line) in block { div id=(anchor(id, *line)) data-line=(line) { (markup) } }
                    }
                }
            }
        }
    }
}

/// The names in a file whose types are known.
pub fn names(report: &Report, file: FileId) -> impl Iterator<Item = (Span, Mark)> {
    report.outcome.typing.mentions_in(file).iter().filter_map(|mention| {
        Some((mention.span, Mark::Name { ty: mention.ty()?, is_definition: mention.is_definition }))
    })
}
