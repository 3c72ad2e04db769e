//! How a conflict is judged when sctype.toml or a comment takes part in it.

use rustc_hash::FxHashSet;
use sctype_findings::Level;
use sctype_units::Form;

use super::{Conflict, Sign, Signs, Triage, blame::Cause};
use crate::{
    constraints::*,
    solve::{Context, Core, View},
};

impl Core {
    /// Whether sctype.toml takes part. The excuses for what inference may have got wrong then yield.
    pub fn is_declared(&self, constraints: &Constraints) -> bool {
        self.kinds(constraints).any(|kind| {
            matches!(kind, SiteKind::Annotation { id, .. } if !id.is_comment) || kind == SiteKind::Signature
        })
    }

    pub fn is_commented(&self, constraints: &Constraints) -> bool {
        self.stated(constraints).any(|constraint| constraint.basis == Basis::Commented)
    }

    /// Whether it takes an annotation through a field whose token may depend on the kind of its record.
    pub fn crosses_kinds(&self, constraints: &Constraints) -> bool {
        let mut cells = self.stated(constraints).flat_map(|constraint| constraints.cells(constraint));
        (self.is_declared(constraints) || self.is_commented(constraints))
            && cells.any(|cell| constraints.tagged_fields.contains(&cell.0))
    }

    /// Whether one comment alone is set against the code.
    pub fn has_lone_comment(&self, constraints: &Constraints) -> bool {
        let mut comments = self.stated(constraints).filter(|constraint| constraint.basis == Basis::Commented);
        comments.next().is_some_and(|first| comments.all(|other| other.site == first.site))
    }

    /// Whether it sets two comments on variables against each other. Where they meet in a sum, the sum
    /// is the likelier slip; one comment against the code, or a passing remark, is the likelier itself.
    pub fn joins_comments(&self, constraints: &Constraints) -> bool {
        let comments = || {
            self.kinds(constraints).filter_map(|kind| match kind {
                SiteKind::Annotation { id, is_remark } => Some((id, is_remark)),
                _ => None,
            })
        };
        let first = comments().next();
        comments().all(|comment| !comment.1) && comments().any(|comment| Some(comment) != first)
    }
}

/// With any of these, the analysis may have joined two things that the program keeps apart.
const DOUBTS: [Sign; 13] = {
    use Sign::*;
    [
        Flag,
        BySize,
        TestsDecimals,
        Tagged,
        Carried,
        Template,
        Keys,
        Instances,
        LooseLiteral,
        Chosen,
        Strangers,
        Holder,
        Many,
    ]
};

impl Triage<'_, '_> {
    /// Whether sctype.toml takes part, by a type or by what it says of tokens.
    fn is_binding(&self, cause: &Cause) -> bool {
        cause.clash.core.is_declared(self.constraints())
            || self.effects.decides(cause.view, &cause.clash.residual, self.constraints())
    }

    fn is_annotated(&self, cause: &Cause) -> bool {
        self.is_binding(cause) || cause.clash.core.is_commented(self.constraints())
    }

    /// Where no code `rescales`, only declarations make decimals conflict, so that declaring something else
    /// adds no finding. The wrong token has the wrong decimals too, which is no second slip unless they are known.
    pub(super) fn drop_declared_echoes(&self, causes: &mut Vec<Cause>, rescales: bool) {
        let tokens =
            causes.iter().filter(|it| it.view == View::Token && it.is_within_code && self.is_annotated(it));
        let culprits = FxHashSet::from_iter(tokens.map(|cause| cause.culprit));
        let is_echo = |cause: &Cause| {
            cause.clash.core.net_sites().any(|site| culprits.contains(&site))
                && !self.effects.decides(cause.view, &cause.clash.residual, self.constraints())
        };
        causes.retain(|it| it.view != View::Decimals || (rescales || self.is_annotated(it)) && !is_echo(it));
    }

    /// Code that plainly contradicts sctype.toml is an error, whatever the margin. A word that does, or one
    /// input that a flag sends to slots of several types, is at most a warning.
    pub(super) fn declared_level(&self, cause: &Cause, signs: &Signs, level: Option<Level>) -> Option<Level> {
        let (constraints, core) = (self.constraints(), &cause.clash.core);
        let is_stated = !core.has_expectation(constraints);
        // A peg that the file lacks would excuse two tokens, but not their decimals.
        let may_be_pegged = cause.view.is_unit() && (signs.has(Sign::Akin) || signs.has(Sign::AtPar));
        let is_doubtful =
            may_be_pegged || core.is_commented(constraints) || DOUBTS.iter().any(|&it| signs.has(it));
        let is_loose = signs.has(Sign::Flag) || core.stated(constraints).any(|it| it.clue.is_some());
        let level = level.or(is_stated.then_some(Level::Warning));
        match self.is_binding(cause) {
            true if is_stated && !is_doubtful => Some(Level::Error),
            true if is_loose => level.map(|_| Level::Warning),
            _ => level,
        }
    }

    /// The solver has one name for all units of a peg. A message uses the one that its declarations do.
    pub(super) fn with_declared_names(&mut self, mut conflict: Conflict) -> Conflict {
        let Context { constraints, identity } = &mut self.context;
        let Constraints { list, symbols, terms, tokens, .. } = &mut **constraints;
        let stated = conflict.witnesses.iter().map(|it| it.0).chain([conflict.constraint]);
        let stated = stated.filter(|_| !tokens.pegs.is_empty()).map(|it| &list[it as usize]);
        let atoms = stated
            .flat_map(|it| it.left.symbols().chain(it.right.symbols()))
            .filter_map(|it| symbols.as_atom(it));
        let mut names = rustc_hash::FxHashMap::default();
        for atom in atoms {
            let Atom::Token(token) = atom else { continue };
            let (own, shared) = (identity.canonical(terms, token), identity.unit(terms, token));
            // Where two units of one peg take part, neither name would be right for all.
            names
                .entry(shared)
                .and_modify(|name| *name = if *name == own { own } else { shared })
                .or_insert(own);
        }
        let described = conflict.sides.iter_mut().chain(conflict.witnesses.iter_mut().map(|it| &mut it.1));
        for side in described.filter(|_| !names.is_empty()) {
            side.unit =
                constraints.map_addresses(&side.unit, |_, term| names.get(&term).copied().unwrap_or(term));
        }
        conflict
    }

    /// The residual with one name for the labels that are aliases where the core runs.
    pub(super) fn without_aliases(&mut self, residual: &Form, core: &Core) -> Form {
        if !core.is_commented(self.context.constraints) {
            return residual.clone();
        }
        let files: Vec<_> = core
            .stated(self.context.constraints)
            .map(|constraint| self.context.constraints.sites[constraint.site].file)
            .collect();
        let (labels, mut first) =
            (std::mem::take(&mut self.context.constraints.labels), rustc_hash::FxHashMap::default());
        let renamed = self.context.constraints.map_addresses(residual, |terms, term| match terms[term] {
            Term::Label(name) => *first.entry(labels.representative(name, &files)).or_insert(term),
            _ => term,
        });
        self.context.constraints.labels = labels;
        renamed
    }

    /// `{UoA/tok}` over `{UoA/tok}` is a pure number here, though it may be the price of one token in
    /// another. That explains any residual between two things that `tok` can stand for.
    pub(super) fn cancels_two_tokens(&self, residual: &Form, core: &Core) -> bool {
        let Constraints { symbols, terms, .. } = &*self.context.constraints;
        let wildcard = |symbol| match symbols.as_atom(symbol)? {
            Atom::Token(term) if matches!(terms[term], Term::Label(name) if Labels::spelling(name) == "tok") => {
                Some(term)
            }
            _ => None,
        };
        let mut uses = core
            .stated(self.context.constraints)
            .flat_map(|constraint| constraint.left.symbols())
            .filter_map(wildcard);
        let fits = |any, (a, b)| [a, b].iter().all(|&token| self.differ_by_name(any, token) != Some(true));
        uses.nth(1).zip(self.two_tokens(residual)).is_some_and(|(any, pair)| fits(any, pair))
    }

    /// Whether two units differ, if a label or a currency settles that.
    pub(super) fn differ_by_name(&self, a: TermId, b: TermId) -> Option<bool> {
        let Constraints { terms, labels, tokens, .. } = &*self.context.constraints;
        match (terms[a], terms[b]) {
            (Term::Label(a), Term::Label(b)) => Some(labels.differ(a, b)),
            (Term::Label(name), other) | (other, Term::Label(name)) => {
                Some(Labels::is_currency(name) && other != Term::Named(name))
            }
            _ => (tokens.currencies.contains(&a) || tokens.currencies.contains(&b)).then_some(true),
        }
    }
}
