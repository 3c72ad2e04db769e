//! Chooses the places that show most plainly where each side's type comes from.

use sctype_findings::Label;
use sctype_syntax::Role;
use sctype_units::Form;

use super::case::Case;
use crate::{
    evidence::*,
    solve::{Description, View},
};

const MAX_WITNESSES: usize = 3;

/// Why a place is worth showing, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// The faulty operand gets its value here.
    Formula,
    /// Other code fills the same slot, and the two disagree.
    Sibling,
    /// A standard fixes a type here, or a factor changes it.
    Origin,
    /// Two values meet, or one is stored.
    Meeting,
    /// It only hands a value on.
    Passage,
    /// It takes part, but its type has no words. It is shown only if nothing else is.
    Bare,
}

impl Case<'_, '_> {
    pub fn witnesses(&self) -> Vec<Label> {
        let sources = self.explainer.program.sources;
        let line = |site: &Site| (site.file, sources.file(site.file).position(site.span.start).0);
        let needed = self.phrase(&self.conflict.sides[0]);
        let mut ranked: Vec<_> = (self.conflict.witnesses.iter())
            .filter_map(|(index, ty)| {
                let equation = self.evidence.equation(*index);
                let site = &self.evidence.sites[equation.site];
                let (worth, message) = self.testimony(equation, ty).filter(|_| self.is_visible(site))?;
                let is_far = (site.file != self.site.file, site.function != self.site.function);
                Some(((worth, is_far), self.phrase(ty) == needed, equation.site, message))
            })
            .collect();
        let precedents = self.conflict.precedents.iter().map(|&index| self.evidence.equation(index).site);
        let precedents = precedents.filter(|&site| self.is_visible(&self.evidence.sites[site]));
        let message = "uses such as this one give the stored value its type";
        ranked
            .extend(precedents.map(|site| ((Worth::Meeting, (true, true)), false, site, message.to_owned())));
        if ranked.iter().any(|witness| witness.0.0 != Worth::Bare) {
            ranked.retain(|witness| witness.0.0 != Worth::Bare);
        }
        ranked.sort_by_key(|witness| witness.0);
        // The best for each side comes before a second one for either.
        let other_side =
            ranked.iter().position(|witness| witness.1 != ranked[0].1 && witness.0.0 < Worth::Passage);
        if let Some(position) = other_side {
            ranked[1..=position].rotate_right(1);
        }
        let (mut lines, mut labels) = (vec![line(self.site)], Vec::<Label>::new());
        for ((worth, _), _, site, message) in ranked {
            let is_new = !lines.contains(&line(&self.evidence.sites[site]))
                && labels.iter().all(|label| label.message != message);
            if is_new
                && labels.len() < if worth == Worth::Passage { MAX_WITNESSES - 1 } else { MAX_WITNESSES }
            {
                lines.push(line(&self.evidence.sites[site]));
                labels.push(self.explainer.label(site, message));
            }
        }
        self.declarations().take(MAX_WITNESSES - 1).chain(labels).take(MAX_WITNESSES + 1).collect()
    }

    pub fn declaration(&self) -> Option<Label> {
        self.declarations().next()
    }

    /// The lines of sctype.toml and the comments that take part.
    fn declarations(&self) -> impl Iterator<Item = Label> {
        let mut seen = vec![self.conflict.site];
        self.conflict.witnesses.iter().filter_map(move |(index, _)| {
            let site = self.evidence.equation(*index).site;
            let SiteKind::Annotation { id, .. } = self.evidence.sites[site].kind else { return None };
            let is_new = !seen.contains(&site);
            seen.push(site);
            let place = self.evidence.annotation_places[id.index as usize].clone();
            is_new.then(|| Label { place, message: "declared here".to_owned() })
        })
    }

    fn is_visible(&self, site: &Site) -> bool {
        !matches!(site.kind, SiteKind::Annotation { .. })
            && site.span.end != 0
            && self.explainer.program.sources.file(site.file).role != Role::Support
    }

    /// What one equation shows, if anything.
    fn testimony(&self, equation: &Equation, ty: &Description) -> Option<(Worth, String)> {
        let site = &self.evidence.sites[equation.site];
        let function = site.function.map(|id| self.explainer.program[id].ast);
        if site.kind == SiteKind::Store && matches!(equation.trust, Trust::Defining | Trust::Suggested) {
            return Some((Worth::Origin, "the count of decimals is set here".to_owned()));
        }
        let factor = self.factor_in(equation);
        let is_modelled = matches!(site.kind, SiteKind::Result { .. }) && self.conflict.view == View::Token;
        let in_full = || {
            let is_short = !ty.unit.has_variables() && (1..=3).contains(&ty.unit.terms().len());
            (is_modelled && is_short).then(|| format!("a value in {}", self.product(&ty.unit)))
        };
        let Some(phrase) = self.phrase(ty).or_else(|| self.counted_phrase(ty)).or_else(in_full) else {
            return match site.kind {
                SiteKind::Promise if self.evidence.symbols.has_rate(&equation.right) => {
                    Some((Worth::Origin, "shares and assets are converted at a rate here".to_owned()))
                }
                SiteKind::Store if self.fills_same_slot(equation) => {
                    Some((Worth::Sibling, format!("{} gets its other value here", self.explainer.slot(site))))
                }
                _ if let Some(factor) = factor => Some((Worth::Origin, format!("{factor} here"))),
                SiteKind::Definition(Some(name)) => {
                    Some((Worth::Bare, format!("`{name}` gets its type from this formula")))
                }
                SiteKind::Operator(_) => {
                    let [a, b] =
                        site.operands.map(|span| self.explainer.text(site.file, span.unwrap_or(site.span)));
                    Some((Worth::Bare, format!("`{a}` and `{b}` are taken to be alike here")))
                }
                _ => None,
            };
        };
        let is_local = site.function == self.site.function;
        // That some token's balance is an amount goes without saying.
        let is_obvious =
            self.conflict.view == View::Dimension && ty.dimension == Form::of(Symbols::AMOUNT) && !is_local;
        Some(match site.kind {
            SiteKind::Definition(Some(name))
                if is_local && name == self.text(1).as_str() && factor.is_none() =>
            {
                let message = match self.site.kind {
                    SiteKind::Carry(_) => {
                        format!("each turn changes the type of `{name}` here, unless it is {phrase}")
                    }
                    _ => format!("`{name}` is computed here as {phrase}"),
                };
                (Worth::Formula, message)
            }
            SiteKind::ShiftCount => {
                (Worth::Origin, "used as a count of bits here, so a pure number".to_owned())
            }
            SiteKind::Result { .. } | SiteKind::Modelled { .. } if is_obvious => {
                (Worth::Passage, format!("{phrase} here"))
            }
            SiteKind::Store | SiteKind::Operator(_) if self.fills_same_slot(equation) => {
                let name = function.map(|function| format!("`{}`", function.name));
                let verb = if site.kind == SiteKind::Store { "stores" } else { "uses it as" };
                (Worth::Sibling, format!("{} {verb} {phrase}", name.as_deref().unwrap_or("this")))
            }
            SiteKind::Result { function } if self.has_atoms(equation) => {
                (Worth::Origin, format!("`{function}` gives {phrase}"))
            }
            SiteKind::Modelled { function } if self.has_atoms(equation) => {
                (Worth::Origin, format!("`{function}` takes {phrase}"))
            }
            SiteKind::Promise | SiteKind::Fulfilment if equation.trust == Trust::Standard => {
                (Worth::Origin, format!("by the interface, this is {phrase}"))
            }
            SiteKind::Promise if equation.trust == Trust::Declared => {
                (Worth::Origin, format!("declared as {phrase}"))
            }
            _ if let Some(factor) = factor => (Worth::Origin, format!("{factor} here, which gives {phrase}")),
            // The checks inside a math helper say nothing of this use of it.
            _ if equation.caller.is_some()
                && function.is_some_and(|f| f.mutability == sctype_syntax::ast::Mutability::Pure)
                && site.function != self.site.function =>
            {
                (Worth::Passage, format!("{phrase} here"))
            }
            SiteKind::Operator(_) if self.has_atoms(equation) => {
                (Worth::Origin, format!("each side is {phrase} here"))
            }
            SiteKind::Operator(_) => (Worth::Meeting, format!("each side is {phrase} here")),
            SiteKind::Store => (Worth::Meeting, format!("{phrase} is stored here")),
            SiteKind::Definition(Some(name)) => (Worth::Passage, format!("`{name}` is {phrase}")),
            _ => (Worth::Passage, format!("{phrase} here")),
        })
    }

    /// Shares and assets have no atoms, but a value can still be seen to be like one of the sides.
    fn counted_phrase(&self, ty: &Description) -> Option<String> {
        let exchange = self.exchange().filter(|exchange| exchange.power == 1)?;
        let side = self.conflict.sides.iter().position(|side| side.unit == ty.unit)?;
        let is_amount = ty.dimension == Form::of(Symbols::AMOUNT);
        is_amount.then(|| format!("an amount of {}", self.counted([exchange.needed, exchange.given][side])))
    }

    fn fills_same_slot(&self, other: &Equation) -> bool {
        let family = |form: &Form| match form.terms() {
            [(symbol, _)] if symbol.is_variable() => {
                Some(self.evidence.symbols.variables()[symbol.index()].cell?.0)
            }
            _ => None,
        };
        let own = family(&self.evidence.equation(self.conflict.equation).left);
        own.is_some()
            && own == family(&other.left)
            && self.evidence.sites[other.site].function != self.site.function
    }

    /// Whether the equation itself brings in a type, rather than passing one on.
    fn has_atoms(&self, equation: &Equation) -> bool {
        let mut atoms =
            equation.left.symbols().chain(equation.right.symbols()).filter_map(|symbol| self.atom(symbol));
        atoms.any(|atom| match atom {
            Atom::Ten | Atom::Two | Atom::Decimals(_) => !self.conflict.view.is_unit(),
            Atom::Seconds | Atom::Blocks => self.conflict.view == View::Dimension,
            Atom::Literal(_) => false,
            _ => true,
        })
    }

    /// The powers that the code of an equation multiplies and divides by.
    fn factor_in(&self, equation: &Equation) -> Option<String> {
        let is_power = |symbol| matches!(self.atom(symbol), Some(Atom::Ten | Atom::Two | Atom::Decimals(_)));
        let is_formula = equation.trust == Trust::Code && equation.right.has_variables();
        let powers = equation.right.rename(|symbol| is_power(symbol).then_some(symbol));
        let [above, below] = self.fraction(&self.scale(&powers)).map(|parts| parts.join(" × "));
        match (above.is_empty(), below.is_empty()) {
            _ if self.conflict.view.is_unit() || !is_formula => None,
            (true, true) => None,
            (false, true) => Some(format!("multiplied by {above}")),
            (true, false) => Some(format!("divided by {below}")),
            (false, false) => Some(format!("multiplied by {above} and divided by {below}")),
        }
    }
}
