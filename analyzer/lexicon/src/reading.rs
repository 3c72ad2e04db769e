//! What one name or comment suggests.

use serde::Deserialize;
use smallvec::SmallVec;

use crate::ClueId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub quantity: Option<(Quantity, ClueId)>,
    pub scale: Option<(Scale, ClueId)>,
    /// At most one for each axis.
    pub nouns: SmallVec<[(Noun, ClueId); 2]>,
    /// The noun that it turns into the opposite one, as `pricePerShare` does shares.
    pub per: Option<(Noun, ClueId)>,
    /// A noun that counts only beside its opposite, as `amount` does beside `shares`.
    pub contrast: Option<(Noun, ClueId)>,
    /// Whether it is a fee or its rate, as opposed to an amount before or after one.
    pub is_fee: bool,
    pub tags: Tags,
}

/// What kind of number it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quantity {
    Amount,
    /// An amount that was converted to a common currency, so its other nouns do not give its unit.
    Value,
    /// A rate between two units.
    Price,
    Fraction,
    /// An amount or a rate: either way it has decimals.
    Scaled,
    /// A point in time.
    Instant,
    Duration,
    /// Either of those.
    Time,
    Blocks,
    Count,
    /// A count of decimals.
    Digits,
    PerSecond,
    PerBlock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scale {
    Decimal(u8),
    Binary(u8),
}

/// A unit that names tell from its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Noun {
    Shares,
    Assets,
    Token0,
    Token1,
    Base,
    Quote,
    Dollars,
    Ether,
    Collateral,
    Debt,
}

/// A pair of opposite nouns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Axis {
    Shares,
    Side,
    Market,
    Currency,
    Loan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tag {
    /// A constant that may be a fixed-point scale.
    Scale,
    /// One that surely is.
    One,
    /// A constant that is a count, an amount or a price.
    Quantity,
    Fee,
    Bound,
    /// A bound from below.
    Floor,
    Token,
    Address,
    Amount,
    Supply,
    Approval,
    Transfer,
    /// A function that only says what an amount would turn into.
    Quote,
    Issuance,
    Arithmetic,
    Sum,
    Root,
    Gas,
    Kind,
    Dollar,
    /// A token that is, or wraps, the chain's own.
    Ether,
    /// A token that stands for another, one for one.
    Receipt,
    /// A step of a calculation, such as a product that is yet to be divided.
    Squared,
    Cumulative,
    /// A number that names or counts things, and measures nothing.
    Identifier,
    /// What something is worth, or is turned into.
    Worth,
    /// A price from outside, which is that of one whole token.
    Market,
    /// A number that may turn one unit into another.
    Rate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tags(u32);

impl Tags {
    pub fn has(self, tag: Tag) -> bool {
        self.0 & (1 << tag as u32) != 0
    }

    pub(crate) fn add(&mut self, tag: Tag) {
        self.0 |= 1 << tag as u32;
    }
}

impl Reading {
    pub fn is(&self, quantity: Quantity) -> bool {
        self.quantity.is_some_and(|own| own.0 == quantity)
    }

    pub fn is_silent(&self) -> bool {
        self.quantity.is_none() && self.scale.is_none() && self.nouns.is_empty()
    }

    pub fn noun(&self, axis: Axis) -> Option<Noun> {
        self.nouns.iter().map(|noun| noun.0).find(|noun| noun.axis() == axis)
    }
}

impl Axis {
    pub const ALL: [Self; 5] = [Self::Shares, Self::Side, Self::Market, Self::Currency, Self::Loan];
}

impl Noun {
    pub fn axis(self) -> Axis {
        Axis::ALL[self as usize / 2]
    }

    pub fn opposite(self) -> Self {
        use Noun::*;
        [Assets, Shares, Token1, Token0, Quote, Base, Ether, Dollars, Debt, Collateral][self as usize]
    }

    /// As a sentence has it: "an amount of ...".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Shares => "shares",
            Self::Assets => "assets",
            Self::Token0 => "the pair's token 0",
            Self::Token1 => "the pair's token 1",
            Self::Base => "the base token",
            Self::Quote => "the quote token",
            Self::Dollars => "dollars",
            Self::Ether => "ether",
            Self::Collateral => "the collateral",
            Self::Debt => "the borrowed token",
        }
    }
}

impl Quantity {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Amount | Self::Value => "an amount",
            Self::Price => "a price, which has decimals and converts one unit to another",
            Self::Fraction => "a fraction, which has decimals",
            Self::Scaled => "a number with decimals",
            Self::Instant => "a point in time",
            Self::Duration => "a length of time",
            Self::Time => "a time in seconds",
            Self::Blocks => "a count of blocks",
            Self::Count => "a plain count",
            Self::Digits => "a count of digits",
            Self::PerSecond => "a rate for each second",
            Self::PerBlock => "a rate for each block",
        }
    }
}
