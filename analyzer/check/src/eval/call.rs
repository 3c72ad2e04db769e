//! Calls: by a known signature, by evaluating the body, or as something unknown.

use std::mem;

use sctype_ir::{Call, Callee, Instruction, Member, Type};
use sctype_syntax::ast::{BinaryOp, ContractKind, Mutability, Name};
use sctype_units::Exponent;

use super::{formula::Receiver, kernel::Kernel, link::implemented, model::Owner, *};

/// Beyond these, a callee is checked on its own and its results are unknown to the caller.
/// They bound the work for each entry function, so the whole grows linearly with the code.
const MAX_STEPS: usize = 20_000;
const MAX_DEPTH: usize = 14;
const MAX_EXTERNAL_DEPTH: u8 = 3;

/// A call with its arguments evaluated.
#[derive(Clone, Copy)]
pub struct Invocation<'i> {
    pub name: Name,
    pub arguments: &'i [Use],
    pub results: &'i [Type],
    pub span: Span,
}

impl Evaluator<'_, '_> {
    pub(super) fn call(&mut self, call: &Call) {
        let program = self.program;
        let arguments: Vec<_> = call.arguments.iter().map(|&argument| self.operand(argument)).collect();
        let results: Vec<_> = call.results.iter().map(|&result| self.frame.body.ty(result).clone()).collect();
        let name = match &call.callee {
            Callee::Static(id) | Callee::Virtual(id) | Callee::Super(id) => program[*id].ast.name,
            Callee::Library(_, name) | Callee::Absent(name) | Callee::Method { name, .. } => *name,
        };
        if let Some(sent) = call.value.map(|value| self.operand(value)).filter(|sent| sent.value.is_typed) {
            let site = self.site(SiteKind::Modelled { function: name }, sent.span, [None, Some(sent.span)]);
            let ether = self.atom(Atom::Token(Terms::NATIVE));
            self.equate(&ether, &sent.value.form, site);
        }
        let invocation = Invocation { name, arguments: &arguments, results: &results, span: call.span };
        let context = self.frame.context;
        let dispatch = |id, after| context.contract.map_or(id, |contract| program.dispatch(contract, id, after));
        let values = match &call.callee {
            Callee::Static(id) => self.call_library(*id, invocation).or_else(|| self.enter(*id, context, invocation)),
            Callee::Virtual(id) => self.call_own(dispatch(*id, None), invocation),
            Callee::Super(id) => {
                let here = self.frame.function.and_then(|function| program[function].home.contract);
                self.call_own(dispatch(*id, here), invocation)
            }
            Callee::Library(libraries, _) => self.call_absent_library(libraries, invocation),
            Callee::Absent(_) => self.call_absent(invocation),
            Callee::Method { ty, member, libraries, .. } => self.call_method(ty, *member, libraries, invocation),
        };
        let mut values = values.unwrap_or_default().into_iter();
        for (&result, ty) in call.results.iter().zip(&results) {
            let value = values.next().unwrap_or_else(|| {
                let term = self.out.terms.fresh();
                self.unknown_of(ty, term)
            });
            self.set(result, value);
        }
    }

    /// A model wins over a library's body, which is often assembly.
    fn call_library(&mut self, id: FunctionId, call: Invocation) -> Option<Vec<Value>> {
        let (program, function) = (self.program, &self.program[id]);
        if function.results.iter().chain(function.parameters.first()).any(|ty| matches!(ty, Type::Struct(_))) {
            return None;
        }
        let owner = match (function.home.contract, function.parameters.first().or(function.results.first())) {
            (Some(owner), _) if program[owner].ast.kind == ContractKind::Library => Owner::Library(program[owner].ast.name, Some(owner)),
            (Some(_), _) => return None,
            (None, Some(Type::Value(ty))) => Owner::Library(program[*ty].ast.name, None),
            (None, _) => Owner::Library(program.sources.file(function.home.file).path.file_stem()?.to_str()?.into(), None),
        };
        let known = self.known(owner, call.name, call.arguments.len())?;
        Some(self.apply(known, None, call))
    }

    fn call_absent_library(&mut self, libraries: &[Name], call: Invocation) -> Option<Vec<Value>> {
        // A base whose source is absent may bring `using SafeMath` with it.
        let usual = ["SafeMath", "SafeCast"].map(Name::from);
        let mut libraries = if libraries.is_empty() { usual.iter() } else { libraries.iter() };
        let known = libraries.find_map(|&library| self.known(Owner::Library(library, None), call.name, call.arguments.len()))?;
        Some(self.apply(known, None, call))
    }

    fn call_own(&mut self, id: FunctionId, call: Invocation) -> Option<Vec<Value>> {
        if self.program[id].body.is_some() { self.enter(id, self.frame.context, call) } else { self.call_absent(call) }
    }

    /// A function of this contract that has no body here.
    pub(super) fn call_absent(&mut self, call: Invocation) -> Option<Vec<Value>> {
        let receiver = Receiver::own(self.frame.context);
        let owner = Owner::Implementation(self.frame.context.contract?);
        if let Some(known) = self.known(owner, call.name, call.arguments.len()) {
            return Some(self.apply(known, Some(receiver), call));
        }
        self.call_foreign(receiver.address, None, call)
    }

    fn call_method(&mut self, ty: &Type, member: Option<Member>, libraries: &[Name], call: Invocation) -> Option<Vec<Value>> {
        if member.is_none() && !matches!(ty, Type::Contract(_)) || !libraries.is_empty() {
            let mut libraries = libraries.to_vec();
            libraries.extend(self.program.type_name(ty).filter(|_| self.program.is_numeric(ty)));
            if let Some(values) = self.call_absent_library(&libraries, call) {
                return Some(values);
            }
        }
        let (receiver, arguments) = call.arguments.split_first()?;
        self.call_external(receiver.value.term, ty, member, Invocation { arguments, ..call })
    }

    pub(super) fn call_external(&mut self, address: TermId, ty: &Type, member: Option<Member>, call: Invocation) -> Option<Vec<Value>> {
        let (program, arity, here) = (self.program, call.arguments.len(), self.frame.context);
        let target = match here.contract.filter(|_| address == here.this) {
            Some(own) => implemented(program, own, call.name, arity).map(|member| (own, member)),
            None => self.links.resolve(program, ty, call.name, arity),
        };
        // An implementation in the project is modelled only if it really follows the standard.
        let known = self.known(Owner::Interface(ty.clone()), call.name, arity).filter(|known| {
            known.model.place.is_some()
                || target.is_none_or(|(id, _)| self.known(Owner::Implementation(id), call.name, arity).is_some())
        });
        if let Some(known) = known {
            self.note_token(address, ty, call.name);
            return Some(self.apply(known, Some(Receiver { address, contract: None, interface: Some(ty.clone()) }), call));
        }
        let Some((contract, target)) = target else { return self.call_foreign(address, member, call) };
        let context = Context { contract: Some(contract), this: address, sender: here.this, external_depth: here.external_depth + 1 };
        self.call_member(target, context, call)
    }

    pub(super) fn call_member(&mut self, member: Member, context: Context, call: Invocation) -> Option<Vec<Value>> {
        let id = match member {
            Member::Function(id) => return self.enter(id, context, call),
            Member::Getter(id) => id,
        };
        let (mut value, mut ty) = (self.state(context, id), &self.program[id].ty);
        for key in call.arguments {
            ty = ty.element()?;
            value = self.element(&value, key.value.term, ty);
        }
        Some(match ty {
            Type::Struct(owner) => self.program.getter_fields(*owner).map(|(name, ty)| self.field(&value, *name, ty)).collect(),
            _ => vec![value],
        })
    }

    /// Many contracts have a `balanceOf`. Only a token can also be transferred.
    fn note_token(&mut self, address: TermId, ty: &Type, function: Name) {
        let is_token = match ty {
            Type::Contract(id) => self.program.has_member(*id, "transfer".into()) || !self.program[*id].missing_bases.is_empty(),
            Type::Missing(name) => name.contains("ERC") || name.contains("Token"),
            _ => false,
        };
        if matches!(function.as_str(), "balanceOf" | "totalSupply") && !is_token {
            self.out.tokens.doubtful.insert(address);
        } else if matches!(function.as_str(), "balanceOf" | "totalSupply" | "transfer" | "transferFrom") {
            self.out.tokens.certain.insert(address);
        }
        if let Some((_, Member::Function(decimals))) = self.links.resolve(self.program, ty, "decimals".into(), 0) {
            self.program[decimals].body.iter().for_each(|body| body.walk(&mut |instruction| {
                if matches!(instruction, Instruction::Call(call) if matches!(call.callee, Callee::Method { name, .. } if name == "decimals")) {
                    self.out.tokens.varying.insert(address);
                }
            }));
        }
    }

    /// Without a body, a view is read like a mapping: the same arguments give the same type.
    fn call_foreign(&mut self, address: TermId, member: Option<Member>, call: Invocation) -> Option<Vec<Value>> {
        let parameters = match member {
            Some(Member::Function(id)) => Some(&self.program[id].parameters),
            _ => None,
        };
        let is_amount = |index: usize, argument: &Use| {
            let is_counter = matches!(self.out.terms[argument.value.term], Term::Field(owner, _) if self.entry.loops.contains(&owner));
            !is_counter && parameters.map_or(argument.value.is_typed, |types| self.program.is_numeric(&types[index]))
        };
        let takes_amount = call.arguments.iter().enumerate().any(|(index, argument)| is_amount(index, argument));
        self.pass_to_foreign(address, call);
        let (contract, list) = (self.foreign(address), Type::Array(Type::Unknown.into()));
        let mut keys: Vec<_> = call.arguments.iter().map(|argument| argument.value.term).collect();
        if call.results.len() > 1 {
            keys.push(Terms::ZERO);
        }
        let results = call.results.iter().enumerate().map(|(position, ty)| {
            if let Some(last) = keys.last_mut().filter(|_| call.results.len() > 1) {
                *last = self.out.terms.constant(&sctype_ir::Constant::integer(position));
            }
            let mut value = self.field(&contract, call.name, if keys.is_empty() { ty } else { &list });
            for (index, &key) in keys.iter().enumerate() {
                value = self.element(&value, key, if index + 1 == keys.len() { ty } else { &list });
            }
            // The type of a conversion depends on what it is given.
            if takes_amount { self.unknown_of(ty, value.term) } else { self.copy(value) }
        });
        Some(results.collect())
    }

    /// `vault.deposit(token, amount)` takes its amount in the same way at every call.
    fn pass_to_foreign(&mut self, address: TermId, call: Invocation) {
        let [token, amount] = call.arguments else { return };
        if call.results.is_empty() && amount.value.is_typed && !token.value.is_typed && self.out.tokens.certain.contains(&token.value.term) && !self.out.terms.is_local(address) {
            let (contract, list) = (self.foreign(address), Type::Array(Type::Unknown.into()));
            let amounts = self.field(&contract, call.name, &list);
            let expected = self.element(&amounts, token.value.term, &Type::UINT);
            let site = self.site(SiteKind::Modelled { function: call.name }, amount.span, [None, Some(amount.span)]);
            self.equate(&expected.form, &amount.value.form, site);
        }
    }

    /// Evaluates a body for this call.
    fn enter(&mut self, id: FunctionId, context: Context, call: Invocation) -> Option<Vec<Value>> {
        let function = &self.program[id];
        let body = function.body.as_ref().filter(|_| function.parameters.len() == call.arguments.len())?;
        match self.kernel(id) {
            Some(Kernel::SquareRoot) => return Some(vec![self.square_root(call.arguments[0].value.clone())]),
            Some(Kernel::Opaque) => return None,
            None => {}
        }
        if let Some(values) = self.apply_wrapper(id, call) {
            return Some(values);
        }
        let is_affordable = self.entry.steps < MAX_STEPS
            && self.entry.stack.len() < MAX_DEPTH
            && context.external_depth <= MAX_EXTERNAL_DEPTH
            && !self.entry.stack.contains(&id);
        if !is_affordable || !self.matters_to_caller(id) {
            if context.external_depth == 0 && !self.entry.stack.contains(&id) {
                self.agenda.add(context.contract, id);
            }
            return None;
        }
        self.agenda.visit(id);
        let mut frame = Frame::new(body, function.home.file, Some(id), context);
        for (index, (argument, parameter)) in call.arguments.iter().zip(&function.ast.parameters).enumerate() {
            let kind = SiteKind::Argument { function: call.name, parameter: parameter.name.unwrap_or_default() };
            let mut value = self.pass(argument, &function.parameters[index], parameter.is_storage, kind);
            // Beyond pure arithmetic, a literal `1e18` is as likely one whole token as a scale.
            value.may_be_amount |= function.ast.mutability > Mutability::Pure;
            frame.values[index] = value;
        }
        let operands = [0, 1].map(|index| call.arguments.get(index).map(|argument| argument.span));
        frame.caller = Some(self.site(SiteKind::Call, call.span, operands));
        frame.project_caller = if self.in_project() { frame.caller } else { self.frame.project_caller };
        let outer = mem::replace(&mut self.frame, frame);
        self.entry.stack.push(id);
        self.declare_parameters(id);
        let results = self.run_body();
        let results = self.declare_results(id, results);
        self.entry.stack.pop();
        self.frame = outer;
        Some(results.into_iter().map(|result| self.computed_slot(id, call.arguments, result.value)).collect())
    }

    /// A function that exchanges no values with its caller is checked once, on its own.
    fn matters_to_caller(&self, id: FunctionId) -> bool {
        let function = &self.program[id];
        let carries_types = |ty: &Type| self.program.is_numeric(ty) || ty.is_aggregate();
        let is_address = |ty: &Type| ty.is_address() || matches!(ty, Type::Missing(_));
        let validates = function.ast.mutability <= Mutability::View || function.ast.kind != sctype_syntax::ast::FunctionKind::Function;
        function.parameters.iter().any(|ty| carries_types(ty) || (validates && is_address(ty)))
            || function.results.iter().any(|ty| carries_types(ty) || is_address(ty) || (validates && *ty == Type::Bool))
    }

    fn pass(&mut self, argument: &Use, ty: &Type, is_storage: bool, kind: SiteKind) -> Value {
        let value = argument.value.clone();
        match value.reference {
            Some(_) if is_storage => value,
            Some(_) => self.copy(value),
            None if ty.is_aggregate() => self.unknown_of(ty, value.term),
            None if !self.program.is_numeric(ty) => Value::plain(value.term),
            None if value.is_typed => {
                let site = self.site(kind, argument.span, [None, Some(argument.span)]);
                self.through(value, site)
            }
            None => value,
        }
    }

    /// A storage pointer that assembly sets is one struct for the whole project, as in a diamond.
    fn computed_slot(&mut self, id: FunctionId, arguments: &[Use], result: Value) -> Value {
        let function = &self.program[id];
        match (function.results.as_slice(), self.out.terms[result.term]) {
            ([Type::Struct(layout)], Term::Fresh(_))
                if function.ast.results[0].is_storage && !function.parameters.iter().any(Type::is_aggregate) =>
            {
                let root = self.term(Term::Named(self.program[*layout].ast.name));
                let root = arguments.iter().fold(root, |root, key| self.term(Term::Element(root, key.value.term)));
                self.layout(*layout, root)
            }
            _ => result,
        }
    }

    /// `add(a, b)` and its kin are shown at the call, as the operator that they wrap.
    fn apply_wrapper(&mut self, id: FunctionId, call: Invocation) -> Option<Vec<Value>> {
        let [left, right, ..] = call.arguments else { return None };
        let op = self.wrapped_operator(id)?;
        Some(vec![self.binary(op, left.clone(), right.clone(), call.span)])
    }

    pub(super) fn square_root(&mut self, value: Value) -> Value {
        let term = self.term(Term::Binary(BinaryOp::Pow, value.term, Terms::ZERO));
        Value { term, form: value.form.times(Exponent::HALF), meaning: None, ..value }
    }
}
