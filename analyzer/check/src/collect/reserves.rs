//! A declared reserve must fall by everything that is paid out of it.

use sctype_findings::Rule;
use sctype_syntax::ast::BinaryOp;

use super::*;
use crate::explain::excerpt;

pub struct Withdrawal {
    reserve: FamilyId,
    amount: TermId,
    site: SiteId,
}

impl Collector<'_, '_> {
    /// Notes `reserve -= amount`.
    pub(super) fn note_withdrawal(&mut self, reserve: FamilyId, stored: &Use, span: Span) {
        if let (Some(Meaning::Reserve), Term::Binary(BinaryOp::Sub, _, amount)) =
            (self.declared.meaning_of(reserve), self.out.terms[stored.value.term])
        {
            let site = self.entry.sums.get(&stored.value.term).map(|sum| sum.site);
            let site = site.unwrap_or_else(|| self.site(SiteKind::Store, span, [None, Some(stored.span)]));
            self.entry.withdrawals.push(Withdrawal { reserve, amount, site });
        }
    }

    /// Reports a payment that is a sum, if a reserve fell by one of its terms alone.
    pub(super) fn check_payment(&mut self, payment: &Use, site: SiteId) {
        let Term::Binary(BinaryOp::Add, a, b) = self.out.terms[payment.value.term] else { return };
        for withdrawal in
            self.entry.withdrawals.iter().filter(|withdrawal| [a, b].contains(&withdrawal.amount))
        {
            if self.entry.withdrawals.iter().filter(|other| other.reserve == withdrawal.reserve).count() > 1 {
                continue;
            }
            let at = &self.out.sites[withdrawal.site];
            let part = excerpt(&self.program.sources.file(at.file).text, at.operands[1].unwrap_or(at.span));
            self.out.faults.push(Fault {
                rule: Rule::MeaningMismatch,
                site: withdrawal.site,
                message: format!("the reserve falls by `{part}` alone, but more than that is paid out of it"),
                labels: ["reserve".to_owned(), "only a part of the payment".to_owned()],
                related: vec![self.out.sites[site].label("the whole is paid here")],
                note: Some("the reserve is left too large by the rest of the payment".to_owned()),
                amount: None,
            });
        }
    }
}
