//! Names for addresses, units and scales.

use sctype_units::{Exponent, Form};

use super::Explainer;
use crate::{evidence::*, solve::Assumption};

impl Explainer<'_, '_> {
    /// An address as the source would write it.
    pub fn address(&self, term: TermId) -> String {
        let terms = &self.evidence.terms;
        match terms[term] {
            _ if !terms.is_small(term) => "…".to_owned(),
            Term::Constant(_) => {
                terms.as_constant(term).map(|constant| constant.value.to_string()).unwrap_or_default()
            }
            Term::Instance(contract) => self.program[contract].ast.name.to_string(),
            Term::Named(name) | Term::Input { name, .. } | Term::Fresh(name) if !name.is_empty() => {
                name.to_string()
            }
            Term::Field(owner, name)
                if matches!(
                    terms[owner],
                    Term::Instance(_) | Term::Iteration | Term::Named(_) | Term::Fresh(_)
                ) =>
            {
                name.to_string()
            }
            Term::Field(owner, name) => format!("{}.{name}", self.address(owner)),
            Term::Element(owner, key) => format!("{}[{}]", self.address(owner), self.address(key)),
            Term::Pair(Terms::ZERO, last) => self.address(last),
            Term::Pair(rest, last) => format!("{}, {}", self.address(rest), self.address(last)),
            Term::Binary(op, a, b) => {
                format!("{} {} {}", self.address(a), sctype_ir::spelling(op), self.address(b))
            }
            Term::Choice(_, a, b) => format!("{} or {}", self.address(a), self.address(b)),
            _ => "…".to_owned(),
        }
    }

    fn token(&self, term: TermId) -> String {
        if term == Terms::NATIVE { "ether".to_owned() } else { format!("`{}`", self.address(term)) }
    }

    /// A product of atoms, such as "`a` per `b`". Literals of doubtful type are left out.
    pub(super) fn unit(&self, form: &Form) -> String {
        let (mut above, mut below) = (Vec::new(), Vec::new());
        for &(symbol, exponent) in form.terms() {
            let name = match self.evidence.symbols.as_atom(symbol) {
                Some(Atom::Amount) => "tokens".to_owned(),
                Some(Atom::Seconds) => "seconds".to_owned(),
                Some(Atom::Blocks) => "blocks".to_owned(),
                Some(Atom::Digits) => "digits".to_owned(),
                Some(Atom::Token(term)) => self.token(term),
                Some(Atom::Currency(_)) => "the feed's currency".to_owned(),
                Some(Atom::Shares(term)) => format!("shares of `{}`", self.address(term)),
                None => "an unknown unit".to_owned(),
                _ => continue,
            };
            let power =
                if exponent.abs() == Exponent::ONE { name } else { format!("{name}^{}", exponent.abs()) };
            if exponent.is_negative() { &mut below } else { &mut above }.push(power);
        }
        match (above.join(" × "), below.join(" × ")) {
            (above, below) if above.is_empty() && below.is_empty() => "a pure number".to_owned(),
            (above, below) if below.is_empty() => above,
            (above, below) if above.is_empty() => format!("1 per {below}"),
            (above, below) => format!("{above} per {below}"),
        }
    }

    /// A scale as a factor, such as "10^(18 + decimals(a))".
    pub(super) fn factor(&self, form: &Form) -> String {
        let mut factors = Vec::new();
        let digits = self.digits(form);
        if !digits.is_empty() {
            factors.push(if digits.contains(' ') {
                format!("10^({digits})")
            } else {
                format!("10^{digits}")
            });
        }
        for &(symbol, exponent) in form.terms() {
            factors.push(match self.evidence.symbols.as_atom(symbol) {
                Some(Atom::Two) => format!("2^{exponent}"),
                Some(Atom::Literal(bounds)) if bounds.digits.0 > 0 => match exponent {
                    Exponent::ONE => format!("about {}", self.magnitude(bounds.value)),
                    _ => format!("about ({})^{exponent}", self.magnitude(bounds.value)),
                },
                Some(Atom::Varying) => "a factor that varies by token".to_owned(),
                None => "an unknown factor".to_owned(),
                _ => continue,
            });
        }
        factors.dedup();
        if factors.is_empty() { "1".to_owned() } else { factors.join(" × ") }
    }

    fn magnitude(&self, literal: TermId) -> String {
        let value = self
            .evidence
            .terms
            .as_constant(literal)
            .and_then(|constant| num_traits::ToPrimitive::to_f64(&*constant.value));
        format!("{:.1e}", value.unwrap_or(1.0)).replace(".0e", "e")
    }

    /// The power of ten in a scale, such as "18 - decimals(a)".
    pub fn digits(&self, form: &Form) -> String {
        let mut sum = String::new();
        let (negative, positive): (Vec<_>, Vec<_>) =
            form.terms().iter().partition(|term| term.1.is_negative());
        for &(symbol, exponent) in positive.into_iter().chain(negative) {
            let term = match self.evidence.symbols.as_atom(symbol) {
                Some(Atom::Ten) => exponent.abs().to_string(),
                Some(Atom::Decimals(term)) => {
                    let name = if term == Terms::NATIVE { "ether".to_owned() } else { self.address(term) };
                    let multiple = if exponent.abs() == Exponent::ONE {
                        String::new()
                    } else {
                        format!("{} × ", exponent.abs())
                    };
                    format!("{multiple}decimals({name})")
                }
                _ => continue,
            };
            sum += match (sum.is_empty(), exponent.is_negative()) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            sum += &term;
        }
        sum
    }

    pub(super) fn assumption(&self, assumption: &Assumption) -> String {
        match assumption {
            Assumption::Peg(a, b) => format!("{} and {} are worth the same", self.token(*a), self.token(*b)),
            Assumption::Alias(a, b) => {
                format!("{} and {} are the same token", self.token(*a), self.token(*b))
            }
            Assumption::Unsettled => {
                "the types here agree, though a long chain of inference says that they do not".to_owned()
            }
            Assumption::Basket(token) => format!("every {} is worth the same", self.token(*token)),
            Assumption::SameDecimals(a, b) => {
                format!("{} and {} have the same decimals", self.token(*a), self.token(*b))
            }
            Assumption::Decimals(needed) => {
                let each: Vec<_> = needed
                    .iter()
                    .map(|&(token, digits)| format!("{} has {digits} decimals", self.token(token)))
                    .collect();
                each.join(" and ")
            }
        }
    }
}
