//! What one evaluation starts from.

use std::cmp::Reverse;

use sctype_findings::Place;
use sctype_syntax::ast::ContractKind;

use super::*;

/// Both lists go by name, so that moving code around never changes which of two places is blamed.
#[derive(Clone, Default)]
pub struct Part {
    /// Contracts without heirs. Whatever can be called on them from outside is an entry.
    pub deployed: Vec<ContractId>,
    /// Each is an entry unless an earlier one has reached it.
    pub rest: Vec<FunctionId>,
}

impl Part {
    pub fn whole(program: &Program) -> Self {
        let in_project = |file| program.sources.file(file).role != Role::Support;
        let is_deployed = |&id: &ContractId| {
            matches!(program[id].ast.kind, ContractKind::Contract | ContractKind::Abstract)
                && in_project(program[id].file)
                && program.heirs(id).all(|heir| !in_project(program[heir].file))
        };
        let mut deployed: Vec<_> = program.contract_ids().filter(is_deployed).collect();
        deployed.sort_by_key(|&id| program[id].ast.name);
        let mut rest: Vec<_> =
            program.function_ids().filter(|&id| in_project(program[id].home.file)).collect();
        rest.sort_by_cached_key(|&id| {
            let function = &program[id];
            let owner = function.home.contract.map(|id| program[id].ast.name);
            (owner, Reverse(function.ast.visibility), function.ast.name)
        });
        Self { deployed, rest }
    }

    /// The first of its contracts or functions, which stands for all of it.
    pub fn place(&self, program: &Program) -> Place {
        let contract = self.deployed.first().map(|&id| (program[id].file, program[id].ast.span));
        let function = self.rest.first().map(|&id| (program[id].home.file, program[id].ast.span));
        let (file, span) = contract.or(function).unwrap_or((FileId(0), Span::default()));
        Place::Source(file, span)
    }
}
