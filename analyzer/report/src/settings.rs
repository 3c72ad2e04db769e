//! What steered a run. A setting that the user has forgotten must not pass for clean code.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::printable;

#[derive(Debug, Default, Serialize)]
pub struct Settings {
    /// Each sctype.toml and type file that was read.
    pub files: BTreeSet<String>,
    pub rules_off: BTreeSet<Setting>,
    pub filters: BTreeSet<Setting>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Setting {
    /// A file or an option.
    pub source: String,
    pub value: String,
}

impl Setting {
    pub fn new(value: &str, source: &str) -> Self {
        Self { source: source.into(), value: value.into() }
    }
}

impl Settings {
    pub(crate) fn lines(&self) -> Vec<String> {
        let sourced =
            |all: &BTreeSet<Setting>| all.iter().map(|it| format!("{} ({})", it.value, it.source)).collect();
        let lists: [(_, Vec<_>); 3] = [
            ("Settings", self.files.iter().cloned().collect()),
            ("Rules off", sourced(&self.rules_off)),
            ("Path filters", sourced(&self.filters)),
        ];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        lists.map(|(title, items)| format!("{title}: {}", printable(&items.join(", ")))).collect()
    }
}
