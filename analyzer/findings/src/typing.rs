//! What a check inferred, for the views that write types on the source.

use std::collections::{BTreeMap, BTreeSet};

use sctype_syntax::{
    FileId,
    ast::{Name, Span},
};

use crate::{Evidence, Label};

/// Empty unless it was asked for.
#[derive(Debug, Default)]
pub struct Typing {
    /// Sorted by place. No two overlap.
    pub mentions: Vec<Mention>,
    /// The operations that coverage counts as not checked, sorted by place.
    pub unchecked: Vec<(FileId, Span)>,
    /// The tokens and currencies that some number is an amount of, sorted by name.
    pub units: Vec<Unit>,
    /// Sorted by their units.
    pub rates: Vec<Rate>,
    /// Sorted by what they are.
    pub externals: Vec<(External, Uses)>,
    /// Sets of numbers of which any one's type settles the others', as indices into [`Typing::mentions`].
    pub ties: Vec<Vec<usize>>,
}

/// Something beyond the sources that gives numbers their types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum External {
    /// The variable or field that holds a token, with its contract if that is known.
    Token(Option<Name>, Name),
    Feed(Option<Name>, Name),
    /// One of the `count` results of a function that has neither a body nor a model.
    Result {
        interface: Name,
        function: Name,
        position: usize,
        count: usize,
    },
}

/// The operations that depend on it.
pub type Uses = BTreeSet<(FileId, Span)>;

/// One place where the source names a number.
#[derive(Clone, Debug)]
pub struct Mention {
    pub file: FileId,
    /// Of the name. For a result without a name, of its Solidity type.
    pub span: Span,
    /// A result without a name is `f()`, or `f()[0]` among several.
    pub name: Name,
    /// Whether the number is declared here, or is a local that is given a value here.
    pub is_definition: bool,
    /// In the declaration notation. None if nothing is known of it, and several, the commonest first, if
    /// it depends on the caller.
    pub types: Vec<String>,
    /// Whether its first type is only its name's, or says `token` for some token that nothing names.
    pub is_vague: bool,
    /// The weakest evidence that its first type rests on.
    pub basis: Evidence,
    /// Why it has no type, if it has none.
    pub unknown: Unknown,
    /// The unchecked operations that depend on what is unknown of it, as indices into [`Typing::unchecked`].
    pub blocks: Vec<usize>,
    /// The steps from this number back to the evidence for its first type, if they were asked for.
    pub reasons: Vec<Label>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    Unconstrained,
    /// No code that was checked gives it a value.
    Unused,
    /// It is only ever a literal, or a counter.
    Literal,
    /// It comes from a call that has neither a body nor a model.
    Outside,
    /// It comes from assembly, from bits, or from a call that was not followed.
    Opaque,
    /// It lies in a numerical routine, whose steps are trusted.
    Trusted,
}

impl Unknown {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Unconstrained => "nothing that it meets has a known type",
            Self::Unused => "no checked code gives it a value",
            Self::Literal => "it is a literal or a count, which takes the type of what it meets",
            Self::Outside => "it comes from an outside function that has no model",
            Self::Opaque => "it comes from assembly, from bits, or from a call that was too deep to follow",
            Self::Trusted => "it lies in a numerical routine, which is trusted",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Unit {
    /// Short, and shared by the addresses that the project calls alike.
    pub name: String,
    /// Its amounts, as indices into [`Typing::mentions`].
    pub mentions: Vec<usize>,
}

/// The numbers that turn an amount in one unit into an amount in another, as a factor.
#[derive(Clone, Debug)]
pub struct Rate {
    pub from: String,
    pub to: String,
    /// Indices into [`Typing::mentions`].
    pub mentions: Vec<usize>,
}

impl Mention {
    /// Its types with their basis, or why it has none.
    pub fn described(&self) -> String {
        match self.ty() {
            Some(ty) => format!("{ty} (basis: {})", self.basis.name()),
            None => format!("unknown: {}", self.unknown.reason()),
        }
    }

    /// Its types in a few words.
    pub fn ty(&self) -> Option<String> {
        match self.types.as_slice() {
            [] => None,
            [first, second, rest @ ..] if !rest.is_empty() => {
                Some(format!("{first}, {second} or {} more", rest.len()))
            }
            few => Some(few.join(" or ")),
        }
    }
}

impl Typing {
    /// The lists of a typing point into each other, so each index is looked up again by its place.
    pub fn merged(parts: Vec<Self>, keeps: impl Fn(FileId) -> bool) -> Self {
        let place = |mention: &Mention| (mention.file, mention.span);
        let unchecked = parts.iter().flat_map(|part| &part.unchecked).filter(|it| keeps(it.0)).copied();
        let unchecked = Vec::from_iter(BTreeSet::from_iter(unchecked));
        let (mut mentions, mut units, mut rates) =
            (Vec::new(), BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        let mut externals = BTreeMap::<_, Uses>::new();
        let mut ties = Vec::new();
        for part in parts {
            ties.extend(
                part.ties.iter().map(|tied| tied.iter().map(|&at| place(&part.mentions[at])).collect()),
            );
            for (external, uses) in part.externals {
                externals.entry(external).or_default().extend(uses.into_iter().filter(|it| keeps(it.0)));
            }
            for Rate { from, to, mentions } in part.rates {
                rates
                    .entry((from, to))
                    .or_default()
                    .extend(mentions.iter().map(|&at| place(&part.mentions[at])));
            }
            for Unit { name, mentions } in part.units {
                units.entry(name).or_default().extend(mentions.iter().map(|&at| place(&part.mentions[at])));
            }
            for mention in part.mentions.into_iter().filter(|mention| keeps(mention.file)) {
                let blocks =
                    mention.blocks.iter().filter_map(|&at| unchecked.binary_search(&part.unchecked[at]).ok());
                mentions.push(Mention { blocks: blocks.collect(), ..mention });
            }
        }
        // A file that two parts run is best shown by the one that knows it.
        mentions.sort_by_key(|mention| (place(mention), mention.types.is_empty()));
        mentions.dedup_by_key(|mention| place(mention));
        let find = |places: Vec<_>| {
            let found = places.iter().filter_map(|wanted| mentions.binary_search_by_key(wanted, place).ok());
            Some(Vec::from_iter(BTreeSet::from_iter(found))).filter(|found| !found.is_empty())
        };
        let units = units.into_iter().filter_map(|(name, at)| Some(Unit { name, mentions: find(at)? }));
        let rates =
            rates.into_iter().filter_map(|((from, to), at)| Some(Rate { from, to, mentions: find(at)? }));
        let externals = externals.into_iter().collect();
        let ties = ties.into_iter().filter_map(find).collect();
        Self { units: units.collect(), rates: rates.collect(), ties, mentions, unchecked, externals }
    }

    pub fn mentions_in(&self, file: FileId) -> &[Mention] {
        in_file(&self.mentions, file, |mention| mention.file)
    }

    pub fn unchecked_in(&self, file: FileId) -> impl Iterator<Item = Span> {
        in_file(&self.unchecked, file, |operation| operation.0).iter().map(|operation| operation.1)
    }
}

fn in_file<T>(sorted: &[T], file: FileId, file_of: impl Fn(&T) -> FileId) -> &[T] {
    let from = &sorted[sorted.partition_point(|item| file_of(item) < file)..];
    &from[..from.partition_point(|item| file_of(item) == file)]
}
