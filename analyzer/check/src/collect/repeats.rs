//! Finds sums that take in something which they already contain.

use sctype_findings::Rule;
use sctype_syntax::ast::BinaryOp;
use smallvec::{SmallVec, smallvec};

use super::*;
use crate::explain::excerpt;

impl Collector<'_, '_> {
    /// Reports `(amount - fee) - fee` and `debt + (debt + loss)`. The halves of an addition must stand
    /// in different statements: written together, they are a deliberate doubling.
    pub(super) fn find_repeated_addend(&mut self, op: BinaryOp, left: &Use, right: &Use, site: SiteId) {
        let sign = if op == BinaryOp::Add { 1 } else { -1 };
        let candidates = [(right, left), (left, right)];
        for (index, (part, whole)) in candidates.into_iter().enumerate().take(if sign == 1 { 2 } else { 1 }) {
            let (part_term, whole_term) = (part.value.term, whole.value.term);
            if !part.value.is_typed || !self.is_one_reading(part_term) || self.counts_digits(part_term) {
                continue;
            }
            let (counts, Some(earlier)) = self.occurrences(part_term, whole_term, 0) else { continue };
            let Some(earlier) = self.entry.sums.get(&earlier).map(|sum| sum.site) else { continue };
            let (here, there) = (self.out.sites[site], self.out.sites[earlier]);
            // One statement that runs in two calls makes two payments.
            let is_nested = (sign == 1 || here.span == there.span)
                && here.file == there.file
                && here.span.contains(there.span);
            // A helper that adds cannot know what its arguments contain, unless it reads the total itself.
            let is_evident = sign == -1
                || here.function == there.function
                || (self.origins.contains_key(&part_term) && self.reads_here(part_term));
            if !counts.contains(&sign)
                || counts.iter().any(|&count| count != sign && count != 0)
                || is_nested
                || !is_evident
                || !self.in_project()
            {
                continue;
            }
            let text = &self.program.sources.file(here.file).text;
            let (part_text, whole_text) = (excerpt(text, part.span), excerpt(text, whole.span));
            let (verb, size) = if sign == 1 { ("added to", "large") } else { ("taken off", "small") };
            let mut labels = [format!("already counts `{part_text}`"), String::new()];
            labels.rotate_left(index);
            self.out.faults.push(Fault {
                rule: Rule::CountedTwice,
                site,
                message: format!("`{part_text}` is counted twice: it was already {verb} `{whole_text}`"),
                labels,
                related: vec![there.label("first counted here")],
                note: Some(format!("the result is too {size} by `{part_text}`")),
                amount: Some(part.value.form.clone()),
            });
            return;
        }
    }

    /// A getter may give another number each time it is called, though its term is the same.
    fn is_one_reading(&self, term: TermId) -> bool {
        match self.out.terms[term] {
            Term::Field(..) | Term::Element(..) => {
                self.origins.contains_key(&term) || self.entry.returned.get(&term) == Some(&1)
            }
            _ => true,
        }
    }

    fn reads_here(&self, term: TermId) -> bool {
        let parameters = self.frame.function.map_or(0, |id| self.program[id].parameters.len());
        self.frame.values[..parameters].iter().all(|parameter| parameter.term != term)
    }

    /// How many times, on each path, `whole` counts `part`; and a sum in which it does.
    pub(super) fn occurrences(
        &self,
        part: TermId,
        whole: TermId,
        depth: u32,
    ) -> (SmallVec<[i32; 4]>, Option<TermId>) {
        const MAX_DEPTH: u32 = 5;
        let within = |term| self.occurrences(part, term, depth + 1);
        let (mut counts, sum): (SmallVec<_>, _) = match self.out.terms[whole] {
            _ if whole == part => (smallvec![1], None),
            _ if depth > MAX_DEPTH => (smallvec![0], None),
            Term::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), a, b) => {
                let ((left, first), (right, second)) = (within(a), within(b));
                let sign = if op == BinaryOp::Add { 1 } else { -1 };
                let counts = left.iter().flat_map(|a| right.iter().map(move |b| a + sign * b)).collect();
                (counts, (a == part || b == part).then_some(whole).or(first).or(second))
            }
            Term::Choice(_, a, b) => {
                let ((left, first), (right, second)) = (within(a), within(b));
                (left.into_iter().chain(right).collect(), first.or(second))
            }
            _ => (smallvec![0], None),
        };
        counts.sort_unstable();
        counts.dedup();
        (counts, sum)
    }

    /// A site inside a dependency or a one-line wrapper is shown at its call.
    pub(super) fn visible_site(&self, site: SiteId) -> SiteId {
        if self.in_project() { site } else { self.frame.project_caller.unwrap_or(site) }
    }
}
