//! The project's tokens, and the rates between them.

use std::{cmp::Reverse, collections::BTreeSet};

use maud::{Markup, html};
use sctype_findings::{Mention, Place, Rate, Unit};

use super::{
    picture::{self, Arrow},
    text::{address, link},
    types::{Certainty, Tip},
};
use crate::{Report, printable, summary::counted};

/// No more than a reader takes in at a glance. The lists below the picture have the rest.
const MAX_ARROWS: usize = 16;
const MAX_OTHER_TOKENS: usize = 12;

pub fn section(report: &Report) -> Markup {
    let typing = &report.outcome.typing;
    let mut rates: Vec<_> = typing.rates.iter().map(|rate| (rate, numbers(report, rate))).collect();
    rates.sort_by_key(|(_, numbers)| (is_doubtful(numbers[0]), Reverse(numbers.len())));
    let arrows: Vec<_> = rates.iter().take(MAX_ARROWS).map(|it| arrow(report, it.0, it.1[0])).collect();

    let is_drawn =
        |unit: &Unit| arrows.iter().any(|arrow| [arrow.from, arrow.to].contains(&unit.name.as_str()));
    let mut others: Vec<_> = typing.units.iter().filter(|unit| !is_drawn(unit)).collect();
    others.sort_by_key(|unit| Reverse(unit.mentions.len()));
    let (common, rare) = others.split_at(others.len().min(MAX_OTHER_TOKENS));
    html! {
        @if others.is_empty() && arrows.is_empty() {
            p.quiet { "No token was inferred." }
        } @else {
            p.quiet {
                "Each box is a token or a currency. Addresses that the code calls by one name share a "
                "box, and what is not known is left out."
                @if !arrows.is_empty() {
                    " An amount of a token, times a rate below its box, is an amount of the token at "
                    "the arrow's tip."
                }
                @if arrows.iter().any(|arrow| arrow.is_doubtful) { " A dashed arrow is not certain." }
            }
        }
        @if !arrows.is_empty() {
            div.picture { (picture::draw(&arrows)) }
            details {
                summary {
                    @if rates.len() > arrows.len() {
                        "The picture has " (arrows.len()) " of " (rates.len()) " rates. "
                    }
                    "Every rate, with its type and place"
                }
                (table(report, &rates))
            }
        }
        @if !common.is_empty() {
            @if !arrows.is_empty() { p.quiet { "Other tokens, the most used first:" } }
            (boxes(report, common))
        }
        @if !rare.is_empty() {
            details { summary { (counted(rare.len(), "more token")) } (boxes(report, rare)) }
        }
    }
}

/// One for each name. The first stands for all: it is certain if any is, and a public function if it can be.
fn numbers<'a>(report: &Report<'a>, rate: &Rate) -> Vec<&'a Mention> {
    let all: Vec<_> = rate.mentions.iter().map(|&index| &report.outcome.typing.mentions[index]).collect();
    let mut numbers = all.clone();
    numbers.sort_by_cached_key(|mention| {
        let namesakes = all.iter().filter(|other| other.name == mention.name).count();
        (is_doubtful(mention), mention.name.starts_with('_'), !mention.name.contains('('), Reverse(namesakes))
    });
    let mut seen = BTreeSet::new();
    numbers.retain(|mention| seen.insert(mention.name.as_str()));
    numbers
}

fn is_doubtful(mention: &Mention) -> bool {
    !matches!(Tip::of(mention).certainty, Certainty::Known(_))
}

fn place(mention: &Mention) -> Place {
    Place::Source(mention.file, mention.span)
}

fn arrow<'a>(report: &Report, rate: &'a Rate, number: &'a Mention) -> Arrow<'a> {
    Arrow {
        from: &rate.from,
        to: &rate.to,
        rate: &number.name,
        address: address(report, &place(number)),
        is_doubtful: is_doubtful(number),
    }
}

fn table(report: &Report, rates: &[(&Rate, Vec<&Mention>)]) -> Markup {
    html! {
        table {
            @for (rate, numbers) in rates {
                tr { th colspan="3" { (printable(&rate.from)) " → " (printable(&rate.to)) } }
                @for mention in numbers {
                    @let tip = Tip::of(mention);
                    tr {
                        td.name { code { (printable(&mention.name)) } }
                        td { code { (tip.ty) } " " span.quiet { "(" (tip.basis) ")" } }
                        td.third { (link(report, &place(mention))) }
                    }
                }
            }
        }
    }
}

/// Each leads to an amount of its token.
fn boxes(report: &Report, units: &[&Unit]) -> Markup {
    let mentions = &report.outcome.typing.mentions;
    html! {
        ul.units {
            @for unit in units {
                @let example = unit.mentions.iter().find_map(|&at| address(report, &place(&mentions[at])));
                li { a href=[example] { (printable(&unit.name)) } }
            }
        }
    }
}
