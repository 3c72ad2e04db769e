//! The tokens, currencies, pegs and decimals of sctype.toml.

use sctype_declare::{Annotation, DeclarationId, Declarations, Type as Declared, Unit};
use sctype_ir::{Constant, Member};
use sctype_syntax::ast::Name;

use super::{call::Invocation, formula::Receiver, model::Known, *};

impl<'a> Collector<'a, '_> {
    pub(super) fn declare_units(&mut self) {
        let declarations = self.annotations.declarations;
        if declarations.units.iter().all(|unit| unit.name != "USD") && !self.annotations.is_empty() {
            let dollars = self.named_unit("USD".into());
            self.out.tokens.currencies.insert(dollars);
        }
        declarations.units.iter().for_each(|unit| self.declare_unit(unit));
        for &(pair, declaration) in &declarations.pegs {
            let pair = pair.map(|name| self.named_unit(name));
            self.out.applied.addresses.extend(pair.map(|unit| (unit, Fact::Peg, declaration)));
            self.out.tokens.pegs.push(pair);
        }
        if declarations.units.iter().any(|unit| unit.is_token) {
            self.program.contract_ids().for_each(|contract| self.declare_holders(contract));
        }
        self.out.labels = Labels::new(declarations);
        self.out.annotation_places = declarations.annotations.iter().map(|it| it.place.clone()).collect();
    }

    /// A variable tells a token apart from its neighbours even if no code reads it.
    fn declare_holders(&mut self, contract: ContractId) {
        let (program, address) = (self.program, self.term(Term::Instance(contract)));
        self.declare_getters(&Receiver { address, contract: Some(contract), interface: None });
        let variables = program.linearisation(contract).flat_map(|base| &program[base].variables);
        for &id in variables.filter(|&&id| !program[id].ty.is_aggregate()) {
            for annotation in self.annotations.of_state(program, Some(contract), id) {
                let Annotation { ty, route, fields, .. } = self.annotations.get(annotation);
                if let (&Declared::Token { name: Some(name), .. }, []) = (ty, &fields[..]) {
                    let (token, slot) =
                        (self.named_unit(name), self.term(Term::Field(address, program[id].name)));
                    self.hold_route(token, slot, route);
                }
            }
        }
    }

    fn declare_unit(&mut self, unit: &Unit) {
        let (program, term) = (self.program, self.named_unit(unit.name));
        self.out.tokens.currencies.extend((!unit.is_token).then_some(term));
        self.out.tokens.holders.entry(term).or_default();
        if let Some(declaration) = unit.declaration {
            self.out.applied.addresses.push((term, Fact::Token, declaration));
            unit.decimals
                .into_iter()
                .for_each(|digits| self.state_decimals(term, digits.into(), declaration));
        }
        for contract in program.contract_ids().filter(|&id| is_token(program, unit, id)) {
            let instance = self.term(Term::Instance(contract));
            self.out.tokens.aliases.push((instance, term));
            self.out.tokens.declared.insert(instance, unit.name);
        }
        for address in unit.addresses.iter().cloned().map(Constant::integer) {
            let constants = program.variables.iter().filter(|it| it.constant.as_ref() == Some(&address));
            let mut spellings = Vec::from_iter(constants.map(|it| self.term(Term::Named(it.name))));
            spellings.push(self.out.terms.constant(&address));
            spellings.into_iter().filter(|&it| it != term).for_each(|it| self.state_holder(term, it));
        }
        for other in unit.stores.into_iter().chain(unit.decimals_of) {
            let other = self.named_unit(other);
            self.out.tokens.same_decimals.push([term, other]);
        }
    }

    pub(super) fn named_unit(&mut self, name: Name) -> TermId {
        if name == "native" {
            return Terms::NATIVE;
        }
        let term = self.term(Term::Named(name));
        self.out.tokens.declared.insert(term, name);
        term
    }

    pub(super) fn state_holder(&mut self, token: TermId, address: TermId) {
        self.out.tokens.holders.entry(token).or_default().push(address);
        let is_local = self.out.terms.is_local(address);
        self.out.tokens.aliases.push(if is_local { (address, token) } else { (token, address) });
    }

    pub(super) fn state_decimals(&mut self, address: TermId, digits: i32, declaration: DeclarationId) {
        self.out.tokens.decimals.push((address, digits));
        self.out.applied.addresses.push((address, Fact::Decimals, declaration));
    }

    fn getters_of(&self, unit: &'a Unit, contract: ContractId) -> impl Iterator<Item = Name> {
        let is_own =
            move |name| self.program.linearisation(contract).any(|base| self.program[base].ast.name == name);
        unit.getters.iter().filter(move |getter| is_own(getter[0])).map(|getter| getter[1])
    }

    /// Gives the declared getters of a contract their tokens, under one more name for its address.
    pub(super) fn declare_getters(&mut self, receiver: &Receiver) {
        let Some(contract) = receiver.contract else { return };
        for unit in &self.annotations.declarations.units {
            for getter in Vec::from_iter(self.getters_of(unit, contract)) {
                let (token, address) =
                    (self.named_unit(unit.name), self.term(Term::Field(receiver.address, getter)));
                if self.out.tokens.holders.get(&token).is_none_or(|known| !known.contains(&address)) {
                    self.state_holder(token, address);
                }
            }
        }
    }

    /// `decimals = 18` bears on each token that the code has met, unless that has decimals of its own.
    pub(super) fn declare_usual_decimals(&mut self) {
        let Some((digits, declaration)) = self.annotations.declarations.decimals else { return };
        let Constraints { symbols, tokens, applied, .. } = &mut self.out;
        tokens.usual_decimals = Some(digits.into());
        let exempt = FxHashSet::from_iter(tokens.decimals.iter().map(|it| &it.0).chain(&tokens.currencies));
        applied.addresses.extend(symbols.atoms().iter().filter_map(|atom| match *atom {
            Atom::Token(token) if token != Terms::NATIVE && !exempt.contains(&token) => {
                Some((token, Fact::Decimals, declaration))
            }
            _ => None,
        }));
    }

    /// The scale of a contract's own token is inferred, so a missing divisor could make it zero.
    pub(super) fn expect_own_decimals(&mut self, address: TermId, token: &Form) {
        let (program, Term::Instance(contract)) = (self.program, self.out.terms[address]) else { return };
        let is_erc20 = link::implemented(program, contract, "decimals".into(), 0).is_some()
            || program[contract].missing_bases.iter().any(|base| base.starts_with("ERC20"));
        if is_erc20 && token.has_variables() && self.annotations.own_tokens.insert(contract) {
            let (ast, file) = (program[contract].ast, program[contract].file);
            let (kind, span) = (SiteKind::Name(ast.name, Binding::Slot), ast.span);
            let site = Site { file, span, function: None, kind, operands: [None; 2] };
            let (amount, digits) = (Value::typed(address, token.clone()), (1, naming::MOST_DIGITS));
            self.expect_range(Expectation::OwnDecimals, &amount, digits, &[], site).guard = Guards::ALWAYS;
        }
    }

    /// The unit in which the running contract keeps its balances, if it is a token that rebases.
    pub(super) fn ledger_unit(&self) -> Option<Name> {
        ledger_of(self.annotations.declarations, self.program, self.frame.context.contract?)
    }

    /// A call by a rebasing token on its ERC-20 base, whose source is absent. That base counts in the
    /// stored unit, and moves every balance through `_update`, where an override may convert.
    pub(super) fn call_ledger(&mut self, known: Known<'a>, call: Invocation) -> Option<Vec<Value>> {
        let (ledger, contract) = (self.ledger_unit()?, self.frame.context.contract?);
        let moves =
            matches!(call.name.as_str(), "_mint" | "_burn" | "_transfer" | "transfer" | "transferFrom");
        if !moves && !matches!(call.name.as_str(), "_update" | "balanceOf" | "totalSupply") {
            return None;
        }
        let mut functions =
            self.program.linearisation(contract).flat_map(|base| &self.program[base].functions);
        let is_hook = |name: &str, id: FunctionId| {
            self.program[id].ast.name == name && self.program[id].parameters.len() == 3
        };
        let is_transfer = call.name.starts_with("transfer");
        let hook =
            functions.find(|&&id| moves && is_hook("_update", id) || is_transfer && is_hook("_transfer", id));
        let (Some(&hook), Some(amount)) = (hook, call.arguments.last()) else {
            let address = self.named_unit(ledger);
            return Some(self.apply(
                known,
                Some(Receiver { address, contract: None, interface: None }),
                call,
            ));
        };
        let party = |this: &mut Self| Use { value: Value::plain(this.out.terms.fresh()), span: call.span };
        let (name, arguments) = (self.program[hook].ast.name, [party(self), party(self), amount.clone()]);
        let call = Invocation { name, arguments: &arguments, types: &[], results: &[], ..call };
        self.call_member(Member::Function(hook), self.frame.context, call);
        Some(Vec::new())
    }
}

pub fn ledger_of(declarations: &Declarations, program: &Program, contract: ContractId) -> Option<Name> {
    declarations.units.iter().find_map(|unit| unit.stores.filter(|_| is_token(program, unit, contract)))
}

fn is_token(program: &Program, unit: &Unit, contract: ContractId) -> bool {
    program.linearisation(contract).any(|base| unit.contracts.contains(&program[base].ast.name))
}
