//! Exact constant folding.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use rustc_hash::FxHashMap;
use sctype_syntax::ast::BinaryOp;

use crate::*;

/// Far beyond a word, so that only nonsense such as `10 ** 10 ** 10` is left unfolded.
const MAX_BITS: u64 = 1024;

#[derive(Clone, Debug, Eq)]
pub struct Constant {
    pub value: Arc<BigRational>,
    /// The power of time in it: 1 for `7 days`, -1 for `1e18 / 365 days`.
    pub seconds: i8,
}

impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Hash for Constant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

impl Constant {
    /// A value is always in lowest terms. `BigRational` cannot assume so, and divides to compare and hash.
    fn parts(&self) -> (&BigInt, &BigInt, i8) {
        (self.value.numer(), self.value.denom(), self.seconds)
    }

    pub fn integer(value: impl Into<BigInt>) -> Self {
        Self { value: Arc::new(BigRational::from_integer(value.into())), seconds: 0 }
    }

    pub fn negated(&self) -> Self {
        Self { value: Arc::new(-&*self.value), seconds: self.seconds }
    }

    pub fn apply(&self, op: BinaryOp, other: &Self) -> Option<Self> {
        let (left, right) = (&*self.value, &*other.value);
        let count = || right.to_u32().filter(|&count| u64::from(count) <= MAX_BITS);
        let whole = left.is_integer() && right.is_integer();
        let either = if self.seconds == 0 { other.seconds } else { self.seconds };
        let (value, seconds) = match op {
            BinaryOp::Add if whole => ((left.numer() + right.numer()).into(), either),
            BinaryOp::Sub if whole => ((left.numer() - right.numer()).into(), either),
            BinaryOp::Mul if whole => {
                ((left.numer() * right.numer()).into(), self.seconds.checked_add(other.seconds)?)
            }
            BinaryOp::Add => (left + right, either),
            BinaryOp::Sub => (left - right, either),
            BinaryOp::Mul => (left * right, self.seconds.checked_add(other.seconds)?),
            // `2 days / 12` is a count of blocks.
            BinaryOp::Div if !right.is_zero() && other.seconds == 0 && self.seconds > 0 => (left / right, 0),
            BinaryOp::Div if !right.is_zero() => (left / right, self.seconds.checked_sub(other.seconds)?),
            BinaryOp::Pow if bits(left) * u64::from(count()?) <= 4 * MAX_BITS => {
                (left.pow(count()? as i32), self.seconds.checked_mul(count()?.min(127) as i8)?)
            }
            BinaryOp::Shl => ((left.to_integer() << count()?).into(), self.seconds),
            BinaryOp::Shr => ((left.to_integer() >> count()?).into(), self.seconds),
            _ => return None,
        };
        (bits(&value) <= MAX_BITS).then(|| Self { value: Arc::new(value), seconds })
    }

    /// The greatest or least value of an integer type.
    pub(crate) fn limit(signed: bool, bits: u16, greatest: bool) -> Self {
        let size = BigInt::one() << (bits - u16::from(signed));
        match (greatest, signed) {
            (true, _) => Self::integer(size - 1),
            (false, true) => Self::integer(-size),
            (false, false) => Self::integer(0),
        }
    }
}

fn bits(value: &BigRational) -> u64 {
    value.numer().bits().max(value.denom().bits())
}

/// For each variable, its value if it is written just once, with a constant that is not zero.
pub(crate) fn of_variables(program: &Program) -> Vec<Option<Constant>> {
    let in_files: Vec<_> = lower::file_constants(program).collect();
    let bodies = (in_files.iter())
        .chain(program.contracts.iter().map(|contract| &contract.initializer))
        .chain(program.functions.iter().filter_map(|function| function.body.as_deref()));
    let mut writes = vec![Vec::new(); program.variables.len()];
    for body in bodies {
        body.walk(&mut |instruction| {
            if let Instruction::Store { target, value, .. } = instruction
                && let Location::State(variable) = **target
            {
                writes[variable.0 as usize].push((body, value.value));
            }
        });
    }
    let mut folder =
        Folder { program, writes, known: FxHashMap::default(), definitions: FxHashMap::default() };
    (0..program.variables.len() as u32).map(|index| folder.variable(VariableId(index))).collect()
}

struct Folder<'p, 's> {
    program: &'p Program<'s>,
    writes: Vec<Vec<(&'p Body, ValueId)>>,
    known: FxHashMap<VariableId, Option<Constant>>,
    definitions: FxHashMap<*const Body, FxHashMap<ValueId, &'p Op>>,
}

impl<'p> Folder<'p, '_> {
    fn variable(&mut self, id: VariableId) -> Option<Constant> {
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        let &[(body, value)] = self.writes[id.0 as usize].as_slice() else { return None };
        // Recorded first, so that `count = count + 1` ends.
        self.known.insert(id, None);
        let is_constant = self.program[id].ast.is_constant;
        let folded = self.value(body, value, 0).filter(|constant| is_constant || !constant.value.is_zero());
        self.known.insert(id, folded.clone());
        folded
    }

    fn value(&mut self, body: &'p Body, value: ValueId, depth: u32) -> Option<Constant> {
        const MAX_DEPTH: u32 = 12;
        let definitions = self.definitions.entry(body).or_insert_with(|| {
            let mut definitions = FxHashMap::default();
            body.walk(&mut |instruction| {
                if let Instruction::Let(result, op) = instruction {
                    definitions.insert(result.value, op);
                }
            });
            definitions
        });
        match *definitions.get(&value).filter(|_| depth < MAX_DEPTH)? {
            Op::Constant(constant) => Some(constant.clone()),
            Op::Load(Location::State(variable)) => self.variable(*variable),
            Op::Bind(_, operand) => self.value(body, operand.value, depth + 1),
            Op::Negate(operand) => Some(self.value(body, *operand, depth + 1)?.negated()),
            Op::Binary(op, left, right) => {
                let left = self.value(body, left.value, depth + 1)?;
                left.apply(*op, &self.value(body, right.value, depth + 1)?)
            }
            _ => None,
        }
    }
}
