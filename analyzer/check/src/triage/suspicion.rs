//! How likely each step of a conflict is to be the slip, apart from the checks that run through it.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_ir::{FunctionId, Program};
use sctype_lexicon::{Lexicon, Tag};
use sctype_syntax::{
    Role,
    ast::{BinaryOp, Mutability},
};
use sctype_units::{Exponent, Form};

use super::{Sign, Triage, reading::Clash};
use crate::{
    constraints::*,
    solve::{Core, Step, System, View},
};

/// The most that a step gets apart from its checks.
pub(super) const GREATEST_PRIOR: i32 = 21;

impl Triage<'_, '_> {
    /// How readily a reader would see this step as the slip, if it can be one. Standards, declarations and
    /// dependencies are never blamed.
    pub(super) fn prior(&self, system: &System, clash: &Clash, step: Step) -> Option<i32> {
        use SiteKind::*;
        let (constraints, view, core) = (self.constraints(), system.view, &clash.core);
        let (constraint, site) = (constraints.get(step.constraint), self.site_of(step.constraint));
        let is_first_mint = constraint.is_first_deposit && site.kind == Join;
        if matches!(constraint.basis, Basis::Declared | Basis::Suggested)
            || is_first_mint
            || constraint.expectation() == Some(Expectation::OwnDecimals)
            || self.program.sources.file(site.file).role == Role::Support
        {
            return None;
        }
        let others = || core.stated(constraints).map(|other| (other, constraints.sites[other.site].kind));
        let is_given = |side: &Form| is_given(core, side, constraints);
        let is_declared =
            || others().any(|(other, _)| other.basis == Basis::Declared && other.right == constraint.left);
        let is_formula = system.project(&constraint.right).terms().len() > 1;
        let is_stored = |side: &Form| constraints.family(side).is_some();
        // `x - x * fee / 10000` agrees with itself.
        let is_part_of_itself = is_formula
            && constraint.left.has_variables()
            && constraint.left.symbols().all(|it| !constraint.right.coefficient(it).is_zero());
        let naturalness = match site.kind {
            Promise | Signature | Call => return None,
            Name(..) | Comment(_) if clash.signs.has(Sign::Operands) => return None,
            Name(..) | Comment(_) | Rate(_) => -2,
            _ if constraint.basis == Basis::Defining => 0,
            Annotation { .. } if core.joins_comments(constraints) => 5,
            Annotation { .. } => 8,
            // A declared parameter says exactly which argument is wrong.
            Argument { .. } if is_declared() => 7,
            // A helper that only relates its parameters is as right as what it is given.
            Operator(_) if is_given(&constraint.left) && is_given(&constraint.right) => 1,
            Join | Store | Modelled { .. } if is_given(&constraint.right) => 1,
            // The arm that leaves a value as it was cannot have misscaled it.
            Join if constraint.is_parameter && !view.is_unit() => 2,
            // What leaves the contract in the wrong token is the harm, wherever it was booked.
            Modelled { .. } if view == View::Token => 6,
            // `1e18 - rate` tells the scale of a rate, and leaves little room for a slip.
            Operator(BinaryOp::Sub) if constraint.expectation().is_some() && !is_formula => 2,
            Operator(_) if constraints.accumulates(step.constraint) => 2,

            // A running total takes its scale from what is added to it.
            Operator(BinaryOp::Add)
                if is_stored(&constraint.left)
                    && !is_formula
                    && view == View::Scale
                    && !is_about_decimals(clash) =>
            {
                2
            }
            Operator(BinaryOp::Sub) if is_part_of_itself => 3,
            Carry(false) if others().any(|(other, _)| other.squares(&constraint.left)) => 7,
            ShiftCount => 7,
            Operator(_) => 6,
            Store | Modelled { .. } | Carry(true) => 5,
            Join | Fulfilment | LibraryResult => 4,
            // What an implementation gives back is its own choice, unlike what it is given.
            Interface(_) if constraint.is_result => 9,
            Definition(_) | Denominator | Interface(_) => 3,
            Argument { .. } => 2 - i32::from(is_stored(&constraint.right)),
            Carry(false) | Key => 1,
            Result { .. } => -1,
        };
        // Slips are made in formulas, but less often in one that many calls rely on.
        let function = site.function.map(|id| self.program[id].ast);
        let is_helper =
            constraint.caller.is_some() && function.is_some_and(|it| it.mutability == Mutability::Pure);
        // A scale is more often left out than put in by mistake.
        let digits = [&constraint.right, &clash.residual].map(|it| it.coefficient(Symbols::TEN).abs());
        let is_scaled = view == View::Scale && !digits[0].is_zero() && digits[0] == digits[1];
        // Most often it is left out of a product, or a quotient, that has no constant at all.
        let scales = system.project(&constraint.right);
        let is_bare = view == View::Scale
            && constraint.basis == Basis::Code
            && !site.function.is_some_and(|id| self.generic.contains(&id))
            && scales.terms().len() > 1
            && constraint.right.symbols().all(|it| {
                it.is_variable() || matches!(constraints.symbols.as_atom(it), Some(Atom::Token(_)))
            })
            && scales.degree() != Exponent::ONE
            && !(is_helper && scales.degree().is_zero());
        // A length of time is more often left undivided than left out.
        let is_timed = is_formula
            && clash.signs.slip() == Sign::TimeFactor
            && !constraint.right.coefficient(Symbols::SECONDS).is_zero();
        Some(
            naturalness + 5 * i32::from(is_bare || is_timed) + 2 * i32::from(is_formula && !is_helper)
                - 4 * i32::from(is_scaled),
        )
    }

    /// How much a conflict counts against this step, in percent. Code that many calls rely on, or that takes
    /// care over decimals, lies on many failing checks because it is right and they are wrong.
    pub(super) fn readiness(&self, system: &System, clash: &Clash, step: Step) -> i32 {
        let constraints = self.constraints();
        let (constraint, site) = (constraints.get(step.constraint), self.site_of(step.constraint));
        let mut rescalings =
            clash.core.stated(constraints).filter(|it| it.basis == Basis::Code && constraints.rescales(it));
        let is_alone =
            clash.core.stated(constraints).all(|it| it.entry == constraint.entry || it.basis != Basis::Code);
        match constraint.caller {
            _ if constraint.basis == Basis::Defining => 0,
            Some(_) if site.function.is_some_and(|id| self.generic.contains(&id)) => 0,
            Some(_) if constraints.guards[constraint.guard].influence == Influence::Digits => 20,
            // A wrapper of a transfer pays what it is given.
            Some(_)
                if matches!(site.kind, SiteKind::Modelled { .. })
                    && is_given(&clash.core, &constraint.right, constraints) =>
            {
                20
            }
            Some(_)
                if rescalings.clone().any(|it| it.caller == constraint.caller)
                    && self.converts_argument(site) =>
            {
                20
            }
            _ if !is_alone
                && clash.signs.slip() == Sign::RawForRescaled
                && rescalings.any(|it| {
                    it.entry == constraint.entry && rescales_token(&clash.core, it, constraints)
                }) =>
            {
                40
            }
            _ if !is_alone && self.takes_in(system, clash, constraint.entry) => 50,
            _ => 100,
        }
    }

    /// What a call both moves and adds to the books gives the books their type. It needs no formula, unless
    /// decimals are at stake: then a formula shows what was meant, and the lack of one may be the slip.
    fn takes_in(&self, system: &System, clash: &Clash, entry: u32) -> bool {
        let constraints = self.constraints();
        let own = clash.core.stated(constraints).filter(|it| it.entry == entry && it.expectation().is_none());
        let has = |test: fn(SiteKind) -> bool| own.clone().any(|it| test(constraints.sites[it.site].kind));
        let has_formula = own.clone().any(|it| system.project(&it.right).terms().len() > 1);
        has(|kind| kind == SiteKind::Operator(BinaryOp::Add))
            && has_formula == is_about_decimals(clash)
            && (has(|kind| matches!(kind, SiteKind::Modelled { .. }))
                || !has_formula && !system.view.is_unit())
    }

    fn converts_argument(&self, site: &Site) -> bool {
        site.function.map(|id| &self.program[id]).is_some_and(|it| {
            it.ast.mutability <= Mutability::View
                && it.parameters.iter().any(|ty| self.program.is_numeric(ty))
        })
    }
}

pub(super) fn generic_functions(
    program: &Program,
    lexicon: &Lexicon,
    constraints: &Constraints,
) -> FxHashSet<FunctionId> {
    const MANY_CALLS: usize = 6;
    let mut callers = FxHashMap::<_, FxHashSet<_>>::default();
    for of_call in constraints.list.chunk_by(|a, b| a.caller == b.caller) {
        if let (Some(function), Some(caller)) =
            (constraints.sites[of_call[0].site].function, of_call[0].caller)
        {
            callers.entry(function).or_default().insert(caller);
        }
    }
    callers.retain(|&id, callers| {
        program[id].ast.mutability == Mutability::Pure
            && (callers.len() >= MANY_CALLS || lexicon.tags(&program[id].ast.name).has(Tag::Arithmetic))
    });
    callers.into_keys().collect()
}

/// Whether a side is a parameter whose argument the core passes.
fn is_given(core: &Core, side: &Form, constraints: &Constraints) -> bool {
    core.stated(constraints)
        .any(|it| it.left == *side && matches!(constraints.sites[it.site].kind, SiteKind::Argument { .. }))
}

/// Whether a step rescales by a token's decimals, and not only by a feed's.
fn rescales_token(core: &Core, step: &Constraint, constraints: &Constraints) -> bool {
    let is_of_token = |symbol| matches!(constraints.symbols.as_atom(symbol), Some(Atom::Decimals(it)) if !constraints.tokens.feeds.contains(&it));
    let stored = core
        .stated(constraints)
        .filter(|it| it.basis == Basis::Defining && it.right.symbols().any(is_of_token));
    let slots = Vec::from_iter(stored.flat_map(|it| it.left.symbols()));
    step.right.symbols().any(|symbol| is_of_token(symbol) || slots.contains(&symbol))
}

fn is_about_decimals(clash: &Clash) -> bool {
    matches!(
        clash.signs.slip(),
        Sign::RawForRescaled | Sign::RawForNamed | Sign::FixedDecimals | Sign::OtherDecimals
    )
}
