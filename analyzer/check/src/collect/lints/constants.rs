//! Finds a scale that is written with the wrong number of digits.

use sctype_declare::{Formula, Scale};
use sctype_ir::{Constant, VariableId};
use sctype_lexicon::{Quantity, Tag};
use sctype_syntax::ast::BinaryOp;

use super::*;

impl Collector<'_, '_> {
    pub(in crate::collect) fn lint_scales(&mut self, op: BinaryOp, operands: [&Use; 2], span: Span) {
        for side in (0..2).filter(|side| operands[1 - side].value.is_typed) {
            let (factor, divides) = (operands[side], op == BinaryOp::Div && side == 1);
            let kind = match self.constant_of(&factor.value) {
                Some(id) if factor.value.is_typed => self.misscaled_whole(id, side),
                Some(id) if factor.value.role != literal::Role::Count => {
                    let variable = &self.program[id];
                    let (file, written) =
                        (variable.home.file, variable.ast.initializer.as_ref().map(|it| it.span));
                    let lint = written.and_then(|it| self.tenfold(&factor.value, file, it, side));
                    self.out
                        .tenfold_multipliers
                        .extend(written.filter(|_| lint.is_some() && !divides).map(|it| (file, it)));
                    lint
                }
                _ => self.tenfold(&factor.value, self.frame.file, factor.span, side),
            };
            if let Some(kind) = kind.filter(|_| self.in_project()) {
                let site =
                    self.site(SiteKind::Operator(op), span, operands.map(|operand| Some(operand.span)));
                return self.lint(site, kind);
            }
        }
    }

    /// The named constant that a value is, and was not only worked out from.
    fn constant_of(&self, value: &Value) -> Option<VariableId> {
        value.constant.filter(|&id| match self.out.terms[value.term] {
            Term::Field(_, name) => name == self.program[id].name,
            _ => self.out.terms.as_constant(value.term) == self.program[id].constant.as_ref(),
        })
    }

    /// `10e18`, where `10 ** 18` was meant.
    fn tenfold(&self, value: &Value, file: FileId, written: Span, side: usize) -> Option<LintKind> {
        let digits = self.out.terms.as_constant(value.term).and_then(power_of_ten)?;
        let text = &self.program.sources.file(file).text.as_bytes()[written.start as usize..];
        (matches!(digits, 7 | 9 | 10 | 19 | 28) && matches!(text, [b'1', b'0', b'e' | b'E', ..]))
            .then_some(LintKind::Tenfold { side, digits, written: (file, written) })
    }

    /// A constant that is named as the whole and declared a fraction must be one at its declared scale.
    fn misscaled_whole(&mut self, id: VariableId, side: usize) -> Option<LintKind> {
        let digits = self.program[id].constant.as_ref().and_then(power_of_ten)?;
        let ids = self.annotations.of_state(self.program, self.frame.context.contract, id);
        let (annotation, declared) = ids.into_iter().find_map(|id| {
            let quantity = self.annotations.quantity(id)?;
            let (Scale::Whole(factor) | Scale::Raw(factor)) = &quantity.scale else { return None };
            let is_fixed = quantity.unit.as_ref()?.is_empty() && !id.is_comment;
            is_fixed.then(|| fixed_digits(factor)).flatten().map(|digits| (id, digits))
        })?;
        let reading = self.subjects.reading(self.program[id].name);
        // `ONE_PERCENT` is a part of the whole, and `BASE_MULTIPLIER` any multiple of it.
        let is_whole = match reading.is(Quantity::Fraction) {
            true => reading.tags.has(Tag::Scale) && digits > declared,
            false => reading.tags.has(Tag::One),
        };
        (is_whole && declared > 0 && digits != declared).then_some(LintKind::MisscaledWhole {
            side,
            digits,
            declared,
            annotation,
        })
    }
}

fn fixed_digits(factor: &Formula) -> Option<i32> {
    fixed_value(factor).as_ref().and_then(power_of_ten)
}

fn fixed_value(formula: &Formula) -> Option<Constant> {
    match formula {
        Formula::Number(value) => Some(Constant { value: value.clone().into(), seconds: 0 }),
        Formula::Binary(left, op, right) => fixed_value(left)?.apply(*op, &fixed_value(right)?),
        _ => None,
    }
}
