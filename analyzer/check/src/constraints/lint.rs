//! Slips that show while the code is run symbolically, with no solving.

use sctype_syntax::{
    FileId,
    ast::{Name, Span},
};
use sctype_units::{Form, Meaning, Operation};

use super::{AnnotationId, FamilyId, SiteId, SiteKind};

pub struct Lint {
    pub site: SiteId,
    pub kind: LintKind,
}

/// A `side` is 0 for the left operand and 1 for the right.
pub enum LintKind {
    /// `10 ^ decimals`
    CaretPower,
    /// `amount / 10e18`, or a constant that is `written` so.
    Tenfold { side: usize, digits: i32, written: (FileId, Span) },
    /// A constant that stands for one has other `digits` than its annotation gives one.
    MisscaledWhole { side: usize, digits: i32, declared: i32, annotation: AnnotationId },
    /// `amount / price`, which is a whole number.
    BareQuotient,
    /// `amount * feeRate`, which is never divided.
    BareProduct,
    /// `amount * getPrice(token) / 1e18`, for any token.
    PriceWithoutDecimals,
    /// `amount * decimals`. If only its name says so, it is no count of digits where `slot` holds a power.
    DigitsAsFactor { side: usize, is_named: bool, slot: Option<FamilyId> },
    /// `decimals ** 10`
    DigitsAsBase,
    /// `10 ** decimals - 18`
    DigitsBesidePower,
    /// `10 ** unit`. If it is read from a `slot`, that has yet to be shown to hold a power.
    PowerAsDigits { slot: Option<FamilyId> },
    /// `fee = amount * 10000 / feeBps`
    InvertedFee { name: Name, rate: Name, digits: i32 },
    /// `gold / goldPrice`, or `gold = ether * goldPrice`. The amount that is `named` like the price shows it.
    InvertedPrice { price: Name, named: Name, divides: bool },
    /// A sum takes in a `part` that it has contained since `earlier`. Adding a number twice is often
    /// meant, as in `(start + end) / 2`, unless it is a fee, a helper hides it, or the sum goes back into it.
    CountedTwice {
        side: usize,
        earlier: SiteId,
        part: Form,
        is_fee: bool,
        may_be_meant: bool,
        is_total: bool,
    },
    /// A fee is taken off what one party receives, and collected from them too.
    ChargedTwice { earlier: SiteId },
    /// A declared reserve falls by one term of a payment.
    PartialWithdrawal { payment: SiteId },
    /// A point in time is compared with, or stored as, a length of time.
    InstantAsDuration { side: usize },
    /// `a >= dust && a >= dust`
    RepeatedOperand,
    /// A limit is tested on an amount from which a fee is then taken, though the rest is what is booked.
    GrossAgainstFloor { deduction: SiteId },
    /// The financial table forbids an operation.
    IllegalOperation { operation: Operation, operands: [Meaning; 2], reasons: Vec<Reason> },
    /// A value does not fit the financial type of its destination.
    Misfit { destination: Destination, expected: Meaning, actual: Meaning, reasons: Vec<Reason> },
}

#[derive(Clone, Copy)]
pub enum Destination {
    Declared(SiteKind),
    /// A limit of this name, which the value on this side is compared with.
    Bound(Name, usize),
}

/// Why a value has its financial type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Declared(AnnotationId, Meaning),
    Passed(SiteId, Meaning),
    Used(SiteId, Meaning),
    Deducted(SiteId),
}

impl Reason {
    pub fn annotation(self) -> Option<AnnotationId> {
        if let Self::Declared(id, _) = self { Some(id) } else { None }
    }
}
