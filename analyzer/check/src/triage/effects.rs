//! What became of each declaration: whether it applied, agreed with other evidence or was contradicted.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_declare::{DeclarationId, Declarations};
use sctype_findings::Status;
use sctype_syntax::{FileId, ast::Span};
use sctype_units::Form;
use smallvec::SmallVec;

use super::{Conflict, Subject, Triage, Verdict};
use crate::{
    constraints::*,
    solve::{Context, Core, Solution, View},
};

/// What is declared of an address, with the address as the declaration names it.
type Facts = SmallVec<[(TermId, Fact, DeclarationId); 2]>;

/// One thing that a declaration says, which the code may test apart from the rest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Claim {
    declaration: DeclarationId,
    /// A signature has one for each parameter and result.
    annotation: Option<AnnotationId>,
    /// Otherwise it is about a scale.
    is_unit: bool,
}

impl Claim {
    fn of(constraint: &Constraint, is_unit: bool, constraints: &Constraints) -> Option<Self> {
        let annotation = constraints.sites[constraint.site].kind.annotation();
        Some(Self { declaration: constraint.declaration?, annotation, is_unit })
    }

    fn of_address(declaration: DeclarationId, is_unit: bool) -> Self {
        Self { declaration, annotation: None, is_unit }
    }
}

#[derive(Default)]
pub struct Effects {
    pub statuses: FxHashMap<DeclarationId, Status>,
    /// The operations that each took part in.
    pub checks: FxHashSet<(DeclarationId, FileId, Span)>,
    /// For every spelling of an address that some type mentions.
    facts: FxHashMap<TermId, Facts>,
    /// The culprits of conflicts that the file's silence on some decimals may explain.
    pub(super) open_decimals: FxHashSet<SiteId>,
    /// The places where the code mixes two tokens against a declaration.
    pub(super) mixed: FxHashSet<SiteId>,
    /// The variables that sctype.toml gives a type.
    slots: FxHashMap<Form, (DeclarationId, Facets)>,
    /// The claims that agreed with the code, each with the view that shows it.
    tested: FxHashSet<(Claim, View)>,
    /// Those that agree with the code only at decimals that no token has.
    doubted: FxHashSet<DeclarationId>,
    is_wanted: bool,
}

impl Effects {
    pub(super) fn new(Context { constraints, identity }: &mut Context) -> Self {
        let Constraints { terms, symbols, applied, list, sites, .. } = &mut **constraints;
        let is_wanted = !applied.used.is_empty()
            || !applied.addresses.is_empty()
            || list.iter().any(|it| it.declaration.is_some());
        let (mut effects, mut by_shape) =
            (Self { is_wanted, ..Self::default() }, FxHashMap::<_, Facts>::default());
        let typed = list.iter().filter(|it| {
            it.basis == Basis::Declared && matches!(sites[it.site].kind, SiteKind::Annotation { .. })
        });
        effects.slots.extend(typed.filter_map(|it| Some((it.right.clone(), (it.declaration?, it.facets)))));
        for &stated in &applied.addresses {
            let known = by_shape.entry(identity.shape(terms, stated.0)).or_default();
            let is_new = known.iter().all(|it| (it.1, it.2) != (stated.1, stated.2));
            known.extend(is_new.then_some(stated));
        }
        for address in symbols.atoms().iter().filter(|_| is_wanted).filter_map(|atom| atom.address()) {
            let (mut pending, mut facts) = (vec![identity.shape(terms, address)], Facts::new());
            // A choice of addresses has the decimals of its arms.
            let mut is_arm = false;
            while let Some(shape) = pending.pop() {
                let stated = by_shape.get(&shape).into_iter().flatten();
                facts.extend(stated.filter(|it| !is_arm || it.1 == Fact::Decimals).copied());
                if let (Term::Choice(_, a, b), true) = (terms[shape], terms.is_small(shape)) {
                    pending.extend([a, b]);
                    is_arm = true;
                }
            }
            if facts.is_empty() {
                continue;
            }
            for spelling in [address, identity.canonical(terms, address)] {
                effects.facts.insert(spelling, facts.clone());
            }
        }
        effects
    }

    fn raise(&mut self, declaration: DeclarationId, status: Status) {
        let own = self.statuses.entry(declaration).or_default();
        *own = status.max(*own);
    }

    fn facts_in(&self, form: &Form, constraints: &Constraints) -> Facts {
        let addresses = form.symbols().filter_map(|symbol| constraints.symbols.as_atom(symbol)?.address());
        addresses.filter_map(|address| self.facts.get(&address)).flatten().copied().collect()
    }

    fn facts_at(&self, constraint: &Constraint, constraints: &Constraints) -> Facts {
        [&constraint.left, &constraint.right]
            .into_iter()
            .flat_map(|it| self.facts_in(it, constraints))
            .collect()
    }

    /// The declarations without which a residual would say less: decimals, or that two tokens differ.
    fn behind(&self, view: View, residual: &Form, constraints: &Constraints) -> Vec<DeclarationId> {
        let wanted = if view.is_unit() { Fact::Token } else { Fact::Decimals };
        let facts = self.facts_in(residual, constraints).into_iter().filter(|it| it.1 == wanted);
        Some(Vec::from_iter(facts.map(|it| it.2)))
            .filter(|all| !view.is_unit() || all.len() > 1)
            .unwrap_or_default()
    }

    pub(super) fn decides(&self, view: View, residual: &Form, constraints: &Constraints) -> bool {
        !self.behind(view, residual, constraints).is_empty()
    }

    /// The declaration of the slot that a constraint stores to, if it says anything in this view.
    pub(super) fn of_slot(
        &self,
        view: View,
        store: &Constraint,
        constraints: &Constraints,
    ) -> Option<DeclarationId> {
        let &(declaration, facets) = self.slots.get(&store.left)?;
        (view.sees(facets) && constraints.sites[store.site].kind == SiteKind::Store).then_some(declaration)
    }

    pub(super) fn is_pegged(&self, address: TermId, constraints: &Constraints) -> bool {
        // The unit that stands for a peg may be one that no type names.
        let (mut units, holders) = (constraints.tokens.pegs.iter().flatten(), &constraints.tokens.holders);
        units.any(|unit| *unit == address || holders.get(unit).is_some_and(|it| it.contains(&address)))
            || self.facts.get(&address).is_some_and(|facts| facts.iter().any(|it| it.1 == Fact::Peg))
    }

    /// The addresses in a residual whose decimals are declared.
    pub(super) fn with_decimals(&self, residual: &Form, constraints: &Constraints) -> Vec<TermId> {
        let facts = self.facts_in(residual, constraints).into_iter();
        facts.filter(|it| it.1 == Fact::Decimals).map(|it| it.0).collect()
    }

    fn took_part(&mut self, declaration: DeclarationId, constraint: &Constraint, constraints: &Constraints) {
        let site = &constraints.sites[constraint.site];
        self.checks.extend(constraint.is_operation(&constraints.sites).then_some((
            declaration,
            site.file,
            site.span,
        )));
    }

    /// Notes a core whose types agree. It tests its declarations if it runs through code and would be
    /// reported if it failed. A name is too weak to confirm anything, and so is being an amount.
    pub(super) fn agree(&mut self, view: View, residual: &Form, core: &Core, constraints: &Constraints) {
        let stated = core.stated(constraints);
        let is_weak = |it: &Constraint| {
            matches!(it.basis, Basis::Expected(_) | Basis::Suggested | Basis::Default) || it.is_first_deposit
        };
        let is_code = |it: &Constraint| !matches!(it.basis, Basis::Declared | Basis::Commented);
        if !self.is_wanted
            || view.is_relative()
            || stated.clone().any(is_weak)
            || !stated.clone().any(is_code)
        {
            return;
        }
        let net = core.net_groups();
        let is_token =
            |symbol| matches!(constraints.symbols.as_atom(symbol), Some(Atom::Token(_) | Atom::Shares(_)));
        let names_token = |it: &Constraint| it.left.symbols().chain(it.right.symbols()).any(is_token);
        let counting = stated.clone().filter(|it| net.iter().any(|group| group.0 == it.site));
        let tested = counting.clone().filter(|it| view != View::Dimension || !names_token(it));
        let mut confirmed =
            Vec::from_iter(tested.filter_map(|it| Claim::of(it, view.is_unit(), constraints)));
        let behind = self.behind(view, residual, constraints).into_iter();
        confirmed.extend(behind.map(|it| Claim::of_address(it, view.is_unit())));
        if view == View::Token {
            let symbols = counting.flat_map(|it| it.left.symbols().chain(it.right.symbols()));
            let facts = symbols.flat_map(|it| {
                self.facts_in(&Form::of(it), constraints).into_iter().map(move |fact| (it, fact))
            });
            let facts = Vec::from_iter(facts);
            for (at, &(spelling, (address, fact, declaration))) in facts.iter().enumerate() {
                // An address agrees with itself, whichever token it holds.
                let earlier = facts[..at].iter().filter(|it| it.0 != spelling).map(|it| it.1);
                let mut again = earlier.filter(|it| (it.1, it.2) == (fact, declaration));
                match fact {
                    Fact::Token | Fact::Holder => {
                        confirmed.extend(again.next().map(|_| Claim::of_address(declaration, true)))
                    }
                    // A peg excuses, and nothing can test it.
                    Fact::Peg if again.any(|it| it.0 != address) => {
                        self.raise(declaration, Status::Assumed);
                        stated.clone().for_each(|it| self.took_part(declaration, it, constraints));
                    }
                    _ => {}
                }
            }
        }
        for claim in confirmed {
            self.tested.insert((claim, view));
            stated.clone().for_each(|it| self.took_part(claim.declaration, it, constraints));
        }
    }

    pub(super) fn doubt(&mut self, core: &Core, constraints: &Constraints) {
        if core.stated(constraints).any(|it| it.expectation() == Some(Expectation::OwnDecimals)) {
            self.doubted.extend(core.stated(constraints).filter_map(|it| it.declaration));
        }
    }

    /// A declaration is confirmed if the code tested all that it says: each unit and each scale.
    fn note_tests(&mut self, constraints: &Constraints) {
        let tested = FxHashSet::from_iter(self.tested.iter().map(|it| it.0));
        let of_types = constraints.list.iter().flat_map(|it| {
            let stated =
                [(true, it.facets.has_unit()), (false, it.facets.has_scale())].into_iter().filter(|it| it.1);
            stated.filter_map(|(is_unit, _)| Claim::of(it, is_unit, constraints))
        });
        let of_addresses = self.facts.values().flatten().filter_map(|&(_, fact, declaration)| match fact {
            Fact::Decimals => Some(Claim::of_address(declaration, false)),
            _ => None,
        });
        let open = of_types.chain(of_addresses).filter(|claim| !tested.contains(claim));
        let open =
            FxHashSet::from_iter(open.map(|claim| claim.declaration).chain(self.doubted.iter().copied()));
        let meanings = constraints.applied.tested.iter().map(|it| it.0);
        for declaration in tested.iter().map(|claim| claim.declaration).chain(meanings) {
            self.raise(
                declaration,
                if open.contains(&declaration) { Status::Assumed } else { Status::Confirmed },
            );
        }
    }

    fn note_uses(&mut self, constraints: &Constraints) {
        let feeds = constraints.applied.addresses.iter().filter(|it| it.1 == Fact::Feed);
        let feeds = FxHashSet::from_iter(feeds.map(|it| it.2));
        for constraint in &constraints.list {
            // A feed's unit is stated when its address is read, but counts only once its answer is.
            let own = constraint.declaration.filter(|it| !feeds.contains(it));
            let facts = self.facts_at(constraint, constraints).into_iter().filter(|it| it.1 != Fact::Peg);
            let others = facts.map(|it| it.2).filter(|&it| Some(it) != constraint.declaration);
            own.into_iter().chain(others).for_each(|it| self.raise(it, Status::Assumed));
        }
        constraints.applied.used.iter().for_each(|&it| self.raise(it, Status::Assumed));
        for &(declaration, site) in &constraints.applied.tested {
            self.checks.insert((declaration, constraints.sites[site].file, constraints.sites[site].span));
        }
    }

    /// An operation rests on the declarations from which its operands' types follow.
    fn note_derivations(&mut self, constraints: &Constraints, solution: &mut Solution) {
        const MAX_CALLS: usize = 4;
        let mut seen = FxHashMap::<SiteId, usize>::default();
        for operation in constraints.list.iter().filter(|it| it.is_operation(&constraints.sites)) {
            if *seen.entry(operation.site).and_modify(|calls| *calls += 1).or_default() >= MAX_CALLS {
                continue;
            }
            for (view, side) in
                [View::Scale, View::Token].map(|it| [(it, &operation.left), (it, &operation.right)]).concat()
            {
                let system = solution.system(view);
                let solved = system.explained(side);
                let facts = self.facts_in(&solved.form, constraints).into_iter();
                let facts =
                    facts.filter(|it| it.1 != Fact::Peg && view.is_unit() != (it.1 == Fact::Decimals));
                let rows = system.solver.explain(&solved).into_iter().map(|it| &system.rows[it.0 as usize]);
                let stated = rows.filter_map(|row| constraints.get(row.constraint).declaration);
                stated.chain(facts.map(|it| it.2)).for_each(|it| self.took_part(it, operation, constraints));
            }
        }
    }

    /// The declarations that a conflict needs. One that other code bears out is not among them, since that
    /// code would give the conflict too, unless it is the very type that the culprit is held to.
    fn needed(&self, conflict: &Conflict, constraints: &Constraints) -> Vec<DeclarationId> {
        let (view, culprit) = (conflict.view, constraints.get(conflict.constraint));
        let is_open = |claim: Claim| !self.tested.contains(&(claim, view));
        let is_target = |it: &Constraint| {
            it.right == culprit.left && !matches!(constraints.sites[culprit.site].kind, SiteKind::Operator(_))
        };
        let stated = conflict.witnesses.iter().map(|it| constraints.get(it.0)).chain([culprit]);
        let is_needed = |it: &&Constraint| {
            it.site == culprit.site
                || is_target(it)
                || Claim::of(it, view.is_unit(), constraints).is_some_and(is_open)
        };
        let mut needed = Vec::from_iter(stated.clone().filter(is_needed).filter_map(|it| it.declaration));
        needed.extend(self.of_slot(view, culprit, constraints));
        let behind = self.behind(view, &conflict.residual, constraints);
        // Two tokens that a type sets against each other would conflict without their names.
        needed.extend(behind.iter().filter(|&&it| !view.is_unit() && is_open(Claim::of_address(it, false))));
        if needed.is_empty() {
            // They bear one another out, so the conflict needs any one of them.
            needed.extend(stated.filter_map(|it| it.declaration));
        }
        if needed.is_empty() { behind } else { needed }
    }

    /// Notes a finding against each declaration that it needs.
    pub fn contradict(&mut self, verdict: &Verdict, constraints: &Constraints, declarations: &Declarations) {
        let involved = match &verdict.subject {
            Subject::Conflict(conflict) => self.needed(conflict, constraints),
            Subject::Lint(index) => match &constraints.lints[*index].kind {
                LintKind::IllegalOperation { reasons, .. } | LintKind::Misfit { reasons, .. } => {
                    let cited = reasons.iter().filter_map(|reason| reason.annotation());
                    cited.map(|id| declarations.annotations[id.index as usize].declaration).collect()
                }
                LintKind::MisscaledWhole { annotation, .. } => {
                    vec![declarations.annotations[annotation.index as usize].declaration]
                }
                _ => Vec::new(),
            },
        };
        let site = &constraints.sites[verdict.site];
        for declaration in involved {
            self.raise(declaration, Status::Contradicted);
            self.checks.extend(site.kind.is_operation().then_some((declaration, site.file, site.span)));
        }
    }
}

impl Triage<'_, '_> {
    pub(super) fn settle_effects(&mut self, solution: &mut Solution) {
        if self.effects.is_wanted {
            self.effects.note_uses(self.context.constraints);
            self.effects.note_tests(self.context.constraints);
            self.effects.note_derivations(self.context.constraints, solution);
        }
    }
}
