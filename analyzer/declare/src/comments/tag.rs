//! Finds tags in a line of a comment, without reading what is inside them.

use sctype_syntax::ast::{Name, Span};

use super::lines::Line;
use crate::notation::{MAKER_SCALES, is_name_character, scale_called};

#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl Tag<'_> {
    /// Whether it is worth a warning if it cannot be read. Other braces are as likely prose.
    pub fn is_surely_meant(&self) -> bool {
        !self.text.starts_with('{') || self.text.contains('/')
    }
}

/// The tag that opens the line.
pub(super) fn opening<'a>(line: &Line<'a>) -> Option<Tag<'a>> {
    tags(line).next().filter(|tag| tag.span.start == line.start).or_else(|| lone_scale(line))
}

/// The tag of a line that describes one variable. For a mapping, that of its values.
pub(super) fn describing<'a>(line: &Line<'a>) -> Option<Tag<'a>> {
    let value = line.from(line.text.rfind("=>").map_or(0, |arrow| arrow + 2));
    let is_reference = |tag: &Tag| {
        let before = line.text[..(tag.span.start - line.start) as usize].split_whitespace().last();
        before.is_some_and(|word| word.eq_ignore_ascii_case("see"))
    };
    tags(&value).next().filter(|tag| !is_reference(tag)).or_else(|| lone_scale(line))
}

/// `D18` or `Q96` with nothing else.
pub(super) fn lone_scale<'a>(line: &Line<'a>) -> Option<Tag<'a>> {
    scale_called(line.text).map(|_| tag(line, 0, line.text.len()))
}

/// Each `{ref} == {target}`.
pub(super) fn equalities(text: &str) -> impl Iterator<Item = [Name; 2]> {
    text.match_indices("} == {").filter_map(|(at, sign)| {
        let names = [text[..at].rsplit_once('{')?.1, text[at + sign.len()..].split_once('}')?.0];
        names.iter().all(|name| name.chars().all(is_name_character)).then(|| names.map(Name::from))
    })
}

fn tags<'a>(line: &Line<'a>) -> impl Iterator<Item = Tag<'a>> {
    let (line, mut next) = (*line, 0);
    std::iter::from_fn(move || {
        loop {
            let open = next + line.text[next..].bytes().position(|byte| matches!(byte, b'{' | b'['))?;
            let rest = &line.text[open..];
            next = open + 1;
            if let Some((scale, _)) = MAKER_SCALES.iter().find(|scale| rest.starts_with(scale.0)) {
                return Some(tag(&line, open, open + scale.len()));
            }
            let prefix =
                line.text[..open].rsplit(|c| !is_name_character(c) && !matches!(c, '*' | '?')).next()?;
            let is_scale = matches!(prefix, "" | "D" | "D?")
                || prefix.starts_with("1e") && prefix.ends_with('*')
                || scale_called(prefix).is_some();
            if !rest.starts_with('{') || !is_scale {
                continue;
            }
            // The digits of `D{decimals}{tok}` have braces of their own.
            let close = rest.match_indices('}').nth(usize::from(prefix == "D"))?.0;
            next = open + close + 1;
            // Doc links, sets and maps.
            if !rest[..close].contains(['-', ',', ':']) || prefix == "D" {
                return Some(tag(&line, open - prefix.len(), next));
            }
        }
    })
}

fn tag<'a>(line: &Line<'a>, start: usize, end: usize) -> Tag<'a> {
    Tag {
        text: &line.text[start..end],
        span: Span { start: line.start + start as u32, end: line.start + end as u32 },
    }
}
