//! Puts the solver's four views of a value together, and names its addresses as the source does.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use sctype_ir::Program;
use sctype_lexicon::{Quantity, Scale};
use sctype_syntax::ast::Name;
use sctype_units::{Exponent, Form};

use super::{Sighting, Typer};
use crate::{
    constraints::*,
    solve::{Relation, View},
};

/// A unit or a scale with more comes from aliases that were not seen through, and nobody could read it.
const MAX_ADDRESSES: usize = 4;

/// Each facet is absent unless it is known in full.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Solved {
    pub unit: Option<Form>,
    pub scale: Option<Form>,
}

impl Solved {
    pub fn knowledge(&self) -> u8 {
        let is_named = |unit: &Form| unit.coefficient(Symbols::AMOUNT).is_zero();
        2 * u8::from(self.unit.is_some())
            + 2 * u8::from(self.unit.as_ref().is_some_and(is_named))
            + u8::from(self.scale.is_some())
    }
}

pub fn named_addresses(program: &Program, terms: &mut Terms) -> FxHashMap<TermId, TermId> {
    let addresses = program.variables.iter().filter(|variable| !program.is_numeric(&variable.ty));
    let named = addresses.filter_map(|variable| {
        let address = variable.constant.as_ref().filter(|constant| constant.value.numer().bits() > 64)?;
        Some((terms.constant(address), terms.add(Term::Named(variable.name))))
    });
    named.collect()
}

impl Typer<'_, '_> {
    /// Absent for a count of digits, which is no quantity.
    pub(super) fn solve(&mut self, form: &Form) -> Option<Solved> {
        let dimension = self.solution.system(View::Dimension).resolve(form);
        if !dimension.coefficient(Symbols::DIGITS).is_zero() {
            return None;
        }
        // Where the token is unknown, the dimension may still be known.
        let amounts = dimension.coefficient(Symbols::AMOUNT);
        let tokens = self.known(View::Token, form).filter(|tokens| tokens.degree() == amounts);
        let unit =
            self.is_exact(&dimension).then(|| tokens.unwrap_or_else(|| self.some_token(form, amounts)));
        let time = dimension.rename(|symbol| (symbol != Symbols::AMOUNT).then_some(symbol));
        // The coarse view takes one key's decimals for every key's, so only its constants hold.
        let is_constant = |scale: &Form| scale.symbols().all(|it| matches!(it, Symbols::TEN | Symbols::TWO));
        let scale =
            self.known(View::Decimals, form).or_else(|| self.known(View::Scale, form).filter(is_constant));
        let mut by_name = |form: Form| {
            self.constraints
                .map_addresses(&form, |_, term| self.constants.get(&term).copied().unwrap_or(term))
        };
        Some(Solved { unit: unit.map(|tokens| by_name(&tokens + &time)), scale: scale.map(by_name) })
    }

    /// What a name alone says, for a number that no code gives a type.
    pub(super) fn by_name(&self, name: Name) -> Option<Solved> {
        let reading = self.lexicon.read_name(&name);
        let unit = match reading.quantity?.0 {
            Quantity::Amount | Quantity::Value => Form::of(Symbols::AMOUNT),
            Quantity::Instant | Quantity::Duration => Form::of(Symbols::SECONDS),
            Quantity::Blocks => Form::of(Symbols::BLOCKS),
            Quantity::Price => &Form::of(Symbols::AMOUNT) - &Form::of(Symbols::RATE),
            Quantity::Fraction => Form::default(),
            _ => return None,
        };
        let scale = match reading.scale {
            Some((Scale::Decimal(digits), _)) => Some(Symbols::power_of_ten(digits.into())),
            _ => {
                unit.symbols().any(|it| matches!(it, Symbols::SECONDS | Symbols::BLOCKS)).then(Form::default)
            }
        };
        Some(Solved { unit: Some(unit), scale })
    }

    /// `token` stands for an amount of some token, and `token/other` for a rate that may convert.
    fn some_token(&mut self, form: &Form, power: Exponent) -> Form {
        let may_convert = power.is_zero() && !self.solution.system(View::Token).resolve(form).is_zero();
        let has_time = !self.solution.system(View::Dimension).resolve(form).is_zero();
        let ratio = Form::from_iter([(Symbols::AMOUNT, Exponent::ONE), (Symbols::RATE, -Exponent::ONE)]);
        if may_convert && !has_time { ratio } else { Form::term(Symbols::AMOUNT, power) }
    }

    pub(super) fn known(&mut self, view: View, form: &Form) -> Option<Form> {
        Some(self.solution.system(view).resolve(form)).filter(|solved| self.is_exact(solved))
    }

    fn is_exact(&self, form: &Form) -> bool {
        let atom = |symbol| self.constraints.symbols.as_atom(symbol);
        !form.overflowed()
            && form
                .symbols()
                .all(|it| !matches!(atom(it), None | Some(Atom::Literal(_) | Atom::Rate | Atom::Varying)))
    }

    /// The type in the names that are in scope where it is shown: a helper's `token`, not its caller's.
    pub(super) fn localize(&mut self, ty: &Solved, sighting: &Sighting) -> Solved {
        let atoms = ty.unit.iter().chain(&ty.scale).flat_map(Form::symbols);
        let named =
            BTreeSet::from_iter(atoms.filter_map(|it| self.constraints.symbols.as_atom(it)?.address()));
        if named.is_empty() {
            return ty.clone();
        }
        let Sighting { visit, source, addresses, function, .. } = *sighting;
        let (terms, identity) = (&mut self.constraints.terms, &mut self.solution.identity);
        let this = FxHashMap::from_iter([(visit.this, terms.add(Term::Named("this".into())))]);
        let mut names = this.clone();
        for &(value, name) in source.keys.as_ref().unwrap_or(addresses) {
            let term = identity.canonical(terms, visit.values[value.0 as usize].term);
            let is_parameter = (value.0 as usize) < self.program[function].parameters.len();
            // A state variable says more than a local that copies it.
            let is_state = matches!(terms[term], Term::Field(owner, _) if owner == visit.this);
            if term != Terms::NATIVE && (!is_state || is_parameter || source.keys.is_some()) {
                // An address leaves out an owner that is a plain name, and here it must not.
                let renamed =
                    if name.is_empty() { Term::Named(name) } else { Term::Input { entry: 0, name } };
                names.entry(term).or_insert_with(|| terms.add(renamed));
            }
        }
        for (&address, &spelling) in &self.constraints.tokens.spellings {
            names.entry(address).or_insert_with(|| match terms[spelling] {
                Term::Named(name) => terms.add(Term::Input { entry: 0, name }),
                _ => terms.replace(spelling, &this),
            });
        }
        let mut local = Vec::from_iter(named.into_iter().map(|it| (it, terms.replace(it, &names))));
        self.merge_namesakes(&mut local);
        let local = FxHashMap::from_iter(local);
        let mut rename = |form: &Option<Form>| {
            let form = self.constraints.map_addresses(form.as_ref()?, |_, term| local[&term]);
            let addresses = form.symbols().filter_map(|it| self.constraints.symbols.as_atom(it)?.address());
            (addresses.count() <= MAX_ADDRESSES).then_some(form)
        };
        Solved { unit: rename(&ty.unit), scale: rename(&ty.scale) }
    }

    /// Two contracts' `token` are two addresses to the solver, but the check takes them for one. They get one
    /// local name, so that `token/token` cancels. A spelling that was made up says nothing of its address.
    fn merge_namesakes(&mut self, local: &mut [(TermId, TermId)]) {
        for later in 1..local.len() {
            let (address, own) = local[later];
            if !self.explainer().has_name(own) {
                continue;
            }
            let spelling = self.explainer().address(own);
            let namesake = local[..later].iter().find(|&&(other, name)| {
                self.explainer().address(name) == spelling && {
                    let terms = &mut self.constraints.terms;
                    self.solution.identity.relation(self.program, terms, other, address) < Relation::Holder
                }
            });
            local[later].1 = namesake.unwrap_or(&local[later]).1;
        }
    }
}
