//! The wording of a unit or scale conflict.

use sctype_findings::Finding;
use sctype_syntax::ast::{BinaryOp, Name};
use sctype_units::{Exponent, Form};

use super::case::{Case, Exchange};
use crate::{constraints::*, solve::View, triage::Sign};

impl Case<'_, '_> {
    pub fn finding(&self) -> Finding {
        let (site, (message, labels)) = match (self.squaring(), self.sides()) {
            _ if self.conflict.escapes_loop => (&self.site, self.escape()),
            _ if self.rescales_own_slot() => (&self.site, self.self_rescaling()),
            _ if let Some(rate) = self.idle_rate() => (&self.site, self.idle_rate_wording(rate)),
            _ if self.is_unscaled() => (&self.site, self.unscaled()),
            (Some(square), Some([_, start])) => (square, self.compounding(start)),
            _ if let Some(exchange) =
                self.inverted_price().filter(|_| self.sides[0].dimension == Form::of(Symbols::AMOUNT)) =>
            {
                (&self.site, self.wrong_way_up(exchange))
            }
            (_, Some(sides)) if !self.rests_on_a_range() => (&self.site, self.contrast(sides)),
            _ => (&self.site, self.comparison()),
        };
        let (size, example) = if self.is_unscaled() { (None, None) } else { self.effect() };
        let is_sum = matches!(self.site.kind, SiteKind::Operator(_)) && self.view == View::Dimension;
        // Within a range, the solver's choice of decimals for each factor would only mislead.
        let has_factors = !self.rescales_own_slot() && !self.rests_on_a_range();
        let sides = [0, 1].into_iter().filter(|&side| (side == 1 || is_sum) && has_factors);
        let derivation = self.aliases().chain(sides.filter_map(|side| self.derivation(side)));
        let doubt =
            self.other_path().map(|_| "the two paths disagree, and the slip may be on either or on both");
        Finding {
            operands: self.explainer.operands(site, labels),
            related: self.witnesses(site),
            notes: derivation
                .chain(doubt.map(str::to_owned))
                .chain(size)
                .chain(self.expectation_notes())
                .collect(),
            example,
            ..self.explainer.finding(self.rule(), site, message)
        }
    }

    /// The value that another branch brings to the same φ node, if it is a formula too.
    pub fn other_path(&self) -> Option<&Site> {
        let own = self.constraint();
        let is_twin = |other: &Constraint| other.left == own.left && !other.is_parameter;
        let mut joins = self.others().filter(|other| other.1.kind == SiteKind::Join && is_twin(other.0));
        joins.next().map(|other| other.1).filter(|_| self.site.kind == SiteKind::Join)
    }

    /// The type that sctype.toml or a comment gives the left side, as it was written. The solved type may
    /// say more, or name another token of a peg.
    fn declared(&self) -> Option<&String> {
        self.annotations_on(&self.constraint().left).find_map(|id| self.constraints.annotation_texts.get(&id))
    }

    /// The declared type of a parameter, if the argument has it.
    fn declared_argument(&self, parameter: Name) -> Option<&String> {
        self.annotations_on(&self.constraint().right)
            .filter(|id| self.constraints.annotation_names.get(id) == Some(&parameter))
            .find_map(|id| self.constraints.annotation_texts.get(&id))
    }

    fn annotations_on(&self, side: &Form) -> impl Iterator<Item = AnnotationId> {
        self.others()
            .filter(move |other| other.0.right == *side)
            .filter_map(|other| other.1.kind.annotation())
    }

    /// Whether a standard, a signature or a type file gives a result its type, rather than a caller.
    fn is_promised(&self) -> bool {
        let own = self.constraint();
        own.basis != Basis::Code
            || own.declaration.is_some()
            || self
                .others()
                .any(|(other, site, _)| site.kind == SiteKind::Signature && other.left == own.left)
    }

    fn is_unscaled(&self) -> bool {
        let Constraint { left, right, .. } = self.constraint();
        self.slip == Sign::Unscaled && self.constraint().multiplies() && left.degree() != right.degree()
    }

    fn unscaled(&self) -> (String, [String; 2]) {
        let side = self.formula_side();
        let formula = &[&self.constraint().left, &self.constraint().right][side];
        let (verb, harm) = match formula.degree() > Exponent::ONE {
            true => ("multiplies", "has too many"),
            false => ("divides", "has too few"),
        };
        let message = format!(
            "`{}` {verb} numbers that each have decimals, and nothing rescales the result",
            self.text(side)
        );
        (message, [0, 1].map(|own| if own == side { format!("{harm} decimals") } else { String::new() }))
    }

    fn self_rescaling(&self) -> (String, [String; 2]) {
        let (slot, difference) = (self.explainer.slot(&self.site), self.difference());
        let message = format!(
            "the old value of {slot} is scaled along with what is added to it, so it {difference} when it is stored again"
        );
        (message, [0, 1].map(|_| format!("scales the old value of {slot} too")))
    }

    /// A squared unit tells a reader less than the slip that causes it.
    fn wrong_way_up(&self, exchange: Exchange) -> (String, [String; 2]) {
        let [given, needed] = [exchange.given, exchange.needed].map(|counted| self.counted(counted));
        let message = format!(
            "`{}` must be an amount of {needed}, but the price that converts {given} to {needed} is applied upside down",
            self.text(1)
        );
        (message, [format!("an amount of {needed}"), "converted with the price upside down".to_owned()])
    }

    fn compounding(&self, start: String) -> (String, [String; 2]) {
        let name = self.text(1);
        let message = format!(
            "`{name}` enters the loop as {start}, and each iteration squares it without taking one scale off"
        );
        (message, [0, 1].map(|_| format!("doubles the decimals of `{name}` in each iteration")))
    }

    /// Both types, if each has a phrase of its own.
    fn sides(&self) -> Option<[String; 2]> {
        let sides = self.sides;
        match (sides.map(|side| self.phrase(side)), self.exchange()) {
            ([Some(left), Some(right)], _)
                if left != right && (self.view.is_unit() || self.sides_show_gap()) =>
            {
                Some([left, right])
            }
            (_, Some(Exchange { given, needed, power: 1 }))
                if sides.iter().all(|side| side.dimension == Form::of(Symbols::AMOUNT)) =>
            {
                Some([needed, given].map(|counted| format!("an amount of {}", self.counted(counted))))
            }
            _ => None,
        }
    }

    fn contrast(&self, [left, right]: [String; 2]) -> (String, [String; 2]) {
        let [a, b] = [0, 1].map(|side| self.text(side));
        let message = match self.site.kind {
            SiteKind::Operator(_) if self.is_reversed() => format!("`{b}` is {right}, but `{a}` is {left}"),
            SiteKind::Operator(_) => format!("`{a}` is {left}, but `{b}` is {right}"),
            SiteKind::ShiftCount => format!("a shift takes a plain count of bits, but `{b}` is {right}"),
            SiteKind::Store if let Some(ty) = self.declared() => {
                format!("{} is declared as `{ty}`, but `{b}` is {right}", self.explainer.slot(&self.site))
            }
            SiteKind::Store => {
                format!("{} holds {left} elsewhere, but `{b}` is {right}", self.explainer.slot(&self.site))
            }
            SiteKind::Definition(Some(name)) => format!("`{name}` is used as {left}, but `{b}` is {right}"),
            SiteKind::Denominator => {
                format!("the rate in `{b}` is {right} elsewhere, but is divided here as {left}")
            }
            SiteKind::Name(name, _) => format!("`{name}` is expected to be {left}, but is {right}"),
            SiteKind::Comment(name) => format!("the comment makes `{name}` {left}, but it is {right}"),
            SiteKind::Interface(name) => {
                format!("elsewhere, `{name}` has {left} in this place, but `{b}` is {right}")
            }
            SiteKind::Key => format!("the mapping's other keys are each {left}, but `{b}` is {right}"),
            SiteKind::Carry(true) => {
                format!("one iteration leaves `{b}` as {right}, but the next uses it as {left}")
            }
            SiteKind::Carry(false) => format!("`{b}` is {right}, but the loop needs it to stay {left}"),
            SiteKind::Join if self.other_path().is_some() => {
                format!("`{b}` is {right} on this path, but another path gives {left}")
            }
            SiteKind::Join => format!("`{b}` is {right} on this path, but is then used as {left}"),
            SiteKind::Argument { function, parameter }
                if let Some(ty) = self.declared_argument(parameter) =>
            {
                format!("`{parameter}` is declared as `{ty}`, but the body of `{function}` uses it as {left}")
            }
            SiteKind::Argument { function, parameter } if parameter.is_empty() => {
                format!("`{function}` takes {left}, but `{b}` is {right}")
            }
            SiteKind::Argument { function, parameter } if parameter == b.as_str() => {
                format!(
                    "`{function}` uses its parameter `{parameter}` as {left}, but this argument is {right}"
                )
            }
            SiteKind::Argument { function, parameter } => {
                format!("`{function}` uses `{parameter}` as {left}, but is given `{b}`, {right}")
            }
            SiteKind::Modelled { function } => format!("`{function}` takes {left}, but `{b}` is {right}"),
            SiteKind::Result { function } => {
                format!("`{function}` gives {right}, but its result is used as {left}")
            }
            SiteKind::Annotation { .. } => {
                format!("the comment `{b}` describes {left}, but the value is {right}")
            }
            SiteKind::Fulfilment if let Some(ty) = self.declared() => {
                format!("`{}` is declared to return `{ty}`, but `{b}` is {right}", self.function())
            }
            SiteKind::LibraryResult => {
                format!("in the public library, `{}` gives {left}, but `{b}` is {right}", self.function())
            }
            SiteKind::Fulfilment if self.is_promised() => {
                format!("by its interface, `{}` must return {left}, but `{b}` is {right}", self.function())
            }
            SiteKind::Definition(None) | SiteKind::Fulfilment => {
                format!("the result is used as {left}, but `{b}` is {right}")
            }
            _ => format!("`{b}` must be {left}, but is {right}"),
        };
        match self.site.operands {
            [Some(_), Some(_)] => (message, [left, right]),
            _ if self.site.kind == SiteKind::Denominator => {
                (message, [0, 1].map(|_| format!("divides the rate as if it were {left}")))
            }
            _ => (message, [0, 1].map(|_| format!("{right}, where {left} is needed"))),
        }
    }

    fn comparison(&self) -> (String, [String; 2]) {
        let counterpart = match self.site.kind {
            SiteKind::Operator(_) => format!("`{}`", self.text(0)),
            SiteKind::ShiftCount => "a plain count of bits".to_owned(),
            SiteKind::Store => format!("what {} holds elsewhere", self.explainer.slot(&self.site)),
            SiteKind::Definition(Some(name)) => format!("how `{name}` is used"),
            SiteKind::Denominator => "how the same rate is divided elsewhere".to_owned(),
            SiteKind::Name(name, _) => format!("what is expected of `{name}`"),
            SiteKind::Comment(name) => format!("what the comment on `{name}` says"),
            SiteKind::Interface(name) => format!("the other implementations and callers of `{name}`"),
            SiteKind::Key => "the mapping's other keys".to_owned(),
            SiteKind::Carry(_) => "the loop's other iterations".to_owned(),
            SiteKind::Join if self.other_path().is_some() => "what another path gives".to_owned(),
            SiteKind::Join => "how it is used after this branch".to_owned(),
            SiteKind::Argument { function, parameter } if parameter.is_empty() => {
                format!("what `{function}` takes")
            }
            SiteKind::Argument { function, parameter } => format!("how `{function}` uses `{parameter}`"),
            SiteKind::Modelled { function } => format!("what `{function}` takes"),
            SiteKind::Fulfilment if let Some(ty) = self.declared() => {
                format!("the `{ty}` that `{}` is declared to return", self.function())
            }
            SiteKind::Annotation { .. } => "what this comment says".to_owned(),
            SiteKind::LibraryResult => format!("what `{}` gives in the public library", self.function()),
            SiteKind::Fulfilment if self.is_promised() => {
                format!("what the interface of `{}` promises", self.function())
            }
            SiteKind::Definition(None) | SiteKind::Result { .. } | SiteKind::Fulfilment => {
                "how the result is used".to_owned()
            }
            _ => "what it must be".to_owned(),
        };
        let difference = self.difference();
        let subject = match self.site.kind {
            SiteKind::Annotation { .. } | SiteKind::Comment(_) | SiteKind::Name(..) => "the value".to_owned(),
            _ => format!("`{}`", self.text(1)),
        };
        let (message, difference) = match self.only_fit() {
            Some(condition) => (
                format!("the scale of {subject} fits {counterpart} only if {condition}"),
                format!("rightly scaled only if {condition}"),
            ),
            None => (format!("{subject} {difference}, compared with {counterpart}"), difference),
        };
        let partner = match self.site.kind {
            SiteKind::Operator(BinaryOp::Add) => "added to this",
            SiteKind::Operator(BinaryOp::Sub) if self.is_reversed() => "this is subtracted from it",
            SiteKind::Operator(BinaryOp::Sub) => "subtracted from this",
            _ => "compared with this",
        };
        match self.site.operands {
            [Some(_), Some(_)] => (message, [partner.to_owned(), difference]),
            _ => (message, [0, 1].map(|_| difference.clone())),
        }
    }

    fn escape(&self) -> (String, [String; 2]) {
        let terms = &self.constraints.terms;
        let mut tokens =
            self.excess.terms().iter().filter_map(|term| Some((self.atom(term.0)?.address()?, term.1)));
        let [sum, each] = [0, 1].map(|side| self.text(side));
        if let Some((token, _)) = tokens.clone().find(|token| matches!(terms[token.0], Term::Input { .. })) {
            let addend = format!("an amount of {}", self.token(token));
            let message =
                format!("`{each}` is {addend}, which each caller picks, but all are summed in `{sum}`");
            return (message, ["one sum for all tokens".to_owned(), addend]);
        }
        let addend = match tokens.find(|token| terms.iteration(token.0).is_some()) {
            Some((token, _)) if !self.view.is_unit() => format!("at the decimals of {}", self.token(token)),
            Some((token, power)) if !power.is_negative() => format!("an amount of {}", self.token(token)),
            Some((token, _)) => format!("a price of {}", self.token(token)),
            None => "in a token".to_owned(),
        };
        let message =
            format!("`{each}` is {addend}, which changes with each iteration, but all are summed in `{sum}`");
        (
            message,
            [
                "one sum for the whole loop".to_owned(),
                format!("{addend}, a different token in each iteration"),
            ],
        )
    }

    fn function(&self) -> String {
        let name = self.site.function.map(|id| self.explainer.program[id].ast.name);
        // A state variable is its own getter.
        name.map_or_else(|| self.text(1).to_string(), |name| name.to_string())
    }
}
