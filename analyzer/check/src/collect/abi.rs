//! Values that travel as bytes: a low-level call is the call that it encodes, and `abi.decode` gives back
//! what was encoded or returned.

use sctype_ir::{Call, Callee, Instruction, Location, Op, Type, VariableId};

use super::{call::Invocation, *};

/// What each string of bytes holds, by its term.
#[derive(Default)]
pub struct Encodings {
    calls: FxHashMap<TermId, EncodedCall>,
    values: FxHashMap<TermId, Vec<Value>>,
}

#[derive(Clone)]
struct EncodedCall {
    owner: Type,
    name: Name,
    arguments: Vec<Use>,
    types: Vec<Type>,
    /// The function whose text the arguments point into.
    encoder: Option<FunctionId>,
}

/// How a call passes one of its arguments on as calldata.
#[derive(Clone, Copy)]
struct Relay {
    target: Source,
    data: usize,
    is_delegated: bool,
}

/// Where a value of a body comes from.
#[derive(Clone, Copy)]
enum Source {
    /// A position among the parameters, or the arguments.
    Argument(usize),
    State(VariableId),
}

impl Collector<'_, '_> {
    pub(super) fn encode(&mut self, call: Invocation) -> Value {
        let terms = call.arguments.iter().map(|argument| argument.value.term);
        let bytes = terms.fold(Terms::ZERO, |list, part| self.term(Term::Pair(list, part)));
        self.entry.encodings.values.insert(bytes, call.arguments.iter().map(|it| it.value.clone()).collect());
        Value::plain(bytes)
    }

    pub(super) fn encode_call(&mut self, owner: &Type, call: Invocation) -> Value {
        let (bytes, encoder) = (self.out.terms.fresh(), self.frame.function);
        let (arguments, types) = (call.arguments.to_vec(), call.types.to_vec());
        let encoded = EncodedCall { owner: owner.clone(), name: call.name, arguments, types, encoder };
        self.entry.encodings.calls.insert(bytes, encoded);
        Value::plain(bytes)
    }

    /// A value that is decoded as another kind of thing, such as a struct as its fields, is unknown.
    pub(super) fn decode(&mut self, call: Invocation) -> Option<Vec<Value>> {
        let held = self.entry.encodings.values.get(&call.arguments.first()?.value.term)?;
        let fitting = held.iter().zip(call.results).map_while(|(value, ty)| match value.reference {
            Some(_) => ty.is_aggregate().then(|| value.clone()),
            None if self.program.is_numeric(ty) => {
                (value.is_typed || self.out.terms.as_constant(value.term).is_some()).then(|| value.clone())
            }
            None => (!ty.is_aggregate()).then(|| Value::plain(value.term)),
        });
        Some(fitting.collect())
    }

    /// Makes the call that `call` sends as bytes, if it sends one, and leaves the results in what it returns.
    pub(super) fn relay(&mut self, call: &Call, arguments: &[Use]) -> Option<()> {
        let encoded = |argument: &Use| self.entry.encodings.calls.get(&argument.value.term);
        arguments.iter().find_map(encoded)?;
        let Relay { target, data, is_delegated } = relay_of(self.program, call, 0)?;
        let mut sent = encoded(arguments.get(data)?)?.clone();
        if sent.encoder != self.frame.function {
            sent.arguments.iter_mut().for_each(|argument| argument.span = call.span);
        }
        let (address, ty) = match target {
            Source::Argument(at) => (arguments[at].value.term, self.frame.body.ty(call.arguments[at].value)),
            Source::State(id) => (self.state(self.frame.context, id).term, &self.program[id].ty),
        };
        // `address(vault)` says more of the callee than a signature does.
        let is_vague = !matches!(sent.owner, Type::Contract(_) | Type::Missing(_));
        let ty =
            if is_vague && matches!(ty, Type::Contract(_) | Type::Missing(_)) { ty } else { &sent.owner };
        let arity = sent.arguments.len();
        let member = match *ty {
            Type::Contract(id) => self.program.external_members(id, sent.name, arity).next(),
            _ => None,
        };
        let wanted = match member {
            Some(member) => self.program.result_types(member),
            None => decoded_types(self.frame.body, call),
        };
        let (name, types, span) = (sent.name, &sent.types[..], call.span);
        let inner = Invocation { name, arguments: &sent.arguments, types, results: &wanted, span };
        let values = if is_delegated {
            let (contract, member) = self.links.resolve(self.program, ty, name, arity)?;
            let external_depth = self.frame.context.external_depth + 1;
            self.call_member(
                member,
                Context { contract: Some(contract), external_depth, ..self.frame.context },
                inner,
            )
        } else {
            self.call_address(address, ty, member, inner)
        };
        self.entry.encodings.values.insert(self.frame.values[call.results.last()?.0 as usize].term, values?);
        Some(())
    }
}

fn relay_of(program: &Program, call: &Call, depth: u32) -> Option<Relay> {
    const MAX_DEPTH: u32 = 4;
    let direct = |is_delegated| Some(Relay { target: Source::Argument(0), data: 1, is_delegated });
    match (&call.callee, call.callee.name(program).as_str()) {
        (Callee::Method { member: Some(_), .. } | Callee::Encoded { .. }, _) => None,
        (Callee::Method { .. }, "call" | "staticcall")
        | (_, "functionCall" | "functionCallWithValue" | "functionStaticCall") => direct(false),
        (Callee::Method { .. }, "delegatecall") | (_, "functionDelegateCall") => direct(true),
        (&(Callee::Static(id) | Callee::Virtual(id)), _) if depth < MAX_DEPTH => {
            let function = &program[id];
            // A helper that exchanges numbers is evaluated, and meets the low-level call itself.
            if depth == 0
                && function.parameters.iter().chain(&function.results).any(|ty| program.is_numeric(ty))
            {
                return None;
            }
            let body = function.body.as_deref()?;
            calls(body).into_iter().find_map(|inner| {
                let source = |position: usize| source_of(body, inner.arguments.get(position)?.value, function.parameters.len());
                let is_data = |at| matches!(source(at), Some(Source::Argument(own)) if function.parameters[own] == Type::Bytes);
                (0..inner.arguments.len()).find(|&at| is_data(at))?;
                let relay = relay_of(program, inner, depth + 1)?;
                let Source::Argument(data) = source(relay.data)? else { return None };
                let target = if let Source::Argument(at) = relay.target { source(at)? } else { relay.target };
                Some(Relay { target, data, ..relay })
            })
        }
        _ => None,
    }
}

fn source_of(body: &Body, value: ValueId, parameters: usize) -> Option<Source> {
    let value = original(body, value);
    match definition(body, value) {
        Some(&Op::Load(Location::State(id))) => Some(Source::State(id)),
        _ => Some(value.0 as usize).filter(|&position| position < parameters).map(Source::Argument),
    }
}

/// Without a declaration, only the `abi.decode` of a call's data says what it returns.
fn decoded_types(body: &Body, call: &Call) -> Vec<Type> {
    let decode = calls(body).into_iter().find(|other| {
        matches!(other.callee, Callee::Intrinsic(sctype_ir::Intrinsic::Decode))
            && call.results.contains(&original(body, other.arguments[0].value))
    });
    match decode {
        Some(decode) => decode.results.iter().map(|&result| body.ty(result).clone()).collect(),
        None => vec![Type::Unknown; usize::from(!call.results.is_empty())],
    }
}

/// The value that a local is another name for.
fn original(body: &Body, mut value: ValueId) -> ValueId {
    while let Some(Op::Bind(_, source)) = definition(body, value) {
        value = source.value;
    }
    value
}

fn definition(body: &Body, value: ValueId) -> Option<&Op> {
    let mut found = None;
    body.walk(&mut |instruction| match instruction {
        Instruction::Let(result, op) if result.value == value => found = Some(op),
        _ => {}
    });
    found
}

fn calls(body: &Body) -> Vec<&Call> {
    let mut calls = Vec::new();
    body.walk(&mut |instruction| {
        if let Instruction::Call(call) = instruction {
            calls.push(&**call);
        }
    });
    calls
}
