//! Free functions, constants, methods and variables of libraries whose source is absent.
//!
//! Their rules are in the models. Here they get their library and the Solidity type of their result,
//! which decides what the next `.mul` or `*` means.

use std::path::Path;

use sctype_syntax::ast::{BinaryOp, Expr, ImportedNames, Name, Span};

use super::{Lowering, Typed, call::Site, name::Resolved};
use crate::*;

const PRB_TYPES: [&str; 2] = ["UD60x18", "SD59x18"];

/// Functions of a fixed-point type that give that type again.
const CLOSED: &str = "abs add avg ceil div divCeil divide exp exp2 floor frac gm inv ln log10 log2 max min mod \
    mul mulCeil multiply pow powu reciprocal sqrt sub subtract uncheckedAdd uncheckedSub";

impl<'s> Lowering<'_, 's> {
    /// Solmate's ERC-20 keeps in public variables what others keep behind functions of the same names.
    pub(super) fn inherited_getter(
        &mut self,
        variable: &Resolved,
        key: Option<&'s Expr>,
        span: Span,
    ) -> Option<Typed> {
        let &Resolved::Unbound(name) = variable else { return None };
        let bases = &self.program[self.home.contract?].missing_bases;
        if !matches!((name.as_str(), key), ("totalSupply" | "decimals", None) | ("balanceOf", Some(_)))
            || !bases.iter().any(|base| base.contains("ERC20") || base.contains("ERC4626"))
        {
            return None;
        }
        let keys = Vec::from_iter(key.map(|key| self.expression(key)));
        self.emit_call(Callee::Absent(name), &keys, None, vec![Type::UINT], span).pop()
    }

    /// A call of a bare name that is declared nowhere.
    pub(super) fn call_imported(&mut self, local: Name, site: Site) -> Vec<Typed> {
        let import = self.program.imported(self.home.file, local);
        let name = import.map_or(local, |import| import.0);
        let first = site.arguments.first().map(|argument| argument.value.ty.clone());
        let operand = first.clone().filter(is_prb);
        let ty = match name.as_str() {
            "ud" | "ud60x18" | "toUD60x18" => Some(Type::Missing("UD60x18".into())),
            "sd" | "sd59x18" | "toSD59x18" => Some(Type::Missing("SD59x18".into())),
            "wrap" | "unwrap" | "convert" => operand.clone().or_else(|| self.prb_type_of(local)),
            _ => operand.clone().or_else(|| prb_type_at(import?.1)),
        };
        let Some(Type::Missing(library)) = ty else {
            let file = import.and_then(|import| Path::new(import.1).file_stem()?.to_str());
            let callee = file.map_or(Callee::Absent(name), |file| Callee::Library(vec![file.into()], name));
            return self.call_undeclared(callee, site);
        };
        let own = Type::Missing(library);
        let (name, result) = match name.as_str() {
            "convert" if operand.is_some() => ("toUint".into(), Type::UINT),
            "convert" if first.is_some_and(|ty| ty.is_integer()) => ("fromUint".into(), own),
            "ud" | "ud60x18" | "toUD60x18" | "sd" | "sd59x18" | "toSD59x18" | "wrap" => (name, own),
            _ => (name, self.absent_result(&own, name)),
        };
        self.finish_call(Callee::Library(vec![library], name), vec![result], site)
    }

    /// PRBMath's `UNIT` and its kin.
    pub(super) fn imported_constant(&mut self, local: Name, span: Span) -> Option<Typed> {
        let name = self.program.declared_name(self.home.file, local);
        let value: i64 = match name.strip_prefix('u').unwrap_or(&name) {
            "UNIT" => 1_000_000_000_000_000_000,
            "HALF_UNIT" => 500_000_000_000_000_000,
            "ZERO" => 0,
            _ => return None,
        };
        let ty = self.prb_type_of(local).map(|ty| if name.starts_with('u') { Type::UINT } else { ty })?;
        Some(self.emit(Op::Constant(Constant::integer(value)), ty, span))
    }

    /// The PRBMath type whose file a name comes from, by name or with everything else in it.
    fn prb_type_of(&self, local: Name) -> Option<Type> {
        if let Some((_, path)) = self.program.imported(self.home.file, local) {
            return prb_type_at(path);
        }
        let imports = self.program.sources.file(self.home.file).ast.imports.iter();
        let mut whole = imports.filter(|it| it.file.is_none() && matches!(it.names, ImportedNames::All));
        whole.find_map(|import| prb_type_at(&import.path))
    }

    /// The type of `receiver.name(..)`, as far as convention tells it.
    pub(super) fn absent_result(&self, receiver: &Type, name: Name) -> Type {
        match name.strip_prefix("into").filter(|ty| PRB_TYPES.contains(ty)) {
            Some(ty) => Type::Missing(ty.into()),
            // Arithmetic libraries keep their operand's type, which the next link of a chain needs.
            None if receiver.is_integer() => receiver.clone(),
            None if !matches!(receiver, Type::Missing(_)) || !self.program.is_numeric(receiver) => {
                Type::Unknown
            }
            None if CLOSED.split(' ').any(|closed| name == closed) => receiver.clone(),
            None if name == "unwrap" || name.starts_with("intoUint") => Type::UINT,
            None => Type::Unknown,
        }
    }
}

/// Only a value type can be multiplied, and its rescaling is up to its library.
pub(super) fn operator_of(library: Name, op: BinaryOp) -> Option<Callee> {
    let name = match op {
        BinaryOp::Mul => "mul",
        BinaryOp::Div => "div",
        _ => return None,
    };
    Some(Callee::Library(vec![library], name.into()))
}

/// The type that a library's function makes from plain integers.
pub(super) fn wrapper_from(library: Name, function: Name) -> Option<Type> {
    let name = match (library.as_str(), function.as_str()) {
        ("FixedPoint", "fromUnscaledUint") => "Unsigned",
        ("FixedPoint", "fromUnscaledInt") => "Signed",
        ("FixedPoint", "fraction") => "uq112x112",
        ("Decimal", "one" | "zero" | "from" | "ratio") => "D256",
        _ => return None,
    };
    Some(Type::Missing(name.into()))
}

fn is_prb(ty: &Type) -> bool {
    matches!(ty, Type::Missing(name) if PRB_TYPES.contains(&name.as_str()))
}

/// The type that a file or a folder in an import path is named for.
fn prb_type_at(path: &str) -> Option<Type> {
    let is_in_path = |ty: &&str| path.split(['/', '.']).any(|part| part.eq_ignore_ascii_case(ty));
    PRB_TYPES.into_iter().find(is_in_path).map(|ty| Type::Missing(ty.into()))
}
