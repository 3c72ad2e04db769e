//! The state of one protocol's file while it is written.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::protocol::{Protocol, Unit};

/// An index into [`Protocol::units`].
pub type UnitId = usize;

/// An expression that can be an operand as it stands.
#[derive(Clone)]
pub struct Amount {
    pub text: String,
    pub unit: UnitId,
    /// The stored amounts, parameters and fees in it. A well-typed sum takes each of them once.
    pub parts: BTreeSet<String>,
}

/// An internal function of one amount.
#[derive(Clone)]
pub struct Helper {
    pub takes: UnitId,
    /// Its text is a call on `$`.
    pub gives: Amount,
}

pub struct Writer<'r> {
    pub rng: &'r mut Rng,
    pub protocol: &'static Protocol,
    /// How deep expressions and statements nest.
    pub depth: u32,
    pub locals: Vec<Amount>,
    pub helpers: Vec<Helper>,
    /// The parts that the current function has added to each storage slot.
    pub booked: BTreeMap<String, BTreeSet<String>>,
    pub text: String,
    pub lines: usize,
    indent: usize,
    names: usize,
}

impl<'r> Writer<'r> {
    pub fn new(rng: &'r mut Rng, protocol: &'static Protocol, depth: u32) -> Self {
        let (locals, helpers, booked, text) = Default::default();
        Self { rng, protocol, depth, locals, helpers, booked, text, lines: 0, indent: 0, names: 0 }
    }

    pub fn line(&mut self, line: &str) {
        self.text.extend([&"    ".repeat(self.indent), line, "\n"]);
        self.lines += 1;
    }

    /// Writes `header { body }`. The locals that the body declares end with it.
    pub fn block<T>(&mut self, header: &str, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        self.line(format!("{header} {{").trim_start());
        self.indent += 1;
        let result = body(self);
        self.indent -= 1;
        self.line("}");
        self.locals.truncate(outer);
        result
    }

    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        // A last word of `18` would give the number a scale.
        format!("{stem}_{}n", self.names)
    }

    pub fn any_unit(&mut self) -> UnitId {
        self.rng.usize(..self.protocol.units.len())
    }

    pub fn unit(&self, id: UnitId) -> &'static Unit {
        &self.protocol.units[id]
    }

    /// The amount as it is read now, with what has been added to the slots in it.
    pub fn read(&self, mut amount: Amount) -> Amount {
        let added: Vec<_> = amount.parts.iter().filter_map(|slot| self.booked.get(slot)).flatten().collect();
        amount.parts.extend(added.into_iter().cloned());
        amount
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }
}

impl Amount {
    pub fn named(text: impl Into<String>, unit: UnitId) -> Self {
        let text = text.into();
        Self { parts: BTreeSet::from([text.clone()]), text, unit }
    }

    /// Puts it in the place of each `$`.
    pub fn within(self, template: &str) -> Self {
        Self { text: template.replace('$', &self.text), ..self }
    }

    pub fn with_parts_of(mut self, other: &Self) -> Self {
        self.parts.extend(other.parts.iter().cloned());
        self
    }
}

pub fn other(unit: UnitId) -> UnitId {
    1 - unit
}
