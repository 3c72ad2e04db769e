//! What a project shows of the types and functions whose source is absent.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::{
    FileId,
    ast::{self, ImportedNames, Name, Stmt, StmtKind},
};

use crate::*;

/// Structs of one field that public libraries use as fixed-point numbers, as (library, struct, field).
const WRAPPERS: [(Option<&str>, &str, &str); 8] = [
    (None, "Exp", "mantissa"),
    (None, "Double", "mantissa"),
    (Some("FixedPoint"), "Unsigned", "rawValue"),
    (Some("FixedPoint"), "Signed", "rawValue"),
    (Some("FixedPoint"), "uq112x112", "_x"),
    (Some("FixedPoint"), "uq144x112", "_x"),
    (Some("FixidityLib"), "Fraction", "value"),
    (Some("Decimal"), "D256", "value"),
];

static NO_SOURCE: LazyLock<ast::Struct> =
    LazyLock::new(|| ast::Struct { span: Default::default(), name: Name::default(), fields: Vec::new() });

#[derive(Default)]
pub(crate) struct Absent {
    /// The struct with the empty name stands for any whose name is unknown.
    structs: FxHashMap<Name, StructId>,
    /// (interface, function)
    called: FxHashSet<(Name, Name)>,
}

/// The field that holds the number, if an absent struct is one of [`WRAPPERS`].
pub(crate) fn wrapped_field(name: Name) -> Option<&'static str> {
    WRAPPERS.iter().find(|wrapper| name == wrapper.1).map(|wrapper| wrapper.2)
}

pub(crate) fn is_wrapper(path: &[Name]) -> bool {
    WRAPPERS.iter().any(|&(library, name, _)| match path {
        [own] => library.is_none() && *own == name,
        [.., owner, own] => library.is_none_or(|library| *owner == library) && *own == name,
        [] => false,
    })
}

/// Whether an absent type is named like a number, as `UD60x18` and `UFixed6` are. Any other may be an address.
pub(crate) fn is_number(name: Name) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x');
    matches!(stem, "UD" | "SD" | "UQ" | "Fixed" | "UFixed" | "Wad" | "Ray") || wrapped_field(name).is_some()
}

impl Program<'_> {
    /// Declares each absent type that is given a data location, as only a struct can be.
    pub(crate) fn declare_absent_structs(&mut self) {
        let mut found = vec![(Name::default(), Home { file: FileId(0), contract: None })];
        for Function { ast, home, .. } in &self.functions {
            let mut note = |variable: &ast::Variable| {
                if let (ast::Type::Named(path), true) = (&variable.ty, variable.has_location)
                    && let Type::Missing(name) = self.resolve_path(*home, path)
                    && !is_wrapper(path)
                {
                    found.push((name, *home));
                }
            };
            ast.parameters.iter().chain(&ast.results).for_each(&mut note);
            ast.body.iter().flatten().for_each(|statement| each_local(statement, &mut note));
        }
        for (name, home) in found {
            self.absent.structs.entry(name).or_insert_with(|| {
                self.structs.push(Struct { ast: &NO_SOURCE, name, home, fields: Vec::new() });
                StructId(self.structs.len() as u32 - 1)
            });
        }
    }

    /// Gives absent structs the fields that the bodies use, and absent interfaces the functions.
    pub(crate) fn learn_absent_members(&mut self) {
        let (mut fields, mut called) = (Vec::new(), FxHashSet::default());
        for body in self.functions.iter().filter_map(|function| function.body.as_deref()) {
            body.walk(&mut |instruction| {
                let (location, ty) = match instruction {
                    Instruction::Let(_, Op::Load(location)) => (*location, &Type::Unknown),
                    Instruction::Store { target, ty, .. } => (**target, body.resolve(*ty)),
                    Instruction::Call(call) => {
                        if let Callee::Method { ty: Type::Missing(interface), name, .. } = call.callee {
                            called.insert((interface, name));
                        }
                        return;
                    }
                    _ => return,
                };
                if let Location::Field(owner, name) = location
                    && let Type::Struct(id) = *body.ty(owner)
                    && self.is_absent_struct(id)
                    && !self[id].name.is_empty()
                {
                    fields.push((id, name, if ty.is_address() { Type::Address } else { Type::Unknown }));
                }
            });
        }
        fields.sort_by_key(|(id, name, ty)| (*id, *name, *ty == Type::Unknown));
        fields.dedup_by_key(|field| (field.0, field.1));
        fields.into_iter().for_each(|(id, name, ty)| self.structs[id.0 as usize].fields.push((name, ty)));
        self.absent.called = called;
    }

    pub fn is_absent_struct(&self, id: StructId) -> bool {
        std::ptr::eq(self[id].ast, &*NO_SOURCE)
    }

    /// Whether the project calls a function on an absent interface, which must then declare it.
    pub fn is_called_on(&self, interface: Name, function: Name) -> bool {
        self.absent.called.contains(&(interface, function))
    }

    pub(crate) fn unnamed_struct(&self) -> Type {
        Type::Struct(self.absent.structs[&Name::default()])
    }

    /// The type for a path that names nothing in the sources.
    pub(crate) fn absent_type(&self, file: FileId, path: &[Name]) -> Type {
        let name = match *path {
            [name] => self.declared_name(file, name),
            _ => path.last().copied().unwrap_or_default(),
        };
        match self.absent.structs.get(&name).filter(|_| !is_wrapper(path)) {
            Some(&id) => Type::Struct(id),
            None => Type::Missing(name),
        }
    }

    /// The name that `import {Name as Alias}` stands for.
    pub(crate) fn declared_name(&self, file: FileId, local: Name) -> Name {
        self.imported(file, local).map_or(local, |import| import.0)
    }

    /// The declared name and the path of something that a file imports by name.
    pub(crate) fn imported(&self, file: FileId, local: Name) -> Option<(Name, &str)> {
        self.sources.file(file).ast.imports.iter().find_map(|import| match &import.names {
            ImportedNames::Listed(names) => {
                Some((names.iter().find(|pair| pair.1 == local)?.0, import.path.as_str()))
            }
            _ => None,
        })
    }
}

fn each_local(statement: &Stmt, visit: &mut impl FnMut(&ast::Variable)) {
    match &statement.kind {
        StmtKind::Declare(variables, _) => variables.iter().flatten().for_each(visit),
        StmtKind::Block(statements) => statements.iter().for_each(|inner| each_local(inner, visit)),
        StmtKind::If(_, then, otherwise) => {
            otherwise.iter().chain([then]).for_each(|arm| each_local(arm, visit))
        }
        StmtKind::Loop(repeat) => each_local(&repeat.body, visit),
        StmtKind::Try(attempt) => {
            for (variables, statements) in &attempt.clauses {
                variables.iter().for_each(&mut *visit);
                statements.iter().for_each(|inner| each_local(inner, visit));
            }
        }
        _ => {}
    }
}
