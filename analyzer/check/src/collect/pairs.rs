//! Parameters that come in pairs: `(tokenIn, amountIn)`, `(debtAsset, debtAmount)`.

use sctype_ir::Type;
use sctype_syntax::ast::Name;

use super::*;
use crate::names::words;

const TOKEN_WORDS: &[&str] = &["token", "asset", "address"];
const AMOUNT_WORDS: &[&str] = &["amount", "amt", "tokens"];
const QUALIFIERS: &[&str] = &["total", "min", "max", "desired", "token", "asset"];

impl Collector<'_, '_> {
    /// An amount is in the token that it is named after. This says nothing of its scale.
    pub(super) fn pair_parameters(&mut self, id: FunctionId) {
        self.hint_parameters(id);
        let values = std::mem::take(&mut self.frame.values);
        self.separate_variables(&self.program[id].ast.parameters, values.iter());
        self.frame.values = values;
        for (amount, token) in self.pairs.entry(id).or_insert_with(|| pairs(self.program, id)).clone() {
            let (value, span) =
                (self.frame.values[amount].clone(), self.program[id].ast.parameters[amount].span);
            if value.is_typed {
                let (token, site) = (
                    self.token(self.frame.values[token].term),
                    self.site(SiteKind::Named, span, [None, Some(span)]),
                );
                self.equate(&token, &value.form, site).facets = Facets::Unit;
            }
        }
    }
}

/// The position of each amount, with that of its token.
fn pairs(program: &Program, id: FunctionId) -> Vec<(usize, usize)> {
    let function = &program[id];
    let parameters = || function.ast.parameters.iter().zip(&function.parameters).enumerate();
    let is_address =
        |ty: &Type| ty.is_address() || (matches!(ty, Type::Missing(_)) && !program.is_numeric(ty));
    let tokens: Vec<_> = (parameters().filter(|(_, (_, ty))| is_address(ty)))
        .filter_map(|(index, (parameter, _))| {
            Some((index, stem(parameter.name?, &TOKEN_WORDS[..2], TOKEN_WORDS)?))
        })
        .collect();
    let amounts = parameters().filter(|(_, (_, ty))| ty.is_integer() && !tokens.is_empty());
    let paired = amounts.filter_map(|(index, (parameter, _))| {
        let stem = stem(parameter.name?, AMOUNT_WORDS, QUALIFIERS)?;
        // A bare `amount` beside a bare `token` is too often what is paid for that token.
        let token = tokens.iter().find(|token| token.1 == stem && !stem.is_empty())?;
        Some((index, token.0))
    });
    paired.collect()
}

/// The words of a name but for its kind and qualifiers, if it has a word of that kind.
fn stem(name: Name, kind: &[&str], qualifiers: &[&str]) -> Option<Vec<String>> {
    let mut words = words(&name);
    let is_of_kind = words.iter().any(|word| kind.contains(&word.as_str()));
    words.retain(|word| !kind.contains(&word.as_str()) && !qualifiers.contains(&word.as_str()));
    is_of_kind.then_some(words)
}
