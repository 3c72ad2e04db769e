//! Edits that may settle a finding, the likeliest first. None is shown before it has been re-checked.

mod factor;
mod operand;
mod text;

use sctype_findings::{Repair, Rule};
use sctype_ir::{Callee, Op, Operand};
use sctype_slice::{Definition, Flow};
use sctype_syntax::ast::{BinaryOp, Span};

use super::{Explainer, case::Case, statement::shortened};
use crate::{evidence::*, solve::View};

/// One operand of a product or a quotient.
#[derive(Clone, Copy)]
struct Factor {
    operand: Operand,
    /// 1 above the line, -1 below it.
    sign: f64,
    /// The text to delete to be rid of it, if that leaves an expression.
    removal: Option<Span>,
}

impl Case<'_, '_> {
    pub(super) fn proposals(&self) -> Vec<Repair> {
        if self.conflict.escapes_loop || self.conflict.is_declared || self.operand(1).is_none() {
            return Vec::new();
        }
        let mut proposals = self.other_operands();
        match self.conflict.view {
            View::Scale | View::Decimals => proposals.extend(self.rescalings()),
            View::Token => proposals.extend(self.inversion().into_iter().chain(self.vault_conversion())),
            View::Dimension => proposals.extend(self.other_clock()),
        }
        proposals
    }

    fn repair(&self, message: String, edits: impl IntoIterator<Item = (Span, String)>) -> Repair {
        Repair {
            message,
            edits: edits.into_iter().map(|(span, text)| (self.site.file, span, text)).collect(),
        }
    }

    fn replacement(&self, flow: &Flow, span: Span, text: String) -> Repair {
        let old = self.explainer.text(self.site.file, span);
        let message = format!("replace `{old}` with `{}`", shortened(&text));
        self.repair(message, [(span, text::fitted(flow.text, span, text))])
    }
}

impl Explainer<'_, '_> {
    /// A count of digits that is used as a factor stands for ten to that power.
    pub(super) fn power_for_digits(&self, fault: &Fault) -> Option<Repair> {
        let site = &self.evidence.sites[fault.site];
        let side = fault.labels.iter().position(|label| !label.is_empty())?;
        let (span, other) = (site.operands[side]?, site.operands[1 - side]?);
        let text = &self.program.sources.file(site.file).text;
        let source = |span: Span| text.get(span.start as usize..span.end as usize);
        let power = text::power_of_ten(source(span)?);
        // `10 * decimals` is a slip for `10 ** decimals`.
        let is_slip = source(other)? == "10" && site.kind == SiteKind::Operator(BinaryOp::Mul);
        let span = if is_slip { site.span } else { span };
        let message = format!("replace `{}` with `{}`", self.text(site.file, span), shortened(&power));
        let edits = vec![(site.file, span, text::fitted(text, span, power))];
        (fault.rule == Rule::DecimalsAsAmount).then_some(Repair { message, edits })
    }
}

/// The operands of one product or quotient, however it is spelled.
fn factors(flow: &Flow, whole: Operand) -> Vec<Factor> {
    let factor = |operand, sign, removal| Factor { operand, sign, removal };
    let after = |left: Operand, end| Some(Span { start: left.span.end, end });
    match flow.definition(whole.value) {
        Definition::Op(&Op::Binary(op @ (BinaryOp::Mul | BinaryOp::Div), left, right)) => {
            let sign = if op == BinaryOp::Mul { 1.0 } else { -1.0 };
            let removal = after(left, right.span.end).filter(|&span| !flow.source(span).contains('='));
            vec![factor(left, 1.0, None), factor(right, sign, removal)]
        }
        Definition::Result(call, _) if !matches!(call.callee, Callee::Method { member: Some(_), .. }) => {
            let Some(last) = call.arguments.last() else { return Vec::new() };
            let is_chained = call.arguments[0].span.start == call.span.start;
            let opening = Span {
                end: call.arguments.get(usize::from(is_chained)).unwrap_or(last).span.start,
                ..call.span
            };
            let name =
                flow.source(opening).trim_end().trim_end_matches('(').rsplit('.').next().unwrap_or_default();
            let removal = after(call.arguments[0], call.span.end).filter(|_| is_chained);
            match (name, &call.arguments[..]) {
                ("mul", &[a, b]) => vec![factor(a, 1.0, None), factor(b, 1.0, removal)],
                ("div", &[a, b]) => vec![factor(a, 1.0, None), factor(b, -1.0, removal)],
                (_, &[a, b, c, ..]) if name.starts_with("mulDiv") => {
                    vec![factor(a, 1.0, None), factor(b, 1.0, None), factor(c, -1.0, None)]
                }
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    }
}

/// The expression that a local was last assigned.
fn formula(flow: &Flow, operand: Operand) -> Operand {
    match flow.definition(operand.value) {
        Definition::Op(&Op::Bind(_, source)) => source,
        _ => operand,
    }
}

/// The factors of a local's formula, and those of the products in its numerator.
fn all_factors(flow: &Flow, operand: Operand) -> Vec<Factor> {
    let mut all = factors(flow, formula(flow, operand));
    let mut next = 0;
    while let Some(&factor) = all.get(next) {
        all.extend(factors(flow, factor.operand).into_iter().filter(|_| factor.sign > 0.0));
        next += 1;
    }
    all
}
