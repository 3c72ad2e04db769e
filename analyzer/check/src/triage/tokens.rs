//! Says what a residual of tokens, or of their decimals, means.

use sctype_lexicon::Tag;
use sctype_syntax::ast::Name;
use sctype_units::{Exponent, Form};

use super::{
    Assumption, Sign, Signs, Triage,
    paths::Paths,
    reading::{Clash, Reading},
};
use crate::{
    constraints::*,
    solve::{Core, Relation, View},
};

/// A longer residual is a fault of the model, not of the code.
const MAX_TOKENS: usize = 4;

impl Triage<'_, '_> {
    pub(super) fn read_tokens(&mut self, view: View, residual: &Form, core: &dyn Fn() -> Core) -> Reading {
        // A constant of unknown value may cancel any fixed factor.
        let has_constant = self.literals(residual).any(|it| it == Bounds::ANY_CONSTANT);
        let symbols = &self.constraints().symbols;
        let is_fixed = |it| matches!(symbols.as_atom(it), Some(Atom::Literal(_) | Atom::Ten | Atom::Two));
        let residual = &residual.rename(|it| Some(it).filter(|&it| !has_constant || !is_fixed(it)));
        let is_address = |symbol| {
            self.constraints()
                .symbols
                .as_atom(symbol)
                .is_some_and(|it| !matches!(it, Atom::Literal(_) | Atom::Ten | Atom::Two | Atom::Varying))
        };
        // Anything else is for the coarse views to judge.
        if !residual.degree().is_zero()
            || residual.terms().len() > MAX_TOKENS
            || !residual.symbols().all(is_address)
        {
            return Reading::Fits;
        }
        let core = core();
        if has_constant && core.has_expectation(self.constraints()) {
            return Reading::Fits;
        }
        let (residual, paths) = self.on_paths(residual, &core);
        let mut residual = self.without_aliases(&residual, &core);
        // The solver saw only a choice, where the paths have now picked a token that may be pegged.
        if view == View::Token && !self.constraints().tokens.pegs.is_empty() {
            let identity = &self.context.identity;
            residual = self.context.constraints.map_addresses(&residual, |_, token| identity.pegged(token));
        }
        let Some(pair) = self.disputed_pair(&residual) else { return Reading::Fits };
        let power = pair.terms()[0].1.abs();
        let mut signs = Signs::of(match view {
            View::Decimals => Sign::OtherDecimals,
            _ if power == Exponent::whole(2) => Sign::InvertedPrice,
            _ => Sign::OtherToken,
        });
        signs.add(Sign::Many, residual.terms().len() > 2 || power.to_f64().fract() != 0.0);
        paths.add_signs(self.constraints(), self.lexicon, &mut signs);
        // A value may be returned together with its decimals, and a route hands one on from token to token.
        let address = |it| self.constraints().symbols.as_atom(it)?.address();
        let is_route = pair.symbols().filter_map(address).any(|token| self.changes_each_round(token, &core));
        if signs.has(Sign::Flag) || signs.has(Sign::BySize) || is_route && !paths.is_declared {
            return Reading::Infeasible;
        }
        let Some((a, b)) = self.two_tokens(&pair) else {
            let is_apart = self.are_ledgers_apart(&pair, &paths);
            signs.add(Sign::Holder, is_apart);
            return if is_apart { Clash::reading(core, pair, signs, None) } else { Reading::Fits };
        };
        if self.cancels_two_tokens(&pair, &core) || !self.add_relation((a, b), &paths, &core, &mut signs) {
            return Reading::Fits;
        }
        let assumption = match view {
            View::Decimals => {
                let gap = self.gap(&pair, Some(&paths));
                if gap.decimals.is_empty() && (has_constant || gap.vanishes_at(0.0)) {
                    return Reading::Fits;
                }
                signs.add(Sign::LooseLiteral, has_constant);
                self.add_decimals_signs(&gap, None, &core, &mut signs);
                Assumption::SameDecimals(a, b)
            }
            _ if signs.has(Sign::Strangers) || signs.has(Sign::Chosen) => Assumption::Alias(a, b),
            _ => Assumption::Peg(a, b),
        };
        Clash::reading(core, pair, signs, Some(assumption))
    }

    /// Whether a core follows a value round a loop that goes over tokens, other than into a sum.
    pub(super) fn changes_each_round(&self, token: TermId, core: &Core) -> bool {
        let constraints = self.constraints();
        constraints.terms.iteration(token).is_some()
            && core.kinds(constraints).any(|kind| matches!(kind, SiteKind::Carry(_)))
            && !core.steps().iter().any(|step| constraints.accumulates(step.constraint))
    }

    /// The residual as it is on the paths that lead to it.
    pub(super) fn on_paths(&mut self, residual: &Form, core: &Core) -> (Form, Paths) {
        let (paths, identity) = (self.paths(core), &mut self.context.identity);
        let residual = self.context.constraints.map_addresses(residual, |terms, term| {
            let term = identity.canonical(terms, term);
            let term = paths.simplify(terms, term);
            paths.native.filter(|_| term == Terms::NATIVE).unwrap_or(term)
        });
        (residual, paths)
    }

    /// The two atoms that are left once those that are likeliest to be one token have cancelled.
    fn disputed_pair(&mut self, residual: &Form) -> Option<Form> {
        let mut terms = residual.terms().to_vec();
        while terms.len() > 2 {
            let pairs = (0..terms.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            let opposed = pairs.filter(|&(a, b)| terms[a].1.is_negative() != terms[b].1.is_negative());
            let related = Vec::from_iter(opposed).into_iter().filter_map(|(a, b)| {
                let (first, second) = self.two_tokens(&Form::from_iter([terms[a], terms[b]]))?;
                Some((self.relation(first, second), a, b))
            });
            let (_, a, b) = related.min()?;
            terms[b].1 = terms[b].1 + terms.remove(a).1;
            terms.retain(|term| !term.1.is_zero());
        }
        (terms.len() == 2).then(|| Form::from_iter(terms))
    }

    pub(super) fn two_tokens(&self, residual: &Form) -> Option<(TermId, TermId)> {
        let (&[(a, _), (b, _)], symbols) = (residual.terms(), &self.constraints().symbols) else {
            return None;
        };
        match (symbols.as_atom(a)?, symbols.as_atom(b)?) {
            (Atom::Token(a), Atom::Token(b)) | (Atom::Decimals(a), Atom::Decimals(b)) => Some((a, b)),
            _ => None,
        }
    }

    pub(super) fn relation(&mut self, a: TermId, b: TermId) -> Relation {
        match self.differ_by_name(a, b) {
            Some(true) => Relation::Apart,
            Some(false) => Relation::Namesakes,
            None => self.context.identity.relation(self.program, &mut self.context.constraints.terms, a, b),
        }
    }

    /// Adds what is known of two tokens, and says whether they may differ at all.
    pub(super) fn add_relation(
        &mut self,
        (a, b): (TermId, TermId),
        paths: &Paths,
        core: &Core,
        signs: &mut Signs,
    ) -> bool {
        let has_ether = a == Terms::NATIVE || b == Terms::NATIVE;
        let relation = self.relation(a, b);
        if relation == Relation::Namesakes && !has_ether && !self.found_unequal(paths, a, b) {
            return false;
        }
        let [first, second] = [a, b].map(|token| self.name(token));
        let tags = [first, second].map(|name| self.lexicon.tags(&name));
        let is_pinned = (has_ether || relation == Relation::Chosen)
            && [a, b].iter().any(|&token| paths.pins(&self.constraints().terms, token));
        // A token that a caller picks may be the marker for ether, or its wrapper.
        let is_held = [a, b].iter().any(|&token| {
            let terms = &self.constraints().terms;
            matches!(terms[token], Term::Field(owner, _) if matches!(terms[owner], Term::Instance(_)))
                && !self.constraints().tokens.wrappers.contains(&token)
        });
        // But not one that is declared to have a price in ether.
        let is_price = |it: &Constraint| {
            let tokens = it.left.symbols().filter_map(|it| self.constraints().symbols.as_atom(it));
            let tokens = Vec::from_iter(tokens.filter(|it| matches!(it, Atom::Token(_))));
            it.basis == Basis::Declared && tokens.len() > 1 && tokens.contains(&Atom::Token(Terms::NATIVE))
        };
        let is_held = is_held || paths.is_declared && core.stated(self.constraints()).any(is_price);
        let sign = match relation {
            // Ether and its wrapper are told apart by address, but not by value.
            _ if has_ether && tags.iter().any(|tags| tags.has(Tag::Dollar)) => Sign::Siblings,
            Relation::Apart => Sign::Apart,
            _ if has_ether && (is_pinned || !is_held || tags.iter().any(|it| it.has(Tag::Ether))) => {
                return false;
            }
            _ if has_ether => Sign::Ether,
            _ if self.found_unequal(paths, a, b) => Sign::Apart,
            Relation::Namesakes => return false,
            Relation::Chosen if is_pinned => return false,
            _ if self.lexicon.are_sides(&first, &second) => Sign::Sides,
            Relation::Siblings => Sign::Siblings,
            Relation::Elements => Sign::Elements,
            Relation::Holder => Sign::Holder,
            Relation::Chosen => Sign::Chosen,
            Relation::Strangers => Sign::Strangers,
        };
        signs.add(sign, true);
        let terms = &self.constraints().terms;
        let is_own =
            |it| matches!(terms[it], Term::Field(owner, _) if matches!(terms[owner], Term::Instance(_)));
        signs.add(Sign::Stored, sign == Sign::Siblings && is_own(a) && is_own(b));
        let is_akin = self.lexicon.are_akin(&first, &second) || tags.iter().any(|it| it.has(Tag::Receipt));
        signs.add(Sign::Akin, is_akin && (sign != Sign::Apart || paths.is_declared));
        signs.add(Sign::AtPar, self.is_at_par(core));
        true
    }

    /// The last name on the way to an address.
    pub(super) fn name(&self, token: TermId) -> Name {
        match self.constraints().terms[token] {
            Term::Field(_, name) | Term::Named(name) | Term::Input { name, .. } | Term::Fresh(name) => name,
            Term::Instance(contract) => self.program[contract].ast.name,
            Term::Element(list, _) => self.name(list),
            _ => Name::default(),
        }
    }

    /// Whether one number of two tokens is taken in and paid out by one call, or one of them is minted or burnt.
    fn is_at_par(&self, core: &Core) -> bool {
        let constraints = self.constraints();
        let movement = |constraint: &Constraint| match constraints.sites[constraint.site].kind {
            SiteKind::Modelled { function } => {
                Some(self.lexicon.tags(&function)).filter(|it| it.has(Tag::Transfer) || it.has(Tag::Issuance))
            }
            _ => None,
        };
        let kind = |it: &Constraint| constraints.sites[it.site].kind;
        let moves = Vec::from_iter(core.stated(constraints).filter(|it| movement(it).is_some()));
        moves.iter().any(|it| movement(it).is_some_and(|tags| tags.has(Tag::Issuance)))
            || matches!(moves[..], [first, second] if first.entry == second.entry && kind(first) != kind(second))
                && !core.stated(constraints).any(|it| it.multiplies())
    }

    /// Whether a ledger's shares are set against the token that they are shares of.
    fn are_ledgers_apart(&mut self, pair: &Form, paths: &Paths) -> bool {
        let Constraints { terms, symbols, .. } = self.constraints();
        let atoms = Vec::from_iter(pair.symbols().filter_map(|symbol| symbols.as_atom(symbol)));
        match atoms[..] {
            [Atom::Shares(ledger), Atom::Token(token)] | [Atom::Token(token), Atom::Shares(ledger)] => {
                let holds = |part| matches!(terms[token], Term::Field(owner, _) if owner == part && !matches!(terms[part], Term::Instance(_)));
                paths.is_declared && !matches!(terms[token], Term::Label(_))
                    || terms.any(ledger, &mut |part| part == token || holds(part))
            }
            [Atom::Shares(a), Atom::Shares(b)] => match (terms[a], terms[b]) {
                (Term::Pair(_, a), Term::Pair(_, b)) => self.relation(a, b) >= Relation::Holder,
                _ => false,
            },
            _ => false,
        }
    }
}
