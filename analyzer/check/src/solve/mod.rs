//! Solves the constraints, one view at a time, and gives each dependent one with its residual.
//!
//! Nothing here decides what a residual means. That is for `triage`.

mod aliases;
mod equations;
mod identity;
mod order;
mod plan;
mod prices;
mod rows;
mod system;
mod templates;
mod unsat_core;
mod view;

pub use identity::{Identity, Relation};
pub use plan::Plan;
pub use rows::{Groups, Row, Stage};
use sctype_units::Form;
pub use system::System;
pub use unsat_core::{Core, Step};
pub use view::View;

use crate::constraints::Constraints;

/// What every view is solved with. Solving adds terms and atoms, but no constraints.
pub struct Context<'a> {
    pub constraints: &'a mut Constraints,
    pub identity: Identity,
}

/// The four views that together give a type, in the order of [`View::OF_TYPES`].
#[derive(Default)]
pub struct Solution {
    pub systems: Vec<System>,
    pub identity: Identity,
}

/// A solved type in each view.
#[derive(Clone, Default)]
pub struct Description {
    pub dimension: Form,
    pub scale: Form,
    pub unit: Form,
    pub decimals: Form,
}

impl Solution {
    pub fn system(&mut self, view: View) -> &mut System {
        self.systems.iter_mut().find(|system| system.view == view).expect("each view of types is solved")
    }

    pub fn describe(&mut self, form: &Form) -> Description {
        let [dimension, scale, unit, decimals] = View::OF_TYPES.map(|view| self.system(view).resolve(form));
        Description { dimension, scale, unit, decimals }
    }
}

impl Description {
    pub fn in_view(&mut self, view: View) -> &mut Form {
        match view {
            View::Dimension => &mut self.dimension,
            View::Scale => &mut self.scale,
            View::Decimals => &mut self.decimals,
            View::Token | View::Rates | View::Nouns(_) => &mut self.unit,
        }
    }
}
