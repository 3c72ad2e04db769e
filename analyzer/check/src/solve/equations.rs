//! What all views need of the constraints, in a copy that other threads can read while triage adds terms.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sctype_units::Form;

use super::{Groups, Row, View, rows, view::Projection};
use crate::constraints::*;

pub(super) struct Equations {
    /// One for each constraint.
    list: Vec<Equation>,
    /// The expectations that only the solved dimensions can admit to a view.
    pub deferred: Vec<u32>,
    /// Constraints that one site states for one caller, on one basis, have the same number.
    pub occasions: Arc<[u32]>,
}

struct Equation {
    form: Form,
    group: SiteId,
    influence: Influence,
    cost: u8,
    /// What it rests on in each view that sees it, by [`View::index`].
    bases: [Option<Basis>; View::COUNT],
}

impl Equations {
    pub fn new(constraints: &Constraints, groups: &Groups, views: &[View]) -> Self {
        let (mut list, mut deferred) = (Vec::with_capacity(constraints.list.len()), Vec::new());
        let mut numbers = FxHashMap::default();
        let occasions = constraints.list.iter().enumerate().map(|(index, constraint)| {
            let (index, mut bases) = (index as u32, [None; View::COUNT]);
            if constraint.expectation().is_some_and(|it| it != Expectation::NamedUnit) {
                deferred.push(index);
            } else {
                for &view in views {
                    bases[view.index()] = rows::basis_in(view, constraints, constraint, None);
                }
            }
            let (Constraint { left, right, .. }, group) = (constraint, groups.site(index));
            let form = if groups.is_reversed(index) { right - left } else { left - right };
            let (influence, cost) = (influence(constraints, constraint), cost(constraints, constraint));
            list.push(Equation { form, group, influence, cost, bases });
            *numbers.entry((group, constraint.caller, constraint.basis)).or_insert(index)
        });
        Self { occasions: occasions.collect(), list, deferred }
    }

    /// All that a view sees, but for the deferred.
    pub fn rows(&self, view: View, projection: &Projection) -> Vec<Row> {
        let mut rows = Vec::with_capacity(self.list.len());
        for (equation, index) in self.list.iter().zip(0..) {
            if let Some(basis) = equation.bases[view.index()] {
                rows.push(self.row(index, basis, projection));
            }
        }
        rows
    }

    pub fn row(&self, constraint: u32, basis: Basis, projection: &Projection) -> Row {
        let Equation { ref form, group, influence, cost, .. } = self.list[constraint as usize];
        Row { constraint, form: projection.apply(form), group: Some(group), basis, influence, cost }
    }
}

fn influence(constraints: &Constraints, constraint: &Constraint) -> Influence {
    match constraints.guards[constraint.guard].influence {
        // An arm that rescales is right for any decimals; one that does not is a special case.
        Influence::Digits if !constraint.is_join => Influence::Exclusion,
        influence => influence,
    }
}

fn cost(constraints: &Constraints, constraint: &Constraint) -> u8 {
    match constraints.sites[constraint.site].kind {
        _ if constraint.basis < Basis::Standard => 0,
        // What a vault's own standard calls a token comes before what a variable is called.
        SiteKind::Call => 0,
        SiteKind::Operator(_) | SiteKind::Store | SiteKind::Name(..) => 3,
        // A core that takes both arms of a branch may be dismissed for it.
        SiteKind::Join => 2,
        _ => 1,
    }
}
