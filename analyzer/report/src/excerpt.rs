//! Lines of source with labels under them.

use annotate_snippets::{AnnotationKind, Group, Renderer, Snippet};
use sctype_findings::Level;

use crate::{
    Colour,
    location::Location,
    printable::{disarmed, is_terminal_control, one_line},
};

/// Longer source lines are cut around their labels.
const WIDTH: usize = 160;

pub(crate) struct Mark<'a> {
    pub location: Location<'a>,
    pub label: &'a str,
    /// `Primary` is underlined with `^`, `Context` with `-`.
    pub kind: AnnotationKind,
}

/// One or more marks in the same text.
pub(crate) struct Excerpt<'a> {
    marks: Vec<Mark<'a>>,
}

impl<'a> Excerpt<'a> {
    /// Groups marks, in their order. A mark joins the one before it when `joins` says so of their places.
    pub fn group(
        marks: impl IntoIterator<Item = Mark<'a>>,
        joins: impl Fn(&Location, &Location) -> bool,
    ) -> Vec<Self> {
        let mut excerpts: Vec<Self> = Vec::new();
        for mark in marks {
            match excerpts.last_mut() {
                Some(last) if last.shares_text(&mark) && joins(last.start(), &mark.location) => {
                    last.marks.push(mark);
                }
                _ => excerpts.push(Self { marks: vec![mark] }),
            }
        }
        excerpts
    }

    pub fn start(&self) -> &Location<'a> {
        &self.marks[0].location
    }

    /// How many digits its line numbers need.
    pub fn gutter(&self) -> usize {
        self.locations().map(|location| location.end_line.to_string().len()).max().unwrap_or(1)
    }

    /// The source lines and their labels, with line numbers padded to `gutter` digits.
    pub fn render(&self, gutter: usize, level: Level, colour: Colour) -> Vec<String> {
        let level = match level {
            Level::Error => annotate_snippets::Level::ERROR,
            Level::Warning => annotate_snippets::Level::WARNING,
        };
        let renderer = match colour {
            Colour::On => Renderer::styled(),
            Colour::Off => Renderer::plain(),
        };
        let rendered = renderer.term_width(WIDTH).render(&[Group::with_level(level).element(self.snippet())]);

        // The renderer has replaced the source's ASCII controls, so any escape left is one of its colours.
        let is_unsafe = |character| character != '\x1b' && is_terminal_control(character);
        // Each replacement is as wide as what it replaces, so that the labels stay in line.
        let defuse = |line: &str| disarmed(line.replace(is_unsafe, "\u{fffd}"), "##\u{fffd}");
        let padding = " ".repeat(gutter - self.gutter());
        // Its first line is an empty gutter.
        rendered.lines().skip(1).map(|line| padding.clone() + &defuse(line)).collect()
    }

    /// Holds only the marked lines, because the renderer scans all that it is given.
    fn snippet(&self) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
        let text = self.start().text;
        let first = self.locations().min_by_key(|location| location.bytes.start).unwrap_or(self.start());
        let last_byte = self.locations().map(|location| location.bytes.end).max().unwrap_or(0);
        let start = text[..first.bytes.start].rfind('\n').map_or(0, |newline| newline + 1);
        let end = text[last_byte..].find(['\r', '\n']).map_or(text.len(), |rest| last_byte + rest);

        let annotations = self.marks.iter().map(|mark| {
            let bytes = &mark.location.bytes;
            let label = (!mark.label.is_empty()).then(|| one_line(mark.label));
            mark.kind.span(bytes.start - start..bytes.end - start).label(label)
        });
        Snippet::source(&text[start..end]).line_start(first.line as usize).annotations(annotations)
    }

    fn shares_text(&self, mark: &Mark) -> bool {
        std::ptr::eq(self.start().text, mark.location.text)
    }

    fn locations(&self) -> impl Iterator<Item = &Location<'a>> {
        self.marks.iter().map(|mark| &mark.location)
    }
}
