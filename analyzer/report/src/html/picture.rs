//! Draws tokens and the rates between them, narrowly enough for a phone or a sheet of paper.
//!
//! The tokens form one column, each with its rates below it, one to a row. All arrows to one token share
//! a lane left of the column. So a token has one box, and no text ever meets a line or other text.

use std::collections::BTreeSet;

use maud::{Markup, html};

use crate::printable;

/// In pixels. The text is monospaced, so its width is known without measuring it.
const CHARACTER: usize = 8;
const BOX_HEIGHT: usize = 26;
const ROW: usize = 22;
const GAP: usize = 12;
const LANE: usize = 10;
/// In characters.
const MAX_NAME: usize = 26;

pub struct Arrow<'a> {
    pub from: &'a str,
    pub to: &'a str,
    pub rate: &'a str,
    /// Where the rate is in the source.
    pub address: Option<String>,
    pub is_doubtful: bool,
}

/// A token's box, and the arrows that start at it with the middle of each one's row.
struct Node<'a> {
    token: &'a str,
    top: usize,
    rows: Vec<(&'a Arrow<'a>, usize)>,
}

/// One drawing for each group of tokens that rates connect.
pub fn draw(arrows: &[Arrow]) -> Markup {
    let (mut placed, mut drawings) = (BTreeSet::new(), Vec::new());
    for arrow in arrows {
        let mut tokens = Vec::new();
        gather(arrow.from, arrows, &mut placed, &mut tokens);
        drawings.extend((!tokens.is_empty()).then(|| drawing(&column(&tokens, arrows))));
    }
    html! { @for drawing in drawings { (drawing) } }
}

/// Depth first, which keeps most arrows short.
fn gather<'a>(
    token: &'a str,
    arrows: &[Arrow<'a>],
    placed: &mut BTreeSet<&'a str>,
    tokens: &mut Vec<&'a str>,
) {
    if placed.insert(token) {
        tokens.push(token);
        for arrow in arrows.iter().filter(|arrow| arrow.from == token || arrow.to == token) {
            gather(if arrow.from == token { arrow.to } else { arrow.from }, arrows, placed, tokens);
        }
    }
}

fn column<'a>(tokens: &[&'a str], arrows: &'a [Arrow]) -> Vec<Node<'a>> {
    let (mut nodes, mut top) = (Vec::new(), 1);
    for &token in tokens {
        let middles = (top + BOX_HEIGHT + ROW / 2 + 2..).step_by(ROW);
        let rows: Vec<_> = arrows.iter().filter(|arrow| arrow.from == token).zip(middles).collect();
        let height = BOX_HEIGHT + rows.len() * ROW + GAP;
        nodes.push(Node { token, top, rows });
        top += height;
    }
    nodes
}

/// For each node, the lane of the arrows to it, counted from the column. Short ones get the inner lanes.
fn lanes(nodes: &[Node]) -> Vec<usize> {
    let reach = |node: &Node| {
        let rows = nodes.iter().flat_map(|it| &it.rows).filter(|row| row.0.to == node.token);
        rows.fold((node.middle(), node.middle()), |(top, bottom), row| (top.min(row.1), bottom.max(row.1)))
    };
    let mut reaches: Vec<_> = nodes.iter().map(reach).enumerate().filter(|(_, it)| it.0 < it.1).collect();
    reaches.sort_by_key(|(_, (top, bottom))| bottom - top);
    let mut lanes = vec![0; nodes.len()];
    for (done, &(node, (top, bottom))) in reaches.iter().enumerate() {
        let crossed = reaches[..done].iter().filter(|(_, other)| other.0 <= bottom && top <= other.1);
        let taken: BTreeSet<_> = crossed.map(|other| lanes[other.0]).collect();
        lanes[node] = (1..).find(|lane| !taken.contains(lane)).unwrap_or(1);
    }
    lanes
}

fn drawing(nodes: &[Node]) -> Markup {
    let lanes = lanes(nodes);
    let left = (lanes.iter().max().unwrap_or(&0) + 1) * LANE + 1;
    let (stem, text) = (left + GAP, left + 2 * GAP);
    let rows = || nodes.iter().flat_map(|node| node.rows.iter().map(move |&(arrow, y)| (node, arrow, y)));
    let widths =
        nodes.iter().map(|node| width(&short(node.token))).chain(rows().map(|it| width(&label(it.1))));
    let right = text + widths.max().unwrap_or(0) + 1;
    let bottom = nodes.last().map_or(0, |node| node.top + BOX_HEIGHT + node.rows.len() * ROW + 2);
    html! {
        svg width=(right) height=(bottom) viewBox={ "0 0 " (right) " " (bottom) } role="group"
            aria-label="Tokens, each with the rates that convert it" {
            @for (node, arrow, y) in rows() {
                @for (target, lane) in nodes.iter().zip(&lanes).filter(|it| it.0.token == arrow.to) {
                    @let (start, x, end) = (node.top + BOX_HEIGHT, left - (lane + 1) * LANE, target.middle());
                    path.doubtful[arrow.is_doubtful] d=(format!("M{stem} {start}V{y}H{x}V{end}H{left}")) {}
                    path.head d=(format!("M{left} {end}l-8-4v8z")) {}
                }
            }
            @for node in nodes {
                @let name = short(node.token);
                g {
                    title { (printable(node.token)) }
                    rect x=(left) y=(node.top) width=(width(&name) + 2 * GAP) height=(BOX_HEIGHT) rx="6" {}
                    text.token x=(stem) y=(node.middle() + 4) { (name) }
                }
                @for (arrow, y) in &node.rows {
                    a href=[&arrow.address] { text.rate x=(text - 4) y=(y + 4) { (label(arrow)) } }
                }
            }
        }
    }
}

impl Node<'_> {
    fn middle(&self) -> usize {
        self.top + BOX_HEIGHT / 2
    }
}

fn label(arrow: &Arrow) -> String {
    format!("× {} → {}", short(arrow.rate), short(arrow.to))
}

/// Both ends stay, since either may be what tells two names apart.
fn short(name: &str) -> String {
    let characters: Vec<_> = printable(name).chars().collect();
    if characters.len() <= MAX_NAME {
        return String::from_iter(characters);
    }
    let (start, end) = (&characters[..MAX_NAME / 2 - 1], &characters[characters.len() - MAX_NAME / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}

fn width(text: &str) -> usize {
    text.chars().count() * CHARACTER
}
