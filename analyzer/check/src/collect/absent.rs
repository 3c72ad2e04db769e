//! What is known of constants and structs whose source is absent.

use sctype_ir::Type;
use sctype_syntax::ast::{BinaryOp, Name};

use super::{call::Invocation, model::Owner, *};

impl Collector<'_, '_> {
    /// Reads a field, which may be spelt like one but belong to a library.
    pub(super) fn load_field(&mut self, owner: ValueId, name: Name, ty: &Type, span: Span) -> Value {
        let (object, owner) = (self.get(owner).clone(), self.frame.body.ty(owner));
        let library = self.absent_library(&object, name);
        let call = Invocation { name, arguments: &[], types: &[], results: &[Type::Unknown], span };
        if let Some(known) = library.and_then(|it| self.known_for(Owner::Library(it, None), call))
            && let Some(value) = self.apply(known, None, call).pop()
        {
            return value;
        }
        let place = self.field_place(&object, name);
        self.out.absent_constants.extend(library.map(|_| place.reference.family));
        let value = self.read(place, ty);
        if self.is_pyth_price(owner) { self.with_exponent(&object, name, value, span) } else { value }
    }

    /// The `Library` of `Library.CONSTANT`, if nothing in the sources has that name.
    fn absent_library(&self, owner: &Value, member: Name) -> Option<Name> {
        let Term::Field(this, name) = self.out.terms[owner.term] else { return None };
        let has_lower_case = |name: Name| name.contains(|it: char| it.is_ascii_lowercase());
        let context = self.frame.context;
        (!has_lower_case(member)
            && this == context.this
            && name.starts_with(|it: char| it.is_ascii_uppercase())
            && has_lower_case(name)
            && context.contract.is_none_or(|id| self.program.variable_named(id, name).is_none()))
        .then_some(name)
    }

    /// Pyth's `Price`, which is known by its exponent, or by its import where no code reads that.
    fn is_pyth_price(&self, ty: &Type) -> bool {
        let &Type::Struct(id) = ty else { return false };
        let mut imports = self.program.sources.file(self.frame.file).ast.imports.iter();
        self.program[id].name == "Price"
            && (self.program.field_type(id, "expo".into()).is_some()
                || self.program.is_absent_struct(id)
                    && imports.any(|it| it.path.ends_with("PythStructs.sol")))
    }

    /// However such a price was come by, its exponent is the negative of its decimals.
    fn with_exponent(&mut self, price: &Value, field: Name, value: Value, span: Span) -> Value {
        if self.written(price, Term::Field(price.term, "expo".into())).is_some() || !value.is_typed {
            return value;
        }
        match field.as_str() {
            "expo" => {
                let digits = self.decimals(price.term);
                Value { term: self.term(Term::Binary(BinaryOp::Sub, Terms::ZERO, digits.term)), ..digits }
            }
            "price" | "conf" => {
                self.out.tokens.feeds.insert(price.term);
                let scale = self.atom(Atom::Decimals(price.term));
                let site = self.site(SiteKind::Promise, span, [None, Some(span)]);
                let constraint = self.equate(&scale, &value.form, site);
                (constraint.facets, constraint.basis) = (Facets::Scale, Basis::Standard);
                value
            }
            _ => value,
        }
    }
}
