//! Settles a conflict with another operand, a price turned over, or a vault's own conversion.

use sctype_findings::Repair;
use sctype_ir::{Op, ValueId};
use sctype_slice::Definition;
use sctype_units::Exponent;

use super::text;
use crate::{
    constraints::*,
    explain::{
        case::{Case, Counted},
        scene::Solved,
        statement::is_visible,
    },
    solve::View,
};

impl Case<'_, '_> {
    /// The one variable that has the needed type and a name much like the operand's.
    pub(super) fn other_operands(&self) -> Vec<Repair> {
        [(1, Exponent::ONE), (0, -Exponent::ONE)]
            .into_iter()
            .filter_map(|(side, sign)| self.other_operand(side, sign))
            .collect()
    }

    fn other_operand(&self, side: usize, sign: Exponent) -> Option<Repair> {
        let (scene, operand) = (self.scene?, self.operand(side)?);
        let (function, used) = (&self.explainer.program[scene.function], scene.seen(operand.value));
        if !scene.is_variable(operand.value)
            || scene.flow.source(operand.span) != used.name
            || text::is_assigned(scene.flow.text, operand.span)
        {
            return None;
        }
        let is_variable = |id: ValueId| match scene.flow.definition(id) {
            Definition::Op(Op::Bind(..)) => {
                scene.flow.span(id).is_some_and(|span| is_visible(function.ast, span, operand.span))
            }
            _ => (id.0 as usize) < function.parameters.len(),
        };
        let facet = |seen: &Solved| match self.view {
            View::Dimension => seen.ty.dimension.clone(),
            View::Scale => seen.ty.scale.clone(),
            View::Token | View::Rates | View::Nouns(_) => seen.ty.unit.clone(),
            View::Decimals => seen.ty.decimals.clone(),
        };
        let needed = facet(used).plus(-sign, &self.excess);
        let mut fitting = scene.values().filter(|&(id, seen)| {
            are_twins(&seen.name, &used.name)
                && facet(seen) == needed
                && scene.flow.body.ty(id) == scene.flow.body.ty(operand.value)
                && self.operand(1 - side).is_none_or(|other| scene.seen(other.value).name != seen.name)
                && is_variable(id)
        });
        let name = &fitting.next()?.1.name;
        fitting
            .all(|other| other.1.name == *name)
            .then(|| self.replacement(&scene.flow, operand.span, name.clone()))
    }

    /// `amount * a / b` for `amount * b / a`.
    pub(super) fn inversion(&self) -> Option<Repair> {
        let (flow, [above, below]) = (&self.scene?.flow, self.inverted_pair()?);
        let [a, b] = [above, below].map(|operand| self.explainer.text(self.site.file, operand.span));
        let edits = [(above, below), (below, above)]
            .map(|(at, from)| (at.span, text::fitted(flow.text, at.span, flow.source(from.span).to_owned())));
        Some(self.repair(format!("exchange `{a}` and `{b}`"), edits))
    }

    /// ERC-4626 names the conversions between a vault's shares and its assets.
    pub(super) fn vault_conversion(&self) -> Option<Repair> {
        let (scene, program, operand) = (self.scene?, self.explainer.program, self.operand(1)?);
        let exchange = self.exchange().filter(|exchange| exchange.power == 1)?;
        let is_share = |counted| match counted {
            Counted::In(Atom::Token(address)) => matches!(self.constraints.terms[address], Term::Instance(_)),
            _ => counted == Counted::In(Atom::Noun(sctype_lexicon::Noun::Shares)),
        };
        let name = match (is_share(exchange.given), is_share(exchange.needed)) {
            (true, false) => "convertToAssets",
            (false, true) => "convertToShares",
            _ => return None,
        };
        let function = &program[scene.function];
        let contract = function.home.contract.filter(|_| !function.ast.name.contains("onvertTo"))?;
        let inherits = program[contract].missing_bases.iter().any(|base| base.contains("ERC4626"));
        let source = scene.flow.source(operand.span);
        text::as_product(source)
            .filter(|_| inherits || program.function_named(contract, name.into(), 1).is_some())?;
        Some(self.replacement(&scene.flow, operand.span, format!("{name}({source})")))
    }

    pub(super) fn other_clock(&self) -> Option<Repair> {
        let flow = &self.scene?.flow;
        [1, 0].into_iter().filter_map(|side| self.operand(side)).find_map(|operand| {
            let other = match flow.source(operand.span) {
                "block.number" => "block.timestamp",
                "block.timestamp" => "block.number",
                _ => return None,
            };
            let has_both = [Symbols::SECONDS, Symbols::BLOCKS]
                .iter()
                .all(|&clock| !self.excess.coefficient(clock).is_zero());
            has_both.then(|| self.replacement(flow, operand.span, other.to_owned()))
        })
    }
}

/// `amount` and `amountInShares`, or `reserve0` and `reserve1`. Any other variable of the right type
/// would silence the finding, and seldom be what was meant.
fn are_twins(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.trim_matches('_').to_lowercase());
    let differences = a.chars().zip(b.chars()).filter(|pair| pair.0 != pair.1).count();
    a != b
        && a.len().min(b.len()) > 2
        && (a.contains(&b) || b.contains(&a) || (a.len() == b.len() && differences == 1))
}
