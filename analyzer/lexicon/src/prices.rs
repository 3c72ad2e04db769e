//! Reads what a price is the price of.

use crate::*;

impl Lexicon {
    /// A quick test of whether any name in some code can be that of a price.
    pub fn mentions_price(code: &str) -> bool {
        code.contains("price") || code.contains("Price")
    }

    /// The words for what a price is named the price of: `goldPrice`, `priceOfGold`, `getPricePerShare`.
    /// There are none for `usdPrice` and `ethPrice`, which may name what the price is in.
    pub fn priced(&self, name: &str) -> Vec<String> {
        let mut words = words(name);
        words.retain(|word| !self.adjectives.contains(word));
        let Some(at) = words.iter().position(|word| word == "price") else { return Vec::new() };
        let priced = match (&words[..at], &words[at + 1..]) {
            (_, [link, rest @ ..]) if link == "per" || link == "of" => rest,
            ([], rest) => rest.split(|word| self.prepositions.contains(word)).next().unwrap_or_default(),
            (before, _) => before,
        };
        let is_currency = priced.len() == 1 && self.read_name(&priced[0]).noun(Axis::Currency).is_some();
        let is_for_amount = priced.iter().any(|word| self.tags(word).has(Tag::Amount));
        if is_currency || is_for_amount { Vec::new() } else { priced.to_vec() }
    }

    /// Whether a name is that of an amount of something, as `goldOut` is of gold, and neither `goldValue` nor
    /// `goldInSilver` is.
    pub fn counts(&self, name: &str, thing: &[String]) -> bool {
        let words = words(name);
        let is_unit =
            |word: &String| self.read_name(word).quantity.is_none_or(|it| self[it.1].text != "amount");
        let link = (1..words.len()).rfind(|&at| words[at] == "in" && words.get(at + 1).is_some_and(is_unit));
        let unit = &words[link.map_or(0, |at| at + 1)..];
        let is_same = |a: &str, b: &str| a.trim_end_matches('s') == b.trim_end_matches('s');
        !unit.iter().any(|word| self.tags(word).has(Tag::Worth))
            && thing.iter().all(|own| unit.iter().any(|word| is_same(word, own)))
    }
}
