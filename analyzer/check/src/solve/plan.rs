//! Lets idle threads start on the views that triage has yet to reach.
//!
//! They do only what follows from the constraints alone, so no result depends on who gets to a view first.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Context, Groups, System, View, equations::Equations, rows, templates, view::Projection};

/// A view that is dropped once read costs memory while it waits. Together these have at most so many rows.
const MAX_WAITING_ROWS: usize = 400_000;

pub struct Plan {
    equations: Equations,
    /// Each system is there until it is taken.
    systems: Vec<(View, Mutex<Option<System>>)>,
}

impl Plan {
    /// The views are in the order in which they will be taken.
    pub fn new(views: &[View], context: &mut Context, groups: &Groups) -> Self {
        let equations = Equations::new(context.constraints, groups, views);
        let mut relative = None;
        let systems = views.iter().map(|&view| {
            let mut project = || Arc::new(Projection::new(view, context));
            let projection =
                if view.is_relative() { relative.get_or_insert_with(project).clone() } else { project() };
            (view, Mutex::new(Some(System::with(view, projection))))
        });
        Self { systems: systems.collect(), equations }
    }

    /// Runs `work`, which takes the views.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let kept = self.systems.iter().filter(|it| !it.0.is_relative()).count();
        let affordable = kept + MAX_WAITING_ROWS / self.equations.occasions.len().max(1);
        rayon::in_place_scope(|scope| {
            for (_, system) in self.systems.iter().take(affordable).skip(1) {
                scope.spawn(|_| {
                    if let Ok(mut system) = system.try_lock() {
                        system.iter_mut().for_each(|system| system.start(&self.equations));
                    }
                });
            }
            work()
        })
    }

    /// A view with all its rows. Some expectations depend on `dimensions`.
    pub fn take(&self, view: View, context: &mut Context, mut dimensions: Option<&mut System>) -> System {
        let planned = self.systems.iter().find(|it| it.0 == view);
        // A panic on another thread comes out at the end of `run`.
        let system = planned.and_then(|it| it.1.lock().unwrap_or_else(PoisonError::into_inner).take());
        let mut system = system.expect("each view is planned, and taken once");
        system.start(&self.equations);
        if view.has_templates() {
            templates::add(&mut system, context);
            system.sort();
        }
        let constraints = &*context.constraints;
        let expected = self.equations.deferred.iter().filter_map(|&index| {
            let basis = rows::basis_in(view, constraints, constraints.get(index), dimensions.as_deref_mut());
            Some((index, basis?))
        });
        system.expect(&self.equations, expected);
        system
    }
}
