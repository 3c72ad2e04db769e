//! One line of a type file, before its names are looked up.

use sctype_syntax::ast::Name;

use super::{
    Dialect,
    fields::{self, Facts, Read, identifier},
    summary,
};
use crate::{Type, nearest::suggestion};

const FORMS: [(&str, &str); 10] = [
    ("[*c]", "Contract"),
    ("[xf]", "function"),
    ("[alias]", "Interface, Contract"),
    ("[t]", "function, variable, numerator, denominator, scale"),
    ("[ta]", "function, variable, decimals"),
    ("[tref]", "name, numerator, denominator, scale"),
    ("[t*]", "function, variable, field, numerator, denominator, scale"),
    ("[sefa]", "Type, function, count, result, .."),
    ("[sef]", "LABEL, function, count, result, .."),
    ("[spexf]", "Type, function, count, result, .."),
];

pub(super) enum Record {
    /// `[*c]`
    Contract(Name),
    /// `[xf]`, or the bare name that heads a function's lines in the old dialect.
    Function(Name),
    /// `[alias]`
    Alias { used: Name, real: Name },
    /// `[t]`, `[ta]` and `[t*]`
    Variable { path: VariablePath, facts: Facts, label: Option<Name> },
    /// `[tref]`
    Elements { name: Name, facts: Facts },
    /// `[sefa]`, and `[sef]`, whose receiver may be a label.
    Summary { receiver: Name, by_label: bool, function: Name, results: Vec<Facts> },
    /// `[spexf]`, to which the original gives no effect either.
    Unused,
}

#[derive(Clone, Copy)]
pub(super) struct VariablePath {
    /// Absent for `global`.
    pub function: Option<Name>,
    pub name: Name,
    pub field: Option<Name>,
}

pub(super) fn read(line: &[&str], dialect: Dialect) -> Read<Record> {
    let (tag, all) = (line[0], &line[1..]);
    let count =
        |brackets| line.iter().map(|field| field.matches::<[char; 2]>(brackets).count()).sum::<usize>();
    if count(['[', '{']) != count([']', '}']) {
        return Err("a bracket or a brace has no partner".into());
    }
    // Only in a summary does an empty field stand for something.
    let given = &all[..all.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)];
    let facts = |rest: &[&str], read: fn(&[&str]) -> Option<Read<Type>>| match dialect {
        Dialect::Units => {
            Facts::of_units(rest, |rest| read(rest).unwrap_or_else(|| Err(expected(tag, dialect))))
        }
        Dialect::Meanings => Facts::of_meanings(rest),
    };
    let variable = |function: &str, name: &str, field: Option<&str>, facts, label| {
        let function = (function != "global").then(|| identifier(function)).transpose()?;
        let path =
            VariablePath { function, name: identifier(name)?, field: field.map(identifier).transpose()? };
        Ok(Record::Variable { path, facts, label })
    };
    let is_name = |field| fields::marker(field).is_none();
    match (tag, given) {
        ("[*c]", [name]) => identifier(name).map(Record::Contract),
        ("[xf]", [name, ..]) => identifier(name).map(Record::Function),
        (name, []) if fields::is_identifier(name) => Ok(Record::Function(name.into())),
        ("[alias]", [used, real]) => Ok(Record::Alias { used: identifier(used)?, real: identifier(real)? }),
        ("[t]", [function, name, rest @ ..]) if is_name(name) => {
            let label = rest.get(3).and_then(|value| fields::label(value));
            variable(function, name, None, facts(rest, value)?, label)
        }
        ("[ta]", [function, name, rest @ ..]) if is_name(name) => {
            variable(function, name, None, facts(rest, decimals)?, None)
        }
        ("[t*]", [path, field, rest @ ..]) if let Some((function, name)) = path.split_once('.') => {
            variable(function, name, Some(field), facts(rest, value)?, None)
        }
        ("[t*]", [function, name, field, rest @ ..]) if is_name(field) => {
            variable(function, name, Some(field), facts(rest, value)?, None)
        }
        ("[tref]", [name, rest @ ..]) => {
            Ok(Record::Elements { name: identifier(name)?, facts: facts(rest, value)? })
        }
        ("[sefa]" | "[sef]", [receiver, function, ..]) => Ok(Record::Summary {
            receiver: identifier(receiver)?,
            by_label: tag == "[sef]",
            function: identifier(function)?,
            results: summary::results(&all[2..], dialect)?,
        }),
        ("[spexf]", _) => Ok(Record::Unused),
        _ => Err(expected(tag, dialect)),
    }
}

pub(super) fn is_tag(field: &str) -> bool {
    FORMS.iter().any(|form| form.0 == field)
}

fn value(rest: &[&str]) -> Option<Read<Type>> {
    Some(match *rest {
        [] => Ok(Type::Unknown),
        // Here `-1` can only be the start of a unit that was cut short.
        ["-1"] | [_, "-1"] | ["-1", _] => return None,
        [token] => fields::address(token, "u"),
        [token, decimals] => fields::address(token, decimals),
        [numerator, denominator, scale, ref more @ ..] => fields::scale(scale).and_then(|scale| {
            fields::number([numerator, denominator], fields::named_token, scale, more.last().copied())
        }),
    })
}

fn decimals(rest: &[&str]) -> Option<Read<Type>> {
    rest.first().map(|field| Ok(Type::Token { name: None, decimals: fields::scale(field)? }))
}

fn expected(tag: &str, dialect: Dialect) -> String {
    let Some((_, form)) = FORMS.iter().find(|form| form.0 == tag) else {
        return format!("`{tag}` is not a tag{}", suggestion(tag, FORMS.map(|form| form.0)));
    };
    let names = form.split_once(", numerator").or(form.split_once(", decimals"));
    match (names, dialect) {
        (Some((names, _)), Dialect::Meanings) => format!("expected `{tag}, {names}, f:TYPE`"),
        _ => format!("expected `{tag}, {form}`"),
    }
}
