//! Names for addresses and slots, and the wording of assumptions.

use sctype_units::{Exponent, Form};

use super::{
    Explainer,
    statement::{listed, one_line, shortened},
};
use crate::{constraints::*, triage::Assumption};

const UNNAMED: &str = "unnamed";

impl Explainer<'_, '_> {
    /// An address as the source would write it.
    pub fn address(&self, term: TermId) -> String {
        self.path(self.spelling(term))
    }

    /// The best of an address's names.
    pub(super) fn spelling(&self, term: TermId) -> TermId {
        self.constraints.tokens.spellings.get(&term).copied().unwrap_or(term)
    }

    fn path(&self, term: TermId) -> String {
        let terms = &self.constraints.terms;
        match terms[term] {
            Term::Field(owner, name) if !self.has_name(owner) => name.to_string(),
            Term::Element(owner, key) if !self.has_name(key) => {
                let key = if terms.iteration(key).is_some() { "i" } else { "key" };
                format!("{}[{key}]", self.address(owner))
            }
            Term::Pair(..) | Term::Binary(..) | Term::Choice(..) if !terms.is_small(term) => {
                UNNAMED.to_owned()
            }
            Term::Constant(_) => {
                let value =
                    terms.as_constant(term).map(|constant| constant.value.to_integer()).unwrap_or_default();
                // A small one is an index, and a large one an address.
                if value.bits() > 64 { format!("{value:#042x}") } else { value.to_string() }
            }
            Term::Instance(contract) => self
                .constraints
                .tokens
                .declared
                .get(&term)
                .unwrap_or(&self.program[contract].ast.name)
                .to_string(),
            Term::Label(name) | Term::Named(name) | Term::Input { name, .. } | Term::Fresh(name)
                if !name.is_empty() =>
            {
                name.to_string()
            }
            Term::Field(owner, name)
                if matches!(terms[owner], Term::Instance(_) | Term::Named(_) | Term::Fresh(_)) =>
            {
                name.to_string()
            }
            Term::Field(owner, name) => format!("{}.{name}", self.address(owner)),
            Term::Element(owner, key) => format!("{}[{}]", self.address(owner), self.path(key)),
            Term::Pair(Terms::ZERO, last) => self.address(last),
            Term::Pair(rest, last) => format!("{}, {}", self.address(rest), self.address(last)),
            Term::Binary(op, a, b) => {
                format!("{} {} {}", self.address(a), sctype_ir::spelling(op), self.address(b))
            }
            Term::Choice(_, a, b) => format!("{} or {}", self.address(a), self.address(b)),
            _ => UNNAMED.to_owned(),
        }
    }

    /// Whether the source could spell a value in a few words. A hash and the result of an unknown call have none.
    pub fn has_name(&self, term: TermId) -> bool {
        let terms = &self.constraints.terms;
        let is_nameless = |part| match terms[part] {
            Term::Fresh(name) => name.is_empty(),
            part => matches!(part, Term::Pair(..) | Term::Choice(..)),
        };
        terms.is_small(term)
            && terms[term] != Term::Iteration
            && !terms.any(term, &mut |part| is_nameless(part))
    }

    fn token(&self, term: TermId) -> String {
        if term == Terms::NATIVE { "ether".to_owned() } else { format!("`{}`", self.address(term)) }
    }

    /// What a store writes to. A field of a struct that is written whole has no text of its own.
    pub(super) fn slot(&self, store: &Site) -> String {
        let text = &self.program.sources.file(store.file).text;
        // The site may be only the value that is assigned.
        let line =
            text[..store.span.start as usize].rsplit(['\n', ';', '{', ')']).next().unwrap_or_default().trim();
        let statement = if line.ends_with('=') { line.to_owned() } else { one_line(text, store.span) };
        let is_assignment = |(name, value): &(&str, &str)| {
            !value.contains('{')
                && !value.starts_with('=')
                && !name.is_empty()
                && !name.ends_with(['!', '<', '>'])
        };
        match statement.split_once('=').filter(is_assignment) {
            Some((name, _)) => format!("`{}`", shortened(name.trim_end_matches(['+', '-', '*', '/', ' ']))),
            None => "this field".to_owned(),
        }
    }

    /// The power of ten in a scale, such as "18 - decimals(a)".
    pub fn digits(&self, form: &Form) -> String {
        let mut sum = String::new();
        let (negative, positive): (Vec<_>, Vec<_>) =
            form.terms().iter().partition(|term| term.1.is_negative());
        for &(symbol, exponent) in positive.into_iter().chain(negative) {
            let term = match self.constraints.symbols.as_atom(symbol) {
                Some(Atom::Ten) => exponent.abs().to_string(),
                Some(Atom::Decimals(term)) => {
                    let name = if term == Terms::NATIVE { "ether".to_owned() } else { self.address(term) };
                    let multiple = if exponent.abs() == Exponent::ONE {
                        String::new()
                    } else {
                        format!("{} × ", exponent.abs())
                    };
                    match self.constraints.tokens.counts.contains(&term) {
                        true => format!("{multiple}{name}"),
                        false => format!("{multiple}decimals({name})"),
                    }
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

    /// None where the source gives its two sides one name, since that would tell a reader nothing.
    pub fn assumption(&self, assumption: &Assumption) -> Option<String> {
        let both = |a, b, relation: &str| {
            let mut names = [self.token(a), self.token(b)];
            names.sort();
            (names[0] != names[1]).then(|| format!("{} and {} {relation}", names[0], names[1]))
        };
        match *assumption {
            Assumption::Peg(a, b) => both(a, b, "are worth the same"),
            Assumption::Alias(a, b) => both(a, b, "are the same token"),
            Assumption::SameDecimals(a, b) => both(a, b, "have the same decimals"),
            Assumption::Basket(token) => Some(format!("every {} is worth the same", self.token(token))),
            Assumption::Decimals(ref needed) => {
                let each = needed
                    .iter()
                    .map(|&(token, digits)| format!("{} has {digits} decimals", self.token(token)));
                Some(listed(&Vec::from_iter(each)))
            }
        }
    }
}
