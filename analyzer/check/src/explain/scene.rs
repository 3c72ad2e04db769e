//! The function around a conflict, with the solved type of each of its values.

use rustc_hash::FxHashMap;
use sctype_ir::{FunctionId, Instruction, Op, Operand, Program, ValueId};
use sctype_slice::{Definition, Flow};

use super::statement::one_line;
use crate::{
    constraints::*,
    solve::{Description, Solution},
    triage::Verdict,
};

/// Each finding looks through its whole function, so a huge one with many would take quadratic time.
const MAX_VALUES: usize = 1_500;

pub struct Scene<'a> {
    pub function: FunctionId,
    pub flow: Flow<'a>,
    values: Vec<Solved>,
    /// For each address, the value that names it best.
    addresses: FxHashMap<TermId, ValueId>,
    /// The loads that read back what the function stored.
    pub stored: FxHashMap<ValueId, Operand>,
}

pub struct Solved {
    pub term: TermId,
    pub ty: Description,
    /// The address whose `decimals()` it is.
    pub decimals_of: Option<TermId>,
    /// The one term for all the names of an address.
    pub address: Option<TermId>,
    /// As the source spells it.
    pub name: String,
    /// Whether a local takes it as it is.
    pub is_renamed: bool,
}

#[derive(Default)]
pub struct Scenes<'a> {
    /// By their visits.
    calls: FxHashMap<u32, Scene<'a>>,
    digits: FxHashMap<TermId, Digits>,
}

/// What is known of the decimals of an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Digits {
    Known(i32),
    OfToken,
    OfFeed,
}

impl Digits {
    fn of(address: TermId, terms: &mut Terms, solution: &mut Solution) -> Self {
        match solution.identity.known_decimals(terms, address) {
            Some(count) => Self::Known(count),
            None if solution.identity.is_feed(terms, address) => Self::OfFeed,
            None => Self::OfToken,
        }
    }
}

impl<'a> Scenes<'a> {
    pub fn new(
        program: &'a Program,
        verdicts: &[Verdict],
        constraints: &mut Constraints,
        solution: &mut Solution,
    ) -> Self {
        let mut scenes = Self::default();
        if verdicts.is_empty() {
            return scenes;
        }
        for conflict in verdicts.iter().filter_map(Verdict::conflict) {
            let Constraint { visit: Some(index), site, .. } = *constraints.get(conflict.constraint) else {
                continue;
            };
            let visit = &constraints.visits[index as usize];
            let is_own = constraints.sites[site].function == Some(visit.function);
            if is_own && (1..=MAX_VALUES).contains(&visit.values.len()) && !scenes.calls.contains_key(&index)
            {
                scenes.calls.extend(
                    Scene::new(program, visit, &mut constraints.terms, solution).map(|it| (index, it)),
                );
            }
        }
        let read = scenes.calls.values().flat_map(|scene| &scene.values).filter_map(|seen| seen.decimals_of);
        let addresses = constraints.symbols.atoms().iter().filter_map(|atom| atom.address()).chain(read);

        scenes.digits = addresses
            .map(|address| (address, Digits::of(address, &mut constraints.terms, solution)))
            .collect();
        scenes
    }

    pub fn of(&self, constraints: &Constraints, constraint: u32) -> Option<&Scene<'a>> {
        let Constraint { visit, site, .. } = *constraints.get(constraint);
        self.calls.get(&visit?).filter(|scene| constraints.sites[site].function == Some(scene.function))
    }

    pub fn digits(&self, address: TermId) -> Digits {
        self.digits.get(&address).copied().unwrap_or(Digits::OfToken)
    }
}

impl<'a> Scene<'a> {
    fn new(program: &'a Program, visit: &Visit, terms: &mut Terms, solution: &mut Solution) -> Option<Self> {
        let function = &program[visit.function];
        let flow = Flow::new(function.body.as_ref()?, &program.sources.file(function.home.file).text);
        let (mut values, mut addresses) = (Vec::<Solved>::new(), FxHashMap::<_, ValueId>::default());
        for (Seen { term, form, .. }, id) in
            visit.values.iter().zip((0..flow.body.types.len() as u32).map(ValueId))
        {
            let name = match (function.ast.parameters.get(id.0 as usize), flow.definition(id)) {
                (Some(parameter), _) => parameter.name.unwrap_or_default().to_string(),
                (_, Definition::Op(Op::Bind(name, _))) => name.to_string(),
                (_, Definition::Input) if let Term::Field(_, name) | Term::Fresh(name) = terms[*term] => {
                    name.to_string()
                }
                (_, Definition::Result(call, _)) if call.results.len() > 1 => String::new(),
                _ => flow.span(id).map(|span| one_line(flow.text, span)).unwrap_or_default(),
            };
            let is_address = !flow.body.ty(id).is_integer() && *term != Terms::ZERO;
            if is_address && !name.is_empty() && !matches!(terms[*term], Term::Instance(_)) {
                let best = addresses.entry(solution.identity.canonical(terms, *term)).or_insert(id);
                if values.get(best.0 as usize).is_some_and(|best| name.len() < best.name.len()) {
                    *best = id;
                }
            }
            let decimals_of = match terms[*term] {
                Term::Decimals(address) => Some(solution.identity.canonical(terms, address)),
                _ => None,
            };
            if let Definition::Op(Op::Bind(_, source)) = flow.definition(id) {
                values[source.value.0 as usize].is_renamed = true;
            }
            values.push(Solved {
                term: *term,
                ty: solution.describe(form),
                decimals_of,
                address: is_address.then(|| solution.identity.canonical(terms, *term)),
                name,
                is_renamed: false,
            });
        }
        let stored = read_back(&flow, &values);
        Some(Self { function: visit.function, flow, values, addresses, stored })
    }

    pub fn seen(&self, id: ValueId) -> &Solved {
        &self.values[id.0 as usize]
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = (ValueId, &Solved)> {
        self.values.iter().enumerate().map(|(index, seen)| (ValueId(index as u32), seen))
    }

    /// Whether it is a parameter or a local.
    pub fn is_variable(&self, id: ValueId) -> bool {
        matches!(self.flow.definition(id), Definition::Input | Definition::Op(Op::Bind(..)))
    }

    pub fn address(&self, term: TermId) -> Option<ValueId> {
        self.addresses.get(&term).copied()
    }
}

fn read_back(flow: &Flow, values: &[Solved]) -> FxHashMap<ValueId, Operand> {
    let (mut written, mut loads) = (FxHashMap::default(), FxHashMap::default());
    let term = |operand: &Operand| values[operand.value.0 as usize].term;
    flow.body.walk(&mut |instruction| match instruction {
        Instruction::Store { value, .. } if term(value) != Terms::ZERO => {
            _ = written.insert(term(value), *value)
        }
        Instruction::Let(result, Op::Load(_)) => {
            loads.extend(written.get(&term(result)).map(|&stored| (result.value, stored)));
        }
        _ => {}
    });
    loads
}
