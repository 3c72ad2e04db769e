//! Calls whose body is out of sight. One such function has one type at every call, up to its keys.
//!
//! Its parameters and results are locations of the contract that it is called on, as if it were a
//! mapping from the arguments that are no amounts.

use sctype_ir::{Constant, Member, Type};
use sctype_lexicon::Quantity;
use sctype_syntax::ast::{Mutability, Name};

use super::{call::Invocation, *};

impl Collector<'_, '_> {
    pub(super) fn call_foreign(
        &mut self,
        address: TermId,
        member: Option<Member>,
        call: Invocation,
    ) -> Option<Vec<Value>> {
        let function = if let Some(Member::Function(id)) = member { Some(id) } else { None };
        let subjects = function.map(|id| self.subjects.of_function(id)).unwrap_or_default();
        let named = |index: usize| subjects.parameters.get(index).and_then(Option::as_ref);
        let is_amount = |index: usize| named(index).is_some_and(|it| it.reading.is(Quantity::Amount));
        // Arithmetic from an absent library serves every unit.
        let is_generic = match function {
            Some(id) => {
                self.program[id].ast.mutability == Mutability::Pure
                    && !(0..call.arguments.len()).any(is_amount)
            }
            None => call.arguments.iter().any(|argument| argument.value.is_typed),
        };
        let arguments = call.arguments.iter().enumerate();
        let (numbers, keys): (Vec<_>, Vec<_>) = arguments.partition(|&(index, it)| {
            it.value.is_typed && !self.is_counter(it.value.term) || is_amount(index)
        });
        let keys = Vec::from_iter(keys.iter().map(|key| key.1.value.term));
        let contract = self.foreign(address);

        // `quote(1e18)` is a price: what the function gives, for each unit that it takes.
        let mut sample = Form::default();
        for &(index, argument) in numbers.iter().filter(|_| !is_generic) {
            let slot = format!("{}({index} of {})", call.name, call.arguments.len()).into();
            let expected = self.outside_slot(&contract, slot, &keys, &Type::UINT);
            if argument.value.is_typed {
                let parameter = named(index).map(|subject| subject.name).unwrap_or_default();
                let kind = SiteKind::Argument { function: call.name, parameter };
                let site = self.site(kind, argument.span, [None, Some(argument.span)]);
                self.equate(&expected.form, &argument.value.form, site);
                self.expect_of_outside(named(index), &expected);
                function.into_iter().for_each(|id| self.share(id, index, argument));
            } else if !self.out.terms.is_zero(argument.value.term) && !self.is_limit(argument.value.term) {
                let literal = self.as_multiplier(&Value { may_be_amount: true, ..argument.value.clone() });
                // Any other literal may be a few of the smallest units.
                let digits = self.out.terms.as_constant(argument.value.term).and_then(power_of_ten);
                let is_whole = numbers.len() == 1
                    && (self.is_computed_power(&argument.value) || matches!(digits, Some(6 | 8 | 18 | 27)));
                sample = &(&literal - &expected.form)
                    + &self.variable(if is_whole { Facets::Unit } else { Facets::Both });
            }
        }
        let results = call.results.iter().enumerate().map(|(position, ty)| {
            let mut keys = keys.clone();
            keys.extend(
                (call.results.len() > 1).then(|| self.out.terms.constant(&Constant::integer(position))),
            );
            let mut value = self.outside_slot(&contract, call.name, &keys, ty);
            if !numbers.is_empty() && value.reference.is_none() {
                let terms = numbers.iter().map(|number| number.1.value.term);
                value.term = terms.fold(value.term, |list, key| self.term(Term::Element(list, key)));
            }
            if is_generic && !numbers.is_empty() {
                return self.unknown_of(ty, value.term);
            }
            self.expect_of_outside(subjects.results.get(position).and_then(Option::as_ref), &value);
            if let Some(id) = function {
                self.share(
                    id,
                    call.arguments.len() + position,
                    &Use { value: value.clone(), span: call.span },
                );
            }
            self.copy(Value { form: &value.form + &sample, ..value })
        });
        Some(results.collect())
    }

    fn is_counter(&self, term: TermId) -> bool {
        matches!(self.out.terms[term], Term::Field(owner, _) if self.entry.loops.contains(&owner))
    }

    fn outside_slot(&mut self, contract: &Value, name: Name, keys: &[TermId], ty: &Type) -> Value {
        let list = Type::Array(Type::Unknown.into());
        let mut value = self.field(contract, name, if keys.is_empty() { ty } else { &list });
        for (index, &key) in keys.iter().enumerate() {
            value = self.element(&value, key, if index + 1 == keys.len() { ty } else { &list });
        }
        value
    }

    /// An interface's names and comments type the calls on it.
    fn expect_of_outside(&mut self, subject: Option<&subjects::Subject>, slot: &Value) {
        let family = self.out.family(&slot.form);
        if let Some(subject) = subject.filter(|_| family.is_some_and(|it| self.named_families.insert(it))) {
            self.expect_on_every_path(subject, slot);
        }
    }
}
