//! Splits a project into its packages, which are checked apart so that none can affect another.

use std::{cmp::Reverse, collections::BTreeMap};

use petgraph::unionfind::UnionFind;
use sctype_declare::Declarations;
use sctype_findings::Place;
use sctype_syntax::ast::ContractKind;

use super::*;

/// For each file, its package: the project files that it shares a folder with, imports or is imported by.
pub struct Packages(Vec<usize>);

impl Packages {
    pub fn new(program: &Program, declarations: &Declarations) -> Self {
        let files = &program.sources.files;
        let (mut linked, mut folders) = (UnionFind::new(files.len()), FxHashMap::default());
        for (index, file) in files.iter().enumerate().filter(|file| file.1.role != Role::Support) {
            linked.union(index, *folders.entry(file.path.parent()).or_insert(index));
            for imported in file.ast.imports.iter().filter_map(|import| import.file) {
                if files[imported.0 as usize].role != Role::Support {
                    linked.union(index, imported.0 as usize);
                }
            }
        }
        // A declaration may bind an interface to a contract that nothing imports.
        let bound = |name| declarations.implementations.iter().any(|pair| pair.1 == name);
        if program.contracts.iter().any(|contract| bound(contract.ast.name)) {
            return Self(vec![0; files.len()]);
        }
        Self(linked.into_labeling())
    }

    pub fn of(&self, file: FileId) -> usize {
        self.0[file.0 as usize]
    }
}

/// What one collection starts from.
#[derive(Clone, Default)]
pub struct Part {
    pub package: usize,
    /// Contracts without heirs. Whatever can be called on them from outside is an entry.
    pub deployed: Vec<ContractId>,
    /// Each is an entry unless an earlier one has reached it.
    pub rest: Vec<FunctionId>,
}

impl Project<'_, '_> {
    pub fn parts(&self) -> Vec<Part> {
        let program = self.program;
        let in_project = |file| program.sources.file(file).role != Role::Support;
        let is_deployed = |&id: &ContractId| {
            matches!(program[id].ast.kind, ContractKind::Contract | ContractKind::Abstract)
                && in_project(program[id].file)
                && program.heirs(id).all(|heir| !in_project(program[heir].file))
        };
        let mut deployed = Vec::from_iter(program.contract_ids().filter(is_deployed));
        deployed.sort_by_key(|&id| (program[id].functions.len(), program[id].variables.len()));
        let mut rest = Vec::from_iter(program.function_ids().filter(|&id| in_project(program[id].home.file)));
        // Callers come first, so that a helper is seen with the arguments that it is really given.
        rest.sort_by_key(|&id| (Reverse(self.weights.of(id)), shape(program, id)));

        let mut parts = BTreeMap::<usize, Part>::new();
        for id in deployed {
            parts.entry(self.packages.of(program[id].file)).or_default().deployed.push(id);
        }
        for id in rest {
            parts.entry(self.packages.of(program[id].home.file)).or_default().rest.push(id);
        }
        parts.into_iter().map(|(package, part)| Part { package, ..part }).collect()
    }
}

/// Orders functions by what they are, so that neither renaming nor moving one changes a tie.
pub(super) fn shape(program: &Program, id: FunctionId) -> impl Ord + use<> {
    let function = &program[id];
    let size = function.body.as_ref().map(|body| (body.types.len(), body.block.len()));
    (
        size,
        function.parameters.len(),
        function.results.len(),
        function.ast.visibility,
        function.ast.mutability,
    )
}

impl Part {
    /// The first of its contracts or functions, which stands for all of it.
    pub fn place(&self, program: &Program) -> Place {
        let contract = self.deployed.first().map(|&id| (program[id].file, program[id].ast.span));
        let function = self.rest.first().map(|&id| (program[id].home.file, program[id].ast.span));
        let (file, span) = contract.or(function).unwrap_or((FileId(0), Span::default()));
        Place::Source(file, span)
    }
}
