//! Tells project code from the rest by what it imports, inherits and deploys.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::layout::is_named_as_mock;
use crate::ast::{Contract, ContractKind, Import, ImportedNames, Name};
use crate::{Kind, SourceFile, lexemes};

const TEST_LIBRARIES: [&str; 4] = ["forge-std/", "ds-test/", "prb-test/", "@prb/test/"];
const TEST_BASES: [(&str, Kind); 4] =
    [("Test", Kind::Test), ("DSTest", Kind::Test), ("PRBTest", Kind::Test), ("Script", Kind::Script)];

/// For each file, the contracts in its scope that descend from the base of forge's tests or scripts.
pub(crate) struct Harnesses(Vec<BTreeMap<Name, Kind>>);

impl Harnesses {
    pub fn find(files: &[SourceFile]) -> Self {
        let mut found = Self(vec![BTreeMap::new(); files.len()]);
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (index, file) in files.iter().enumerate() {
                let imported: Vec<_> = file.ast.imports.iter().flat_map(|it| found.imported(it)).collect();
                let scope = &mut found.0[index];
                let before = scope.len();
                scope.extend(imported);
                for contract in &file.ast.contracts {
                    scope.extend(inherited(contract, scope).map(|kind| (contract.name, kind)));
                }
                has_grown |= scope.len() > before;
            }
        }
        found
    }

    fn imported(&self, import: &Import) -> Vec<(Name, Kind)> {
        let mut offered = import.file.map(|id| self.0[id.0 as usize].clone()).unwrap_or_default();
        if TEST_LIBRARIES.iter().any(|library| import.path.contains(library)) {
            offered.extend(TEST_BASES.map(|(name, kind)| (Name::from(name), kind)));
        }
        match &import.names {
            ImportedNames::Listed(names) => {
                names.iter().filter_map(|(declared, local)| Some((*local, *offered.get(declared)?))).collect()
            }
            ImportedNames::All | ImportedNames::Namespace(_) => offered.into_iter().collect(),
        }
    }

    /// Whether a file holds tests or scripts, and no other contract that could be deployed.
    pub fn judge(&self, index: usize, file: &SourceFile, is_in_sources: bool) -> Option<Kind> {
        let kind_of = |contract| inherited(contract, &self.0[index]);
        let mut contracts = file.ast.contracts.iter();
        // A contract in the sources may inherit `Test` only for its logging, while it is debugged.
        let kind = contracts.clone().filter(|it| !is_in_sources || is_run_by_forge(it)).find_map(kind_of)?;
        let is_aside = |it| kind_of(it).is_some() || it.kind == ContractKind::Interface;
        contracts.all(|it| is_aside(it) || is_named_as_mock(&it.name)).then_some(kind)
    }
}

fn inherited(contract: &Contract, scope: &BTreeMap<Name, Kind>) -> Option<Kind> {
    contract.bases.iter().find_map(|base| scope.get(base.name.last()?).copied())
}

fn is_run_by_forge(contract: &Contract) -> bool {
    let mut names = contract.items.functions.iter().map(|function| function.name.as_str());
    names.any(|name| matches!(name, "setUp" | "run") || name.starts_with("test"))
}

/// The names whose code goes on chain with that of some files.
#[derive(Default)]
pub(crate) struct Uses<'a> {
    /// Inherited, or deployed by `new` or through `type(..)`.
    contracts: FxHashSet<&'a str>,
    /// Every word, since a library or a free function is compiled into whatever names it.
    words: FxHashSet<&'a str>,
}

impl<'a> Uses<'a> {
    pub fn add(&mut self, file: &'a SourceFile) {
        let bases = file.ast.contracts.iter().flat_map(|contract| &contract.bases);
        self.contracts.extend(bases.filter_map(|base| Some(base.name.last()?.as_str())));
        let is_import = |at| file.ast.imports.iter().any(|import| import.span.contains(at));
        let code = lexemes(&file.text).filter(|it| !it.is_comment && !is_import(it.span));
        let code: Vec<_> = code.map(|token| token.text).collect();
        for at in 0..code.len() {
            if let ["new", _, ".", name, ..] | ["new", name, ..] | ["type", "(", name, ..] = code[at..] {
                self.contracts.insert(name);
            }
        }
        self.words.extend(code);
        for import in &file.ast.imports {
            let ImportedNames::Listed(names) = &import.names else { continue };
            for (declared, local) in names {
                for used in [&mut self.contracts, &mut self.words] {
                    used.extend(used.contains(local.as_str()).then_some(declared.as_str()));
                }
            }
        }
    }

    pub fn need(&self, file: &SourceFile) -> bool {
        let is_used = |contract: &Contract| match contract.kind {
            ContractKind::Library => self.words.contains(contract.name.as_str()),
            _ => self.contracts.contains(contract.name.as_str()),
        };
        file.ast.contracts.iter().any(is_used)
            || file.ast.items.functions.iter().any(|function| self.words.contains(function.name.as_str()))
    }
}
