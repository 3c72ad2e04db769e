//! The names that the Solidity sources declare, as far as declarations can refer to them.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::{
    FileId, SourceFile, Sources,
    ast::{self, Name, Stmt, StmtKind},
};

use crate::notation::is_name_character;

pub(crate) struct Index<'a> {
    /// Contracts first, so that one wins over a file of the same name.
    pub scopes: Vec<Scope<'a>>,
    /// Into `scopes`.
    contracts: FxHashMap<&'static str, Vec<usize>>,
    structs: FxHashMap<Name, Vec<&'a ast::Struct>>,
    value_types: FxHashSet<Name>,
    enums: FxHashSet<Name>,
}

/// A contract, or the declarations at file level, which go by the file's stem.
pub(crate) struct Scope<'a> {
    pub name: Name,
    pub contract: Option<&'a ast::Contract>,
    pub items: &'a ast::Items,
    pub file: &'a SourceFile,
    pub file_id: FileId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Number,
    Address,
    Struct,
    /// A named type whose source was not read.
    Unread,
    Other,
}

/// A contract and its bases, the most derived first.
pub(crate) struct Lineage<'a> {
    pub scopes: Vec<&'a Scope<'a>>,
    /// Whether the source of every base was read.
    pub complete: bool,
}

impl<'a> Index<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let files = || sources.files.iter().zip((0..).map(FileId));
        let contracts = files().flat_map(|(file, file_id)| {
            let scope = move |own: &'a ast::Contract| Scope {
                name: own.name,
                contract: Some(own),
                items: &own.items,
                file,
                file_id,
            };
            file.ast.contracts.iter().map(scope)
        });
        let files = files().map(|(file, file_id)| {
            let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
            Scope { name: Name::from(&stem), contract: None, items: &file.ast.items, file, file_id }
        });
        let (scopes, (contracts, structs, value_types, enums)) =
            (contracts.chain(files).collect(), Default::default());
        let mut index = Self { scopes, contracts, structs, value_types, enums };
        for (position, Scope { name, contract, items, .. }) in index.scopes.iter().enumerate() {
            if contract.is_some() {
                index.contracts.entry(name.as_str()).or_default().push(position);
            }
            items.structs.iter().for_each(|own| index.structs.entry(own.name).or_default().push(own));
            index.value_types.extend(items.value_types.iter().map(|own| own.name));
            index.enums.extend(items.enums.iter().map(|own| own.name));
        }
        index
    }

    pub fn contract_names(&self) -> impl Iterator<Item = &'static str> {
        self.scopes.iter().filter(|scope| scope.contract.is_some()).map(|scope| scope.name.as_str())
    }

    pub fn has_contract(&self, name: &str) -> bool {
        self.contracts.contains_key(name)
    }

    /// Whether any source has this word.
    pub fn mentions(&self, name: Name) -> bool {
        self.scopes.iter().any(|scope| scope.contract.is_none() && scope.mentions(name))
    }

    /// The contracts that a summary's type name stands for: `Oracle` is also `IOracle`.
    pub fn types_called(&self, name: Name) -> impl Iterator<Item = Name> {
        let matches = move |own: &&str| name == *own || own.get(1..) == Some(name.as_str());
        self.contract_names().filter(matches).map(Name::from)
    }

    /// The names of that kind that the code uses, whether or not their source was read.
    pub fn words_called(&self, name: Name) -> impl Iterator<Item = Name> {
        let texts = self.scopes.iter().filter(|scope| scope.contract.is_none()).map(|scope| &scope.file.text);
        let words = texts.filter(move |text| text.contains(name.as_str())).flat_map(|text| words(text));
        words.filter(move |word| name == *word || word.get(1..) == Some(name.as_str())).map(Name::from)
    }

    pub fn lineage(&'a self, contract: Name) -> Lineage<'a> {
        let mut lineage = Lineage { scopes: Vec::new(), complete: true };
        let mut names = vec![contract];
        let mut next = 0;
        while let Some(&name) = names.get(next) {
            next += 1;
            let before = lineage.scopes.len();
            for scope in self.contracts.get(name.as_str()).into_iter().flatten().map(|&at| &self.scopes[at]) {
                let Some(contract) = scope.contract else { continue };
                lineage.scopes.push(scope);
                for base in contract.bases.iter().rev().filter_map(|base| base.name.last()) {
                    if !names.contains(base) {
                        names.push(*base);
                    }
                }
            }
            lineage.complete &= lineage.scopes.len() > before;
        }
        lineage
    }

    /// What a variable holds, through mappings and arrays.
    pub fn content(&self, ty: &ast::Type) -> Content {
        let name = match ty {
            ast::Type::Array(element) | ast::Type::Mapping { value: element, .. } => {
                return self.content(element);
            }
            ast::Type::Int { .. } => return Content::Number,
            ast::Type::Address => return Content::Address,
            ast::Type::Named(path) if !path.is_empty() => path[path.len() - 1],
            _ => return Content::Other,
        };
        if self.structs.contains_key(&name) {
            Content::Struct
        } else if self.value_types.contains(&name) {
            Content::Number
        } else if self.enums.contains(&name) {
            Content::Other
        } else if self.has_contract(&name) || name.contains("ERC") {
            Content::Address
        } else {
            Content::Unread
        }
    }

    /// The fields of the struct that a variable holds, through mappings and arrays.
    /// `None` if the type may be a struct whose source was not read.
    pub fn fields(&self, ty: &ast::Type) -> Option<Vec<&'a ast::Variable>> {
        let Some(name) = type_name(ty) else { return Some(Vec::new()) };
        let fields: Vec<_> =
            self.structs.get(&name).into_iter().flatten().flat_map(|own| &own.fields).collect();
        (!fields.is_empty() || self.has_contract(&name)).then_some(fields)
    }
}

impl<'a> Scope<'a> {
    pub fn is_interface(&self) -> bool {
        self.contract.is_some_and(|contract| contract.kind == ast::ContractKind::Interface)
    }

    /// Functions and the getters of public variables.
    pub fn members(&self) -> impl Iterator<Item = Name> {
        let getters = self.items.variables.iter().filter(|variable| variable.is_public);
        self.function_names().chain(getters.filter_map(|variable| variable.name))
    }

    pub fn function_names(&self) -> impl Iterator<Item = Name> {
        self.items.functions.iter().map(|function| function.name)
    }

    /// The state variables, or the parameters, results and locals of every overload of a function.
    pub fn variables(&self, function: Option<Name>) -> Vec<&'a ast::Variable> {
        let Some(name) = function else { return self.items.variables.iter().collect() };
        let mut variables = Vec::new();
        for function in self.items.functions.iter().filter(|function| function.name == name) {
            variables.extend(function.parameters.iter().chain(&function.results));
            variables.extend(locals(function));
        }
        variables
    }

    pub fn mentions(&self, name: Name) -> bool {
        self.file.text.contains(name.as_str()) && words(&self.file.text).any(|word| name == word)
    }
}

/// The contract or struct type of a variable, or of its elements.
pub(crate) fn type_name(ty: &ast::Type) -> Option<Name> {
    match ty {
        ast::Type::Array(element) | ast::Type::Mapping { value: element, .. } => type_name(element),
        ast::Type::Named(path) => path.last().copied(),
        _ => None,
    }
}

/// Whether it holds `bytes32` or the like, as which some feeds and stores pass numbers.
pub(crate) fn holds_words(ty: &ast::Type) -> bool {
    match ty {
        ast::Type::Array(element) | ast::Type::Mapping { value: element, .. } => holds_words(element),
        _ => matches!(ty, ast::Type::FixedBytes),
    }
}

pub(crate) fn is_collection(variable: &ast::Variable) -> bool {
    matches!(variable.ty, ast::Type::Array(_) | ast::Type::Mapping { .. })
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_name_character(character)).filter(|word| !word.is_empty())
}

pub(crate) fn locals(function: &ast::Function) -> Vec<&ast::Variable> {
    let mut locals = Vec::new();
    for statement in statements(function) {
        match &statement.kind {
            StmtKind::Declare(variables, _) => locals.extend(variables.iter().flatten()),
            StmtKind::Try(attempt) => locals.extend(attempt.clauses.iter().flat_map(|clause| &clause.0)),
            _ => {}
        }
    }
    locals
}

/// Every statement of a function, nested ones too, in source order.
pub(crate) fn statements(function: &ast::Function) -> Vec<&Stmt> {
    let (mut all, mut pending) = (Vec::new(), Vec::from_iter(function.body.iter().flatten().rev()));
    while let Some(statement) = pending.pop() {
        all.push(statement);
        let nested: Vec<&Stmt> = match &statement.kind {
            StmtKind::Block(block) => block.iter().collect(),
            StmtKind::If(_, then, otherwise) => [&**then].into_iter().chain(otherwise.as_deref()).collect(),
            StmtKind::Loop(repeated) => repeated.init.iter().chain([&repeated.body]).collect(),
            StmtKind::Try(attempt) => attempt.clauses.iter().flat_map(|clause| &clause.1).collect(),
            _ => Vec::new(),
        };
        pending.extend(nested.into_iter().rev());
    }
    all
}
