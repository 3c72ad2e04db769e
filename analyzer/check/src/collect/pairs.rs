//! Parameters that come in pairs: `(tokenIn, amountIn)`, `(debtAsset, debtAmount)`.

use sctype_ir::{FunctionId, Program, Type};
use sctype_lexicon::{Lexicon, Tag};

/// The position of each amount, with that of its token.
pub fn of(program: &Program, lexicon: &Lexicon, id: FunctionId) -> Vec<(usize, usize)> {
    let function = &program[id];
    let stems = |tag, has_type: &dyn Fn(&Type) -> bool| {
        let parameters = function.ast.parameters.iter().zip(&function.parameters).enumerate();
        let named = parameters.filter_map(|(at, (ast, ty))| Some((at, ast.name.filter(|_| has_type(ty))?)));
        let tagged = named.filter(|(_, name)| lexicon.tags(name).has(tag));
        Vec::from_iter(tagged.map(|(at, name)| (at, lexicon.stem(&name))))
    };
    let tokens =
        stems(Tag::Token, &|ty| ty.is_address() || matches!(ty, Type::Missing(_)) && !program.is_numeric(ty));
    if tokens.is_empty() || lexicon.clues().is_empty() {
        return Vec::new();
    }
    // A bare `amount` beside a bare `token` is too often what is paid for that token.
    let amounts = stems(Tag::Amount, &Type::is_integer).into_iter().filter(|amount| !amount.1.is_empty());
    amounts.filter_map(|(at, stem)| Some((at, tokens.iter().find(|token| token.1 == stem)?.0))).collect()
}
