//! Financial types, and the operations that are legal between them.

use Meaning::*;

/// What a number stands for in the books, whatever its unit and scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Meaning {
    /// A balance before fees and interest.
    Raw,
    /// A balance with its fee taken off.
    Net,
    /// A balance with its interest or dividend added.
    Accrued,
    /// A balance that is both net and accrued.
    Final,
    /// The part of an amount that is charged: `raw * rate = fee`.
    FeeRate,
    Fee,
    /// The part of an amount that is left: `raw * factor = net`.
    FeeFactor,
    /// An amount times a fee rate, perhaps still to be divided by the rate's base.
    MultipliedFee,
    /// An amount over a fee rate, perhaps still to be multiplied by the rate's base.
    DividedFee,
    /// One plus the interest so far, or an index: `raw * factor = accrued`.
    InterestFactor,
    /// `raw * rate = compound interest`
    InterestRate,
    SimpleInterest,
    CompoundInterest,
    /// A pool's holdings or a total supply.
    Reserve,
    /// A price or an exchange rate.
    Price,
    Debt,
    Dividend,
    /// An amount with a fee still inside it: `gross - fee = net`.
    Gross,
    /// What was lent or put in, without interest or fees.
    Principal,
    /// What one party owns. Fees and debts only ever lower it.
    Holding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Compare,
}

/// A product or a quotient of two amounts is a step towards a pro-rata share, such as
/// `shares * totalDebt / totalShares`. Any two amounts may meet there, and the result has no meaning.
pub fn is_judged(left: Meaning, operation: Operation, right: Meaning) -> bool {
    !(matches!(operation, Operation::Multiply | Operation::Divide) && left.is_amount() && right.is_amount())
}

/// The meaning of `left operation right`, or `None` if the operation is illegal or is not judged.
/// A legal comparison gives `left`.
pub fn combine(left: Meaning, operation: Operation, right: Meaning) -> Option<Meaning> {
    use Operation::{Add, Compare, Subtract};
    let is_narrow = |meaning: &Meaning| meaning.widened() != *meaning;
    match (left, operation, right) {
        (_, Add | Subtract, _) if left == right => Some(left),
        (_, Compare, _) => combine_wide(left, operation, right),
        (_, Add, _) if is_narrow(&right) && (!is_narrow(&left) || right > left) => combine(right, Add, left),
        (Holding, Add, charge) if charge.is_fee() || charge == Debt => None,
        (Holding, Add | Subtract, amount) if amount.is_amount() => Some(Holding),
        (Gross, Add, Net) | (Principal, Add | Subtract, Gross) => None,
        (Gross, Subtract, Principal) => Some(Fee),
        // A payment settles a fee.
        (fee, Subtract, Gross) if fee.is_fee() => Some(Fee),
        (Principal, Add, fee) if fee.is_fee() => Some(Gross),
        (Principal, Add | Subtract, Net) => Some(Principal),
        _ => match combine_wide(left.widened(), operation, right.widened())? {
            Raw => [left, right].into_iter().filter(is_narrow).min().or(Some(Raw)),
            result => Some(result),
        },
    }
}

/// The table of the original ScType's financial types.
fn combine_wide(left: Meaning, operation: Operation, right: Meaning) -> Option<Meaning> {
    match operation {
        Operation::Add => sum(left, right).or_else(|| sum(right, left)),
        Operation::Subtract => difference(left, right),
        Operation::Multiply => product(left, right).or_else(|| product(right, left)),
        Operation::Divide => quotient(left, right),
        Operation::Compare => comparable(left, right).then_some(left),
    }
}

impl Meaning {
    pub const ALL: [Self; 20] = [
        Raw,
        Net,
        Accrued,
        Final,
        FeeRate,
        Fee,
        FeeFactor,
        MultipliedFee,
        DividedFee,
        InterestFactor,
        InterestRate,
        SimpleInterest,
        CompoundInterest,
        Reserve,
        Price,
        Debt,
        Dividend,
        Gross,
        Principal,
        Holding,
    ];

    /// Plain words for messages.
    pub fn name(self) -> &'static str {
        match self {
            Raw => "raw balance",
            Net => "net balance",
            Accrued => "accrued balance",
            Final => "final balance",
            FeeRate => "fee rate",
            Fee => "fee",
            FeeFactor => "after-fee factor",
            MultipliedFee => "fee (amount times rate)",
            DividedFee => "fee (amount over rate)",
            InterestFactor => "interest factor",
            InterestRate => "interest rate",
            SimpleInterest => "simple interest",
            CompoundInterest => "interest",
            Reserve => "reserve",
            Price => "price",
            Debt => "debt",
            Dividend => "dividend",
            Gross => "gross amount",
            Principal => "principal",
            Holding => "holding",
        }
    }

    /// The name with its article.
    pub fn phrase(self) -> String {
        match self {
            SimpleInterest | CompoundInterest | Principal => self.name().to_owned(),
            Accrued | FeeFactor | InterestFactor | InterestRate => format!("an {}", self.name()),
            _ => format!("a {}", self.name()),
        }
    }

    /// The word that declares it.
    pub fn keyword(self) -> &'static str {
        match self {
            Raw => "raw",
            Net => "net",
            Accrued => "accrued",
            Final => "final",
            FeeRate => "fee_rate",
            Fee => "fee",
            FeeFactor => "fee_factor",
            MultipliedFee => "multiplied_fee",
            DividedFee => "divided_fee",
            InterestFactor => "interest_factor",
            InterestRate => "interest_rate",
            SimpleInterest => "simple_interest",
            CompoundInterest => "interest",
            Reserve => "reserve",
            Price => "price",
            Debt => "debt",
            Dividend => "dividend",
            Gross => "gross",
            Principal => "principal",
            Holding => "holding",
        }
    }

    /// Whether such a value may be passed, stored or returned where `declared` is wanted.
    pub fn fits(self, declared: Self) -> bool {
        match (self, declared) {
            (Gross, Net | Final | Principal) | (Net | Final, Gross) | (Accrued | Final, Principal) => false,
            (FeeRate, FeeFactor) | (FeeFactor, FeeRate) => false,
            (charge, Net | Principal) => !charge.is_fee() && !charge.is_interest(),
            _ => true,
        }
    }

    /// A gross amount, a principal and a holding are raw balances about which more is known.
    fn widened(self) -> Self {
        if matches!(self, Gross | Principal | Holding) { Raw } else { self }
    }

    pub fn is_balance(self) -> bool {
        matches!(self.widened(), Raw | Net | Accrued | Final)
    }

    pub fn is_fee(self) -> bool {
        matches!(self, Fee | MultipliedFee | DividedFee)
    }

    pub fn is_interest(self) -> bool {
        matches!(self, SimpleInterest | CompoundInterest)
    }

    pub fn is_ratio(self) -> bool {
        matches!(self, FeeRate | FeeFactor | InterestFactor | InterestRate)
    }

    /// Whether it is a sum of money, as opposed to a ratio or a price.
    pub fn is_amount(self) -> bool {
        !self.is_ratio() && self != Price
    }
}

/// Each pair is listed in one order only.
fn sum(left: Meaning, right: Meaning) -> Option<Meaning> {
    Some(match (left, right) {
        _ if left == right => left,
        (Reserve, amount) if amount.is_amount() => Reserve,
        (Debt, owed) if owed.is_balance() || owed.is_fee() || owed.is_interest() => Debt,
        // Collecting a payment with its fee, or undoing the deduction.
        (Raw | Net, fee) if fee.is_fee() => Raw,
        (Accrued | Final, fee) if fee.is_fee() => Accrued,
        (Raw | Accrued, SimpleInterest | CompoundInterest) | (Raw, Dividend) => Accrued,
        (Net | Final, SimpleInterest | CompoundInterest) | (Net, Dividend) => Final,
        _ if left.is_fee() && right.is_fee() => Fee,
        (SimpleInterest | CompoundInterest, fee) if fee.is_fee() => left,
        (CompoundInterest, SimpleInterest) => CompoundInterest,
        (InterestFactor, InterestRate) => InterestFactor,
        _ => return None,
    })
}

fn difference(left: Meaning, right: Meaning) -> Option<Meaning> {
    Some(match (left, right) {
        _ if left == right => left,
        (Reserve | Debt, amount) if amount.is_amount() => left,
        // Equity, and what a pool holds beyond its recorded reserve.
        (balance, Debt | Reserve) if balance.is_balance() => balance,
        (Raw, fee) if fee.is_fee() => Net,
        (Accrued, fee) if fee.is_fee() => Final,
        (Raw, Net) | (Accrued, Final) => Fee,
        (Accrued, Raw) | (Final, Net) => CompoundInterest,
        (Accrued, SimpleInterest | CompoundInterest | Dividend) => Raw,
        (Final, SimpleInterest | CompoundInterest | Dividend) => Net,
        _ if left.is_fee() && (right.is_fee() || right == Dividend) => Fee,
        (SimpleInterest | CompoundInterest | Dividend, fee) if fee.is_fee() => left,
        _ if left.is_interest() && right.is_interest() => CompoundInterest,
        (FeeFactor, FeeRate) | (InterestFactor, InterestRate) => left,
        _ => return None,
    })
}

/// Each pair is listed in one order only.
fn product(left: Meaning, right: Meaning) -> Option<Meaning> {
    Some(match (left, right) {
        (amount, Price) if amount.is_amount() => amount,
        (Price, _) if !right.is_amount() => Price,
        _ if left == right && left.is_ratio() => left,
        // The fee would be charged a second time.
        (Net | Final, FeeRate | FeeFactor) => return None,
        (fee, FeeRate) if fee.is_fee() => Fee,
        (amount, FeeRate) if amount.is_amount() => MultipliedFee,
        (Raw, FeeFactor) => Net,
        (Accrued, FeeFactor) | (Net, InterestFactor) => Final,
        (Raw, InterestFactor) => Accrued,
        (amount, FeeFactor | InterestFactor) if amount.is_amount() => amount,
        (amount, InterestRate) if amount.is_amount() => CompoundInterest,
        (InterestFactor, InterestRate) | (InterestRate, FeeRate | FeeFactor) => left,
        _ => return None,
    })
}

fn quotient(left: Meaning, right: Meaning) -> Option<Meaning> {
    Some(match (left, right) {
        _ if left == right && !left.is_amount() => left,
        (amount, Price) if amount.is_amount() => amount,
        (Price, ratio) if ratio.is_ratio() => Price,
        // Dividing by a ratio is one half of applying it: by its base, or by an index at entry.
        (Net | Final, FeeFactor) => left,
        (amount, FeeRate) if amount.is_amount() => match product(amount, FeeRate)? {
            MultipliedFee => DividedFee,
            fee => fee,
        },
        (amount, ratio) if amount.is_amount() && ratio.is_ratio() => product(amount, ratio)?,
        _ => return None,
    })
}

/// Any two amounts may bound each other: a withdrawal and a reserve, a net output and its minimum.
fn comparable(left: Meaning, right: Meaning) -> bool {
    let both = |kinds: [Meaning; 2]| kinds.contains(&left) && kinds.contains(&right);
    left == right
        || left.is_amount() && right.is_amount()
        || both([FeeRate, FeeFactor])
        || both([InterestRate, InterestFactor])
}
