//! Finds the comment on a declaration, and reads it.

use sctype_syntax::ast::Span;

use crate::*;

/// The comment at the end of a declaration's line or, failing that, the one just above it.
pub fn comment_on_variable(text: &str, declaration: Span) -> Option<Span> {
    let end = declaration.end as usize;
    let rest = text[end..].lines().next().unwrap_or_default();
    let trailing = rest.find("//").filter(|&at| rest[..at].trim_matches([';', ',', ' ', '\t']).is_empty());
    match trailing {
        Some(at) => Some(span(end + at, end + rest.len())),
        None => comment_above(text, declaration.start as usize),
    }
}

/// What follows `@param name` above a function.
pub fn comment_on_parameter(text: &str, function: Span, name: &str) -> Option<Span> {
    let is_named = |tag: &Span| slice(text, *tag).split_whitespace().next() == Some(name);
    tags(text, function, "@param").find(is_named)
}

/// What follows the `@return` of one result.
pub fn comment_on_result(text: &str, function: Span, position: usize, count: usize) -> Option<Span> {
    let all = Vec::from_iter(tags(text, function, "@return"));
    (all.len() == count).then(|| all[position])
}

fn tags<'t>(text: &'t str, function: Span, tag: &'t str) -> impl Iterator<Item = Span> + 't {
    comment_above(text, function.start as usize).into_iter().flat_map(move |block| {
        let comment = slice(text, block);
        comment.match_indices(tag).map(move |(at, _)| {
            let body = &comment[at + tag.len()..];
            let body =
                body[..body.find('@').unwrap_or(body.len())].trim_end_matches(['/', '*', ' ', '\n', '\r']);
            let start = block.start as usize + at + tag.len();
            span(start + body.len() - body.trim_start().len(), start + body.len())
        })
    })
}

/// The unbroken run of comment lines before a declaration that starts its own line.
fn comment_above(text: &str, start: usize) -> Option<Span> {
    let (before, indent) = text[..start].rsplit_once('\n')?;
    let is_comment = |line: &&str| ["//", "/*", "*"].iter().any(|it| line.trim_start().starts_with(it));
    let length: usize = before.rsplit('\n').take_while(is_comment).map(|line| line.len() + 1).sum();
    (length > 0 && indent.trim().is_empty()).then(|| span(before.len() + 1 - length, before.len()))
}

fn span(start: usize, end: usize) -> Span {
    Span { start: start as u32, end: end as u32 }
}

fn slice(text: &str, span: Span) -> &str {
    &text[span.start as usize..span.end as usize]
}

impl Lexicon {
    /// A comment that says two things of one facet says nothing of it.
    pub fn read_comment(&self, comment: &str) -> Reading {
        let words = words(comment);
        let (mut quantities, mut scales, mut nouns) = (Vec::new(), Vec::new(), Vec::new());
        for at in 0..words.len() {
            for (id, length) in self.at(&words[at..], Position::Phrase) {
                let clue = &self[id];
                let hole = clue.text.split(' ').position(|word| word == "#").filter(|&hole| hole < length);
                let stated = hole.and_then(|hole| words[at + hole].parse().ok()).map(Scale::Decimal);
                quantities.extend(clue.quantity.map(|it| (it, id)));
                scales.extend(stated.or(clue.scale).map(|it| (it, id)));
                nouns.extend(clue.noun.map(|it| (it, id)));
            }
        }
        let reading = Reading {
            quantity: sole(&quantities),
            scale: sole(&scales),
            nouns: sole(&nouns).into_iter().collect(),
            ..Reading::default()
        };
        let is_hedged = || {
            let sentence = format!(" {} ", words.join(" "));
            self.hedges.iter().any(|hedge| sentence.contains(&format!(" {hedge} ")))
        };
        if reading.is_silent() || is_hedged() { Reading::default() } else { reading }
    }
}

fn sole<T: Copy + PartialEq>(found: &[(T, ClueId)]) -> Option<(T, ClueId)> {
    found.first().copied().filter(|first| found.iter().all(|other| other.0 == first.0))
}
