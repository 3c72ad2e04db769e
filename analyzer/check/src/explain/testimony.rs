//! What one constraint on the cycle of a conflict says, and how much a reader gains by seeing it.

use sctype_syntax::{ast::Mutability, lexemes};
use sctype_units::Form;

use super::{case::Case, scale::power_of_ten, statement::one_line, witness::Worth};
use crate::{
    constraints::*,
    solve::{Description, View},
};

impl Case<'_, '_> {
    /// What one constraint shows, if anything.
    pub(super) fn testimony(&self, constraint: &Constraint, ty: &Description) -> Option<(Worth, String)> {
        let site = &self.constraints.sites[constraint.site];
        let function = site.function.map(|id| self.explainer.program[id].ast);
        if site.kind == SiteKind::Store && matches!(constraint.basis, Basis::Defining | Basis::Suggested) {
            return Some((Worth::Origin, "the count of decimals is set here".to_owned()));
        }
        if constraint.expectation().is_some() && !matches!(site.kind, SiteKind::Operator(_)) {
            return Some((Worth::Formula, self.explainer.expectation(constraint)?));
        }
        if let Some(rate) = self.idle_rate().filter(|_| constraint.multiplies()) {
            return Some((
                Worth::Formula,
                format!(
                    "{} is applied here",
                    if rate.is_empty() { "the rate".to_owned() } else { format!("`{rate}`") }
                ),
            ));
        }
        let factor = self.factor_in(constraint);
        if self.other_path() == Some(site) {
            let gives = self.phrase(ty).filter(|_| self.phrase(self.sides[1]).is_some());
            return Some((
                Worth::Sibling,
                format!("another path gives {}", gives.as_deref().unwrap_or("this")),
            ));
        }
        let in_full = || self.in_full(ty).filter(|_| matches!(site.kind, SiteKind::Result { .. }));
        let Some(phrase) = self.phrase(ty).or_else(|| self.counted_phrase(ty)).or_else(in_full) else {
            return match site.kind {
                SiteKind::Store if self.fills_same_slot(constraint) => {
                    Some((Worth::Sibling, format!("{} gets its other value here", self.explainer.slot(site))))
                }
                _ if let Some(factor) = factor => Some((Worth::Origin, format!("{factor} here"))),
                SiteKind::Store if self.uses_left(constraint) => {
                    Some((Worth::Sibling, "it is stored here".to_owned()))
                }
                SiteKind::Argument { function, .. }
                    if site.function == self.site.function && !self.is_arithmetic(function) =>
                {
                    Some((Worth::Meeting, format!("`{function}` is given this here")))
                }
                SiteKind::Definition(Some(name)) => {
                    Some((Worth::Bare, format!("`{name}` gets its type from this formula")))
                }
                SiteKind::Operator(_) => {
                    let [a, b] =
                        site.operands.map(|span| self.explainer.text(site.file, span.unwrap_or(site.span)));
                    Some((Worth::Meeting, format!("`{a}` and `{b}` are taken to be alike here")))
                }
                _ => None,
            };
        };
        let is_local = site.function == self.site.function;
        let needed = self.phrase(self.sides[0]);
        let in_passing = if needed.as_ref() == Some(&phrase) {
            format!("treated as {phrase} here")
        } else {
            format!("{phrase} here")
        };
        // That some token's balance is an amount goes without saying.
        let is_obvious =
            self.view == View::Dimension && ty.dimension == Form::of(Symbols::AMOUNT) && !is_local;
        Some(match site.kind {
            SiteKind::Definition(Some(name))
                if is_local
                    && name == self.text(1).as_str()
                    && factor.is_none()
                    && self.other_path().is_none() =>
            {
                let message = match self.site.kind {
                    SiteKind::Carry(_) => {
                        format!("each iteration changes the type of `{name}` here, unless it is {phrase}")
                    }
                    _ => format!("`{name}` is computed here as {phrase}"),
                };
                (if self.scene.is_some() { Worth::Meeting } else { Worth::Formula }, message)
            }
            SiteKind::Argument { function, .. }
                if is_local && constraint.right == self.constraint().right =>
            {
                let needed = self.phrase(self.sides[1]).unwrap_or(phrase);
                (Worth::Sibling, format!("`{function}` uses the same value as {needed}"))
            }
            SiteKind::Argument { parameter, .. } if site.kind == self.site.kind => {
                let place = if parameter.is_empty() {
                    "in its place".to_owned()
                } else {
                    format!("for `{parameter}`")
                };
                (Worth::Sibling, format!("another call passes this {place}, and the two disagree"))
            }
            SiteKind::Argument { function, .. } if is_local && self.is_repeated(site) => (
                Worth::Sibling,
                format!("`{function}` is also applied here, to {phrase}: the slip may be in either call"),
            ),
            SiteKind::Operator(_) if self.uses_left(constraint) => {
                (Worth::Sibling, format!("it is used here, where each side is {phrase}"))
            }
            SiteKind::ShiftCount => {
                (Worth::Origin, "used as a count of bits here, so a pure number".to_owned())
            }
            _ if is_obvious && !self.fills_same_slot(constraint) => (Worth::Bare, format!("{phrase} here")),
            SiteKind::Store | SiteKind::Operator(_) if self.fills_same_slot(constraint) => {
                let name = function.map(|function| format!("`{}`", function.name));
                let verb = if site.kind == SiteKind::Store { "stores" } else { "uses it as" };
                (Worth::Sibling, format!("{} {verb} {phrase}", name.as_deref().unwrap_or("this")))
            }
            SiteKind::Result { function } if self.has_atoms(constraint) => {
                (Worth::Origin, format!("`{function}` gives {phrase}"))
            }
            SiteKind::Modelled { function } if self.has_atoms(constraint) => {
                (Worth::Origin, format!("`{function}` takes {phrase}"))
            }
            SiteKind::Promise | SiteKind::Fulfilment if constraint.basis == Basis::Standard => {
                (Worth::Origin, format!("by the interface, this is {phrase}"))
            }
            SiteKind::Promise if constraint.basis == Basis::Declared => {
                (Worth::Origin, format!("declared as {phrase}"))
            }
            _ if let (Some(factor), Some(needed), true) =
                (&factor, &needed, self.removes_needed_scale(constraint)) =>
            {
                (Worth::Origin, format!("{factor} here, which is why it must be {needed}"))
            }
            _ if let Some(factor) = factor => (Worth::Origin, format!("{factor} here, which gives {phrase}")),
            // A helper passes on whatever it is given.
            _ if constraint.caller.is_some()
                && function.is_some_and(|f| f.mutability == Mutability::Pure)
                && site.function != self.site.function =>
            {
                (Worth::Passage, in_passing)
            }
            SiteKind::Operator(_) if self.has_atoms(constraint) => {
                (Worth::Origin, format!("each side is {phrase} here"))
            }
            SiteKind::Operator(_) => (Worth::Meeting, format!("each side is {phrase} here")),
            SiteKind::Key => (Worth::Meeting, format!("the mapping's key is {phrase} here")),
            SiteKind::Store => (Worth::Meeting, format!("{phrase} is stored here")),
            SiteKind::Definition(Some(name)) => (Worth::Passage, format!("`{name}` is {phrase}")),
            _ => (Worth::Passage, in_passing),
        })
    }

    /// Shares and assets have no atoms, but a value can still be seen to be like one of the sides.
    fn counted_phrase(&self, ty: &Description) -> Option<String> {
        let exchange = self.exchange().filter(|exchange| exchange.power == 1)?;
        let side = self.sides.iter().position(|side| side.unit == ty.unit)?;
        let is_amount = ty.dimension == Form::of(Symbols::AMOUNT);
        is_amount.then(|| format!("an amount of {}", self.counted([exchange.needed, exchange.given][side])))
    }

    /// Whether the faulty place holds another argument for the same parameter.
    fn is_repeated(&self, argument: &Site) -> bool {
        let is_inside = |site: &Site| site.file == self.site.file && self.site.span.contains(site.span);
        self.others().any(|(_, site, _)| site.kind == argument.kind && is_inside(site))
    }

    /// Whether a constraint is a use of the variable or the parameter that the faulty value goes to.
    fn uses_left(&self, other: &Constraint) -> bool {
        matches!(self.site.kind, SiteKind::Argument { .. } | SiteKind::Definition(_))
            && [&other.left, &other.right].contains(&&self.constraint().left)
    }

    fn fills_same_slot(&self, other: &Constraint) -> bool {
        let own = self.constraints.family(&self.constraint().left);
        own.is_some()
            && own == self.constraints.family(&other.left)
            && self.constraints.sites[other.site].function != self.site.function
    }

    /// Whether the callee of a faulty argument divides by just the scale that it needs the argument at.
    fn removes_needed_scale(&self, constraint: &Constraint) -> bool {
        let (needed, site) = (self.scale_of(self.sides[0]), &self.constraints.sites[constraint.site]);
        let callee = site.function.map(|id| self.explainer.program[id].ast.name);
        matches!(self.site.kind, SiteKind::Argument { function, .. } if Some(function) == callee)
            && needed.is_certain()
            && needed.decimals.is_empty()
            && needed.ten > 0.0
            && constraint.right.coefficient(Symbols::TEN).to_f64() == -needed.ten
    }

    /// Whether the constraint itself brings in a type, rather than passing one on.
    fn has_atoms(&self, constraint: &Constraint) -> bool {
        let mut atoms = constraint
            .left
            .symbols()
            .chain(constraint.right.symbols())
            .filter_map(|symbol| self.atom(symbol));
        atoms.any(|atom| match atom {
            Atom::Ten | Atom::Two | Atom::Decimals(_) => !self.view.is_unit(),
            Atom::Seconds | Atom::Blocks => self.view == View::Dimension,
            Atom::Literal(_) => false,
            _ => true,
        })
    }

    /// A power of ten, with the constant that stands for it in some code.
    fn by_name(&self, power: String, site: &Site, code: &str) -> String {
        let program = self.explainer.program;
        let contract = site.function.and_then(|id| program[id].home.contract);
        let value = |name: &str| {
            let variable = program.variable_named(contract?, name.into())?;
            Some(power_of_ten(crate::constraints::power_of_ten(program[variable].constant.as_ref()?)?.into()))
        };
        match lexemes(code).find(|lexeme| value(lexeme.text).as_ref() == Some(&power)) {
            Some(constant) => format!("`{}` ({power})", constant.text),
            None => power,
        }
    }

    /// The powers that the code of a constraint multiplies and divides by.
    pub(super) fn factor_in(&self, constraint: &Constraint) -> Option<String> {
        let is_power = |symbol| matches!(self.atom(symbol), Some(Atom::Ten | Atom::Two | Atom::Decimals(_)));
        let is_formula = constraint.basis == Basis::Code && constraint.right.has_variables();
        let powers = constraint.right.rename(|symbol| is_power(symbol).then_some(symbol));
        let scale = self.scale(&powers);
        let [above, below] = self.fraction(&scale).map(|parts| parts.join(" × "));
        // An operand may bring a power with it, which this code does not apply.
        let site = &self.constraints.sites[constraint.site];
        let code = one_line(&self.explainer.program.sources.file(site.file).text, site.span);
        let reads_decimals = lexemes(&code)
            .any(|it| self.explainer.lexicon.read_name(it.text).is(sctype_lexicon::Quantity::Digits));
        let is_constant = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_digit())
                || word.len() > 1 && word.contains(char::is_uppercase) && !word.contains(char::is_lowercase)
        };
        let has_factor = reads_decimals || lexemes(&code).any(|lexeme| is_constant(lexeme.text));
        let [above, below] = [above, below].map(|power| self.by_name(power, site, &code));
        match (above.is_empty(), below.is_empty()) {
            _ if self.view.is_unit() || !is_formula || !has_factor => None,
            (true, true) => None,
            _ if reads_decimals && code.contains("**") && scale.decimals.is_empty() => {
                Some("rescaled".to_owned())
            }
            (false, true) => Some(format!("multiplied by {above}")),
            (true, false) => Some(format!("divided by {below}")),
            (false, false) => Some(format!("multiplied by {above} and divided by {below}")),
        }
    }
}
