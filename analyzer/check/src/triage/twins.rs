//! Matches each site with its twins in copies of its function. A copy is no further evidence.

use std::mem::discriminant;

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_ir::Program;

use crate::constraints::*;

pub(super) struct Twins {
    /// For each site, the first that is like it.
    originals: Vec<SiteId>,
    /// The other sites that are like an original.
    copies: FxHashMap<SiteId, Vec<SiteId>>,
}

impl Twins {
    /// Twins lie at the same place in two functions of one name and length, or are namesakes outside any.
    pub fn new(program: &Program, sites: &Sites) -> Self {
        let mut twins = Self { originals: Vec::new(), copies: FxHashMap::default() };
        let mut first = FxHashMap::default();
        for (id, site) in sites.iter() {
            let function = site.function.map(|id| program[id].ast).filter(|it| it.span.contains(site.span));
            let name = function.map(|it| it.name).or(site.kind.name());
            let whole = function.map_or(site.span, |it| it.span);
            let place = [site.span.start, site.span.end, whole.end].map(|it| it - whole.start);
            let operand = site.operands[1].map(|it| it.start.wrapping_sub(site.span.start));
            let like =
                name.map(|name| *first.entry((name, place, operand, discriminant(&site.kind))).or_insert(id));
            let original = like.filter(|&it| (sites[it].file, sites[it].span) != (site.file, site.span));
            if let Some(original) = original {
                twins.copies.entry(original).or_default().push(id);
            }
            twins.originals.push(original.unwrap_or(id));
        }
        twins
    }

    pub fn original(&self, site: SiteId) -> SiteId {
        self.originals[site.0 as usize]
    }

    pub fn has_twin(&self, site: SiteId) -> bool {
        self.copies.contains_key(&self.original(site))
    }

    /// The sites, and every twin of them.
    pub fn with_twins(&self, sites: impl Iterator<Item = SiteId>) -> FxHashSet<SiteId> {
        let originals = FxHashSet::from_iter(sites.map(|site| self.original(site)));
        let copies = originals.iter().filter_map(|it| self.copies.get(it)).flatten();
        copies.chain(&originals).copied().collect()
    }
}
