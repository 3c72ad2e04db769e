//! What the original's type files declare, as entries of sctype.toml.

use std::collections::{BTreeMap, BTreeSet};

use sctype_syntax::ast::Name;

use super::{Entry, Section};
use crate::{Declarations, Formula, ModelKind, Quantity, Scale, Signature, Type, notation::digits};

#[derive(Default)]
struct Token {
    holders: BTreeSet<String>,
    decimals: Option<String>,
}

pub(super) fn from_type_files(declarations: &Declarations) -> Vec<Entry> {
    let entry = |table, key, value| Entry {
        table,
        section: Section::Carried,
        key,
        place: None,
        value,
        note: String::new(),
        is_unlikely: false,
    };
    let (mut entries, mut tokens) = (Vec::new(), BTreeMap::<Name, Token>::new());
    let mut quantities = Vec::new();
    for variable in &declarations.variables {
        let parts = [Some(variable.contract), variable.function, Some(variable.name), variable.field];
        let path = Vec::from_iter(parts.iter().flatten().map(Name::as_str)).join(".");
        match &variable.ty {
            Type::Quantity(quantity) => {
                entries.push(Entry::typed(Section::Carried, path, &quantity.to_string()));
                quantities.push(quantity);
            }
            Type::Token { name: Some(name), decimals } => {
                let token = tokens.entry(*name).or_default();
                token.holders.insert(path);
                if let Scale::Whole(factor) | Scale::Raw(factor) = decimals {
                    token.decimals = digits(factor);
                }
            }
            _ => {}
        }
    }
    let mut functions = BTreeMap::<_, BTreeMap<_, _>>::new();
    for model in declarations
        .models
        .iter()
        .filter(|model| model.caller.is_some() && model.kind == ModelKind::Interface)
    {
        for signature in &model.signatures {
            functions
                .entry(&model.title)
                .or_default()
                .insert(signature.name, summary(signature, &mut quantities));
        }
    }
    for (factor, _) in quantities.iter().flat_map(|quantity| quantity.unit.iter().flatten()) {
        if let Formula::Name(name) = factor {
            tokens.entry(*name).or_default();
        }
    }
    for (name, Token { holders, decimals }) in tokens {
        let at = (!holders.is_empty()).then(|| format!("at = {}", list(holders.iter())));
        let facts =
            Vec::from_iter(at.into_iter().chain(decimals.map(|digits| format!("decimals = {digits}"))));
        entries.push(entry("tokens", name.to_string(), format!("{{ {} }}", facts.join(", "))));
    }
    entries.extend(
        functions
            .into_iter()
            .map(|(owner, signatures)| entry("functions", owner.clone(), list(signatures.values()))),
    );
    let implementations: BTreeMap<_, _> =
        declarations.implementations.iter().map(|it| (it.0, it.1)).collect();
    entries.extend(implementations.iter().map(|(interface, contract)| {
        entry("implementations", interface.to_string(), format!("\"{contract}\""))
    }));
    entries
}

fn summary<'a>(signature: &'a Signature, quantities: &mut Vec<&'a Quantity>) -> String {
    let results = signature.results.iter().map(|result| match &result.ty {
        Type::Quantity(quantity) => {
            quantities.push(quantity);
            quantity.to_string()
        }
        _ => "_".to_owned(),
    });
    let results = Vec::from_iter(results).join(", ");
    let used = results.split("argument").skip(1).filter_map(|rest| rest.get(..1)?.parse::<usize>().ok());
    let parameters: String =
        (0..used.max().map_or(0, |last| last + 1)).map(|position| format!("argument{position}, ")).collect();
    format!("{}({parameters}..) -> ({results})", signature.name)
}

fn list<'a>(items: impl Iterator<Item = &'a String>) -> String {
    format!("[{}]", Vec::from_iter(items.map(|item| format!("\"{item}\""))).join(", "))
}
