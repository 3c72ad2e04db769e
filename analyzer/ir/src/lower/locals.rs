//! The current SSA value of each local variable.

use rustc_hash::FxHashMap;
use sctype_syntax::ast::{self, Name};

use crate::{Operand, Type};

pub type LocalId = usize;

pub struct Local {
    pub name: Name,
    pub ty: Type,
    pub is_storage: bool,
    /// With the place of its last assignment.
    pub current: Operand,
}

#[derive(Default)]
pub struct Locals {
    all: Vec<Local>,
    visible: FxHashMap<Name, LocalId>,
    /// What each declaration hid, to restore at the end of its block.
    hidden: Vec<(Name, Option<LocalId>)>,
    /// Each assignment with the value before it, so that a branch costs only what it changes.
    trail: Vec<(LocalId, Operand)>,
}

/// The locals and assignments that existed at some point.
#[derive(Clone, Copy)]
pub struct Mark {
    locals: usize,
    trail: usize,
}

impl Locals {
    pub fn declare(&mut self, variable: &ast::Variable, ty: Type, current: Operand) -> LocalId {
        let (id, name) = (self.all.len(), variable.name.unwrap_or_default());
        self.all.push(Local { name, ty, is_storage: variable.is_storage, current });
        self.hidden.push((name, self.visible.insert(name, id)));
        id
    }

    pub fn find(&self, name: Name) -> Option<LocalId> {
        self.visible.get(&name).copied()
    }

    pub fn get(&self, id: LocalId) -> &Local {
        &self.all[id]
    }

    pub fn assign(&mut self, id: LocalId, value: Operand) {
        self.trail.push((id, std::mem::replace(&mut self.all[id].current, value)));
    }

    /// Starts a block, to be ended by passing the result to [`Locals::leave`].
    pub fn enter(&self) -> usize {
        self.hidden.len()
    }

    pub fn leave(&mut self, entered: usize) {
        for (name, outer) in self.hidden.drain(entered..).rev() {
            match outer {
                Some(outer) => self.visible.insert(name, outer),
                None => self.visible.remove(&name),
            };
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { locals: self.all.len(), trail: self.trail.len() }
    }

    /// Undoes the assignments since the mark, and returns the last value of each older local.
    pub fn rewind(&mut self, mark: Mark) -> Vec<(LocalId, Operand)> {
        let mut changed = Vec::new();
        for (id, before) in self.trail.drain(mark.trail..).rev() {
            let last = std::mem::replace(&mut self.all[id].current, before);
            changed.extend((id < mark.locals).then_some((id, last)));
        }
        changed.sort_by_key(|change| change.0);
        changed.dedup_by_key(|change| change.0);
        changed
    }
}
