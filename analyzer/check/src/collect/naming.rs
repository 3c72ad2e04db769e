//! States what is expected of a number that has a name: by its words, its comment and its width.

use sctype_ir::{StructId, VariableId};
use sctype_lexicon::{Axis, ClueId, Noun, Quantity, Reading, Scale, Tag};
use sctype_syntax::ast::{Name, Visibility};
use sctype_units::Exponent;

use super::{subjects::Subject, *};

/// The decimals that people give each kind of number.
const AMOUNT_DIGITS: &[i8] = &[6, 8, 18];
const PRICE_DIGITS: &[i8] = &[6, 8, 18, 27, 30];
pub const FRACTION_DIGITS: &[i8] = &[1, 2, 3, 4, 5, 6, 8, 9, 18, 27];
/// A word holds no more beside a value.
pub const MOST_DIGITS: i8 = 60;

/// Where the locations of a family are declared.
#[derive(Clone, Copy)]
pub enum Declarer {
    State(VariableId),
    Field(StructId, Name),
    /// An array in memory, which goes by the first name that it is given.
    Array(FunctionId, Name),
}

impl Collector<'_, '_> {
    pub(super) fn expect_of_parameters(&mut self, id: FunctionId) {
        let subjects = self.subjects.of_function(id);
        self.frame.is_arithmetic |= subjects.is_arithmetic;
        if !self.in_project() {
            return;
        }
        let is_input = self.is_public_entry(id);
        self.frame.keeps_names = subjects.mentions_price;
        for (index, subject) in subjects.parameters.iter().enumerate() {
            let (name, value) =
                (self.program[id].ast.parameters[index].name, self.frame.values[index].clone());
            self.note_name(name.unwrap_or_default(), &value);
            if let Some(subject) = subject {
                self.name_array(id, subject.name, &value);
                self.expect_of(subject, &value, is_input);
            }
        }
        self.pair_parameters(id);
    }

    pub(super) fn expect_of_results(&mut self, results: &[Use]) {
        let Some(id) = self.frame.function.filter(|_| self.in_project()) else { return };
        let is_output = self.is_public_entry(id);
        for (subject, result) in self.subjects.of_function(id).results.iter().zip(results) {
            if let Some(subject) = subject {
                let span = if result.span.end > 0 { result.span } else { subject.span };
                self.expect_of(&Subject { span, ..subject.clone() }, &result.value, is_output);
            }
        }
    }

    fn is_public_entry(&self, id: FunctionId) -> bool {
        self.frame.caller.is_none() && self.program[id].ast.visibility >= Visibility::Public
    }

    pub(super) fn expect_of_local(&mut self, name: Name, value: &Value, span: Span) {
        let Some(id) = self.frame.function.filter(|_| value.is_typed && self.in_project()) else { return };
        if let Some(subject) = self.subjects.of_function(id).locals.get(&name).filter(|it| it.span == span) {
            let first = self.out.list.len();
            self.expect_of(subject, value, false);
            self.entry.locals.insert(value.term, first..self.out.list.len());
        }
    }

    pub(super) fn name_array(&mut self, function: FunctionId, name: Name, array: &Value) {
        if let Some(reference) = array.reference.filter(|it| it.owner.is_none()) {
            self.declarers.entry(reference.family).or_insert(Declarer::Array(function, name));
        }
    }

    /// A local that is then divided by a scale was only a step, and may have any decimals.
    pub(super) fn retract_range(&mut self, dividend: TermId) {
        let is_product =
            matches!(self.out.terms[dividend], Term::Binary(sctype_syntax::ast::BinaryOp::Mul, ..));
        let Some(expected) = self.entry.locals.remove(&dividend).filter(|_| is_product) else { return };
        let ranges = self.out.list[expected]
            .iter_mut()
            .filter(|it| it.expectation().is_some_and(Expectation::is_range));
        ranges.for_each(|constraint| constraint.facets = Facets::Neither);
    }

    /// A field in memory is assigned like a local.
    pub(super) fn expect_of_field(&mut self, owner: StructId, name: Name, source: &Use) {
        let subject =
            (source.value.is_typed && self.in_project()).then(|| self.subjects.of_field(owner, name));
        if let Some(subject) = subject.flatten() {
            let (file, function) = (self.frame.file, self.frame.function);
            let subject = Subject {
                binding: Binding::Local,
                file,
                function,
                span: source.span,
                comment: None,
                ..subject
            };
            self.expect_of(&subject, &source.value, false);
        }
    }

    /// Once for each family, since it is the same for all of its locations.
    pub(super) fn expect_of_slot(&mut self, family: FamilyId, value: &Value) {
        let containers = std::iter::successors(Some(family), |&family| self.out.symbols.container(family));
        let declarer = containers.filter_map(|family| self.declarers.get(&family)).last().copied();
        let subject = match declarer.filter(|_| self.named_families.insert(family)) {
            Some(Declarer::State(id)) => self.subjects.of_state(id),
            Some(Declarer::Field(id, name)) => self.subjects.of_field(id, name),
            Some(Declarer::Array(id, name)) => self.subjects.of_array(id, name),
            None => None,
        };
        if let Some(subject) = subject.filter(|it| self.program.sources.file(it.file).role != Role::Support) {
            self.expect_on_every_path(&subject, value);
        }
    }

    /// What is expected of a location does not depend on the path that first reaches it.
    pub(super) fn expect_on_every_path(&mut self, subject: &Subject, value: &Value) {
        let guard = std::mem::replace(&mut self.entry.guard, Guards::ALWAYS);
        self.expect_of(subject, value, true);
        self.entry.guard = guard;
    }

    /// A type at a `boundary` of the contract is one that somebody chose, so it must be plausible.
    fn expect_of(&mut self, subject: &Subject, value: &Value, is_boundary: bool) {
        if !value.is_typed || subject.reading.tags.has(Tag::Squared) {
            return;
        }
        let Subject { name, binding, file, span, function, .. } = *subject;
        let site = |kind, span| Site { file, span, function, kind, operands: [None, Some(span)] };
        let named = site(SiteKind::Name(name, binding), span);
        // A comment is the more particular, and overrules the name on what it speaks of.
        let mut reading = subject.reading.clone();
        if let Some((span, comment)) = &subject.comment {
            self.expect_reading(comment, value, site(SiteKind::Comment(name), *span));
            reading.quantity = reading.quantity.filter(|_| comment.quantity.is_none());
            reading.scale = reading.scale.filter(|_| comment.scale.is_none());
            reading.nouns.retain(|noun| comment.noun(noun.0.axis()).is_none());
        }
        self.expect_reading(&reading, value, named);
        if subject.bits <= 32 && !reading.is(Quantity::Digits) {
            // The largest value of a narrow integer is at least a few basis points.
            self.expect_range(Expectation::Width, value, (0, subject.bits as i8 / 3 + 3), &[], named);
        }
        let has_scale = subject.comment.iter().map(|it| &it.1).chain([&reading]).any(|it| it.scale.is_some());
        let is_amount = reading.is(Quantity::Amount) || reading.is(Quantity::Value);
        if let Some((quantity, _)) = reading.quantity.filter(|_| is_amount || reading.is(Quantity::Price)) {
            self.entry.quantities.insert(value.term, quantity);
        }
        self.entry.products.fractions.extend(reading.is(Quantity::Fraction).then_some(value.term));
        if reading.noun(Axis::Currency) == Some(Noun::Dollars) && !has_scale {
            let bounds =
                Bounds { is_fixed: true, ..Bounds::expected(value.term, (0, MOST_DIGITS), PRICE_DIGITS) };
            let range = self.atom(Atom::Literal(bounds));
            self.expect(Expectation::ValueScale, &value.form, &range, named);
        } else if (is_boundary || is_amount || reading.is(Quantity::Scaled))
            && !has_scale
            && !reading.tags.has(Tag::Cumulative)
        {
            self.expect_range(Expectation::AmountScale, value, (0, MOST_DIGITS), AMOUNT_DIGITS, named);
        }
        if is_boundary {
            self.expect_range(Expectation::PlausibleScale, value, (0, MOST_DIGITS), &[], named);
            self.expect(Expectation::PlausibleUnit, &value.form, &Form::default(), named);
        }
    }

    fn expect_reading(&mut self, reading: &Reading, value: &Value, site: Site) {
        if let Some((scale, clue)) = reading.scale {
            let scale = match scale {
                Scale::Decimal(digits) => Symbols::power_of_ten(digits.into()),
                Scale::Binary(bits) => Form::term(Symbols::TWO, Exponent::whole(bits.into())),
            };
            self.expect(Expectation::NamedScale, &value.form, &scale, site).clue = Some(clue);
        }
        for &(noun, clue) in &reading.nouns {
            let unit = self.atom(Atom::Noun(noun));
            self.expect(Expectation::NamedUnit, &value.form, &unit, site).clue = Some(clue);
        }
        if let Some((noun, clue)) = reading.per {
            let rate = &self.atom(Atom::Noun(noun.opposite())) - &self.atom(Atom::Noun(noun));
            self.expect(Expectation::NamedUnit, &value.form, &rate, site).clue = Some(clue);
        }
        if let Some(quantity) = reading.quantity {
            self.expect_quantity(quantity, reading.scale.is_some(), value, site);
        }
    }

    fn expect_quantity(
        &mut self,
        (quantity, clue): (Quantity, ClueId),
        has_scale: bool,
        value: &Value,
        site: Site,
    ) {
        let dimension = match quantity {
            Quantity::Amount | Quantity::Value => Some(Form::of(Symbols::AMOUNT)),
            Quantity::Price | Quantity::Fraction | Quantity::Count => Some(Form::default()),
            Quantity::Instant | Quantity::Duration | Quantity::Time => Some(Form::of(Symbols::SECONDS)),
            Quantity::Blocks => Some(Form::of(Symbols::BLOCKS)),
            Quantity::PerSecond | Quantity::PerBlock => {
                let time = if quantity == Quantity::PerSecond { Symbols::SECONDS } else { Symbols::BLOCKS };
                let bounds = Bounds { may_be_amount: true, ..Bounds::expected(value.term, (0, 0), &[]) };
                Some(&self.atom(Atom::Literal(bounds)) - &Form::of(time))
            }
            Quantity::Scaled | Quantity::Digits => None,
        };
        if let Some(dimension) = dimension {
            self.expect(Expectation::NamedDimension, &value.form, &dimension, site).clue = Some(clue);
        }
        let range = match quantity {
            _ if has_scale => None,
            Quantity::Price => Some((Expectation::PriceScale, PRICE_DIGITS)),
            Quantity::Fraction | Quantity::Scaled => Some((Expectation::FractionScale, FRACTION_DIGITS)),
            _ => None,
        };
        if let Some((expectation, usual)) = range {
            self.expect_range(expectation, value, (1, MOST_DIGITS), usual, site).clue = Some(clue);
        }
        match quantity {
            // A number of days may have decimals, but a count has none.
            Quantity::Count if !has_scale && self.subjects.lexicon[clue].text == "count" => {
                self.expect(Expectation::NamedScale, &value.form, &Form::default(), site).clue = Some(clue)
            }
            // A ratio may be a rate of exchange.
            Quantity::Fraction if self.subjects.lexicon[clue].text != "ratio" => {
                self.expect(Expectation::PureFraction, &value.form, &Form::default(), site).clue = Some(clue)
            }
            Quantity::Price => {
                self.expect(Expectation::NamedRate, &value.form, &Form::default(), site).clue = Some(clue)
            }
            _ => {}
        }
    }

    pub(super) fn expect_range(
        &mut self,
        expectation: Expectation,
        value: &Value,
        digits: (i8, i8),
        usual: &[i8],
        site: Site,
    ) -> &mut Constraint {
        let range = self.atom(Atom::Literal(Bounds::expected(value.term, digits, usual)));
        self.expect(expectation, &value.form, &range, site)
    }

    pub(super) fn expect(
        &mut self,
        expectation: Expectation,
        form: &Form,
        expected: &Form,
        site: Site,
    ) -> &mut Constraint {
        let site = self.out.sites.add(site);
        let constraint = self.equate(expected, form, site);
        constraint.basis = Basis::Expected(expectation);
        constraint
    }
}
