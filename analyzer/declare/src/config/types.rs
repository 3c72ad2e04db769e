//! `[types]` and `[functions]`. Every name in a type must stand for something, so that a slip of the
//! pen never becomes a new unit.

use sctype_syntax::ast::{self, ContractKind, Name};

use super::{
    document::{Entry, Read, Reader},
    keys::Key,
    units::BUILT_IN,
};
use crate::{
    Builtin, Formula, Model, ModelKind, NotationError, Quantity, Scale, Signature, Type,
    index::{Content, Scope, holds_words, locals, type_name, words},
    nearest::hint,
    parse_quantity, parse_signature, parse_type,
    target::{Owner, Target},
};

impl<'a> Reader<'a> {
    /// `"Pool.balances[token][user]" = "{token}"`
    pub(super) fn variable(&mut self, entry: &Entry) -> Read {
        let (key, path) = (Key::parse(&entry.key)?, entry.key.as_str());
        if let Some(signature) = self.absent_signature(path, entry.text()?).filter(|_| !path.contains('[')) {
            let owner = Name::from(path.split('.').next().unwrap_or_default());
            let read = signature.and_then(|signature| self.signature_of(owner, &signature, entry));
            // It may be meant for a source that this run did not read, in whose names it is.
            if read.is_ok() || !self.is_unread(owner) {
                return read;
            }
        }
        let targets = self.keyed_targets(&key)?;
        let ty = variable_type(entry.text()?)?;
        // Another package may have what this one lacks, and reports on it.
        if targets.is_empty() && !self.config.is_shared {
            self.register(&entry.key, entry);
        }
        for target in targets {
            self.annotate(target, path, ty.clone(), entry.text()?, entry)?;
        }
        self.out.count += 1;
        Ok(())
    }

    /// What `IOracle.price = "D18{USD/argument0}"` says, where the source of that interface is absent.
    fn absent_signature(&self, path: &str, ty: &str) -> Option<Read<String>> {
        let (owner, rest) = path.split_once('.')?;
        let (function, result) = rest.split_once('.').unwrap_or((rest, "return"));
        let position = result.strip_prefix("return")?;
        let position = if position.is_empty() { 0 } else { position.parse::<u8>().ok()? };
        let is_heir = |scope: &Scope| {
            let scopes = self.index.lineage(scope.name).scopes.into_iter();
            let mut bases = scopes.flat_map(|it| it.contract).flat_map(|contract| &contract.bases);
            bases.any(|base| base.name.last().is_some_and(|&name| name == owner))
        };
        // A library's constant is read like a function without parameters.
        let is_constant = !rest.contains(|it: char| it.is_ascii_lowercase());
        let is_called = |scope: &Scope| {
            scope.file.text.contains(&format!(".{function}("))
                || is_constant && scope.file.text.contains(path)
                || scope.function_names().any(|name| name == function) && is_heir(scope)
        };
        // The function may also come from a base of the interface.
        let lineage = self.index.lineage(owner.into());
        let is_inherited = !lineage.complete
            && lineage.scopes.first().is_some_and(|it| it.is_interface())
            && lineage.scopes.iter().flat_map(|it| it.members()).all(|name| name != function);
        let is_absent = is_inherited
            || self.index.scopes.iter().all(|scope| scope.name != owner) && self.index.mentions(owner.into());
        if !is_absent
            || self.targets(path).is_ok_and(|found| !found.is_empty())
            || !self.index.scopes.iter().any(is_called)
        {
            return None;
        }
        let used = words(ty).filter_map(|word| word.strip_prefix("argument")?.parse::<u8>().ok()).max();
        let parameters: String =
            used.into_iter().flat_map(|last| 0..=last).map(|at| format!("argument{at}, ")).collect();
        Some(
            variable_type(ty)
                .map(|_| format!("{function}({parameters}..) -> ({}{ty})", "_, ".repeat(position.into()))),
        )
    }

    fn annotate(&mut self, target: Target<'a>, path: &str, mut ty: Type, text: &str, entry: &Entry) -> Read {
        let neighbours = target.neighbours(self.index);
        let mut names = Vec::from_iter(target.names.iter().flatten().copied());
        names.extend(neighbours.iter().filter_map(|variable| variable.name));
        let is_number = |name: Name| {
            let is_key = !matches!(target.owner, Owner::Function(_)) && target.names.contains(&Some(name));
            let named = neighbours.iter().find(|variable| variable.name == Some(name) && !is_key);
            named.is_some_and(|variable| self.index.content(&variable.ty) == Content::Number)
        };
        let is_unit = |name: Name| name == "USD" || self.out.units.iter().any(|unit| unit.name == name);
        let has_digits = matches!(&ty, Type::Quantity(it) if matches!(it.scale, Scale::Whole(_)));
        let is_blank = matches!(&ty, Type::Quantity(it) if it.unit.is_none() && it.scale == Scale::Unknown);
        let (unit, is_scale) = match &mut ty {
            Type::Quantity(quantity) => {
                self.drop_periods(quantity, &names);
                for (factor, _) in quantity.unit.iter_mut().flatten() {
                    if let Formula::Name(name) = *factor
                        && is_unit(name)
                        && is_number(name)
                    {
                        *factor = Formula::Unit(name);
                    }
                }
                quantity.formulas().for_each(|formula| self.call_getters(formula, &names, target.contract()));
                quantity
                    .formulas()
                    .try_for_each(|formula| refuse_locals(formula, &names, &target, is_unit))?;
                quantity.formulas().try_for_each(|formula| self.check_names(formula, &names))?;
                let is_scale = quantity.unit.is_none() && matches!(quantity.scale, Scale::Whole(_));
                (quantity.unit.as_deref().unwrap_or_default(), is_scale)
            }
            Type::Formula(digits) => {
                self.call_getters(digits, &names, target.contract());
                self.check_names(digits, &names).map(|()| (&[][..], false))?
            }
            _ => return Ok(()),
        };
        for (factor, _) in unit {
            if let Formula::Name(name) = *factor
                && is_number(name)
            {
                return Err(format!(
                    "`{name}` is a number; a unit is made of addresses and named units, as in `units = [\"{name}\"]`"
                ));
            }
        }
        // A feed may answer with a sum of money, such as a fund's worth.
        let is_currency = |name: Name| {
            ["USD", "native"].contains(&&*name)
                || self.out.units.iter().any(|it| it.name == name && !it.is_token)
        };
        let is_sum = has_digits
            && matches!(unit, [(Formula::Name(name) | Formula::Unit(name), _)] if is_currency(*name));
        match target.ty.map(|ty| self.index.content(ty)) {
            Some(Content::Other) if !target.ty.is_some_and(holds_words) => {
                return Err(format!("`{path}` holds no number; a type is for an integer or a `bytes32`"));
            }
            Some(Content::Address) if unit.len() < 2 && !is_scale && !is_sum && !is_blank => {
                return Err(format!(
                    "`{path}` is an address: give a feed a type such as `D8{{USD/asset}}` or `D8{{USD}}`, or name a token in `[tokens]`. `D6` gives the decimals of either"
                ));
            }
            _ => {}
        }
        let subject = (target.scope.file_id, target.subject, target.heir, &target.fields);
        let mut typed = self.out.annotations.iter().filter(|own| !matches!(own.ty, Type::Token { .. }));
        let earlier = typed.find(|own| (own.file, own.subject, own.heir, &own.fields) == subject);
        if let Some(sctype_findings::Place::Line { line, .. }) = earlier.map(|earlier| &earlier.place) {
            return Err(format!("`{path}` is already declared on line {line}"));
        }
        let declaration = self.register(&entry.key, entry);
        self.out.annotations.push(target.annotation(ty, text, self.place(entry.offset), declaration));
        Ok(())
    }

    /// A count of days is a pure number, since it is `1 days` that carries the seconds.
    fn drop_periods(&self, quantity: &mut Quantity, names: &[Name]) {
        let is_period = |name: &Name| {
            ["minutes", "hours", "days", "weeks", "years"].contains(&name.as_str())
                && !names.contains(name)
                && self.out.units.iter().all(|unit| unit.name != *name)
        };
        if let Some(unit) = &mut quantity.unit {
            unit.retain(|factor| !matches!(&factor.0, Formula::Name(name) if is_period(name)));
        }
    }

    /// `{asset}` is short for `{asset()}` where only a getter has that name.
    fn call_getters(&self, formula: &mut Formula, names: &[Name], contract: Name) {
        formula.walk(&mut |part| {
            let Formula::Name(name) = *part else { return };
            if names.contains(&name) || BUILT_IN.contains(&&*name) || self.out.units.iter().any(|it| it.name == name) {
                return;
            }
            let lineage = self.index.lineage(contract);
            let gives_address = |it: &ast::Function| {
                it.parameters.is_empty()
                    && matches!(&it.results[..], [only] if matches!(self.index.content(&only.ty), Content::Address | Content::Unread))
            };
            let mut functions = lineage.scopes.iter().flat_map(|scope| &scope.items.functions);
            if functions.any(|it| it.name == name && gives_address(it)) || !lineage.complete && name == "asset" {
                *part = Formula::Member(Box::new(Formula::Name("this".into())), name, Vec::new());
            }
        });
    }

    fn check_names(&self, formula: &mut Formula, names: &[Name]) -> Read {
        let units = self.out.units.iter().map(|unit| unit.name);
        let known = || {
            names
                .iter()
                .copied()
                .chain(units.clone())
                .chain(BUILT_IN.map(Name::from))
                .chain(["this", "index"].map(Name::from))
        };
        let is_getter = |name| {
            is_standard_getter(name)
                || self.out.units.iter().flat_map(|it| &it.getters).any(|it| it[1] == name)
        };
        let mut result = Ok(());
        formula.walk(&mut |part| match *part {
            Formula::Name(name) if !known().any(|known| known == name) => {
                let advice = self.advice_on(name).unwrap_or_else(|| hint(name, known()));
                result = Err(format!("`{name}` is not a variable here, nor in `tokens` or `units`{advice}"));
            }
            Formula::Member(_, name, _) if !is_getter(name) && !self.index.mentions(name) => {
                let members = self.index.scopes.iter().flat_map(|scope| scope.members());
                result = Err(format!("nothing in the sources is called `{name}`{}", hint(name, members)));
            }
            _ => {}
        });
        result
    }

    /// How to write a unit that is out of scope: a span of time, or a token that is held elsewhere.
    fn advice_on(&self, name: Name) -> Option<String> {
        match name.trim_end_matches('s') {
            "millisecond" | "m" => return Some("; milliseconds are `D3{seconds}`".into()),
            "second" | "minute" | "hour" | "day" | "week" | "year" | "time" | "timestamp" => {
                return Some(
                    "; times are `{seconds}`, `{minutes}`, `{hours}`, `{days}`, `{weeks}` or `{years}`"
                        .into(),
                );
            }
            "expo" => {
                return Some("; Pyth's `Price` already has the scale of its exponent, so write `D?`".into());
            }
            "ETH" | "eth" | "ether" | "wei" => return Some("; ether is `native`".into()),
            _ => {}
        }
        let holds =
            |it: &ast::Variable| it.name == Some(name) && self.index.content(&it.ty) == Content::Address;
        let owner = self.index.scopes.iter().find_map(|scope| {
            let in_struct = scope.items.structs.iter().find(|own| own.fields.iter().any(holds));
            scope.items.variables.iter().any(holds).then_some(scope.name).or(in_struct.map(|own| own.name))
        })?;
        Some(format!(
            "; to use it everywhere, put `{name} = {{ at = [\"{owner}.{name}\"] }}` under `[tokens]`"
        ))
    }

    /// `IOracle = ["price(token) -> D18{USD/token}"]`
    pub(super) fn signature(&mut self, entry: &Entry) -> Read {
        self.signature_of(Name::from(&entry.key), entry.text()?, entry)
    }

    fn signature_of(&mut self, owner: Name, text: &str, entry: &Entry) -> Read {
        let form = "a signature reads `quote(token, amount: {token}) -> D18{USD}`";
        let mut signature = parse_signature(text).map_err(|error| malformed(text, error, form))?;
        let names: Vec<_> =
            signature.parameters.iter().chain(&signature.results).map(|own| own.name).collect();
        for slot in signature.parameters.iter_mut().chain(&mut signature.results) {
            // `fee` and `D18` are types, unless a parameter has that name.
            if let Type::Formula(Formula::Name(word)) = slot.ty
                && !names.contains(&Some(word))
                && let Ok(quantity) = parse_quantity(&word)
            {
                slot.ty = Type::Quantity(quantity);
            }
        }
        if signature.parameters.iter().any(|parameter| matches!(parameter.ty, Type::Formula(_))) {
            return Err(format!("in `{text}`, a parameter's type needs braces, as in `amount: {{token}}`"));
        }
        let slots = || signature.parameters.iter().chain(&signature.results);
        let count = slots().flat_map(|slot| slot.parts()).filter(|own| own.ty != Type::Unknown).count();
        let has_struct = slots().any(|slot| !slot.fields.is_empty());
        let is_formula = signature.results.iter().any(|result| matches!(result.ty, Type::Formula(_)));
        let functions = self.functions(owner, &signature)?;
        let entry = &if entry.key.contains('.') {
            entry.clone()
        } else {
            entry.with_key(format!("{owner}.{}", signature.name))
        };
        if functions.is_empty() || is_formula || has_struct {
            self.add_model(owner, signature, &names, entry)?;
        } else {
            functions.into_iter().try_for_each(|(scope, function)| {
                self.annotate_function(owner, scope, function, &signature, entry)
            })?;
        }
        self.out.count += count;
        Ok(())
    }

    /// The functions in the sources that a signature is for. There are none if their source was not read.
    fn functions(&self, owner: Name, signature: &Signature) -> Read<Vec<(&'a Scope<'a>, &'a ast::Function)>> {
        let (name, lineage) = (signature.name, self.index.lineage(owner));
        let count = signature.parameters.len();
        let fits = |arity| arity == count || signature.open_ended && arity > count;
        let all = lineage
            .scopes
            .iter()
            .flat_map(|&scope| scope.items.functions.iter().map(move |own| (scope, own)));
        let named: Vec<_> = all.filter(|own| own.1.name == name).collect();
        let mut found: Vec<_> = named.iter().copied().filter(|own| fits(own.1.parameters.len())).collect();
        if let Some(nearest) = found.first().map(|own| own.0.name) {
            found.retain(|own| own.0.name == nearest);
            return Ok(found);
        }
        if let Some((_, function)) = named.first() {
            return Err(format!("`{name}` takes {} parameters, not {count}", function.parameters.len()));
        }
        if lineage.scopes.is_empty() && !self.index.mentions(owner) {
            return self.contract(owner).map(|_| Vec::new());
        }
        let members = || lineage.scopes.iter().flat_map(|scope| scope.members());
        if members().any(|member| member == name) {
            return Err(format!("`{owner}.{name}` is a state variable; declare it in `[types]`"));
        }
        match !lineage.complete && self.index.mentions(name) {
            true => Ok(Vec::new()),
            false => Err(format!("`{owner}` has no function `{name}`{}", hint(name, members()))),
        }
    }

    fn annotate_function(
        &mut self,
        owner: Name,
        scope: &'a Scope<'a>,
        function: &'a ast::Function,
        signature: &Signature,
        entry: &Entry,
    ) -> Read {
        if signature.results.len() > function.results.len() {
            return Err(format!(
                "`{}` has {} results, not {}",
                function.name,
                function.results.len(),
                signature.results.len()
            ));
        }
        let parameters = signature.parameters.iter().zip(&function.parameters).zip(0..);
        let slots = parameters
            .chain(signature.results.iter().zip(&function.results).zip(function.parameters.len()..));
        for ((slot, variable), _) in slots.clone() {
            let Type::Quantity(quantity) = &slot.ty else { continue };
            let mut target = Target::variable(scope, Owner::Function(function), variable).seen_from(owner);
            for ((slot, _), position) in slots.clone() {
                target.names[position] = slot.name.or(target.names[position]);
            }
            self.annotate(
                target,
                slot.name.unwrap_or(function.name).as_str(),
                Type::Quantity(quantity.clone()),
                &slot.text,
                entry,
            )?;
        }
        Ok(())
    }

    fn add_model(
        &mut self,
        owner: Name,
        mut signature: Signature,
        names: &[Option<Name>],
        entry: &Entry,
    ) -> Read {
        let names = Vec::from_iter(names.iter().flatten().copied());
        let mut slots = Vec::from_iter(signature.parameters.iter_mut().chain(&mut signature.results));
        while let Some(slot) = slots.pop() {
            slots.extend(&mut slot.fields);
            match &mut slot.ty {
                Type::Quantity(quantity) => {
                    self.drop_periods(quantity, &names);
                    quantity.formulas().try_for_each(|formula| self.check_names(formula, &names))?
                }
                Type::Formula(formula) => self.check_names(formula, &names)?,
                Type::Unknown | Type::Token { .. } => {}
            }
        }
        let contracts = self.index.lineage(owner).scopes;
        let kinds: &[_] =
            match contracts.first().and_then(|scope| scope.contract).map(|contract| contract.kind) {
                Some(ContractKind::Library) => &[ModelKind::Library],
                Some(_) => &[ModelKind::Interface],
                None => &[ModelKind::Interface, ModelKind::Library],
            };
        let (place, declaration) = (self.place(entry.offset), Some(self.register(&entry.key, entry)));
        self.out.models.extend(kinds.iter().map(|&kind| Model {
            title: owner.to_string(),
            kind,
            names: vec![owner.to_string()],
            signatures: vec![signature.clone()],
            is_trusted: true,
            place: Some(place.clone()),
            declaration,
            ..Model::default()
        }));
        Ok(())
    }
}

/// A caller is held to the type of a parameter or a result, and does not see the function's locals.
fn refuse_locals(
    formula: &mut Formula,
    names: &[Name],
    target: &Target,
    is_unit: impl Fn(Name) -> bool,
) -> Read {
    let Owner::Function(function) = target.owner else { return Ok(()) };
    let mut result = Ok(());
    formula.walk(&mut |part| {
        let (owner, field) = match &*part {
            Formula::Member(owner, field, _) => (&**owner, Some(*field)),
            own => (own, None),
        };
        let &Formula::Name(name) = owner else { return };
        let is_hidden = !names.contains(&name) && !is_unit(name) && !BUILT_IN.contains(&&*name) && result.is_ok();
        let Some(local) = locals(function).into_iter().find(|it| it.name == Some(name) && is_hidden) else { return };
        let token = match (field, type_name(&local.ty).filter(|_| local.has_location)) {
            (Some(field), Some(ty)) => format!("{ty}.{field}"),
            _ => format!("{}.{}.{name}", target.contract(), function.name),
        };
        result = Err(format!(
            "`{name}` is a local, which the type of a parameter or a result cannot name; declare a local instead, or name the token under `[tokens]`, as in `T = {{ at = [\"{token}\"] }}`"
        ));
    });
    result
}

/// Getters that a base whose source is absent may bring.
pub(super) fn is_standard_getter(name: Name) -> bool {
    matches!(name.as_str(), "asset" | "decimals" | "token0" | "token1" | "underlying")
}

fn variable_type(text: &str) -> Read<Type> {
    const POWER: &str = "a power of ten is a scale: `D{18 - decimals(token)}{1}` for a multiplier, `D{decimals(a)}{a/b}` for a price";
    match parse_type(text) {
        Ok(digits @ Type::Formula(Formula::Builtin(Builtin::Decimals, _))) => Ok(digits),
        _ => parse_quantity(text).map(Type::Quantity).map_err(|error| {
            let form = match text.split_once('{') {
                _ if text.replace(' ', "").starts_with("10^") => POWER,
                None if text.replace(' ', "").starts_with("10**") => POWER,
                Some((_, unit)) if unit.contains('?') => "`?` stands for a whole unit, as in `D18{?}`; for a part of one, make up a name in `units`",
                _ => "a type reads `{asset}`, `D18{USD/asset}`, `D{decimals(a)}{a/b}` or `BPS{1} fee_rate`",
            };
            malformed(text, error, form)
        }),
    }
}

fn malformed(text: &str, error: NotationError, form: &str) -> String {
    format!("in `{text}`, {error}; {form}")
}
