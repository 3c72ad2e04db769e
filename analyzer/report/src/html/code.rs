//! Source text with marks on it, line by line.

use std::ops::Range;

use maud::{Markup, html};
use sctype_syntax::ast::Span;

use super::types::Tip;
use crate::{printable, printable::is_terminal_control};

#[derive(PartialEq, Eq)]
pub enum Mark {
    Comment,
    Unchecked,
    Faulty,
    Evidence,
    Name(Tip),
}

/// The markup of each line in a part of `text`. Marks may overlap and span lines, which elements may
/// not, so the text is cut wherever one starts or ends.
pub fn lines(text: &str, part: Range<usize>, mut marks: Vec<(Span, Mark)>) -> Vec<Markup> {
    marks.sort_by_key(|mark| mark.0);
    let mut waiting = marks.into_iter().peekable();
    let (mut open, mut lines, mut line) = (Vec::new(), Vec::new(), Markup::default());
    let mut at = part.start;
    for content in text[part].split('\n') {
        let end = at + content.len();
        while at < end {
            open.extend(std::iter::from_fn(|| waiting.next_if(|mark| mark.0.start as usize <= at)));
            open.retain(|mark| mark.0.end as usize > at);
            let edges = open.iter().map(|mark| mark.0.end).chain(waiting.peek().map(|mark| mark.0.start));
            let next = edges.map(|edge| edge as usize).fold(end, usize::min);
            line.0 += &piece(&text[at..next], &open).0;
            at = next;
        }
        lines.push(std::mem::take(&mut line));
        at += 1;
    }
    lines
}

fn piece(text: &str, marks: &[(Span, Mark)]) -> Markup {
    let has = |wanted| marks.iter().any(|mark| mark.1 == wanted);
    let is_hidden = |character| character != '\t' && is_terminal_control(character);
    let mut markup = html! {
        @if !text.contains(is_hidden) { (text) } @else {
            @for character in text.chars() {
                @if is_hidden(character) { kbd { (printable(&character.to_string())) } } @else { (character) }
            }
        }
    };
    if let Some((_, Mark::Name(tip))) = marks.iter().find(|mark| matches!(mark.1, Mark::Name(_))) {
        markup = tip.on(markup);
    }
    if has(Mark::Faulty) {
        html! { mark { (markup) } }
    } else if has(Mark::Evidence) {
        html! { mark.evidence { (markup) } }
    } else if has(Mark::Unchecked) {
        html! { u { (markup) } }
    } else if has(Mark::Comment) {
        html! { i { (markup) } }
    } else {
        markup
    }
}
