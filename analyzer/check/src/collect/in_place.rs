//! Arrays and fields in memory that are rescaled where they lie, and so have no one type.

use sctype_syntax::ast::BinaryOp;

use super::{memory::Place, *};

/// The last conversion of an array.
#[derive(Clone, Copy)]
pub struct Conversion {
    /// What holds the new elements.
    pub array: FamilyId,
    /// The family of the elements before the call converted any.
    before: FamilyId,
    call: (Option<FunctionId>, Option<SiteId>),
    /// The element, if it is one alone and not each in turn.
    single: Option<TermId>,
}

impl Collector<'_, '_> {
    /// `parts[i] = parts[i] * 1e4 / total` turns a whole array into something else. Gives the place to write.
    pub(super) fn convert_array(&mut self, array: &Value, key: TermId, place: Place, source: &Use) -> Place {
        let Some(reference) = array.reference.filter(|_| self.is_product_of(place, source.value.term)) else {
            return place;
        };
        let (call, mut before) = ((self.frame.function, self.frame.caller), place.reference.family);
        let is_untouched = self.entry.heap.get((place.reference.copy, place.term)).is_none();
        // After `a[x] *= f`, what `a[y] *= g` reads has yet to be converted.
        if let Some(&last) =
            self.entry.rescaled.get(&reference.family).filter(|it| it.call == call && is_untouched)
            && let Some(write) = last.single.and_then(|element| self.entry.writes.remove(&element))
        {
            self.out.list[write].facets = Facets::Neither;
            let mut old = place;
            (old.reference.family, before) = (last.before, last.before);
            let (read, held) = (self.cell(place), self.cell(old));
            let site = self.site(SiteKind::Definition(None), Span::default(), [None; 2]);
            self.equate(&read, &held, site).basis = Basis::Suggested;
        }
        let (fresh, single) =
            (self.out.terms.fresh(), self.out.terms.iteration(key).is_none().then_some(place.term));
        let converted = self.out.symbols.family(Family::Object(fresh));
        self.entry.rescaled.insert(reference.family, Conversion { array: converted, before, call, single });
        self.element_place(array, key)
    }

    fn is_product_of(&self, place: Place, value: TermId) -> bool {
        let terms = &self.out.terms;
        let is_product = |term| {
            let rounded = match terms[term] {
                Term::Binary(BinaryOp::Add, Terms::ONE, rest)
                | Term::Binary(BinaryOp::Add, rest, Terms::ONE) => rest,
                _ => self.unrounded(term),
            };
            matches!(terms[rounded], Term::Binary(BinaryOp::Mul | BinaryOp::Div, ..))
        };
        (is_product(value) || matches!(terms[value], Term::Choice(_, a, b) if is_product(a) || is_product(b)))
            && self.is_built_from(value, self.content(place)) == Some(true)
    }

    /// Whether a value is what a place holds, times or over nothing but powers of ten.
    pub(super) fn moves_the_point(&self, place: Place, value: TermId) -> bool {
        let old = self.content(place);
        value != old && self.out.terms.is_small(value) && self.is_shifted(value, old)
    }

    fn is_shifted(&self, value: TermId, old: TermId) -> bool {
        let terms = &self.out.terms;
        let is_power = |term| match terms[term] {
            Term::Binary(BinaryOp::Pow, base, _) => terms.as_small_integer(base) == Some(10),
            _ => terms.as_constant(term).and_then(power_of_ten).is_some(),
        };
        match terms[self.unrounded(value)] {
            _ if value == old || self.unrounded(value) == old => true,
            Term::Binary(BinaryOp::Mul | BinaryOp::Div, rest, by) if is_power(by) => {
                self.is_shifted(rest, old)
            }
            Term::Choice(_, a, b) => self.is_shifted(a, old) && self.is_shifted(b, old),
            _ => false,
        }
    }

    fn content(&self, place: Place) -> TermId {
        self.entry.heap.get((place.reference.copy, place.term)).map_or(place.term, |it| it.value.term)
    }
}
