//! Judges what is left over when units conflict.

use sctype_syntax::ast::BinaryOp;
use sctype_units::{Exponent, Form};

use super::{Assumption, Judge, Verdict, cycle::Cycle, paths::Paths};
use crate::constraints::*;

/// Branch conditions seldom reduce a longer residual to a pair of tokens.
pub const MAX_TOKENS: usize = 4;

impl Judge<'_, '_> {
    /// Whether the literals in a residual could stand for the rest of it.
    pub(super) fn literals_explain(&self, residual: &Form) -> bool {
        let literals = || self.literals(residual);
        residual.symbols().all(|symbol| match symbol {
            Symbols::AMOUNT => literals().any(|bounds| bounds.may_be_amount),
            Symbols::SECONDS | Symbols::BLOCKS => literals().any(|bounds| bounds.may_be_time),
            _ => symbol != Symbols::DIGITS,
        })
    }

    pub(super) fn judge_dimension(&mut self, residual: &Form, cycle: &Cycle) -> Verdict {
        let paths = self.paths(cycle);
        let (terms, kinds) = (&self.constraints.terms, || cycle.kinds(self.constraints));
        let has = |symbol| !residual.coefficient(symbol).is_zero();
        let is_only_time = !has(Symbols::AMOUNT) && !has(Symbols::DIGITS);
        let has_both_clocks = has(Symbols::SECONDS) && has(Symbols::BLOCKS);
        // `require(amount >= ratePerBlock)` leaves out "times one block".
        let omits_one_tick = is_only_time
            && !cycle.is_commented(self.constraints)
            && !has_both_clocks
            && kinds().all(|kind| kind != SiteKind::ShiftCount)
            && kinds().any(
                |kind| matches!(kind, SiteKind::Operator(op) if !matches!(op, BinaryOp::Add | BinaryOp::Sub)),
            );
        let mixes_keys = !has_both_clocks && kinds().any(|kind| kind == SiteKind::Key);
        let chooses_clock = is_only_time && !paths.contested.is_empty();
        if omits_one_tick
            || mixes_keys
            || chooses_clock
            || paths.part_on_input(terms)
            || paths.read_a_tag(terms)
        {
            Verdict::Harmless
        } else {
            Verdict::Fault
        }
    }

    pub(super) fn literals(&self, form: &Form) -> impl Iterator<Item = Bounds> {
        form.symbols().filter_map(|symbol| match self.constraints.symbols.as_atom(symbol)? {
            Atom::Literal(bounds) => Some(bounds),
            _ => None,
        })
    }

    pub(super) fn judge_tokens(&mut self, residual: &Form, cycle: &Cycle) -> Verdict {
        let Some((residual, paths)) = self.on_paths(residual, cycle) else { return Verdict::Harmless };
        let residual = self.without_aliases(&residual, cycle);
        let is_annotated = cycle.is_declared(self.constraints) || cycle.is_commented(self.constraints);
        let is_global = |token| {
            !self.constraints.terms.is_local(token)
                && !matches!(self.constraints.terms[token], Term::Label(_))
        };
        let alias = self
            .two_tokens(&residual)
            .filter(|&(a, b)| is_global(a) && is_global(b) && is_one_for_one(&residual));
        match (residual.terms().len(), self.constraints.symbols.has_rate(&residual)) {
            (1, true) if cycle.stated(self.constraints).any(|it| it.basis == Basis::Conversion) => {
                if cycle.inverts_a_rate(self.constraints) { Verdict::Fault } else { Verdict::Harmless }
            }
            (1, true) if self.adds_twins(&residual, cycle) => Verdict::Harmless,
            (1, true) => Verdict::Fault,
            (2, false) if cycle.crosses_kinds(self.constraints) => Verdict::Harmless,
            (2, false) if is_annotated && self.cancels_two_tokens(&residual, cycle) => Verdict::Harmless,
            (_, false) if is_annotated && self.separates(&residual, &paths) => Verdict::Fault,
            (2, false) if self.keeps_first_hop(&residual, cycle) => Verdict::Fault,
            (2, false) if self.separates(&residual, &paths) && !self.is_tangled(cycle) => Verdict::Fault,
            _ => alias.map_or(Verdict::Harmless, |(a, b)| Verdict::Assumed(Assumption::Alias(a, b))),
        }
    }

    /// A callback is given `amount0` and `amount1`, and adds them because one is zero.
    fn adds_twins(&self, residual: &Form, cycle: &Cycle) -> bool {
        let Constraints { symbols, terms, .. } = &*self.constraints;
        let is_side = |name| matches!(terms[name], Term::Named(name) if crate::names::digit(name).is_some());
        let is_pair = |symbol| matches!(symbols.as_atom(symbol), Some(Atom::Rate(cause)) if matches!(terms[cause], Term::Pair(name, _) if is_side(name)));
        let entry = self.constraints.get(cycle.closer().constraint).entry;
        residual.symbols().all(is_pair)
            && cycle.stated(self.constraints).all(|constraint| constraint.entry == entry)
            && cycle
                .kinds(self.constraints)
                .all(|kind| matches!(kind, SiteKind::Operator(BinaryOp::Add) | SiteKind::Promise))
    }

    /// A value that passes through many branches, or from hop to hop around a loop, may well be in
    /// another token each time.
    fn is_tangled(&self, cycle: &Cycle) -> bool {
        const MAX_JOINS: usize = 3;
        let is_shortcut = |constraint: &&Constraint| {
            let test = &self.constraints.guards[constraint.guard];
            constraint.is_join
                && test.holds
                && matches!(self.constraints.terms[test.condition], Term::Same(..))
        };
        // Two shortcuts of the kind `if (token == base) return amount` are not both taken.
        cycle.stated(self.constraints).filter(is_shortcut).count() > 1
            || cycle.kinds(self.constraints).filter(|&kind| kind == SiteKind::Join).count() > MAX_JOINS
            || cycle.kinds(self.constraints).any(|kind| kind == SiteKind::Carry(true))
    }

    /// The residual as it is on the paths that lead to it, if one run can take them all.
    pub(super) fn on_paths(&mut self, residual: &Form, cycle: &Cycle) -> Option<(Form, Paths)> {
        let paths = self.paths(cycle);
        let residual = self.constraints.map_addresses(residual, |terms, term| {
            let term = self.identity.canonical(terms, term);
            let term = paths.simplify(terms, term);
            paths.native.filter(|_| term == Terms::NATIVE).unwrap_or(term)
        });
        (paths.contested.is_empty() && !residual.is_zero()).then_some((residual, paths))
    }

    /// Whether no way of taking addresses for the same token makes a balanced residual vanish.
    pub(super) fn separates(&mut self, residual: &Form, paths: &Paths) -> bool {
        let sided = |&(symbol, power): &(_, Exponent)| {
            Some((self.constraints.symbols.as_atom(symbol)?, power.is_negative()))
        };
        let atoms: Vec<_> = residual.terms().iter().filter_map(sided).collect();
        let has_no_match = |&(atom, side): &(Atom, bool)| {
            atoms.iter().filter(|other| other.1 != side).all(|other| self.differ(atom, other.0, paths))
        };
        residual.degree().is_zero() && atoms.iter().any(has_no_match)
    }

    fn differ(&mut self, a: Atom, b: Atom, paths: &Paths) -> bool {
        match (a, b) {
            _ if paths.is_declared && self.differ_as_declared(a, b) => true,
            (Atom::Token(a), Atom::Token(b)) | (Atom::Decimals(a), Atom::Decimals(b)) => {
                if let Some(differ) = self.differ_by_name(a, b) {
                    return differ;
                }
                // Ether and its wrapper are told apart by address, but not by value.
                let is_native = a == Terms::NATIVE || b == Terms::NATIVE;
                self.identity.are_distinct(self.program, &mut self.constraints.terms, a, b)
                    || (!is_native && self.found_unequal(paths, a, b))
                    || (is_native && self.is_dollar(a.max(b)))
                    || self.meet_in_a_slot([a, b], paths)
            }

            (Atom::Shares(ledger), Atom::Token(token)) | (Atom::Token(token), Atom::Shares(ledger)) => {
                let terms = &self.constraints.terms;
                let holds_token = |part| matches!(terms[token], Term::Field(owner, _) if owner == part);
                terms.any(ledger, &mut |part| {
                    part == token || (holds_token(part) && !matches!(terms[part], Term::Instance(_)))
                })
            }
            _ => false,
        }
    }

    /// Whatever else a stored token may be, one named after the dollar is not wrapped ether.
    fn is_dollar(&self, token: TermId) -> bool {
        matches!(self.constraints.terms[token], Term::Field(_, name) | Term::Named(name) if ["usd", "dai", "stable"].iter().any(|word| name.to_lowercase().contains(word)))
    }

    /// A caller chooses a token freely, and its amounts meet those of another call in one slot.
    fn meet_in_a_slot(&self, tokens: [TermId; 2], paths: &Paths) -> bool {
        let terms = &self.constraints.terms;
        paths.spans_entries
            && paths.books
            && tokens
                .iter()
                .all(|&token| terms.is_local(token) && self.constraints.tokens.certain.contains(&token))
            && tokens
                .iter()
                .any(|&token| matches!(terms[token], Term::Input { .. }) && !paths.pins(terms, token))
    }

    pub(super) fn two_tokens(&self, residual: &Form) -> Option<(TermId, TermId)> {
        let &[(a, _), (b, _)] = residual.terms() else { return None };
        match (self.constraints.symbols.as_atom(a)?, self.constraints.symbols.as_atom(b)?) {
            (Atom::Token(a), Atom::Token(b)) | (Atom::Decimals(a), Atom::Decimals(b)) => Some((a, b)),
            _ => None,
        }
    }
}

/// Whether a residual says `a = b`, and not that some price is upside down.
pub fn is_one_for_one(residual: &Form) -> bool {
    residual.degree().is_zero() && residual.terms().iter().all(|term| term.1.abs() == Exponent::ONE)
}
