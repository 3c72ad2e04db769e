//! Writes to state variables, fields and elements.
//!
//! A storage slot keeps one type for the life of its contract. A field in memory, like a local,
//! takes a new type at each assignment.

use sctype_ir::{Location, Type};
use sctype_syntax::ast::BinaryOp;

use super::{
    memory::{Place, refer},
    *,
};

impl Collector<'_, '_> {
    pub(super) fn store(&mut self, target: Location, ty: &Type, mut source: Use, span: Span) {
        let mut place = self.place(target);
        self.lose_product(source.value.term);
        if let Location::Field(_, name) = target {
            self.lint_fee(name, &source.value, source.span);
            self.lint_price(name, &source.value, source.span);
            if let (Some(owner), Some(_)) = (place.reference.owner, place.reference.copy) {
                self.expect_of_field(owner, name, &source);
            }
            source.value = self.unpack_decimals(name, source.value);
        }
        if let (Location::Element(array, key), true) =
            (target, place.is_indexed && place.reference.copy.is_some())
        {
            place = self.convert_array(&self.get(array).clone(), self.get(key.value).term, place, &source);
        }
        self.write(place, ty, source, span, 0);
    }

    pub(super) fn remember(&mut self, object: &Value, location: TermId, content: Use) {
        self.entry.heap.write((object.reference.and_then(|reference| reference.copy), location), content);
    }

    fn write(&mut self, place: Place, ty: &Type, mut source: Use, span: Span, depth: u32) {
        const MAX_DEPTH: u32 = 3;
        let key = (place.reference.copy, place.term);
        let is_storage = key.0.is_none();
        if ty.is_aggregate() {
            if !is_storage {
                source.value = self.copy(source.value);
                self.entry.heap.write(key, source);
            } else if let (Type::Struct(id), ..MAX_DEPTH) = (ty, depth) {
                let target = refer(place.term, place.reference, ty);
                for (name, ty) in self.program[*id].fields.iter().filter(|field| field.1.element().is_none())
                {
                    let from = self.field_place(&source.value, *name);
                    let at = self
                        .entry
                        .heap
                        .get((from.reference.copy, from.term))
                        .map_or(source.span, |content| content.span);
                    let at = if span.contains(at) { at } else { source.span };
                    let (value, to) = (self.read(from, ty), self.field_place(&target, *name));
                    self.write(to, ty, Use { value, span: at }, span, depth + 1);
                }
            }
            return;
        }
        source = self.hold_write(place, ty, source);
        if self.program.is_numeric(ty) && (is_storage || place.is_indexed) {
            self.constrain(place, &source, span);
        }
        if is_storage {
            source.value = Value::plain(self.stored_term(place, ty, source.value.term));
        } else if !self.program.is_numeric(ty) {
            source.value = Value::plain(source.value.term);
        }
        self.entry.heap.write(key, source);
    }

    fn constrain(&mut self, place: Place, source: &Use, span: Span) {
        let slot = self.cell(place);
        let site = self.site(SiteKind::Store, span, [None, Some(source.span)]);
        // In `slot = a; slot = slot * b`, the slot only holds a step of the calculation at first.
        let is_product =
            matches!(self.out.terms[source.value.term], Term::Binary(BinaryOp::Mul | BinaryOp::Div, ..));
        if let Some(write) =
            self.recent_write(place.term).filter(|_| is_product && self.reads_back(place, source))
        {
            self.out.list[write].facets = Facets::Neither;
        }
        self.entry.writes.remove(&place.term);
        if place.reference.copy.is_none() {
            self.origins.entry(place.term).or_insert((place.reference.family, place.term));
            self.note_times([&Value::typed(place.term, slot.clone()), &source.value], |_| site);
        }
        if source.value.is_typed && source.value.form != slot {
            self.entry.writes.insert(place.term, self.out.list.len());
            let old = self
                .entry
                .heap
                .get((place.reference.copy, place.term))
                .map_or(place.term, |it| it.value.term);
            let facets = if self.is_split(old, source.value.term) { Facets::Unit } else { Facets::Both };
            self.equate(&slot, &source.value.form, site).facets = facets;
        } else if self.is_computed_power(&source.value) {
            // `10 ** decimals` may be one token, but `10 ** (18 - decimals)` is only ever a factor.
            let form = &source.value.form;
            let is_factor = form.degree() <= form.coefficient(Symbols::TEN);
            let constraint = self.equate(&slot, form, site);
            constraint.facets = if is_factor { Facets::Both } else { Facets::Scale };
            constraint.basis = Basis::Defining;
            self.out.factor_slots.insert(place.reference.family);
        } else if source.value.is_one {
            self.equate(&slot, &source.value.form, site).facets = Facets::Scale;
        } else if !source.value.is_typed {
            self.expect_size(&Value::typed(place.term, slot), source.value.term, site);
        }
        self.note_total(place.term, source.value.term);
        self.store_fields(place, source.value.term, site);
        let is_power = matches!(self.out.terms[source.value.term], Term::Binary(BinaryOp::Pow, ..))
            || self.out.terms.as_constant(source.value.term).and_then(power_of_ten) >= Some(2);
        self.out.power_slots.extend(is_power.then_some(place.reference.family));
        self.note_withdrawal(place.reference.family, source, span);
        self.store_digits(place.reference.family, place.term, source.value.term, site);
    }

    /// `shares /= 1e12` changes what the old shares are worth, and not the scale that shares are kept at.
    pub(super) fn is_split(&self, old: TermId, new: TermId) -> bool {
        let terms = &self.out.terms;
        let is_divided = |term| matches!(terms[term], Term::Binary(BinaryOp::Div, x, by) if x == old && terms.as_constant(by).is_some());
        is_divided(new) || matches!(terms[new], Term::Choice(_, a, b) if is_divided(a) || is_divided(b))
    }

    /// Whether a value may be computed from what a location holds now.
    fn reads_back(&self, place: Place, source: &Use) -> bool {
        let old = self.entry.heap.get((place.reference.copy, place.term));
        old.is_none_or(|old| self.is_built_from(source.value.term, old.value.term) != Some(false))
    }

    /// Gives no answer for a value that is too large to search.
    pub(super) fn is_built_from(&self, value: TermId, wanted: TermId) -> Option<bool> {
        const MAX_PARTS: usize = 256;
        let mut pending = std::collections::VecDeque::from([value]);
        for _ in 0..MAX_PARTS {
            match pending.pop_front() {
                None => return Some(false),
                Some(part) if part == wanted => return Some(true),
                // A term is younger than all its parts.
                Some(part) if part > wanted => pending.extend(self.out.terms[part].parts()),
                Some(_) => {}
            }
        }
        None
    }

    /// The last write to a slot, if no branch has been taken since.
    pub(super) fn recent_write(&self, slot: TermId) -> Option<usize> {
        const MAX_CHECKS: usize = 8;
        let write = *self.entry.writes.get(&slot)?;
        let (guards, then) = (&self.out.guards, self.out.list[write].guard);
        let earlier = std::iter::successors(Some(self.entry.guard), |&guard| {
            (!guards[guard].is_branch).then(|| guards[guard].parent)
        });
        earlier.take(MAX_CHECKS).any(|guard| guard == then).then_some(write)
    }

    /// What later reads of a slot on this path give. An address goes by the name of its slot, and
    /// a constant is forgotten, since an external call may change it.
    fn stored_term(&mut self, place: Place, ty: &Type, value: TermId) -> TermId {
        let is_constant = matches!(self.out.terms[value], Term::Constant(_) | Term::Bool(_));
        if is_constant {
            self.out.terms.fresh()
        } else if self.program.is_numeric(ty) || *ty == Type::Bool {
            value
        } else {
            if ty.is_address() || matches!(ty, Type::Missing(_)) {
                self.out.tokens.aliases.push((value, place.term));
            }
            place.term
        }
    }
}
