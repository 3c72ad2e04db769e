//! Locations in storage and in memory, and reads of them.

use sctype_ir::{Location, StructId, Type, VariableId};
use sctype_lexicon::{Lexicon, Tag};
use sctype_syntax::ast::{BinaryOp, Name};

use super::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reference {
    pub family: FamilyId,
    /// The copy in memory that writes go to. Without one they go to storage.
    pub copy: Option<TermId>,
    /// Whether what has not been written is zero.
    is_zeroed: bool,
    /// Whether what has not been written comes from storage.
    is_stored: bool,
    pub owner: Option<StructId>,
}

/// A location, with the reference that leads to it.
#[derive(Clone, Copy)]
pub struct Place {
    pub term: TermId,
    pub reference: Reference,
    /// Whether it is an element at a key that is not constant.
    pub is_indexed: bool,
}

impl Collector<'_, '_> {
    /// A value of some type about which nothing is known but its term.
    pub(super) fn unknown_of(&mut self, ty: &Type, term: TermId) -> Value {
        match ty {
            _ if ty.is_aggregate() => {
                let reference = self.object(term, false);
                refer(term, reference, ty)
            }
            _ if self.program.is_numeric(ty) => self.unknown_number(term),
            _ => Value::plain(term),
        }
    }

    fn object(&mut self, term: TermId, is_zeroed: bool) -> Reference {
        let family = self.out.symbols.family(Family::Object(term));
        Reference { family, copy: Some(term), is_zeroed, is_stored: false, owner: None }
    }

    pub(super) fn allocate(&mut self, ty: &Type) -> Value {
        let term = self.out.terms.fresh();
        refer(term, self.object(term, true), ty)
    }

    /// A struct in storage whose slot is computed or passed in.
    pub(super) fn layout(&mut self, id: StructId, term: TermId) -> Value {
        refer(term, self.stored(Family::Layout(id)), &Type::Struct(id))
    }

    fn stored(&mut self, root: Family) -> Reference {
        Reference {
            family: self.out.symbols.family(root),
            copy: None,
            is_zeroed: false,
            is_stored: true,
            owner: None,
        }
    }

    pub(super) fn copy(&mut self, mut value: Value) -> Value {
        if let Some(reference) = value.reference.as_mut().filter(|reference| reference.copy.is_none()) {
            reference.copy = Some(self.out.terms.fresh());
        }
        value
    }

    pub(super) fn length(&mut self, array: TermId) -> TermId {
        self.term(Term::Field(array, "length".into()))
    }

    pub(super) fn last_index(&mut self, array: &Value) -> TermId {
        let (copy, mut last) = (array.reference.and_then(|reference| reference.copy), None);
        for index in 0.. {
            let index = self.out.terms.constant(&sctype_ir::Constant::integer(index));
            let element = self.term(Term::Element(array.term, index));
            if self.entry.heap.get((copy, element)).is_none() {
                break;
            }
            last = Some(index);
        }
        last.unwrap_or_else(|| {
            let length = self.length(array.term);
            self.term(Term::Binary(BinaryOp::Sub, length, Terms::ONE))
        })
    }

    pub(super) fn load(&mut self, location: Location, ty: &Type, span: Span) -> Value {
        match location {
            Location::Field(owner, name) => self.load_field(owner, name, ty, span),
            Location::State(id) => self.state(self.frame.context, id),
            Location::Element(base, key) => {
                self.use_key(base, key);
                self.element(&self.get(base).clone(), self.get(key.value).term, ty)
            }
            _ => {
                let place = self.place(location);
                self.read(place, ty)
            }
        }
    }

    pub(super) fn state(&mut self, context: Context, id: VariableId) -> Value {
        let variable = &self.program[id];
        let is_number = self.program.is_numeric(&variable.ty) || matches!(variable.ty, Type::Enum(_));
        let has_unit = self.declared.has_unit(id) || is_number && self.is_annotated_amount(context, id);
        let annotations = self.annotations.of_state(self.program, context.contract, id);
        match &variable.constant {
            Some(constant) if (is_number && !has_unit) || (!is_number && is_native_marker(constant)) => {
                let value = if is_number {
                    self.named_constant(variable.name, constant)
                } else {
                    Value::plain(Terms::NATIVE)
                };
                self.note_constant(id, &annotations);
                Value {
                    meaning: self.annotations.meaning(&annotations).or(self.declared.meaning_of_state(id)),
                    constant: Some(id),
                    ..value
                }
            }
            _ if variable.ast.is_constant && !has_unit && (is_number || annotations.is_empty()) => {
                let term = self.term(Term::Named(variable.name));
                self.declare_state(context, id, term);
                Value { is_typed: false, ..self.unknown_of(&variable.ty, term) }
            }
            _ => {
                let place = self.state_place(context, id);
                Value { constant: variable.constant.as_ref().map(|_| id), ..self.read(place, &variable.ty) }
            }
        }
    }

    pub(super) fn field(&mut self, owner: &Value, name: Name, ty: &Type) -> Value {
        let place = self.field_place(owner, name);
        self.read(place, ty)
    }

    pub(super) fn element(&mut self, array: &Value, key: TermId, ty: &Type) -> Value {
        let place = self.element_place(array, key);
        self.typed_element(array.term, key, place.term).unwrap_or_else(|| self.read(place, ty))
    }

    /// The state of a contract whose source is absent, as its getters show it.
    pub(super) fn foreign(&mut self, address: TermId) -> Value {
        let shape = self.out.terms.shape(address);
        Value { reference: Some(self.stored(Family::Object(shape))), ..Value::plain(address) }
    }

    pub(super) fn own(&mut self, context: Context) -> Value {
        match context.contract {
            Some(contract) => Value {
                reference: Some(self.stored(Family::Storage(contract))),
                ..Value::plain(context.this)
            },
            None => self.foreign(context.this),
        }
    }

    pub(super) fn place(&mut self, location: Location) -> Place {
        match location {
            Location::State(id) => self.state_place(self.frame.context, id),
            Location::Inherited(name) if let Some(id) = self.annotated_state(name) => {
                self.state_place(self.frame.context, id)
            }
            Location::Inherited(name) => {
                let own = self.own(self.frame.context);
                self.field_place(&own, name)
            }
            Location::Field(owner, name) => self.field_place(&self.get(owner).clone(), name),
            Location::Element(array, key) => {
                self.use_key(array, key);
                self.element_place(&self.get(array).clone(), self.get(key.value).term)
            }
        }
    }

    /// All the keys of one mapping are times, or all are block numbers.
    fn use_key(&mut self, mapping: ValueId, key: Operand) {
        let is_numbered = matches!(self.frame.body.ty(mapping), Type::Mapping(key, _) if key.is_integer());
        let (Some(reference), value) =
            (self.get(mapping).reference.filter(|_| is_numbered), self.get(key.value).clone())
        else {
            return;
        };
        if value.is_typed {
            let keys = Form::of(self.out.symbols.cell(reference.family, Terms::ZERO, Facets::Unit).0);
            let site = self.site(SiteKind::Key, key.span, [None, Some(key.span)]);
            self.equate(&keys, &value.form, site).facets = Facets::Unit;
        }
    }

    fn state_place(&mut self, context: Context, id: VariableId) -> Place {
        let own = self.own(context);
        let place = self.field_place(&own, self.program[id].name);
        self.declarers.insert(place.reference.family, naming::Declarer::State(id));
        self.declared.adopt_state(id, place.reference.family);
        let annotations = self.annotations.of_state(self.program, context.contract, id);
        self.annotations.adopt(
            place.reference.family,
            annotations,
            annotations::Holder::Contract(context.contract),
        );
        self.declare_state(context, id, place.term);
        place
    }

    pub(super) fn field_place(&mut self, owner: &Value, name: Name) -> Place {
        let outer = owner.reference.unwrap_or_else(|| self.object(owner.term, false));
        let family = self.out.symbols.family(Family::Field(outer.family, name));
        self.declarers.extend(outer.owner.map(|owner| (family, naming::Declarer::Field(owner, name))));
        self.declared.adopt_field(outer.owner, name, family);
        if !self.annotations.is_empty()
            && outer.owner.is_some_and(|owner| {
                self.program[owner].fields.iter().any(|field| is_tag(self.subjects.lexicon, field))
            })
        {
            self.out.tagged_fields.insert(family);
        }
        self.annotations.adopt_field(self.program, outer.owner, name, [outer.family, family]);
        Place {
            term: self.term(Term::Field(owner.term, name)),
            reference: Reference { family, ..outer },
            is_indexed: false,
        }
    }

    pub(super) fn element_place(&mut self, array: &Value, key: TermId) -> Place {
        let outer = array.reference.unwrap_or_else(|| self.object(array.term, false));
        let outer = Reference {
            family: self.entry.rescaled.get(&outer.family).map_or(outer.family, |it| it.array),
            ..outer
        };
        let label = self.constant_label(key);
        label.into_iter().for_each(|label| self.note_label(outer.family, label));
        let family = self
            .out
            .symbols
            .family(label.map_or(Family::Element(outer.family), |label| Family::Entry(outer.family, label)));
        self.declared.inherit(outer.family, family);
        self.annotations.inherit(outer.family, family);
        let term = self.term(Term::Element(array.term, key));
        Place { term, reference: Reference { family, ..outer }, is_indexed: label.is_none() }
    }

    /// The constant that is a key, or those that are hashed into it to say what the entry holds.
    fn constant_label(&mut self, key: TermId) -> Option<TermId> {
        match self.out.terms[key] {
            Term::Constant(_) | Term::Text(_) | Term::Named(_) | Term::Bool(_) => Some(key),
            // Where a total has outgrown its precision, the next entry carries on at another scale.
            Term::Binary(BinaryOp::Add, _, Terms::ONE) => Some(key),
            // The fields of a record are often kept at its hash plus a constant.
            Term::Binary(BinaryOp::Add, record, field)
                if self.out.terms.as_constant(field).is_some()
                    && matches!(self.out.terms[record], Term::Pair(..)) =>
            {
                self.constant_label(record).map(|label| self.term(Term::Pair(label, field)))
            }
            Term::Pair(..) => {
                let (terms, mut labels) = (&self.out.terms, Vec::new());
                terms.any(key, &mut |part| {
                    labels.extend(matches!(terms[part], Term::Text(_) | Term::Named(_)).then_some(part));
                    false
                });
                labels.into_iter().reduce(|list, label| self.term(Term::Pair(list, label)))
            }
            _ => None,
        }
    }

    pub(super) fn read(&mut self, place: Place, ty: &Type) -> Value {
        let Place { term, reference, .. } = place;
        let written = self.entry.heap.get((reference.copy, term)).map(|content| content.value.clone());
        if let Some(mut value) = written.clone().filter(|_| reference.copy.is_some()) {
            // A loop may have changed it since, so its value decides nothing.
            if !self.entry.loops.is_empty() && matches!(self.out.terms[value.term], Term::Bool(_))
                || value.term == Terms::ZERO && !self.entry.loops.is_empty()
            {
                value.term = term;
            }
            return match value.reference {
                None if ty.is_aggregate() => self.unknown_of(ty, term),
                None if ty.is_address() || matches!(ty, Type::Missing(_)) => {
                    self.hold_written_address(place, ty, value)
                }
                _ => value,
            };
        }
        if ty.is_aggregate() {
            if matches!(ty, Type::Mapping(key, _) if !self.program.is_numeric(key) && **key != Type::FixedBytes)
            {
                self.address_keys.insert(term);
            }
            return refer(term, reference, ty);
        }
        let now = written.map_or(term, |value| value.term);
        if !self.program.is_numeric(ty) {
            let value = Value::plain(self.declare_address(reference.family, now));
            return self.hold_place(place, ty, Use { value, span: Span::default() }, None);
        }
        if let Some(digits) = self.declared_digits(place, now) {
            return digits;
        }
        if reference.is_zeroed && !place.is_indexed {
            return Value { is_typed: false, ..self.unknown_number(term) };
        }
        if reference.is_stored && now == term {
            self.origins.insert(term, (reference.family, term));
        }
        self.note_digits(now, ty);
        let slot = self.annotations.slot(reference.family);
        let meaning = slot
            .and_then(|slot| self.annotations.meaning(&slot.ids))
            .or(self.declared.meaning_of(reference.family));
        if let Some(ids) = slot.filter(|_| meaning.is_some()).map(|slot| slot.ids.clone()) {
            self.note_meaning(now, &ids);
        }
        let form = self.recent_write(term).map(|write| self.out.list[write].right.clone());
        Value { meaning, ..Value::typed(now, form.unwrap_or_else(|| self.cell(place))) }
    }

    pub(super) fn cell(&mut self, place: Place) -> Form {
        let (variable, is_new) = self.out.symbols.cell(place.reference.family, place.term, Facets::Both);
        if is_new {
            self.declare_cell(place.reference.family, place.term, &Form::of(variable));
            self.expect_of_slot(place.reference.family, &Value::typed(place.term, Form::of(variable)));
            self.hold_cell(place, &Form::of(variable));
        }
        Form::of(variable)
    }
}

/// The struct that a place lies in.
pub fn parent(place: Place, term: TermId, family: FamilyId, id: StructId) -> Value {
    refer(term, Reference { family, ..place.reference }, &Type::Struct(id))
}

pub fn refer(term: TermId, reference: Reference, ty: &Type) -> Value {
    let owner = if let Type::Struct(id) = ty { Some(*id) } else { None };
    Value { reference: Some(Reference { owner, ..reference }), ..Value::plain(term) }
}

/// An enum that says what kind of record this is, as opposed to what state it is in.
fn is_tag(lexicon: &Lexicon, field: &(Name, Type)) -> bool {
    matches!(field.1, Type::Enum(name) if lexicon.tags(&name).has(Tag::Kind))
}

/// The zero address, or the `0xEeee…` that protocols use for ether.
fn is_native_marker(constant: &sctype_ir::Constant) -> bool {
    let digits = constant.value.numer().to_str_radix(16);
    digits == "0" || (digits.len() == 40 && digits.bytes().all(|digit| digit == b'e'))
}
