//! Names that come in twos, and so are in different units: `reserve0` and `reserve1`, or
//! `totalAssets` and `totalShares`.

use sctype_syntax::ast::{BinaryOp, Name, Variable};

use super::*;
use crate::names::{digit, words};

/// What two twins have in common, and which of the two a name is.
pub type Twin = (Name, usize);

/// The name and the type of each of two twins, once it has been seen.
pub type Seen = [Option<(Name, Form)>; 2];

impl Collector<'_, '_> {
    /// Notes a new field or state variable, and separates it from its twin if that has been seen.
    pub(super) fn separate_field(&mut self, location: TermId, form: &Form) {
        let Term::Field(owner, name) = self.out.terms[location] else { return };
        let Some((stem, side)) = self.twin(name) else { return };
        let seen = self.twin_fields.entry((owner, stem)).or_default();
        seen[side] = Some((name, form.clone()));
        if let [Some(first), Some(second)] = seen.clone() {
            self.separate_twins([first, second]);
        }
    }

    /// Separates the twins among parameters or results. One share may well be minted for each asset.
    pub(super) fn separate_variables<'v>(
        &mut self,
        variables: &[Variable],
        values: impl Iterator<Item = &'v Value>,
    ) {
        let mut seen = Vec::<(Twin, (Name, Form), TermId)>::new();
        for (name, value) in
            variables.iter().zip(values).filter_map(|(variable, value)| Some((variable.name?, value)))
        {
            let Some(twin) = self.twin(name).filter(|twin| value.is_typed && twin.0.contains('#')) else {
                continue;
            };
            // `total - part0` is the other part of one amount.
            let is_rest = |whole: TermId, part| matches!(self.out.terms[whole], Term::Binary(BinaryOp::Sub, _, taken) if taken == part);
            let other = seen.iter().find(|other| other.0 == (twin.0, 1 - twin.1));
            if let Some((_, other, _)) =
                other.filter(|other| !is_rest(value.term, other.2) && !is_rest(other.2, value.term))
            {
                self.separate_twins([other.clone(), (name, value.form.clone())]);
            }
            seen.push((twin, (name, value.form.clone()), value.term));
        }
    }

    fn separate_twins(&mut self, twins: [(Name, Form); 2]) {
        let [first, second] = [0, 1].map(|side| self.term(Term::Named(twins[side].0)));
        let names = self.term(Term::Pair(first, second));
        self.separate_units(&twins[0].1, &twins[1].1, names, Span::default());
    }

    /// States that two units differ. `cause` is a formula that converts between them, or two names.
    pub(super) fn separate_units(&mut self, first: &Form, second: &Form, cause: TermId, span: Span) {
        let (rate, site) =
            (self.atom(Atom::Rate(cause)), self.site(SiteKind::Promise, span, [None, Some(span)]));
        let constraint = self.equate(first, &(second + &rate), site);
        (constraint.facets, constraint.basis) = (Facets::Unit, Basis::Separation);
    }

    fn twin(&mut self, name: Name) -> Option<Twin> {
        let twin = *self.twins.entry(name).or_insert_with(|| {
            let mut words = words(&name);
            let is_quantity = digit(name).is_some();
            let (position, marker, side) =
                words.iter().enumerate().find_map(|(position, word)| match word.as_str() {
                    "0" | "1" if is_quantity => Some((position, "#", usize::from(word == "1"))),
                    "shares" => Some((position, "$", 0)),
                    "assets" => Some((position, "$", 1)),
                    _ => None,
                })?;
            words[position] = marker.to_owned();
            Some((words.concat().into(), side))
        });
        twin.filter(|twin| {
            !twin.0.contains('#') || self.pair_files.contains(self.program.sources, self.frame.file)
        })
    }
}
