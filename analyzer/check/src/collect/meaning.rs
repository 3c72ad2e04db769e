//! Carries financial types forward through the operators, and holds values to declared ones.

use sctype_findings::{Label, Rule};
use sctype_syntax::ast::BinaryOp;
use sctype_units::{Operation, combine, is_judged};

use super::*;
use crate::explain::meaning::{illegal, misfit};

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
    expected: Vec<Expectation>,
    /// The declarations that gave values their financial types.
    declared: FxHashMap<(TermId, Meaning), AnnotationId>,
    /// The fees that were taken off something.
    pub deducted: FxHashSet<TermId>,
}

struct Expectation {
    term: TermId,
    meaning: Meaning,
    site: SiteId,
    /// The start of the message, and the text of the value.
    demand: String,
    text: String,
    /// The declaration that makes the demand.
    reason: Option<Label>,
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
        let (operation, verb) = match op {
            Add => (Operation::Add, "increased by"),
            Sub => (Operation::Subtract, "reduced by"),
            Mul => (Operation::Multiply, "multiplied by"),
            Div => (Operation::Divide, "divided by"),
            Lt | Le | Gt | Ge | Eq | Ne => (Operation::Compare, "compared with"),
            _ => return None,
        };
        let [a, b] = [left, right].map(|operand| self.meaning_of(&operand.value));
        if a.or(b).is_none() && self.entry.meanings.products.is_empty() {
            return None;
        }
        let site = self.site(SiteKind::Operator(op), span, [Some(left.span), Some(right.span)]);
        if operation == Operation::Compare {
            self.expect_like_bound([left, right], site);
        } else if op == Sub && b.is_some_and(Meaning::is_fee) {
            self.note_deduction([left.value.term, right.value.term], a, site);
        }
        let (Some(a), Some(b)) = (a, b) else {
            return self.with_undeclared(op, [&left.value, &right.value], [a, b]);
        };
        if !is_judged(a, operation, b) {
            return None;
        }
        let result = combine(a, operation, b);
        if result.is_none() {
            let message = format!("{} cannot be {verb} {}", a.phrase(), b.phrase());
            let note = illegal((a, &self.text(left.span)), operation, (b, &self.text(right.span)));
            let related = [self.reasons(left.value.term, a), self.reasons(right.value.term, b)].concat();
            self.report_meaning(site, message, [a, b].map(Meaning::phrase), related, note);
        }
        result
    }

    /// Remembers which of these declarations gives a value its financial type.
    pub(super) fn note_meaning(&mut self, term: TermId, ids: &[AnnotationId]) {
        let meanings =
            ids.iter().filter_map(|&id| Some(((term, self.annotations.quantity(id)?.meaning?), id)));
        self.entry.meanings.declared.extend(meanings);
    }

    /// The places that give a value its financial type, or else give the nearest of its parts theirs.
    fn reasons(&self, term: TermId, meaning: Meaning) -> Vec<Label> {
        const MAX_DEPTH: usize = 5;
        const MAX_REASONS: usize = 2;
        let meanings = &self.entry.meanings;
        let declared =
            |term, meaning| Some(self.declared_as(*meanings.declared.get(&(term, meaning))?, meaning));
        let is_here = |site: SiteId| self.out.sites[site].function == self.frame.function;
        if let Some(&(_, site)) =
            meanings.passed.get(&term).filter(|passed| passed.0 == meaning && is_here(passed.1))
        {
            let passed = || self.out.sites[site].label(format!("passed as {} here", meaning.phrase()));
            return declared(term, meaning).into_iter().chain([passed()]).collect();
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

    fn declared_as(&self, id: AnnotationId, meaning: Meaning) -> Label {
        Label {
            place: self.annotations.get(id).place.clone(),
            message: format!("declared as {}", meaning.phrase()),
        }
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
            (Sub, FeeFactor, false) if !is_left => Some(FeeRate),
            // `amount * 997 / 1000` takes a fee that nothing declares.
            (Mul | Div, Gross | Net | Principal, false)
                if constant.is_some_and(|it| literal::power_of_ten(it).is_none()) =>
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
        for (bound, other) in [(operands[0], operands[1]), (operands[1], operands[0])] {
            let Term::Input { name, .. } = self.out.terms[bound.value.term] else { continue };
            let is_bound = ["min", "max", "limit"].iter().any(|word| name.to_lowercase().contains(word));
            if is_bound && bound.value.meaning == Some(Meaning::Net) {
                let (demand, text) = (format!("`{name}` bounds a net balance"), self.text(other.span));
                let (term, meaning) = (other.value.term, Meaning::Net);
                let reason = self.reasons(bound.value.term, meaning).into_iter().next();
                self.expect(Expectation { term, meaning, site, demand, text, reason }, &other.value);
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
        let destination = match via {
            SiteKind::Argument { function, .. } => format!("`{function}` takes"),
            SiteKind::Definition(Some(name)) => format!("`{name}` is declared as"),
            SiteKind::Store => "the slot is declared as".to_owned(),
            _ => "the result is declared as".to_owned(),
        };
        let (term, site) = (held.value.term, self.site(via, held.span, [None, Some(held.span)]));
        let (demand, text) = (format!("{destination} {}", meaning.phrase()), self.text(held.span));
        // A named result is known by its last assignment.
        let text = text.split_once(" = ").map_or(&*text, |sides| sides.1).to_owned();
        let reason = Some(self.declared_as(id, meaning));
        self.expect(Expectation { term, meaning, site, demand, text, reason }, &held.value);
        if matches!(via, SiteKind::Argument { .. }) && meaning.is_amount() {
            self.entry.meanings.passed.entry(term).or_insert((meaning, site));
        }
    }

    fn expect(&mut self, mut expectation: Expectation, value: &Value) {
        expectation.site = self.visible_site(expectation.site);
        match value.meaning {
            Some(actual) => self.judge_expectation(&expectation, actual, None),
            None => self.entry.meanings.expected.push(expectation),
        }
    }

    /// Judges the values whose financial type showed only after they were used.
    pub(super) fn settle_meanings(&mut self) {
        for expectation in std::mem::take(&mut self.entry.meanings.expected) {
            if let Some((actual, reason)) = self.shown_meaning(expectation.term, expectation.site) {
                self.judge_expectation(&expectation, actual, Some(reason));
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
        let is_scale = |divisor| terms.as_constant(divisor).and_then(literal::power_of_ten).is_some();
        shown.copied().or_else(|| match terms[term] {
            _ if !terms.is_small(term) => None,
            Term::Binary(BinaryOp::Mul, a, b) if is_plain(a) && is_plain(b) => {
                of_factor(a).or_else(|| of_factor(b))
            }
            Term::Binary(BinaryOp::Div, a, b) if is_scale(b) => of_factor(a),
            _ => None,
        })
    }

    fn judge_expectation(&mut self, expectation: &Expectation, actual: Meaning, reason: Option<SiteId>) {
        if !actual.fits(expectation.meaning) {
            let Expectation { demand, text, .. } = expectation;
            let message = format!("{demand}, but `{text}` is {}", actual.phrase());
            let mut related = Vec::from_iter(expectation.reason.clone());
            match reason.map(|site| self.out.sites[site]) {
                Some(site) if matches!(site.kind, SiteKind::Operator(_)) => {
                    related.push(site.label("a fee is taken off here, which makes a gross amount net"));
                }
                Some(site) => related.push(site.label(format!("used as {} here", actual.phrase()))),
                None => related.extend(self.reasons(expectation.term, actual)),
            }
            let note = misfit(text, actual, expectation.meaning);
            self.report_meaning(expectation.site, message, Default::default(), related, note);
        }
    }

    fn report_meaning(
        &mut self,
        site: SiteId,
        message: String,
        labels: [String; 2],
        mut related: Vec<Label>,
        note: Option<String>,
    ) {
        related.dedup();
        let (rule, site) = (Rule::MeaningMismatch, self.visible_site(site));
        self.out.faults.push(Fault { rule, site, message, labels, related, note, amount: None });
    }

    pub(super) fn text(&self, span: Span) -> String {
        crate::explain::excerpt(&self.program.sources.file(self.frame.file).text, span)
    }
}
