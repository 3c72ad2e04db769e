//! Which names belong to one of the two tokens of a pair.

use rustc_hash::FxHashMap;
use sctype_syntax::{FileId, Sources, ast::Name};

use super::words;

const QUANTITIES: &[&str] = &["amount", "reserve", "balance", "fee", "fees", "price", "delta", "owed"];
const TOKENS: &[&str] = &["token", "currency"];
/// A name with one of these words may be in another unit than its digit says.
const CONVERTED: &[&str] = &[
    "value",
    "usd",
    "eth",
    "worth",
    "per",
    "ratio",
    "for",
    "to",
    "as",
    "of",
    "converted",
    "quote",
    "quoted",
    "normalized",
    "normalised",
    "decimals",
    "weight",
    "percent",
];

/// The files that speak of a pair. Elsewhere 0 and 1 are before and after, or the first and the second.
#[derive(Default)]
pub struct PairFiles(FxHashMap<FileId, bool>);

impl PairFiles {
    pub fn contains(&mut self, sources: &Sources, file: FileId) -> bool {
        const SIGNS: &[&str] = &["oken0", "urrency0", "eserve0", "eroForOne", "mount0Delta", "eeGrowth"];
        *self.0.entry(file).or_insert_with(|| SIGNS.iter().any(|sign| sources.file(file).text.contains(sign)))
    }
}

/// The one lone digit in a name, if it follows the word for a token or a quantity. That of `l1Fee` or
/// `tier0Amount` belongs to another word.
pub fn digit(name: Name) -> Option<u8> {
    let words = name.contains(['0', '1', '2']).then(|| words(&name))?;
    let is_among = |word: &String, list: &[&str]| list.contains(&word.as_str());
    let mut digits = (1..words.len()).filter(|&at| words[at].len() == 1 && words[at].parse::<u8>().is_ok());
    let (Some(at), None) = (digits.next(), digits.next()) else { return None };
    let has = |words: &[String], list: &[&str]| words.iter().any(|word| is_among(word, list));
    // `token0Decimals` and `tokenWeight0` say something of a token, but are neither it nor an amount of it.
    let is_token = is_among(&words[at - 1], TOKENS)
        && (at + 1 == words.len()
            || has(&words[at..], QUANTITIES)
            || has(&words[at..], &["address", "reserves"]));
    let is_owned = is_token || words[at - 1].len() > 1 && has(&words[..at], QUANTITIES);
    words[at].parse().ok().filter(|_| is_owned && !has(&words, CONVERTED))
}
