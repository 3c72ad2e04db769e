//! Gives each token one name across all type files.

use std::collections::{BTreeMap, BTreeSet};

use sctype_syntax::ast::Name;

use crate::{Declarations, Formula, Type};

/// The token of an amount in the old dialect, such as `{c, 1, -1, 0}`.
pub(super) fn numbered(ty: &Type) -> Option<Name> {
    let Type::Quantity(quantity) = ty else { return None };
    match quantity.unit.as_deref()? {
        [(Formula::Name(token), _)] if token.starts_with("token ") => Some(*token),
        _ => None,
    }
}

/// Replaces a numbered token by the state variable that holds it, and `fn:p` within `fn` by `p`.
/// Elsewhere `p` is out of scope, so there `fn:p` becomes the name of the parameter's token.
pub(super) fn link(declarations: &mut Declarations, numbered: &BTreeMap<Name, Name>) {
    let mut used = BTreeSet::new();
    let signatures = declarations.models.iter_mut().flat_map(|model| &mut model.signatures);
    let results =
        signatures.flat_map(|signature| &mut signature.results).map(|result| (None, &mut result.ty));
    let variables = declarations.variables.iter_mut().map(|variable| (variable.function, &mut variable.ty));
    for (function, ty) in results.chain(variables) {
        let is_amount = matches!(ty, Type::Quantity(_));
        for token in names(ty) {
            *token = match token.split_once(':') {
                Some((owner, parameter)) if is_amount && function.is_some_and(|own| own == owner) => {
                    parameter.into()
                }
                _ => *numbered.get(token).unwrap_or(token),
            };
            used.insert(*token);
        }
    }
    for variable in declarations.variables.iter_mut().filter(|variable| variable.field.is_none()) {
        if let Type::Token { name: name @ None, .. } = &mut variable.ty {
            let own = variable
                .function
                .map_or(variable.name, |function| Name::from(&format!("{function}:{}", variable.name)));
            *name = used.get(&own).copied();
        }
    }
}

fn names(ty: &mut Type) -> Vec<&mut Name> {
    match ty {
        Type::Quantity(quantity) => {
            let factors = quantity.unit.iter_mut().flatten();
            factors
                .filter_map(|factor| if let Formula::Name(name) = &mut factor.0 { Some(name) } else { None })
                .collect()
        }
        Type::Token { name, .. } => name.iter_mut().collect(),
        Type::Unknown | Type::Formula(_) => Vec::new(),
    }
}
