//! The text of the files that were reported on, with its marks and a note under each.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, Render, html};
use sctype_findings::Place;
use sctype_syntax::{FileId, ast::Span, lexemes};

use super::{
    code::{self, Mark},
    skipped::{self, Skip},
    text::{anchor, path, prose},
    types::tips,
};
use crate::Report;

/// A browser lays out only what is open, so a longer file is cut into parts that open one by one.
/// Estimating the height of what is out of view instead would make links land in the wrong place.
const PART_LINES: usize = 2000;

/// Most of the page, and so written straight into it.
pub struct Section<'a> {
    pub report: &'a Report<'a>,
    pub skips: &'a [Skip],
}

impl Render for Section<'_> {
    fn render_to(&self, page: &mut String) {
        let introduction = html! {
            p.quiet.screen {
                "Point at a name, or tab to its declaration, for its type and what that rests on. The "
                a href="#key" { "key" } " explains the marks. "
                label { input #everything type="checkbox"; " Print every file" }
            }
            p.quiet.paper {
                "Printed here are the files with a finding or skipped code, and any that were opened."
            }
        };
        introduction.render_to(page);
        for coverage in &self.report.outcome.coverage {
            listing(self.report, coverage.file, self.skips).render_to(page);
        }
    }
}

fn listing(report: &Report, id: FileId, skips: &[Skip]) -> Markup {
    let file = report.sources.file(id);
    let end = file.text.strip_suffix('\n').unwrap_or(&file.text).len();
    let lines: Vec<_> = code::lines(&file.text, 0..end, marks(report, id)).into_iter().zip(1..).collect();
    let lost: Vec<_> = skipped::in_file(skips, id).map(|(_, lines)| lines).collect();
    let notes = notes(report, id, skips, lines.len() as u32);
    let is_whole = lines.len() <= PART_LINES;
    html! {
        @for part in lines.chunks(PART_LINES) {
            @let (first, last) = (part[0].1, part[part.len() - 1].1);
            @let flags = notes.range(first..=last).flat_map(|line| line.1).filter_map(|note| note.flag);
            @let flags = BTreeSet::from_iter(flags);
            details.file.flagged[!flags.is_empty()] open[is_whole && report.outcome.coverage.len() == 1] {
                summary {
                    span.place { (path(&file.name)) }
                    @if !is_whole { span.quiet { " lines " (first) "–" (last) } }
                    @for flag in flags {
                        " " small class=(if flag == "error" { flag } else { "warning" }) { (flag) }
                    }
                }
                div.code {
                    @for (markup, line) in part {
                        @let is_lost = lost.iter().any(|it| it.contains(line));
                        div.skipped[is_lost] id=(anchor(id, *line)) data-line=(line) { (markup) }
                        @for note in notes.get(line).into_iter().flatten() { p.note { (note.text) } }
                    }
                }
            }
        }
    }
}

fn marks(report: &Report, id: FileId) -> Vec<(Span, Mark)> {
    let (file, outcome) = (report.sources.file(id), report.outcome);
    let comments = lexemes(&file.text).filter(|lexeme| lexeme.is_comment).map(|it| (it.span, Mark::Comment));
    let unchecked = outcome.typing.unchecked_in(id).map(|span| (span, Mark::Unchecked));
    let faulty = outcome.findings.iter().filter_map(|it| Some((span_in(&it.place, id)?, Mark::Faulty)));
    let names = tips(report, id, Span { start: 0, end: u32::MAX }).map(|(span, tip)| (span, Mark::Name(tip)));
    comments.chain(unchecked).chain(faulty).chain(names).collect()
}

struct Note {
    text: Markup,
    /// What it adds to the name of its file.
    flag: Option<&'static str>,
}

/// By the line that they follow. Each leads back to the entry that it repeats.
fn notes(report: &Report, id: FileId, skips: &[Skip], last_line: u32) -> BTreeMap<u32, Vec<Note>> {
    let line_of = |place| Some(report.sources.file(id).position(span_in(place, id)?.start).0);
    let findings = report.ranked().filter_map(|(finding, standing)| {
        let (line, level, rank) = (line_of(&finding.place)?, finding.level.name(), standing.rank);
        let text = html! {
            a class=(level) href={ "#finding-" (rank) } { "Finding " (rank) ", " (level) }
            ": " (prose(&finding.message))
        };
        Some((line, Note { text, flag: Some(level) }))
    });
    let assumptions = report.outcome.assumptions.iter().zip(1..).filter_map(|(label, number)| {
        let line = line_of(&label.place)?;
        let text = html! { a href={ "#assumption-" (number) } { "Assumption" } ": " (prose(&label.message)) };
        Some((line, Note { text, flag: None }))
    });
    let skips = skipped::in_file(skips, id).map(|(problem, _)| {
        let text = html! { a.warning href="#gaps" { "Skipped" } ": " (prose(&problem.reason)) };
        (problem.line, Note { text, flag: Some("skipped code") })
    });
    let mut notes = BTreeMap::<_, Vec<_>>::new();
    for (line, note) in findings.chain(assumptions).chain(skips) {
        notes.entry(line.clamp(1, last_line)).or_default().push(note);
    }
    notes
}

fn span_in(place: &Place, id: FileId) -> Option<Span> {
    match *place {
        Place::Source(file, span) if file == id => Some(span),
        _ => None,
    }
}
