//! What a type rests on, why a number has none, and what one line requires.

use sctype_findings::{Evidence, Label, Unknown};
use sctype_lexicon::Position;
use sctype_syntax::ast::BinaryOp;

use super::{Detail, Sighting, Typer};
use crate::constraints::*;

impl Typer<'_, '_> {
    /// Code that only passes on what a standard or a declaration says does not weaken it.
    pub(super) fn basis(&mut self, sighting: &Sighting) -> Evidence {
        let steps = self.derivation(sighting).into_iter();
        let all = steps.map(|step| self.evidence(self.constraints.get(step.0)));
        all.filter(|&evidence| evidence != Evidence::Code).max().unwrap_or(Evidence::Code)
    }

    fn evidence(&self, constraint: &Constraint) -> Evidence {
        self.constraints.evidence(constraint, |clue| self.lexicon[clue].position == Position::Phrase)
    }

    pub(super) fn why_unknown(&self, sightings: &[Sighting]) -> Unknown {
        let Some(sighting) = sightings.iter().find(|it| it.seen().is_typed) else {
            return if sightings.is_empty() { Unknown::Unused } else { Unknown::Literal };
        };
        let (Constraints { terms, symbols, .. }, seen) = (&*self.constraints, sighting.seen());
        let is_outside = |family| matches!(symbols.root(family), Family::Object(root) if matches!(terms[root], Term::Field(..) | Term::Named(_)));
        match terms[seen.term] {
            _ if self.constraints.trusted.contains(&sighting.function) => Unknown::Trusted,
            _ if self.constraints.family(&seen.form).is_some_and(is_outside) => Unknown::Outside,
            Term::Binary(BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor | BinaryOp::Shr, ..) => {
                Unknown::Opaque
            }
            Term::Fresh(name) if name.is_empty() => Unknown::Opaque,
            _ => Unknown::Unconstrained,
        }
    }

    /// Each once, however many calls state it.
    pub fn constraints_at(&mut self, detail: &Detail) -> Vec<Label> {
        let Detail::Why(Some((path, line))) = detail else { return Vec::new() };
        let mut labels = Vec::new();
        for index in 0..self.constraints.list.len() as u32 {
            let constraint = self.constraints.get(index).clone();
            let site = self.constraints.sites[constraint.site];
            let file = self.program.sources.file(site.file);
            if file.position(site.span.start).0 != *line
                || file.path != *path
                || constraint.facets == Facets::Neither
            {
                continue;
            }
            let ty = self
                .solve(&constraint.right)
                .filter(|ty| ty.knowledge() > 0 && constraint.expectation().is_none());
            let ty = ty.map(|ty| format!(": {}", self.notation(&ty, None))).unwrap_or_default();
            let label =
                site.label(format!("[{}] {}{ty}", self.evidence(&constraint).name(), self.claim(index)));
            labels.extend((!labels.contains(&label)).then_some(label));
        }
        labels
    }
}
