//! The unit of a feed's answer.

use super::*;

impl Collector<'_, '_> {
    /// A feed that is looked up by a token prices that token. Of any other, nothing is known.
    pub(super) fn quote(&mut self, feed: TermId) -> Form {
        self.out.tokens.feeds.insert(feed);
        if let Some(unit) = self.chosen_quote(feed) {
            return unit;
        }
        let mut table = feed;
        while let Term::Field(owner, _) = self.out.terms[table] {
            table = owner;
        }
        match self.out.terms[table] {
            Term::Element(table, key)
                if self.address_keys.contains(&table) && !self.annotations.feeds.contains(&feed) =>
            {
                let (currency, token) = (self.out.terms.shape(table), self.token(key));
                &(&self.atom(Atom::Currency(currency)) - &token) + &self.scale_of(&token)
            }
            _ => {
                let shape = self.out.terms.shape(feed);
                let family = self.out.symbols.family(Family::Object(shape));
                Form::of(self.out.symbols.cell(family, feed, Facets::Unit).0)
            }
        }
    }

    /// A choice between declared feeds answers as each does on its own path, and has the decimals that they share.
    fn chosen_quote(&mut self, feed: TermId) -> Option<Form> {
        let Term::Choice(test, then, otherwise) = self.out.terms[feed] else { return None };
        let feeds = self.out.terms.alternatives(feed);
        if !self.out.terms.is_small(feed) || !feeds.iter().all(|it| self.annotations.feeds.contains(it)) {
            return None;
        }
        let Constraints { tokens, applied, .. } = &mut self.out;
        let digits = |feed| tokens.decimals.iter().find(|it| it.0 == feed).map(|it| it.1);
        let shared = digits(feeds[0]).filter(|&first| feeds.iter().all(|&it| digits(it) == Some(first)));
        tokens.decimals.extend(shared.map(|digits| (feed, digits)));
        let facts = applied
            .addresses
            .iter()
            .filter(|it| feeds.contains(&it.0) && (it.1 == Fact::Feed || shared.is_some()));
        let facts = Vec::from_iter(facts.map(|it| (feed, it.1, it.2)));
        applied.addresses.extend(facts);

        let (unit, site) =
            (self.variable(Facets::Unit), self.site(SiteKind::Promise, Span::default(), [None; 2]));
        for (arm, holds) in [(then, true), (otherwise, false)] {
            let guard = self.out.guards.push(self.entry.guard, (test, holds), true, Influence::Selection);
            let quote = self.quote(arm);
            let constraint = self.equate(&unit, &quote, site);
            (constraint.facets, constraint.basis, constraint.guard) = (Facets::Unit, Basis::Standard, guard);
        }
        Some(unit)
    }
}
