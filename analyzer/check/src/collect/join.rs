//! Merges the values that meet at a φ node.

use sctype_ir::Type;
use sctype_syntax::ast::BinaryOp;

use super::{
    flow::{Exit, Flow},
    heap::Write,
    *,
};

/// How one arm of a branch ended.
pub struct Arm {
    pub flow: Flow,
    pub guard: GuardId,
    pub writes: Vec<Write>,
}

impl Collector<'_, '_> {
    pub(super) fn join_pair(&mut self, condition: TermId, arms: [(GuardId, Use); 2], ty: &Type) -> Value {
        let term = self.out.terms.choice(condition, arms[0].1.value.term, arms[1].1.value.term);
        self.join(term, &arms, ty)
    }

    /// The value at one position of several exits.
    pub(super) fn join_exits(&mut self, base: GuardId, exits: &[Exit], index: usize, ty: &Type) -> Use {
        /// Longer conditions would never be recognised again.
        const MAX_TESTS: usize = 8;
        let arms: Vec<_> =
            exits.iter().filter_map(|exit| Some((exit.guard, exit.values.get(index)?.clone()))).collect();
        let Some(((_, last), earlier)) = arms.split_last() else {
            let term = self.out.terms.fresh();
            return Use { value: self.unknown_of(ty, term), span: Span::default() };
        };
        let mut term = last.value.term;
        for (guard, arm) in earlier.iter().rev() {
            let tests = self.out.guards.since(base, *guard).take(MAX_TESTS).filter(|test| test.is_branch);
            let mut condition = Terms::TRUE;
            for test in tests.copied().collect::<Vec<_>>() {
                let outcome = if test.holds { test.condition } else { self.out.terms.not(test.condition) };
                condition = self.out.terms.connect(BinaryOp::And, outcome, condition);
            }
            if condition == Terms::TRUE {
                condition = self.out.terms.fresh();
            }
            term = self.out.terms.choice(condition, arm.value.term, term);
        }
        Use { value: self.join(term, &arms, ty), span: last.span }
    }

    fn join(&mut self, term: TermId, arms: &[(GuardId, Use)], ty: &Type) -> Value {
        let is_shortcut = |value: &Value| self.frame.is_arithmetic && value.term == Terms::ZERO;
        let first =
            arms.iter().map(|arm| &arm.1.value).find(|it| !is_shortcut(it)).unwrap_or(&arms[0].1.value);
        let agrees = |value: &Value| {
            value.form == first.form && value.is_typed == first.is_typed || is_shortcut(value)
        };
        if arms.iter().any(|arm| arm.1.value.reference.is_some()) {
            return self.join_references(term, arms, ty);
        }
        if !self.program.is_numeric(ty) {
            return Value::plain(term);
        }
        let mut meanings = arms.iter().filter_map(|arm| arm.1.value.meaning);
        let meaning = meanings.next().filter(|&first| meanings.all(|other| other == first));
        if arms.iter().all(|arm| agrees(&arm.1.value)) {
            return Value { term, meaning, ..first.clone() };
        }
        if self.is_distance(arms) {
            return Value { term, form: self.unknown_form(term, Facets::Scale), ..Value::default() };
        }
        let is_typed = arms.iter().any(|arm| arm.1.value.is_typed);
        let form = self.variable(Facets::Both);
        let start = self.out.list.len();
        for (guard, arm) in arms {
            self.flow_into(&form, *guard, arm, SiteKind::Join);
            if !is_typed && self.is_computed_power(&arm.value) {
                let site = self.site(SiteKind::Join, arm.span, [None, Some(arm.span)]);
                self.equate(&form, &arm.value.form, site).guard = *guard;
            }
        }
        self.drop_unscaled_arms(start, arms);
        if self.rescales_by_size(arms) {
            self.out.list[start..].iter_mut().for_each(|constraint| constraint.facets = Facets::Unit);
        }
        if let Some(empty) = self.expect_pro_rata(arms) {
            let of_arm =
                self.out.list[start..].iter_mut().filter(|it| it.guard == empty && it.basis == Basis::Code);
            of_arm.for_each(|constraint| constraint.is_first_deposit = true);
        }
        Value { term, form, is_typed, meaning, ..Value::default() }
    }

    /// Makes a value agree with the variable of a φ node, on the path that brings it there.
    pub(super) fn flow_into(&mut self, phi: &Form, guard: GuardId, arm: &Use, kind: SiteKind) {
        // Zero has every type.
        let is_zero = self
            .out
            .guards
            .tests(guard)
            .any(|it| self.tested_for_zero(it.condition, it.holds) == Some(arm.value.term));
        if arm.value.is_typed && arm.value.form != *phi && !is_zero {
            let site = self.site(kind, arm.span, [None, Some(arm.span)]);
            let is_product =
                matches!(self.out.terms[arm.value.term], Term::Binary(BinaryOp::Mul | BinaryOp::Div, ..));
            let is_parameter = self.is_parameter(arm.value.term);
            let constraint = self.equate(phi, &arm.value.form, site);
            (constraint.guard, constraint.is_join, constraint.is_parameter) =
                (guard, !is_product, is_parameter);
        }
    }

    /// Whether a stored total is named like a count of shares.
    pub(super) fn counts_shares(&self, total: TermId) -> bool {
        match self.out.terms[total] {
            Term::Element(totals, _) => self.counts_shares(totals),
            Term::Field(_, name) => self.subjects.lexicon.tags(&name).has(sctype_lexicon::Tag::Supply),
            _ => false,
        }
    }

    /// A small struct, such as a wrapped fixed-point number, is merged field by field.
    fn join_references(&mut self, term: TermId, arms: &[(GuardId, Use)], ty: &Type) -> Value {
        const MAX_FIELDS: usize = 3;
        let first = &arms[0].1.value;
        if arms.iter().all(|arm| arm.1.value.reference == first.reference) {
            return Value { term, ..first.clone() };
        }
        let joined = self.unknown_of(ty, term);
        let Type::Struct(id) = ty else { return joined };
        let fields = &self.program[*id].fields;
        for (name, ty) in fields.iter().filter(|field| fields.len() <= MAX_FIELDS && field.1.is_integer()) {
            let read = |(guard, arm): &(GuardId, Use)| {
                (*guard, Use { value: self.field(&arm.value, *name, ty), ..*arm })
            };
            let values: Vec<_> = arms.iter().map(read).collect();
            let term = self.term(Term::Field(term, *name));
            let value = self.join(term, &values, ty);
            self.remember(&joined, term, Use { value, span: arms[0].1.span });
        }
        joined
    }

    /// Merges what the arms of a branch wrote to memory.
    pub(super) fn join_writes(&mut self, condition: TermId, arms: [Arm; 2], survivor: Option<usize>) {
        let mut keys: Vec<_> = arms.iter().flat_map(|arm| &arm.writes).map(|write| write.key).collect();
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            let [then, otherwise] = [0, 1].map(|arm| {
                let writes = &arms[arm].writes;
                let at = writes.binary_search_by_key(&key, |write| write.key).ok();
                at.filter(|_| arms[arm].flow != Flow::Reverted).map(|at| writes[at].content.clone())
            });
            let written = [then, otherwise];
            let Some(any) = written.iter().flatten().next().cloned() else { continue };
            let before = self.entry.heap.get(key).cloned();
            let content = match survivor {
                // What an arm wrote before it jumped away counts only if nothing else is there.
                Some(arm) => match written[arm].clone().or(before.filter(|before| before.value.is_typed)) {
                    Some(content) => content,
                    None => Use { value: Value { term: self.out.terms.fresh(), ..any.value }, ..any },
                },
                None => {
                    // What was there before may have been written by a caller, in another file.
                    let kept = before.map(|before| Use { span: any.span, ..before });
                    let unwritten = Use { value: Value::plain(key.1), span: any.span };
                    let values = [0, 1].map(|arm| {
                        (
                            arms[arm].guard,
                            written[arm].clone().or(kept.clone()).unwrap_or_else(|| unwritten.clone()),
                        )
                    });
                    let is_number =
                        values.iter().any(|value| value.1.value.is_typed || !value.1.value.form.is_zero());
                    let ty = if is_number { Type::UINT } else { Type::Address };
                    Use { value: self.join_pair(condition, values, &ty), span: any.span }
                }
            };
            self.entry.heap.write(key, content);
        }
    }
}
