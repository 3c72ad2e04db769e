//! The resolved declarations of a project.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use rayon::prelude::*;
use sctype_syntax::{
    FileId, Sources,
    ast::{self, Name},
};

use crate::{
    Body, Constant, Type, absent, constant, dispatch, lineage::Lineage, lower, members::Members,
    scope::Scopes,
};

macro_rules! ids {
    ($($id:ident => $table:ident: $item:ident,)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl<'s> std::ops::Index<$id> for Program<'s> {
            type Output = $item<'s>;

            fn index(&self, id: $id) -> &$item<'s> {
                &self.$table[id.0 as usize]
            }
        }
    )*};
}

ids! {
    ContractId => contracts: Contract,
    FunctionId => functions: Function,
    VariableId => variables: Variable,
    StructId => structs: Struct,
    ValueTypeId => value_types: ValueType,
}

pub struct Program<'s> {
    pub sources: &'s Sources,
    pub contracts: Vec<Contract<'s>>,
    pub functions: Vec<Function<'s>>,
    pub variables: Vec<Variable<'s>>,
    pub structs: Vec<Struct<'s>>,
    pub value_types: Vec<ValueType<'s>>,
    /// Functions that have no body because lowering it met an internal error.
    pub failed: Vec<FunctionId>,
    pub(crate) scopes: Scopes<'s>,
    pub(crate) members: Members<'s>,
    pub(crate) absent: absent::Absent,
}

/// Where a declaration stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Home {
    pub file: FileId,
    pub contract: Option<ContractId>,
}

pub struct Contract<'s> {
    pub ast: &'s ast::Contract,
    pub file: FileId,
    pub(crate) lineage: Lineage,
    /// Bases, direct or not, whose source is absent.
    pub missing_bases: Vec<Name>,
    pub functions: Vec<FunctionId>,
    pub variables: Vec<VariableId>,
    /// Runs the initial values of state variables and the arguments in the list of bases.
    pub initializer: Body,
}

pub struct Function<'s> {
    pub ast: &'s ast::Function,
    pub home: Home,
    pub parameters: Vec<Type>,
    pub results: Vec<Type>,
    pub body: Option<Arc<Body>>,
}

/// A state variable or a constant.
pub struct Variable<'s> {
    pub ast: &'s ast::Variable,
    pub name: Name,
    pub home: Home,
    pub ty: Type,
    /// Its value, if the only write to it is a constant expression.
    pub constant: Option<Constant>,
}

pub struct Struct<'s> {
    /// Empty if the source is absent.
    pub ast: &'s ast::Struct,
    pub name: Name,
    pub home: Home,
    pub fields: Vec<(Name, Type)>,
}

pub struct ValueType<'s> {
    pub ast: &'s ast::ValueType,
    pub home: Home,
    pub underlying: Type,
}

impl<'s> Program<'s> {
    pub fn build(sources: &'s Sources) -> Self {
        Self::declare(sources).lowered(|_| None)
    }

    /// The program of an [edited copy](Sources::edited) of the sources, with the same ids. Only the edited
    /// files are lowered again, so the edits must lie within bodies. Gives nothing if they lost a declaration.
    pub fn edited<'e>(&self, sources: &'e Sources) -> Option<Program<'e>> {
        let copy = Program::declare(sources);
        let counts =
            |it: &Program| [it.contracts.len(), it.functions.len(), it.variables.len(), it.structs.len()];
        let is_shared = |file| Arc::ptr_eq(&self.sources.file(file).ast, &sources.file(file).ast);
        let known = |id: FunctionId| self[id].body.clone().filter(|_| is_shared(self[id].home.file));
        (counts(&copy) == counts(self)).then(|| copy.lowered(known))
    }

    fn lowered(self, known: impl Fn(FunctionId) -> Option<Arc<Body>> + Sync) -> Self {
        let mut program = self;
        let lower = |id| known(id).or_else(|| lower::function(&program, &program[id]).map(Arc::new));
        let ids = (0..program.functions.len() as u32).into_par_iter().map(FunctionId);
        let bodies: Vec<_> = ids.map(|id| catch_unwind(AssertUnwindSafe(|| lower(id)))).collect();
        for (id, body) in program.function_ids().zip(bodies) {
            match body {
                Ok(body) => program.functions[id.0 as usize].body = body,
                Err(_) => program.failed.push(id),
            }
        }
        let initializers: Vec<_> =
            program.contract_ids().map(|id| lower::initializer(&program, id)).collect();
        for (contract, initializer) in program.contracts.iter_mut().zip(initializers) {
            contract.initializer = initializer;
        }
        program.learn_absent_members();
        let constants = constant::of_variables(&program);
        program.variables.iter_mut().zip(constants).for_each(|(variable, value)| variable.constant = value);
        program
    }

    pub fn contract_ids(&self) -> impl Iterator<Item = ContractId> + use<> {
        (0..self.contracts.len() as u32).map(ContractId)
    }

    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len() as u32).map(FunctionId)
    }

    pub fn field_type(&self, owner: StructId, name: Name) -> Option<&Type> {
        self[owner].fields.iter().find(|field| field.0 == name).map(|field| &field.1)
    }

    /// Whether a value of this type may be a quantity.
    pub fn is_numeric(&self, ty: &Type) -> bool {
        match ty {
            Type::Value(id) => self[*id].underlying.is_integer(),
            Type::Int { .. } | Type::Unknown => true,
            Type::Missing(name) => absent::is_number(*name),
            _ => false,
        }
    }

    /// The name under which the source knows a type, if it has one.
    pub fn type_name(&self, ty: &Type) -> Option<Name> {
        match ty {
            Type::Contract(id) => Some(self[*id].ast.name),
            Type::Struct(id) => Some(self[*id].name),
            Type::Value(id) => Some(self[*id].ast.name),
            Type::Enum(name) | Type::Missing(name) => Some(*name),
            _ => None,
        }
    }

    /// The types that reading a member gives: a function's results, or those of a public getter.
    pub fn result_types(&self, member: dispatch::Member) -> Vec<Type> {
        match member {
            dispatch::Member::Function(id) => self[id].results.clone(),
            dispatch::Member::Getter(id) => match self[id].ty.innermost() {
                Type::Struct(owner) => self.getter_fields(*owner).map(|field| field.1.clone()).collect(),
                ty => vec![ty.clone()],
            },
        }
    }

    /// The fields that a public getter returns for a struct: all but its arrays and mappings.
    pub fn getter_fields(&self, owner: StructId) -> impl Iterator<Item = &(Name, Type)> {
        self[owner].fields.iter().filter(|field| field.1.element().is_none())
    }
}
