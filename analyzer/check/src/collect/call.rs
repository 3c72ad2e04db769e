//! Calls: by a known signature, by evaluating the body, or as something unknown.

use sctype_ir::{Call, Callee, Member, Type};
use sctype_syntax::ast::{ContractKind, ImportedNames, Name};

use super::{formula::Receiver, model::Owner, *};

/// A call with its arguments evaluated.
#[derive(Clone, Copy)]
pub struct Invocation<'i> {
    pub name: Name,
    pub arguments: &'i [Use],
    pub results: &'i [Type],
    pub span: Span,
}

impl Collector<'_, '_> {
    pub(super) fn call(&mut self, call: &Call) {
        let program = self.program;
        let arguments: Vec<_> = call.arguments.iter().map(|&argument| self.operand(argument)).collect();
        let results: Vec<_> = call.results.iter().map(|&result| self.frame.body.ty(result).clone()).collect();
        let name = call.callee.name(program);
        if let Some(sent) = call.value.map(|value| self.operand(value)).filter(|sent| sent.value.is_typed) {
            let site = self.site(SiteKind::Modelled { function: name }, sent.span, [None, Some(sent.span)]);
            let ether = self.atom(Atom::Token(Terms::NATIVE));
            self.equate(&ether, &sent.value.form, site);
        }
        let invocation = Invocation { name, arguments: &arguments, results: &results, span: call.span };
        if let Callee::Static(id) | Callee::Virtual(id) = call.callee {
            self.transfer_by_hand(id, invocation);
        }
        let context = self.frame.context;
        let dispatch =
            |id, after| context.contract.map_or(id, |contract| program.dispatch(contract, id, after));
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
            Callee::Absent(_) => self.call_imported(invocation).or_else(|| self.call_absent(invocation)),
            Callee::Method { ty, member, libraries, .. } => {
                self.call_method(ty, *member, libraries, invocation)
            }
        };
        let mut values = values.unwrap_or_default().into_iter();
        for (&result, ty) in call.results.iter().zip(&results) {
            let value = values.next().unwrap_or_else(|| {
                let term = self.out.terms.fresh();
                self.unknown_of(ty, term)
            });
            let value = self.unpack_decimals(name, value);
            *self.entry.returned.entry(value.term).or_default() += 1;
            self.set(result, value);
        }
    }

    /// Many projects write their own `_safeTransfer(token, to, amount)` around a low-level call.
    fn transfer_by_hand(&mut self, id: FunctionId, call: Invocation) {
        let function = &self.program[id];
        let is_named = |index: usize, words: &[&str]| {
            let name = function.ast.parameters.get(index).and_then(|parameter| parameter.name);
            name.is_some_and(|name| words.iter().any(|word| name.to_lowercase().contains(word)))
        };
        let Some(name) = call.name.strip_prefix('_').filter(|name| name.starts_with("safeTransfer")) else {
            return;
        };
        if is_named(0, &["token", "asset"]) && is_named(call.arguments.len() - 1, &["amount", "value"]) {
            self.call_absent_library(&["SafeERC20".into()], Invocation { name: name.into(), ..call });
        }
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
        let known = self.known(owner, call.name, call.arguments.len())?;
        Some(self.apply(known, None, call))
    }

    fn call_absent_library(&mut self, libraries: &[Name], call: Invocation) -> Option<Vec<Value>> {
        // A base whose source is absent may bring `using SafeMath` with it.
        let usual = ["SafeMath", "SafeCast"].map(Name::from);
        let mut libraries = if libraries.is_empty() { usual.iter() } else { libraries.iter() };
        let known = libraries.find_map(|&library| {
            self.known(Owner::Library(library, None), call.name, call.arguments.len())
        })?;
        Some(self.apply(known, None, call))
    }

    /// A free function that is imported by name from a file which is absent, perhaps under an alias.
    fn call_imported(&mut self, call: Invocation) -> Option<Vec<Value>> {
        let imports = &self.program.sources.file(self.frame.file).ast.imports;
        let (path, name) = imports.iter().find_map(|import| match &import.names {
            ImportedNames::Listed(names) => {
                Some((&import.path, names.iter().find(|pair| pair.1 == call.name)?.0))
            }
            _ => None,
        })?;
        let library = std::path::Path::new(path).file_stem()?.to_str()?.into();
        self.call_absent_library(&[library], Invocation { name, ..call })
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
        let mut known = |owner| self.known(owner, call.name, call.arguments.len());
        // A standard is recognised by what the contract has. Any other model needs a base of its name.
        let known = known(Owner::Implementation(contract)).or_else(|| {
            let bases =
                program[contract].missing_bases.iter().map(|&base| Owner::Interface(Type::Missing(base)));
            bases.filter_map(known).find(|it| !it.model.is_standard && it.model.caller.is_none())
        });
        if let Some(known) = known {
            return Some(self.apply(known, Some(receiver), call));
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
            let mut libraries = libraries.to_vec();
            libraries.extend(self.program.type_name(ty).filter(|_| self.program.is_numeric(ty)));
            if let Some(values) = self.call_absent_library(&libraries, call) {
                return Some(values);
            }
        }
        let (receiver, arguments) = call.arguments.split_first()?;
        let (address, call) = (receiver.value.term, Invocation { arguments, ..call });
        let run = |this: &mut Self, call: Invocation| this.call_external(address, ty, member, call);
        let Some(Member::Function(id)) = member else { return run(self, call) };
        let contract = match *ty {
            Type::Contract(id) if self.program[id].ast.kind != ContractKind::Interface => Some(id),
            _ => None,
        };
        self.as_promised(id, Receiver { address, contract, interface: Some(ty.clone()) }, call, run)
    }
}
