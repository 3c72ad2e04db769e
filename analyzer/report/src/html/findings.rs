//! An index of the findings, and each one with its code, its evidence, its example and its repair.

use std::ops::Range;

use maud::{Markup, html};
use sctype_findings::{Finding, Label, Place, Repair};
use sctype_syntax::ast::Span;

use super::{
    code::{self, Mark},
    text::{link, prose},
    types::tips,
};
use crate::{Report, Standing, location::Location, printable::one_line};

/// The link leads to the rest of a longer statement.
const MAX_EXCERPT_LINES: usize = 8;

pub fn section(report: &Report) -> Markup {
    html! {
        @if report.outcome.findings.is_empty() {
            p.quiet { "None to show. That says nothing of " a href="#gaps" { "what was not checked" } "." }
        }
        @if report.outcome.findings.len() > 1 { (index(report)) }
        @for (finding, standing) in report.ranked() { (card(report, finding, standing)) }
    }
}

fn index(report: &Report) -> Markup {
    html! {
        p.quiet { "Errors come first, and then the likeliest bugs." }
        table.index {
            thead { tr { th { "Rank" } th { "Finding" } th { "Place" } } }
            @for (finding, Standing { rank, .. }) in report.ranked() {
                tr {
                    td.count { (rank) ". " b class=(finding.level.name()) { (finding.level.name()) } }
                    td { a href={ "#finding-" (rank) } { (prose(&finding.message)) } }
                    td.third { (link(report, &finding.place)) }
                }
            }
        }
    }
}

fn card(report: &Report, finding: &Finding, standing: Standing) -> Markup {
    let Standing { rank: number, confidence, evidence } = standing;
    let names = [&finding.contract, &finding.function].map(String::as_str);
    let owner = names.into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>().join(".");
    let quote = |label: &Label| one_line(Location::of(&label.place, report.sources).code());
    html! {
        article id={ "finding-" (number) } {
            h3 { (number) ". " (prose(&finding.message)) }
            p.quiet {
                b class=(finding.level.name()) { (finding.level.name()) } " · " (finding.rule.name()) " · "
                (confidence) " confidence · evidence: " (evidence) " · "
                (link(report, &finding.place))
                @if !owner.is_empty() { " in " code { (one_line(&owner)) } }
            }
            (excerpt(report, &finding.place, Mark::Faulty))
            dl {
                @for operand in &finding.operands {
                    dt { code { (quote(operand)) } } dd { (prose(&operand.message)) }
                }
                @for note in &finding.notes { dt { "Note" } dd { (prose(note)) } }
                @if let Some(example) = &finding.example { dt { "Example" } dd { (prose(example)) } }
                @if let Some(repair) = &finding.repair { dt { "Repair" } dd { (changes(report, repair)) } }
            }
            @if !finding.related.is_empty() { h4 { "Evidence" } }
            @for label in &finding.related {
                p { (link(report, &label.place)) " " (prose(&label.message)) }
                (excerpt(report, &label.place, Mark::Evidence))
            }
        }
    }
}

fn changes(report: &Report, repair: &Repair) -> Markup {
    html! {
        (prose(&repair.message))
        @for (file, span, text) in &repair.edits {
            @let place = Place::Source(*file, *span);
            @let old = Location::of(&place, report.sources).code();
            div.change {
                @if !old.is_empty() { del { (one_line(old)) } }
                @if !old.is_empty() && !text.is_empty() { " → " }
                ins { (one_line(text)) }
            }
        }
    }
}

fn excerpt(report: &Report, place: &Place, mark: Mark) -> Markup {
    let location = Location::of(place, report.sources);
    let Range { start, end } = location.whole_lines();
    let Location { text, bytes, line, .. } = location;
    let mut marks = vec![(Span { start: bytes.start as u32, end: bytes.end as u32 }, mark)];
    if let Place::Source(file, _) = *place {
        let names = tips(report, file, Span { start: start as u32, end: end as u32 });
        marks.extend(names.map(|(span, tip)| (span, Mark::Name(tip))));
    }
    let lines = code::lines(text, start..end, marks);
    html! {
        div.code {
            @for (markup, number) in lines.iter().zip(line..).take(MAX_EXCERPT_LINES) {
                div data-line=(number) { (markup) }
            }
            @if lines.len() > MAX_EXCERPT_LINES { div data-line="…" {} }
        }
    }
}
