//! Messages and places, as every section writes them.

use maud::{Markup, html};
use sctype_findings::Place;
use sctype_syntax::FileId;

use crate::{Report, location::Location, printable, printable::one_line};

/// A message, with what it quotes in backticks set as code.
pub fn prose(text: &str) -> Markup {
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

/// A file's name, which may wrap after each folder.
pub fn path(name: &str) -> Markup {
    html! {
        @for part in printable(name).split_inclusive('/') { (part) @if part.ends_with('/') { wbr; } }
    }
}

/// `file:line`, which leads to the line if the page lists that file.
pub fn link(report: &Report, place: &Place) -> Markup {
    let Location { file, line, .. } = Location::of(place, report.sources);
    line_link(file, line, address(report, place))
}

pub fn line_link(file: &str, line: u32, address: Option<String>) -> Markup {
    html! {
        @if let Some(address) = address {
            a.place href=(address) { (path(file)) ":" (line) }
        } @else {
            span.place { (path(file)) ":" (line) }
        }
    }
}

/// Absent if the page does not list the file.
pub fn address(report: &Report, place: &Place) -> Option<String> {
    let Place::Source(id, span) = *place else { return None };
    let is_listed = report.outcome.coverage.iter().any(|coverage| coverage.file == id);
    is_listed.then(|| line_address(id, report.sources.file(id).position(span.start).0))
}

pub fn line_address(file: FileId, line: u32) -> String {
    format!("#{}", anchor(file, line))
}

pub fn anchor(file: FileId, line: u32) -> String {
    format!("f{}-{line}", file.0)
}
