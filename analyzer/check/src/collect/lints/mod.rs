//! Looks for the slips that need the symbolic values of a run, but no solver.

mod constants;
pub mod conversions;
mod digits;
mod fees;
pub mod payments;
mod prices;
pub mod products;
mod repeats;
pub mod reserves;
mod times;

use super::*;

impl Collector<'_, '_> {
    pub(super) fn lint(&mut self, site: SiteId, kind: LintKind) {
        self.out.lints.push(Lint { site, kind });
    }

    /// A site inside a dependency is shown at its call.
    pub(super) fn visible_site(&self, site: SiteId) -> SiteId {
        if self.in_project() { site } else { self.frame.project_caller.unwrap_or(site) }
    }
}
