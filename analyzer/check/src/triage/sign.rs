//! Everything that can speak for or against a slip, declared once. `costs.toml` has their weights.

use smallvec::SmallVec;

use crate::constraints::Expectation;

macro_rules! signs {
    ($($sign:ident: $key:literal, $text:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Sign {
            $(#[doc = $text] $sign,)*
        }

        impl Sign {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$sign),*];

            /// How the table of costs knows it.
            pub fn key(self) -> &'static str {
                match self { $(Self::$sign => $key,)* }
            }

            pub fn text(self) -> &'static str {
                match self { $(Self::$sign => $text,)* }
            }
        }
    };
}

signs! {
    // The slip. Each conflict has one, and it comes first.
    Clocks: "slip.clocks", "seconds are taken for blocks";
    DigitsForAmount: "slip.digits-for-amount", "a count of digits is taken for a quantity";
    AmountFactor: "slip.amount-factor", "a factor that is an amount is missing or extra";
    TimeFactor: "slip.time-factor", "a factor that is a time is missing or extra";
    AmountForTime: "slip.amount-for-time", "an amount is taken for a time";
    UsualFactor: "slip.usual-factor", "a usual fixed-point factor is missing or extra";
    DecimalsGap: "slip.decimals-gap", "the gap between two common decimals is missing or extra";
    SmallFactor: "slip.small-factor", "a small power of ten is missing or extra";
    OddFactor: "slip.odd-factor", "an unusual factor is missing or extra";
    DecimalsFactor: "slip.decimals-factor", "a power of some decimals is missing or extra";
    Unscaled: "slip.unscaled", "numbers with decimals are multiplied or divided, and nothing rescales the result";
    WholeRate: "slip.whole-rate", "a price or a fraction is used as if it had no decimals";
    WholeTokens: "slip.whole-tokens", "an amount counts whole tokens";
    ExtraPoint: "slip.extra-point", "a number is one fixed-point factor away from its usual decimals";
    OddScale: "slip.odd-scale", "a number has more or fewer decimals than it can have";
    RawForRescaled: "slip.raw-for-rescaled", "an amount at its own decimals meets one that was brought to 18";
    RawForNamed: "slip.raw-for-named", "an amount at its own decimals is named as if it had been rescaled";
    FixedDecimals: "slip.fixed-decimals", "a token is taken to have particular decimals";
    FixedFeedDecimals: "slip.fixed-feed-decimals", "a feed is taken to have particular decimals";
    OtherDecimals: "slip.other-decimals", "one token's decimals are taken for another's";
    OtherToken: "slip.other-token", "one token is taken for another";
    InvertedPrice: "slip.inverted-price", "a price is upside down";
    NamedPriceInverted: "slip.named-price-inverted", "a price is applied the wrong way up for what it is named after";
    SquaredToken: "slip.squared-token", "a result is in a token squared";
    RateOmitted: "slip.rate-omitted", "a rate is left out or applied twice";
    RateInverted: "slip.rate-inverted", "a rate is applied both ways to the same end";
    RescalingOmitted: "slip.rescaling-omitted", "a change of decimals is left out or made twice";
    SumOfTokens: "slip.sum-of-tokens", "amounts of several tokens are summed";
    SumOfDecimals: "slip.sum-of-decimals", "values at the decimals of many tokens are summed";
    SumOfPrices: "slip.sum-of-prices", "prices of several tokens are summed";
    SharesForAssets: "slip.shares-for-assets", "shares are taken for assets";
    OtherSide: "slip.other-side", "one side of a pair is taken for the other";
    BaseForQuote: "slip.base-for-quote", "the base token is taken for the quote token";
    OtherCurrency: "slip.other-currency", "dollars are taken for ether";
    CollateralForDebt: "slip.collateral-for-debt", "the collateral is taken for the borrowed token";
    BareQuotient: "slip.bare-quotient", "one number with decimals is divided by another, and nothing first scales it up";
    BareProduct: "slip.bare-product", "an amount is multiplied by a rate, and nothing divides the product";
    PriceWithoutDecimals: "slip.price-without-decimals", "any token is converted at its price, and nothing allows for its decimals";
    CaretPower: "slip.caret-power", "`^` is taken for a power";
    Tenfold: "slip.tenfold", "a scale is written as `10e18`, which is ten times `1e18`";
    DigitsAsFactor: "slip.digits-as-factor", "a count of digits is taken for its power";
    PowerAsDigits: "slip.power-as-digits", "a power is taken for a count of digits";
    InvertedFee: "slip.inverted-fee", "a fee divides by its rate";
    CountedTwice: "slip.counted-twice", "a term is counted twice";
    ChargedTwice: "slip.charged-twice", "a fee is charged twice";
    InstantAsDuration: "slip.instant-as-duration", "a point in time is taken for a length of time";
    RepeatedOperand: "slip.repeated-operand", "one test is made twice";
    GrossAgainstFloor: "slip.gross-against-floor", "a minimum is tested before the fee is taken";
    DeclaredMeaning: "slip.declared-meaning", "declared financial types do not allow it";

    // What it rests on.
    Declared: "rests.declaration", "a declaration takes part";
    Commented: "rests.unit-comment", "a unit comment takes part";
    Standard: "rests.standard", "a standard gives one side its type";
    Complement: "rests.complement", "a literal in a sum may be no fixed-point one";
    Denominator: "rests.denominator", "a divisor may not be the scale of the fee";
    PairedToken: "rests.paired-token", "an amount may not be in the token that it is named after";
    NamedDimension: "rests.named-dimension", "a word may mislead about what a number is";
    NamedScale: "rests.named-scale", "a word may mislead about a scale";
    NamedUnit: "rests.named-unit", "a word may mislead about a unit";
    NamedDigits: "rests.named-digits", "a variable that is named as decimals may hold their power";
    ByResult: "rests.result-name", "only the name of the result says what the price is of";
    LiteralSize: "rests.literal-size", "a literal may be meant to be far from the usual size";
    Width: "rests.width", "a narrow integer may hold a very small fraction";
    AmountScale: "rests.amount-scale", "an amount may have decimals that no token has";
    UnnamedAmount: "rests.unnamed-amount", "nothing but its use says that an input is an amount, and no count of things";
    ValueScale: "rests.value-scale", "a value in dollars may be kept at the decimals of a token";
    RateScale: "rests.rate-scale", "a price or a fraction may have no usual decimals";
    Plausibility: "rests.plausibility", "an input, a slot or a result may have an odd type on purpose";
    Rate: "rests.rate", "a rate may convert nothing";
    ProRata: "rests.pro-rata", "shares may stay one for one with assets";
    Proportion: "rests.proportion", "two stored numbers may be in one unit";
    Rescaling: "rests.rescaling", "the decimals that the code is told may always be the same";
    SharedInterface: "rests.shared-interface", "each implementation of an interface may have a scale of its own";
    Habit: "rests.habit", "how seldom deployed code and this project break the weakest of those";
    SeveralExpectations: "rests.several-expectations", "it takes more than one expectation";
    ConfirmedExpectation: "rests.confirmed-expectation", "it takes an expectation that other places bear out";
    LocalName: "rests.local-name", "the name is that of a local";
    Operands: "rests.operands", "it takes the usual decimals of each operand, whatever the code gives it";
    UnusualScale: "rests.unusual-scale", "a rare choice of decimals would settle it";
    LooseLiteral: "rests.loose-literal", "the scale of a literal is a guess";
    Template: "rests.template", "the way that a slot's type depends on its keys is a guess";
    Outside: "rests.outside", "an outside function may give different types";
    Link: "rests.link", "a call may reach another contract than the project's";
    Instances: "rests.instances", "one contract may be deployed twice for two purposes";
    Keys: "rests.keys", "a mapping may hold different types under different keys";
    Carried: "rests.carried", "a loop's variable may change its type";
    Tagged: "rests.tagged", "the kind of a record may choose the type";

    // The paths.
    Flag: "path.flag", "it takes both outcomes of a flag, which may choose the type";
    BySize: "path.size", "it takes both outcomes of a test of size";
    Cases: "path.cases", "it takes two cases of one stored field, which may choose the type";
    Selected: "path.selected", "it lies under a flag";
    TestsDecimals: "path.tests-decimals", "it lies under a test of decimals, which may make it right";

    // The shape of the evidence.
    Doubts: "shape.doubts", "how many steps nothing else bears out";
    Files: "shape.files", "how many files those steps lie in";
    Entries: "shape.entries", "it takes more than one call of the contract";
    Confirmed: "shape.confirmed", "other places agree with each other, and not with this one";
    Contradictions: "shape.contradictions", "how many places contradict this one";
    Supported: "shape.supported", "some places agree with this one";
    Spread: "shape.spread", "how many functions do the same";
    OnlyCompared: "shape.only-compared", "the values are only compared, as with a limit on dust";
    PlainComparison: "shape.plain-comparison", "it takes a comparison of two plain values, which may be a limit";
    Bitwise: "shape.bitwise", "it runs through code that packs or masks bits";
    Functions: "shape.functions", "how many functions it runs through";
    Neighbours: "shape.neighbours", "how many other conflicts this file's code has";
    Formula: "shape.formula", "the step that is blamed multiplies or divides";
    AtDecimals: "shape.at-decimals", "the step that is blamed only stores some decimals";
    UnitsAgree: "shape.units-agree", "the tokens are right, and only the decimals are another's";
    Helper: "shape.helper", "it lies in a pure function";
    Booked: "shape.booked", "the value is stored or paid";
    Approved: "shape.approved", "the value is only an allowance";
    AtName: "shape.at-name", "only a name or a comment can be wrong";
    Squared: "shape.squared", "the error is the square of a rate";
    Rescales: "shape.rescales", "the code rescales by decimals on the way";
    DecimalsRead: "shape.decimals-read", "the project reads these very decimals";
    DecimalsReadHere: "shape.decimals-read-here", "it reads them in the same file";
    DecimalsVary: "shape.decimals-vary", "the caller or a list picks the token";
    DecimalsExpected: "shape.decimals-expected", "the token is known for those decimals";
    DecimalsKnown: "shape.decimals-known", "the project issues the token, or spells out its address, and so knows its decimals";
    DecimalsContradicted: "shape.decimals-contradicted", "other code, or the token's name, needs other decimals";
    Line: "shape.line", "a time is multiplied, as in the equation of a line";
    OfFee: "shape.of-fee", "the term is a fee";
    IntoItself: "shape.into-itself", "a total is added to a sum that already holds it, and stored again";
    AcrossCalls: "shape.across-calls", "the two places lie in different functions";

    // The two tokens.
    Apart: "tokens.apart", "a declaration, a standard or a test tells the tokens apart";
    Sides: "tokens.sides", "they are the sides of a pair";
    Siblings: "tokens.siblings", "one contract or one call holds both";
    Stored: "tokens.stored", "the contract has a state variable for each";
    Elements: "tokens.elements", "they are two elements of one list";
    Holder: "tokens.holder", "one of them holds the other";
    Chosen: "tokens.chosen", "a caller picks one of them";
    Strangers: "tokens.strangers", "they may be one token under two names";
    Ether: "tokens.ether", "one is ether, which the other may wrap";
    Converted: "tokens.converted", "the project converts between them elsewhere";
    Priced: "tokens.priced", "the code looks up the price of one of them";
    Lone: "tokens.lone", "the project keeps them apart, and nothing suggests that they count one for one";
    Akin: "tokens.akin", "one is named as a receipt or a version of the other";
    AtPar: "tokens.at-par", "one is issued or exchanged for as many of the other";
    Many: "tokens.many", "more than two tokens take part";
}

/// Each with how much of it there is, which for most is one.
#[derive(Clone, Debug, Default)]
pub struct Signs(SmallVec<[(Sign, f64); 8]>);

impl Signs {
    pub fn of(slip: Sign) -> Self {
        Self(smallvec::smallvec![(slip, 1.0)])
    }

    pub fn slip(&self) -> Sign {
        self.0[0].0
    }

    pub fn add(&mut self, sign: Sign, is_present: bool) {
        self.add_amount(sign, f64::from(u8::from(is_present)));
    }

    pub fn remove(&mut self, sign: Sign) {
        self.0.retain(|it| it.0 != sign);
    }

    /// The first few count most.
    pub fn add_count(&mut self, sign: Sign, count: usize) {
        self.add_amount(sign, (count.max(1) as f64).ln());
    }

    pub fn add_amount(&mut self, sign: Sign, amount: f64) {
        if amount != 0.0 && !self.has(sign) {
            self.0.push((sign, amount));
        }
    }

    pub fn has(&self, sign: Sign) -> bool {
        self.0.iter().any(|own| own.0 == sign)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Sign, f64)> {
        self.0.iter().copied()
    }
}

impl From<Expectation> for Sign {
    fn from(expectation: Expectation) -> Self {
        use Expectation::*;
        match expectation {
            Complement => Self::Complement,
            Rescaling => Self::Rescaling,
            Denominator | PureFraction => Self::Denominator,
            PairedToken => Self::PairedToken,
            NamedDimension => Self::NamedDimension,
            NamedScale => Self::NamedScale,
            NamedUnit => Self::NamedUnit,
            RatioSize | AmountSize => Self::LiteralSize,
            Width => Self::Width,
            AmountScale => Self::AmountScale,
            ValueScale => Self::ValueScale,
            PriceScale | FractionScale => Self::RateScale,
            PlausibleScale | OwnDecimals | PlausibleUnit => Self::Plausibility,
            NamedRate | AppliedRate => Self::Rate,
            ProRata => Self::ProRata,
            Proportion => Self::Proportion,
            SharedInterface => Self::SharedInterface,
        }
    }
}
