//! Tells a deliberate peg from a slip.
//!
//! Many protocols count two tokens one for one: a wrapper and what it wraps, a synthetic and its
//! underlying, an old token and its successor. They do so throughout. A slip happens in one place.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::ast::{BinaryOp, Name};
use sctype_units::Form;

use super::{Assumption, Judge, Solution, View, fault::Fault, system::System, units::is_one_for_one};
use crate::constraints::*;

/// Two tokens that a fault equates, and that nothing declares to differ.
struct Pair {
    tokens: [TermId; 2],
    /// Sorted, and the same whichever way the tokens were reached.
    names: [Name; 2],
    is_one_for_one: bool,
    /// Whether the project elsewhere converts between them at a rate.
    converts: bool,
}

impl Judge<'_, '_> {
    /// Moves the faults that a peg explains to the assumptions, and returns the rest.
    pub(super) fn set_pegs_aside(
        &mut self,
        system: &mut System,
        faults: Vec<Fault>,
        solution: &mut Solution,
    ) -> Vec<Fault> {
        let pairs: Vec<_> = faults.iter().map(|fault| self.pair(system, fault)).collect();
        let mut functions = FxHashMap::<_, FxHashSet<_>>::default();
        for (fault, pair) in faults.iter().zip(&pairs) {
            let Some(pair) = pair else { continue };
            let functions = functions.entry(pair.names).or_default();
            functions.insert(fault.site(self.constraints).function);
            let is_chosen =
                pair.tokens.iter().all(|&token| matches!(self.constraints.terms[token], Term::Input { .. }));
            let looks_meant =
                system.view == View::Token && (are_akin(pair.names) || self.has_peg_shape(fault, pair));
            if rebases(pair.names)
                || (functions.len() > 1 && !is_chosen && pair.is_one_for_one)
                || (looks_meant && !pair.converts)
            {
                self.pegs.insert(pair.names);
            }
        }
        let mut kept = Vec::new();
        for (fault, pair) in faults.into_iter().zip(pairs) {
            match pair.filter(|pair| self.pegs.contains(&pair.names) || !self.is_evident(&fault, pair)) {
                Some(Pair { tokens: [a, b], .. }) => {
                    let assumption = if system.view == View::Token {
                        Assumption::Peg(a, b)
                    } else {
                        Assumption::SameDecimals(a, b)
                    };
                    solution.assumptions.push((fault.constraint(self.constraints).site, assumption));
                }
                None => kept.push(fault),
            }
        }
        kept
    }

    fn pair(&mut self, system: &mut System, fault: &Fault) -> Option<Pair> {
        if fault.cycle.is_declared(self.constraints) || fault.cycle.is_commented(self.constraints) {
            return None;
        }
        let (residual, _) = self.on_paths(&fault.residual, &fault.cycle)?;
        let (a, b) = self.two_tokens(&residual).filter(|&(a, b)| !self.identity.are_declared_apart(a, b))?;
        let mut names = [a, b].map(|token| self.name(token));
        names.sort();
        let converts = system.view == View::Token && self.converts(system, &residual);
        Some(Pair { tokens: [a, b], names, is_one_for_one: is_one_for_one(&residual), converts })
    }

    fn name(&self, token: TermId) -> Name {
        match self.constraints.terms[token] {
            Term::Field(_, name) | Term::Named(name) | Term::Input { name, .. } | Term::Fresh(name) => name,
            Term::Instance(contract) => self.program[contract].ast.name,
            Term::Element(list, _) => self.name(list),
            _ => Name::default(),
        }
    }

    /// Whether some dividend or divisor in the project involves just these two tokens.
    fn converts(&mut self, system: &mut System, pair: &Form) -> bool {
        let conversions = self.conversions.get_or_insert_with(|| {
            let units = self.constraints.factors.iter().map(|factor| system.resolve(factor));
            units.filter(|unit| unit.terms().len() == 2).collect()
        });
        conversions.iter().any(|unit| pair.symbols().all(|symbol| !unit.coefficient(symbol).is_zero()))
    }

    /// Whether the code itself shows that two tokens differ in value. Across contracts, two names
    /// more often turn out to be a token and its receipt, or one token twice.
    fn is_evident(&self, fault: &Fault, pair: &Pair) -> bool {
        let (constraints, terms) = (&*self.constraints, &self.constraints.terms);
        let culprit = fault.site(constraints);
        let is_in_one_file = fault
            .cycle
            .stated(constraints)
            .all(|constraint| constraints.sites[constraint.site].file == culprit.file);
        let is_guess = |constraint: &Constraint| {
            constraints.sites[constraint.site].kind == SiteKind::Named
                || constraint.basis == Basis::Complement
        };
        let is_at_hand = (is_in_one_file || (pair.converts && (self.issues(pair) || self.holds(pair))))
            && !fault.cycle.stated(constraints).any(is_guess);
        let is_vague = |token| {
            matches!(terms[token], Term::Fresh(_))
                || terms.any(token, &mut |part| matches!(terms[part], Term::Choice(..)))
        };
        // An allowance that is too large does no harm, so people reuse whatever amount is at hand.
        let approves = matches!(culprit.kind, SiteKind::Modelled { function } if is_approval(function));
        !approves
            && !pair.tokens.into_iter().any(is_vague)
            && (is_at_hand || !pair.is_one_for_one || are_sides(pair.names))
    }

    /// Whether one contract stores both, though its bases may be in several files.
    fn holds(&self, pair: &Pair) -> bool {
        let terms = &self.constraints.terms;
        let [Term::Field(a, _), Term::Field(b, _)] = pair.tokens.map(|token| terms[token]) else {
            return false;
        };
        a == b && matches!(terms[a], Term::Instance(_))
    }

    fn issues(&self, pair: &Pair) -> bool {
        pair.tokens.iter().any(|&token| matches!(self.constraints.terms[token], Term::Instance(_)))
    }

    /// `require(after - before >= expected)` checks that one token has followed another.
    fn checks_arrival(&self, fault: &Fault) -> bool {
        let site = fault.site(self.constraints);
        let measures = |constraint: &Constraint| {
            let other = &self.constraints.sites[constraint.site];
            other.kind == SiteKind::Operator(BinaryOp::Sub)
                && other.file == site.file
                && site.operands.contains(&Some(other.span))
        };
        matches!(site.kind, SiteKind::Operator(op) if !matches!(op, BinaryOp::Add | BinaryOp::Sub))
            && self.constraints.entry(fault.constraint(self.constraints).entry).iter().any(measures)
    }

    /// Taking in `x` of one token and handing out or minting `x` of another, or summing amounts that
    /// were first weighted or brought to the same decimals.
    fn has_peg_shape(&self, fault: &Fault, pair: &Pair) -> bool {
        let constraints = &*self.constraints;
        let movement = |constraint: &Constraint| match constraints.sites[constraint.site].kind {
            SiteKind::Modelled { function } if !is_approval(function) => Some(function),
            _ => None,
        };
        let moves = || fault.cycle.stated(constraints).filter(|constraint| movement(constraint).is_some());
        let mints = moves()
            .filter_map(movement)
            .any(|function| function.contains("mint") || function.contains("burn"));
        let exchanges = moves().any(|first| {
            let same_amount = constraints
                .entry(first.entry)
                .iter()
                .filter(|other| other.right == first.right && movement(other).is_some());
            let is_one_call =
                fault.cycle.stated(constraints).all(|constraint| constraint.entry == first.entry);
            same_amount.chain(moves().filter(|_| is_one_call)).any(|other| other.left != first.left)
        });
        let mut symbols = fault
            .cycle
            .stated(constraints)
            .flat_map(|constraint| constraint.right.symbols().chain(constraint.left.symbols()));
        let normalises =
            symbols.any(|symbol| matches!(constraints.symbols.as_atom(symbol), Some(Atom::Decimals(_))));
        let Constraint { left, right, .. } = fault.constraint(constraints);
        let weighs = fault.site(constraints).kind == SiteKind::Operator(BinaryOp::Add)
            && left.terms().len().min(right.terms().len()) > 1;
        pair.is_one_for_one
            && (self.issues(pair) || mints || exchanges || normalises || weighs || self.checks_arrival(fault))
    }
}

fn is_approval(function: Name) -> bool {
    function.to_lowercase().contains("approve")
}

/// Aave's receipts and debts rebase to follow their underlying token.
fn rebases(names: [Name; 2]) -> bool {
    let mut names = names.iter().map(|name| name.to_lowercase().replace('_', ""));
    names.any(|name| {
        name.starts_with("atoken") || name.contains("stabledebt") || name.contains("variabledebt")
    })
}

/// The two sides of a pair: `token0` and `token1`, `tokenA` and `tokenB`, `tokenIn` and `tokenOut`.
fn are_sides([a, b]: [Name; 2]) -> bool {
    let endings = [("0", "1"), ("A", "B"), ("X", "Y"), ("In", "Out")];
    endings
        .iter()
        .any(|(first, second)| a.strip_suffix(first).is_some_and(|stem| b.strip_suffix(second) == Some(stem)))
}

/// Whether one name extends the other, as `oldRewardToken` does `rewardToken` and `sToken` does
/// `token`. The `coins` of a Curve pool are pegged by design.
fn are_akin([a, b]: [Name; 2]) -> bool {
    const FILLER: [&str; 5] = ["_", "token", "address", "addr", "contract"];
    let stem = |name: Name| FILLER.iter().fold(name.to_lowercase(), |name, word| name.replace(word, ""));
    let extends = |long: Name, short: Name| match stem(short) {
        short if short.is_empty() => long
            .trim_matches('_')
            .to_lowercase()
            .strip_suffix("token")
            .is_some_and(|prefix| prefix.len() <= 2),
        short => {
            short.len() >= 3
                && stem(long).contains(&short)
                && !stem(long).ends_with(|c: char| c.is_ascii_digit())
        }
    };
    if a == b { a == "coins" } else { extends(a, b) || extends(b, a) }
}
