//! Which types of a draft may be why a finding came or went.
//!
//! A conflict that one declared type shows comes back through every variable that is tied to it, so taking
//! back one type at a time would cost a whole check for each.

use std::ops::Range;

use rustc_hash::FxHashSet;
use sctype_findings::{Finding, Place, Typing};
use sctype_syntax::{FileId, Sources, ast::Span};

use super::{Draft, Entry};

pub struct Suspects<'a> {
    sources: &'a Sources,
    typing: &'a Typing,
    /// Each as it was first drafted, with its line.
    entries: Vec<(Entry, String)>,
}

/// Indices into [`Typing::mentions`].
type Numbers = FxHashSet<usize>;

impl<'a> Suspects<'a> {
    /// Beyond this, the circle holds most of what is connected at all.
    pub const MAX_DISTANCE: usize = 5;

    pub fn new(draft: &Draft, sources: &'a Sources, typing: &'a Typing) -> Self {
        Self { sources, typing, entries: draft.entries.iter().map(|it| (it.clone(), it.line())).collect() }
    }

    /// The keys in a circle around a finding:
    ///
    /// 0. those with the contract and the type of one that it cites;
    /// 1. those tied to one that it cites or, if it cites none, to its operands;
    /// 2. those tied to a number on its lines;
    /// 3. those tied to a number in its functions, and so on through the lines of those numbers.
    pub fn around(&self, finding: &Finding, distance: usize) -> Vec<&str> {
        let places = || finding.related.iter().map(|label| &label.place).chain([&finding.place]);
        let cited = Vec::from_iter(places().filter_map(|place| self.entry_at(place)));
        if distance == 0 {
            return self.keys(|entry| cited.iter().any(|it| it.is_like(entry)));
        }
        let spans = places().filter_map(|place| match *place {
            Place::Source(file, span) => Some((file, span)),
            Place::Line { .. } => None,
        });
        let mut numbers = Numbers::from_iter(cited.iter().filter_map(|entry| self.number(entry)));
        let is_citing = !numbers.is_empty();
        for (file, span) in spans {
            let function = self.sources.file(file).ast.enclosing(span).1;
            numbers.extend(match (distance, function) {
                (1, _) if is_citing => continue,
                (1, _) => self.within(file, span),
                (2, _) | (_, None) => self.on_lines(file, span),
                (_, Some(function)) => self.within(file, function.span),
            });
        }
        for _ in 3..distance {
            self.add_tied(&mut numbers);
            // A helper that serves several types would join them all.
            let named = numbers.iter().map(|&at| &self.typing.mentions[at]).filter(|it| it.types.len() < 2);
            numbers.extend(Vec::from_iter(named.flat_map(|it| self.on_lines(it.file, it.span))));
        }
        self.keys_tied_to(numbers)
    }

    /// The keys that are tied to this one.
    pub fn tied_to(&self, key: &str) -> Vec<&str> {
        let own = self.entries.iter().filter(|it| it.0.key == key);
        self.keys_tied_to(own.filter_map(|it| self.number(&it.0)).collect())
    }

    fn keys_tied_to(&self, mut numbers: Numbers) -> Vec<&str> {
        self.add_tied(&mut numbers);
        self.keys(|entry| self.number(entry).is_some_and(|at| numbers.contains(&at)))
    }

    fn add_tied(&self, numbers: &mut Numbers) {
        let ties = self.typing.ties.iter().filter(|tied| tied.iter().any(|at| numbers.contains(at)));
        numbers.extend(Vec::from_iter(ties.flatten().copied()));
    }

    fn keys(&self, is_meant: impl Fn(&Entry) -> bool) -> Vec<&str> {
        self.entries.iter().filter(|it| is_meant(&it.0)).map(|it| it.0.key.as_str()).collect()
    }

    fn entry_at(&self, place: &Place) -> Option<&Entry> {
        let Place::Line { text, .. } = place else { return None };
        self.entries.iter().find(|it| it.1 == text.trim_end()).map(|it| &it.0)
    }

    fn number(&self, entry: &Entry) -> Option<usize> {
        self.typing.mentions.binary_search_by_key(&entry.place?, |it| (it.file, it.span)).ok()
    }

    fn within(&self, file: FileId, span: Span) -> Range<usize> {
        let before =
            |offset| self.typing.mentions.partition_point(|it| (it.file, it.span.start) < (file, offset));
        before(span.start)..before(span.end)
    }

    fn on_lines(&self, file: FileId, span: Span) -> Range<usize> {
        let starts = &self.sources.file(file).line_starts;
        let next = |offset| starts.partition_point(|&start| start <= offset);
        let end = starts.get(next(span.end)).copied().unwrap_or(u32::MAX);
        self.within(file, Span { start: starts[next(span.start) - 1], end })
    }
}

impl Entry {
    fn is_like(&self, other: &Self) -> bool {
        self.value == other.value && self.key.split('.').next() == other.key.split('.').next()
    }
}
