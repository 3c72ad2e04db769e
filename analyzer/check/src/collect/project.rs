//! The ways to evaluate a part of a project: for its evidence, for the values of some calls, or only
//! to see whose storage it uses.

use sctype_declare::Declarations;
use sctype_ir::{Constant, StructId};

use super::{trace::Tracer, *};
use crate::names::Vocabulary;

/// What every evaluation of one program shares.
pub struct Project<'a, 's> {
    pub vocabulary: Vocabulary,
    pub program: &'a Program<'s>,
    pub declarations: &'a Declarations,
    pub(super) implementations: link::Implementations,
    pub(super) heights: heights::Heights,
    /// That of the frame outside every entry.
    pub(super) no_body: Body,
}

/// Whose storage a location is in. Types pass from one entry to another only through storage.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Keeper {
    Contract(ContractId),
    Layout(StructId),
    /// A contract outside the project, at an address that a constant holds.
    Named(Name),
    Address(Constant),
}

pub struct Footprint {
    pub keepers: FxHashSet<Keeper>,
    pub constraints: usize,
}

impl<'a, 's> Project<'a, 's> {
    pub fn new(program: &'a Program<'s>, declarations: &'a Declarations) -> Self {
        Self {
            program,
            declarations,
            vocabulary: Vocabulary::new(program),
            implementations: link::Implementations::new(program),
            heights: heights::Heights::new(program),
            no_body: Body::default(),
        }
    }

    /// Also gives the functions that were reached.
    pub fn evaluate(&self, part: &Part, keeps_visits: bool) -> (Constraints, FxHashSet<FunctionId>) {
        let mut collector = Collector::new(self, keeps_visits, None);
        collector.run(part);
        (collector.out, collector.agenda.visited)
    }

    /// The values of some calls, in the terms and variables that [`Self::evaluate`] gave them.
    pub fn trace(&self, part: &Part, calls: FxHashSet<CallKey>) -> Vec<Trace> {
        if calls.is_empty() {
            return Vec::new();
        }
        let mut collector = Collector::new(self, false, Some(Tracer::new(calls)));
        collector.run(part);
        collector.tracer.map(|tracer| tracer.traces).unwrap_or_default()
    }

    /// The footprint of each part, and the functions that any of them reached.
    pub fn survey(&self, parts: &[Part]) -> (Vec<Footprint>, FxHashSet<FunctionId>) {
        let mut collector = Collector::new(self, false, None);
        let footprints = parts.iter().map(|part| {
            collector.run(part);
            let footprint = Footprint::of(self.program, part, &collector.out);
            collector.forget_since(0);
            footprint
        });
        (footprints.collect(), collector.agenda.visited)
    }
}

impl Footprint {
    fn of(program: &Program, part: &Part, constraints: &Constraints) -> Self {
        let families: FxHashSet<_> =
            constraints.list.iter().flat_map(|it| constraints.families(it)).collect();
        let used = families.into_iter().filter_map(|family| keeper(constraints, family));
        let homes = part.rest.iter().filter_map(|&id| program[id].home.contract);
        let own = part.deployed.iter().copied().chain(homes).map(Keeper::Contract);
        Self { keepers: used.chain(own).collect(), constraints: constraints.list.len() }
    }
}

fn keeper(constraints: &Constraints, family: FamilyId) -> Option<Keeper> {
    let terms = &constraints.terms;
    let address = match constraints.symbols.root(family) {
        Family::Storage(contract) => return Some(Keeper::Contract(contract)),
        Family::Layout(layout) => return Some(Keeper::Layout(layout)),
        Family::Object(address) if !terms.is_local(address) => address,
        _ => return None,
    };
    let owners = std::iter::successors(Some(address), |&term| match terms[term] {
        Term::Field(owner, _) | Term::Element(owner, _) | Term::Choice(_, owner, _) => Some(owner),
        _ => None,
    });
    let origin = owners.last()?;
    match terms[origin] {
        Term::Instance(contract) => Some(Keeper::Contract(contract)),
        Term::Named(name) => Some(Keeper::Named(name)),
        _ => terms.as_constant(origin).cloned().map(Keeper::Address),
    }
}
