//! Judges what is left over when units conflict.

use sctype_syntax::ast::BinaryOp;
use sctype_units::{Exponent, Form};

use super::{Assumption, Judge, Verdict, cycle::Cycle, paths::Paths};
use crate::evidence::*;

/// Branch conditions seldom reduce a longer leftover to a pair of tokens.
pub const MAX_TOKENS: usize = 4;

impl Judge<'_, '_> {
    /// Whether the literals in a leftover could stand for the rest of it.
    pub(super) fn literals_explain(&self, leftover: &Form) -> bool {
        let literals = || self.literals(leftover);
        leftover.symbols().all(|symbol| match symbol {
            Symbols::AMOUNT => literals().any(|bounds| bounds.may_be_amount),
            Symbols::SECONDS | Symbols::BLOCKS => literals().any(|bounds| bounds.may_be_time),
            _ => symbol != Symbols::DIGITS,
        })
    }

    pub(super) fn judge_dimension(&mut self, leftover: &Form, cycle: &Cycle) -> Verdict {
        let paths = self.paths(cycle);
        let (terms, kinds) = (&self.evidence.terms, || cycle.kinds(self.evidence));
        let has = |symbol| !leftover.coefficient(symbol).is_zero();
        let is_only_time = !has(Symbols::AMOUNT) && !has(Symbols::DIGITS);
        let has_both_clocks = has(Symbols::SECONDS) && has(Symbols::BLOCKS);
        // `require(amount >= ratePerBlock)` leaves out "times one block".
        let omits_one_tick = is_only_time
            && !cycle.is_commented(self.evidence)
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
        form.symbols().filter_map(|symbol| match self.evidence.symbols.as_atom(symbol)? {
            Atom::Literal(bounds) => Some(bounds),
            _ => None,
        })
    }

    pub(super) fn judge_tokens(&mut self, leftover: &Form, cycle: &Cycle) -> Verdict {
        let Some((leftover, paths)) = self.on_paths(leftover, cycle) else { return Verdict::Harmless };
        let leftover = self.without_aliases(&leftover, cycle);
        let is_annotated = cycle.is_declared(self.evidence) || cycle.is_commented(self.evidence);
        let is_global = |token| {
            !self.evidence.terms.is_local(token) && !matches!(self.evidence.terms[token], Term::Label(_))
        };
        let alias = self
            .two_tokens(&leftover)
            .filter(|&(a, b)| is_global(a) && is_global(b) && is_one_for_one(&leftover));
        match (leftover.terms().len(), self.evidence.symbols.has_rate(&leftover)) {
            (1, true) if cycle.stated(self.evidence).any(|it| it.trust == Trust::Conversion) => {
                if cycle.inverts_a_rate(self.evidence) { Verdict::Fault } else { Verdict::Harmless }
            }
            (1, true) if self.adds_twins(&leftover, cycle) => Verdict::Harmless,
            (1, true) => Verdict::Fault,
            (2, false) if cycle.crosses_kinds(self.evidence) => Verdict::Harmless,
            (2, false) if is_annotated && self.cancels_two_tokens(&leftover, cycle) => Verdict::Harmless,
            (_, false) if is_annotated && self.separates(&leftover, &paths) => Verdict::Fault,
            (2, false) if self.keeps_first_hop(&leftover, cycle) => Verdict::Fault,
            (2, false) if self.separates(&leftover, &paths) && !self.is_tangled(cycle) => Verdict::Fault,
            _ => alias.map_or(Verdict::Harmless, |(a, b)| Verdict::Assumed(Assumption::Alias(a, b))),
        }
    }

    /// A callback is given `amount0` and `amount1`, and adds them because one is zero.
    fn adds_twins(&self, leftover: &Form, cycle: &Cycle) -> bool {
        let Evidence { symbols, terms, .. } = &*self.evidence;
        let is_side = |name| matches!(terms[name], Term::Named(name) if crate::names::digit(name).is_some());
        let is_pair = |symbol| matches!(symbols.as_atom(symbol), Some(Atom::Rate(cause)) if matches!(terms[cause], Term::Pair(name, _) if is_side(name)));
        let entry = self.evidence.equation(cycle.closer().equation).entry;
        leftover.symbols().all(is_pair)
            && cycle.stated(self.evidence).all(|equation| equation.entry == entry)
            && cycle
                .kinds(self.evidence)
                .all(|kind| matches!(kind, SiteKind::Operator(BinaryOp::Add) | SiteKind::Promise))
    }

    /// A value that passes through many branches, or from hop to hop around a loop, may well be in
    /// another token each time.
    fn is_tangled(&self, cycle: &Cycle) -> bool {
        const MAX_JOINS: usize = 3;
        let is_shortcut = |equation: &&Equation| {
            let test = &self.evidence.guards[equation.guard];
            equation.is_join && test.holds && matches!(self.evidence.terms[test.condition], Term::Same(..))
        };
        // Two shortcuts of the kind `if (token == base) return amount` are not both taken.
        cycle.stated(self.evidence).filter(is_shortcut).count() > 1
            || cycle.kinds(self.evidence).filter(|&kind| kind == SiteKind::Join).count() > MAX_JOINS
            || cycle.kinds(self.evidence).any(|kind| kind == SiteKind::Carry(true))
    }

    /// The leftover as it is on the paths that lead to it, if one run can take them all.
    pub(super) fn on_paths(&mut self, leftover: &Form, cycle: &Cycle) -> Option<(Form, Paths)> {
        let paths = self.paths(cycle);
        let leftover = self.evidence.map_addresses(leftover, |terms, term| {
            let term = self.identity.canonical(terms, term);
            let term = paths.simplify(terms, term);
            paths.native.filter(|_| term == Terms::NATIVE).unwrap_or(term)
        });
        (paths.contested.is_empty() && !leftover.is_zero()).then_some((leftover, paths))
    }

    /// Whether no way of taking addresses for the same token makes a balanced leftover vanish.
    pub(super) fn separates(&mut self, leftover: &Form, paths: &Paths) -> bool {
        let sided = |&(symbol, power): &(_, Exponent)| {
            Some((self.evidence.symbols.as_atom(symbol)?, power.is_negative()))
        };
        let atoms: Vec<_> = leftover.terms().iter().filter_map(sided).collect();
        let has_no_match = |&(atom, side): &(Atom, bool)| {
            atoms.iter().filter(|other| other.1 != side).all(|other| self.differ(atom, other.0, paths))
        };
        leftover.degree().is_zero() && atoms.iter().any(has_no_match)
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
                self.identity.are_distinct(self.program, &mut self.evidence.terms, a, b)
                    || (!is_native && self.found_unequal(paths, a, b))
                    || (is_native && self.is_dollar(a.max(b)))
                    || self.meet_in_a_slot([a, b], paths)
            }

            (Atom::Shares(ledger), Atom::Token(token)) | (Atom::Token(token), Atom::Shares(ledger)) => {
                let terms = &self.evidence.terms;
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
        matches!(self.evidence.terms[token], Term::Field(_, name) | Term::Named(name) if ["usd", "dai", "stable"].iter().any(|word| name.to_lowercase().contains(word)))
    }

    /// A caller chooses a token freely, and its amounts meet those of another call in one slot.
    fn meet_in_a_slot(&self, tokens: [TermId; 2], paths: &Paths) -> bool {
        let terms = &self.evidence.terms;
        paths.spans_entries
            && paths.books
            && tokens
                .iter()
                .all(|&token| terms.is_local(token) && self.evidence.tokens.certain.contains(&token))
            && tokens
                .iter()
                .any(|&token| matches!(terms[token], Term::Input { .. }) && !paths.pins(terms, token))
    }

    pub(super) fn two_tokens(&self, leftover: &Form) -> Option<(TermId, TermId)> {
        let &[(a, _), (b, _)] = leftover.terms() else { return None };
        match (self.evidence.symbols.as_atom(a)?, self.evidence.symbols.as_atom(b)?) {
            (Atom::Token(a), Atom::Token(b)) | (Atom::Decimals(a), Atom::Decimals(b)) => Some((a, b)),
            _ => None,
        }
    }
}

/// Whether a leftover says `a = b`, and not that some price is upside down.
pub fn is_one_for_one(leftover: &Form) -> bool {
    leftover.degree().is_zero() && leftover.terms().iter().all(|term| term.1.abs() == Exponent::ONE)
}
