//! Carries financial types forward through the operators.

use sctype_findings::Rule;
use sctype_syntax::ast::BinaryOp;
use sctype_units::{Operation, combine};

use super::*;

impl Evaluator<'_, '_> {
    /// The meaning of a result. An illegal operation is reported and has none.
    pub(super) fn combine_meanings(
        &mut self,
        op: BinaryOp,
        left: &Use,
        right: &Use,
        span: Span,
    ) -> Option<Meaning> {
        use BinaryOp::*;
        let (operation, verb) = match op {
            Add => (Operation::Add, "added to"),
            Sub => (Operation::Subtract, "reduced by"),
            Mul => (Operation::Multiply, "multiplied by"),
            Div => (Operation::Divide, "divided by"),
            Lt | Le | Gt | Ge | Eq | Ne => (Operation::Compare, "compared with"),
            _ => return None,
        };
        let (a, b) = match (left.value.meaning, right.value.meaning) {
            (Some(a), Some(b)) => (a, b),
            // An undeclared factor could turn a balance into anything, but a literal only rescales it,
            // and a balance that has met a ratio is waiting for that ratio's base.
            (Some(a), None) => {
                let keeps =
                    !right.value.is_typed || (op == Div && matches!(a, Meaning::Accrued | Meaning::Net));
                return keeps.then_some(a);
            }
            (None, b) => return b.filter(|_| !left.value.is_typed && op != Div),
        };
        // Products and quotients of two amounts are steps towards a pro-rata share, and say nothing.
        if matches!(op, Mul | Div) && a.is_amount() && b.is_amount() {
            return None;
        }
        let result = combine(a, operation, b);
        if result.is_none() {
            let site = self.site(SiteKind::Operator(op), span, [Some(left.span), Some(right.span)]);
            self.out.faults.push(Fault {
                rule: Rule::MeaningMismatch,
                site: self.visible_site(site),
                message: format!("{} cannot be {verb} {}", a.name(), b.name()),
                labels: [a, b].map(|meaning| meaning.name().to_owned()),
                related: None,
                note: None,
                amount: None,
            });
        }
        result
    }
}
