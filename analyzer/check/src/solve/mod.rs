//! Solves the equations in four views, from the coarsest to the finest.
//!
//! A site that one view blames is left out of the later ones, so a root cause gives one finding.

mod blame;
mod identity;
mod paths;
mod pegs;
mod scales;
mod system;
mod templates;
mod units;

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_ir::Program;
use sctype_units::{Exponent, Form};
pub use system::View;

use self::{identity::Identity, system::System};
use crate::evidence::*;

#[derive(Default)]
pub struct Solution {
    pub conflicts: Vec<Conflict>,
    pub assumptions: Vec<(SiteId, Assumption)>,
    /// The sites whose operand types follow from the rest of the program.
    pub checked: FxHashSet<SiteId>,
}

/// An equation that contradicts the rest.
pub struct Conflict {
    pub view: View,
    pub site: SiteId,
    /// The left side less the right, as far as the contradiction goes.
    pub leftover: Form,
    pub sides: [Description; 2],
    /// Other sites that take part, each with the type of the value there.
    pub witnesses: Vec<(SiteId, Description)>,
    /// Whether it is a sum over a loop of values whose unit changes with each iteration.
    pub escapes_loop: bool,
    /// Whether the odd one out is a declaration.
    pub is_declared: bool,
}

/// A solved type in each view.
#[derive(Clone, Default)]
pub struct Description {
    pub dimension: Form,
    pub scale: Form,
    pub unit: Form,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Assumption {
    /// These tokens or feeds have these decimals.
    Decimals(Vec<(TermId, i32)>),
    SameDecimals(TermId, TermId),
    /// Two tokens count one for one.
    Peg(TermId, TermId),
    /// Two addresses hold the same token.
    Alias(TermId, TermId),
    /// All the tokens that a loop goes over count one for one.
    Basket(TermId),
}

enum Verdict {
    Harmless,
    Assumed(Assumption),
    Fault,
}

/// The equations behind a contradiction, each with its multiple. The contradicting one is last.
type Cycle = Vec<(u32, Exponent)>;

struct Judge<'a, 's> {
    program: &'a Program<'s>,
    evidence: &'a mut Evidence,
    identity: Identity,
    /// The decimals that the code has been seen to rely on.
    assumed_decimals: FxHashMap<TermId, i32>,
    /// The names of tokens that the project counts one for one.
    pegs: FxHashSet<[sctype_syntax::ast::Name; 2]>,
}

pub fn solve(program: &Program, evidence: &mut Evidence) -> Solution {
    let identity = Identity::new(evidence);
    let mut judge = Judge { program, evidence, identity, assumed_decimals: FxHashMap::default(), pegs: FxHashSet::default() };
    let groups = blame::groups(judge.evidence);
    let (mut solution, mut blamed) = (Solution::default(), FxHashSet::default());
    let mut systems: Vec<System> = Vec::new();
    let mut faults = Vec::new();
    for view in [View::Dimension, View::Scale, View::Token, View::Decimals] {
        let mut system = System::new(view, &mut judge, &groups, &blamed, systems.first_mut());
        let found = blame::settle(&mut system, &mut judge, &mut solution);
        blamed.extend(found.iter().map(|fault| system.group(fault.equation)));
        faults.extend(found);
        systems.push(system);
    }
    if let [_, _, tokens, decimals] = systems.as_mut_slice() {
        faults.extend(judge.escapes(tokens, decimals, &blamed, &mut solution));
    }
    judge.evidence.faults.retain(|fault| {
        let dimension = fault.amount.as_ref().map(|amount| systems[0].resolve(amount)).unwrap_or_default();
        !dimension.symbols().any(|symbol| matches!(symbol, Symbols::SECONDS | Symbols::BLOCKS))
    });
    let mut describe = |form: &Form| {
        let [dimension, scale, unit] = [0, 1, 2].map(|view| systems[view].resolve(form));
        Description { dimension, scale, unit }
    };
    for fault in faults {
        let equations = &judge.evidence.equations;
        let equation = &equations[fault.equation as usize];
        let mut sides = [&equation.left, &equation.right].map(&mut describe);
        for (side, seen) in sides.iter_mut().zip(fault.sides) {
            match fault.view {
                View::Dimension => side.dimension = seen,
                View::Token => side.unit = seen,
                View::Scale | View::Decimals => side.scale = seen,
            }
        }
        let witnesses = fault.witnesses.iter().map(|&index| &equations[index as usize]);
        let witnesses = witnesses.map(|equation| (equation.site, describe(&equation.right))).collect();
        let (view, leftover, escapes_loop) = (fault.view, fault.leftover, fault.escapes_loop);
        solution.conflicts.push(Conflict { view, site: equation.site, leftover, sides, witnesses, escapes_loop, is_declared: equation.trust == Trust::Declared });
    }
    solution
}

impl Judge<'_, '_> {
    /// One contract may be deployed twice for two purposes, as an average of prices and an average of
    /// reserves. What holds for one instance then says nothing of the other.
    fn spans_instances(&self, system: &System, cycle: &Cycle) -> bool {
        let Evidence { symbols, terms, equations, .. } = &*self.evidence;
        let mut owners = FxHashMap::default();
        let stated = cycle.iter().map(|step| &equations[system.rows[step.0 as usize].equation as usize]);
        let variables = stated.flat_map(|equation| equation.left.symbols().chain(equation.right.symbols())).filter(|symbol| symbol.is_variable());
        variables.filter_map(|variable| symbols.variables()[variable.index()].cell).any(|(family, location)| {
            let owner = symbols.keys(terms, family, location).last().map(|&owner| terms[owner]);
            matches!(owner, Some(Term::Field(holder, name)) if *owners.entry((family, holder)).or_insert(name) != name)
        })
    }

    fn verdict(&mut self, system: &mut System, leftover: &Form, cycle: &Cycle) -> Verdict {
        match system.view {
            _ if self.spans_instances(system, cycle) => Verdict::Harmless,
            View::Dimension => self.judge_dimension(system, leftover, cycle),
            View::Scale => self.judge_scale(system, leftover, cycle),
            View::Token => self.judge_tokens(system, leftover, cycle),
            View::Decimals => self.judge_decimals(system, leftover, cycle),
        }
    }
}
