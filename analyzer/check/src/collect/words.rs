//! Words that hold several numbers, and storage that is reached by the number of its slot.
//!
//! A packed word has the type of its lowest field, because a narrowing cast leaves no trace in the IR.
//! Each higher field of a stored word is a location of its own.

use sctype_ir::{Call, Intrinsic, Location, Type};
use sctype_syntax::ast::BinaryOp;

use super::{memory::Place, *};

/// Anything narrower is a flag, or arithmetic.
const MIN_BITS: i32 = 8;

/// The fields of a word, each with its lowest bit.
pub type Fields = Vec<(i32, Value)>;

impl Collector<'_, '_> {
    /// The result of an operator that packs or unpacks a word.
    pub(super) fn pack(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
        // `high * 2**128 + low`, which a division takes apart again.
        if op == BinaryOp::Add && [left, right].iter().any(|half| self.is_upper_half(half.term)) {
            let term = self.term(Term::Binary(op, left.term, right.term));
            return Some(self.unknown_number(term));
        }
        if !matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::BitOr | BinaryOp::BitAnd) {
            return None;
        }
        let term = self.term(Term::Binary(op, left.term, right.term));
        let count = self.out.terms.as_small_integer(right.term).filter(|bits| (MIN_BITS..256).contains(bits));
        let (fields, lowest) = match op {
            BinaryOp::Shl => {
                let count = count?;
                let moved = self.fields_of(left).into_iter().map(|(bit, value)| (bit + count, value));
                self.entry.words.insert(term, moved.filter(|field| field.0 < 256).collect());
                return None;
            }
            BinaryOp::Shr => return Some(Value { term, ..self.field_at(left.term, count?)? }),
            BinaryOp::BitOr => {
                let mut fields = [self.fields_of(left), self.fields_of(right)].concat();
                fields.sort_by_key(|field| field.0);
                fields.dedup_by_key(|field| field.0);
                let is_packed = fields.last().is_some_and(|field| field.0 > 0);
                let lowest = fields.first().filter(|field| is_packed && field.0 == 0).cloned();
                (if is_packed { fields } else { Vec::new() }, lowest.map(|field| field.1))
            }
            _ if left.is_typed && self.keeps_lowest_field(left.term, right.term) => {
                return Some(Value { term, meaning: None, ..left.clone() });
            }
            _ => (Vec::new(), None),
        };
        self.entry.words.insert(term, fields);
        lowest.map(|lowest| Value { term, meaning: None, ..lowest })
    }

    fn is_upper_half(&self, term: TermId) -> bool {
        let Term::Binary(BinaryOp::Mul, a, b) = self.out.terms[term] else { return false };
        [a, b].iter().any(|&factor| self.out.terms.as_constant(factor).and_then(power_of_two) == Some(128))
    }

    fn fields_of(&self, word: &Value) -> Fields {
        let whole = || Vec::from_iter(word.is_typed.then(|| (0, word.clone())));
        self.entry.words.get(&word.term).cloned().unwrap_or_else(whole)
    }

    /// A mask of one byte more often takes a position out of an index, unless a shift comes first.
    fn keeps_lowest_field(&self, word: TermId, mask: TermId) -> bool {
        let is_shifted = matches!(self.out.terms[word], Term::Binary(BinaryOp::Shr, ..));
        let least = if is_shifted { MIN_BITS } else { 2 * MIN_BITS };
        let ones = self.out.terms.as_constant(mask).map(|mask| mask.value.numer().magnitude());
        ones.is_some_and(|ones| ones.bits() >= least as u64 && ones.count_ones() == ones.bits())
    }

    fn field_at(&mut self, mut word: TermId, bit: i32) -> Option<Value> {
        // `(word & MASK) >> bit`
        if let Term::Binary(BinaryOp::BitAnd, masked, _) = self.out.terms[word] {
            word = masked;
        }
        if let Some(fields) = self.entry.words.get(&word) {
            return fields.iter().find(|field| field.0 == bit).map(|field| field.1.clone());
        }
        let &(family, location) = self.origins.get(&word)?;
        Some(Value::typed(word, self.stored_field(family, location, bit)))
    }

    fn stored_field(&mut self, family: FamilyId, location: TermId, bit: i32) -> Form {
        let name = format!("bit {bit}").into();
        let (family, location) =
            (self.out.symbols.family(Family::Field(family, name)), self.term(Term::Field(location, name)));
        Form::of(self.out.symbols.cell(family, location, Facets::Both).0)
    }

    /// Gives the higher fields of a slot the types of those that are written to it.
    pub(super) fn store_fields(&mut self, place: Place, word: TermId, site: SiteId) {
        let fields = self.entry.words.get(&word).cloned().unwrap_or_default();
        for (bit, value) in fields.into_iter().filter(|field| field.0 > 0) {
            let slot = self.stored_field(place.reference.family, place.term, bit);
            self.equate(&slot, &value.form, site);
        }
    }

    /// `sload` or `sstore`. A slot that no constant names could be any, so nothing is known of it.
    pub(super) fn access_slot(&mut self, opcode: Intrinsic, call: &Call) -> Option<Value> {
        let (terms, slot) = (&self.out.terms, self.get(call.arguments[1].value).term);
        let is_name = |part| matches!(terms[part], Term::Named(_) | Term::Text(_));
        match terms[slot] {
            Term::Named(_) | Term::Constant(_) => {}
            Term::Pair(..) if terms.any(slot, &mut |part| is_name(part)) => {}
            _ => return None,
        }
        let location = Location::Element(call.arguments[0].value, call.arguments[1]);
        if opcode == Intrinsic::LoadWord {
            return Some(self.load(location, &Type::UINT, call.span));
        }
        self.store(location, &Type::UINT, self.operand(call.arguments[2]), call.span);
        None
    }
}
