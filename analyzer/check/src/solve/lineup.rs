//! Ranks the sites of one cycle by how likely each is to be the mistake.

use rustc_hash::FxHashSet;
use sctype_syntax::{
    Role,
    ast::{BinaryOp, Name},
};
use sctype_units::Form;

use super::{
    Judge,
    cycle::{Cycle, Step},
    system::{View, trust_in},
};
use crate::{constraints::*, explain::is_arithmetic};

/// The suspects on one cycle.
pub(super) struct Lineup<'a, 'j, 's> {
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
    pub(super) fn new(judge: &'a Judge<'j, 's>, view: View, cycle: &'a Cycle) -> Self {
        let constraints = &*judge.constraints;
        let (parameters, clients, normalisers, normalised) = Default::default();
        let mut lineup = Self { judge, view, cycle, parameters, clients, normalisers, normalised };
        let is_held = |owner| matches!(owner, Term::Field(holder, _) if matches!(constraints.terms[holder], Term::Instance(_)));
        for constraint in cycle.stated(constraints) {
            let site = &constraints.sites[constraint.site];
            if matches!(site.kind, SiteKind::Argument { .. }) {
                lineup.parameters.push(&constraint.left);
            }
            if constraints.owners(constraint).any(|owner| is_held(owner.1)) {
                lineup.clients.push(constraint.entry);
            }
            if view == View::Scale && constraints.rescales(constraint) {
                lineup.normalisers.extend(site.function.map(|id| judge.program[id].ast.name));
                lineup.normalised.extend([&constraint.left, &constraint.right]);
            }
        }
        lineup
    }

    pub(super) fn pick(&self, score: impl Fn(SiteId) -> i64) -> Option<Step> {
        let constraints = &*self.judge.constraints;
        // A helper whose uses on this cycle cancel would leave the conflict whatever it computed.
        let uncancelled = self.cycle.net_groups();
        let suspects = self.suspect_arguments();
        let ranked = self.cycle.steps().iter().filter_map(|&step| {
            let (constraint, score) = (constraints.get(step.constraint), score(step.group?));
            let naturalness = self.naturalness(step.constraint);
            let is_client = !self.cycle.is_commented(constraints)
                && !self.cycle.kinds(constraints).any(|kind| matches!(kind, SiteKind::Hint(_)))
                && self.clients.contains(&constraint.entry)
                && constraint.is_outermost
                && score > 0
                && naturalness > 1;
            // A value that is handed down through several calls was wrong when it was first handed over.
            let is_argument = matches!(constraints.sites[constraint.site].kind, SiteKind::Argument { .. });
            let position = i64::from(step.constraint) * if is_argument { -1 } else { 1 };
            let matters = !self.judge.is_pure(constraint.site)
                || (uncancelled.binary_search(&step.group?).is_ok() && !self.is_blind(constraint));
            let rank = (
                matters,
                suspects.contains(&step.constraint),
                !self.only_carries(step.constraint),
                is_client,
                score,
                naturalness,
                position,
            );
            self.can_be_wrong(constraint).then_some((rank, step))
        });
        ranked.max_by_key(|suspect| suspect.0).map(|suspect| suspect.1)
    }

    /// Where a function calls one conversion twice, the call on what a standard has just given is the
    /// surer, and the one on a stored value the suspect.
    fn suspect_arguments(&self) -> Vec<u32> {
        let (constraints, attested) = (&*self.judge.constraints, self.attested());
        let site = |index: u32| &constraints.sites[constraints.get(index).site];
        let has_surer_twin = |&index: &u32| {
            let own = site(index);
            matches!(own.kind, SiteKind::Argument { .. })
                && !attested.contains(&index)
                && attested
                    .iter()
                    .map(|&other| site(other))
                    .any(|other| (other.kind, other.function) == (own.kind, own.function))
        };
        self.cycle
            .steps()
            .iter()
            .filter(|step| step.group.is_some())
            .map(|step| step.constraint)
            .filter(has_surer_twin)
            .collect()
    }

    /// The constraints that only hand on what a standard call has just given.
    fn attested(&self) -> Vec<u32> {
        use SiteKind::*;
        let constraints = &*self.judge.constraints;
        let mut indices: Vec<_> = self
            .cycle
            .steps()
            .iter()
            .filter(|step| step.group.is_some())
            .map(|step| step.constraint)
            .collect();
        indices.sort_unstable();
        let mut values = FxHashSet::default();
        indices.retain(|&index| {
            let constraint = constraints.get(index);
            let is_attested = match constraints.sites[constraint.site].kind {
                Result { .. } => self.view == View::Token,
                Argument { .. } | Definition(_) | Join => {
                    constraint.right.symbols().any(|it| values.contains(&it))
                }
                _ => false,
            };
            values.extend(constraint.left.symbols().filter(|_| is_attested));
            is_attested
        });
        indices
    }

    /// A helper such as `mul` or `decode` cannot tell one token from another, so only its callers can mix them up.
    fn is_blind(&self, constraint: &Constraint) -> bool {
        let function = self.judge.constraints.sites[constraint.site].function;
        !self.view.is_coarse()
            && function
                .map(|id| self.judge.program[id].ast)
                .is_some_and(|it| it.parameters.len() == 1 || is_arithmetic(&it.name))
    }

    /// Standards, declarations, guesses and dependencies are never blamed.
    fn can_be_wrong(&self, constraint: &Constraint) -> bool {
        let site = &self.judge.constraints.sites[constraint.site];
        let is_first_mint =
            constraint.is_first_deposit && self.view == View::Dimension && site.kind == SiteKind::Join;
        !matches!(
            site.kind,
            SiteKind::Promise
                | SiteKind::Fraction
                | SiteKind::Named
                | SiteKind::Hint(_)
                | SiteKind::Signature
        ) && !matches!(site.kind, SiteKind::Annotation { id, .. } if !id.is_comment)
            && !matches!(trust_in(self.view, constraint), Basis::Suggested | Basis::Default)
            && !is_first_mint
            && self.judge.program.sources.file(site.file).role != Role::Support
    }

    /// Where a normalised amount meets a raw one, the meeting is the slip, however many there are.
    /// What normalises it or carries it there is not.
    fn only_carries(&self, index: u32) -> bool {
        let (constraints, constraint) = (&*self.judge.constraints, self.judge.constraints.get(index));
        !self.normalisers.is_empty()
            && match constraints.sites[constraint.site].kind {
                SiteKind::Argument { function, .. } => self.normalisers.contains(&function),
                SiteKind::Definition(name) => name.is_none() || constraint.caller.is_some(),
                SiteKind::Operator(_) => constraints.accumulates(index),
                kind => matches!(kind, SiteKind::Join | SiteKind::Carry(_) | SiteKind::Result { .. }),
            }
    }

    /// Whether another call normalises what it passes for the same parameter, and this one does not.
    fn forgets_to_normalise(&self, argument: &Constraint) -> bool {
        let constraints = &*self.judge.constraints;
        let is_normalised = |constraint: &Constraint| self.normalised.contains(&&constraint.right);
        let is_sibling =
            |other: &&Constraint| constraints.sites[other.site].kind == constraints.sites[argument.site].kind;
        !is_normalised(argument) && self.cycle.stated(constraints).filter(is_sibling).any(is_normalised)
    }

    /// How readily a reader would see this constraint as the mistake.
    fn naturalness(&self, index: u32) -> u8 {
        use SiteKind::*;
        let (constraints, constraint) = (&*self.judge.constraints, self.judge.constraints.get(index));
        let [left_is_given, right_is_given] =
            [&constraint.left, &constraint.right].map(|side| self.parameters.contains(&side));
        match constraints.sites[constraint.site].kind {
            _ if matches!(constraint.basis, Basis::Defining | Basis::Plausible) => 0,
            // Only a formula can apply a rate the wrong way.
            _ if self.cycle.inverts_a_rate(constraints) => 7 * u8::from(constraint.multiplies()),
            Annotation { .. } if self.cycle.joins_comments(constraints) => 5,
            Annotation { .. } => 8,
            // A declared parameter says exactly which argument is wrong.
            Argument { .. }
                if self.cycle.stated(constraints).any(|other| {
                    other.basis == Basis::Declared
                        && other.right == constraint.left
                        && matches!(constraints.sites[other.site].kind, Annotation { .. })
                }) =>
            {
                7
            }
            Argument { .. } if self.forgets_to_normalise(constraint) => 5,
            // A loop that squares a variable suits no scale but that of a plain integer.
            Carry(false) if self.cycle.stated(constraints).any(|other| other.squares(&constraint.left)) => 7,
            // A slot that the rest agree on is set from something whose range of scales does not suit it.
            Store
                if self.cycle.stated(constraints).any(|other| {
                    constraints.sites[other.site].kind.is_range() && other.left == constraint.right
                }) =>
            {
                7
            }
            // A helper that only relates its parameters is as right as what it is given.
            Operator(_) if left_is_given && right_is_given => 1,
            Join | Store | Modelled { .. } if right_is_given => 1,
            // The arm that leaves a value as it was cannot have misscaled it.
            Join if constraint.is_parameter && self.view == View::Scale => 2,
            // What leaves the contract in the wrong token is the harm, wherever it was booked.
            Modelled { function } if self.view == View::Token && !function.contains("From") => 7,
            // `1e18 - rate` tells the scale of a rate, and leaves little room for a slip.
            Operator(BinaryOp::Sub)
                if constraint.basis == Basis::Complement && constraint.right.terms().len() == 1 =>
            {
                2
            }
            Operator(_) if constraints.accumulates(index) => 2,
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
