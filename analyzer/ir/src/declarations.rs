//! Gives every declaration its id, then its type.

use sctype_syntax::{
    FileId, Sources,
    ast::{self, Name},
};

use crate::{
    lineage::Lineage,
    scope::{Item, Scopes},
    *,
};

impl<'s> Program<'s> {
    pub(crate) fn declare(sources: &'s Sources) -> Self {
        let mut program = Self {
            sources,
            contracts: Vec::new(),
            functions: Vec::new(),
            variables: Vec::new(),
            structs: Vec::new(),
            value_types: Vec::new(),
            failed: Vec::new(),
            scopes: Scopes::new(sources),
            members: Default::default(),
            absent: Default::default(),
        };
        for (index, source) in sources.files.iter().enumerate() {
            let file = FileId(index as u32);
            program.declare_items(Home { file, contract: None }, &source.ast.items);
            source.ast.contracts.iter().for_each(|contract| program.declare_contract(file, contract));
        }
        let bases_first = program.linearise();
        let members = program.scopes.take_members();
        program.index_members(members);
        program.declare_absent_structs();
        program.resolve_types();
        program.skip_overridden_members();
        program.resolve_usings(&bases_first);
        program
    }

    fn declare_contract(&mut self, file: FileId, ast: &'s ast::Contract) {
        let id = ContractId(self.contracts.len() as u32);
        self.scopes.add(Home { file, contract: None }, ast.name, Item::Contract(id));
        let (first_function, first_variable) = (self.functions.len() as u32, self.variables.len() as u32);
        self.declare_items(Home { file, contract: Some(id) }, &ast.items);
        self.contracts.push(Contract {
            ast,
            file,
            lineage: Lineage::alone(id),
            missing_bases: Vec::new(),
            functions: (first_function..self.functions.len() as u32).map(FunctionId).collect(),
            variables: (first_variable..self.variables.len() as u32).map(VariableId).collect(),
            initializer: Body::default(),
        });
    }

    fn declare_items(&mut self, home: Home, items: &'s ast::Items) {
        for ast in &items.functions {
            self.scopes.add(home, ast.name, Item::Function(FunctionId(self.functions.len() as u32)));
            self.functions.push(Function { ast, home, parameters: vec![], results: vec![], body: None });
        }
        for ast in &items.variables {
            let name = ast.name.unwrap_or_default();
            self.scopes.add(home, name, Item::Variable(VariableId(self.variables.len() as u32)));
            self.variables.push(Variable { ast, name, home, ty: Type::Unknown, constant: None });
        }
        for ast in &items.structs {
            self.scopes.add(home, ast.name, Item::Struct(StructId(self.structs.len() as u32)));
            self.structs.push(Struct { ast, name: ast.name, home, fields: Vec::new() });
        }
        for ast in &items.value_types {
            self.scopes.add(home, ast.name, Item::ValueType(ValueTypeId(self.value_types.len() as u32)));
            self.value_types.push(ValueType { ast, home, underlying: Type::Unknown });
        }
        items.enums.iter().for_each(|ast| self.scopes.add(home, ast.name, Item::Enum(ast)));
    }

    fn resolve_types(&mut self) {
        for index in 0..self.functions.len() {
            let Function { ast, home, .. } = self.functions[index];
            self.functions[index].parameters = self.resolve_each(home, &ast.parameters);
            self.functions[index].results = self.resolve_each(home, &ast.results);
        }
        for index in 0..self.variables.len() {
            let Variable { ast, home, .. } = self.variables[index];
            self.variables[index].ty = self.resolve_type(home, &ast.ty);
        }
        for index in 0..self.structs.len() {
            let Struct { ast, home, .. } = self.structs[index];
            let names = ast.fields.iter().map(|field| field.name.unwrap_or_else(Name::default));
            self.structs[index].fields = names.zip(self.resolve_each(home, &ast.fields)).collect();
        }
        for index in 0..self.value_types.len() {
            let ValueType { ast, home, .. } = self.value_types[index];
            self.value_types[index].underlying = self.resolve_type(home, &ast.underlying);
        }
    }

    fn resolve_each(&self, home: Home, variables: &[ast::Variable]) -> Vec<Type> {
        variables.iter().map(|variable| self.resolve_type(home, &variable.ty)).collect()
    }

    pub(crate) fn resolve_path(&self, home: Home, path: &[Name]) -> Type {
        let named = self.lookup_path(home, path).into_iter().find_map(Item::as_type);
        named.unwrap_or_else(|| self.absent_type(home.file, path))
    }

    pub(crate) fn resolve_type(&self, home: Home, ty: &ast::Type) -> Type {
        match ty {
            ast::Type::Int { signed, bits } => Type::Int { signed: *signed, bits: *bits },
            ast::Type::Address => Type::Address,
            ast::Type::Bool => Type::Bool,
            ast::Type::FixedBytes => Type::FixedBytes,
            ast::Type::Bytes => Type::Bytes,
            ast::Type::Array(element) => Type::Array(self.resolve_type(home, element).into()),
            ast::Type::Mapping { key, value, .. } => {
                Type::Mapping(self.resolve_type(home, key).into(), self.resolve_type(home, value).into())
            }
            ast::Type::Named(path) => self.resolve_path(home, path),
            ast::Type::Other => Type::Unknown,
        }
    }
}
