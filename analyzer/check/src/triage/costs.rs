//! The one table of costs, which `scripts/costs` measures.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use sctype_findings::Level;
use serde::Deserialize;

use super::{Sign, Signs};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Costs {
    /// The least margin of each level.
    pub error: f64,
    pub warning: f64,
    /// What each sign adds to the logarithm of the odds of a slip.
    signs: FxHashMap<String, f64>,
    /// How often each expectation holds and breaks in deployed code.
    habits: FxHashMap<String, [f64; 2]>,
}

impl Costs {
    pub fn measured() -> &'static Self {
        static MEASURED: LazyLock<Costs> = LazyLock::new(|| {
            toml::from_str(include_str!("costs.toml")).expect("the embedded costs are valid")
        });
        &MEASURED
    }

    pub fn weight(&self, sign: Sign) -> f64 {
        self.signs.get(sign.key()).copied().unwrap_or_default()
    }

    pub fn margin(&self, signs: &Signs) -> f64 {
        signs.iter().map(|(sign, amount)| self.weight(sign) * amount).sum()
    }

    pub fn level(&self, margin: f64) -> Option<Level> {
        [(self.error, Level::Error), (self.warning, Level::Warning)]
            .into_iter()
            .find(|it| margin >= it.0)
            .map(|it| it.1)
    }

    /// The share of tests that an expectation passes. One that too few protocols use is a toss-up.
    pub fn reliability(&self, habit: &str) -> f64 {
        self.habits.get(habit).map_or(0.5, |[held, broken]| (held + 1.0) / (held + broken + 2.0))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_table_weighs_each_sign_and_no_other() {
        let weighed = BTreeSet::from_iter(Costs::measured().signs.keys().map(String::as_str));
        assert_eq!(weighed, Sign::ALL.iter().map(|sign| sign.key()).collect());
    }
}
