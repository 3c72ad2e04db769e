//! Finds sums that take in something which they already contain.

use sctype_syntax::ast::BinaryOp;
use smallvec::{SmallVec, smallvec};

use super::*;

impl Collector<'_, '_> {
    /// Reports `(amount - fee) - fee` and `debt + (debt + loss)`. The halves of an addition must stand
    /// in different statements: written together, they are a deliberate doubling.
    pub(in crate::collect) fn find_repeated_addend(
        &mut self,
        op: BinaryOp,
        left: &Use,
        right: &Use,
        site: SiteId,
    ) {
        let sign = if op == BinaryOp::Add { 1 } else { -1 };
        let mut candidates: SmallVec<[_; 3]> = smallvec![(0, right, right.value.term, left)];
        match self.out.terms[right.value.term] {
            _ if sign == 1 => candidates.push((1, left, left.value.term, right)),
            Term::Binary(BinaryOp::Add, a, b) => candidates.extend([a, b].map(|it| (0, right, it, left))),
            _ => {}
        }
        for (index, part, part_term, whole) in candidates {
            let whole_term = whole.value.term;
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
                || self.is_fee(part_term) && self.reads_here(part_term)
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
            let (side, is_fee, part) = (1 - index, self.is_fee(part_term), part.value.form.clone());
            self.entry.doubled = Some((part_term, site));
            self.lint(
                site,
                LintKind::CountedTwice {
                    side,
                    earlier,
                    part,
                    is_fee,
                    is_total: false,
                    may_be_meant: sign == 1 && !is_fee && here.function == there.function,
                },
            );
            return;
        }
    }

    /// `debt += debt + loss` is never meant.
    pub(in crate::collect) fn note_total(&mut self, slot: TermId, stored: TermId) {
        let sum = self.entry.sums.get(&stored).map(|sum| (slot, sum.site));
        if let Some(Lint { site, kind: LintKind::CountedTwice { may_be_meant, is_total, .. } }) =
            self.out.lints.last_mut()
        {
            *is_total |= sum == self.entry.doubled && sum == Some((slot, *site));
            *may_be_meant &= !*is_total;
        }
    }

    /// Reports `a >= dust && a >= dust`, where the second test was meant for another value.
    pub(in crate::collect) fn lint_connective(&mut self, op: BinaryOp, operands: [&Use; 2], span: Span) {
        let (terms, test) = (&self.out.terms, operands[0].value.term);
        let text = &self.program.sources.file(self.frame.file).text;
        let [a, b] = operands.map(|operand| &text[operand.span.start as usize..operand.span.end as usize]);
        if a == b
            && test == operands[1].value.term
            && !matches!(terms[test], Term::Bool(_))
            && self.in_project()
        {
            let site = self.site(SiteKind::Operator(op), span, operands.map(|operand| Some(operand.span)));
            self.lint(site, LintKind::RepeatedOperand);
        }
    }

    /// A getter may give another number each time it is called, though its term is the same.
    fn is_one_reading(&self, term: TermId) -> bool {
        match self.out.terms[term] {
            Term::Field(..) | Term::Element(..) => {
                self.origins.contains_key(&term) || self.entry.returned.get(&term) == Some(&1)
            }
            Term::Named(_) => false,
            _ => true,
        }
    }

    fn reads_here(&self, term: TermId) -> bool {
        let parameters = self.frame.function.map_or(0, |id| self.program[id].parameters.len());
        self.frame.values[..parameters].iter().all(|parameter| parameter.term != term)
    }

    /// How many times, on each path, `whole` counts `part`; and a sum in which it does.
    pub(in crate::collect) fn occurrences(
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
}
