//! Names and member accesses, which may be values, places, types or functions.

use sctype_syntax::ast::{Expr, ExprKind, Name, Span};

use super::{Lowering, Typed, call::is_type_name, locals::LocalId};
use crate::{
    scope::{Item, Items},
    *,
};

pub enum Resolved<'s> {
    Value(Typed),
    Local(LocalId),
    /// The number in a local that wraps one.
    Unwrapped(LocalId),
    Location(Location, Type),
    /// Declarations, and whether they were named through their contract or file.
    Items(Items<'s>, bool),
    /// A built-in name, or one whose source is absent.
    Unbound(Name),
}

impl<'s> Lowering<'_, 's> {
    pub(super) fn resolve(&mut self, expression: &'s Expr) -> Resolved<'s> {
        match &expression.kind {
            ExprKind::Name(name) => self.name(*name, expression.span),
            ExprKind::Member(owner, name) => self.member(owner, *name, expression.span),
            ExprKind::Index(base, index) => {
                let resolved = self.resolve(base);
                if let Some(balance) = self.inherited_getter(&resolved, Some(index), expression.span) {
                    return Resolved::Value(balance);
                }
                let base = self.read_as(
                    resolved,
                    Type::Mapping(Type::Unknown.into(), Type::Unknown.into()),
                    base.span,
                );
                let index = self.expression(index).operand;
                let ty = match base.ty {
                    Type::Bytes | Type::FixedBytes => Type::FixedBytes,
                    _ => base.ty.element().cloned().unwrap_or(Type::Unknown),
                };
                Resolved::Location(Location::Element(base.value(), index), ty)
            }
            _ => Resolved::Value(self.expression(expression)),
        }
    }

    pub(super) fn read(&mut self, resolved: &Resolved<'s>, span: Span) -> Typed {
        match resolved {
            Resolved::Value(value) => value.clone(),
            Resolved::Local(id) => {
                let local = self.locals.get(*id);
                Typed { operand: Operand { value: local.current.value, span }, ty: local.ty.clone() }
            }
            Resolved::Unwrapped(id) => Typed { ty: Type::UINT, ..self.read(&Resolved::Local(*id), span) },
            Resolved::Location(location, ty) => self.emit(Op::Load(*location), ty.clone(), span),
            _ if let Some(value) = self.inherited_getter(resolved, None, span) => value,
            Resolved::Unbound(name) => self.emit(Op::Load(Location::Inherited(*name)), Type::Unknown, span),
            Resolved::Items(..) => self.unknown(span),
        }
    }

    /// Reads something that is used as an aggregate, which gives it that type if it has none.
    pub(super) fn read_as(&mut self, resolved: Resolved<'s>, ty: Type, span: Span) -> Typed {
        match resolved {
            // The declaration does not know it for an aggregate, so it goes by its name alone.
            Resolved::Location(Location::State(id), Type::Missing(_)) => {
                self.emit(Op::Load(Location::Inherited(self.program[id].name)), ty, span)
            }
            Resolved::Location(location, Type::Unknown | Type::Missing(_)) => {
                self.emit(Op::Load(location), ty, span)
            }
            Resolved::Unbound(name) if !is_type_name(name) => {
                self.emit(Op::Load(Location::Inherited(name)), ty, span)
            }
            _ => self.read(&resolved, span),
        }
    }

    pub(super) fn type_of(&self, resolved: &Resolved<'s>) -> Type {
        match resolved {
            Resolved::Local(id) => self.locals.get(*id).ty.clone(),
            Resolved::Location(_, ty) | Resolved::Value(Typed { ty, .. }) => ty.clone(),
            Resolved::Unwrapped(_) => Type::UINT,
            Resolved::Items(..) | Resolved::Unbound(_) => Type::Unknown,
        }
    }

    /// `x.mantissa` of an absent `Exp`, which stands for the number that it wraps.
    fn unwrapped(&mut self, owner: &Resolved<'s>, field: Name, span: Span) -> Option<Resolved<'s>> {
        let is_wrapped = match self.type_of(owner) {
            Type::Missing(ty) => absent::wrapped_field(ty) == Some(&field),
            ty => ty == Type::Unknown && matches!(field.as_str(), "mantissa" | "rawValue"),
        };
        is_wrapped.then(|| match *owner {
            Resolved::Location(location, _) => Resolved::Location(location, Type::UINT),
            Resolved::Local(id) => Resolved::Unwrapped(id),
            _ => Resolved::Value(Typed { ty: Type::UINT, ..self.read(owner, span) }),
        })
    }

    pub(super) fn unknown(&mut self, span: Span) -> Typed {
        self.emit(Op::Unknown, Type::Unknown, span)
    }

    fn name(&mut self, name: Name, span: Span) -> Resolved<'s> {
        if let Some(local) = self.locals.find(name) {
            return Resolved::Local(local);
        }
        let items = self.program.lookup(self.home, name);
        if !items.is_empty() {
            return self.items(items, false);
        }
        let (what, ty) = match name.as_str() {
            "this" => (Environment::This, self.home.contract.map_or(Type::Address, Type::Contract)),
            "now" => (Environment::Timestamp, Type::UINT),
            _ => return self.imported_constant(name, span).map_or(Resolved::Unbound(name), Resolved::Value),
        };
        Resolved::Value(self.emit(Op::Environment(what), ty, span))
    }

    fn items(&self, items: Items<'s>, qualified: bool) -> Resolved<'s> {
        match items.first() {
            Some(&Item::Variable(id)) => Resolved::Location(Location::State(id), self.program[id].ty.clone()),
            _ => Resolved::Items(items, qualified),
        }
    }

    fn member(&mut self, owner: &'s Expr, name: Name, span: Span) -> Resolved<'s> {
        if let ExprKind::TypeInfo(ty) = &owner.kind {
            let ty = self.program.resolve_type(self.home, ty);
            return Resolved::Value(match ty {
                Type::Int { signed, bits } => {
                    self.emit(Op::Constant(Constant::limit(signed, bits, name == "max")), ty, span)
                }
                _ => self.emit(Op::Unknown, Type::FixedBytes, span),
            });
        }
        let resolved = self.resolve(owner);
        self.member_of(resolved, owner.span, name, span)
    }

    pub(super) fn member_of(
        &mut self,
        owner: Resolved<'s>,
        at: Span,
        name: Name,
        span: Span,
    ) -> Resolved<'s> {
        let (op, ty) = match &owner {
            Resolved::Items(items, _) => match items.first() {
                Some(Item::Enum(ast)) => {
                    let position = ast.variants.iter().position(|&variant| variant == name).unwrap_or(0);
                    (Op::Constant(Constant::integer(position)), Type::Enum(ast.name))
                }
                Some(&item) => return self.items(self.program.inside(item, name), true),
                None => (Op::Unknown, Type::Unknown),
            },
            Resolved::Unbound(global) if matches!(global.as_str(), "msg" | "block" | "tx") => {
                match name.as_str() {
                    "sender" => (Op::Environment(Environment::Sender), Type::Address),
                    "value" => (Op::Environment(Environment::Value), Type::UINT),
                    "timestamp" => (Op::Environment(Environment::Timestamp), Type::UINT),
                    "number" => (Op::Environment(Environment::BlockNumber), Type::UINT),
                    "origin" | "coinbase" => (Op::Unknown, Type::Address),
                    "data" | "sig" => (Op::Unknown, Type::Bytes),
                    _ => (Op::Unknown, Type::UINT),
                }
            }
            _ if let Some(number) = self.unwrapped(&owner, name, span) => return number,
            _ => {
                let owner = match name.as_str() {
                    "length" | "balance" | "code" | "codehash" => self.read(&owner, at),
                    _ => self.read_as(owner, self.program.unnamed_struct(), at),
                };
                let field = Location::Field(owner.value(), name);
                match (&owner.ty, name.as_str()) {
                    (Type::Struct(id), _) => {
                        let ty = self.program.field_type(*id, name).cloned();
                        return Resolved::Location(field, ty.unwrap_or(Type::Unknown));
                    }
                    (_, "length") => (Op::Length(owner.value()), Type::UINT),
                    (Type::Address | Type::Contract(_), "balance") => {
                        (Op::Balance(owner.value()), Type::UINT)
                    }
                    (Type::Unknown | Type::Missing(_), _) => return Resolved::Location(field, Type::Unknown),
                    _ => (Op::Unknown, Type::Bytes),
                }
            }
        };
        Resolved::Value(self.emit(op, ty, span))
    }
}
