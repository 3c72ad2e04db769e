//! Finds sums that take in something which they already contain.

use sctype_findings::Rule;
use sctype_syntax::ast::BinaryOp;

use super::*;
use crate::explain::excerpt;

impl Evaluator<'_, '_> {
    /// Reports `(amount - fee) - fee` and `debt + (debt + loss)`, when the two halves stand in
    /// different statements. Written together, they are a deliberate doubling.
    pub(super) fn find_repeated_addend(&mut self, op: BinaryOp, left: &Use, right: &Use, site: SiteId) {
        let candidates = [(right, left, op == BinaryOp::Add), (left, right, op == BinaryOp::Add)];
        for (index, (part, whole, is_positive)) in candidates.into_iter().enumerate() {
            if !part.value.is_typed || !self.is_one_reading(part.value.term) {
                continue;
            }
            let Some(earlier) = self.addition_of(part.value.term, is_positive, whole.value.term, 0) else { continue };
            let Some(earlier) = self.entry.sums.get(&earlier).map(|sum| sum.site) else { continue };
            let (site, earlier) = (self.visible_site(site), earlier);
            let (here, there) = (self.out.sites[site], self.out.sites[earlier]);
            if here.file == there.file && here.span.start <= there.span.start && there.span.end <= here.span.end {
                continue;
            }
            let Some(spans) = here.operands[0].zip(here.operands[1]).map(|(a, b)| if index == 0 { [b, a] } else { [a, b] }) else { continue };
            let [part, whole] = spans.map(|span| excerpt(&self.program.sources.file(here.file).text, span));
            let verb = if op == BinaryOp::Sub && index == 0 { "taken off" } else { "added to" };
            let mut labels = [format!("already counts `{part}`"), String::new()];
            labels.rotate_left(index);
            self.out.faults.push(Fault {
                rule: Rule::CountedTwice,
                site,
                message: format!("`{part}` is counted twice: it was already {verb} `{whole}`"),
                labels,
                related: Some((earlier, "first counted here".to_owned())),
                note: None,
            });
            return;
        }
    }

    /// A getter may give another number each time it is called, though its term is the same.
    fn is_one_reading(&self, term: TermId) -> bool {
        match self.out.terms[term] {
            Term::Field(..) | Term::Element(..) => self.origins.contains_key(&term),
            _ => true,
        }
    }

    /// The sum within `whole` that has `part` as an operand with this sign.
    fn addition_of(&self, part: TermId, is_positive: bool, whole: TermId, depth: u32) -> Option<TermId> {
        const MAX_DEPTH: u32 = 5;
        let within = |term, is_positive| self.addition_of(part, is_positive, term, depth + 1);
        match self.out.terms[whole] {
            _ if depth > MAX_DEPTH => None,
            Term::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), a, b) => {
                let wanted_of_b = is_positive == (op == BinaryOp::Add);
                if (a == part && is_positive) || (b == part && wanted_of_b) {
                    return Some(whole);
                }
                // Adding it back undoes the first count.
                if b == part {
                    return None;
                }
                within(a, is_positive).or_else(|| within(b, wanted_of_b))
            }
            Term::Choice(_, a, b) => within(a, is_positive).or_else(|| within(b, is_positive)),
            _ => None,
        }
    }

    /// A site inside a dependency or a one-line wrapper is shown at its call.
    pub(super) fn visible_site(&self, site: SiteId) -> SiteId {
        if self.in_project() { site } else { self.frame.project_caller.unwrap_or(site) }
    }
}
