//! Follows an operand back to the formula that computed it, and says what that formula is made of.

use sctype_findings::{Label, Place};
use sctype_ir::{Op, Operand, ValueId};
use sctype_slice::Definition;
use sctype_syntax::ast::{BinaryOp, Span};

use super::{
    case::Case,
    formula::ingredients,
    scene::Scene,
    statement::{listed, shortened},
};
use crate::{constraints::*, solve::Description};

/// A longer list is harder to follow than the formula.
const MAX_INGREDIENTS: usize = 4;
/// How many renamings and branches are followed.
const MAX_STEPS: usize = 10;

/// An expression, with the last assignment that it passed through on its way to the finding.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub formula: Operand,
    pub assignment: Option<ValueId>,
}

impl Case<'_, '_> {
    pub fn origin(&self, side: usize) -> Option<Origin> {
        let (scene, operand) = (self.scene?, self.operand(side)?);
        let mut origin = Origin { formula: operand, assignment: None };
        for _ in 0..MAX_STEPS {
            let value = origin.formula.value;
            origin.formula = match scene.flow.definition(value) {
                Definition::Op(&Op::Bind(_, source)) => {
                    origin.assignment = Some(value);
                    source
                }
                // `x = x - fee` keeps the type that `x` had.
                Definition::Op(&Op::Binary(BinaryOp::Add | BinaryOp::Sub, left, _))
                    if matches!(scene.flow.definition(left.value), Definition::Op(Op::Bind(..)))
                        && origin
                            .assignment
                            .is_some_and(|id| scene.seen(id).name == scene.seen(left.value).name) =>
                {
                    left
                }
                Definition::Phi(_, phi) if let Some(arm) = self.arm_like(scene, value, phi.arms) => arm,
                Definition::Input if let Some(turn) = turn_of(scene, value) => turn,
                _ => break,
            };
        }
        Some(origin)
    }

    /// The arm that gives a φ node its type: one that runs, and that computes something if any does.
    fn arm_like(&self, scene: &Scene, phi: ValueId, arms: [Operand; 2]) -> Option<Operand> {
        let has_type = |arm: &Operand| {
            let seen = scene.seen(arm.value);
            self.constraints.terms.as_constant(seen.term).is_none()
                && self.phrase(&seen.ty) == self.phrase(&scene.seen(phi).ty)
        };
        let is_input = |arm: &Operand| matches!(scene.flow.definition(arm.value), Definition::Input);
        arms.into_iter().filter(has_type).min_by_key(is_input)
    }

    /// Where a side that is a variable gets its value.
    pub fn assignment(&self, side: usize) -> Option<(Span, Label)> {
        let (scene, id) = (self.scene?, self.origin(side)?.assignment?);
        let (seen, span) = (scene.seen(id), scene.flow.span(id)?);
        let verb = if self.is_computed(side) { "is computed" } else { "gets its value" };
        let phrase = self.phrase(&seen.ty).map(|phrase| format!(", as {phrase}"));
        let message = format!("`{}` {verb} here{}", seen.name, phrase.unwrap_or_default());
        Some((span, Label { place: Place::Source(self.site.file, span), message }))
    }

    /// Whether a power of ten is among the factors of a side.
    pub fn is_rescaled(&self, side: usize) -> bool {
        let Some(scene) = self.scene else { return false };
        let (terms, parts) = (&self.constraints.terms, self.parts(side));
        let is_power = |part: &Operand| {
            let term = scene.seen(part.value).term;
            terms
                .as_constant(term)
                .and_then(crate::constraints::power_of_ten)
                .is_some_and(|digits| digits > 0)
                || matches!(terms[term], Term::Binary(BinaryOp::Pow, ..))
        };
        parts.len() > 1 && parts.iter().any(is_power)
    }

    /// The type of each factor of a side, from which a reader can work out its type.
    pub fn derivation(&self, side: usize) -> Option<String> {
        let (scene, origin) = (self.scene?, self.origin(side)?);
        let parts = self.parts(side);
        let mut facts = Vec::new();
        for fact in parts
            .iter()
            .filter(|part| Some(part.value) != origin.assignment)
            .filter_map(|&part| self.fact(scene, part))
        {
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        let place = match origin.assignment {
            Some(id) => format!("in the formula of `{}`", scene.seen(id).name),
            None if side == 0 => format!("in {}", self.subject(0)),
            None => "in this formula".to_owned(),
        };
        (parts.len() > 1 && (1..=MAX_INGREDIENTS).contains(&facts.len()))
            .then(|| format!("{place}, {}", listed(&facts)))
    }

    /// The parameters that hold a disputed token under another name.
    pub fn aliases(&self) -> impl Iterator<Item = String> {
        let scene = self.scene.filter(|_| !self.view.is_coarse());
        let count = scene.map_or(0, |scene| self.explainer.program[scene.function].parameters.len());
        scene.into_iter().flat_map(move |scene| scene.values().take(count)).filter_map(|(_, seen)| {
            let token = self
                .disputed()
                .find(|&token| Some(token) == seen.address && self.name(token) != seen.name)?;
            Some(format!("in this call, `{}` is {}", seen.name, self.token(token)))
        })
    }

    /// Whether a standard or a declaration gives this scale. An odd one that is only inferred may
    /// come from another slip.
    fn is_stated(&self, ty: &Description) -> bool {
        self.others().any(|(constraint, _, other)| constraint.basis < Basis::Code && other.scale == ty.scale)
    }

    /// Whether a side is a product, and not just a value that is read or returned.
    pub fn is_computed(&self, side: usize) -> bool {
        self.parts(side).len() > 1
    }

    fn parts(&self, side: usize) -> Vec<Operand> {
        let origin = self.scene.zip(self.origin(side));
        origin.map(|(scene, origin)| ingredients(&scene.flow, origin.formula)).unwrap_or_default()
    }

    fn fact(&self, scene: &Scene, part: Operand) -> Option<String> {
        let (seen, text) = (scene.seen(part.value), self.explainer.text(self.site.file, part.span));
        let is_spelled_out = text.trim_start_matches('(').starts_with(|first: char| first.is_ascii_digit());
        let phrase = match self.constraints.terms.as_constant(seen.term) {
            None if matches!(self.constraints.terms[seen.term], Term::Binary(BinaryOp::Pow, ..))
                && !text.contains("decimals()") =>
            {
                let [above, below] = self.fraction(&self.scale_of(&seen.ty));
                Some(above.join(" × ")).filter(|power| {
                    !self.view.is_unit()
                        && self.scale_of(&seen.ty).is_certain()
                        && below.is_empty()
                        && !power.is_empty()
                })?
            }
            _ if is_spelled_out => return None,
            Some(_) if self.view.is_unit() => return None,
            Some(constant) => super::scale::power_of_ten(crate::constraints::power_of_ten(constant)?.into()),
            None if self.view.is_unit() || self.is_stated(&seen.ty) => {
                self.phrase(&seen.ty).or_else(|| self.in_full(&seen.ty))?
            }
            None => self.phrase(&seen.ty)?,
        };
        Some(format!("`{}` is {phrase}", shortened(&text)))
    }
}

/// The first assignment that a loop makes to its variable.
fn turn_of(scene: &Scene, variable: ValueId) -> Option<Operand> {
    let mut turn = None;
    scene.flow.body.walk(&mut |instruction| {
        let sctype_ir::Instruction::Loop(repeat) = instruction else { return };
        let Some(carried) = repeat.variables.iter().find(|carried| carried.after == variable) else { return };
        let is_assignment = |id: ValueId| {
            matches!(scene.flow.definition(id), Definition::Op(Op::Bind(name, _)) if *name == carried.name)
                && id.0 > carried.after.0
        };
        let first = scene.values().map(|value| value.0).find(|&id| is_assignment(id));
        turn = first.and_then(|value| Some(Operand { value, span: scene.flow.span(value)? }));
    });
    turn
}
