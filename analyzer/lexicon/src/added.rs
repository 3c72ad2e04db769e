//! The words that a project adds, and what it says of them.

use serde::{
    Deserialize,
    de::value::{Error, StrDeserializer},
};

use crate::{Clue, Noun, Position, Quantity, Scale};

impl Clue {
    /// `meaning` has a kind of number, a scale, a unit or one of each, as in `fraction D6`.
    pub fn parse(text: String, position: Position, meaning: &str) -> Result<Self, String> {
        let mut clue = Self { text, position, quantity: None, scale: None, noun: None, per: None };
        for word in meaning.split_whitespace() {
            let keyword = || StrDeserializer::<Error>::new(word);
            let is_repeated = match (
                scale(word),
                Quantity::deserialize(keyword()),
                Noun::deserialize(keyword()),
            ) {
                (Some(scale), ..) => clue.scale.replace(scale).is_some(),
                (_, Ok(quantity), _) => clue.quantity.replace(quantity).is_some(),
                (.., Ok(noun)) => clue.noun.replace(noun).is_some(),
                (_, Err(quantities), Err(nouns)) => {
                    let [quantities, nouns] = [quantities, nouns].map(|error| choices(&error));
                    return Err(format!(
                        "`{word}` is not a scale such as `D18` or `Q96`, a kind of number ({quantities}) or a unit ({nouns})"
                    ));
                }
            };
            if is_repeated {
                return Err(format!("`{meaning}` gives two of one sort; write one, as in `fraction D6`"));
            }
        }
        match meaning.trim().is_empty() {
            true => Err(format!("say what `{}` suggests, as in `duration` or `fraction D6`", clue.text)),
            false => Ok(clue),
        }
    }

    /// In a name, the head gives the kind of number and marks give the rest. A unit makes an amount.
    pub fn placed(self) -> impl Iterator<Item = Self> {
        if self.position == Position::Phrase {
            return [Some(self), None].into_iter().flatten();
        }
        let quantity = self.quantity.or(self.noun.map(|_| Quantity::Amount));
        let head = quantity.map(|_| Self { quantity, scale: None, noun: None, ..self.clone() });
        let is_mark = self.scale.is_some() || self.noun.is_some();
        [head, is_mark.then_some(Self { position: Position::Mark, quantity: None, ..self })]
            .into_iter()
            .flatten()
    }
}

fn scale(word: &str) -> Option<Scale> {
    match word.split_at_checked(1)? {
        ("D", digits) => digits.parse().ok().filter(|&digits| digits <= 77).map(Scale::Decimal),
        ("Q", bits) => bits.parse().ok().map(Scale::Binary),
        _ => None,
    }
}

/// serde's message ends with every variant, so the list cannot fall behind the enum.
fn choices(error: &Error) -> String {
    error.to_string().rsplit("one of ").next().unwrap_or_default().to_owned()
}
