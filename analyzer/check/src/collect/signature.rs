//! Applies a known signature to a call, and holds an implementation to the signature it follows.

use sctype_declare::{Parameter, Quantity, Signature, Type as Declared};
use sctype_ir::{Member, Type};
use sctype_syntax::ast::{BinaryOp, ContractKind, Visibility};

use super::{
    call::Invocation,
    formula::{Receiver, Scope},
    model::{Known, Owner},
    *,
};

/// A result that is an array, whose type may mention `index`.
#[derive(Clone)]
pub struct TypedArray<'a> {
    quantity: &'a Quantity,
    scope: Scope,
    /// What a literal argument contributes.
    factor: Form,
}

/// One call of a known signature.
struct Applied<'a> {
    known: Known<'a>,
    name: Name,
    scope: Scope,
    /// The type of the first number that it takes.
    given: Option<Form>,
    /// What a literal argument contributes.
    factor: Form,
}

impl<'a> Collector<'a, '_> {
    pub(super) fn apply(
        &mut self,
        known: Known<'a>,
        receiver: Option<Receiver>,
        call: Invocation,
    ) -> Vec<Value> {
        let (Known { model, signature, .. }, first) = (known, self.out.list.len());
        if let (None, Some(token), true) = (&receiver, call.arguments.first(), model.title.contains("ERC20"))
        {
            self.out.tokens.certain.insert(token.value.term);
        }
        let receiver = receiver.unwrap_or_else(|| Receiver::own(self.frame.context));
        self.out.tokens.wrappers.extend((model.title == "WETH").then_some(receiver.address));
        let mut arguments = call.arguments.to_vec();
        for (index, (parameter, argument)) in signature.parameters.iter().zip(&mut arguments).enumerate() {
            if !parameter.fields.is_empty() {
                argument.value = self.as_aggregate(argument.value.clone());
            } else if let Some(path) =
                call.types.get(index).and_then(|ty| self.path_of_routes(&argument.value, ty))
            {
                argument.value = path;
            }
        }
        let scope = scope_of(&signature.parameters, &arguments, receiver, call.span);
        let scope = Scope { is_binding: model.is_trusted, ..scope };
        self.note_payment(&scope, call);
        let mut applied = Applied { known, name: call.name, scope, given: None, factor: Form::default() };
        for (parameter, argument) in signature.parameters.iter().zip(&arguments) {
            self.pass_argument(&mut applied, parameter, argument);
        }
        // An order names both of its tokens. Those of a path or of a pool's index may be pegged, or guessed.
        let is_order = signature.parameters.iter().any(|it| !it.fields.is_empty())
            && quantities(&signature.results) == 1;
        if let (Some(given), None, true) =
            (&applied.given, &model.place, is_order || is_conversion(signature))
        {
            self.separate(given, &signature.results, &applied.scope);
        }
        let mut term = self.term(Term::Field(applied.scope.receiver.address, call.name));
        for argument in call.arguments {
            term = self.term(Term::Element(term, argument.value.term));
        }
        let results =
            signature.results.iter().zip(call.results).enumerate().map(|(position, (result, ty))| {
                let summary = known.summary.and_then(|summary| summary.results.get(position));
                let (result, summary) = match (&result.ty, summary) {
                    (Declared::Unknown, Some(summary)) => (summary, None),
                    _ => (result, summary),
                };
                let term = if position == 0 {
                    term
                } else {
                    self.term(Term::Field(term, position.to_string().into()))
                };
                let value = self.give_result(&applied, result, summary, ty, term);
                if let Term::Decimals(address) = self.out.terms[value.term] {
                    self.out.tokens.decimals_read.insert((address, self.frame.file));
                }
                // Later results may name this one.
                applied.scope.names.push((result.name, Use { value: value.clone(), span: call.span }));
                value
            });
        let results = results.collect();
        self.credit_since(first, known.declaration);
        results
    }

    fn pass_argument(&mut self, applied: &mut Applied<'a>, parameter: &Parameter, argument: &Use) {
        let (object, span) = (&argument.value, argument.span);
        // A part that was written elsewhere may lie in another file.
        let part = |written: Use| Use {
            span: if span.contains(written.span) { written.span } else { span },
            ..written
        };
        for field in &parameter.fields {
            let name = field.name.unwrap_or_default();
            let value = self.field(object, name, &Type::Unknown);
            let value = if field.fields.is_empty() { value } else { self.as_aggregate(value) };
            let written = self.written(object, Term::Field(object.term, name)).map(part);
            if written.is_some() || value.is_typed || value.reference.is_some() {
                self.pass_argument(applied, field, &Use { value, span: written.map_or(span, |it| it.span) });
            }
        }
        let Declared::Quantity(quantity) = &parameter.ty else { return };
        if object.reference.is_none() && !quantity.mentions_index() {
            return self.pass_number(applied, quantity, argument);
        }
        for index in self.first_indexes() {
            if let Some(element) =
                self.written(object, Term::Element(object.term, index)).filter(|it| it.value.is_typed)
            {
                applied.scope.names.push((Some("index".into()), Use { value: Value::plain(index), span }));
                self.pass_number(applied, quantity, &part(element));
                applied.scope.names.pop();
            }
        }
    }

    fn pass_number(&mut self, applied: &mut Applied<'a>, quantity: &Quantity, argument: &Use) {
        let Known { model, signature, .. } = applied.known;
        let (form, facets) = self.quantity(quantity, &applied.scope);
        applied.given.get_or_insert_with(|| form.clone());
        if model.place.is_none() && quantity.unit.is_none() && self.is_lifted(argument.value.term, &form) {
            // A power of it has a power of the integer's own scale.
            if matches!(&signature.results[..], [Parameter { ty: Declared::Quantity(it), .. }] if it.unit.is_none())
            {
                applied.factor = self.variable(Facets::Scale);
            }
        } else if argument.value.is_typed {
            let kind = SiteKind::Modelled { function: applied.name };
            let site = self.site(kind, argument.span, [None, Some(argument.span)]);
            let form =
                if model.is_trusted { self.as_declared(form, facets, applied.scope.span) } else { form };
            // A quote is linear, so an argument at another scale only gives a result at that scale.
            let is_linear = facets == Facets::Both
                && model.place.is_none()
                && is_conversion(signature)
                && self.subjects.reading(applied.name).tags.has(sctype_lexicon::Tag::Quote);
            self.equate(&form, &argument.value.form, site).facets =
                if is_linear { Facets::Unit } else { facets };
            if is_linear {
                let usual = self.equate(&form, &argument.value.form, site);
                (usual.facets, usual.basis) = (Facets::Scale, Basis::Default);
                applied.factor = self.scale_of(&(&argument.value.form - &form));
            }
            if applied.name.to_lowercase().ends_with("transfer") {
                self.check_payment(argument, site);
            }
        } else if is_conversion(signature) && self.is_sample(argument.value.term) {
            // Conversions are linear, so `convertToAssets(1e18)` is a price.
            // A small one is a few of the smallest units.
            let is_dust = self
                .out
                .terms
                .as_small_integer(argument.value.term)
                .is_some_and(|it| (2..100_000).contains(&it));
            applied.factor = &(&argument.value.form - &form)
                + &self.variable(if is_dust { Facets::Both } else { Facets::Unit });
        }
    }

    /// Whether a number is an integer that was just brought to a library's fixed point, as by `fromUint`.
    /// It fits the library, even if that integer counts a token's smallest units.
    fn is_lifted(&self, number: TermId, scale: &Form) -> bool {
        let terms = &self.out.terms;
        let is_one = |term| {
            terms
                .as_constant(term)
                .and_then(power_of_ten)
                .is_some_and(|it| Symbols::power_of_ten(it) == *scale)
        };
        match terms[number] {
            Term::Binary(BinaryOp::Mul, a, b) => is_one(a) || is_one(b),
            Term::Binary(BinaryOp::Add | BinaryOp::Sub, a, b) if terms.is_small(number) => {
                self.is_lifted(a, scale) || self.is_lifted(b, scale)
            }
            _ => false,
        }
    }

    fn give_result(
        &mut self,
        applied: &Applied<'a>,
        result: &'a Parameter,
        summary: Option<&Parameter>,
        ty: &Type,
        term: TermId,
    ) -> Value {
        let Applied { known: Known { model, .. }, scope, factor, .. } = applied;
        match &result.ty {
            Declared::Unknown if !result.fields.is_empty() => {
                let object = self.unknown_of(ty, term);
                let object = self.as_aggregate(object);
                for field in
                    result.fields.iter().filter(|it| it.ty != Declared::Unknown || !it.fields.is_empty())
                {
                    let term = self.term(Term::Field(term, field.name.unwrap_or_default()));
                    let value = self.give_result(applied, field, None, &Type::Unknown, term);
                    self.remember(&object, term, Use { value, span: scope.span });
                }
                object
            }
            Declared::Unknown => self.unknown_of(ty, term),
            Declared::Formula(formula) => self.formula(formula, scope).value,
            Declared::Token { name, decimals } => Value::plain(self.declare_token(term, *name, decimals)),
            Declared::Quantity(quantity) if ty.is_aggregate() || quantity.mentions_index() => {
                let array = self.out.terms.fresh();
                self.entry
                    .arrays
                    .insert(array, TypedArray { quantity, scope: scope.clone(), factor: factor.clone() });
                self.unknown_of(&Type::Array(Type::UINT.into()), array)
            }
            Declared::Quantity(quantity) => {
                let basis = if model.place.is_some() { Basis::Declared } else { Basis::Standard };
                let kind = if model.is_trusted {
                    SiteKind::Signature
                } else {
                    SiteKind::Result { function: applied.name }
                };
                let mut site = self.site(kind, scope.span, [Some(scope.span), None]);
                if basis == Basis::Declared && !model.is_trusted {
                    site = *self.summaries.entry((result, self.frame.file)).or_insert(site);
                }
                let Some(Declared::Quantity(stated)) = summary.map(|summary| &summary.ty) else {
                    let value = self.result(quantity, scope, factor, term, (site, basis));
                    // A number that comes as `bytes32` gets its type back when it is cast.
                    if *ty == Type::FixedBytes {
                        self.entry.unknowns.insert((term, Facets::Both), value.form.clone());
                    }
                    return value;
                };
                let value = self.result(quantity, scope, factor, term, (site, Basis::Defining));
                let (form, facets) = self.quantity(stated, scope);
                let constraint = self.equate(&value.form, &form, site);
                (constraint.facets, constraint.basis) = (facets, Basis::Suggested);
                Value { meaning: stated.meaning, ..value }
            }
        }
    }

    /// The same type, by a constraint that shows it to come from sctype.toml.
    fn as_declared(&mut self, form: Form, facets: Facets, span: Span) -> Form {
        let (declared, site) = (self.variable(Facets::Both), self.site(SiteKind::Signature, span, [None; 2]));
        let constraint = self.equate(&declared, &form, site);
        (constraint.facets, constraint.basis) = (facets, Basis::Declared);
        declared
    }

    /// A standard that converts one token into another says that they differ.
    fn separate(&mut self, from: &Form, results: &[Parameter], scope: &Scope) {
        let mut scope = scope.clone();
        scope.names.push((Some("index".into()), Use { value: Value::plain(Terms::ONE), span: scope.span }));
        for result in results {
            let Declared::Quantity(quantity) = &result.ty else { continue };
            let to = self.quantity(quantity, &scope).0;
            let token = |form: &Form| {
                form.symbols().find_map(|symbol| {
                    if let Atom::Token(term) = self.out.symbols.as_atom(symbol)? { Some(term) } else { None }
                })
            };
            let pair = token(from).zip(token(&to));
            pair.into_iter()
                .for_each(|pair| self.expect_vault_nouns(pair.into(), &scope.receiver, scope.span));
            self.out
                .tokens
                .separated
                .extend(pair.filter(|pair| pair.0 != Terms::NATIVE && pair.1 != Terms::NATIVE));
        }
    }

    /// A base whose source is absent calls the contract's hooks, and converts between a vault's shares and
    /// its asset, unseen.
    pub(super) fn assume_absent_bases(&mut self, contract: ContractId) {
        let program = self.program;
        for &id in program.linearisation(contract).flat_map(|base| &program[base].functions) {
            if self.hook(contract, id).is_some() && program.dispatch(contract, id, None) == id {
                self.agenda.add(Some(contract), id);
            }
        }
        if program[contract].missing_bases.iter().any(|base| base.contains("ERC4626")) {
            let amount = [Use { value: Value::default(), span: Span::default() }];
            self.call_absent(Invocation {
                name: "convertToAssets".into(),
                arguments: &amount,
                types: &[],
                results: &[],
                span: Span::default(),
            });
        }
    }

    /// Whether a literal is a real amount, and not a marker for nothing or for everything.
    pub(super) fn is_sample(&self, literal: TermId) -> bool {
        !self.is_limit(literal) && self.out.terms.as_small_integer(literal).is_none_or(|value| value > 0)
    }

    /// The signature of an internal function that overrides one of an absent base.
    fn hook(&mut self, contract: ContractId, id: FunctionId) -> Option<Known<'a>> {
        let (function, bases) = (&self.program[id], &self.program[contract].missing_bases);
        if function.ast.visibility != Visibility::Internal {
            return None;
        }
        let (name, types, results) = (function.ast.name, &function.parameters[..], &function.results[..]);
        let arguments = vec![Use { value: Value::default(), span: Span::default() }; types.len()];
        let call = Invocation { name, arguments: &arguments, types, results, span: function.ast.span };
        let mut inherited =
            bases.iter().filter_map(|&base| self.known_for(Owner::Interface(Type::Missing(base)), call));
        inherited.find(|known| known.model.is_base)
    }

    fn result(
        &mut self,
        quantity: &Quantity,
        scope: &Scope,
        factor: &Form,
        term: TermId,
        origin: (SiteId, Basis),
    ) -> Value {
        let (declared, facets) = self.quantity(quantity, scope);
        let form = self.variable(Facets::Both);
        let constraint = self.equate(&form, &(&declared + factor), origin.0);
        (constraint.facets, constraint.basis) = (facets, origin.1);
        Value { meaning: quantity.meaning, ..Value::typed(term, form) }
    }

    pub(super) fn typed_element(&mut self, array: TermId, index: TermId, term: TermId) -> Option<Value> {
        let TypedArray { quantity, mut scope, factor } = self.entry.arrays.get(&array)?.clone();
        scope.names.push((Some("index".into()), Use { value: Value::plain(index), span: scope.span }));
        let site = self.site(SiteKind::Promise, Span::default(), [None; 2]);
        Some(self.result(quantity, &scope, &factor, term, (site, Basis::Standard)))
    }

    /// Holds the current entry function to what is declared of it and to the standard it implements.
    pub(super) fn keep_promises(&mut self, id: FunctionId, results: &[Use]) {
        let function = &self.program[id];
        self.declare_results(id, results.to_vec());
        self.keep_library_formula(id, results);
        let Some(contract) = self.frame.context.contract else { return };
        self.keep_absent_interface(contract, id, results);
        let known = match function.ast.visibility >= Visibility::Public {
            true => self.known(Owner::Implementation(contract), function.ast.name, function.parameters.len()),
            // A rebasing token's hook may take either of its units.
            false => self.hook(contract, id).filter(|_| self.ledger_unit().is_none()),
        };
        if let Some(known) = known {
            self.hold_to(known, &self.own_arguments(id), results, function.ast.span);
        }
    }

    /// What sctype.toml says of a base whose source is absent holds for each heir's override.
    fn keep_absent_interface(&mut self, contract: ContractId, id: FunctionId, results: &[Use]) {
        let (function, bases) = (&self.program[id], &self.program[contract].missing_bases);
        if bases.is_empty() || self.annotations.declarations.models.is_empty() {
            return;
        }
        let (name, span, arguments) = (function.ast.name, function.ast.span, self.own_arguments(id));
        let types = &function.parameters;
        let call = Invocation { name, arguments: &arguments, types, results: &function.results, span };
        let program = self.program;
        let interfaces =
            program.linearisation(contract).filter(|&it| program[it].ast.kind == ContractKind::Interface);
        let bases = bases.iter().map(|&base| Type::Missing(base)).chain(interfaces.map(Type::Contract));
        let mut inherited = bases.filter_map(|base| self.known_for(Owner::Interface(base), call));
        let Some(Known { signature, declaration, .. }) = inherited.find(|it| it.model.is_trusted) else {
            return;
        };
        let scope = scope_of(&signature.parameters, &arguments, Receiver::own(self.frame.context), span);
        let (scope, first) = (Scope { is_binding: true, ..scope }, self.out.list.len());
        let parameters = signature.parameters.iter().zip(&arguments).map(|pair| (pair, SiteKind::Promise));
        let results = signature.results.iter().zip(results).map(|pair| (pair, SiteKind::Fulfilment));
        for ((declared, actual), kind) in parameters.chain(results) {
            if let (Declared::Quantity(quantity), true) = (&declared.ty, actual.value.is_typed) {
                let (form, facets) = self.quantity(quantity, &scope);
                let form = self.as_declared(form, facets, span);
                let site = self.site(kind, actual.span, [None, Some(actual.span)]);
                self.equate(&form, &actual.value.form, site);
            }
        }
        self.credit_since(first, declaration);
    }

    pub(super) fn own_arguments(&self, id: FunctionId) -> Vec<Use> {
        let parameters = self.program[id].ast.parameters.iter().zip(&self.frame.values);
        parameters.map(|(parameter, value)| Use { value: value.clone(), span: parameter.span }).collect()
    }

    /// Callers get a library's model in place of its body, so an edited copy must still fit that.
    fn keep_library_formula(&mut self, id: FunctionId, results: &[Use]) {
        let (function, arguments) = (&self.program[id], self.own_arguments(id));
        let call = Invocation {
            name: function.ast.name,
            arguments: &arguments,
            types: &function.parameters,
            results: &function.results,
            span: function.ast.span,
        };
        for (modelled, actual) in self.call_library(id, call).unwrap_or_default().iter().zip(results) {
            if modelled.is_typed && actual.value.is_typed {
                let site = self.site(SiteKind::LibraryResult, actual.span, [None, Some(actual.span)]);
                self.equate(&modelled.form, &actual.value.form, site).facets = Facets::Scale;
            }
        }
    }

    /// Public state variables implement a standard too, as `totalSupply` often does.
    pub(super) fn keep_getter_promises(&mut self, contract: ContractId) {
        let program = self.program;
        let bases = program.linearisation(contract);
        for &id in bases.flat_map(|base| &program[base].variables).filter(|&&id| program[id].ast.is_public) {
            let variable = &program[id];
            let arity = std::iter::successors(variable.ty.element(), |ty| ty.element()).count();
            let Some(known) = self.known(Owner::Implementation(contract), variable.name, arity) else {
                continue;
            };
            self.frame.file = variable.home.file;
            let span = variable.ast.span;
            let arguments: Vec<_> =
                (0..arity).map(|_| Use { value: Value::plain(self.out.terms.fresh()), span }).collect();
            let call =
                Invocation { name: variable.name, arguments: &arguments, types: &[], results: &[], span };
            let results = self.call_member(Member::Getter(id), self.frame.context, call).unwrap_or_default();
            self.hold_to(
                known,
                &arguments,
                &results.into_iter().map(|value| Use { value, span }).collect::<Vec<_>>(),
                span,
            );
        }
    }

    fn hold_to(&mut self, known: Known, arguments: &[Use], results: &[Use], span: Span) {
        let Known { model, signature, .. } = known;
        // A summary in a type file describes a callee for its callers; it need not fit every namesake.
        if model.place.is_some() {
            return;
        }
        let scope = scope_of(&signature.parameters, arguments, Receiver::own(self.frame.context), span);
        let parameters = signature.parameters.iter().zip(arguments).map(|pair| (pair, SiteKind::Promise));
        for ((declared, actual), kind) in
            parameters.chain(signature.results.iter().zip(results).map(|pair| (pair, SiteKind::Fulfilment)))
        {
            if let (Declared::Quantity(quantity), true) = (&declared.ty, actual.value.is_typed) {
                let (form, facets) = self.quantity(quantity, &scope);
                let site = self.site(kind, actual.span, [None, Some(actual.span)]);
                let constraint = self.equate(&form, &actual.value.form, site);
                (constraint.facets, constraint.basis) = (facets, Basis::Standard);
            }
        }
    }
}

fn scope_of(parameters: &[Parameter], arguments: &[Use], receiver: Receiver, span: Span) -> Scope {
    let name = |index: usize| parameters.get(index).and_then(|parameter| parameter.name);
    let names =
        arguments.iter().enumerate().map(|(index, argument)| (name(index), argument.clone())).collect();
    Scope::new(receiver, names, span)
}

fn quantities(slots: &[Parameter]) -> usize {
    slots.iter().flat_map(Parameter::parts).filter(|part| matches!(part.ty, Declared::Quantity(_))).count()
}

fn is_conversion(signature: &Signature) -> bool {
    quantities(&signature.parameters) == 1 && quantities(&signature.results) == 1
}
