//! Tokens that sctype.toml finds by calling getters on an address, as in `at = ["minter.token()"]`.

use sctype_declare::{Getter, Route};
use sctype_ir::Constant;

use super::{call::Invocation, *};

impl<'a> Collector<'a, '_> {
    /// States the token at the end of a route, if the route starts at this address.
    pub(super) fn hold_route(&mut self, token: TermId, address: TermId, route: &'a Route) {
        let terms = &self.out.terms;
        let outwards = std::iter::successors(Some(terms[address]), |&term| match term {
            Term::Element(owner, _) | Term::Field(owner, _) => Some(terms[owner]),
            _ => None,
        });
        let mut keys = outwards.filter_map(|term| match term {
            Term::Element(_, key) => u32::try_from(terms.as_small_integer(key)?).ok(),
            _ => None,
        });
        if route.keys.iter().rev().all(|&wanted| keys.any(|key| key == wanted)) {
            self.hold_getters(token, address, &route.getters);
        }
    }

    fn hold_getters(&mut self, token: TermId, mut address: TermId, getters: &'a [Getter]) {
        for (position, getter) in getters.iter().enumerate() {
            address = self.term(Term::Field(address, getter.name));
            for &argument in &getter.arguments {
                let argument = self.out.terms.constant(&Constant::integer(argument));
                address = self.term(Term::Element(address, argument));
            }
            self.annotations.awaited.entry(address).or_default().push((token, &getters[position + 1..]));
        }
        self.state_holder(token, address);
    }

    /// A getter whose body is followed gives the address under another name, from which the route goes on.
    pub(super) fn resume_routes(&mut self, address: TermId, call: Invocation, results: &[Value]) {
        let ([result], false) = (results, self.annotations.awaited.is_empty()) else { return };
        let getter = self.term(Term::Field(address, call.name));
        let called =
            call.arguments.iter().fold(getter, |list, it| self.term(Term::Element(list, it.value.term)));
        let awaited = self.annotations.awaited.get(&called).filter(|_| called != result.term);
        let mut awaited = awaited.cloned().unwrap_or_default();
        awaited.sort_by_key(|it| (it.0, it.1.len()));
        awaited.dedup_by_key(|it| (it.0, it.1.as_ptr()));
        awaited.into_iter().for_each(|(token, rest)| self.hold_getters(token, result.term, rest));
    }
}
