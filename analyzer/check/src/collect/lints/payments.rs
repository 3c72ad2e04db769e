//! Finds a party who pays one fee twice: it is taken off what they receive, and collected from them too.

use super::*;
use crate::collect::{call::Invocation, formula::Scope};

/// How far back to look for the first charge, which keeps a long function linear.
const RECENT_PAYMENTS: usize = 64;

/// One transfer of tokens.
#[derive(Clone, Copy)]
pub struct Payment {
    from: TermId,
    to: TermId,
    amount: TermId,
    guard: GuardId,
    site: SiteId,
}

impl Collector<'_, '_> {
    /// Records a call that has a known signature, if it is a transfer.
    pub(in crate::collect) fn note_payment(&mut self, scope: &Scope, call: Invocation) {
        let (from, to, amount) =
            match (call.name.trim_start_matches("safe").to_lowercase().as_str(), call.arguments) {
                ("transferfrom", [.., from, to, amount]) => (from.value.term, to, amount),
                ("transfer", [.., to, amount]) => (self.frame.context.this, to, amount),
                _ => return,
            };
        let site =
            self.site(SiteKind::Modelled { function: call.name }, scope.span, [None, Some(amount.span)]);
        let (site, guard) = (self.visible_site(site), self.entry.guard);
        let payment = Payment { from, to: to.value.term, amount: amount.value.term, guard, site };
        let is_repeat = |earlier: &&Payment| {
            (self.charges_twice(earlier, &payment) || self.charges_twice(&payment, earlier))
                && self
                    .out
                    .guards
                    .tests(earlier.guard)
                    .all(|test| self.out.guards.tests(guard).any(|own| std::ptr::eq(own, test)))
        };
        let recent = &self.entry.payments[self.entry.payments.len().saturating_sub(RECENT_PAYMENTS)..];
        if let Some(earlier) = recent.iter().find(is_repeat) {
            self.lint(site, LintKind::ChargedTwice { earlier: earlier.site });
        }
        self.entry.payments.push(payment);
    }

    /// A contract that passes on a fee which it withheld pays it only once.
    fn charges_twice(&self, received: &Payment, paid: &Payment) -> bool {
        received.to == paid.from
            && paid.from != self.frame.context.this
            && !matches!(self.out.terms[paid.from], Term::Instance(_))
            && self.entry.meanings.deducted.iter().any(|&fee| {
                self.occurrences(fee, received.amount, 0).0[..] == [-1]
                    && self.occurrences(fee, paid.amount, 0).0[..] == [1]
            })
    }
}
