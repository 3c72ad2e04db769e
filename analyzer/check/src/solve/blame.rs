//! Solves one view, and finds the odd one out behind each contradiction.
//!
//! Every equation that the others already determine closes a cycle, consistent or not. The culprit
//! is the site on most contradictory cycles and fewest consistent ones. It is then solved last, so
//! that it alone conflicts, and with the types that the rest of the program agrees on.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::Role;
use sctype_units::{Exponent, Form, Leftover, Solver};

use super::{
    Cycle, Judge, Solution, Verdict,
    system::{System, View, trust_in},
};
use crate::evidence::*;

/// Settling one conflict can uncover another.
const ROUNDS: usize = 4;

pub struct Fault {
    pub view: View,
    pub equation: u32,
    pub leftover: Form,
    pub sides: [Form; 2],
    pub witnesses: Vec<u32>,
    pub escapes_loop: bool,
    /// The leftover as it is on the paths of its cycle.
    pub on_paths: Form,
    /// The sites of its cycle.
    pub sites: Vec<SiteId>,
}

/// An equation that bound nothing.
struct Closer {
    row: u32,
    leftover: Leftover,
    /// Its sides as they were solved then, if it conflicts.
    sides: Option<[Form; 2]>,
}

/// For each equation, the site that answers for it. `require(a >= b)` and `a - b` are one claim.
pub fn groups(evidence: &Evidence) -> Vec<SiteId> {
    let (mut first, mut entry) = (FxHashMap::default(), 0);
    let groups = evidence.equations.iter().map(|equation| {
        if std::mem::replace(&mut entry, equation.entry) != equation.entry {
            first.clear();
        }
        match evidence.sites[equation.site].kind {
            SiteKind::Operator(_) if equation.trust == Trust::Code => {
                let (left, right) = (&equation.left, &equation.right);
                *first.entry((left.min(right), left.max(right))).or_insert(equation.site)
            }
            _ => equation.site,
        }
    });
    groups.collect()
}

pub(super) fn settle(system: &mut System, judge: &mut Judge, solution: &mut Solution) -> Vec<Fault> {
    let mut culprits = FxHashSet::default();
    for round in 1.. {
        let closers = run(system, judge.evidence, &culprits);
        judge.assumed_decimals.clear();
        let (mut faults, mut assumptions, mut agreements) = (Vec::new(), Vec::new(), Vec::new());
        for closer in &closers {
            let equation = &judge.evidence.equations[system.rows[closer.row as usize].equation as usize];
            let (site, trust) = (equation.site, trust_in(system.view, equation));
            if matches!(trust, Trust::Default | Trust::Suggested) || system.rows[closer.row as usize].group.is_none() {
                continue;
            }
            if closer.sides.is_none() {
                agreements.push(closer);
                continue;
            }
            let cycle = cycle_of(system, closer);
            let verdict = judge.verdict(system, &closer.leftover.form, &cycle);
            match verdict {
                Verdict::Fault => faults.push((closer, cycle)),
                Verdict::Assumed(assumption) => {
                    assumptions.push((blamed_site(system, judge, &cycle).unwrap_or(site), assumption));
                    agreements.push(closer);
                }
                Verdict::Harmless => agreements.push(closer),
            }
        }
        let is_settled = |closer: &Closer| system.rows[closer.row as usize].group.is_some_and(|group| culprits.contains(&group));
        let open: Vec<_> = faults.iter().filter(|fault| !is_settled(fault.0)).map(|fault| &fault.1).collect();
        let named = if open.is_empty() || round == ROUNDS { Vec::new() } else { accuse(system, judge, &open, &agreements) };
        let known = culprits.len();
        culprits.extend(named);
        if culprits.len() == known {
            solution.assumptions.extend(assumptions);
            if system.view.is_coarse() {
                mark_checked(system, judge.evidence, &closers, &mut solution.checked);
            }
            return report(system, judge, faults, &culprits, solution);
        }
    }
    unreachable!("the last round names no new culprit")
}

fn run(system: &mut System, evidence: &Evidence, culprits: &FxHashSet<SiteId>) -> Vec<Closer> {
    system.solver = Solver::default();
    let is_culprit = |row: &u32| system.rows[*row as usize].group.is_some_and(|group| culprits.contains(&group));
    let (last, first): (Vec<u32>, Vec<u32>) = (0..system.rows.len() as u32).partition(is_culprit);
    // Defaults yield even to a culprit's other uses.
    let is_default = |row: &u32| trust_in(system.view, &evidence.equations[system.rows[*row as usize].equation as usize]) == Trust::Default;
    let (defaults, first): (Vec<u32>, Vec<u32>) = first.into_iter().partition(is_default);
    let mut closers = Vec::new();
    for row in first.into_iter().chain(last).chain(defaults) {
        let Some(leftover) = system.solver.assert(row, &system.rows[row as usize].form) else { continue };
        let equation = &evidence.equations[system.rows[row as usize].equation as usize];
        let sides = (!leftover.form.is_zero()).then(|| [&equation.left, &equation.right].map(|side| system.resolve(side)));
        closers.push(Closer { row, leftover, sides });
    }
    closers
}

fn cycle_of(system: &System, closer: &Closer) -> Cycle {
    let mut cycle = system.solver.explain(&closer.leftover);
    cycle.push((closer.row, Exponent::ONE));
    cycle
}

/// The sites on a cycle, but for those whose instances cancel: a helper that is used twice in the
/// same way says nothing about itself.
fn sites_on(system: &System, cycle: &Cycle) -> Vec<SiteId> {
    let weighted = cycle.iter().filter_map(|&(row, multiple)| Some((sctype_units::Symbol::atom(system.rows[row as usize].group?.0), multiple)));
    weighted.collect::<Form>().symbols().map(|symbol| SiteId(symbol.index() as u32)).collect()
}

/// Names one culprit for each contradiction that an earlier culprit does not explain.
fn accuse(system: &System, judge: &Judge, conflicts: &[&Cycle], agreements: &[&Closer]) -> Vec<SiteId> {
    let closing = |cycle: &Cycle| cycle.last().and_then(|step| system.rows[step.0 as usize].group);
    let suspects = |cycle: &Cycle| cycle.iter().filter_map(|step| system.rows[step.0 as usize].group).collect::<FxHashSet<_>>();
    let mut against = FxHashMap::<SiteId, FxHashSet<_>>::default();
    for cycle in conflicts {
        suspects(cycle).into_iter().for_each(|site| _ = against.entry(site).or_default().insert(closing(cycle)));
    }
    let mut support = FxHashMap::<SiteId, FxHashSet<_>>::default();
    for cycle in agreements.iter().map(|closer| cycle_of(system, closer)) {
        let sites = sites_on(system, &cycle);
        // One fact, however many paths repeat it.
        let fact = sites.iter().copied().max();
        for &site in sites.iter().filter(|site| against.contains_key(site)) {
            support.entry(site).or_default().insert(fact);
        }
    }
    let mut callers = FxHashMap::<SiteId, FxHashSet<_>>::default();
    for row in system.rows.iter().filter(|row| row.group.is_some_and(|group| against.contains_key(&group))) {
        callers.entry(row.group.expect("filtered")).or_default().extend(judge.evidence.equations[row.equation as usize].caller.map(Some));
    }
    for &(row, _) in conflicts.iter().copied().flatten() {
        let row = &system.rows[row as usize];
        if let Some(callers) = row.group.and_then(|group| callers.get_mut(&group)) {
            callers.remove(&judge.evidence.equations[row.equation as usize].caller);
        }
    }
    // A helper that tests decimals was written with them in mind.
    let tests_digits = |guard| judge.evidence.guards.tests(guard).take(2).any(|test| test.is_branch && judge.evidence.digit_tests.contains(&test.condition));
    let rows = conflicts.iter().copied().flatten().map(|step| &system.rows[step.0 as usize]);
    let careful: FxHashSet<_> = rows.filter(|row| {
        let equation = &judge.evidence.equations[row.equation as usize];
        equation.caller.is_some() && tests_digits(equation.guard)
    }).filter_map(|row| row.group).collect();
    let score = |site: SiteId| {
        let count = |table: &FxHashMap<SiteId, FxHashSet<Option<SiteId>>>| table.get(&site).map_or(0, FxHashSet::len) as i64;
        count(&against) - count(&support) - count(&callers).min(1) - 2 * i64::from(careful.contains(&site))
            + if system.view == View::Token { judge.share_name_bonus(site) } else { 0 }
    };
    let mut culprits = Vec::new();
    let mut best: Vec<_> = conflicts.iter().filter_map(|cycle| Some((best_row(system, judge, cycle, score)?, cycle))).collect();
    best.sort_by_key(|&(row, _)| std::cmp::Reverse(system.rows[row as usize].group.map(score)));
    for (row, cycle) in best {
        if !culprits.iter().any(|culprit| suspects(cycle).contains(culprit)) {
            culprits.extend(system.rows[row as usize].group);
        }
    }
    culprits
}

/// The row to blame on a cycle: by score, then by how naturally it reads as the mistake.
fn best_row(system: &System, judge: &Judge, cycle: &Cycle, score: impl Fn(SiteId) -> i64) -> Option<u32> {
    let evidence = &*judge.evidence;
    let equation = |row: u32| &evidence.equations[system.rows[row as usize].equation as usize];
    let passed = cycle.iter().map(|step| equation(step.0)).filter(|e| matches!(evidence.sites[e.site].kind, SiteKind::Argument { .. }));
    let parameters: Vec<_> = passed.map(|argument| &argument.left).collect();
    let ranked = cycle.iter().filter_map(|&(row, _)| {
        let (group, equation) = (system.rows[row as usize].group?, equation(row));
        let site = &evidence.sites[equation.site];
        let is_given = matches!(site.kind, SiteKind::Promise | SiteKind::Fraction) || equation.trust == Trust::Suggested || (equation.is_first_deposit && system.view == View::Dimension && site.kind == SiteKind::Join);
        if is_given || trust_in(system.view, equation) == Trust::Default || judge.program.sources.file(site.file).role == Role::Support {
            return None;
        }
        let naturalness = match site.kind {
            _ if matches!(equation.trust, Trust::Defining | Trust::Plausible) => 0,
            // What leaves the contract in the wrong token is the harm, wherever it was booked.
            SiteKind::Modelled { function } if system.view == View::Token && !function.contains("From") => 7,
            // A helper that only relates its parameters is as right as what it is given.
            SiteKind::Operator(_) | SiteKind::Join | SiteKind::Store if parameters.contains(&&equation.right) && (parameters.contains(&&equation.left) || !matches!(site.kind, SiteKind::Operator(_))) => 1,
            SiteKind::Operator(_) | SiteKind::ShiftCount => 6,
            SiteKind::Store | SiteKind::Modelled { .. } | SiteKind::Carry(true) => 5,
            SiteKind::Join | SiteKind::Fulfilment => 4,
            SiteKind::Definition(_) => 3,
            SiteKind::Argument { .. } => 2,
            SiteKind::Carry(false) | SiteKind::Key => 1,
            SiteKind::Result { .. } | SiteKind::Promise | SiteKind::Fraction | SiteKind::Call => 0,
        };
        Some(((score(group), naturalness, system.rows[row as usize].equation), row))
    });
    ranked.max().map(|best| best.1)
}

fn blamed_site(system: &System, judge: &Judge, cycle: &Cycle) -> Option<SiteId> {
    let row = best_row(system, judge, cycle, |_| 0)?;
    Some(judge.evidence.equations[system.rows[row as usize].equation as usize].site)
}

/// One fault for each culprit that still conflicts.
fn report(system: &mut System, judge: &mut Judge, mut faults: Vec<(&Closer, Cycle)>, culprits: &FxHashSet<SiteId>, solution: &mut Solution) -> Vec<Fault> {
    let (mut reported, mut seen) = (Vec::new(), FxHashSet::default());
    faults.sort_by_key(|fault| fault.1.len());
    for (closer, cycle) in faults {
        let row = &system.rows[closer.row as usize];
        let (equation, Some(group)) = (row.equation, row.group) else { continue };
        if !culprits.contains(&group) || seen.contains(&group) || is_far_fetched(system, judge.evidence, &cycle) {
            continue;
        }
        seen.insert(group);
        system.answer_for(equation, group);
        let sides = closer.sides.clone().unwrap_or_default();
        let stated = cycle.iter().map(|step| &system.rows[step.0 as usize]).filter(|row| row.group.is_some());
        let witnesses = stated.map(|row| row.equation).filter(|&other| other != equation).collect();
        let on_paths = judge.on_paths(system, &closer.leftover.form, &cycle).map(|seen| seen.0).unwrap_or_default();
        let sites = cycle.iter().filter_map(|step| system.rows[step.0 as usize].group).collect();
        let leftover = &sides[0] - &sides[1];
        reported.push(Fault { view: system.view, equation, leftover, sides, witnesses, escapes_loop: false, on_paths, sites });
    }
    if !system.view.is_coarse() {
        reported = judge.set_pegs_aside(system, reported, solution);
    }
    one_for_each_cause(reported, judge.evidence)
}

/// Every step of an inference can be wrong, and so is a long one more often than not.
fn is_far_fetched(system: &System, evidence: &Evidence, cycle: &Cycle) -> bool {
    const MAX_FILES: usize = 4;
    const MAX_REACH: usize = 8;
    let rows = cycle.iter().map(|step| &system.rows[step.0 as usize]).filter(|row| row.group.is_some());
    let sites: FxHashSet<_> = rows.map(|row| evidence.sites[evidence.equations[row.equation as usize].site]).collect();
    let steps = sites.iter().filter(|site| matches!(site.kind, SiteKind::Operator(_) | SiteKind::Store)).count();
    let files = sites.iter().filter(|site| !matches!(site.kind, SiteKind::Argument { .. })).map(|site| site.file).collect::<FxHashSet<_>>().len();
    files > MAX_FILES || steps + files > MAX_REACH
}

/// Faults that lie on each other's cycles have one cause. If it takes many culprits to settle
/// it, there is no odd one out: the code follows some rule that these equations do not capture.
fn one_for_each_cause(faults: Vec<Fault>, evidence: &Evidence) -> Vec<Fault> {
    const MAX_FUNCTIONS: usize = 3;
    let site = |fault: &Fault| evidence.sites[evidence.equations[fault.equation as usize].site];
    let mut clusters = UnionFind::new(faults.len());
    let mut first = FxHashMap::default();
    for (index, fault) in faults.iter().enumerate() {
        let size = [fault.leftover.clone(), fault.leftover.times(-Exponent::ONE)].into_iter().min();
        let size = size.filter(|size| !evidence.symbols.has_rate(size));
        for &shared in &fault.sites {
            clusters.union(index, *first.entry((shared, size.clone())).or_insert(index));
        }
    }
    let mut functions = FxHashMap::<_, FxHashSet<_>>::default();
    let is_first: Vec<_> = (faults.iter().enumerate()).map(|(index, fault)| functions.entry(clusters.find(index)).or_default().insert(site(fault).function)).collect();
    let kept = faults.into_iter().enumerate().filter(|(index, _)| is_first[*index] && functions[&clusters.find(*index)].len() <= MAX_FUNCTIONS);
    kept.map(|entry| entry.1).collect()
}

/// An operation is checked if its operands have known types even without it: it lies on a cycle.
fn mark_checked(system: &mut System, evidence: &Evidence, closers: &[Closer], checked: &mut FxHashSet<SiteId>) {
    let mut on_cycle = FxHashSet::default();
    for closer in closers {
        on_cycle.extend(sites_on(system, &cycle_of(system, closer)));
    }
    for index in 0..system.rows.len() {
        let row = &system.rows[index];
        let equation = &evidence.equations[row.equation as usize];
        let is_operation = matches!(evidence.sites[equation.site].kind, SiteKind::Operator(_));
        if is_operation && row.group.is_some_and(|group| on_cycle.contains(&group)) && !system.resolve(&equation.left).has_variables() {
            checked.insert(equation.site);
        }
    }
}
