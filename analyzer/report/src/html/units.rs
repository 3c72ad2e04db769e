//! A picture of the units and of the rates between them.
//!
//! It is drawn as a forest with one row for each rate, so that no lines cross and no labels collide,
//! however many there are. A rate that closes a cycle ends at a dashed copy of its unit.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use maud::{Markup, html};
use sctype_findings::{Place, Rate, Typing};

use super::link;
use crate::{Report, printable};

/// In pixels. The text is monospaced, so its width is known without measuring it.
const CHARACTER: usize = 8;
const ROW: usize = 40;
const BOX_HEIGHT: usize = 28;
const PADDING: usize = 12;
const NAMES_ON_ARROW: usize = 2;

struct Node<'a> {
    unit: &'a str,
    is_repeat: bool,
    /// Each rate, with the index of the node at its other end.
    branches: Vec<(&'a Rate, usize)>,
}

struct Canvas<'a> {
    typing: &'a Typing,
    nodes: &'a [Node<'a>],
    shapes: Vec<Markup>,
    rows: usize,
    width: usize,
}

pub fn section(report: &Report) -> Markup {
    let typing = &report.outcome.typing;
    let is_converted = |unit: &String| typing.rates.iter().any(|rate| [&rate.from, &rate.to].contains(&unit));
    let others: Vec<_> = typing.units.iter().filter(|unit| !is_converted(unit)).collect();
    html! {
        @if typing.units.is_empty() { p.quiet { "No unit was inferred." } }
        @if !typing.rates.is_empty() {
            p.quiet { "An amount times the rate on an arrow gives an amount in the unit that it points to." }
            div.picture tabindex="0" { (picture(typing)) }
            details { summary { "Every rate, with its type and place" } (table(report)) }
        }
        @if !others.is_empty() {
            p.quiet { "No variable holds a rate for these:" }
            ul.units { @for unit in others { li { (printable(unit)) } } }
        }
    }
}

fn table(report: &Report) -> Markup {
    let typing = &report.outcome.typing;
    html! {
        table {
            tr { th { "Rate" } th { "Type" } th { "Place" } }
            @for &index in typing.rates.iter().flat_map(|rate| &rate.mentions) {
                @let mention = &typing.mentions[index];
                tr {
                    td { code { (printable(&mention.name)) } }
                    td { code { (printable(&mention.ty().unwrap_or_default())) } }
                    td { (link(report, &Place::Source(mention.file, mention.span))) }
                }
            }
        }
    }
}

fn picture(typing: &Typing) -> Markup {
    let (nodes, roots) = forest(&typing.rates);
    let mut canvas = Canvas { typing, nodes: &nodes, shapes: Vec::new(), rows: 0, width: 0 };
    roots.into_iter().for_each(|root| canvas.draw(root, 1));
    html! {
        svg width=(canvas.width + 1) height=(canvas.rows * ROW) role="img"
            aria-label="The units and the rates between them. The table below lists the same rates." {
            @for shape in canvas.shapes { (shape) }
        }
    }
}

/// The nodes and the roots. Each tree grows breadth first from its busiest unit, which keeps it narrow.
fn forest(rates: &[Rate]) -> (Vec<Node<'_>>, Vec<usize>) {
    let mut ends = BTreeMap::<&str, Vec<_>>::new();
    for (index, rate) in rates.iter().enumerate() {
        ends.entry(&rate.from).or_default().push((index, rate.to.as_str()));
        ends.entry(&rate.to).or_default().push((index, rate.from.as_str()));
    }
    let mut busiest: Vec<_> = ends.keys().copied().collect();
    busiest.sort_by_key(|unit| std::cmp::Reverse(ends[unit].len()));

    let (mut nodes, mut roots) = (Vec::new(), Vec::new());
    let (mut placed, mut drawn) = (BTreeSet::new(), BTreeSet::new());
    for unit in busiest {
        if !placed.insert(unit) {
            continue;
        }
        roots.push(nodes.len());
        let mut pending = VecDeque::from([nodes.len()]);
        nodes.push(Node { unit, is_repeat: false, branches: Vec::new() });
        while let Some(parent) = pending.pop_front() {
            for &(rate, unit) in ends[nodes[parent].unit].iter().filter(|end| drawn.insert(end.0)) {
                let (child, is_repeat) = (nodes.len(), !placed.insert(unit));
                nodes[parent].branches.push((&rates[rate], child));
                nodes.push(Node { unit, is_repeat, branches: Vec::new() });
                pending.extend((!is_repeat).then_some(child));
            }
        }
    }
    (nodes, roots)
}

impl Canvas<'_> {
    /// Draws a node on the next free row, and its branches to the right of it.
    fn draw(&mut self, index: usize, left: usize) {
        let node = &self.nodes[index];
        let (name, top) = (printable(node.unit), self.middle());
        let right = left + width(&name);
        self.width = self.width.max(right);
        self.shapes.push(html! {
            rect.repeat[node.is_repeat] x=(left) y=(top - BOX_HEIGHT / 2) width=(right - left)
                height=(BOX_HEIGHT) rx="6" {}
            text x=(left + PADDING) y=(top + 4) { (name) }
        });
        let labels: Vec<_> = node.branches.iter().map(|branch| self.label(branch.0)).collect();
        let trunk = right + PADDING;
        let end = trunk + labels.iter().map(|label| width(label)).max().unwrap_or(0) + PADDING;
        for (&(rate, child), label) in node.branches.iter().zip(labels) {
            let y = self.middle();
            let head = if rate.from == node.unit {
                format!("M{end} {y}l-9-4v8z")
            } else {
                format!("M{trunk} {y}l9-4v8z")
            };
            self.shapes.push(html! {
                path d=(format!("M{right} {top}H{trunk}V{y}H{end}")) {}
                path.head d=(head) {}
                text.rate x=(trunk + PADDING + 4) y=(y - 6) { (label) }
            });
            self.draw(child, end);
        }
        self.rows += usize::from(node.branches.is_empty());
    }

    fn middle(&self) -> usize {
        self.rows * ROW + ROW / 2
    }

    fn label(&self, rate: &Rate) -> String {
        let mut seen = BTreeSet::new();
        let names = rate.mentions.iter().map(|&index| self.typing.mentions[index].name.as_str());
        let names: Vec<_> = names.filter(|name| seen.insert(*name)).collect();
        let (shown, rest) = names.split_at(names.len().min(NAMES_ON_ARROW));
        let more = if rest.is_empty() { String::new() } else { format!(" +{}", rest.len()) };
        printable(&shown.join(", ")) + &more
    }
}

fn width(text: &str) -> usize {
    text.chars().count() * CHARACTER + 2 * PADDING
}
