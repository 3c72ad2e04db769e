//! Records where two times must be alike: both points, or both lengths.

use sctype_lexicon::Quantity;
use sctype_syntax::ast::BinaryOp;

use super::*;

/// Ten years. A larger constant may be a date.
const LONGEST: i32 = 315_360_000;
const MAX_DEPTH: u8 = 4;

impl Collector<'_, '_> {
    /// A comparison or a store of what may turn out to be times.
    pub(in crate::collect) fn note_times(
        &mut self,
        sides: [&Value; 2],
        site: impl FnOnce(&mut Self) -> SiteId,
    ) {
        let Some(typed) = sides.iter().find(|side| side.is_typed).filter(|_| self.in_project()) else {
            return;
        };
        let [Some(left), Some(right)] = sides.map(|side| self.instants(side.term, 0)) else { return };
        let (site, form) = (site(self), typed.form.clone());
        self.entry.time_tests.insert(
            (sides[0].term.min(sides[1].term), sides[0].term.max(sides[1].term)),
            self.out.times.len(),
        );
        self.out.times.push(Times { site, form, instants: [left, right], is_guard: false });
    }

    /// `if (now > period) start = now - period` only guards the subtraction.
    pub(in crate::collect) fn note_difference(&mut self, a: TermId, b: TermId) {
        if let Some(&test) = self.entry.time_tests.get(&(a.min(b), a.max(b))) {
            self.out.times[test].is_guard = true;
        }
    }

    /// In `rate * time` the time is a length, so that a point has none of its kind.
    pub(in crate::collect) fn note_span(&mut self, factors: [&Use; 2], span: Span) {
        for time in factors.into_iter().filter(|_| factors.iter().all(|it| it.value.is_typed)) {
            let site =
                |this: &mut Self| this.site(SiteKind::Operator(BinaryOp::Mul), span, [None, Some(time.span)]);
            let length = Value::plain(
                self.out
                    .terms
                    .constant(&sctype_ir::Constant { seconds: 1, ..sctype_ir::Constant::integer(1) }),
            );
            self.note_times([&length, &time.value], site);
        }
    }

    /// How many points in time a sum holds, counted with their signs.
    fn instants(&mut self, time: TermId, depth: u8) -> Option<Form> {
        let term = self.out.terms[time];
        match term {
            Term::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), a, b) if depth < MAX_DEPTH => {
                let (a, b) = (self.instants(a, depth + 1)?, self.instants(b, depth + 1)?);
                return Some(if op == BinaryOp::Add { &a + &b } else { &a - &b });
            }
            Term::Constant(_) => {
                let is_length = depth > 0 || self.out.terms.as_constant(time)?.seconds == 1;
                return self
                    .out
                    .terms
                    .as_small_integer(time)
                    .filter(|&it| is_length && it < LONGEST)
                    .map(|_| Form::default());
            }
            Term::Input { name, .. } if name == sctype_ir::Environment::Timestamp.spelling() => {
                return Some(Form::of(Symbols::SECONDS));
            }
            _ => {}
        }
        let (family, location) = match (self.origins.get(&time), term) {
            (Some(&(family, _)), _) => (family, Terms::ZERO),
            (None, Term::Input { .. }) => (self.out.symbols.family(Family::Object(time)), time),
            _ => return None,
        };
        let (variable, is_new) = self.out.symbols.cell(family, location, Facets::Neither);
        let name = self.out.terms.last_name(time).filter(|_| is_new);
        match name.and_then(|name| self.subjects.reading(name).quantity).map(|it| it.0) {
            Some(Quantity::Instant) => self.out.named_times.push((variable, true)),
            Some(Quantity::Duration) => self.out.named_times.push((variable, false)),
            _ => {}
        }
        Some(Form::of(variable))
    }
}
