//! `abi.encode`, `abi.decode`, and calldata for a function that a selector or a signature names.

use std::mem;

use num_traits::ToPrimitive;
use sctype_syntax::ast::{self, Expr, ExprKind, Name, Span};

use super::{
    Lowering, Typed,
    call::{Argument, Site, is_type_name},
    name::Resolved,
};
use crate::{scope::Item, *};

/// The selectors that are often written as numbers.
const ERC20_SELECTORS: [(u32, &str); 7] = [
    (0xa905_9cbb, "transfer"),
    (0x23b8_72dd, "transferFrom"),
    (0x095e_a7b3, "approve"),
    (0x313c_e567, "decimals"),
    (0x70a0_8231, "balanceOf"),
    (0x1816_0ddd, "totalSupply"),
    (0xdd62_ed3e, "allowance"),
];

impl<'s> Lowering<'_, 's> {
    /// `abi.name(..)`
    pub(super) fn abi(&mut self, name: Name, arguments: &'s [ast::Argument], span: Span) -> Vec<Typed> {
        let mut site = Site { arguments: Vec::new(), value: None, wanted: 1, span };
        let function = arguments.first().and_then(|first| self.selected(&first.value, 0));
        match (name.as_str(), arguments, function) {
            ("decode", [data, types], _) => {
                let results = parts(&types.value).map(|ty| self.type_written(ty)).collect();
                site.arguments.push(Argument { name: None, value: self.expression(&data.value) });
                self.finish_call(Callee::Intrinsic(Intrinsic::Decode), results, site)
            }
            ("encodeCall" | "encodeWithSelector" | "encodeWithSignature", [_, rest @ ..], Some(function)) => {
                let values = rest.iter().flat_map(|argument| parts(&argument.value));
                site.arguments.extend(values.map(|it| Argument { name: None, value: self.expression(it) }));
                let (ty, name) = function;
                self.finish_call(Callee::Encoded { ty, name }, vec![Type::Bytes], site)
            }
            _ => {
                site.arguments = self.arguments(arguments);
                match name.as_str() {
                    "encode" => {
                        self.finish_call(Callee::Intrinsic(Intrinsic::Encode), vec![Type::Bytes], site)
                    }
                    _ => self.hash(Type::Bytes, site),
                }
            }
        }
    }

    pub(super) fn hash(&mut self, ty: Type, site: Site) -> Vec<Typed> {
        let parts: Vec<_> = site.arguments.iter().map(|argument| argument.value.value()).collect();
        // What is encoded only to be hashed is never decoded.
        if let Some(last) = self.block.last_mut()
            && let Instruction::Call(call) = last
            && matches!(call.callee, Callee::Intrinsic(Intrinsic::Encode))
            && parts[..] == call.results[..]
        {
            let encoded = call.arguments.iter().map(|argument| argument.value).collect();
            *last = Instruction::Let(Operand { value: parts[0], span: call.span }, Op::Hash(encoded));
        }
        vec![self.emit(Op::Hash(parts), ty, site.span)]
    }

    /// The function that a selector, a signature or a pointer stands for, with its owner's type.
    fn selected(&mut self, selector: &'s Expr, depth: u32) -> Option<(Type, Name)> {
        const MAX_DEPTH: u32 = 6;
        if depth > MAX_DEPTH {
            return None;
        }
        match &selector.kind {
            ExprKind::Text(signature) => Some((Type::Address, signature.split_once('(')?.0.into())),
            ExprKind::Number { value, .. } => {
                let known = ERC20_SELECTORS.iter().find(|known| value.to_u32() == Some(known.0))?;
                Some((Type::Address, known.1.into()))
            }
            // `bytes4(keccak256(bytes(..)))`
            ExprKind::Call { callee, arguments } if arguments.len() == 1 => match callee.kind {
                ExprKind::Type(_) => self.selected(&arguments[0].value, depth + 1),
                ExprKind::Name(name) if name == "keccak256" => self.selected(&arguments[0].value, depth + 1),
                _ => None,
            },
            ExprKind::Member(function, name) if *name == "selector" => self.selected(function, depth + 1),
            ExprKind::Name(_) | ExprKind::Member(..) => match self.items_written(selector).first() {
                Some(&Item::Variable(id)) if self.program[id].ast.is_constant => {
                    let Variable { ast, home, .. } = self.program[id];
                    let initializer = ast.initializer.as_deref()?;
                    let here = mem::replace(&mut self.home, home);
                    let function = self.selected(initializer, depth + 1);
                    self.home = here;
                    function
                }
                _ => match &selector.kind {
                    ExprKind::Member(owner, name) => Some((self.owner_type(owner), *name)),
                    _ => None,
                },
            },
            _ => None,
        }
    }

    /// The type of `IERC20`, `IERC20(token)` or `token` before the name of a function.
    fn owner_type(&mut self, owner: &'s Expr) -> Type {
        match &owner.kind {
            ExprKind::Call { callee, .. } => self.owner_type(callee),
            ExprKind::Name(name) => match self.resolve(owner) {
                Resolved::Items(items, _) => {
                    items.first().and_then(|it| it.as_type()).unwrap_or(Type::Address)
                }
                Resolved::Unbound(_) if is_type_name(*name) => self.type_written(owner),
                variable => self.type_of(&variable),
            },
            _ => Type::Address,
        }
    }

    fn items_written(&self, expression: &Expr) -> scope::Items<'s> {
        path(expression).map(|path| self.program.lookup_path(self.home, &path)).unwrap_or_default()
    }

    /// The type that an expression spells, as in the second argument of `abi.decode`.
    fn type_written(&self, expression: &Expr) -> Type {
        match &expression.kind {
            ExprKind::Type(ty) => self.program.resolve_type(self.home, ty),
            ExprKind::Index(element, _) => Type::Array(self.type_written(element).into()),
            _ => path(expression).map_or(Type::Unknown, |path| self.program.resolve_path(self.home, &path)),
        }
    }
}

/// The places of a tuple, or else the expression itself.
fn parts(expression: &Expr) -> impl Iterator<Item = &Expr> {
    let places = if let ExprKind::Tuple(places) = &expression.kind { Some(places) } else { None };
    places.into_iter().flatten().flatten().chain(places.is_none().then_some(expression))
}

fn path(expression: &Expr) -> Option<Vec<Name>> {
    match &expression.kind {
        ExprKind::Name(name) => Some(vec![*name]),
        ExprKind::Member(owner, name) => Some([path(owner)?, vec![*name]].concat()),
        _ => None,
    }
}
