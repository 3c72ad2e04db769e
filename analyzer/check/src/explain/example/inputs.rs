//! Chooses inputs that suit their types and lead to the place of the finding.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use sctype_ir::{Op, Operand, Type, ValueId};
use sctype_slice::{Computed, Definition, Exit, Inputs, Stop, Word};
use sctype_syntax::ast::BinaryOp;

use super::number::{Power, product, to_word};
use crate::{
    constraints::*,
    explain::{
        case::Case,
        scale::Choice,
        scene::{Scene, Solved},
    },
};

/// More are too many to check by eye.
const MAX_SHOWN: usize = 5;
/// These two bound the search.
const MAX_EXITS: usize = 24;
const MAX_VARIED: usize = 12;

const TIMESTAMP: u64 = 1_700_000_000;
const BLOCK_NUMBER: u64 = 20_000_000;

/// What an example supposes.
#[derive(Clone, Copy)]
pub struct World {
    pub choice: Choice,
    /// A unit that is worth this many of any other.
    pub dear: Option<(sctype_units::Symbol, u64)>,
    /// Whether the error makes the result too small, so that rounding to zero shows it well.
    pub may_vanish: bool,
}

/// How much of the function is worked through.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Everything,
    /// The locals that the operands are computed from count as inputs.
    OneStep,
    /// The operands themselves do.
    Nothing,
}

struct Trial<'a, 's> {
    case: &'a Case<'a, 's>,
    scene: &'a Scene<'a>,
    world: World,
    reach: Reach,
    operands: &'a [Operand],
    /// Each input that was asked for, with the position of its value among its candidates.
    picks: RefCell<Vec<(TermId, usize)>>,
    candidates: RefCell<FxHashMap<TermId, Vec<Word>>>,
}

impl Case<'_, '_> {
    /// The values of some operands, from inputs with which no test of the function turns away from them.
    pub(super) fn work_out(&self, operands: &[Operand], world: World) -> Option<Vec<Computed>> {
        let scene = self.scene?;
        let exits =
            Some(scene.flow.exits_before(operands.last()?.span)).filter(|exits| exits.len() <= MAX_EXITS)?;
        let mut reaches = [Reach::Everything, Reach::OneStep, Reach::Nothing].into_iter();
        reaches.find_map(|reach| {
            let (picks, candidates) = Default::default();
            Trial { case: self, scene, world, reach, operands, picks, candidates }.search(&exits)
        })
    }

    pub(super) fn power(&self, seen: &Solved, choice: Choice) -> Option<Power> {
        let scale = self.scale_of(&seen.ty);
        Power::new(self.ten(&scale, choice), scale.two)
    }
}

impl Trial<'_, '_> {
    fn evaluate(&self, operand: Operand) -> Result<Computed, Stop> {
        sctype_slice::evaluate(self.case.explainer.program, &self.scene.flow, operand, self)
    }

    /// Changes one input at a time, for as long as that removes an obstacle.
    fn search(&self, exits: &[Exit]) -> Option<Vec<Computed>> {
        let mut obstacles = self.obstacles(exits);
        while obstacles > 0 {
            let picks = self.picks.borrow().clone();
            let changes = picks.iter().enumerate().take(MAX_VARIED).flat_map(|(input, pick)| {
                (0..self.candidates.borrow()[&pick.0].len()).map(move |position| (input, position))
            });
            obstacles = changes.into_iter().find_map(|(input, position)| {
                self.picks.borrow_mut()[input].1 = position;
                let fewer = Some(self.obstacles(exits)).filter(|&left| left < obstacles);
                if fewer.is_none() {
                    self.picks.borrow_mut()[input] = picks[input];
                }
                fewer
            })?;
        }
        let results: Vec<_> =
            self.operands.iter().map(|&operand| self.evaluate(operand).ok()).collect::<Option<_>>()?;
        // An earlier value of a variable would read as the value that it comes to.
        let is_namesake = |input: &(ValueId, Word)| {
            let (input, mut results) =
                (self.scene.seen(input.0), self.operands.iter().map(|it| self.scene.seen(it.value)));
            results.any(|result| result.name == input.name && result.term != input.term)
        };
        let shown = self.case.shown(&results);
        (shown.len() <= MAX_SHOWN && !shown.iter().any(is_namesake)).then_some(results)
    }

    /// A test that cannot be evaluated, such as one on an address, is no obstacle.
    fn obstacles(&self, exits: &[Exit]) -> usize {
        let shows_nothing = |&&operand: &&Operand| match self.evaluate(operand) {
            Ok(result) => result.value.is_zero() && !(result.is_rounded && self.world.may_vanish),
            Err(stop) => stop == Stop::Fails,
        };
        let occurs = |&(value, holds): &(ValueId, bool)| match self
            .evaluate(Operand { value, span: Default::default() })
        {
            Ok(result) => result.value.is_zero() != holds,
            Err(stop) => stop == Stop::Fails,
        };
        self.operands.iter().filter(shows_nothing).count()
            + exits.iter().filter(|exit| exit.iter().all(occurs)).count()
    }

    /// Whether a value could be shown as an input. One that a local takes as it is goes by that local.
    fn is_eligible(&self, id: ValueId) -> bool {
        let (seen, ty) = (self.scene.seen(id), self.scene.flow.body.ty(id));
        let is_digits = seen.name.to_lowercase().contains("decimals") && !seen.name.contains('(')
            || matches!(ty, Type::Int { bits: 8, .. })
            || !seen.ty.dimension.coefficient(Symbols::DIGITS).is_zero();
        let is_shown = match self.scene.flow.definition(id) {
            Definition::Op(Op::Binary(..)) => return self.is_power(id),
            _ => self.scene.is_variable(id) || !seen.is_renamed,
        };
        let is_fixed =
            seen.decimals_of.is_some() || self.case.constraints.terms.as_constant(seen.term).is_some();
        is_shown
            && !seen.name.is_empty()
            && self.case.explainer.program.is_numeric(ty)
            && (is_fixed || !is_digits)
    }

    /// `10 ** digits`, whose value is its scale.
    fn is_power(&self, id: ValueId) -> bool {
        let terms = &self.case.constraints.terms;
        matches!(terms[self.scene.seen(id).term], Term::Binary(BinaryOp::Pow, base, _) if terms.as_small_integer(base) == Some(10))
    }

    /// Values for an input, the most natural first. `earlier` inputs came before it.
    fn candidates(&self, id: ValueId, earlier: usize) -> Option<Vec<Word>> {
        let (case, seen) = (self.case, self.scene.seen(id));
        if let Some(constant) = case.constraints.terms.as_constant(seen.term) {
            // A value that was never reached has the term of zero.
            return to_word(&constant.value).filter(|word| !word.is_zero()).map(|word| vec![word]);
        }
        if let Some(address) = seen.decimals_of {
            return Some(vec![Word::from(u32::try_from(case.decimals(address, self.world.choice)).ok()?)]);
        }
        let scale = case.power(seen, self.world.choice)?;
        if self.is_power(id) {
            return Some(vec![product(&[(10, scale.ten), (2, scale.two)])?])
                .filter(|_| !seen.ty.scale.has_variables());
        }
        // A scale that no one would choose comes from some other slip, and would only puzzle.
        if !matches!(scale.ten, i32::MIN..=18 | 24 | 27 | 36) {
            return None;
        }
        let worth = match self.world.dear {
            Some((unit, worth)) => (worth, -Power::new(seen.ty.unit.coefficient(unit).to_f64(), 0.0)?.ten),
            None => (1, 0),
        };
        let scaled = |thousandths| product(&[(thousandths, 1), (10, scale.ten - 3), (2, scale.two), worth]);
        Some(self.natural(seen, earlier).into_iter().filter_map(scaled).collect::<Vec<_>>())
            .filter(|values| !values.is_empty())
    }

    /// In thousandths of a token, a second and so on.
    fn natural(&self, seen: &Solved, earlier: usize) -> Vec<u64> {
        let wholes = |values: &[u64]| values.iter().map(|value| value * 1000).collect();
        let (dimension, name) = (&seen.ty.dimension, seen.name.to_lowercase());
        let is_named = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let is_moment = is_named(&["block", "time", "last", "start", "deadline"]);
        let is_clock = |symbol| *dimension == sctype_units::Form::of(symbol);
        // Where tokens have a price, the ratio of two amounts must be that price.
        let amount = if self.world.dear.is_some() { 4000 } else { [1000, 4000, 500, 2000, 250][earlier % 5] };
        match name.as_str() {
            "block.timestamp" => wholes(&[TIMESTAMP]),
            "block.number" => wholes(&[BLOCK_NUMBER]),
            _ if is_clock(Symbols::SECONDS) && is_moment => {
                wholes(&[TIMESTAMP - 86_400, TIMESTAMP + 86_400, 86_400, 0])
            }
            _ if is_clock(Symbols::SECONDS) => wholes(&[86_400, 60, TIMESTAMP - 86_400, TIMESTAMP + 86_400]),
            _ if is_clock(Symbols::BLOCKS) => wholes(&[BLOCK_NUMBER - 7_200, BLOCK_NUMBER + 7_200, 7_200, 0]),
            _ if dimension.coefficient(Symbols::AMOUNT).to_f64() > 0.0 => wholes(&[amount, 2, 1_000_000, 0]),
            // The worth of its units sets a price, and a stored power of ten has only its scale.
            _ if self.world.dear.is_some()
                && !seen.ty.unit.is_zero()
                && (!dimension.has_variables() || is_named(&["price"])) =>
            {
                wholes(&[1])
            }
            _ if is_named(&["scal", "precision", "unit"]) => wholes(&[1]),
            _ if is_named(&["fee", "bps", "slippage", "threshold"]) => vec![10, 500, 2_000, 0],
            _ if is_named(&["ratio", "percent"]) => vec![500, 2_000, 10, 0],
            _ if is_named(&["price", "answer"])
                || (!seen.ty.unit.is_zero() && !dimension.has_variables()) =>
            {
                vec![2_000, 500, 2_000_000, 0]
            }
            _ if dimension.has_variables() && !is_named(&["rat", "weight", "factor"]) => {
                wholes(&[amount, 2, 1_000_000, 0])
            }
            _ => vec![500, 2_000, 10, 900, 1_000_000, 0],
        }
    }
}

impl Inputs for Trial<'_, '_> {
    fn value(&self, id: ValueId) -> Option<Word> {
        // Equal terms are equal values.
        let term = Some(self.scene.seen(id).term).filter(|_| self.is_eligible(id))?;
        let pick = self.picks.borrow().iter().find(|pick| pick.0 == term).map(|pick| pick.1);
        if pick.is_none() {
            let candidates = self.candidates(id, self.picks.borrow().len())?;
            self.candidates.borrow_mut().insert(term, candidates);
            self.picks.borrow_mut().push((term, 0));
        }
        Some(self.candidates.borrow()[&term][pick.unwrap_or(0)])
    }

    fn is_given(&self, id: ValueId) -> bool {
        let is_named = matches!(self.scene.flow.definition(id), Definition::Op(Op::Bind(..) | Op::Load(_)));
        let is_constant = self.case.constraints.terms.as_constant(self.scene.seen(id).term).is_some();
        let is_operand = self.operands.iter().any(|operand| operand.value == id);
        match self.reach {
            _ if is_constant => false,
            Reach::Everything => false,
            Reach::OneStep => is_named && !is_operand,
            Reach::Nothing => {
                is_named || (is_operand && matches!(self.scene.flow.definition(id), Definition::Result(..)))
            }
        }
    }

    fn stored(&self, id: ValueId) -> Option<Operand> {
        self.scene.stored.get(&id).copied()
    }
}
