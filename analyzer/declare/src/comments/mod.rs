//! Unit comments, such as `/// @param price D18{USD/tok}` and Maker's `// [wad]`.
//!
//! `lines` finds the comments around a piece of code, `attach` decides which tag belongs to which
//! variable, `tag` finds a tag in a line, and `dialect` says what it means.

mod attach;
mod dialect;
mod equation;
mod lines;
mod tag;

use std::collections::BTreeSet;

use attach::Tagged;
pub(crate) use dialect::{Dialect, Dialects};
use lines::Lines;
use rayon::prelude::*;
use sctype_findings::{Finding, Level, Place, Rule};
use sctype_syntax::{
    Role,
    ast::{self, Name},
};

use crate::{
    Alias, Declarations, Formula, Quantity, Type,
    index::{Content, Index},
    problem::problem,
    target::{Owner, Target},
};

pub(crate) fn read(index: &Index, dialects: &Dialects, out: &mut Declarations) {
    let mut scopes: Vec<_> = index.scopes.iter().collect();
    scopes.sort_by_key(|scope| scope.file_id);
    let read: Vec<_> = (scopes.par_chunk_by(|a, b| a.file_id == b.file_id))
        .filter(|scopes| dialects.of(scopes[0].file) != Dialect::Off)
        .map(|scopes| (scopes, Lines::new(scopes[0].file)))
        .filter(|(_, lines)| lines.may_hold_tags())
        .collect();
    let files: Vec<_> = read.iter().map(|(scopes, lines)| (scopes[0], lines)).collect();
    let mut tagged: Vec<_> = (read.par_iter())
        .flat_map_iter(|(scopes, lines)| {
            scopes.iter().flat_map(|scope| attach::in_scope(scope, lines, index))
        })
        .collect();
    let mut equations = Vec::new();
    for (file, lines) in &files {
        let aliases = lines.all().flat_map(|line| tag::equalities(line.text));
        out.aliases.extend(aliases.map(|names| Alias { names, file: Some(file.file_id) }));
        equations.extend(lines.all().map(|line| line.text).filter(|text| text.contains("} =")));
    }
    let usual = dialect::detect(tagged.iter().map(|tagged| tagged.tag.text), &equations);
    let dialect_of =
        |file| Some(dialects.of(file)).filter(|&chosen| chosen != Dialect::Auto).unwrap_or(usual);
    let aliased: BTreeSet<_> = out.aliases.iter().map(|alias| alias.file).collect();
    for (file, lines) in files.iter().filter(|(file, _)| file.file.role != Role::Support) {
        // Where units are declared equal, an equation may use either.
        if aliased.contains(&None) || aliased.contains(&Some(file.file_id)) {
            continue;
        }
        for (left, term) in
            lines.all().filter_map(|line| equation::unbalanced_term(line, dialect_of(file.file)))
        {
            let message = format!("the comment does not balance: `{term}` is not `{}`", left.text);
            out.problems.push(Finding::without_statement(
                Rule::DeclarationMismatch,
                Place::Source(file.file_id, left.span),
                message,
            ));
        }
    }
    let mut counted = BTreeSet::new();
    let with_units = tagged.iter().filter(|it| !may_be_link(it));
    let with_units = BTreeSet::from_iter(with_units.map(|it| it.target.scope.file_id));
    tagged.retain(|it| with_units.contains(&it.target.scope.file_id));
    for Tagged { target, tag } in tagged {
        let (file, place) = (target.scope.file, Place::Source(target.scope.file_id, tag.span));
        let is_reported = file.role != Role::Support;
        match dialect_of(file).read(tag.text, target.ty) {
            Ok(quantity) => {
                let is_mid_sentence = is_mid_sentence(&target, &tag);
                let Some(quantity) = bind(quantity, is_mid_sentence, &target, index, out) else { continue };
                out.count += usize::from(is_reported && counted.insert(place.clone()));
                let declaration = out.register.enter(&place, tag.text);
                out.annotations.push(target.annotation(
                    Type::Quantity(quantity),
                    tag.text,
                    place,
                    declaration,
                ));
            }
            Err(error) if tag.is_surely_meant() && is_reported && counted.insert(place.clone()) => {
                let message = format!("the unit comment `{}` is ignored: {}", tag.text, error.message);
                out.problems.push(Finding {
                    level: Level::Warning,
                    statement: tag.text.into(),
                    ..problem(place, message)
                });
            }
            Err(_) => {}
        }
    }
}

fn is_mid_sentence(target: &Target, tag: &tag::Tag) -> bool {
    let before = target.scope.file.text[..tag.span.start as usize].rsplit('\n').next().unwrap_or_default();
    before.split_whitespace().count() > 4
}

/// NatSpec often puts the name of a parameter in braces. Only other tags in its file make that a unit.
fn may_be_link(Tagged { target, tag }: &Tagged) -> bool {
    tag.text.starts_with('{') && !tag.is_surely_meant() && is_mid_sentence(target, tag)
}

/// Turns each name that is no address in scope into a label. Nothing is left of a doc link such as
/// `{ERC20}`, or of a tag on something that is not a number.
fn bind<'a>(
    mut quantity: Quantity,
    is_mid_sentence: bool,
    target: &Target<'a>,
    index: &'a Index<'a>,
    known: &Declarations,
) -> Option<Quantity> {
    let factors = quantity.unit.as_deref().unwrap_or_default();
    let is_price = factors.iter().any(|factor| factor.1.is_negative()) && factors.len() > 1;
    match target.ty.map(|ty| index.content(ty)) {
        Some(Content::Other) => return None,
        Some(Content::Struct) if !target.ty.is_some_and(|ty| is_uniform(ty, index)) => return None,
        Some(Content::Address | Content::Unread) if !is_price => return None,
        _ => {}
    }
    let neighbours = target.neighbours(index);
    let content =
        |name| neighbours.iter().find(|own| own.name == Some(name)).map(|own| index.content(&own.ty));
    let is_in_struct = |name| match target.owner {
        Owner::Struct(own) => own.fields.iter().any(|field| field.name == Some(name)),
        _ => true,
    };
    let is_bound = |name: Name| {
        matches!(name.as_str(), "this" | "seconds" | "blocks" | "native")
            || known.units.iter().any(|unit| unit.name == name)
            || match content(name).filter(|_| is_in_struct(name)) {
                Some(content) => matches!(content, Content::Address | Content::Unread),
                None => target.names.contains(&Some(name)),
            }
    };
    if let [(Formula::Name(name), _)] = *factors
        && !is_bound(name)
        && is_doc_link(name, is_mid_sentence, target, index)
    {
        return None;
    }
    for (factor, _) in quantity.unit.iter_mut().flatten() {
        factor.walk(&mut |part| match *part {
            Formula::Name(name) if !is_bound(name) => *part = Formula::Label(name),
            _ => {}
        });
    }
    Some(quantity)
}

/// One tag covers a struct such as `(low, high)`, but not one that pairs an amount with a time.
fn is_uniform(ty: &ast::Type, index: &Index) -> bool {
    let width =
        |field: &&ast::Variable| if let ast::Type::Int { bits, .. } = field.ty { Some(bits) } else { None };
    let widths: BTreeSet<_> = index.fields(ty).iter().flatten().map(width).collect();
    widths.len() == 1
}

/// A ticker such as `{USDC}` is a unit even where a contract has that name, and so is a getter's name.
fn is_doc_link<'a>(name: Name, is_mid_sentence: bool, target: &Target<'a>, index: &'a Index<'a>) -> bool {
    let is_ticker = name.chars().all(|c| c.is_ascii_uppercase());
    let mut functions =
        index.lineage(target.scope.name).scopes.into_iter().flat_map(|scope| &scope.items.functions);
    // JSDoc puts a parameter's type in braces.
    let is_type = matches!(
        name.trim_end_matches(|c: char| c.is_ascii_digit()),
        "uint" | "int" | "number" | "bytes" | "bool" | "string"
    );
    is_type
        || name.contains("ERC")
        || is_mid_sentence && index.scopes.iter().any(|scope| scope.function_names().any(|own| own == name))
        || index.has_contract(&name) && !is_ticker
        || functions.any(|own| own.name == name && (own.results.is_empty() || !own.parameters.is_empty()))
}
