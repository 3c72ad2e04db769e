//! A declared reserve must fall by everything that is paid out of it.

use sctype_syntax::ast::BinaryOp;

use super::*;

pub struct Withdrawal {
    reserve: FamilyId,
    amount: TermId,
    site: SiteId,
}

impl Collector<'_, '_> {
    /// Notes `reserve -= amount`.
    pub(in crate::collect) fn note_withdrawal(&mut self, reserve: FamilyId, stored: &Use, span: Span) {
        if let (Some(Meaning::Reserve), Term::Binary(BinaryOp::Sub, _, amount)) =
            (self.declared.meaning_of(reserve), self.out.terms[stored.value.term])
        {
            let site = self.entry.sums.get(&stored.value.term).map(|sum| sum.site);
            let site = site.unwrap_or_else(|| self.site(SiteKind::Store, span, [None, Some(stored.span)]));
            self.entry.withdrawals.push(Withdrawal { reserve, amount, site });
        }
    }

    /// Reports a payment that is a sum, if a reserve fell by one of its terms alone.
    pub(in crate::collect) fn check_payment(&mut self, payment: &Use, site: SiteId) {
        let Term::Binary(BinaryOp::Add, a, b) = self.out.terms[payment.value.term] else { return };
        for withdrawal in
            self.entry.withdrawals.iter().filter(|withdrawal| [a, b].contains(&withdrawal.amount))
        {
            if self.entry.withdrawals.iter().filter(|other| other.reserve == withdrawal.reserve).count() > 1 {
                continue;
            }
            self.out
                .lints
                .push(Lint { site: withdrawal.site, kind: LintKind::PartialWithdrawal { payment: site } });
        }
    }
}
