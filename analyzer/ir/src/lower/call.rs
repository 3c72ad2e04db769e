//! Everything written as a call: functions, casts, struct literals and built-ins.

use sctype_syntax::ast::{self, Expr, ExprKind, Name, Span};

use super::{Lowering, Typed, containers, imported, name::Resolved};
use crate::{scope::Item, *};

#[derive(Clone)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Typed,
}

/// What is common to every kind of call.
pub struct Site {
    pub arguments: Vec<Argument>,
    pub value: Option<Operand>,
    pub wanted: usize,
    pub span: Span,
}

impl<'s> Lowering<'_, 's> {
    pub(super) fn arguments(&mut self, arguments: &'s [ast::Argument]) -> Vec<Argument> {
        arguments
            .iter()
            .map(|argument| Argument { name: argument.name, value: self.expression(&argument.value) })
            .collect()
    }

    pub(super) fn call(
        &mut self,
        callee: &'s Expr,
        arguments: &'s [ast::Argument],
        value: Option<&'s Expr>,
        wanted: usize,
        span: Span,
    ) -> Vec<Typed> {
        let (head, method) = match &callee.kind {
            ExprKind::Member(owner, name) => (&**owner, Some(*name)),
            _ => (callee, None),
        };
        let mut resolved = match &head.kind {
            ExprKind::Type(_) | ExprKind::New(_) => Resolved::Unbound(Name::default()),
            _ => self.resolve(head),
        };
        match (&resolved, method) {
            (Resolved::Unbound(owner), Some(name)) if *owner == "abi" => {
                return self.abi(name, arguments, span);
            }
            (&Resolved::Location(_, Type::Missing(name)), _) if containers::contents(name).is_some() => {
                let container = self.read_as(resolved, self.program.unnamed_struct(), head.span);
                resolved = Resolved::Value(Typed { ty: Type::Missing(name), ..container });
            }
            (Resolved::Local(_) | Resolved::Unwrapped(_) | Resolved::Location(..), _) => {
                resolved = Resolved::Value(self.read(&resolved, head.span))
            }
            _ => {}
        }
        let value = value.map(|value| self.expression(value).operand);
        let site = Site { arguments: self.arguments(arguments), value, wanted, span };
        match (&head.kind, resolved, method) {
            (ExprKind::Type(ty), _, None) => self.cast(self.program.resolve_type(self.home, ty), site),
            (ExprKind::New(ty), _, None) => {
                let ty = self.program.resolve_type(self.home, ty);
                vec![self.emit(if ty.is_aggregate() { Op::Allocate } else { Op::Unknown }, ty, span)]
            }
            (_, Resolved::Items(items, qualified), None) => self.call_items(&items, qualified, site),
            (_, Resolved::Items(items, _), Some(name)) => {
                self.call_inside(items.first().copied(), name, site)
            }
            (_, Resolved::Unbound(name), None) => self.call_unbound(name, site),
            (_, Resolved::Unbound(owner), Some(name)) => self.call_on_unbound(owner, head.span, name, site),
            (_, Resolved::Value(receiver), Some(name)) => self.call_method(receiver, name, site),
            _ => Vec::new(),
        }
    }

    fn cast(&mut self, ty: Type, site: Site) -> Vec<Typed> {
        let Some(Argument { value, .. }) = site.arguments.first() else { return Vec::new() };
        if ty.is_integer() && !self.program.is_numeric(&value.ty) {
            return vec![self.emit(Op::Reinterpret(value.value()), ty, site.span)];
        }
        // Before Solidity 0.8, `uint32(-1)` was the way to write `type(uint32).max`.
        if let (Type::Int { signed: false, bits }, true) = (&ty, self.is_minus_one(value.value())) {
            return vec![self.emit(Op::Constant(Constant::limit(false, *bits, true)), ty, site.span)];
        }
        vec![Typed { operand: Operand { value: value.value(), span: site.span }, ty }]
    }

    fn is_minus_one(&self, value: ValueId) -> bool {
        matches!(&self.block[..], [.., Instruction::Let(_, Op::Constant(one)), Instruction::Let(last, Op::Negate(_))]
            if last.value == value && *one == Constant::integer(1))
    }

    fn call_items(&mut self, items: &[Item<'s>], qualified: bool, mut site: Site) -> Vec<Typed> {
        match items.first().and_then(|item| item.as_type()) {
            Some(Type::Struct(id)) => vec![self.struct_literal(id, site)],
            Some(ty) => self.cast(ty, site),
            None => {
                match self.choose(items.iter().filter_map(|item| item.as_function()), &mut site.arguments) {
                    Some(id) if qualified || self.program[id].home.contract.is_none() => {
                        self.call_function(Callee::Static(id), id, site)
                    }
                    Some(id) => self.call_function(Callee::Virtual(id), id, site),
                    // An overload in a base whose source is absent.
                    None => match items.iter().find_map(|item| item.as_function()) {
                        Some(id) => self.call_undeclared(Callee::Absent(self.program[id].ast.name), site),
                        None => Vec::new(),
                    },
                }
            }
        }
    }

    /// `Owner.name(..)`, where the owner is a library, a base, a value type or an imported file.
    fn call_inside(&mut self, owner: Option<Item<'s>>, name: Name, site: Site) -> Vec<Typed> {
        let Some(owner) = owner else { return Vec::new() };
        let items = self.program.inside(owner, name);
        if let Item::Contract(id) = owner
            && let Some(results) = self.call_storage_library(self.program[id].ast.name, name, &site)
        {
            return results;
        }
        match owner {
            Item::ValueType(id) if name == "wrap" => self.cast(Type::Value(id), site),
            Item::ValueType(id) => self.cast(self.program[id].underlying.clone(), site),
            Item::Contract(id) if items.is_empty() && is_type_name(name) => {
                self.construct_absent(&[self.program[id].ast.name, name], site)
            }
            Item::Contract(id) if items.is_empty() => {
                self.call_undeclared(Callee::Library(vec![self.program[id].ast.name], name), site)
            }
            _ => self.call_items(&items, true, site),
        }
    }

    fn struct_literal(&mut self, id: StructId, site: Site) -> Typed {
        let object = self.emit(Op::Allocate, Type::Struct(id), site.span);
        let fields = &self.program[id].fields;
        let in_order = fields.iter().filter(|field| !matches!(field.1, Type::Mapping(..)));
        for (Argument { name, value }, by_position) in site.arguments.iter().zip(in_order) {
            let (name, ty) = fields.iter().find(|field| Some(field.0) == *name).unwrap_or(by_position);
            self.store(Location::Field(object.value(), *name), ty.clone(), value.operand, value.operand.span);
        }
        object
    }

    fn call_unbound(&mut self, name: Name, site: Site) -> Vec<Typed> {
        match (name.as_str(), site.arguments.as_slice()) {
            ("require" | "assert", [condition, ..]) => {
                self.block.push(Instruction::Assume(condition.value.value()))
            }
            ("revert" | "selfdestruct", _) => self.block.push(Instruction::Revert),
            ("keccak256" | "sha3" | "sha256", _) => return self.hash(Type::FixedBytes, site),
            ("_msgSender", []) => {
                return vec![self.emit(Op::Environment(Environment::Sender), Type::Address, site.span)];
            }
            ("sload", [_]) => return self.call_opcode(Intrinsic::LoadWord, site),
            ("sstore", [_, _]) => return self.call_opcode(Intrinsic::StoreWord, site),
            _ if is_type_name(name) => return self.construct_absent(&[name], site),
            _ => return self.call_imported(name, site),
        }
        Vec::new()
    }

    /// A call of what reads as an absent type: a cast, a struct literal, or else a function after all.
    fn construct_absent(&mut self, path: &[Name], site: Site) -> Vec<Typed> {
        let ty = self.program.absent_type(self.home.file, path);
        match (path, &site.arguments[..]) {
            (_, [_]) if absent::is_wrapper(path) => self.cast(ty, site),
            (_, [Argument { name: Some(_), .. }, ..]) => {
                let ty = if ty.is_aggregate() { ty } else { self.program.unnamed_struct() };
                let object = self.emit(Op::Allocate, ty, site.span);
                for Argument { name, value } in &site.arguments {
                    let field = Location::Field(object.value(), name.unwrap_or_default());
                    self.store(field, value.ty.clone(), value.operand, value.operand.span);
                }
                vec![object]
            }
            // Without the declaration, the fields have no order.
            _ if ty.is_aggregate() => vec![self.emit(Op::Unknown, ty, site.span)],
            ([_], [only]) if !only.value.ty.is_aggregate() => self.cast(ty, site),
            (&[library, name], _) => self.call_undeclared(Callee::Library(vec![library], name), site),
            _ => self.call_imported(path[0], site),
        }
    }

    fn call_on_unbound(&mut self, owner: Name, at: Span, name: Name, mut site: Site) -> Vec<Typed> {
        match (owner.as_str(), name.as_str()) {
            ("", _) => Vec::new(),
            ("super", _) => {
                let bases = self.home.contract.into_iter().flat_map(|id| self.program.runs_after(id, id));
                let inherited = self.program.members_in(bases, name).filter_map(Item::as_function);
                match self.choose(inherited, &mut site.arguments) {
                    Some(id) => self.call_function(Callee::Super(id), id, site),
                    None => self.call_undeclared(Callee::Absent(name), site),
                }
            }
            _ if is_type_name(owner) => self.call_in_absent(owner, name, site),
            _ => {
                let receiver = self.read(&Resolved::Unbound(owner), at);
                self.call_method(receiver, name, site)
            }
        }
    }

    /// `Owner.name(..)`, where the owner's source is absent.
    fn call_in_absent(&mut self, owner: Name, name: Name, site: Site) -> Vec<Typed> {
        let owner = self.program.declared_name(self.home.file, owner);
        match (owner.as_str(), name.as_str(), site.arguments.len()) {
            ("Currency", "unwrap", 1) => self.cast(Type::Address, site),
            (_, "unwrap", 1) => self.cast(Type::UINT, site),
            ("FixidityLib", "wrap", 1) => self.cast(Type::Missing("Fraction".into()), site),
            (_, "wrap", 1) => self.cast(Type::Missing(owner), site),
            _ if let Some(results) = self.call_storage_library(owner, name, &site) => results,
            _ if is_type_name(name) => self.construct_absent(&[owner, name], site),
            _ => match imported::wrapper_from(owner, name) {
                Some(ty) => self.finish_call(Callee::Library(vec![owner], name), vec![ty], site),
                None => self.call_undeclared(Callee::Library(vec![owner], name), site),
            },
        }
    }

    fn call_method(&mut self, receiver: Typed, name: Name, mut site: Site) -> Vec<Typed> {
        let ty = receiver.ty.clone();
        let member = match (&ty, name.as_str(), site.arguments.as_slice()) {
            (Type::Array(element), "push", pushed) => {
                let end = self.emit(Op::Length(receiver.value()), Type::UINT, site.span);
                let target = Location::Element(receiver.value(), end.operand);
                let Some(pushed) = pushed.first() else {
                    return vec![self.emit(Op::Load(target), (**element).clone(), site.span)];
                };
                self.store(target, (**element).clone(), pushed.value.operand, site.span);
                return Vec::new();
            }
            (Type::Address, "transfer" | "send", [amount]) => {
                site.value = Some(amount.value.operand);
                site.arguments.clear();
                None
            }
            (Type::Contract(id), ..) => {
                let members: Vec<_> =
                    self.program.external_members(*id, name, site.arguments.len()).collect();
                let functions = members.iter().filter_map(|member| match member {
                    Member::Function(id) => Some(*id),
                    Member::Getter(_) => None,
                });
                self.choose(functions, &mut site.arguments).map(Member::Function).or(members.first().copied())
            }
            _ => None,
        };
        site.arguments.insert(0, Argument { name: None, value: receiver });
        if let Some(results) = self.call_container(name, &site) {
            return results;
        }
        if let Some(member) = member {
            let results = self.program.result_types(member);
            let callee = Callee::Method { ty, name, member: Some(member), libraries: Vec::new() };
            return self.finish_call(callee, results, site);
        }
        let (attached, libraries) = self.attached(&ty, name);
        if let Some(id) = self.choose(attached.into_iter(), &mut site.arguments) {
            return self.call_function(Callee::Static(id), id, site);
        }
        let results = vec![self.absent_result(&ty, name); site.wanted];
        if ty.is_integer() || ty.is_aggregate() {
            return self.finish_call(Callee::Library(libraries, name), results, site);
        }
        site.arguments.retain(|argument| argument.name.is_none());
        self.finish_call(Callee::Method { ty, name, member: None, libraries }, results, site)
    }

    /// The functions of that name attached to a type, and the attached libraries that are absent.
    fn attached(&self, ty: &Type, name: Name) -> (Vec<FunctionId>, Vec<Name>) {
        let (mut functions, mut absent) = (Vec::new(), Vec::new());
        for using in self.program.attachments(self.home).filter(|using| using.operator.is_none()) {
            let fit = using.ty.as_ref().map_or(1, |target| self.program.fit(ty, target));
            if using.items.is_empty() && fit > 0 {
                absent.push((std::cmp::Reverse(fit), using.name));
            }
            for &item in using.items.iter().filter(|_| fit > 0) {
                match item {
                    Item::Function(id) if using.name == name => functions.push((std::cmp::Reverse(fit), id)),
                    _ => {
                        let inside =
                            self.program.inside(item, name).into_iter().filter_map(Item::as_function);
                        // A private function is seen only from within its library.
                        let is_seen = |&id: &FunctionId| {
                            self.program[id].ast.visibility != sctype_syntax::ast::Visibility::Private
                                || self.program[id].home.contract == self.home.contract
                        };
                        functions.extend(inside.filter(is_seen).map(|id| (std::cmp::Reverse(fit), id)));
                    }
                }
            }
        }
        functions.sort_by_key(|entry| entry.0);
        absent.sort_by_key(|entry| entry.0);
        // A function for a merely similar type yields to an absent library for the exact one.
        functions.retain(|entry| absent.first().is_none_or(|best| entry.0 <= best.0));
        (
            functions.into_iter().map(|entry| entry.1).collect(),
            absent.into_iter().map(|entry| entry.1).collect(),
        )
    }

    /// Picks the overload that suits the arguments best, and puts named arguments in its order.
    fn choose(
        &self,
        candidates: impl Iterator<Item = FunctionId>,
        arguments: &mut [Argument],
    ) -> Option<FunctionId> {
        let position = |id: FunctionId, index: usize, argument: &Argument| match argument.name {
            Some(name) => self.program[id].ast.parameters.iter().position(|p| p.name == Some(name)),
            None => Some(index),
        };
        let score = |id: FunctionId| -> Option<u32> {
            let parameters = Some(&self.program[id].parameters).filter(|p| p.len() == arguments.len())?;
            let fits = arguments.iter().enumerate().map(|(index, argument)| {
                let fit = self.program.fit(&argument.value.ty, &parameters[position(id, index, argument)?]);
                Some(if fit == 0 { 0 } else { fit + 4 })
            });
            fits.sum()
        };
        let best =
            candidates.filter_map(|id| Some((id, score(id)?))).min_by_key(|c| std::cmp::Reverse(c.1))?.0;
        arguments.sort_by_key(|argument| position(best, 0, argument));
        Some(best)
    }

    fn call_function(&mut self, callee: Callee, id: FunctionId, site: Site) -> Vec<Typed> {
        self.finish_call(callee, self.program[id].results.clone(), site)
    }

    pub(super) fn call_undeclared(&mut self, callee: Callee, mut site: Site) -> Vec<Typed> {
        // Without the declaration, named arguments have no order.
        site.arguments.retain(|argument| argument.name.is_none());
        self.finish_call(callee, vec![Type::Unknown; site.wanted], site)
    }

    pub(super) fn finish_call(&mut self, callee: Callee, results: Vec<Type>, site: Site) -> Vec<Typed> {
        let arguments = Vec::from_iter(site.arguments.into_iter().map(|argument| argument.value));
        self.emit_call(callee, &arguments, site.value, results, site.span)
    }

    pub(super) fn emit_call(
        &mut self,
        callee: Callee,
        arguments: &[Typed],
        value: Option<Operand>,
        results: Vec<Type>,
        span: Span,
    ) -> Vec<Typed> {
        let values: Vec<_> = results.into_iter().map(|ty| self.new_value(ty, span)).collect();
        let results = values.iter().map(Typed::value).collect();
        let types = arguments.iter().map(|argument| self.type_id(&argument.ty)).collect();
        let arguments = arguments.iter().map(|argument| argument.operand).collect();
        self.block.push(Instruction::Call(Box::new(Call { callee, arguments, types, value, results, span })));
        values
    }
}

/// Whether an undeclared name reads as a contract or library (`IERC20`, `iPOOLS`, `SafeMath`) and
/// not as a function or variable (`_mint`, `asset`, `UD_ln`).
pub(super) fn is_type_name(name: Name) -> bool {
    let is_aliased_function =
        name.split_once('_').is_some_and(|parts| parts.1.starts_with(|c: char| c.is_ascii_lowercase()));
    name.strip_prefix('i').unwrap_or(&name).starts_with(|c: char| c.is_ascii_uppercase())
        && !is_aliased_function
}
