//! Structs and arrays that cross the boundary of a contract.

use sctype_ir::{Constant, Type};
use sctype_syntax::ast::{ContractKind, Visibility};

use super::*;

/// How many elements of an array in memory are looked at.
const MAX_ELEMENTS: i32 = 8;

impl Collector<'_, '_> {
    /// What a caller passes to an entry function. Callers fill in a struct in the same way, whichever
    /// function of one contract they give it to, unless it only wraps one number.
    pub(super) fn argument_of(&mut self, function: FunctionId, ty: &Type, term: TermId) -> Value {
        let (program, mut value) = (self.program, self.unknown_of(ty, term));
        let owner = program[function].home.contract.map(|owner| program[owner].ast.kind);
        if let (Type::Struct(id), Some(reference)) = (ty.innermost(), &mut value.reference)
            && program[function].ast.visibility >= Visibility::Public
            && owner != Some(ContractKind::Library)
            && program[*id].fields.len() > 1
        {
            // Two structs may have one name.
            let list = if ty.element().is_some() { "[]" } else { "" };
            let kind = format!("{}#{}{list} in {:?}", program[*id].name, id.0, self.entry.contract);
            let kind = self.term(Term::Named(kind.into()));
            reference.family = self.out.symbols.family(Family::Object(kind));
        }
        value
    }

    /// A value as something with fields or elements, although its type may be unknown.
    pub(super) fn as_aggregate(&mut self, value: Value) -> Value {
        if value.reference.is_some() {
            value
        } else {
            self.unknown_of(&Type::Array(Type::Unknown.into()), value.term)
        }
    }

    /// What this path has written to a field or an element of something in memory.
    pub(super) fn written(&mut self, object: &Value, part: Term) -> Option<Use> {
        let (copy, part) = (object.reference?.copy?, self.term(part));
        self.entry.heap.get((Some(copy), part)).cloned()
    }

    pub(super) fn first_indexes(&mut self) -> Vec<TermId> {
        (0..MAX_ELEMENTS).map(|index| self.out.terms.constant(&Constant::integer(index))).collect()
    }

    /// Solidly's routers take hops, `(from, to, ..)`, where Uniswap's take the tokens on the way.
    pub(super) fn path_of_routes(&mut self, routes: &Value, ty: &Type) -> Option<Value> {
        let hop @ Type::Struct(id) = ty.element()? else { return None };
        self.program.field_type(*id, "to".into())?;
        let (indexes, mut tokens) = (self.first_indexes(), Vec::new());
        for &index in &indexes {
            let route = self.element(routes, index, hop);
            let ends = ["from", "to"].map(|end| self.written(&route, Term::Field(route.term, end.into())));
            let [Some(from), Some(to)] = ends else { break };
            tokens.extend(tokens.is_empty().then_some(from));
            tokens.push(to);
        }
        let path = tokens.first().map(|_| self.allocate(&Type::Array(Type::Address.into())))?;
        for (index, token) in indexes.into_iter().zip(tokens) {
            let element = self.term(Term::Element(path.term, index));
            self.remember(&path, element, token);
        }
        Some(path)
    }
}
