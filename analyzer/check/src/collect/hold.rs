//! Holds state variables, fields and locals to their annotations.

use sctype_declare::{Annotation, Formula, Quantity, Scale, Subject, Type as Declared};
use sctype_findings::Place as Origin;
use sctype_ir::{Type, VariableId};
use sctype_syntax::ast::Name;

use super::{
    annotations::{Holder, Ids},
    formula::{Receiver, Scope},
    memory::Place,
    *,
};

impl Collector<'_, '_> {
    /// A constant with a unit is no mere literal. A comment's `{1}` adds too little to give that up.
    pub(super) fn is_annotated_amount(&mut self, context: Context, id: VariableId) -> bool {
        let ids = self.annotations.of_state(self.program, context.contract, id);
        let unit = |id| self.annotations.quantity(id)?.unit.as_ref();
        ids.into_iter().any(|id| unit(id).is_some_and(|unit| !unit.is_empty() || !id.is_comment))
    }

    /// A container whose source is absent, such as an enumerable map, is read by its name alone.
    pub(super) fn annotated_state(&mut self, name: Name) -> Option<VariableId> {
        let contract = self.frame.context.contract.filter(|_| !self.annotations.is_empty())?;
        let id = self.program.variable_named(contract, name)?;
        (!self.annotations.of_state(self.program, Some(contract), id).is_empty()).then_some(id)
    }

    /// States the type of a location in storage, or of one in memory that nothing has written.
    pub(super) fn hold_cell(&mut self, place: Place, form: &Form) {
        let guard = std::mem::replace(&mut self.entry.guard, Guards::ALWAYS);
        self.hold_place(
            place,
            &Type::UINT,
            Use { value: Value::typed(place.term, form.clone()), span: Span::default() },
            None,
        );
        self.entry.guard = guard;
    }

    /// Holds what is read from a location, or with `via`, what is written there.
    pub(super) fn hold_place(
        &mut self,
        place: Place,
        ty: &Type,
        mut held: Use,
        via: Option<SiteKind>,
    ) -> Value {
        let Some(slot) = self.annotations.slot(place.reference.family).cloned() else { return held.value };
        let (mut keys, mut owner) = (Vec::new(), place.term);
        let mut is_in_struct = false;
        for steps_left in (0..=slot.depth).rev() {
            let (Term::Element(outer, _) | Term::Field(outer, _)) = self.out.terms[owner] else {
                return held.value;
            };
            match self.out.terms[owner] {
                Term::Element(_, key) => keys.insert(0, Use { value: Value::plain(key), span: held.span }),
                _ => is_in_struct |= steps_left > 0,
            }
            owner = outer;
        }
        let mut scope = Scope::new(Receiver::own(self.frame.context), Vec::new(), held.span);
        match slot.holder {
            Holder::Contract(contract) => {
                scope.receiver = Receiver { address: owner, contract, interface: None }
            }
            Holder::Struct(id, family) => {
                scope.siblings = Some((id, memory::parent(place, owner, family, id)))
            }
        }
        // An heir may be deployed with another feed than its base's comment describes.
        let is_inherited =
            |file| matches!(slot.holder, Holder::Contract(Some(own)) if self.program[own].file != file);
        let mut ids = slot.ids;
        ids.retain(|id| {
            !id.is_comment || self.program.is_numeric(ty) || !is_inherited(self.annotations.get(*id).file)
        });
        // The type of a struct is that of its numbers, and says nothing of its addresses.
        ids.retain(|id| {
            !is_in_struct || self.program.is_numeric(ty) || !self.annotations.get(*id).fields.is_empty()
        });
        for id in ids {
            held.value = self.hold_to_annotation(id, &held, ty, &self.scope_for(id, &keys, &scope), via);
        }
        held.value
    }

    /// An address that was put in a declared field in memory takes its token, or its decimals, from there.
    pub(super) fn hold_written_address(&mut self, place: Place, ty: &Type, value: Value) -> Value {
        let slot = self.annotations.slot(place.reference.family);
        match slot.is_some_and(|slot| slot.ids.iter().all(|id| !id.is_comment)) {
            true => self.hold_place(place, ty, Use { value, span: Span::default() }, None),
            false => value,
        }
    }

    /// Holds a write to a declared location. Storage needs no constraint here, since its cell has one.
    pub(super) fn hold_write(&mut self, place: Place, ty: &Type, source: Use) -> Use {
        let Some(slot) = self.annotations.slot(place.reference.family).filter(|_| ty.is_integer()).cloned()
        else {
            return source;
        };
        // A field that is rescaled in memory may be declared as it arrives or as it leaves.
        if place.reference.copy.is_some() && self.moves_the_point(place, source.value.term) {
            let form = &source.value.form + &self.variable(Facets::Scale);
            return Use { value: Value { form, ..source.value }, ..source };
        }
        if place.reference.copy.is_some() && !place.is_indexed
            || self.annotations.holds_digits(place.reference.family)
        {
            return Use {
                span: source.span,
                value: self.hold_place(place, ty, source, Some(SiteKind::Store)),
            };
        }
        for id in slot.ids {
            self.expect_meaning(id, &source, SiteKind::Store);
        }
        source
    }

    /// A local's new value, or with no name, one that a statement stores or returns.
    pub(super) fn hold_value(&mut self, name: Option<Name>, mut held: Use, ty: &Type, start: u32) -> Value {
        let Some(function) = self.frame.function.filter(|_| !self.annotations.is_empty()) else {
            return held.value;
        };
        let local = name.map(|name| Subject::Local(self.program[function].ast.span, name));
        let subjects = local.into_iter().chain([Subject::Value(start)]).map(|it| (self.frame.file, it));
        let ids: Ids = self.annotations.on(self.program, self.frame.context.contract, subjects);
        if !ids.is_empty() {
            let (arguments, mut scope) = self.own_scope(function, held.span);
            scope.names.extend(self.frame.locals.iter().rev().map(|local| (Some(local.0), local.1.clone())));
            // A comment on a tuple is about its numbers.
            for id in ids.into_iter().filter(|id| !id.is_comment || !ty.is_address()) {
                // A placeholder, such as what a stub returns, stands for a number of the declared type.
                let has_unit = self.annotations.quantity(id).is_some_and(|it| it.unit.is_some());
                if has_unit && !id.is_comment && ty.is_integer() && !held.value.is_typed {
                    let term = self.out.terms.fresh();
                    held.value = self.unknown_number(term);
                }
                let scope = self.scope_for(id, &arguments, &scope);
                held.value = self.hold_to_annotation(id, &held, ty, &scope, Some(SiteKind::Definition(name)));
            }
        }
        self.frame.locals.extend(name.map(|name| (name, held.clone())));
        held.value
    }

    /// The current function's arguments, and a scope with no names.
    pub(super) fn own_scope(&self, function: FunctionId, span: Span) -> (Vec<Use>, Scope) {
        (self.own_arguments(function), Scope::new(Receiver::own(self.frame.context), Vec::new(), span))
    }

    /// Gives positional values the names that the annotation has for them.
    pub(super) fn scope_for(&self, id: AnnotationId, values: &[Use], outer: &Scope) -> Scope {
        let named = self.annotations.get(id).names.iter().copied().zip(values.iter().cloned());
        Scope {
            names: named.chain(outer.names.iter().cloned()).collect(),
            is_closed: true,
            is_binding: !id.is_comment,
            ..outer.clone()
        }
    }

    /// With `via`, the value comes from a place in the code that can be blamed for it.
    pub(super) fn hold_to_annotation(
        &mut self,
        id: AnnotationId,
        held: &Use,
        ty: &Type,
        scope: &Scope,
        via: Option<SiteKind>,
    ) -> Value {
        self.declare_getters(&scope.receiver);
        match (ty, self.annotations.get(id).fields.last().copied()) {
            (Type::Struct(owner), only) => {
                let is_held =
                    |field: &&(Name, Type)| only.map_or(field.1.is_integer(), |name| name == field.0);
                for (name, ty) in self.program[*owner].fields.iter().filter(is_held) {
                    let field = Use { value: self.field(&held.value, *name, ty), span: held.span };
                    self.hold_part(id, &field, ty, scope, via);
                }
                held.value.clone()
            }
            _ => self.hold_part(id, held, ty, scope, via),
        }
    }

    fn hold_part(
        &mut self,
        id: AnnotationId,
        held: &Use,
        ty: &Type,
        scope: &Scope,
        via: Option<SiteKind>,
    ) -> Value {
        if let Some(element_type) = ty.element() {
            let (index, mut scope) = (self.term(Term::Fresh("index".into())), scope.clone());
            scope.names.push((Some("index".into()), Use { value: Value::plain(index), span: held.span }));
            let element = Use { value: self.element(&held.value, index, element_type), span: held.span };
            self.hold_part(id, &element, element_type, &scope, via);
        } else if self.program.is_numeric(ty) {
            return self.hold_number(id, held, scope, via);
        } else if *ty == Type::FixedBytes && !id.is_comment {
            self.hold_word(id, held, scope, via);
        } else if !ty.is_aggregate()
            && (via.is_none() || !id.is_comment)
            && self.annotations.addresses.insert((id, held.value.term))
        {
            self.annotations.declared_addresses.extend((!id.is_comment).then_some(held.value.term));
            self.hold_address(id, held.value.term, scope);
        }
        held.value.clone()
    }

    fn hold_number(&mut self, id: AnnotationId, held: &Use, scope: &Scope, via: Option<SiteKind>) -> Value {
        let Annotation { ty, declaration, .. } = self.annotations.get(id);
        let quantity = match ty {
            Declared::Quantity(quantity) => quantity,
            Declared::Formula(digits) => return self.hold_digits(id, digits, held, scope, via),
            _ => return held.value.clone(),
        };
        self.out.applied.used.extend(quantity.meaning.map(|_| *declaration));
        via.into_iter().for_each(|kind| self.expect_meaning(id, held, kind));
        self.note_meaning(held.value.term, &[id]);
        let mut value = Value { meaning: quantity.meaning.or(held.value.meaning), ..held.value.clone() };
        let (form, facets) = self.quantity(quantity, scope);
        if !value.is_typed || facets == Facets::Neither {
            return value;
        }
        // A product that is given a name has just passed through a site of its own.
        let is_defined =
            |last: &Constraint| last.left == value.form && Some(self.out.sites[last.site].kind) == via;
        if let Some(kind) = via.filter(|_| !self.out.list.last().is_some_and(is_defined)) {
            let site = self.site(kind, held.span, [None, Some(held.span)]);
            value = self.through(value, site);
        }
        self.state_annotation(id, [&form, &value.form], facets);
        value
    }

    /// A number that travels as `bytes32` gets its type back when it is cast.
    fn hold_word(&mut self, id: AnnotationId, held: &Use, scope: &Scope, via: Option<SiteKind>) {
        let term = held.value.term;
        if self.out.terms.as_constant(term).is_none() {
            let value = if held.value.is_typed { held.value.clone() } else { self.unknown_number(term) };
            let number = self.hold_number(id, &Use { value, span: held.span }, scope, via);
            self.entry.unknowns.insert((term, Facets::Both), number.form);
        }
    }

    fn hold_address(&mut self, id: AnnotationId, address: TermId, scope: &Scope) {
        match &self.annotations.get(id).ty {
            Declared::Token { name: Some(name), .. } => {
                let token = self.named_unit(*name);
                self.hold_route(token, address, &self.annotations.get(id).route);
            }
            Declared::Quantity(Quantity { unit: None, scale: Scale::Whole(factor), .. })
                if !id.is_comment =>
            {
                if let Some(digits) = self.digits_of(factor, scope) {
                    self.state_decimals(address, digits, self.annotations.get(id).declaration);
                }
            }
            // A comment that gives an address one unit is about its token.
            Declared::Quantity(quantity)
                if quantity.unit.as_ref().is_some_and(|unit| unit.len() > usize::from(id.is_comment)) =>
            {
                self.hold_feed(id, quantity, address, scope)
            }
            _ => {}
        }
    }

    fn hold_feed(&mut self, id: AnnotationId, answer: &Quantity, address: TermId, scope: &Scope) {
        let declaration = self.annotations.get(id).declaration;
        let (stated, mut facets) = self.quantity(answer, scope);
        self.annotations.feeds.extend((!id.is_comment).then_some(address));
        self.out.applied.addresses.push((address, Fact::Feed, declaration));
        let feed = Scope::new(Receiver { address, contract: None, interface: None }, Vec::new(), scope.span);
        let mut actual = self.unit(&Formula::Builtin(sctype_declare::Builtin::Quote, Vec::new()), &feed);
        match &answer.scale {
            Scale::Whole(factor) => match self.digits_of(factor, scope).filter(|_| !id.is_comment) {
                Some(digits) => {
                    self.state_decimals(address, digits, declaration);
                    facets = Facets::Unit;
                }
                None => actual = &actual + &self.atom(Atom::Decimals(address)),
            },
            // A bare `{USD/asset}` says nothing of a feed's decimals.
            _ => facets = Facets::Unit,
        }
        self.state_annotation(id, [&stated, &actual], facets);
    }

    fn digits_of(&mut self, factor: &Formula, scope: &Scope) -> Option<i32> {
        let factor = self.formula(factor, scope).value.term;
        self.out.terms.as_constant(factor).and_then(power_of_ten)
    }

    /// A variable that is declared to hold some decimals reads as those, and may be given no others.
    fn hold_digits(
        &mut self,
        id: AnnotationId,
        digits: &Formula,
        held: &Use,
        scope: &Scope,
        via: Option<SiteKind>,
    ) -> Value {
        let stated = self.formula(digits, scope).value;
        self.out.applied.used.insert(self.annotations.get(id).declaration);
        let is_read = |term| matches!(self.out.terms[term], Term::Decimals(_));
        // Zero stands in for a token that is not there.
        let is_read = match self.out.terms[held.value.term] {
            Term::Choice(_, read, Terms::ZERO) | Term::Choice(_, Terms::ZERO, read) => is_read(read),
            _ => is_read(held.value.term),
        };
        if let Some(kind) = via.filter(|_| is_read) {
            self.separate_stored(stated.term, held.value.term);
            let [declared, given] = [stated.term, held.value.term].map(|digits| self.power_of_ten(digits));
            let site = self.site(kind, held.span, [None, Some(held.span)]);
            let given = self.through(Value::typed(held.value.term, given), site);
            self.state_annotation(id, [&declared, &given.form], Facets::Scale);
        }
        stated
    }

    /// Decimals that are read from what the contract stores as another token are not the declared one's.
    fn separate_stored(&mut self, stated: TermId, read: TermId) {
        let Constraints { terms, tokens, .. } = &mut self.out;
        let address = |term| if let Term::Decimals(address) = terms[term] { Some(address) } else { None };
        let read = address(read).or_else(|| terms[read].parts().find_map(address));
        let (Some(stated), Some(read)) = (address(stated), read) else { return };
        let is_sibling = |slot| matches!((terms[slot], terms[stated]), (Term::Field(a, x), Term::Field(b, y)) if a == b && x != y);
        if tokens.aliases.iter().any(|&(value, slot)| value == read && is_sibling(slot)) {
            tokens.separated.insert((stated, read));
        }
    }

    /// The value at a location that is declared to hold some decimals.
    pub(super) fn declared_digits(&mut self, place: Place, term: TermId) -> Option<Value> {
        let held =
            self.annotations.holds_digits(place.reference.family).then(|| self.unknown_number(term))?;
        Some(self.hold_place(place, &Type::UINT, Use { value: held, span: Span::default() }, None))
    }

    /// Every use of one annotation has one site, so that a wrong comment is one finding.
    fn state_annotation(&mut self, id: AnnotationId, [stated, actual]: [&Form; 2], facets: Facets) {
        let annotation = self.annotations.get(id);
        let (span, function) = match (&annotation.place, annotation.subject) {
            (Origin::Source(_, span), Subject::Variable(_)) => (*span, None),
            (Origin::Source(_, span), _) => (*span, self.frame.function),
            _ => (Span::default(), None),
        };
        let is_remark = matches!(annotation.subject, Subject::Value(_))
            || self.annotations.is_on_constant(self.program, id);
        let kind = SiteKind::Annotation { id, is_remark };
        let site =
            self.out.sites.add(Site { file: annotation.file, span, function, kind, operands: [None; 2] });
        self.out.annotation_texts.entry(id).or_insert_with(|| annotation.text.clone());
        if !id.is_comment {
            let register = &self.annotations.declarations.register;
            self.out
                .annotation_names
                .entry(id)
                .or_insert_with(|| register.name(annotation.declaration).into());
        }
        let constraint = self.equate(stated, actual, site);
        (constraint.facets, constraint.caller) = (facets, None);
        constraint.declaration = Some(annotation.declaration);
        constraint.basis = if id.is_comment { Basis::Commented } else { Basis::Declared };
    }
}
