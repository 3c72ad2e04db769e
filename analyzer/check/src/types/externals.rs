//! The tokens, feeds and outside calls that the project's operations depend on.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_findings::{External, Uses};

use super::Typer;
use crate::{constraints::*, solve::View};

impl Typer<'_, '_> {
    pub(super) fn externals(&mut self) -> Vec<(External, Uses)> {
        let mut by_unknown = FxHashMap::<_, FxHashSet<_>>::default();
        for (external, form) in std::mem::take(&mut self.constraints.outside_results) {
            self.unknowns(&form)
                .into_iter()
                .for_each(|it| _ = by_unknown.entry(it).or_default().insert(external));
        }
        let (mut externals, mut seen) = (BTreeMap::<_, Uses>::new(), FxHashSet::default());
        for index in 0..self.constraints.list.len() {
            let constraint = &self.constraints.list[index];
            let Site { file, span, kind, .. } = self.constraints.sites[constraint.site];
            // A feed's answer may be passed on with no operation at all.
            let is_answer = matches!(kind, SiteKind::Result { .. });
            if !is_answer && !constraint.is_operation(&self.constraints.sites)
                || !seen.insert(constraint.site)
            {
                continue;
            }
            for side in [constraint.left.clone(), constraint.right.clone()] {
                let unknowns = self.unknowns(&side);
                let results =
                    unknowns.iter().filter_map(|unknown| by_unknown.get(unknown)).flatten().copied();
                let scale = self.solution.system(View::Scale).resolve(&side);
                let all = scale.symbols().filter_map(|symbol| self.holder(symbol)).chain(results);
                for external in all.filter(|it| !is_answer || matches!(it, External::Feed(..))) {
                    externals.entry(external).or_default().insert((file, span));
                }
            }
        }
        externals.into_iter().collect()
    }

    /// The variable whose decimals a symbol stands for, unless those are known.
    fn holder(&mut self, symbol: sctype_units::Symbol) -> Option<External> {
        let Atom::Decimals(mut address) = self.constraints.symbols.as_atom(symbol)? else { return None };
        let (terms, identity) = (&mut self.constraints.terms, &mut self.solution.identity);
        let is_feed = identity.is_feed(terms, address);
        if !is_feed && identity.known_decimals(terms, address).is_some() {
            return None;
        }
        while let Term::Element(list, _) = terms[address] {
            address = list;
        }
        let (contract, name) = match terms[address] {
            Term::Field(owner, name) => match terms[owner] {
                Term::Instance(contract) => (Some(self.program[contract].ast.name), name),
                _ => (None, name),
            },
            Term::Named(name) => (None, name),
            _ => return None,
        };
        Some(if is_feed { External::Feed(contract, name) } else { External::Token(contract, name) })
    }
}
