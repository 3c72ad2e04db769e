//! Edits that may settle a finding, the likeliest first. None is shown before it has been re-checked.

mod factor;
mod operand;
mod text;

use sctype_findings::Repair;
use sctype_slice::Flow;
use sctype_syntax::ast::{BinaryOp, Span};

use super::{Explainer, case::Case, statement::shortened};
use crate::{constraints::*, solve::View};

impl Case<'_, '_> {
    pub(super) fn proposals(&self) -> Vec<Repair> {
        if self.conflict.escapes_loop || self.conflict.is_declared || self.operand(1).is_none() {
            return Vec::new();
        }
        let mut proposals = self.other_operands();
        match self.view {
            View::Scale | View::Decimals => proposals.extend(self.rescalings()),
            View::Token | View::Rates | View::Nouns(_) => {
                proposals.extend(self.inversion().into_iter().chain(self.vault_conversion()))
            }
            View::Dimension => proposals.extend(self.other_clock().or_else(|| self.power_for_digits())),
        }
        proposals
    }

    fn power_for_digits(&self) -> Option<Repair> {
        let (scene, operand) = (self.scene?, self.operand(1)?);
        let power = text::power_of_ten(scene.flow.source(operand.span));
        scene.seen(operand.value).decimals_of.map(|_| self.replacement(&scene.flow, operand.span, power))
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
    pub(super) fn power_for_digits(&self, lint: &Lint) -> Option<Repair> {
        let site = &self.constraints.sites[lint.site];
        let LintKind::DigitsAsFactor { side, .. } = lint.kind else { return None };
        let (span, other) = (site.operands[side]?, site.operands[1 - side]?);
        let text = &self.program.sources.file(site.file).text;
        let source = |span: Span| text.get(span.start as usize..span.end as usize);
        let power = text::power_of_ten(source(span)?);
        // `10 * decimals` is a slip for `10 ** decimals`.
        let is_slip = source(other)? == "10" && site.kind == SiteKind::Operator(BinaryOp::Mul);
        let span = if is_slip { site.span } else { span };
        let message = format!("replace `{}` with `{}`", self.text(site.file, span), shortened(&power));
        let edits = vec![(site.file, span, text::fitted(text, span, power))];
        Some(Repair { message, edits })
    }
}
