//! What a name means in a contract or a file, and what `using for` attaches there.

use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::{
    FileId, Sources,
    ast::{self, ImportedNames, Name},
};
use smallvec::{SmallVec, smallvec};

use crate::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Item<'s> {
    Contract(ContractId),
    Function(FunctionId),
    Variable(VariableId),
    Struct(StructId),
    ValueType(ValueTypeId),
    Enum(&'s ast::Enum),
    Namespace(FileId),
}

impl Item<'_> {
    pub fn as_type(self) -> Option<Type> {
        match self {
            Self::Contract(id) => Some(Type::Contract(id)),
            Self::Struct(id) => Some(Type::Struct(id)),
            Self::ValueType(id) => Some(Type::Value(id)),
            Self::Enum(ast) => Some(Type::Enum(ast.name)),
            _ => None,
        }
    }

    pub fn as_function(self) -> Option<FunctionId> {
        if let Self::Function(id) = self { Some(id) } else { None }
    }
}

/// Several only for overloads and overrides.
pub(crate) type Items<'s> = SmallVec<[Item<'s>; 1]>;

/// One library or function of a `using for` directive.
#[derive(Clone, PartialEq)]
pub(crate) struct Attachment<'s> {
    pub name: Name,
    /// Empty if the source is absent.
    pub items: Items<'s>,
    pub ty: Option<Type>,
    pub operator: Option<ast::Operator>,
}

pub(crate) struct Scopes<'s> {
    /// Until they are indexed.
    members: Vec<(ContractId, Name, Item<'s>)>,
    top_level: FxHashMap<Name, Vec<(FileId, Item<'s>)>>,
    /// Names that some import introduces with `as`.
    aliases: FxHashSet<Name>,
    imported: Vec<Mutex<FxHashMap<Name, Items<'s>>>>,
    file_attachments: Vec<Vec<Attachment<'s>>>,
    /// Each contract's own and inherited ones, the nearest first and without repeats.
    contract_attachments: Vec<Vec<Attachment<'s>>>,
    global_attachments: Vec<Attachment<'s>>,
}

impl<'s> Scopes<'s> {
    pub fn new(sources: &Sources) -> Self {
        let mut aliases = FxHashSet::default();
        for import in sources.files.iter().flat_map(|file| &file.ast.imports) {
            match &import.names {
                ImportedNames::All => {}
                ImportedNames::Namespace(name) => _ = aliases.insert(*name),
                ImportedNames::Listed(names) => {
                    aliases.extend(names.iter().filter(|name| name.0 != name.1).map(|name| name.1));
                }
            }
        }
        Self {
            members: Vec::new(),
            top_level: FxHashMap::default(),
            aliases,
            imported: sources.files.iter().map(|_| Mutex::default()).collect(),
            file_attachments: Vec::new(),
            contract_attachments: Vec::new(),
            global_attachments: Vec::new(),
        }
    }

    pub fn add(&mut self, home: Home, name: Name, item: Item<'s>) {
        match home.contract {
            Some(contract) => self.members.push((contract, name, item)),
            None => self.top_level.entry(name).or_default().push((home.file, item)),
        }
    }

    pub fn take_members(&mut self) -> Vec<(ContractId, Name, Item<'s>)> {
        std::mem::take(&mut self.members)
    }
}

impl<'s> Program<'s> {
    pub(crate) fn lookup(&self, home: Home, name: Name) -> Items<'s> {
        let members: Items = home.contract.into_iter().flat_map(|id| self.members(id, name)).collect();
        if members.is_empty() { self.lookup_in_file(home.file, name) } else { members }
    }

    pub(crate) fn lookup_path(&self, home: Home, path: &[Name]) -> Items<'s> {
        let Some((&first, rest)) = path.split_first() else { return Items::new() };
        let mut items = self.lookup(home, first);
        // In a path, a contract's name is never the old-style constructor that shares it.
        if !rest.is_empty() && items.iter().all(|item| item.as_function().is_some()) {
            items = self.lookup_in_file(home.file, first);
        }
        rest.iter()
            .fold(items, |items, &name| items.first().map_or_else(Items::new, |&i| self.inside(i, name)))
    }

    /// `owner.name`, where the owner is a contract or an imported file.
    pub(crate) fn inside(&self, owner: Item<'s>, name: Name) -> Items<'s> {
        match owner {
            Item::Contract(id) => self.members(id, name).collect(),
            Item::Namespace(file) => self.lookup_in_file(file, name),
            _ => Items::new(),
        }
    }

    fn lookup_in_file(&self, file: FileId, name: Name) -> Items<'s> {
        let declared = self.scopes.top_level.get(&name).map_or(&[][..], Vec::as_slice);
        if !self.scopes.aliases.contains(&name) {
            // A type declared once needs no search, and is found even if its remapping is missing.
            match declared {
                [] => return Items::new(),
                [(_, item)] if item.as_type().is_some() => return smallvec![*item],
                _ => {}
            }
        }
        let mut cache = self.scopes.imported[file.0 as usize].lock().expect("no lookup panics");
        cache.entry(name).or_insert_with(|| self.search_imports(file, name)).clone()
    }

    fn search_imports(&self, start: FileId, name: Name) -> Items<'s> {
        let mut found = Items::new();
        let mut queue = vec![(start, name)];
        let mut seen: FxHashSet<_> = queue.iter().copied().collect();
        let mut next = 0;
        while let Some(&(file, name)) = queue.get(next) {
            next += 1;
            let declared = self.scopes.top_level.get(&name).map_or(&[][..], Vec::as_slice);
            let here = &declared[declared.partition_point(|item| item.0 < file)..];
            found.extend(here.iter().take_while(|item| item.0 == file).map(|item| item.1));
            // Only free functions can be overloaded across files.
            if found.iter().any(|item| item.as_function().is_none()) {
                break;
            }
            for import in &self.sources.file(file).ast.imports {
                let Some(target) = import.file else { continue };
                let source_name = match &import.names {
                    ImportedNames::All => Some(name),
                    ImportedNames::Listed(names) => names.iter().find(|n| n.1 == name).map(|n| n.0),
                    ImportedNames::Namespace(alias) => {
                        found.extend((*alias == name).then_some(Item::Namespace(target)));
                        None
                    }
                };
                queue.extend(source_name.map(|name| (target, name)).filter(|&key| seen.insert(key)));
            }
        }
        found
    }

    pub(crate) fn resolve_usings(&mut self, bases_first: &[ContractId]) {
        let (mut files, mut globals) = (Vec::new(), Vec::new());
        for (index, source) in self.sources.files.iter().enumerate() {
            let home = Home { file: FileId(index as u32), contract: None };
            let usings = source.ast.items.usings.iter();
            files.push(self.attach(home, usings.clone().filter(|using| !using.is_global)));
            globals.extend(self.attach(home, usings.filter(|using| using.is_global)));
        }
        let in_contract = |id: ContractId| {
            self.attach(Home { file: self[id].file, contract: Some(id) }, self[id].ast.items.usings.iter())
        };
        let own: Vec<_> = self.contract_ids().map(in_contract).collect();
        let mut in_force = vec![Vec::new(); own.len()];
        for &id in bases_first {
            // Before Solidity 0.7 they were inherited.
            let lists = match self[id].lineage.sole_base {
                Some(base) => vec![&own[id.0 as usize], &in_force[base.0 as usize]],
                None => self.linearisation(id).map(|base| &own[base.0 as usize]).collect(),
            };
            let mut distinct = Vec::new();
            for attachment in lists.into_iter().flatten() {
                if !distinct.contains(attachment) {
                    distinct.push(attachment.clone());
                }
            }
            in_force[id.0 as usize] = sctype_syntax::fitted(distinct);
        }
        self.scopes.contract_attachments = in_force;
        self.scopes.file_attachments = files;
        self.scopes.global_attachments = globals;
    }

    fn attach(&self, home: Home, usings: impl Iterator<Item = &'s ast::Using>) -> Vec<Attachment<'s>> {
        let file_level = Home { contract: None, ..home };
        let each = usings.flat_map(|using| using.attached.iter().map(move |attached| (using, attached)));
        each.map(|(using, (path, operator))| Attachment {
            name: match self.lookup_path(file_level, path).is_empty() {
                true => self.declared_name(home.file, path.last().copied().unwrap_or_default()),
                false => path.last().copied().unwrap_or_default(),
            },
            items: self.lookup_path(file_level, path),
            ty: using.ty.as_ref().map(|ty| self.resolve_type(home, ty)),
            operator: *operator,
        })
        .collect()
    }

    /// The directives in force, nearest first.
    pub(crate) fn attachments(&self, home: Home) -> impl Iterator<Item = &Attachment<'s>> {
        (home.contract.into_iter())
            .flat_map(|id| &self.scopes.contract_attachments[id.0 as usize])
            .chain(&self.scopes.file_attachments[home.file.0 as usize])
            .chain(&self.scopes.global_attachments)
    }
}
