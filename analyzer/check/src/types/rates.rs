//! The project's tokens under short names, and the numbers that convert between them.
//!
//! This is a summary for people, so it leaves out whatever it is unsure of. One token is reached by
//! many paths, such as `pool.usdc` and `_usdcAddress`, and those that end in one name are taken for one.

use std::collections::{BTreeMap, BTreeSet};

use sctype_findings::{Evidence, Mention, Rate, Unit};
use sctype_ir::ContractId;
use sctype_lexicon::{Quantity, Tag, words};
use sctype_syntax::ast::{ContractKind, Name};
use sctype_units::{Exponent, Symbol};

use super::{Sighting, Typer};
use crate::constraints::*;

/// Whichever token a caller chooses.
const ANY_TOKEN: &str = "any token";

/// Keyed by [`Labels::spelling`], which is the same for `RToken` and `rTok`.
#[derive(Default)]
pub struct Units {
    /// How often each way to write a name was met.
    names: BTreeMap<Name, BTreeMap<String, usize>>,
    amounts: BTreeMap<Name, Vec<usize>>,
    rates: BTreeMap<[Name; 2], Vec<usize>>,
}

impl Units {
    pub(super) fn add(
        &mut self,
        typer: &mut Typer,
        mention: &Mention,
        best: &Sighting,
        sightings: &[Sighting],
        index: usize,
    ) {
        if let Some(&[(symbol, Exponent::ONE)]) = best.ty.unit.as_ref().map(|unit| unit.terms()) {
            if let Some(name) = typer.short_name(symbol).filter(|name| name != ANY_TOKEN) {
                let unit = self.note(name);
                self.amounts.entry(unit).or_default().push(index);
            }
        } else if let Some(ends) = typer.ends(best).filter(|_| typer.is_called_a_rate(mention)) {
            let spelt = |ends: &[String; 2]| ends.each_ref().map(|name| spelling(name));
            // A helper's number converts nothing in particular if its callers disagree.
            let pairs = BTreeSet::from_iter(sightings.iter().filter_map(|it| Some(spelt(&typer.ends(it)?))));
            if pairs.len() == 1 && pairs.iter().all(|[from, to]| from != to) {
                let ends = ends.map(|name| self.note(name));
                self.rates.entry(ends).or_default().push(index);
            }
        }
    }

    fn note(&mut self, name: String) -> Name {
        let unit = spelling(&name);
        *self.names.entry(unit).or_default().entry(name).or_default() += 1;
        unit
    }

    pub fn finish(self) -> (Vec<Unit>, Vec<Rate>) {
        let name = |unit: Name| {
            let commonest = self.names[&unit].iter().max_by_key(|written| written.1);
            commonest.map(|written| written.0.clone()).unwrap_or_default()
        };
        let units = self.amounts.into_iter().map(|(unit, mentions)| Unit { name: name(unit), mentions });
        let rates = self.rates.into_iter().map(|([from, to], mentions)| Rate {
            from: name(from),
            to: name(to),
            mentions,
        });
        let (mut units, mut rates) = (Vec::from_iter(units), Vec::from_iter(rates));
        units.sort_by(|a, b| a.name.cmp(&b.name));
        rates.sort_by(|a, b| (&a.from, &a.to).cmp(&(&b.from, &b.to)));
        (units, rates)
    }
}

fn spelling(name: &str) -> Name {
    Labels::spelling(name.into())
}

impl Typer<'_, '_> {
    /// The units below and above the line, if the type is one token over another.
    fn ends(&mut self, sighting: &Sighting) -> Option<[String; 2]> {
        match *sighting.ty.unit.as_ref()?.terms() {
            [(to, Exponent::ONE), (from, below)] | [(from, below), (to, Exponent::ONE)]
                if below == -Exponent::ONE =>
            {
                Some([self.short_name(from)?, self.short_name(to)?])
            }
            _ => None,
        }
    }

    /// A collateral ratio or a fee may be one token over another too, and converts nothing.
    fn is_called_a_rate(&self, mention: &Mention) -> bool {
        let reading = self.lexicon.read_name(&mention.name);
        let is_result = mention.name.contains('(');
        let is_stated = is_result && mention.basis == Evidence::Declaration && reading.quantity.is_none();
        (self.lexicon.tags(&mention.name).has(Tag::Rate) || is_stated)
            && !reading.is_fee
            && !reading.is(Quantity::Fraction)
    }

    /// Absent for time, and for a token that is unknown or may be none.
    fn short_name(&mut self, symbol: Symbol) -> Option<String> {
        match self.constraints.symbols.as_atom(symbol)? {
            Atom::Token(Terms::NATIVE) => Some("native".to_owned()),
            Atom::Token(token) if self.solution.identity.is_token(&mut self.constraints.terms, token) => {
                self.short_address(token)
            }
            Atom::Shares(ledger) => Some(format!("shares({})", self.short_address(ledger)?)),
            Atom::Currency(feed) => match self.constraints.terms[feed] {
                Term::Named(name) => Some(name.to_string()),
                _ => Some(format!("quote({})", self.constraints.terms.last_name(feed)?)),
            },
            _ => None,
        }
    }

    fn short_address(&self, address: TermId) -> Option<String> {
        let terms = &self.constraints.terms;
        match terms[address] {
            Term::Instance(contract) => Some(self.own_token(contract).to_owned()),
            Term::Label(name) => Some(name.to_string()),
            Term::Named(name) | Term::Text(name) => Some(self.bare(&name).to_owned()),
            Term::Constant(_) => Some(self.explainer().address(address)),
            Term::Input { .. } => Some(ANY_TOKEN.to_owned()),
            // Many contracts have a `token`, and each means its own.
            Term::Field(owner, name) if self.lexicon.stem(&name).is_empty() => {
                let owner = self.short_address(owner)?;
                let is_chosen = owner == ANY_TOKEN;
                Some(if is_chosen { owner } else { format!("{owner}.{}", self.bare(&name)) })
            }
            Term::Field(_, name) => Some(self.bare(&name).to_owned()),
            Term::Element(list, key) => match terms[key] {
                // A registry names its entries by their keys.
                Term::Named(_) | Term::Text(_) | Term::Element(..) => self.short_address(key),
                _ if matches!(terms[list], Term::Input { .. }) => self.short_address(list),
                _ => {
                    let position = terms.as_small_integer(key).map_or("…".to_owned(), |at| at.to_string());
                    Some(format!("{}[{position}]", self.bare(&terms.last_name(list)?)))
                }
            },
            _ => None,
        }
    }

    /// `RTokenP0` and `RTokenP1`, which are both an `IRToken`, are versions of the token `RToken`.
    fn own_token(&self, contract: ContractId) -> &str {
        let name = self.program[contract].ast.name.as_str();
        let bases = self.program.linearisation(contract).map(|base| self.program[base].ast);
        let interfaces = bases.filter(|base| base.kind == ContractKind::Interface);
        (interfaces.filter_map(|interface| interface.name.strip_prefix('I')))
            .filter(|it| name.starts_with(it) && !it.starts_with("ERC") && !self.lexicon.stem(it).is_empty())
            .min_by_key(|it| it.len())
            .unwrap_or(name)
    }

    /// `usdc` for `_usdcAddress`, and `SNX` for `CONTRACT_SNX`.
    fn bare<'n>(&self, name: &'n str) -> &'n str {
        let name = name.trim_matches(['_', '$']);
        let is_padding = |word: &str| self.lexicon.tags(word).has(Tag::Address);
        match &words(name)[..] {
            [_, .., last] if is_padding(last) => name.get(..name.len() - last.len()),
            [first, _, ..] if is_padding(first) => name.get(first.len()..),
            _ => None,
        }
        .map_or(name, |rest| rest.trim_matches('_'))
    }
}
