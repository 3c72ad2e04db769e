//! Finds the fewest edits that would settle the conflicts of a view.
//!
//! Each dependent constraint is a parity check on the sites of its core, as in an error-correcting code.
//! An edit at a site changes every check that runs through it. So the likeliest site lies on many failing
//! checks and few passing ones, and the sites that lie on the very same checks cannot be told apart by
//! types: those are the *suspects*. They are the same whichever cores elimination happened to find.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_ir::{FunctionId, Program};
use sctype_lexicon::{Lexicon, Tag};
use sctype_syntax::{
    Role,
    ast::{BinaryOp, Mutability},
};
use sctype_units::{Exponent, Form};

use super::{Sign, Triage, reading::Clash, twins::Twins};
use crate::{
    constraints::*,
    solve::{Core, Step, System, View},
};

/// What a check counts for. One that rests on an expectation counts for less than one within the code.
const CODE_CHECK: i32 = 20;
const EXPECTED_CHECK: i32 = 12;
/// The most that a step gets apart from its checks.
const GREATEST_PRIOR: i32 = 21;

/// The checks of one view.
#[derive(Default)]
pub(super) struct Tally {
    /// The sites on some check that passes.
    pub agreeing: FxHashSet<SiteId>,
    /// For each original site, what the checks that agree through it count for, and the last of them.
    agreements: FxHashMap<SiteId, (i32, SiteId)>,
    /// The sites that each check with a twin has been counted for.
    counted: FxHashSet<(SiteId, SiteId)>,
    pub clashes: Vec<Clash>,
}

/// The conflicts that one edit would settle.
pub(super) struct Cause {
    pub view: View,
    /// The plainest: one within the code if there is any, and with the shortest core.
    pub clash: Clash,
    pub culprit: SiteId,
    pub step: Step,
    /// The left side of the culprit less its right, and those sides, as the rest of the program has them.
    pub residual: Form,
    pub sides: [Form; 2],
    /// The steps of the core that could be wrong in its place, itself among them.
    pub suspects: Vec<Step>,
    pub contradictions: usize,
    pub is_supported: bool,
    /// Whether it is the dependent constraint of all its conflicts, and so gave nothing a type.
    pub is_last: bool,
    /// Whether the code conflicts here with no help from expectations.
    pub is_within_code: bool,
    pub escapes_loop: bool,
}

impl Tally {
    pub fn agree(&mut self, core: &Core, constraints: &Constraints, twins: &Twins) {
        let (weight, mut groups) = (weight(core, constraints), core.net_groups());
        self.agreeing.extend(groups.iter().map(|it| it.0));
        let has_twin = groups.iter().any(|it| twins.has_twin(it.0));
        if has_twin {
            let count = groups.len();
            groups.iter_mut().for_each(|it| it.0 = twins.original(it.0));
            groups.sort_unstable_by_key(|it| it.0);
            groups.dedup_by_key(|it| it.0);
            // That code agrees with its own copy bears nothing out.
            if groups.len() < count {
                return;
            }
        }
        let Some(&(check, _)) = groups.last() else { return };
        for (site, _) in groups.into_iter().filter(|it| !has_twin || self.counted.insert((check, it.0))) {
            // The same check comes up once for each caller, and those are neighbours.
            let (total, last) = self.agreements.entry(site).or_insert((weight, check));
            *total += if std::mem::replace(last, check) == check { 0 } else { weight };
        }
    }

    pub fn support(&self, site: SiteId) -> i32 {
        self.agreements.get(&site).map_or(0, |agreements| agreements.0)
    }
}

fn weight(core: &Core, constraints: &Constraints) -> i32 {
    if core.has_expectation(constraints) { EXPECTED_CHECK } else { CODE_CHECK }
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

/// A residual without the particular tokens and ranges that one check happened to meet.
fn size(residual: &Form, view: View, constraints: &Constraints) -> Form {
    const USUAL_DIGITS: i32 = 18;
    let parts =
        residual.terms().iter().filter_map(|&(symbol, power)| match constraints.symbols.as_atom(symbol) {
            _ if view != View::Scale && view != View::Dimension => None,
            Some(Atom::Decimals(_)) => Some((Symbols::AMOUNT, power)),
            Some(Atom::Literal(bounds)) if bounds.usual != 0 => {
                Some((Symbols::TEN, power * Exponent::whole(USUAL_DIGITS)))
            }
            Some(Atom::Literal(_)) => None,
            _ => Some((symbol, power)),
        });
    parts.collect()
}

impl Triage<'_, '_> {
    /// Takes the clashes out of the tally. Culprits that are `late` were blamed in an earlier round.
    pub(super) fn blame(
        &mut self,
        system: &mut System,
        tally: &mut Tally,
        late: &FxHashSet<SiteId>,
    ) -> Vec<Cause> {
        let mut clashes = std::mem::take(&mut tally.clashes);
        // One that declared decimals make certain is plainer than one that some decimals would settle.
        clashes.sort_by_cached_key(|Clash { core, residual, .. }| {
            let is_certain =
                system.view == View::Scale && self.effects.decides(system.view, residual, self.constraints());
            (-weight(core, self.constraints()), !is_certain, core.steps().len())
        });
        let nets = Vec::from_iter(clashes.iter().map(|clash| clash.core.net_groups()));
        let mut through = FxHashMap::<SiteId, Vec<usize>>::default();
        for (index, net) in nets.iter().enumerate() {
            net.iter().for_each(|&(site, _)| through.entry(site).or_default().push(index));
        }
        let constraints = self.constraints();
        let original = |site| self.twins.original(site);
        let check = |clash: &Clash| clash.core.dependent().group.map(original);
        let (mut against, mut counted) = (FxHashMap::<_, i32>::default(), FxHashSet::default());
        for (clash, net) in clashes.iter().zip(&nets).rev() {
            for site in net.iter().map(|it| original(it.0)).filter(|&it| counted.insert((it, check(clash)))) {
                *against.entry(site).or_default() += weight(&clash.core, constraints);
            }
        }
        let support = |site| tally.support(original(site));
        let gain = |site| against[&original(site)] - support(site);

        // One edit settles only the checks that ask the same of it.
        let edits =
            Vec::from_iter(clashes.iter().map(|clash| size(&clash.residual, system.view, constraints)));
        let (mut settled, mut counted) = (FxHashMap::<_, i32>::default(), FxHashSet::default());
        for ((clash, net), edit) in clashes.iter().zip(&nets).zip(&edits) {
            for &(site, multiple) in net {
                let key = (original(site), edit.times(Exponent::ONE / multiple));
                if counted.insert((key.clone(), check(clash))) {
                    *settled.entry(key).or_default() += weight(&clash.core, constraints);
                }
            }
        }

        let mut accused =
            Vec::from_iter(clashes.iter().zip(&nets).enumerate().filter_map(|(index, (clash, net))| {
                let mut best = i32::MIN;
                let scored = clash.core.steps().iter().rev().filter_map(|&step| {
                    let &(site, multiple) = net.iter().find(|it| Some(it.0) == step.group)?;
                    // Weighing a step reads the whole core, and most steps have too much support to win.
                    if gain(site) + GREATEST_PRIOR < best {
                        return None;
                    }
                    let prior = self.prior(system, clash, step)?;
                    let gain = settled[&(original(site), edits[index].times(Exponent::ONE / multiple))]
                        * self.readiness(system, clash, step)
                        / 100
                        - support(site);
                    best = best.max(gain + prior);
                    Some((gain + prior + 5 * i32::from(late.contains(&site)), self.position(step), step))
                });
                scored.max_by_key(|it| (it.0, it.1)).map(|(score, _, step)| (score, index, step))
            }));
        accused.sort_by_key(|&(score, index, _)| (std::cmp::Reverse(score), index));

        let (mut clashes, mut causes) = (Vec::from_iter(clashes.into_iter().map(Some)), Vec::new());
        for (_, index, step) in accused {
            let Some(culprit) = step.group.filter(|_| clashes[index].is_some()) else { continue };
            let mut settled = through[&culprit].iter().filter_map(|&at| Some((at, clashes[at].take()?)));
            let Some((index, clash)) = settled.next() else { continue };
            let mut checks = FxHashSet::from_iter(settled.map(|other| other.1.core.dependent().group));
            checks.insert(clash.core.dependent().group);
            let step =
                clash.core.steps().iter().copied().rfind(|it| it.group == Some(culprit)).unwrap_or(step);
            let is_suspect = |step: &Step| {
                step.group.is_none_or(|site| through.contains_key(&site) && gain(site) >= gain(culprit))
            };
            let suspects = Vec::from_iter(clash.core.steps().iter().copied().filter(is_suspect));
            let net = nets[index].iter().find(|it| it.0 == culprit).map_or(Exponent::ONE, |it| it.1);
            let sign = if self.groups.is_reversed(step.constraint) { -Exponent::ONE } else { Exponent::ONE };
            let residual = clash.residual.times(sign / net);
            causes.push(Cause {
                view: system.view,
                sides: self.sides(system, step, &residual),
                is_last: checks.iter().all(|&check| check == Some(culprit)),
                is_within_code: weight(&clash.core, self.constraints()) == CODE_CHECK,
                contradictions: FxHashSet::from_iter(checks.iter().map(|it| it.map(original))).len(),
                is_supported: support(culprit) > 0,
                escapes_loop: false,
                clash,
                culprit,
                step,
                residual,
                suspects,
            });
        }
        causes
    }

    /// Where the culprit was believed, the side that got its type from it is put right by the residual.
    fn sides(&self, system: &mut System, culprit: Step, residual: &Form) -> [Form; 2] {
        let Constraint { left, right, .. } = self.constraints().get(culprit.constraint);
        let (left, right) = (system.resolve(left), system.explained(right));
        let rows = system.solver.explain(&right);
        match rows.iter().any(|&(row, _)| system.rows[row as usize].constraint == culprit.constraint) {
            _ if left != right.form => [left, right.form],
            true => [left.clone(), &left - residual],
            false => [&right.form + residual, right.form],
        }
    }

    /// Breaks a tie. A value that is handed down through several calls was wrong when first handed over;
    /// otherwise the later step is where two types meet.
    fn position(&self, step: Step) -> i64 {
        let is_argument = matches!(self.site_of(step.constraint).kind, SiteKind::Argument { .. });
        i64::from(step.constraint) * if is_argument { -1 } else { 1 }
    }

    /// How readily a reader would see this step as the slip, if it can be one. Standards, declarations and
    /// dependencies are never blamed.
    fn prior(&self, system: &System, clash: &Clash, step: Step) -> Option<i32> {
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
    fn readiness(&self, system: &System, clash: &Clash, step: Step) -> i32 {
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
