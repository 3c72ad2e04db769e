//! Calls: by a known signature, by evaluating the body, or as something unknown.

use sctype_ir::{Call, Callee, Intrinsic, Member, Type};
use sctype_lexicon::Quantity;
use sctype_syntax::ast::{self, ContractKind, Mutability, Name};
use smallvec::SmallVec;

use super::{formula::Receiver, model::Owner, *};

/// A call with its arguments evaluated.
#[derive(Clone, Copy)]
pub struct Invocation<'i> {
    pub name: Name,
    pub arguments: &'i [Use],
    /// Those of the arguments, where they are known.
    pub types: &'i [Type],
    pub results: &'i [Type],
    pub span: Span,
}

impl Collector<'_, '_> {
    pub(super) fn call(&mut self, call: &Call) {
        let program = self.program;
        let arguments: SmallVec<[_; 4]> =
            call.arguments.iter().map(|&argument| self.operand(argument)).collect();
        let results: SmallVec<[_; 2]> =
            call.results.iter().map(|&result| self.frame.body.ty(result).clone()).collect();
        let name = call.callee.name(program);
        if let Some(sent) = call.value.map(|value| self.operand(value)).filter(|sent| sent.value.is_typed) {
            let site = self.site(SiteKind::Modelled { function: name }, sent.span, [None, Some(sent.span)]);
            let ether = self.atom(Atom::Token(Terms::NATIVE));
            self.equate(&ether, &sent.value.form, site);
            self.out.tokens.wrappers.extend(arguments.first().map(|receiver| receiver.value.term));
        }
        let types: SmallVec<[_; 4]> =
            call.types.iter().map(|&ty| self.frame.body.resolve(ty).clone()).collect();
        let invocation =
            Invocation { name, arguments: &arguments, types: &types, results: &results, span: call.span };
        let context = self.frame.context;
        let dispatch =
            |id, after| context.contract.map_or(id, |contract| program.dispatch(contract, id, after));
        let is_quote = self.begin_quote(invocation, matches!(call.callee, Callee::Method { .. }));
        let values = match &call.callee {
            Callee::Static(id) => self.as_promised(*id, Receiver::own(context), invocation, |this, call| {
                this.call_library(*id, call).or_else(|| this.enter(*id, context, call))
            }),
            Callee::Virtual(id) => self.call_own(dispatch(*id, None), invocation),
            Callee::Super(id) => {
                let here = self.frame.function.and_then(|function| program[function].home.contract);
                self.call_own(dispatch(*id, here), invocation)
            }
            Callee::Library(libraries, _) => self.call_absent_library(libraries, invocation),
            Callee::Absent(_) => self.call_absent(invocation),
            Callee::Method { ty, member, libraries, .. } => {
                self.call_method(ty, *member, libraries, invocation)
            }
            Callee::Encoded { ty, .. } => Some(vec![self.encode_call(ty, invocation)]),
            Callee::Intrinsic(Intrinsic::Encode) => Some(vec![self.encode(invocation)]),
            Callee::Intrinsic(Intrinsic::Decode) => self.decode(invocation),
            Callee::Intrinsic(opcode) => self.access_slot(*opcode, call).map(|word| vec![word]),
        };
        if values.is_none() {
            arguments.iter().for_each(|it| self.lose_product(it.value.term));
        }
        let values = values.unwrap_or_default();
        if is_quote {
            self.end_quote(&values);
        }
        let mut values = values.into_iter();
        for (&result, ty) in call.results.iter().zip(&results) {
            let value = values.next().unwrap_or_else(|| {
                let term = self.out.terms.fresh();
                self.unknown_of(ty, term)
            });
            let value = if results.len() == 1 { self.unpack_decimals(name, value) } else { value };
            if self.frame.keeps_names && results.len() == 1 && self.subjects.reading(name).is(Quantity::Price)
            {
                self.note_name(name, &value);
            }
            if matches!(ty, Type::Int { bits: 8, .. })
                && self.subjects.reading(name).is(Quantity::Digits)
                && value.is_typed
            {
                self.digit_terms.insert(value.term);
            }
            *self.entry.returned.entry(value.term).or_default() += 1;
            self.set(result, value);
        }

        self.relay(call, &arguments);
    }

    /// A model wins over a library's body, which is often assembly.
    pub(super) fn call_library(&mut self, id: FunctionId, call: Invocation) -> Option<Vec<Value>> {
        let (program, function) = (self.program, &self.program[id]);
        if function.results.iter().chain(function.parameters.first()).any(|ty| matches!(ty, Type::Struct(_)))
        {
            return None;
        }
        let owner = match (function.home.contract, function.parameters.first().or(function.results.first())) {
            (Some(owner), _) if program[owner].ast.kind == ContractKind::Library => {
                Owner::Library(program[owner].ast.name, Some(owner))
            }
            (Some(_), _) => return None,
            (None, Some(Type::Value(ty))) => Owner::Library(program[*ty].ast.name, None),
            (None, _) => Owner::Library(
                program.sources.file(function.home.file).path.file_stem()?.to_str()?.into(),
                None,
            ),
        };
        let known = self.known_for(owner, Invocation { types: &function.parameters, ..call })?;
        Some(self.apply(known, None, call))
    }

    fn call_absent_library(&mut self, libraries: &[Name], call: Invocation) -> Option<Vec<Value>> {
        // A base whose source is absent may bring `using SafeMath` with it.
        let usual = ["SafeMath", "SafeCast"].map(Name::from);
        let has_absent_base =
            self.frame.context.contract.is_some_and(|id| !self.program[id].missing_bases.is_empty());
        let is_integer =
            call.types.first().is_some_and(|ty| ty.is_integer() || *ty == Type::Unknown && has_absent_base);
        let mut libraries = if libraries.is_empty() && is_integer { usual.iter() } else { libraries.iter() };
        let known = libraries.find_map(|&library| self.known_for(Owner::Library(library, None), call))?;
        Some(self.apply(known, None, call))
    }

    fn call_own(&mut self, id: FunctionId, call: Invocation) -> Option<Vec<Value>> {
        let context = self.frame.context;
        if let Some(known) = context.contract.and_then(|contract| self.declared_formula(contract, call)) {
            return Some(self.apply(known, Some(Receiver::own(context)), call));
        }
        self.as_promised(id, Receiver::own(context), call, |this, call| {
            if this.program[id].body.is_some() {
                this.enter(id, context, call)
            } else {
                this.call_absent(call)
            }
        })
    }

    /// A function of this contract that has no body here.
    pub(super) fn call_absent(&mut self, call: Invocation) -> Option<Vec<Value>> {
        let receiver = Receiver::own(self.frame.context);
        let (program, contract) = (self.program, self.frame.context.contract?);
        let mut known = |owner| self.known_for(owner, call);
        // A standard is recognised by what the contract has. Any other model needs a base of its name.
        let known = known(Owner::Implementation(contract)).or_else(|| {
            let bases =
                program[contract].missing_bases.iter().map(|&base| Owner::Interface(Type::Missing(base)));
            bases.filter_map(known).find(|it| !it.model.is_standard && it.model.caller.is_none())
        });
        if let Some(known) = known {
            return self.call_ledger(known, call).or_else(|| Some(self.apply(known, Some(receiver), call)));
        }
        self.call_foreign(receiver.address, None, call)
    }

    fn call_method(
        &mut self,
        ty: &Type,
        member: Option<Member>,
        libraries: &[Name],
        call: Invocation,
    ) -> Option<Vec<Value>> {
        // The result of such a function has no known type to look `unwrap` up on.
        if let (None, "unwrap", [wrapped]) = (member, call.name.as_str(), call.arguments)
            && wrapped.value.is_typed
        {
            return Some(vec![wrapped.value.clone()]);
        }
        if member.is_none() && !matches!(ty, Type::Contract(_)) || !libraries.is_empty() {
            // `using .. global` attaches a library to its own type.
            let own = self.program.type_name(ty).filter(|_| !ty.is_address());
            let libraries = Vec::from_iter(own.into_iter().chain(libraries.iter().copied()));
            if let Some(values) = self.call_absent_library(&libraries, call) {
                return Some(values);
            }
        }
        let (receiver, arguments) = call.arguments.split_first()?;
        self.call_address(
            receiver.value.term,
            ty,
            member,
            Invocation { arguments, types: &call.types[1..], ..call },
        )
    }

    /// Whether a type has WETH's `deposit`, whatever it is called.
    fn wraps_ether(&self, ty: &Type) -> bool {
        let (program, &Type::Contract(id)) = (self.program, ty) else { return false };
        program.linearisation(id).flat_map(|base| &program[base].functions).any(|&it| {
            let ast::Function { name, mutability, parameters, results, .. } = program[it].ast;
            *name == "deposit"
                && *mutability == Mutability::Payable
                && parameters.is_empty()
                && results.is_empty()
        })
    }

    pub(super) fn call_address(
        &mut self,
        address: TermId,
        ty: &Type,
        member: Option<Member>,
        call: Invocation,
    ) -> Option<Vec<Value>> {
        if call.name == "withdraw"
            && call.arguments.len() == 1
            && call.results.is_empty()
            && self.wraps_ether(ty)
        {
            self.out.tokens.wrappers.insert(address);
        }
        let run = |this: &mut Self, call: Invocation| {
            this.call_external(address, ty, member, call).inspect(|it| this.resume_routes(address, call, it))
        };
        let Some(Member::Function(id)) = member else { return run(self, call) };
        let contract = match *ty {
            Type::Contract(id) if self.program[id].ast.kind != ContractKind::Interface => Some(id),
            _ => None,
        };
        self.as_promised(id, Receiver { address, contract, interface: Some(ty.clone()) }, call, run)
    }
}
