//! Gives the formulas and types of declarations their meaning at one place in the program.

use sctype_declare::{Builtin, Formula, Quantity, Scale};
use sctype_ir::{Constant, Member, Type};
use sctype_syntax::ast::{BinaryOp, Mutability, Name};

use super::{call::Invocation, link::implemented, *};

/// What `this` means in a declaration.
#[derive(Clone)]
pub struct Receiver {
    pub address: TermId,
    /// The contract, when the declaration is about its own members.
    pub contract: Option<ContractId>,
    /// The type that it is called through, when it is another contract.
    pub interface: Option<Type>,
}

impl Receiver {
    pub fn own(context: Context) -> Self {
        Self { address: context.this, contract: context.contract, interface: None }
    }
}

#[derive(Clone)]
pub struct Scope {
    pub receiver: Receiver,
    /// The parameters in order, then any other names.
    pub names: Vec<(Option<Name>, Use)>,
    pub span: Span,
    /// The struct whose fields can be named.
    pub siblings: Option<(sctype_ir::StructId, Value)>,
    /// Whether a name that stands for nothing is unknown, and not a unit of its own.
    pub is_closed: bool,
    /// Whether it is that of a line of sctype.toml.
    pub is_binding: bool,
}

impl Scope {
    pub fn new(receiver: Receiver, names: Vec<(Option<Name>, Use)>, span: Span) -> Self {
        Self { receiver, names, span, siblings: None, is_closed: false, is_binding: false }
    }
}

impl Collector<'_, '_> {
    /// The form of a declared quantity, and the facets that it states.
    pub(super) fn quantity(&mut self, quantity: &Quantity, scope: &Scope) -> (Form, Facets) {
        let mut raw = Form::default();
        for (factor, exponent) in quantity.unit.iter().flatten() {
            raw = raw.plus(*exponent, &self.unit(factor, scope));
        }
        let whole = |this: &mut Self| &raw - &this.scale_of(&raw);
        let form = match &quantity.scale {
            Scale::Unknown => raw.clone(),
            // A raw ratio of unknown tokens carries the difference of their decimals. In sctype.toml the factor
            // is taken at its word, with only the least doubt, which keeps the view of decimals from judging.
            Scale::Raw(factor) if quantity.unit.is_none() => {
                let (value, digits) =
                    if scope.is_binding { (Terms::ONE, (0, 1)) } else { (Terms::ZERO, (-12, 12)) };
                &self.scale_factor(factor, scope) + &self.doubt(value, digits, false)
            }
            Scale::Raw(factor) => &raw + &self.scale_factor(factor, scope),
            Scale::Whole(factor) => &whole(self) + &self.scale_factor(factor, scope),
            Scale::Varying => &whole(self) + &self.atom(Atom::Varying),
        };
        let facets = match (quantity.unit.is_some(), quantity.scale != Scale::Unknown) {
            (true, true) => Facets::Both,
            (true, false) => Facets::Unit,
            (false, true) => Facets::Scale,
            (false, false) => Facets::Neither,
        };
        (form, facets)
    }

    /// A form with the same scale and no unit.
    pub(super) fn scale_of(&mut self, form: &Form) -> Form {
        let mut scale = Form::default();
        for &(symbol, exponent) in form.terms() {
            let part = match self.out.symbols.as_atom(symbol) {
                Some(Atom::Token(address)) => self.atom(Atom::Decimals(address)),
                Some(Atom::Ten | Atom::Two | Atom::Decimals(_) | Atom::Varying | Atom::Literal(_)) => {
                    Form::of(symbol)
                }
                Some(_) => continue,
                None => match self.out.symbols.variables()[symbol.index()].facets {
                    Facets::Scale => Form::of(symbol),
                    Facets::Both => {
                        let (part, site) = (
                            self.variable(Facets::Scale),
                            self.site(SiteKind::Promise, Span::default(), [None; 2]),
                        );
                        let constraint = self.equate(&part, &Form::of(symbol), site);
                        (constraint.facets, constraint.basis) = (Facets::Scale, Basis::Standard);
                        part
                    }
                    _ => continue,
                },
            };
            scale = scale.plus(exponent, &part);
        }
        scale
    }

    fn scale_factor(&mut self, factor: &Formula, scope: &Scope) -> Form {
        // Folded into one number, `2**112*1e18` would be no power at all.
        if let Formula::Binary(left, op @ (BinaryOp::Mul | BinaryOp::Div), right) = factor {
            let [left, right] = [left, right].map(|part| self.scale_factor(part, scope));
            return if *op == BinaryOp::Mul { &left + &right } else { &left - &right };
        }
        let value = self.formula(factor, scope).value;
        if matches!(factor, Formula::Argument(_)) && self.out.terms.as_constant(value.term).is_some() {
            return self.variable(Facets::Scale);
        }
        // A declared power is exact, even where the same literal in code would be in doubt.
        let digits = self.out.terms.as_constant(value.term).and_then(power_of_ten);
        match digits {
            Some(digits) => Symbols::power_of_ten(digits),
            None if !value.is_typed
                && value.form.is_zero()
                && self.out.terms.as_constant(value.term).is_none() =>
            {
                self.token_scale(value.term)
            }
            None => {
                if scope.is_binding && !value.is_typed {
                    self.note_declared_digits(&value);
                }
                self.scale_of(&value.form)
            }
        }
    }

    fn token_scale(&mut self, address: TermId) -> Form {
        let token = self.token(address);
        self.scale_of(&token)
    }

    pub(super) fn unit(&mut self, factor: &Formula, scope: &Scope) -> Form {
        match factor {
            Formula::Name(name) if *name == "seconds" => Form::of(Symbols::SECONDS),
            Formula::Name(name) if *name == "blocks" => Form::of(Symbols::BLOCKS),
            Formula::Builtin(Builtin::Quote, feed) => {
                let feed =
                    feed.first().map_or(scope.receiver.address, |feed| self.formula(feed, scope).value.term);
                self.quote(feed)
            }
            Formula::Builtin(Builtin::Whole, operands) if !operands.is_empty() => {
                let token = self.unit(&operands[0], scope);
                &token - &self.scale_of(&token)
            }
            Formula::Builtin(Builtin::Inferred, getter) => match &getter[..] {
                [Formula::Member(owner, name, keys)] => {
                    let owner = self.formula(owner, scope).value.term;
                    let (contract, list) = (self.foreign(owner), Type::Array(Type::Unknown.into()));
                    let mut place = self.field_place(&contract, *name);
                    for key in keys {
                        let (table, key) = (self.read(place, &list), self.formula(key, scope).value.term);
                        place = self.element_place(&table, key);
                    }
                    self.cell(place)
                }
                _ => self.variable(Facets::Both),
            },
            Formula::Builtin(Builtin::Shares, operands) => {
                let mut ledger = Terms::ZERO;
                for operand in operands {
                    let operand = self.formula(operand, scope).value.term;
                    ledger = self.term(Term::Pair(ledger, operand));
                }
                &self.atom(Atom::Shares(ledger)) + &self.unknown_form(ledger, Facets::Scale)
            }
            _ => match self.formula(factor, scope).value {
                // A call of unknown type gives both an address and a number; here it is an address.
                value if value.is_typed && matches!(factor, Formula::Argument(_)) => value.form,
                value
                    if matches!(factor, Formula::Argument(_))
                        && self.out.terms.as_constant(value.term).is_some() =>
                {
                    self.variable(Facets::Both)
                }
                value => {
                    let token = self.token(value.term);
                    if scope.is_binding {
                        self.expect_own_decimals(value.term, &token);
                    }
                    token
                }
            },
        }
    }

    /// The smallest unit of the token at an address. The scale of a contract's own token is whatever
    /// its arithmetic makes it, because its `decimals()` only tells wallets where to put the point.
    pub(super) fn token(&mut self, address: TermId) -> Form {
        let token = self.atom(Atom::Token(address));
        let Term::Instance(contract) = self.out.terms[address] else { return token };
        self.out.tokens.certain.insert(address);
        if self.out.tokens.declared.contains_key(&address) {
            return token;
        }
        let family = self.out.symbols.family(Family::Storage(contract));
        let scale = Form::of(self.out.symbols.cell(family, address, Facets::Scale).0);
        &(&token - &self.atom(Atom::Decimals(address))) + &scale
    }

    pub(super) fn formula(&mut self, formula: &Formula, scope: &Scope) -> Use {
        let value = match formula {
            Formula::Number(value) => self.literal(&Constant { value: value.clone().into(), seconds: 0 }),
            Formula::Label(name) => Value::plain(self.term(Term::Label(*name))),
            Formula::Unit(name) => Value::plain(self.named_unit(*name)),
            Formula::Argument(index) => match scope.names.get(*index) {
                Some(argument) => return argument.1.clone(),
                None => self.unknown_value(),
            },
            Formula::Name(name) => match scope.names.iter().find(|entry| entry.0 == Some(*name)) {
                Some(entry) => return entry.1.clone(),
                None => self.named(*name, scope),
            },
            Formula::Member(owner, name, arguments) => {
                let owner = self.formula(owner, scope).value;
                let arguments: Vec<_> =
                    arguments.iter().map(|argument| self.formula(argument, scope)).collect();
                self.member(&owner, *name, &arguments, scope)
            }
            Formula::Index(array, index) => {
                let (array, index) =
                    (self.formula(array, scope).value, self.formula(index, scope).value.term);
                let is_last = matches!(self.out.terms[index], Term::Binary(BinaryOp::Sub, length, Terms::ONE) if matches!(self.out.terms[length], Term::Field(_, name) if name == "length"));
                let index = if is_last { self.last_index(&array) } else { index };
                self.element(&array, index, &Type::Address)
            }
            Formula::Binary(left, op, right) => {
                let (left, right) = (self.formula(left, scope), self.formula(right, scope));
                self.binary(*op, left, right, scope.span)
            }
            Formula::Builtin(builtin, operands) => {
                let operands: Vec<_> = operands.iter().map(|operand| self.formula(operand, scope)).collect();
                self.builtin(*builtin, operands, scope)
            }
        };
        Use { value, span: scope.span }
    }

    fn unknown_value(&mut self) -> Value {
        let term = self.out.terms.fresh();
        self.unknown_number(term)
    }

    fn named(&mut self, name: Name, scope: &Scope) -> Value {
        if let Some((id, owner)) = &scope.siblings
            && let Some(ty) = self.program.field_type(*id, name)
        {
            return self.field(owner, name, ty);
        }
        let context = self.context_of(scope);
        let is_unit =
            name == "USD" || self.annotations.declarations.units.iter().any(|unit| unit.name == name);
        match (name.as_str(), context.contract.and_then(|id| self.program.variable_named(id, name))) {
            ("this", _) => Value::plain(scope.receiver.address),
            ("native", _) => Value::plain(Terms::NATIVE),
            (_, Some(id)) => self.state(context, id),
            _ if scope.is_closed && !is_unit => self.unknown_value(),
            _ => Value::plain(self.named_unit(name)),
        }
    }

    /// The contract whose members a declaration names.
    fn context_of(&self, scope: &Scope) -> Context {
        match scope.receiver.contract {
            None => self.frame.context,
            contract => Context { contract, this: scope.receiver.address, ..self.frame.context },
        }
    }

    fn member(&mut self, owner: &Value, name: Name, arguments: &[Use], scope: &Scope) -> Value {
        if owner.reference.is_some() {
            return self.field(owner, name, &Type::Unknown);
        }
        let call = Invocation { name, arguments, types: &[], results: &[Type::Unknown], span: scope.span };
        let receiver = Some(&scope.receiver).filter(|receiver| receiver.address == owner.term);
        let own = receiver.and_then(|r| r.contract).and_then(|id| {
            implemented(self.program, id, name, arguments.len())
                .or_else(|| self.helper(id, name, arguments.len()))
        });
        let results = match own {
            Some(_) if self.annotations.being_run.contains(&name) => None,
            Some(member) => {
                self.annotations.being_run.push(name);
                let results = self.call_member(member, self.context_of(scope), call);
                self.annotations.being_run.pop();
                results
            }
            None => {
                let ty = receiver.and_then(|receiver| receiver.interface.clone()).unwrap_or(Type::Address);
                self.call_external(owner.term, &ty, None, call)
            }
        };
        results.and_then(|results| results.into_iter().next()).unwrap_or_else(|| self.unknown_value())
    }

    /// An internal function that picks an address, such as the token of one side of a market.
    fn helper(&self, contract: ContractId, name: Name, arity: usize) -> Option<Member> {
        let program = self.program;
        let mut all = program.linearisation(contract).flat_map(|base| &program[base].functions).copied();
        let found = all.find(|&id| {
            let function = &program[id];
            function.ast.name == name
                && function.parameters.len() == arity
                && function.body.is_some()
                && function.ast.mutability <= Mutability::View
                && matches!(&function.results[..], [only] if !program.is_numeric(only))
        });
        found.map(Member::Function)
    }

    fn builtin(&mut self, builtin: Builtin, operands: Vec<Use>, scope: &Scope) -> Value {
        let Some(first) = operands.first().map(|operand| operand.value.clone()) else {
            return self.unknown_value();
        };
        match builtin {
            Builtin::Decimals => {
                let own = scope.receiver.contract.filter(|_| first.term == scope.receiver.address);
                match own.and_then(|id| implemented(self.program, id, "decimals".into(), 0)) {
                    Some(_) => self.member(&first, "decimals".into(), &[], scope),
                    None => self.decimals(first.term),
                }
            }
            Builtin::Sqrt => self.square_root(first),
            Builtin::First => self.element(&first, Terms::ZERO, &Type::Address),
            Builtin::Last => {
                let index = self.last_index(&first);
                self.element(&first, index, &Type::Address)
            }
            Builtin::Same => {
                let kept = operands.iter().position(|operand| operand.value.is_typed).unwrap_or(0);
                let mut term = operands[kept].value.term;
                for other in operands.iter().skip(kept + 1).chain(&operands[..kept]) {
                    self.agree(BinaryOp::Lt, &operands[kept], other, scope.span);
                    // No sum or remainder has this operator, so the term stands for nothing else.
                    term = self.term(Term::Binary(BinaryOp::Or, term, other.value.term));
                }
                Value { term, ..operands[kept].value.clone() }
            }
            Builtin::Choose => Value::plain(self.out.terms.choice(
                first.term,
                operands[1].value.term,
                operands[2].value.term,
            )),
            // An oracle's exponent is the negative of its decimals.
            Builtin::Abs => match self.out.terms[first.term] {
                Term::Binary(BinaryOp::Sub, Terms::ZERO, term) if self.counts_digits(term) => {
                    Value { term, ..first }
                }
                _ => first,
            },
            Builtin::Quote | Builtin::Shares | Builtin::Whole | Builtin::Inferred => self.unknown_value(),
        }
    }
}
