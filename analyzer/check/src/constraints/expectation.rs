//! What authors probably meant. Each is a constraint that can be retracted, at a cost.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Expectation {
    /// `1e18 - x` gives a pure number `x` the literal's scale.
    Complement,
    /// In `amount * fee / 10000`, the divisor is the scale of the fee.
    Denominator,
    /// A number in either of those converts no tokens.
    PureFraction,
    /// `amountIn` is in `tokenIn`.
    PairedToken,
    /// A word gives the dimension, as `deadline` does.
    NamedDimension,
    /// A word gives the scale, as `Wad` does.
    NamedScale,
    /// A word gives the unit, as `shares` does.
    NamedUnit,
    /// All implementations of an interface, and all its callers, use the same scales.
    SharedInterface,
    /// A literal that a pure number is compared with, or starts from, is of about its size.
    RatioSize,
    /// Such a literal for an amount is no absurd number of tokens.
    AmountSize,
    /// An integer of few bits has few decimals.
    Width,
    /// An amount has decimals that a token might have.
    AmountScale,
    /// A value in dollars has the same decimals whichever token it is the value of.
    ValueScale,
    /// A price has decimals.
    PriceScale,
    /// So does a fee or a ratio.
    FractionScale,
    /// No input, slot or result has fewer decimals than none.
    PlausibleScale,
    /// An ERC-20 that a declaration names as `this` has some.
    OwnDecimals,
    /// No input, slot or result is in squared tokens, or in one over a token.
    PlausibleUnit,
    /// What is named like a price converts one unit to another.
    NamedRate,
    /// So does a stored number that amounts are divided by, such as an index.
    AppliedRate,
    /// So does `supply / total` where the first deposit mints one share for each token.
    ProRata,
    /// A quotient of two stored numbers is not applied both ways up to give the same thing.
    Proportion,
    /// `10 ** (18 - d)` is not always one.
    Rescaling,
}

impl Expectation {
    /// Whether it only tests a type that the rest gives, and gives none itself.
    pub fn is_probe(self) -> bool {
        self >= Self::PlausibleScale
    }

    /// Whether it holds when a type is *not* that of a pure number.
    pub fn is_rate(self) -> bool {
        self >= Self::NamedRate
    }

    /// Whether it gives a few counts of digits to choose from.
    pub fn has_usual_digits(self) -> bool {
        (Self::AmountScale..=Self::FractionScale).contains(&self)
    }

    /// Whether it gives a scale only within bounds.
    pub fn is_range(self) -> bool {
        (Self::RatioSize..=Self::OwnDecimals).contains(&self)
    }
}

/// What a name belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    Slot,
    Parameter,
    Result,
    Local,
}
