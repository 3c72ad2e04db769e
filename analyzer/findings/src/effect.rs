//! What became of each declaration, so that none is inert in silence.

use std::cmp::Reverse;

use crate::Place;

#[derive(Clone, Debug)]
pub struct Effect {
    pub place: Place,
    /// What it declares, such as `Vault.cap`. For a comment, its tag.
    pub key: String,
    pub status: Status,
    /// How many operations it took part in.
    pub checks: usize,
}

/// In rising order of what the code had to say of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// It applied to nothing.
    #[default]
    Unused,
    /// It gave values their types, but nothing tested it.
    Assumed,
    /// It met other evidence, and agreed.
    Confirmed,
    /// A finding rests on it.
    Contradicted,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unused => "unused",
            Self::Assumed => "assumed",
            Self::Confirmed => "confirmed",
            Self::Contradicted => "contradicted",
        }
    }
}

impl Effect {
    /// One for each declaration, sorted by place, from what several packages made of them.
    pub fn merged(mut all: Vec<Self>) -> Vec<Self> {
        all.sort_by(|a, b| (&a.place, &a.key, Reverse(a.status)).cmp(&(&b.place, &b.key, Reverse(b.status))));
        all.dedup_by(|later, first| {
            let is_same = (&later.place, &later.key) == (&first.place, &first.key);
            first.checks += if is_same { later.checks } else { 0 };
            is_same
        });
        all
    }
}
