//! Recognises an accepted finding that a later version of sctype blames on another place.

use sctype_findings::{Finding, Place};
use sctype_syntax::{Sources, ast::Span};

use crate::{Identity, identity::unformatted_lexemes};

/// What the original tool puts before a statement.
const HEADS: [&str; 4] = ["NEW VARIABLE ", "RETURN ", "IF ", "EXPRESSION "];

/// Whether the entry's statement stands unchanged, and is one of the places that the finding rests on.
pub(super) fn is_cited(entry: &Identity, finding: &Finding, sources: &Sources) -> bool {
    let statement = HEADS.iter().find_map(|head| entry.statement.strip_prefix(head));
    let Some(statement) = statement.filter(|_| entry.rule == finding.rule.name()) else { return false };
    let mut places = finding.related.iter().map(|label| &label.place).chain([&finding.place]);
    places.any(|place| {
        let Place::Source(id, cited) = *place else { return false };
        let file = sources.file(id);
        let (contract, Some(function)) = file.ast.enclosing(cited) else { return false };
        let Span { start, end } = function.span;
        file.name == entry.file
            && contract.map_or("", |contract| contract.name.as_str()) == entry.contract
            && function.name == entry.function.as_str()
            && occurrences(statement, &file.text[start as usize..end as usize])
                .any(|found| start + found.start < cited.end && cited.start < start + found.end)
    })
}

/// Only whole ones: `a + b` has changed if it is now `a + b * 2`.
fn occurrences(statement: &str, text: &str) -> impl Iterator<Item = Span> {
    let wanted: Vec<_> = unformatted_lexemes(statement).map(|(token, _)| token).collect();
    let tokens: Vec<_> = unformatted_lexemes(text).collect();
    let windows = tokens.windows(wanted.len() + 2).filter_map(|window| {
        let [before, inner @ .., after] = window else { return None };
        let continues = |token: &str| token.starts_with(|first| "+-*/%<>=!&|^?:.[".contains(first));
        let is_whole =
            inner.iter().map(|it| &it.0).eq(&wanted) && !continues(&before.0) && !continues(&after.0);
        is_whole.then_some(Span { start: inner.first()?.1.start, end: inner.last()?.1.end })
    });
    windows.collect::<Vec<_>>().into_iter()
}
