//! Settles a conflict of scales with one factor: removed, exchanged or added.

use sctype_findings::Repair;
use sctype_ir::{Call, Callee, Op, Operand, Type};
use sctype_slice::{Definition, Flow};
use sctype_syntax::ast::{BinaryOp, Mutability};

use super::text;
use crate::{
    constraints::*,
    explain::{
        case::Case,
        formula::{Factor, all_factors, factors, formula},
        scale::{Choice, Scale},
        statement::is_visible,
    },
};

impl Case<'_, '_> {
    pub(super) fn rescalings(&self) -> Vec<Repair> {
        let gap = self.scale(&self.excess);
        // A gap of two fixed-point scales is two slips, and one factor would only hide the other.
        let Some(scene) = self.scene.filter(|_| gap.is_certain() && gap.ten.abs() < 36.0) else {
            return Vec::new();
        };
        // The right side has the gap too much, and the left too little.
        let sides = [(1, -1.0), (0, 1.0)].map(|(side, sign)| Some((self.operand(side)?, times(&gap, sign))));
        let sides: Vec<_> = sides.into_iter().flatten().collect();
        let changed = sides.iter().flat_map(|(operand, by)| {
            all_factors(&scene.flow, *operand)
                .into_iter()
                .filter_map(|factor| self.changed(&scene.flow, factor, by))
        });
        changed
            .chain(sides.iter().filter_map(|(operand, by)| self.added(&scene.flow, *operand, by)))
            .collect()
    }

    /// Another power in place of one that the formula already has, or none.
    fn changed(&self, flow: &Flow, factor: Factor, by: &Scale) -> Option<Repair> {
        let seen = self.scene?.seen(factor.operand.value);
        let old = match (self.constraints.terms.as_constant(seen.term), flow.definition(factor.operand.value))
        {
            (Some(constant), _) => {
                Scale { ten: crate::constraints::power_of_ten(constant)?.into(), ..Scale::default() }
            }
            (None, Definition::Op(Op::Binary(BinaryOp::Pow, ..))) => {
                Some(self.scale_of(&seen.ty)).filter(Scale::is_certain)?
            }
            _ => return None,
        };
        let by = times(by, factor.sign);
        let mut new = Scale { ten: old.ten + by.ten, two: old.two + by.two, ..by };
        for &(address, power) in &old.decimals {
            let same = new.decimals.iter().position(|part| {
                part.1 == -power && self.scenes.digits(part.0) == self.scenes.digits(address)
            });
            new.decimals.remove(same?);
        }
        let is_literal = flow.source(factor.operand.span).starts_with(|c: char| c.is_ascii_digit());
        match self.spelled(&new, factor.operand)? {
            [above, below] if above.is_empty() && below.is_empty() => {
                let span = factor.removal?;
                let message = format!("remove `{}`", self.explainer.text(self.site.file, span));
                Some(self.repair(message, [(span, String::new())]))
            }
            // A named constant such as `WAD` says why it is there, which a larger literal would not.
            [_, _] if !is_literal && new.decimals.is_empty() && old.decimals.is_empty() => None,
            [above, below] if above.len() == 1 && below.is_empty() => {
                Some(self.replacement(flow, factor.operand.span, above.concat()))
            }
            _ => None,
        }
    }

    fn added(&self, flow: &Flow, mut operand: Operand, by: &Scale) -> Option<Repair> {
        let [above, below] = self.spelled(by, operand)?;
        // Agreeing with a side that has lost its decimals would only lose this side's too.
        let own = self.scale_of(&self.scene?.seen(operand.value).ty);
        let left = self.ten(&own, Choice::USUAL) + self.ten(by, Choice::USUAL);
        if above.is_empty() && left <= 0.0 && own.two + by.two <= 0.0 {
            return None;
        }
        // Multiplying a quotient would not bring back the digits that its division dropped.
        let parts = factors(flow, formula(flow, operand));
        let is_fixed_point = matches!(
            flow.definition(formula(flow, operand).value),
            Definition::Result(Call { callee: Callee::Static(_) | Callee::Library(..), arguments, .. }, _) if arguments.len() > 1
        );
        if below.is_empty() && parts.is_empty() && is_fixed_point {
            return None;
        }
        if below.is_empty() && parts.iter().any(|part| part.sign < 0.0) {
            operand = parts[0].operand;
        } else if flow.span(operand.value) == Some(operand.span) {
            operand = formula(flow, operand);
        }
        let source = flow.source(operand.span);
        let is_word = matches!(flow.body.ty(operand.value), Type::Int { bits: 256, .. } | Type::Unknown);
        let is_narrowed = sctype_slice::casts(source).any(|ty| matches!(ty, Type::Int { bits: ..256, .. }));
        let is_signed = matches!(flow.body.ty(operand.value), Type::Int { signed: true, .. })
            || source.starts_with("int");
        if !is_word
            || is_narrowed
            || (is_signed && !by.decimals.is_empty())
            || text::is_assigned(flow.text, operand.span)
        {
            return None;
        }
        // Code that chains SafeMath's calls relies on them to catch an overflow.
        let is_chain = text::is_primary(source)
            && [source, flow.source(self.site.span)]
                .iter()
                .any(|code| [".mul(", ".div(", ".add(", ".sub("].iter().any(|call| code.contains(call)));
        let steps = above
            .iter()
            .map(|factor| (factor, "mul", '*'))
            .chain(below.iter().map(|factor| (factor, "div", '/')));
        let steps =
            steps.map(
                |(factor, call, sign)| {
                    if is_chain { format!(".{call}({factor})") } else { format!(" {sign} {factor}") }
                },
            );
        let new = text::as_product(source)? + &steps.collect::<String>();
        let verbs = [("multiply", above), ("divide", below)].into_iter().filter(|verb| !verb.1.is_empty());
        let target = self.explainer.text(self.site.file, operand.span);
        let verbs = verbs.enumerate().map(|(position, (verb, factors))| {
            let object = if position == 0 { format!("`{target}`") } else { "it".to_owned() };
            format!("{verb} {object} by `{}`", factors.join(" * "))
        });
        let message = verbs.collect::<Vec<_>>().join(" and ");
        Some(self.repair(message, [(operand.span, text::fitted(flow.text, operand.span, new))]))
    }

    /// The factors above and below the line, as Solidity that is valid at an operand.
    fn spelled(&self, scale: &Scale, at: Operand) -> Option<[Vec<String>; 2]> {
        let mut parts = Vec::new();
        for &(address, power) in &scale.decimals {
            parts.push((
                text::power_of_ten(&self.decimals_text(address, at)?),
                Some(power).filter(|power| power.abs() == 1.0)?,
            ));
        }
        let (ten, two) = (scale.ten.abs(), scale.two.abs());
        if ten.fract() != 0.0 || two.fract() != 0.0 || ten > 76.0 || two > 255.0 {
            return None;
        }
        let literal = if ten <= 5.0 { 10f64.powf(ten).to_string() } else { format!("1e{ten}") };
        parts.extend([(literal, scale.ten), (format!("2 ** {two}"), scale.two)]);
        Some(
            [1.0, -1.0].map(|sign| {
                parts.iter().filter(|part| part.1 * sign > 0.0).map(|part| part.0.clone()).collect()
            }),
        )
    }

    /// How the function reads the decimals of an address, or could.
    fn decimals_text(&self, address: TermId, at: Operand) -> Option<String> {
        let (scene, program) = (self.scene?, self.explainer.program);
        let function = &program[scene.function];
        let is_usable = |id: sctype_ir::ValueId| {
            let is_parameter = (id.0 as usize) < function.parameters.len();
            is_parameter || scene.flow.span(id).is_some_and(|span| is_visible(function.ast, span, at.span))
        };
        let read = scene.values().rfind(|(id, seen)| seen.decimals_of == Some(address) && is_usable(*id));
        if let Some((_, seen)) = read {
            return Some(seen.name.clone());
        }
        let (name, ty) =
            match (scene.address(address).filter(|&id| is_usable(id)), self.constraints.terms[address]) {
                (Some(id), _) => (scene.seen(id).name.clone(), scene.flow.body.ty(id)),
                (None, Term::Field(_, name)) if self.is_familiar(address) => {
                    (name.to_string(), &program[program.variable_named(function.home.contract?, name)?].ty)
                }
                _ => return None,
            };
        let has_decimals = match ty {
            Type::Contract(id) => program.has_member(*id, "decimals".into()),
            Type::Missing(name) => matches!(
                name.trim_end_matches("Upgradeable"),
                "ERC20" | "IERC20Metadata" | "AggregatorV3Interface"
            ),
            _ => false,
        };
        (has_decimals && function.ast.mutability > Mutability::Pure).then(|| format!("{name}.decimals()"))
    }
}

fn times(scale: &Scale, sign: f64) -> Scale {
    let decimals = scale.decimals.iter().map(|&(address, power)| (address, power * sign)).collect();
    Scale { ten: scale.ten * sign, two: scale.two * sign, decimals, ..Scale::default() }
}
