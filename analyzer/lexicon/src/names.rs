//! Reads identifiers.

use crate::{words::Words, *};

impl Lexicon {
    /// Reads the name of a variable, a field or a parameter.
    pub fn read_name(&self, name: &str) -> Reading {
        self.read_words(&words(name))
    }

    /// Reads what the name of a function says of its result: `toShares`, `getPrice`, `sharesForAmount`.
    pub fn read_result(&self, function: &str) -> Reading {
        let words = words(function);
        let target = words.iter().rposition(|word| word == "to").map(|to| self.read_words(&words[to + 1..]));
        match target.filter(|target| !target.is_silent() || target.contrast.is_some()) {
            Some(target) => target,
            None => self.read_words(&words),
        }
    }

    pub fn tags(&self, name: &str) -> Tags {
        self.tags_of(&words(name))
    }

    /// Whether a function is named as the square root, and nothing else.
    pub fn is_root(&self, function: &str) -> bool {
        matches!(words(function).concat().as_str(), "sqrt" | "squareroot")
    }

    /// The decimals of a token that is named for what it is, such as `usdc`.
    pub fn decimals_of(&self, token: &str) -> Option<u8> {
        match &self.stem(token)[..] {
            [.., ticker] => self.decimals.get(ticker).copied(),
            [] => None,
        }
    }

    /// What is particular to the name of a token or of an amount of it. `tokenIn` and `minAmountIn` share one.
    pub fn stem(&self, name: &str) -> Words {
        let mut words = words(name);
        let generic = [Tag::Token, Tag::Address, Tag::Amount, Tag::Bound];
        words.retain(|word| {
            word != "total"
                && word != "desired"
                && !self.tags.get(word).is_some_and(|tags| tags.iter().any(|tag| generic.contains(tag)))
        });
        words
    }

    /// Whether one token's name extends the other's, as `oldReward` does `reward` and `sToken` does `token`.
    pub fn are_akin(&self, a: &str, b: &str) -> bool {
        let [a, b] = [a, b].map(|name| self.stem(name).concat());
        let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        let is_numbered = long.ends_with(|last: char| last.is_ascii_digit());
        !is_numbered
            && short != long
            && if short.is_empty() { long.len() <= 2 } else { long.contains(&short) }
    }

    /// Whether two tokens are the sides of a pair: `token0` and `token1`, `tokenIn` and `tokenOut`.
    pub fn are_sides(&self, a: &str, b: &str) -> bool {
        let [a, b] = [a, b].map(words);
        let mut differences = a.iter().zip(&b).filter(|(a, b)| a != b);
        let is_pair = |(a, b): (&String, &String)| {
            let mut pairs = self.sides.iter().filter_map(|it| it.split_once(' '));
            pairs.any(|pair| pair == (a, b) || pair == (b, a))
        };
        a.len() == b.len() && differences.next().is_some_and(is_pair) && differences.next().is_none()
    }

    fn tags_of(&self, words: &[String]) -> Tags {
        let mut tags = Tags::default();
        let pairs = words.windows(2).map(|pair| pair.join(" "));
        for found in words.iter().cloned().chain(pairs).filter_map(|word| self.tags.get(&word)) {
            found.iter().for_each(|&tag| tags.add(tag));
        }
        tags
    }

    fn read_words(&self, words: &[String]) -> Reading {
        let tags = self.tags_of(words);
        let (scale, rest) = self.without_scale(words);
        // `amountToSell` is an amount, `feeInUsd` is in dollars and `numberOfShares` counts shares.
        let link = (1..rest.len().saturating_sub(1)).find(|&at| {
            self.prepositions.contains(&rest[at])
                && !rest[at + 1..].iter().all(|it| self.qualifiers.contains(it))
        });
        let (subject, complement) = link.map_or((rest, &[][..]), |at| (&rest[..at], &rest[at + 1..]));
        let link = link.map(|at| rest[at].as_str());
        let quantity = match (link, self.head(subject), self.head(complement)) {
            _ if [Tag::Squared, Tag::Root, Tag::Gas].into_iter().any(|tag| tags.has(tag)) => None,
            (Some("per"), ..) => self.head(rest).filter(|head| self.is_rate(head.1)),
            (Some("in"), _, Some((Quantity::Digits, _))) => None,
            (Some("in" | "of"), None, unit) => unit,
            (Some("in"), Some(own), Some(unit))
                if unit.0 != Quantity::Amount || own.0 == Quantity::Scaled =>
            {
                Some(unit)
            }
            // `openUntilBlock` is a block number.
            (Some("at" | "until" | "since"), None, Some(clock))
                if matches!(clock.0, Quantity::Blocks | Quantity::Instant) =>
            {
                Some(clock)
            }
            (Some("times" | "over"), ..) => None,
            (_, own, _) => own,
        };
        // `Bps` is both the scale and the head of `feeBps`.
        let mark = self.head(&words[rest.len().min(words.len())..]).filter(|_| words.starts_with(rest));
        let quantity = mark.filter(|mark| mark.0 == Quantity::Fraction).or(quantity);
        let is_fee = quantity.is_some() && self.tags_of(subject).has(Tag::Fee);
        let mut reading = Reading { quantity, scale, is_fee, tags, ..Reading::default() };
        let unit = if matches!(link, Some("in" | "of")) { complement } else { subject };
        match quantity.map(|own| own.0) {
            Some(Quantity::Amount) => reading.nouns = self.nouns(unit),
            Some(Quantity::Value) => {
                reading.nouns = self.nouns(unit);
                reading.nouns.retain(|noun| noun.0.axis() == Axis::Currency);
            }
            Some(Quantity::Price) => {
                let marks = (0..rest.len()).flat_map(|at| self.at(&rest[at..], Position::Mark));
                reading.per = marks.filter_map(|(id, _)| Some((self[id].per?, id))).next();
            }
            _ => {}
        }
        if reading.noun(Axis::Shares).is_none() && link != Some("per") {
            reading.contrast = self.contrast(unit);
        }
        reading
    }

    /// The scale that the first or the last words give, and the other words.
    fn without_scale<'w>(&self, words: &'w [String]) -> (Option<(Scale, ClueId)>, &'w [String]) {
        let marks = |at: usize| {
            let marks = self.at(&words[at..], Position::Mark);
            marks.filter_map(|(id, length)| Some(((self[id].scale?, id), length)))
        };
        // `amountToWad` and `wadPerShare` speak of something else.
        let follows_link = |at: usize| words[at - 1] != "in" && self.prepositions.contains(&words[at - 1]);
        let last = (1..words.len()).filter(|&at| !follows_link(at)).find_map(|at| {
            marks(at).find(|mark| at + mark.1 == words.len()).map(|mark| (Some(mark.0), &words[..at]))
        });
        let first = || {
            let (mark, length) = marks(0).next().filter(|_| !words.is_empty())?;
            let is_alone = length == words.len();
            (self.head(&words[length..]).is_some() || is_alone && self.head(words).is_some())
                .then(|| (Some(mark), if is_alone { words } else { &words[length..] }))
        };
        last.or_else(first).unwrap_or((None, words))
    }

    /// The longest head that ends the words, but for qualifiers.
    fn head(&self, words: &[String]) -> Option<(Quantity, ClueId)> {
        let heads = |end: usize| {
            (0..end).find_map(|start| {
                let heads = self.at(&words[start..end], Position::Head);
                heads.filter(|head| start + head.1 == end).last().map(|head| head.0)
            })
        };
        let mut ends = (1..=words.len()).rev();
        let end = ends.find(|&end| heads(end).is_some() || !self.qualifiers.contains(&words[end - 1]))?;
        heads(end).and_then(|id| Some((self[id].quantity?, id)))
    }

    fn is_rate(&self, head: ClueId) -> bool {
        self[head].text.split(' ').any(|word| word == "per")
    }

    /// A name with both nouns of an axis, or with a currency beside another noun, gives no other unit.
    fn nouns(&self, words: &[String]) -> smallvec::SmallVec<[(Noun, ClueId); 2]> {
        let marks = (0..words.len()).flat_map(|at| self.at(&words[at..], Position::Mark));
        let all = Vec::from_iter(marks.filter_map(|(id, _)| Some((self[id].noun?, id))));
        let has_currency = all.iter().any(|noun| noun.0.axis() == Axis::Currency);
        let sole = |axis: Axis| {
            let mut nouns = all.iter().filter(|noun| noun.0.axis() == axis);
            nouns.next().copied().filter(|first| nouns.all(|other| other.0 == first.0))
        };
        Axis::ALL
            .into_iter()
            .filter(|&axis| !has_currency || axis == Axis::Currency)
            .filter_map(sole)
            .collect()
    }

    fn contrast(&self, words: &[String]) -> Option<(Noun, ClueId)> {
        let own = words.iter().rposition(|word| !self.qualifiers.contains(word))?;
        let first = self.at(&words[..1], Position::Contrast).filter(|_| self.head(words).is_some());
        let found = first.chain(self.at(&words[own..], Position::Contrast)).map(|found| found.0);
        found.filter_map(|id| Some((self[id].noun?, id))).min()
    }
}
