//! Carries financial types forward through the operators, and holds values to declared ones.

use sctype_lexicon::Tag;
use sctype_syntax::ast::BinaryOp;
use sctype_units::{Operation, combine, is_judged};

use super::*;

/// What one entry function has shown about its values.
#[derive(Default)]
pub struct Meanings {
    /// Values that were passed for a parameter with a financial type.
    passed: FxHashMap<TermId, (Meaning, SiteId)>,
    /// In `x - fee`, `x` is gross and the result is net.
    implied: FxHashMap<TermId, (Meaning, SiteId)>,
    /// Products of an amount and an undeclared factor, which a division may make a share of that amount.
    products: FxHashMap<TermId, Meaning>,
    /// Values of no financial type yet, which must turn out to fit one.
    expected: Vec<Demand>,
    /// The declarations that gave values their financial types.
    declared: FxHashMap<(TermId, Meaning), AnnotationId>,
    /// The products of a net amount and a fee rate, each with that rate and what may be wrong with it.
    charges: Vec<Charge>,
    /// The fee rates that are taken from one, and so are a part of the gross amount.
    complemented: FxHashSet<TermId>,
    /// The fees that were taken off something.
    pub deducted: FxHashSet<TermId>,
}

struct Charge {
    product: TermId,
    /// Absent if the amount is what a fee was just taken from, when no rate can be a fee on top.
    rate: Option<TermId>,
    lint: Lint,
}

struct Demand {
    term: TermId,
    meaning: Meaning,
    site: SiteId,
    destination: Destination,
    /// The declaration that makes the demand.
    reason: Option<Reason>,
}

impl Collector<'_, '_> {
    /// The meaning of a result. An illegal operation is reported and has none.
    pub(super) fn combine_meanings(
        &mut self,
        op: BinaryOp,
        left: &Use,
        right: &Use,
        span: Span,
    ) -> Option<Meaning> {
        use BinaryOp::*;
        let operation = match op {
            Add => Operation::Add,
            Sub => Operation::Subtract,
            Mul => Operation::Multiply,
            Div => Operation::Divide,
            Lt | Le | Gt | Ge | Eq | Ne => Operation::Compare,
            _ => return None,
        };
        let [a, b] = [left, right].map(|operand| self.meaning_of(&operand.value));
        if a.or(b).is_none() && self.entry.meanings.products.is_empty() {
            return None;
        }
        let site = self.site(SiteKind::Operator(op), span, [Some(left.span), Some(right.span)]);
        let is_further = op == Sub && self.is_further_fee(left.value.term, right.value.term, b);
        if operation == Operation::Compare {
            self.expect_like_bound([left, right], site);
        } else if op == Sub && b.is_some_and(Meaning::is_fee) {
            self.note_deduction([left.value.term, right.value.term], a, site);
        }
        if op == Sub && b == Some(Meaning::FeeRate) && a.is_none() {
            self.entry.meanings.complemented.insert(right.value.term);
        }
        if op == Div && b == Some(Meaning::FeeFactor) && self.grosses_up(left.value.term, a) {
            return None;
        }
        let (Some(a), Some(b)) = (a, b) else {
            return self.with_undeclared(op, [&left.value, &right.value], [a, b]);
        };
        if !is_judged(a, operation, b) {
            return None;
        }
        let is_other_fee = op == Mul
            && [(left, b), (right, a)]
                .iter()
                .any(|it| it.1 == Meaning::FeeRate && self.is_net_of_flat_fee(it.0.value.term));
        let result = combine(a, operation, b)
            .or(Some(a).filter(|_| is_further && a.is_balance()))
            .or(is_other_fee.then_some(Meaning::MultipliedFee));
        let reasons = [self.reasons(left.value.term, a), self.reasons(right.value.term, b)].concat();
        self.note_tested(&reasons, site);
        if result.is_some() {
            return result;
        }
        let kind = LintKind::IllegalOperation { operation, operands: [a, b], reasons };
        let site = self.visible_site(site);
        let (amount, rate) = if a == Meaning::FeeRate { (right, left) } else { (left, right) };
        if op == Mul && [a, b].contains(&Meaning::FeeRate) && !self.annotations.is_empty() {
            let is_given = self.entry.meanings.declared.contains_key(&(amount.value.term, Meaning::Net));
            let product = self.term(Term::Binary(op, left.value.term, right.value.term));
            let (rate, lint) = (is_given.then_some(rate.value.term), Lint { site, kind });
            self.entry.meanings.charges.push(Charge { product, rate, lint });
            return is_given.then_some(Meaning::MultipliedFee);
        }
        self.lint(site, kind);
        None
    }

    /// `net * rate / (1 - rate)` is the fee that was taken to leave `net`, and so charges nothing twice.
    fn grosses_up(&mut self, dividend: TermId, meaning: Option<Meaning>) -> bool {
        self.entry.meanings.charges.pop_if(|it| it.product == dividend).is_some()
            || meaning == Some(Meaning::FeeRate) && !self.annotations.is_empty()
    }

    /// `net * rate` is a fee that is charged on top, unless the same call shows the rate to be of the gross amount.
    fn settle_charges(&mut self) {
        for Charge { rate, lint, .. } in std::mem::take(&mut self.entry.meanings.charges) {
            if rate.is_none_or(|rate| self.entry.meanings.complemented.contains(&rate)) {
                self.lint(lint.site, lint.kind);
            }
        }
    }

    /// A fee that is stored as an amount is another fee than one that is charged at a rate.
    fn is_net_of_flat_fee(&self, amount: TermId) -> bool {
        matches!(self.out.terms[amount], Term::Binary(BinaryOp::Sub, whole, fee)
            if self.origins.contains_key(&fee)
                && self.entry.meanings.declared.contains_key(&(fee, Meaning::Fee))
                && self.entry.meanings.declared.contains_key(&(whole, Meaning::Gross)))
    }

    /// `gross - fee - otherFee` takes each fee once. Type files keep the original's stricter table.
    fn is_further_fee(&self, mut rest: TermId, fee: TermId, meaning: Option<Meaning>) -> bool {
        let mut taken = Vec::new();
        while let Term::Binary(BinaryOp::Sub, whole, part) = self.out.terms[rest] {
            taken.extend(self.entry.meanings.deducted.contains(&part).then_some(part));
            rest = whole;
        }
        !taken.is_empty()
            && !taken.contains(&fee)
            && meaning.is_some_and(|it| it.is_fee() && !self.reasons(fee, it).is_empty())
    }

    /// Remembers which of these declarations gives a value its financial type.
    pub(super) fn note_meaning(&mut self, term: TermId, ids: &[AnnotationId]) {
        let meanings =
            ids.iter().filter_map(|&id| Some(((term, self.annotations.quantity(id)?.meaning?), id)));
        self.entry.meanings.declared.extend(meanings);
    }

    /// The places that give a value its financial type, or else give the nearest of its parts theirs.
    fn reasons(&self, term: TermId, meaning: Meaning) -> Vec<Reason> {
        const MAX_DEPTH: usize = 5;
        const MAX_REASONS: usize = 2;
        let meanings = &self.entry.meanings;
        let declared =
            |term, meaning| Some(Reason::Declared(*meanings.declared.get(&(term, meaning))?, meaning));
        let is_here = |site: SiteId| self.out.sites[site].function == self.frame.function;
        if let Some(&(_, site)) =
            meanings.passed.get(&term).filter(|passed| passed.0 == meaning && is_here(passed.1))
        {
            return declared(term, meaning).into_iter().chain([Reason::Passed(site, meaning)]).collect();
        }
        let mut level = vec![term];
        for _ in 0..MAX_DEPTH {
            let mut found: Vec<_> = level.iter().filter_map(|&part| declared(part, meaning)).collect();
            if found.is_empty() && level != [term] {
                found.extend(level.iter().flat_map(|&part| {
                    Meaning::ALL.into_iter().filter_map(move |other| declared(part, other))
                }));
            }
            if !found.is_empty() {
                found.truncate(MAX_REASONS);
                return found;
            }
            level = level.into_iter().flat_map(|part| self.out.terms[part].parts()).collect();
        }
        Vec::new()
    }

    fn meaning_of(&self, value: &Value) -> Option<Meaning> {
        value.meaning.or_else(|| self.entry.meanings.passed.get(&value.term).map(|passed| passed.0))
    }

    /// The result where an operand has no financial type. An undeclared factor could turn a balance
    /// into anything, but a literal only rescales it.
    fn with_undeclared(
        &mut self,
        op: BinaryOp,
        operands: [&Value; 2],
        meanings: [Option<Meaning>; 2],
    ) -> Option<Meaning> {
        use {BinaryOp::*, Meaning::*};
        let Some(side) = meanings.iter().position(Option::is_some) else {
            let share = self.entry.meanings.products.get(&operands[0].term).copied();
            return share.filter(|_| op == Div && operands[1].is_typed);
        };
        let (known, other, is_left) = (meanings[side]?, operands[1 - side], side == 0);
        let constant = self.out.terms.as_constant(other.term);
        match (op, known, other.is_typed) {
            (Add | Sub, Holding, _) if is_left || op == Add => Some(Holding),
            // The complement of a rate, as in `10000 - feeRate`.
            (Sub, FeeRate, false) if !is_left => Some(FeeFactor),
            // `10000 + feeRate` gives an amount with its fee, and no fee.
            (Add, FeeRate, false) => None,
            (Sub, FeeFactor, false) if !is_left => Some(FeeRate),
            // `amount * 997 / 1000` takes a fee that nothing declares.
            (Mul | Div, Gross | Net | Principal, false)
                if constant.is_some_and(|it| power_of_ten(it).is_none()) =>
            {
                None
            }
            (_, _, false) => (is_left || op != Div).then_some(known),
            // A balance that has met a ratio is waiting for that ratio's base.
            (Div, Accrued | Net, true) if is_left => Some(known),
            (Mul, FeeRate, true) => Some(MultipliedFee),
            (Div, FeeRate, true) if !is_left => Some(DividedFee),
            (Mul, Gross, true) => {
                let product = self.term(Term::Binary(Mul, operands[0].term, operands[1].term));
                self.entry.meanings.products.insert(product, known);
                None
            }
            _ => None,
        }
    }

    fn note_deduction(&mut self, [amount, fee]: [TermId; 2], meaning: Option<Meaning>, site: SiteId) {
        let rest = self.term(Term::Binary(BinaryOp::Sub, amount, fee));
        let meanings = &mut self.entry.meanings;
        meanings.deducted.insert(fee);
        if meaning.is_none() {
            meanings.implied.entry(amount).or_insert((Meaning::Gross, site));
            meanings.implied.entry(rest).or_insert((Meaning::Net, site));
        }
    }

    /// A caller's bound on a net amount does not protect them if it is tested before the fee is taken.
    fn expect_like_bound(&mut self, operands: [&Use; 2], site: SiteId) {
        for side in [1, 0] {
            let (bound, other) = (&operands[1 - side].value, &operands[side].value);
            let Term::Input { name, .. } = self.out.terms[bound.term] else { continue };
            if bound.meaning == Some(Meaning::Net) && self.subjects.reading(name).tags.has(Tag::Bound) {
                let (term, meaning, destination) = (other.term, Meaning::Net, Destination::Bound(name, side));
                let reason = self.reasons(bound.term, meaning).into_iter().next();
                self.demand(Demand { term, meaning, site, destination, reason }, other);
            }
        }
    }

    /// Holds a value that is passed, stored, named or returned to the financial type of its destination.
    pub(super) fn expect_meaning(&mut self, id: AnnotationId, held: &Use, via: SiteKind) {
        let Some(meaning) = self.annotations.quantity(id).and_then(|quantity| quantity.meaning) else {
            return;
        };
        // Interest that is written back has become principal.
        let compounds =
            via == SiteKind::Store && matches!(held.value.meaning, Some(Meaning::Accrued | Meaning::Final));
        if !held.value.is_typed || compounds && meaning == Meaning::Principal {
            return;
        }
        let (term, site) = (held.value.term, self.site(via, held.span, [None, Some(held.span)]));
        let (destination, reason) = (Destination::Declared(via), Some(Reason::Declared(id, meaning)));
        self.demand(Demand { term, meaning, site, destination, reason }, &held.value);
        if matches!(via, SiteKind::Argument { .. }) && meaning.is_amount() {
            self.entry.meanings.passed.entry(term).or_insert((meaning, site));
        }
    }

    fn demand(&mut self, mut demand: Demand, value: &Value) {
        demand.site = self.visible_site(demand.site);
        match value.meaning {
            Some(actual) => self.judge_demand(&demand, actual, None),
            None => self.entry.meanings.expected.push(demand),
        }
    }

    /// Judges the values whose financial type showed only after they were used.
    pub(super) fn settle_meanings(&mut self) {
        self.settle_charges();
        for demand in std::mem::take(&mut self.entry.meanings.expected) {
            if let Some((actual, reason)) = self.shown_meaning(demand.term, demand.site) {
                self.judge_demand(&demand, actual, Some(reason));
            }
        }
    }

    /// A gross amount stays gross when it is levered or converted.
    fn shown_meaning(&self, term: TermId, except: SiteId) -> Option<(Meaning, SiteId)> {
        let (meanings, terms) = (&self.entry.meanings, &self.out.terms);
        let shown =
            meanings.passed.get(&term).filter(|passed| passed.1 != except).or(meanings.implied.get(&term));
        let of_factor = |factor| self.shown_meaning(factor, except).filter(|shown| shown.0 == Meaning::Gross);
        // A difference or a constant may be the factor that takes the fee off.
        let is_plain = |factor| !matches!(terms[factor], Term::Binary(BinaryOp::Sub, ..) | Term::Constant(_));
        let is_scale = |divisor| terms.as_constant(divisor).and_then(power_of_ten).is_some();
        shown.copied().or_else(|| match terms[term] {
            _ if !terms.is_small(term) => None,
            Term::Binary(BinaryOp::Mul, a, b) if is_plain(a) && is_plain(b) => {
                of_factor(a).or_else(|| of_factor(b))
            }
            Term::Binary(BinaryOp::Div, a, b) if is_scale(b) => of_factor(a),
            _ => None,
        })
    }

    fn judge_demand(&mut self, demand: &Demand, actual: Meaning, shown_at: Option<SiteId>) {
        let mut reasons = Vec::from_iter(demand.reason);
        match shown_at.map(|site| (site, self.out.sites[site].kind)) {
            Some((site, SiteKind::Operator(_))) => reasons.push(Reason::Deducted(site)),
            Some((site, _)) => reasons.push(Reason::Used(site, actual)),
            None => reasons.extend(self.reasons(demand.term, actual)),
        }
        let Demand { site, destination, meaning: expected, .. } = *demand;
        self.note_tested(&reasons, site);
        if !actual.fits(expected) {
            self.lint(site, LintKind::Misfit { destination, expected, actual, reasons });
        }
    }

    /// A declaration that only meets itself is not tested.
    fn note_tested(&mut self, reasons: &[Reason], site: SiteId) {
        if reasons.iter().any(|reason| *reason != reasons[0]) {
            let declared = reasons.iter().filter_map(|reason| reason.annotation());
            self.out.applied.tested.extend(declared.map(|id| (self.annotations.get(id).declaration, site)));
        }
    }
}
