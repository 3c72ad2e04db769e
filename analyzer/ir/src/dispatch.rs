//! Which body a call runs: overloads, overrides, `super` and implementations of interfaces.

use sctype_syntax::ast::{Name, Visibility};

use crate::{scope::Item, *};

/// What an external call can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Member {
    Function(FunctionId),
    Getter(VariableId),
}

impl Program<'_> {
    /// The override of `function` that runs in `contract`, looking only past `after` for `super`.
    pub fn dispatch(
        &self,
        contract: ContractId,
        function: FunctionId,
        after: Option<ContractId>,
    ) -> FunctionId {
        let owner = after.or(self[function].home.contract);
        if !owner.is_some_and(|owner| self.derives_from(contract, owner))
            || self[function].ast.visibility == Visibility::Private
        {
            return function;
        }
        let name = self[function].ast.name;
        let runs =
            |&id: &FunctionId| self[id].body.is_some() && self[id].parameters == self[function].parameters;
        let found = match after {
            Some(after) => self
                .members_in(self.runs_after(contract, after), name)
                .filter_map(Item::as_function)
                .find(runs),
            None => self.members(contract, name).filter_map(Item::as_function).find(runs),
        };
        found.unwrap_or(function)
    }

    /// The public functions and getters of that name and arity, the most derived first.
    pub fn external_members(&self, id: ContractId, name: Name, arity: usize) -> impl Iterator<Item = Member> {
        self.members(id, name).filter_map(move |item| match item {
            Item::Function(id) => {
                let fits =
                    self[id].ast.visibility >= Visibility::Public && self[id].parameters.len() == arity;
                fits.then_some(Member::Function(id))
            }
            Item::Variable(id) => {
                let keys = std::iter::successors(self[id].ty.element(), |ty| ty.element()).count();
                (self[id].ast.is_public && keys == arity).then_some(Member::Getter(id))
            }
            _ => None,
        })
    }

    /// The function of that name and arity that has a body in `contract` or its bases.
    pub fn function_named(&self, contract: ContractId, name: Name, arity: usize) -> Option<FunctionId> {
        let mut functions = self.members(contract, name).filter_map(Item::as_function);
        functions.find(|&id| self[id].body.is_some() && self[id].parameters.len() == arity)
    }

    pub fn variable_named(&self, contract: ContractId, name: Name) -> Option<VariableId> {
        self.members(contract, name)
            .find_map(|item| if let Item::Variable(id) = item { Some(id) } else { None })
    }

    pub fn has_member(&self, contract: ContractId, name: Name) -> bool {
        self.members(contract, name).next().is_some()
    }

    /// How well an argument suits a parameter: 0 if not at all, and more for a closer type.
    pub(crate) fn fit(&self, argument: &Type, parameter: &Type) -> u32 {
        match (argument, parameter) {
            _ if argument == parameter => 4,
            (Type::Unknown, parameter) => 1 + u32::from(*parameter == Type::UINT),
            (_, Type::Unknown) => 1,
            (Type::Int { signed: from, .. }, Type::Int { signed: to, .. }) => 1 + 2 * u32::from(from == to),
            (Type::Contract(from), Type::Contract(to)) => 1 + 2 * u32::from(self.derives_from(*from, *to)),
            (Type::Contract(_) | Type::Missing(_), Type::Address | Type::Missing(_) | Type::Contract(_)) => 1,
            (Type::Int { .. } | Type::Bytes, Type::FixedBytes) | (Type::Int { .. }, Type::Address) => 1,
            (Type::Array(from), Type::Array(to)) => self.fit(from, to),
            _ => 0,
        }
    }
}
