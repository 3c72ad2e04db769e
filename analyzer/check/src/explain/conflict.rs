//! The wording of a unit or scale conflict.

use sctype_findings::{Finding, Label, Rule};
use sctype_syntax::Role;
use sctype_units::{Exponent, Form};

use super::Explainer;
use crate::{
    evidence::*,
    solve::{Conflict, Description, View},
};

impl Explainer<'_, '_> {
    pub(super) fn conflict(&self, conflict: &Conflict) -> Finding {
        let site = &self.evidence.sites[conflict.site];
        let [left, right] = self.sides(conflict);
        let [a, b] = site.operands.map(|span| self.text(site.file, span.unwrap_or(site.span)));
        let message = match site.kind {
            _ if conflict.escapes_loop => format!(
                "`{b}` is {right}, which changes with each turn of the loop, but all are summed in `{a}`"
            ),
            SiteKind::Operator(_) => format!("`{a}` is {left}, but `{b}` is {right}"),
            SiteKind::ShiftCount => format!("a shift takes a plain count of bits, but `{b}` is {right}"),
            SiteKind::Store => format!("the slot is {left} elsewhere, but `{b}` is {right}"),
            SiteKind::Definition(Some(name)) => format!("`{name}` is used as {left}, but `{b}` is {right}"),
            SiteKind::Definition(None) => format!("the result is used as {left}, but `{b}` is {right}"),
            SiteKind::Denominator => format!("the rate in `{b}` is {left} elsewhere, but here it is {right}"),
            SiteKind::Key => format!("the mapping's keys are {left}, but `{b}` is {right}"),
            SiteKind::Carry(_) => format!("`{b}` is {right}, but the loop needs it to stay {left}"),
            SiteKind::Join => format!("`{b}` is {right}, but it stands for a value that is {left}"),
            SiteKind::Argument { function, parameter } => {
                format!("`{function}` uses `{parameter}` as {left}, but `{b}` is {right}")
            }
            SiteKind::Modelled { function } => format!("`{function}` takes {left}, but `{b}` is {right}"),
            SiteKind::Result { function } => {
                format!("`{function}` gives {right}, but its result is used as {left}")
            }
            SiteKind::Promise
            | SiteKind::Fulfilment
            | SiteKind::Fraction
            | SiteKind::Named
            | SiteKind::Call => format!("`{b}` must be {left}, but is {right}"),
        };
        let rule = match conflict.view {
            _ if conflict.is_declared => Rule::DeclarationMismatch,
            View::Dimension if !conflict.leftover.coefficient(Symbols::DIGITS).is_zero() => {
                Rule::DecimalsAsAmount
            }
            View::Dimension | View::Token => Rule::UnitMismatch,
            View::Scale | View::Decimals => Rule::ScaleMismatch,
        };
        let labels = match site.operands {
            _ if conflict.escapes_loop => ["outlives the loop".to_owned(), right],
            [Some(_), Some(_)] => [left, right],
            _ => [0, 1].map(|_| format!("{right}, where {left} is needed")),
        };
        Finding {
            operands: self.operands(conflict.site, labels),
            related: self.witnesses(conflict),
            notes: Vec::from_iter((rule == Rule::ScaleMismatch).then(|| self.size(conflict, &b)).flatten()),
            ..self.finding(rule, conflict.site, message)
        }
    }

    fn sides(&self, conflict: &Conflict) -> [String; 2] {
        let [left, right] = conflict.sides.each_ref().map(|side| self.describe(conflict.view, side));
        let excess = conflict.leftover.times(-Exponent::ONE);
        match (left, right) {
            (Some(left), Some(right)) if left != right => [left, right],
            _ if self.evidence.symbols.has_rate(&conflict.leftover) => {
                let (shares, assets) = ("shares".to_owned(), "assets".to_owned());
                [format!("{shares} or {assets}"), "the other of the two".to_owned()]
            }
            _ if conflict.view.is_unit() => {
                ["in one unit".to_owned(), format!("in that unit times {}", self.unit(&excess))]
            }
            _ => ["at one scale".to_owned(), format!("at {} times that scale", self.factor(&excess))],
        }
    }

    /// A type in words, if the view knows it in full.
    fn describe(&self, view: View, ty: &Description) -> Option<String> {
        let tokens = ty.unit.degree();
        let names_tokens = !ty.unit.has_variables()
            && !ty.unit.is_zero()
            && (view == View::Token || tokens == ty.dimension.coefficient(Symbols::AMOUNT));
        let unit = match names_tokens {
            true => Some(
                &ty.unit
                    + &ty.dimension.rename(|symbol| {
                        matches!(symbol, Symbols::SECONDS | Symbols::BLOCKS).then_some(symbol)
                    }),
            ),
            false => Some(ty.dimension.clone()).filter(|dimension| !dimension.has_variables()),
        };
        let unit = unit.map(|unit| self.unit(&unit));
        if view.is_unit() {
            return unit;
        }
        let scale = match ty.scale.terms() {
            _ if ty.scale.has_variables() => return None,
            [] => "with no scaling".to_owned(),
            [(Symbols::TEN, digits)] if !digits.is_negative() => format!("at {digits} decimals"),
            &[(symbol, Exponent::ONE)] if self.is_own_decimals(symbol, &ty.unit) => {
                "at its own decimals".to_owned()
            }
            _ => format!("scaled by {}", self.factor(&ty.scale)),
        };
        Some(format!("{} {scale}", unit.unwrap_or_else(|| "a number".to_owned())))
    }

    fn is_own_decimals(&self, scale: sctype_units::Symbol, unit: &Form) -> bool {
        let atom = |symbol| self.evidence.symbols.as_atom(symbol);
        matches!((atom(scale), unit.terms()), (Some(Atom::Decimals(a)), &[(token, Exponent::ONE)]) if atom(token) == Some(Atom::Token(a)))
    }

    /// How far off the right side is, with a common choice for any decimals that matter.
    fn size(&self, conflict: &Conflict, operand: &str) -> Option<String> {
        let (mut digits, mut chosen) = (0.0, Vec::new());
        for &(symbol, exponent) in conflict.leftover.terms() {
            digits -= exponent.to_f64()
                * match self.evidence.symbols.as_atom(symbol)? {
                    Atom::Ten => 1.0,
                    Atom::Two => std::f64::consts::LOG10_2,
                    Atom::Decimals(Terms::NATIVE) => 18.0,
                    Atom::Decimals(term) => {
                        let is_feed = self.evidence.tokens.feeds.contains(&term);
                        let count = if is_feed {
                            8
                        } else if chosen.is_empty() {
                            6
                        } else {
                            18
                        };
                        chosen.push(format!("`{}` has {count} decimals", self.address(term)));
                        f64::from(count)
                    }
                    Atom::Literal(bounds) if bounds.digits.0 == 0 => 0.0,
                    _ => return None,
                };
        }
        let condition =
            if chosen.is_empty() { String::new() } else { format!("if {}, ", chosen.join(" and ")) };
        let about = if digits.fract() == 0.0 { "" } else { "about " };
        let direction = if digits > 0.0 { "much" } else { "little" };
        (digits.abs() >= 0.5).then(|| {
            format!("{condition}`{operand}` counts {about}10^{:.0} times too {direction}", digits.abs())
        })
    }

    /// The places that best show where the other type comes from.
    fn witnesses(&self, conflict: &Conflict) -> Vec<Label> {
        const MAX_WITNESSES: usize = 3;
        let line =
            |site: &Site| (site.file, self.program.sources.file(site.file).position(site.span.start).0);
        let mut lines = vec![line(&self.evidence.sites[conflict.site])];
        let mut witnesses: Vec<_> = conflict.witnesses.iter().collect();
        witnesses.sort_by_key(|witness| match self.evidence.sites[witness.0].kind {
            SiteKind::Operator(_) | SiteKind::Store | SiteKind::Modelled { .. } => 0,
            SiteKind::Definition(_) | SiteKind::Result { .. } | SiteKind::Promise | SiteKind::Fulfilment => 1,
            _ => 2,
        });
        let labels = witnesses.into_iter().filter_map(|(id, ty)| {
            let site = &self.evidence.sites[*id];
            if site.span.end == 0
                || self.program.sources.file(site.file).role == Role::Support
                || lines.contains(&line(site))
            {
                return None;
            }
            lines.push(line(site));
            let ty = self.describe(conflict.view, ty);
            let message = match (site.kind, ty) {
                (SiteKind::Operator(_), Some(ty)) => format!("both sides are {ty} here"),
                (SiteKind::Operator(_), None) => "both sides agree here".to_owned(),
                (_, Some(ty)) => format!("{ty} here"),
                (_, None) => "the value passes through here".to_owned(),
            };
            Some(self.label(*id, message))
        });
        labels.take(MAX_WITNESSES).collect()
    }
}
