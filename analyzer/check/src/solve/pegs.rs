//! Tells a deliberate peg from a slip.
//!
//! Many protocols count two tokens one for one: a wrapper and what it wraps, a synthetic and its
//! underlying, an old token and its successor. They do so throughout. A slip happens in one place.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::ast::Name;
use sctype_units::{Exponent, Form};

use super::{Assumption, Judge, Solution, View, blame::Fault, system::System};
use crate::evidence::*;

impl Judge<'_, '_> {
    /// Moves the faults that a peg explains to the assumptions, and returns the rest.
    pub(super) fn set_pegs_aside(&mut self, system: &mut System, faults: Vec<Fault>, solution: &mut Solution) -> Vec<Fault> {
        let mut functions = FxHashMap::<_, FxHashSet<_>>::default();
        let mut judged = Vec::new();
        for fault in faults {
            let pair = self.two_tokens(&fault.on_paths);
            let is_doubtful = pair.filter(|&(a, b)| !self.identity.are_declared_apart(a, b));
            let converts = system.view == View::Token && is_doubtful.is_some() && self.converts(system, &fault.on_paths);
            if let Some((a, b)) = is_doubtful {
                let (names, site) = (self.names(a, b), self.evidence.equations[fault.equation as usize].site);
                let is_chosen = [a, b].iter().all(|&token| matches!(self.evidence.terms[token], Term::Input { .. }));
                let count = functions.entry(names).or_default();
                count.insert(self.evidence.sites[site].function);
                let is_throughout = !is_chosen && count.len() > if converts { 2 } else { 1 };
                let has_shape = system.view == View::Token && (are_akin(names) || self.has_peg_shape(&fault, a, b));
                if rebases(names) || is_throughout || (!converts && has_shape) {
                    self.pegs.insert(names);
                }
            }
            judged.push((fault, is_doubtful, converts));
        }
        let mut kept = Vec::new();
        for (fault, pair, converts) in judged {
            let site = self.evidence.equations[fault.equation as usize].site;
            match pair.filter(|&(a, b)| self.pegs.contains(&self.names(a, b)) || !self.is_evident(&fault, a, b, converts)) {
                Some((a, b)) if system.view == View::Token => solution.assumptions.push((site, Assumption::Peg(a, b))),
                Some((a, b)) => solution.assumptions.push((site, Assumption::SameDecimals(a, b))),
                None => kept.push(fault),
            }
        }
        kept
    }

    /// Whether the code itself shows that two tokens differ in value. Across contracts, two names
    /// more often turn out to be a token and its receipt, or one token twice.
    fn is_evident(&self, fault: &Fault, a: TermId, b: TermId, converts: bool) -> bool {
        let Evidence { terms, sites, equations, .. } = &*self.evidence;
        let site = |index: u32| &sites[equations[index as usize].site];
        let culprit = site(fault.equation);
        let is_issued = [a, b].iter().any(|&token| matches!(terms[token], Term::Instance(_)));
        let is_at_hand = (converts && is_issued) || fault.witnesses.iter().all(|&index| site(index).file == culprit.file);
        let is_inverted = fault.on_paths.terms().iter().all(|term| term.1.abs() != Exponent::ONE);
        // An allowance that is too large does no harm, so people reuse whatever amount is at hand.
        let approves = matches!(culprit.kind, SiteKind::Modelled { function } if function.to_lowercase().contains("approve"));
        let is_settled = [a, b].iter().all(|&token| !terms.any(token, &mut |part| matches!(terms[part], Term::Choice(..) | Term::Fresh(_))));
        !approves && is_settled && (is_at_hand || is_inverted || are_sides(self.names(a, b)))
    }

    pub(super) fn two_tokens(&self, leftover: &Form) -> Option<(TermId, TermId)> {
        let &[(a, _), (b, _)] = leftover.terms() else { return None };
        match (self.evidence.symbols.as_atom(a)?, self.evidence.symbols.as_atom(b)?) {
            (Atom::Token(a), Atom::Token(b)) | (Atom::Decimals(a), Atom::Decimals(b)) => Some((a, b)),
            _ => None,
        }
    }

    /// The names of two tokens, whichever way they were reached.
    fn names(&self, a: TermId, b: TermId) -> [Name; 2] {
        let mut names = [a, b].map(|token| self.name(token));
        names.sort();
        names
    }

    fn name(&self, token: TermId) -> Name {
        match self.evidence.terms[token] {
            Term::Field(_, name) | Term::Named(name) | Term::Input { name, .. } | Term::Fresh(name) => name,
            Term::Instance(contract) => self.program[contract].ast.name,
            Term::Element(list, _) => self.name(list),
            _ => Name::default(),
        }
    }

    /// Taking in `x` of one token and handing out or minting `x` of another, or summing amounts that
    /// were first brought to the same decimals.
    fn has_peg_shape(&self, fault: &Fault, a: TermId, b: TermId) -> bool {
        let evidence = &*self.evidence;
        let culprit = &evidence.equations[fault.equation as usize];
        let cycle = || fault.witnesses.iter().map(|&index| &evidence.equations[index as usize]).chain([culprit]);
        let movement = |equation: &Equation| match evidence.sites[equation.site].kind {
            SiteKind::Modelled { function } if !function.to_lowercase().contains("approve") => Some(function),
            _ => None,
        };
        let issues = [a, b].iter().any(|&token| matches!(evidence.terms[token], Term::Instance(_)))
            || cycle().filter_map(movement).any(|function| function.contains("mint") || function.contains("burn"));
        let entry = |number| &evidence.equations[evidence.equations.partition_point(|e| e.entry < number)..evidence.equations.partition_point(|e| e.entry <= number)];
        let moves = || cycle().filter(|equation| movement(equation).is_some());
        let exchanges = moves().any(|first| {
            let others = entry(first.entry).iter().filter(|other| other.right == first.right && movement(other).is_some());
            others.chain(moves()).any(|other| other.entry == first.entry && other.left != first.left)
        });
        let mut symbols = cycle().flat_map(|equation| equation.right.symbols().chain(equation.left.symbols()));
        let normalises = symbols.any(|symbol| matches!(evidence.symbols.as_atom(symbol), Some(Atom::Decimals(_))));
        let is_one_for_one = fault.on_paths.terms().iter().all(|term| term.1.abs() == Exponent::ONE);
        is_one_for_one && (issues || exchanges || normalises)
    }

    /// Whether some dividend or divisor in the project involves both tokens, as in a conversion.
    fn converts(&mut self, system: &mut System, pair: &Form) -> bool {
        self.evidence.factors.iter().any(|factor| {
            let unit = system.resolve(factor);
            pair.symbols().all(|symbol| !unit.coefficient(symbol).is_zero())
        })
    }
}

/// Aave's receipts and debts rebase to follow their underlying token.
fn rebases(names: [Name; 2]) -> bool {
    names.iter().map(|name| name.to_lowercase().replace('_', "")).any(|name| name.starts_with("atoken") || name.contains("debttoken"))
}

/// The two sides of a pair: `token0` and `token1`, `tokenA` and `tokenB`, `tokenIn` and `tokenOut`.
fn are_sides([a, b]: [Name; 2]) -> bool {
    [("0", "1"), ("A", "B"), ("X", "Y"), ("In", "Out")].iter().any(|(first, second)| a.strip_suffix(first).is_some_and(|stem| b.strip_suffix(second) == Some(stem)))
}

/// Whether one name extends the other, as `auctionRewardToken` does `rewardToken`. The `coins` of
/// a Curve pool are pegged by design.
fn are_akin(names: [Name; 2]) -> bool {
    let stem = |name: Name| ["_", "token", "address", "addr", "contract"].iter().fold(name.to_lowercase(), |name, word| name.replace(word, ""));
    let [first, second] = names.map(stem);
    let is_within = |short: &str, long: &str| short.len() >= 3 && long.contains(short) && !long.ends_with(|c: char| c.is_ascii_digit());
    // `alToken` is derived from `token`.
    let is_derived = |plain: &str, other: Name| plain.is_empty() && other.trim_matches('_').to_lowercase().strip_suffix("token").is_some_and(|prefix| prefix.len() <= 2);
    match names[0] == names[1] {
        true => names[0] == "coins",
        false => is_within(&first, &second) || is_within(&second, &first) || is_derived(&first, names[1]) || is_derived(&second, names[0]),
    }
}
