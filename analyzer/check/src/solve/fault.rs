//! Conflicts that were judged to be faults, and which of them deserve a finding.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use sctype_units::{Exponent, Form};

use super::{Judge, Solution, View, cycle::Cycle};
use crate::constraints::*;

pub struct Fault {
    pub view: View,
    pub cycle: Cycle,
    pub residual: Form,
    /// The sides of the closing constraint, as the rest of the program has them.
    pub sides: [Form; 2],
    pub escapes_loop: bool,
}

impl Fault {
    pub fn new(view: View, cycle: Cycle, residual: Form, sides: [Form; 2]) -> Self {
        Self { view, cycle, residual, sides, escapes_loop: false }
    }

    pub fn group(&self) -> SiteId {
        self.cycle.closer().group.expect("a template closes no reported cycle")
    }

    pub fn constraint<'e>(&self, constraints: &'e Constraints) -> &'e Constraint {
        constraints.get(self.cycle.closer().constraint)
    }

    pub fn site<'e>(&self, constraints: &'e Constraints) -> &'e Site {
        &constraints.sites[self.constraint(constraints).site]
    }

    /// Every step of an inference can be wrong, and so is a long one more often than not.
    pub fn is_far_fetched(&self, constraints: &Constraints) -> bool {
        const MAX_FILES: usize = 4;
        const MAX_REACH: usize = 8;
        let (steps, files) = self.reach(constraints);
        // Blaming a comment costs a warning at most. sctype.toml vouches for one end of a chain of units;
        // a chain of scales picks up other tokens' decimals on its way.
        let is_vouched = self.view.is_unit() && self.cycle.is_declared(constraints);
        let slack = if is_vouched || self.constraint(constraints).basis == Basis::Commented { 2 } else { 1 };
        // Within one file, no step rests on a guess about which contract is called.
        let slack = if files == 1 { 2 } else { slack };
        // A name is right about its own surroundings more often than about a value from afar.
        if self.names(constraints).next().is_some() && files > MAX_FILES / 2 {
            return true;
        }
        files > slack * MAX_FILES || steps + files > slack * MAX_REACH
    }

    /// The hints on its cycle that rest on a name alone.
    fn names(&self, constraints: &Constraints) -> impl Iterator<Item = SiteId> {
        let sites = self.cycle.stated(constraints).map(|constraint| constraint.site);
        sites.filter(
            |&site| matches!(constraints.sites[site].kind, SiteKind::Hint(hint) if !hint.is_certain()),
        )
    }

    /// Whether it is plain enough to stand however often it is repeated.
    fn is_direct(&self, constraints: &Constraints) -> bool {
        const MAX_REACH: usize = 4;
        let (steps, files) = self.reach(constraints);
        steps + files <= MAX_REACH
    }

    /// How many operators and stores the inference takes, and how many files.
    fn reach(&self, constraints: &Constraints) -> (usize, usize) {
        let sites: FxHashSet<_> =
            self.cycle.stated(constraints).map(|constraint| &constraints.sites[constraint.site]).collect();
        let steps =
            sites.iter().filter(|site| matches!(site.kind, SiteKind::Operator(_) | SiteKind::Store)).count();
        let working = sites
            .iter()
            .filter(|site| !matches!(site.kind, SiteKind::Argument { .. } | SiteKind::Annotation { .. }));
        (steps, working.map(|site| site.file).collect::<FxHashSet<_>>().len())
    }

    /// Whether another fault, in this view or an earlier one, already points at the same slip.
    pub(super) fn repeats(&self, earlier: &Self, judge: &Judge) -> bool {
        let constraints = &*judge.constraints;
        let (here, there) = (self.site(constraints), earlier.site(constraints));
        let overlaps =
            here.file == there.file && here.span.start < there.span.end && there.span.start < here.span.end;
        if [self, earlier].iter().any(|fault| fault.constraint(constraints).basis == Basis::Commented) {
            return overlaps;
        }
        overlaps
            || if here.function == there.function {
                self.view != earlier.view
                    && self.cycle.groups().any(|site| earlier.cycle.groups().any(|other| other == site))
            } else {
                // A formula that is wrong in itself gives its callers wrong results.
                // A loop that squares its variable is wrong for any of them.
                judge.is_pure(earlier.group())
                    && here.kind != SiteKind::Carry(false)
                    && self.cycle.groups().any(|site| constraints.sites[site].function == there.function)
            }
    }
}

/// A name that several places contradict is itself the odd one out.
pub fn without_misnomers(mut faults: Vec<Fault>, constraints: &Constraints) -> Vec<Fault> {
    let mut culprits = FxHashMap::<_, FxHashSet<_>>::default();
    for fault in &faults {
        fault.names(constraints).for_each(|name| _ = culprits.entry(name).or_default().insert(fault.group()));
    }
    faults.retain(|fault| fault.names(constraints).all(|name| culprits[&name].len() == 1));
    faults
}

/// Faults of one size whose cycles cross have one cause, and each function gets one finding for it.
/// If it takes many culprits and indirect reasoning, there is no odd one out: the code follows some rule that
/// these constraints do not capture.
pub fn one_for_each_cause(
    faults: Vec<Fault>,
    constraints: &Constraints,
    solution: &mut Solution,
) -> Vec<Fault> {
    const MAX_FUNCTIONS: usize = 3;
    let mut causes = UnionFind::new(faults.len());
    let mut first = FxHashMap::default();
    for (index, fault) in faults.iter().enumerate() {
        let size = fault.residual.times(-Exponent::ONE).min(fault.residual.clone());
        let size = Some(size).filter(|size| !constraints.symbols.has_rate(size));
        let is_declared = fault.cycle.is_declared(constraints);
        for site in fault.cycle.groups() {
            causes.union(index, *first.entry((site, size.clone(), is_declared)).or_insert(index));
        }
    }
    let mut functions = FxHashMap::<_, FxHashSet<_>>::default();
    let mut distinct = Vec::new();
    for (index, fault) in faults.into_iter().enumerate() {
        let is_comment = fault.constraint(constraints).basis == Basis::Commented;
        if is_comment
            || functions.entry(causes.find(index)).or_default().insert(fault.site(constraints).function)
        {
            distinct.push((causes.find(index), fault));
        }
    }
    let (odd, common): (Vec<_>, Vec<_>) = distinct.into_iter().partition(|entry| {
        functions.get(&entry.0).is_none_or(|all| all.len() <= MAX_FUNCTIONS)
            || entry.1.cycle.is_declared(constraints)
            || entry.1.is_direct(constraints)
    });
    common.iter().for_each(|entry| solution.leave_unsettled(constraints, &entry.1));
    odd.into_iter().map(|entry| entry.1).collect()
}
