//! The lexicon's entries, read from `lexicon.toml`.

use std::{collections::BTreeMap, sync::LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use smallvec::SmallVec;

use crate::{Noun, Quantity, Scale, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClueId(u16);

/// One word or phrase, with what it suggests.
#[derive(Clone, Debug)]
pub struct Clue {
    pub text: String,
    pub position: Position,
    pub quantity: Option<Quantity>,
    pub scale: Option<Scale>,
    pub noun: Option<Noun>,
    /// The noun that it is a rate for.
    pub per: Option<Noun>,
}

/// Where a clue counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    Head,
    Mark,
    Contrast,
    Phrase,
}

#[derive(Clone, Debug, Default)]
pub struct Lexicon {
    clues: Vec<Clue>,
    /// By their first words.
    index: FxHashMap<String, SmallVec<[ClueId; 2]>>,
    pub(crate) prepositions: FxHashSet<String>,
    pub(crate) qualifiers: FxHashSet<String>,
    pub(crate) adjectives: FxHashSet<String>,
    pub(crate) hedges: Vec<String>,
    pub(crate) sides: Vec<String>,
    pub(crate) tags: FxHashMap<String, SmallVec<[Tag; 2]>>,
    pub(crate) decimals: FxHashMap<String, u8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    prepositions: Vec<String>,
    qualifiers: Vec<String>,
    adjectives: Vec<String>,
    hedges: Vec<String>,
    sides: Vec<String>,
    head: Vec<Entry>,
    mark: Vec<Entry>,
    contrast: Vec<Entry>,
    phrase: Vec<Entry>,
    tags: FxHashMap<Tag, Vec<String>>,
    decimals: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    words: Vec<String>,
    quantity: Option<Quantity>,
    digits: Option<u8>,
    bits: Option<u8>,
    noun: Option<Noun>,
    per: Option<Noun>,
}

impl std::ops::Index<ClueId> for Lexicon {
    type Output = Clue;

    fn index(&self, id: ClueId) -> &Clue {
        &self.clues[usize::from(id.0)]
    }
}

impl Lexicon {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Lexicon> = LazyLock::new(|| {
            Lexicon::of(
                toml::from_str(include_str!("../lexicon.toml")).expect("the embedded lexicon is valid"),
            )
        });
        &BUILT_IN
    }

    fn of(file: File) -> Self {
        let mut lexicon = Self {
            prepositions: file.prepositions.into_iter().collect(),
            qualifiers: file.qualifiers.into_iter().collect(),
            adjectives: file.adjectives.into_iter().collect(),
            hedges: file.hedges,
            sides: file.sides,
            ..Self::default()
        };
        let lists = [
            (Position::Head, file.head),
            (Position::Mark, file.mark),
            (Position::Contrast, file.contrast),
            (Position::Phrase, file.phrase),
        ];
        for (position, entries) in lists {
            for Entry { words, quantity, digits, bits, noun, per } in entries {
                let scale = digits.map(Scale::Decimal).or(bits.map(Scale::Binary));
                words
                    .into_iter()
                    .for_each(|text| lexicon.add(Clue { text, position, quantity, scale, noun, per }));
            }
        }
        for (tag, words) in file.tags {
            words.into_iter().for_each(|word| lexicon.tags.entry(word).or_default().push(tag));
        }
        for (digits, tickers) in file.decimals {
            let digits = digits.parse().expect("decimals are a small number");
            lexicon.decimals.extend(tickers.into_iter().map(|ticker| (ticker, digits)));
        }
        lexicon
    }

    /// A later clue wins over an earlier one of the same length.
    pub fn add(&mut self, clue: Clue) {
        let first = clue.text.split(' ').next().unwrap_or_default().to_owned();
        self.index.entry(first).or_default().push(ClueId(self.clues.len() as u16));
        self.clues.push(clue);
    }

    /// The same lexicon, but no word suggests a type.
    pub fn silenced(&self) -> Self {
        Self { clues: Vec::new(), index: FxHashMap::default(), ..self.clone() }
    }

    pub fn clues(&self) -> &[Clue] {
        &self.clues
    }

    /// The clues that these words start with, each with its length in words.
    pub(crate) fn at(&self, words: &[String], position: Position) -> impl Iterator<Item = (ClueId, usize)> {
        let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        let first = words.first().map(String::as_str);
        let keys = first.into_iter().chain(first.filter(|word| is_number(word)).map(|_| "#")).chain(["*"]);
        keys.filter_map(|key| self.index.get(key)).flatten().filter_map(move |&id| {
            let (clue, mut rest) = (&self[id], words.iter());
            let fits = |wanted| {
                rest.next()
                    .is_some_and(|word| word == wanted || wanted == "*" || wanted == "#" && is_number(word))
            };
            (clue.position == position && clue.text.split(' ').all(fits))
                .then(|| (id, words.len() - rest.len()))
        })
    }
}

impl Clue {
    /// How the table of costs knows it.
    pub fn key(&self) -> String {
        let position = match self.position {
            Position::Head => "head",
            Position::Mark => "mark",
            Position::Contrast => "contrast",
            Position::Phrase => "phrase",
        };
        format!("{position}:{}", self.text)
    }
}
