//! Weighs each conflict: is it a slip, or is some expectation or guess wrong?
//!
//! `reading` says what a residual means, `blame` groups the conflicts that one edit would settle and picks
//! that edit, `signs` lists what speaks for and against it, and `costs` adds those up to a margin. The margin
//! alone decides between an error, a warning and an assumption.

mod annotated;
mod blame;
mod causes;
mod costs;
mod effects;
mod escapes;
mod gap;
mod habits;
mod lints;
mod paths;
mod reading;
mod scales;
mod shortcuts;
mod sign;
mod signs;
mod suspicion;
mod times;
mod tokens;
mod twins;
mod views;

pub use costs::Costs;
pub use effects::Effects;
pub use habits::Habit;
use rustc_hash::FxHashSet;
use sctype_findings::{Evidence, Level};
use sctype_ir::Program;
use sctype_lexicon::Lexicon;
use sctype_syntax::{FileId, ast::Span};
use sctype_units::Form;
pub use sign::{Sign, Signs};

use crate::{
    constraints::*,
    solve::{Context, Description, Groups, Identity, Solution, View},
};

#[derive(Default)]
pub struct Triaged {
    /// One for each cause, whether it is reported or not.
    pub verdicts: Vec<Verdict>,
    pub assumptions: Vec<(SiteId, Assumption)>,
    /// The sites whose types agree with what the rest of the program gives them.
    pub checked: FxHashSet<SiteId>,
    pub habits: Vec<Habit>,
    pub effects: Effects,
}

pub struct Verdict {
    pub site: SiteId,
    pub subject: Subject,
    pub signs: Signs,
    pub margin: f64,
    /// Absent where an innocent explanation is much the likelier.
    pub level: Option<Level>,
    pub evidence: Evidence,
    /// What would make the code right.
    pub assumption: Option<Assumption>,
}

pub enum Subject {
    Conflict(Box<Conflict>),
    /// Into [`Constraints::lints`].
    Lint(usize),
}

/// A constraint that contradicts the rest.
pub struct Conflict {
    pub view: View,
    pub constraint: u32,
    pub site: SiteId,
    /// The left side less the right, as far as the contradiction goes.
    pub residual: Form,
    pub sides: [Description; 2],
    /// The other constraints of the unsat core, each with the type of its right side.
    pub witnesses: Vec<(u32, Description)>,
    /// Constraints that support the templates which take part.
    pub precedents: Vec<u32>,
    /// The expectations that it rests on.
    pub expectations: Vec<u32>,
    /// Whether it is a sum over a loop of values whose unit changes with each iteration.
    pub escapes_loop: bool,
    /// Whether the odd one out is a declaration.
    pub is_declared: bool,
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

struct Triage<'a, 's> {
    program: &'a Program<'s>,
    lexicon: &'a Lexicon,
    context: Context<'a>,
    groups: Groups,
    twins: twins::Twins,
    habits: habits::Habits,
    effects: Effects,
    /// The functions that serve many calls, or are named as plain arithmetic.
    generic: FxHashSet<sctype_ir::FunctionId>,
    checked: FxHashSet<SiteId>,
}

/// What is needed beyond the findings.
#[derive(Clone, Copy)]
pub struct Wants {
    /// Every view of types, even one that can have no conflict.
    pub types: bool,
    /// The verdicts that are not reported.
    pub dismissed: bool,
}

pub fn triage(
    program: &Program,
    lexicon: &Lexicon,
    constraints: &mut Constraints,
    wants: Wants,
) -> (Triaged, Solution) {
    let (identity, groups) = (Identity::new(constraints), Groups::new(constraints));
    let generic = suspicion::generic_functions(program, lexicon, constraints);
    let twins = twins::Twins::new(program, &constraints.sites);
    let mut context = Context { constraints, identity };
    let effects = Effects::new(&mut context);
    let (habits, checked) = Default::default();
    let mut triage = Triage { program, lexicon, context, groups, twins, habits, effects, generic, checked };
    let (mut solution, causes) = triage.solve_views(wants.types);
    let (verdicts, assumptions) = triage.judge(causes, &mut solution, wants.dismissed);
    triage.settle_effects(&mut solution);
    let habits = triage.habits.list(lexicon);
    solution.identity = triage.context.identity;
    (Triaged { verdicts, assumptions, checked: triage.checked, habits, effects: triage.effects }, solution)
}

impl Triaged {
    /// The operations whose operand types do not follow from the rest of the program.
    pub fn unchecked(&self, constraints: &Constraints) -> impl Iterator<Item = (FileId, Span)> {
        let place = |&site: &SiteId| (constraints.sites[site].file, constraints.sites[site].span);
        let checked: FxHashSet<_> = self.checked.iter().map(place).collect();
        constraints.operations.iter().copied().filter(move |operation| !checked.contains(operation))
    }
}

impl Verdict {
    pub fn conflict(&self) -> Option<&Conflict> {
        if let Subject::Conflict(conflict) = &self.subject { Some(conflict) } else { None }
    }
}

impl Triage<'_, '_> {
    fn constraints(&self) -> &Constraints {
        self.context.constraints
    }

    /// Copies of a function have one name, and so count once.
    fn function_name(&self, site: SiteId) -> Option<sctype_syntax::ast::Name> {
        self.constraints().sites[site].function.map(|id| self.program[id].ast.name)
    }

    fn site_of(&self, constraint: u32) -> &Site {
        &self.constraints().sites[self.constraints().get(constraint).site]
    }
}
