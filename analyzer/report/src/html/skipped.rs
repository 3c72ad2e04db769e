//! The code that was skipped, with the text that each failure cost.

use std::ops::RangeInclusive;

use sctype_findings::{Label, Place};
use sctype_syntax::{FileId, Problem, SourceFile, ast::Span};

use crate::{Report, location::Location};

type Lines = RangeInclusive<u32>;

pub struct Skip {
    pub problem: Problem,
    /// Absent if the page does not list the file.
    pub lost: Option<(FileId, Lines)>,
}

/// Sorted by file and line.
pub fn all(report: &Report) -> Vec<Skip> {
    let listed = |name: &str| {
        let mut files = report.outcome.coverage.iter().map(|it| (it.file, report.sources.file(it.file)));
        files.find(|(_, file)| file.name == name)
    };
    let unparsed = report.sources.problems.iter().map(|problem| Skip {
        lost: listed(&problem.file).map(|(id, file)| (id, unparsed(file, problem.line))),
        problem: problem.clone(),
    });
    let unfinished = report.outcome.skipped.iter().map(|Label { place, message }| {
        let Location { file: name, line, .. } = Location::of(place, report.sources);
        let lost = match (place, listed(name)) {
            (&Place::Source(_, span), Some((id, file))) => {
                Some((id, lines(file, file.ast.enclosing(span).1.map_or(span, |function| function.span))))
            }
            _ => None,
        };
        Skip { problem: Problem { file: name.to_owned(), line, reason: message.clone() }, lost }
    });
    let mut skips: Vec<_> = unparsed.chain(unfinished).collect();
    skips.sort_by(|a, b| a.problem.cmp(&b.problem));
    skips
}

pub fn in_file(skips: &[Skip], file: FileId) -> impl Iterator<Item = (&Problem, &Lines)> {
    skips
        .iter()
        .filter_map(move |skip| Some((&skip.problem, &skip.lost.as_ref().filter(|it| it.0 == file)?.1)))
}

fn lines(file: &SourceFile, span: Span) -> Lines {
    file.position(span.start).0..=file.position(span.end).0
}

/// A syntax error costs a function's body, or else a declaration. That is then absent from the tree, so it
/// is taken to fill the lines between its neighbours.
fn unparsed(file: &SourceFile, line: u32) -> Lines {
    let ast = &file.ast;
    let items = || ast.contracts.iter().map(|contract| &contract.items).chain([&ast.items]);
    let functions = || items().flat_map(|items| &items.functions);
    let around = functions().filter(|function| lines(file, function.span).contains(&line));
    if let Some(function) = around.min_by_key(|function| function.body.is_some()) {
        return lines(file, function.span);
    }
    let parsed = (functions().map(|it| it.span))
        .chain(items().flat_map(|items| &items.variables).map(|it| it.span))
        .chain(items().flat_map(|items| &items.structs).map(|it| it.span))
        .chain(ast.imports.iter().map(|it| it.span))
        .chain(ast.contracts.iter().map(|it| it.span));
    let edges: Vec<_> = parsed.flat_map(|span| <[_; 2]>::from(lines(file, span).into_inner())).collect();
    let first = edges.iter().filter(|&&edge| edge <= line).max().map_or(1, |edge| edge + 1);
    let after = edges.iter().filter(|&&edge| edge >= line).min();
    let last = after.map_or(file.text.lines().count() as u32, |edge| edge - 1);
    first.min(line)..=last.max(line)
}
