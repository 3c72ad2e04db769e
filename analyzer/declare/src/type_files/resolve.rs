//! Merges the lines of all type files into declarations.

use std::collections::{BTreeMap, BTreeSet};

use sctype_findings::Place;
use sctype_syntax::ast::Name;

use super::{
    TypeFile,
    fields::{Facts, Read},
    lookup::{Key, Lookup},
    record::{self, Record, VariablePath},
    tokens,
};
use crate::index::{Index, is_collection, type_name};
use crate::problem::problem;
use crate::{Declarations, Formula, Model, ModelKind, Parameter, Scale, Signature, Type, Variable};

pub(super) fn resolve(files: &[TypeFile], index: &Index) -> Declarations {
    let lookups: Vec<_> = files.iter().map(|file| Lookup::new(index, file.contract)).collect();
    let mut lines = Vec::new();
    for (file, lookup) in files.iter().zip(&lookups) {
        lines.extend(
            file.source.lines().map(|(place, line)| (lookup, place, record::read(&line, file.dialect))),
        );
    }
    // A `[tref]` overrides a `[t]`, and a `[sef]` may use a label that a later `[t]` gives.
    lines.sort_by_key(|line| matches!(line.2, Ok(Record::Elements { .. } | Record::Summary { .. })));

    let mut merged = Merged::default();
    for (lookup, place, record) in lines {
        if let Err(message) = record.and_then(|record| merged.add(record, &place, lookup, index)) {
            merged.declarations.problems.push(problem(place, message));
        }
    }
    merged.finish()
}

#[derive(Default)]
struct Merged {
    declarations: Declarations,
    variables: BTreeMap<Key, (Facts, Place)>,
    /// By calling contract, receiver and function.
    summaries: BTreeMap<(Name, Name, Name), (Vec<Facts>, Place)>,
    labels: BTreeMap<Name, Labelled>,
    /// The old dialect's numbered tokens, each with the state variable that holds its address.
    numbered: BTreeMap<Name, Name>,
}

/// The variable that carries a label of the old dialect.
#[derive(Clone, Copy)]
struct Labelled {
    key: Key,
    ty: Option<Name>,
}

impl Merged {
    fn add(&mut self, record: Record, place: &Place, lookup: &Lookup, index: &Index) -> Read<()> {
        match record {
            Record::Contract(name) => return lookup.contract(name),
            Record::Function(name) => return lookup.function(name),
            Record::Unused => return Ok(()),
            Record::Alias { used, real } => {
                lookup.contract(real)?;
                let interfaces: BTreeSet<_> = index.words_called(used).collect();
                if interfaces.is_empty() {
                    lookup.contract(used)?;
                }
                let declaration = self.declarations.register.enter(place, &used);
                self.declarations
                    .implementations
                    .extend(interfaces.into_iter().map(|used| (used, real, declaration)));
            }
            Record::Variable { path, facts, label } => {
                self.add_variable(path, facts, label, place, lookup)?
            }
            Record::Elements { name, facts } => {
                lookup.collections(name)?.into_iter().for_each(|key| self.declare(key, facts.clone(), place));
            }
            Record::Summary { receiver, by_label, function, results } => {
                let receiver = if by_label {
                    self.follow_label(receiver, function, &results, lookup)
                } else {
                    Some(receiver)
                };
                if let Some(receiver) = receiver {
                    lookup.member(receiver, function)?;
                    self.add_summary((lookup.contract, receiver, function), results, place);
                }
            }
        }
        self.declarations.count += 1;
        Ok(())
    }

    fn add_variable(
        &mut self,
        path: VariablePath,
        facts: Facts,
        label: Option<Name>,
        place: &Place,
        lookup: &Lookup,
    ) -> Read<()> {
        let is_new_token = matches!(facts.ty, Type::Token { name: None, .. }) && path.field.is_none();
        let found = match lookup.variable(path) {
            // `[ta], global, X` may name a token that no variable holds.
            Err(_) if is_new_token && path.function.is_none() => vec![(lookup.own(path), None)],
            found => found?,
        };
        for (key, variable) in found {
            let mut facts = facts.clone();
            // Other lines know a state variable's token by its name. A collection holds many tokens.
            if is_new_token
                && key.function.is_none()
                && !variable.is_some_and(is_collection)
                && let Type::Token { name, .. } = &mut facts.ty
            {
                *name = Some(key.name);
            }
            self.declare(key, facts, place);
            if let Some(label) = label {
                let ty = variable.and_then(|variable| type_name(&variable.ty));
                self.labels.entry(label).or_insert(Labelled { key, ty });
            }
        }
        Ok(())
    }

    fn declare(&mut self, key: Key, facts: Facts, place: &Place) {
        let known = self.variables.entry(key).or_insert_with(|| (Facts::default(), place.clone()));
        if facts.ty != Type::Unknown || known.0.ty == Type::Unknown && facts.meaning.is_some() {
            known.1 = place.clone();
        }
        known.0.update(facts);
    }

    /// The type that a `[sef]` line is for, if it is for a whole type.
    fn follow_label(
        &mut self,
        label: Name,
        function: Name,
        results: &[Facts],
        lookup: &Lookup,
    ) -> Option<Name> {
        let implied =
            || lookup.labelled(label).map(|(key, variable)| Labelled { key, ty: type_name(&variable.ty) });
        let Some(Labelled { key, ty }) = self.labels.get(&label).copied().or_else(implied) else {
            return Some(label);
        };
        if function == "balanceOf"
            && key.function.is_none()
            && let Some(token) = results.first().and_then(|result| tokens::numbered(&result.ty))
        {
            self.numbered.entry(token).or_insert(key.name);
            return None;
        }
        // A signature cannot tell two labelled receivers of one type apart.
        ty.filter(|_| self.labels.iter().all(|(&name, other)| name == label || other.ty != ty))
    }

    fn add_summary(&mut self, call: (Name, Name, Name), results: Vec<Facts>, place: &Place) {
        let known = &mut self.summaries.entry(call).or_insert((Vec::new(), place.clone())).0;
        known.resize(known.len().max(results.len()), Facts::default());
        known.iter_mut().zip(results).for_each(|(known, result)| known.update(result));
    }

    fn finish(mut self) -> Declarations {
        self.share_meanings();
        let mut declarations = self.declarations;
        for (Key { contract, function, name, field }, (facts, place)) in self.variables {
            let parts = [Some(contract), function, Some(name), field];
            let path = Vec::from_iter(parts.iter().flatten().map(Name::as_str)).join(".");
            declarations.variables.push(Variable {
                declaration: declarations.register.enter(&place, &path),
                contract,
                function,
                name,
                field,
                ty: facts.into_type(),
                place,
            });
        }
        for ((caller, receiver, function), (results, place)) in self.summaries {
            let results: Vec<_> = results.into_iter().map(Facts::into_type).collect();
            if !results.iter().all(|result| says_nothing(function, result)) {
                let declaration =
                    Some(declarations.register.enter(&place, &format!("{receiver}.{function}")));
                let model = |kind| Model {
                    declaration,
                    caller: Some(caller),
                    ..summary_model(kind, receiver, function, &results, &place)
                };
                declarations.models.extend([ModelKind::Interface, ModelKind::Library].map(model));
            }
        }
        tokens::link(&mut declarations, &self.numbered);
        let nameless = Type::Token { name: None, decimals: Scale::Unknown };
        declarations.variables.retain(|variable| variable.ty != Type::Unknown && variable.ty != nameless);
        declarations
    }

    /// A declared variable with no financial type of its own takes that of its namesakes, if they agree.
    fn share_meanings(&mut self) {
        let mut by_name: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (key, (facts, _)) in &self.variables {
            by_name.entry((key.name, key.field)).or_default().extend(facts.meaning);
        }
        for (key, (facts, _)) in &mut self.variables {
            let meanings = &by_name[&(key.name, key.field)];
            if meanings.len() == 1 && !matches!(facts.ty, Type::Formula(Formula::Number(_))) {
                facts.meaning = meanings.first().copied();
            }
        }
    }
}

/// That `decimals()` varies from token to token is less than the built-in model knows.
fn says_nothing(function: Name, result: &Type) -> bool {
    match result {
        Type::Quantity(quantity) => function == "decimals" && quantity.scale == Scale::Varying,
        other => *other == Type::Unknown,
    }
}

fn summary_model(kind: ModelKind, receiver: Name, function: Name, results: &[Type], place: &Place) -> Model {
    let results = results.iter().map(|ty| Parameter { ty: ty.clone(), ..Parameter::default() }).collect();
    Model {
        title: receiver.to_string(),
        kind,
        names: vec![receiver.to_string(), format!("?{receiver}")],
        signatures: vec![Signature { name: function, parameters: Vec::new(), open_ended: true, results }],
        place: Some(place.clone()),
        ..Model::default()
    }
}
