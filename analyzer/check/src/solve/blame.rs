//! Finds the odd one out: the site on most contradictory cycles and fewest consistent ones.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_syntax::{
    Role,
    ast::{BinaryOp, Name},
};
use sctype_units::Form;

use super::{
    Judge,
    cycle::{Cycle, Step},
    fault::Fault,
    system::{System, View, trust_in},
};
use crate::{
    evidence::*,
    explain::{excerpt, is_arithmetic},
};

/// What speaks for and against one site.
#[derive(Default)]
struct Record {
    /// The sites that conflict through it.
    against: FxHashSet<SiteId>,
    /// The consistent cycles through it, each known by one of its sites.
    support: FxHashSet<SiteId>,
    /// The calls that bring it into a conflict.
    callers: FxHashSet<SiteId>,
    /// Whether it is in a pure helper that also serves other calls.
    is_shared: bool,
    /// Whether it is in a helper that tests decimals, and so was written with them in mind.
    is_careful: bool,
    /// Whether it adds to a slot that a formula then scales or shifts by. The formula is the likelier slip.
    fills_slot: bool,
}

/// Names one culprit for each conflict that an earlier culprit does not explain.
pub(super) fn accuse(
    judge: &Judge,
    system: &System,
    conflicts: &[Fault],
    agreements: impl Iterator<Item = Cycle>,
) -> Vec<SiteId> {
    let records = records(judge, system, conflicts, agreements);
    let score = |site: SiteId| {
        let record = &records[&site];
        let is_named_alike = system.view == View::Token && names_shares_twice(judge, site);
        let excuses =
            [record.is_shared, record.fills_slot, is_named_alike].into_iter().filter(|&it| it).count()
                + 2 * usize::from(record.is_careful);
        // A comment that many places contradict says too much, however many others it suits.
        let is_too_narrow = record.against.len() >= 3
            && matches!(judge.evidence.sites[site].kind, SiteKind::Annotation { .. });
        let support = if is_too_narrow { record.support.len().min(1) } else { record.support.len() };
        record.against.len() as i64 - (support + excuses) as i64
    };
    let best = |fault: &Fault| Lineup::new(judge, system.view, &fault.cycle).pick(score)?.group;
    let mut accused: Vec<_> = conflicts.iter().filter_map(|fault| Some((best(fault)?, fault))).collect();
    accused.sort_by_key(|&(site, _)| std::cmp::Reverse(score(site)));
    let mut culprits = FxHashSet::default();
    for (site, fault) in accused {
        if !fault.cycle.groups().any(|group| culprits.contains(&group)) {
            culprits.insert(site);
        }
    }
    culprits.into_iter().collect()
}

/// Where a cycle is best shown, if nothing speaks for or against any site on it.
pub(super) fn likeliest_site(judge: &Judge, view: View, cycle: &Cycle) -> SiteId {
    let step = Lineup::new(judge, view, cycle).pick(|_| 0).unwrap_or(cycle.closer());
    judge.evidence.equation(step.equation).site
}

fn records(
    judge: &Judge,
    system: &System,
    conflicts: &[Fault],
    agreements: impl Iterator<Item = Cycle>,
) -> FxHashMap<SiteId, Record> {
    let evidence = &*judge.evidence;
    let mut records = FxHashMap::<SiteId, Record>::default();
    let sums = whole_sums(evidence, conflicts);
    let whole = |site: SiteId| sums.get(&site).copied().unwrap_or(site);
    for fault in conflicts {
        for (group, equation) in fault.cycle.groups().zip(fault.cycle.stated(evidence)) {
            records.entry(whole(group)).or_default().against.insert(whole(fault.group()));
            let record = records.entry(group).or_default();
            record.fills_slot |= evidence.family(&equation.left).is_some_and(|family| {
                evidence.sites[equation.site].kind == SiteKind::Operator(BinaryOp::Add)
                    && fault.cycle.stated(evidence).any(|other| rescales_slot(evidence, other, family))
            });
            record.callers.extend(equation.caller);
            let mut nearest = evidence.guards.tests(equation.guard).take(2);
            record.is_careful |= equation.caller.is_some()
                && nearest.any(|test| test.is_branch && evidence.digit_tests.contains(&test.condition));
        }
    }
    for (part, sum) in sums.iter().filter(|(part, sum)| part != sum) {
        records.entry(*part).or_default().against = records[sum].against.clone();
    }
    for sites in agreements.map(|cycle| cycle.net_groups()) {
        for site in &sites {
            records.entry(*site).and_modify(|record| record.support.extend(sites.last()));
        }
    }
    for row in &system.rows {
        if let Some(record) = row.group.and_then(|group| records.get_mut(&group)) {
            let equation = evidence.equation(row.equation);
            record.is_shared |= judge.is_pure(equation.site)
                && equation.caller.is_some_and(|caller| !record.callers.contains(&caller));
        }
    }
    records
}

/// For each operator on a conflict, the outermost one around it. `a - b + c` is one claim, so what
/// speaks against one of its operators speaks against all, and only once.
fn whole_sums(evidence: &Evidence, conflicts: &[Fault]) -> FxHashMap<SiteId, SiteId> {
    let is_sum = |site: &SiteId| {
        matches!(evidence.sites[*site].kind, SiteKind::Operator(BinaryOp::Add | BinaryOp::Sub))
    };
    let mut sums: Vec<_> = conflicts.iter().flat_map(|fault| fault.cycle.groups()).filter(is_sum).collect();
    sums.sort_by_key(|&id| {
        let site = &evidence.sites[id];
        (site.file, site.span.start, std::cmp::Reverse(site.span.end), id)
    });
    let mut wholes = FxHashMap::default();
    let mut outer = sums.first().copied();
    for id in sums {
        let site = &evidence.sites[id];
        let is_inside = |outer: &SiteId| {
            let outer = &evidence.sites[*outer];
            outer.file == site.file && outer.operands[0].is_some_and(|left| site.span.end <= left.end)
        };
        wholes.insert(id, *outer.insert(outer.filter(is_inside).unwrap_or(id)));
    }
    wholes
}

/// Whether the code of an equation shifts by a slot, or multiplies it by constants alone.
fn rescales_slot(evidence: &Evidence, equation: &Equation, family: FamilyId) -> bool {
    let variables = equation.right.rename(|symbol| symbol.is_variable().then_some(symbol));
    evidence.family(&variables) == Some(family)
        && match evidence.sites[equation.site].kind {
            SiteKind::ShiftCount => true,
            SiteKind::Definition(_) => !equation.right.coefficient(Symbols::TEN).is_zero(),
            _ => false,
        }
}

fn names_shares_twice(judge: &Judge, site: SiteId) -> bool {
    let site = &judge.evidence.sites[site];
    let text = &judge.program.sources.file(site.file).text;
    site.operands
        .iter()
        .all(|span| span.is_some_and(|span| excerpt(text, span).to_lowercase().contains("share")))
}

/// The suspects on one cycle.
struct Lineup<'a, 'j, 's> {
    judge: &'a Judge<'j, 's>,
    view: View,
    cycle: &'a Cycle,
    /// The parameters that the cycle enters functions by.
    parameters: Vec<&'a Form>,
    /// The entries that read another contract's storage. That contract knows it better.
    clients: Vec<u32>,
    /// The functions that rescale by some decimals.
    normalisers: Vec<Name>,
    /// The values that they rescale.
    normalised: Vec<&'a Form>,
}

impl<'a, 'j, 's> Lineup<'a, 'j, 's> {
    fn new(judge: &'a Judge<'j, 's>, view: View, cycle: &'a Cycle) -> Self {
        let evidence = &*judge.evidence;
        let (parameters, clients, normalisers, normalised) = Default::default();
        let mut lineup = Self { judge, view, cycle, parameters, clients, normalisers, normalised };
        let is_held = |owner| matches!(owner, Term::Field(holder, _) if matches!(evidence.terms[holder], Term::Instance(_)));
        for equation in cycle.stated(evidence) {
            let site = &evidence.sites[equation.site];
            if matches!(site.kind, SiteKind::Argument { .. }) {
                lineup.parameters.push(&equation.left);
            }
            if evidence.owners(equation).any(|owner| is_held(owner.1)) {
                lineup.clients.push(equation.entry);
            }
            if view == View::Scale && evidence.rescales(equation) {
                lineup.normalisers.extend(site.function.map(|id| judge.program[id].ast.name));
                lineup.normalised.extend([&equation.left, &equation.right]);
            }
        }
        lineup
    }

    fn pick(&self, score: impl Fn(SiteId) -> i64) -> Option<Step> {
        let evidence = &*self.judge.evidence;
        // A helper whose uses on this cycle cancel would leave the conflict whatever it computed.
        let uncancelled = self.cycle.net_groups();
        let ranked = self.cycle.steps().iter().filter_map(|&step| {
            let (equation, score) = (evidence.equation(step.equation), score(step.group?));
            let naturalness = self.naturalness(step.equation);
            let is_client = !self.cycle.is_commented(evidence)
                && !self.cycle.kinds(evidence).any(|kind| matches!(kind, SiteKind::Hint(_)))
                && self.clients.contains(&equation.entry)
                && equation.is_outermost
                && score > 0
                && naturalness > 1;
            // A value that is handed down through several calls was wrong when it was first handed over.
            let is_argument = matches!(evidence.sites[equation.site].kind, SiteKind::Argument { .. });
            let position = i64::from(step.equation) * if is_argument { -1 } else { 1 };
            let matters = !self.judge.is_pure(equation.site)
                || (uncancelled.binary_search(&step.group?).is_ok() && !self.is_blind(equation));
            let rank = (matters, !self.only_carries(step.equation), is_client, score, naturalness, position);
            self.can_be_wrong(equation).then_some((rank, step))
        });
        ranked.max_by_key(|suspect| suspect.0).map(|suspect| suspect.1)
    }

    /// A helper such as `mul` or `decode` cannot tell one token from another, so only its callers can mix them up.
    fn is_blind(&self, equation: &Equation) -> bool {
        let function = self.judge.evidence.sites[equation.site].function;
        !self.view.is_coarse()
            && function
                .map(|id| self.judge.program[id].ast)
                .is_some_and(|it| it.parameters.len() == 1 || is_arithmetic(&it.name))
    }

    /// Standards, declarations, guesses and dependencies are never blamed.
    fn can_be_wrong(&self, equation: &Equation) -> bool {
        let site = &self.judge.evidence.sites[equation.site];
        let is_first_mint =
            equation.is_first_deposit && self.view == View::Dimension && site.kind == SiteKind::Join;
        !matches!(
            site.kind,
            SiteKind::Promise
                | SiteKind::Fraction
                | SiteKind::Named
                | SiteKind::Hint(_)
                | SiteKind::Signature
        ) && !matches!(site.kind, SiteKind::Annotation { id, .. } if !id.is_comment)
            && !matches!(trust_in(self.view, equation), Trust::Suggested | Trust::Default)
            && !is_first_mint
            && self.judge.program.sources.file(site.file).role != Role::Support
    }

    /// Where a normalised amount meets a raw one, the meeting is the slip, however many there are.
    /// What normalises it or carries it there is not.
    fn only_carries(&self, index: u32) -> bool {
        let (evidence, equation) = (&*self.judge.evidence, self.judge.evidence.equation(index));
        !self.normalisers.is_empty()
            && match evidence.sites[equation.site].kind {
                SiteKind::Argument { function, .. } => self.normalisers.contains(&function),
                SiteKind::Definition(name) => name.is_none() || equation.caller.is_some(),
                SiteKind::Operator(_) => evidence.accumulates(index),
                kind => matches!(kind, SiteKind::Join | SiteKind::Carry(_) | SiteKind::Result { .. }),
            }
    }

    /// Whether another call normalises what it passes for the same parameter, and this one does not.
    fn forgets_to_normalise(&self, argument: &Equation) -> bool {
        let evidence = &*self.judge.evidence;
        let is_normalised = |equation: &Equation| self.normalised.contains(&&equation.right);
        let is_sibling =
            |other: &&Equation| evidence.sites[other.site].kind == evidence.sites[argument.site].kind;
        !is_normalised(argument) && self.cycle.stated(evidence).filter(is_sibling).any(is_normalised)
    }

    /// How readily a reader would see this equation as the mistake.
    fn naturalness(&self, index: u32) -> u8 {
        use SiteKind::*;
        let (evidence, equation) = (&*self.judge.evidence, self.judge.evidence.equation(index));
        let [left_is_given, right_is_given] =
            [&equation.left, &equation.right].map(|side| self.parameters.contains(&side));
        match evidence.sites[equation.site].kind {
            _ if matches!(equation.trust, Trust::Defining | Trust::Plausible) => 0,
            // Only a formula can apply a rate the wrong way.
            _ if self.cycle.inverts_a_rate(evidence) => 7 * u8::from(equation.multiplies()),
            Annotation { .. } if self.cycle.joins_comments(evidence) => 5,
            Annotation { .. } => 8,
            // A declared parameter says exactly which argument is wrong.
            Argument { .. }
                if self.cycle.stated(evidence).any(|other| {
                    other.trust == Trust::Declared
                        && other.right == equation.left
                        && matches!(evidence.sites[other.site].kind, Annotation { .. })
                }) =>
            {
                7
            }
            Argument { .. } if self.forgets_to_normalise(equation) => 5,
            // A loop that squares a variable suits no scale but that of a plain integer.
            Carry(false) if self.cycle.stated(evidence).any(|other| other.squares(&equation.left)) => 7,
            // A slot that the rest agree on is set from something whose range of scales does not suit it.
            Store
                if self.cycle.stated(evidence).any(|other| {
                    matches!(evidence.sites[other.site].kind, Hint(hint) if hint.digits().is_some())
                        && other.left == equation.right
                }) =>
            {
                7
            }
            // A helper that only relates its parameters is as right as what it is given.
            Operator(_) if left_is_given && right_is_given => 1,
            Join | Store | Modelled { .. } if right_is_given => 1,
            // The arm that leaves a value as it was cannot have misscaled it.
            Join if equation.is_parameter && self.view == View::Scale => 2,
            // What leaves the contract in the wrong token is the harm, wherever it was booked.
            Modelled { function } if self.view == View::Token && !function.contains("From") => 7,
            // `1e18 - rate` tells the scale of a rate, and leaves little room for a slip.
            Operator(BinaryOp::Sub)
                if equation.trust == Trust::Complement && equation.right.terms().len() == 1 =>
            {
                2
            }
            Operator(_) if evidence.accumulates(index) => 2,
            ShiftCount => 7,
            Operator(_) => 6,
            Store | Modelled { .. } | Carry(true) => 5,
            Join | Fulfilment | LibraryResult => 4,
            Definition(_) | Denominator => 3,
            Argument { .. } => 2,
            Carry(false) | Key => 1,
            Result { .. } | Promise | Fraction | Named | Hint(_) | Signature | Call => 0,
        }
    }
}
