//! What became of each declaration: whether it applied, agreed with other evidence or was contradicted.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_declare::{DeclarationId, Declarations};
use sctype_findings::Status;
use sctype_syntax::{FileId, ast::Span};
use sctype_units::Form;
use smallvec::SmallVec;

use super::{Subject, Triage, Verdict};
use crate::{
    constraints::*,
    solve::{Context, Core, Solution, View},
};

/// What is declared of an address, with the address as the declaration names it.
type Facts = SmallVec<[(TermId, Fact, DeclarationId); 2]>;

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
    slots: FxHashMap<Form, DeclarationId>,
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
        effects.slots.extend(typed.filter_map(|it| Some((it.right.clone(), it.declaration?))));
        for &stated in &applied.addresses {
            let known = by_shape.entry(identity.shape(terms, stated.0)).or_default();
            let is_new = known.iter().all(|it| (it.1, it.2) != (stated.1, stated.2));
            known.extend(is_new.then_some(stated));
        }
        for address in symbols.atoms().iter().filter(|_| is_wanted).filter_map(|atom| atom.address()) {
            let Some(facts) = by_shape.get(&identity.shape(terms, address)) else { continue };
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

    /// The declaration of the slot that a constraint stores to.
    pub(super) fn of_slot(&self, store: &Constraint, constraints: &Constraints) -> Option<DeclarationId> {
        self.slots.get(&store.left).copied().filter(|_| constraints.sites[store.site].kind == SiteKind::Store)
    }

    pub(super) fn has_peg(&self, residual: &Form, constraints: &Constraints) -> bool {
        // The unit that stands for a peg may be one that no type names.
        let mut addresses = residual.symbols().filter_map(|it| constraints.symbols.as_atom(it)?.address());
        addresses.any(|it| constraints.tokens.pegs.as_flattened().contains(&it))
            || self.facts_in(residual, constraints).iter().any(|it| it.1 == Fact::Peg)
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

    /// Notes a core whose types agree. A name is too weak to confirm anything, and so is being an amount.
    pub(super) fn agree(&mut self, view: View, residual: &Form, core: &Core, constraints: &Constraints) {
        let stated = core.stated(constraints);
        if !self.is_wanted || core.has_expectation(constraints) {
            return;
        }
        let net = core.net_groups();
        let is_timed =
            |form: &Form| form.symbols().any(|it| matches!(it, Symbols::SECONDS | Symbols::BLOCKS));
        let counting = stated.clone().filter(|it| net.iter().any(|group| group.0 == it.site));
        let tested = counting
            .clone()
            .filter(|it| view != View::Dimension || is_timed(&it.left) || is_timed(&it.right));
        let mut confirmed = Vec::from_iter(tested.filter_map(|it| it.declaration));
        confirmed.extend(self.behind(view, residual, constraints));
        if view == View::Token {
            let facts = Vec::from_iter(counting.flat_map(|it| self.facts_at(it, constraints)));
            for (at, &(address, fact, declaration)) in facts.iter().enumerate() {
                let mut again = facts[..at].iter().filter(|it| (it.1, it.2) == (fact, declaration));
                match fact {
                    Fact::Token | Fact::Holder => confirmed.extend(again.next().map(|_| declaration)),
                    // A peg excuses, and nothing can test it.
                    Fact::Peg if again.any(|it| it.0 != address) => {
                        self.raise(declaration, Status::Assumed);
                        stated.clone().for_each(|it| self.took_part(declaration, it, constraints));
                    }
                    _ => {}
                }
            }
        }
        for declaration in confirmed {
            self.raise(declaration, Status::Confirmed);
            stated.clone().for_each(|it| self.took_part(declaration, it, constraints));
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
            self.raise(declaration, Status::Confirmed);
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

    /// Notes a finding against each declaration that it rests on.
    pub fn contradict(&mut self, verdict: &Verdict, constraints: &Constraints, declarations: &Declarations) {
        let involved = match &verdict.subject {
            Subject::Conflict(conflict) => {
                let all = conflict.witnesses.iter().map(|it| it.0).chain([conflict.constraint]);
                let stated = all.filter_map(|it| constraints.get(it).declaration);
                let stated = stated.chain(self.of_slot(constraints.get(conflict.constraint), constraints));
                stated.chain(self.behind(conflict.view, &conflict.residual, constraints)).collect()
            }
            Subject::Lint(index) => match &constraints.lints[*index].kind {
                LintKind::IllegalOperation { reasons, .. } | LintKind::Misfit { reasons, .. } => {
                    let cited = reasons.iter().filter_map(|reason| reason.annotation());
                    cited.map(|id| declarations.annotations[id.index as usize].declaration).collect()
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
            self.effects.note_derivations(self.context.constraints, solution);
        }
    }
}
