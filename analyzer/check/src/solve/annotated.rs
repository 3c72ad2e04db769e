//! How a conflict is judged when sctype.toml or a comment takes part in it.

use sctype_units::Form;

use super::{Judge, cycle::Cycle};
use crate::constraints::*;

impl Cycle {
    /// Whether sctype.toml takes part. The excuses for what inference may have got wrong then yield.
    pub fn is_declared(&self, constraints: &Constraints) -> bool {
        self.kinds(constraints).any(|kind| {
            matches!(kind, SiteKind::Annotation { id, .. } if !id.is_comment) || kind == SiteKind::Signature
        })
    }

    pub fn is_commented(&self, constraints: &Constraints) -> bool {
        self.stated(constraints).any(|constraint| constraint.basis == Basis::Commented)
    }

    /// Whether it runs through a field whose token may depend on the kind of its record.
    pub fn crosses_kinds(&self, constraints: &Constraints) -> bool {
        let symbols = self
            .stated(constraints)
            .flat_map(|constraint| constraint.left.symbols().chain(constraint.right.symbols()));
        let mut cells = symbols
            .filter(|symbol| symbol.is_variable())
            .filter_map(|symbol| constraints.symbols.variables()[symbol.index()].cell);
        cells.any(|cell| constraints.tagged_fields.contains(&cell.0))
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

impl Judge<'_, '_> {
    /// The residual with one name for the labels that are aliases where the cycle runs.
    pub(super) fn without_aliases(&mut self, residual: &Form, cycle: &Cycle) -> Form {
        if !cycle.is_commented(self.constraints) {
            return residual.clone();
        }
        let files: Vec<_> = cycle
            .stated(self.constraints)
            .map(|constraint| self.constraints.sites[constraint.site].file)
            .collect();
        let (labels, mut first) =
            (std::mem::take(&mut self.constraints.labels), rustc_hash::FxHashMap::default());
        let renamed = self.constraints.map_addresses(residual, |terms, term| match terms[term] {
            Term::Label(name) => *first.entry(labels.representative(name, &files)).or_insert(term),
            _ => term,
        });
        self.constraints.labels = labels;
        renamed
    }

    /// `{UoA/tok}` over `{UoA/tok}` is a pure number here, though it may be the price of one token in
    /// another. That explains any residual between two things that `tok` can stand for.
    pub(super) fn cancels_two_tokens(&self, residual: &Form, cycle: &Cycle) -> bool {
        let Constraints { symbols, terms, .. } = &*self.constraints;
        let wildcard = |symbol| match symbols.as_atom(symbol)? {
            Atom::Token(term) if matches!(terms[term], Term::Label(name) if Labels::spelling(name) == "tok") => {
                Some(term)
            }
            _ => None,
        };
        let mut uses = cycle
            .stated(self.constraints)
            .flat_map(|constraint| constraint.left.symbols())
            .filter_map(wildcard);
        let fits = |any, (a, b)| [a, b].iter().all(|&token| self.differ_by_name(any, token) != Some(true));
        uses.nth(1).zip(self.two_tokens(residual)).is_some_and(|(any, pair)| fits(any, pair))
    }

    /// A loop converts an amount into each token of a route, yet the conversion is declared to take the
    /// caller's token every time. That is right for the first hop only.
    pub(super) fn keeps_first_hop(&self, residual: &Form, cycle: &Cycle) -> bool {
        let Constraints { sites, terms, .. } = &*self.constraints;
        let is_hop = |(first, next): (TermId, TermId)| {
            matches!((terms[first], terms[next]), (Term::Input { .. }, Term::Element(..)))
                && terms.iteration(next).is_some()
        };
        let steps = cycle.stated(self.constraints).map(|constraint| &sites[constraint.site]);
        let mut code = steps.filter(|site| !matches!(site.kind, SiteKind::Annotation { .. }));
        let Some(carry) = code.clone().find(|site| site.kind == SiteKind::Carry(true)) else { return false };
        cycle.is_declared(self.constraints)
            && self.two_tokens(residual).is_some_and(|(a, b)| is_hop((a, b)) || is_hop((b, a)))
            && code.all(|site| site.file == carry.file && carry.span.contains(site.span))
    }

    /// Where inference alone would allow that two units are one, a declaration takes them as written.
    pub(super) fn differ_as_declared(&mut self, a: Atom, b: Atom) -> bool {
        let terms = &mut self.constraints.terms;
        match (a, b) {
            (Atom::Shares(_), Atom::Token(token)) | (Atom::Token(token), Atom::Shares(_)) => {
                !matches!(terms[token], Term::Label(_))
            }
            (Atom::Shares(a), Atom::Shares(b)) => match (terms[a], terms[b]) {
                (Term::Pair(_, a), Term::Pair(_, b)) => self.identity.are_distinct(self.program, terms, a, b),
                _ => false,
            },
            (Atom::Decimals(a), Atom::Decimals(b)) => {
                self.identity.is_feed(terms, a) != self.identity.is_feed(terms, b)
            }
            // One getter on two contracts, of which the caller picks at least one.
            (Atom::Token(a), Atom::Token(b)) => {
                let is_picked =
                    |owner| terms.any(owner, &mut |part| matches!(terms[part], Term::Input { .. }));
                matches!((terms[a], terms[b]), (Term::Field(x, first), Term::Field(y, second)) if first == second && (is_picked(x) || is_picked(y)))
            }
            _ => false,
        }
    }

    /// Whether two units differ, if a label or a currency settles that.
    pub(super) fn differ_by_name(&self, a: TermId, b: TermId) -> Option<bool> {
        let Constraints { terms, labels, tokens, .. } = &*self.constraints;
        match (terms[a], terms[b]) {
            (Term::Label(a), Term::Label(b)) => Some(labels.differ(a, b)),
            (Term::Label(name), other) | (other, Term::Label(name)) => {
                Some(Labels::is_currency(name) && other != Term::Named(name))
            }
            _ => (tokens.currencies.contains(&a) || tokens.currencies.contains(&b)).then_some(true),
        }
    }
}
