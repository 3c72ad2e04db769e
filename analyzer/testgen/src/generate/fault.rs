//! The faults that can be planted. Each contradicts what the base contract establishes.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::writer::{Writer, other};
use crate::project::FAULT_MARK;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// Adds amounts of two units.
    MixedUnits,
    /// Converts an amount that is already in the wanted unit.
    WrongConversion,
    /// Applies an exchange rate upside down.
    InvertedRate,
    /// Multiplies by a rate and does not divide by its base.
    DroppedScale,
    /// Divides by a rate's base twice.
    DoubledScale,
    /// Divides by `decimals()` for `10 ** decimals()`.
    BareDecimals,
    /// Takes one fee off twice.
    FeeTwice,
    /// Compares a block number with a time.
    BlocksForSeconds,
}

impl Fault {
    /// The name of the rule that should report it.
    pub fn rule(self) -> &'static str {
        match self {
            Self::MixedUnits | Self::WrongConversion | Self::InvertedRate | Self::BlocksForSeconds => {
                "unit-mismatch"
            }
            Self::DroppedScale | Self::DoubledScale => "scale-mismatch",
            Self::BareDecimals => "decimals-as-amount",
            Self::FeeTwice => "counted-twice",
        }
    }
}

impl Writer<'_> {
    pub fn plant(&mut self, fault: Fault) {
        // The first unit is always a token, which has decimals.
        let unit = if fault == Fault::BareDecimals { 0 } else { self.any_unit() };
        let (own, foreign) = (self.stored(unit), self.stored(other(unit)));
        let totals = [unit, other(unit)].map(|id| self.unit(id).total);
        let amount = &own.text;
        let operand = match fault {
            Fault::MixedUnits => format!("{amount} + {}", foreign.text),
            Fault::WrongConversion => own.within(self.pick(self.unit(other(unit)).conversions)).text,
            Fault::InvertedRate => format!("{} * {} / {}", foreign.text, totals[1], totals[0]),
            Fault::DroppedScale => format!("{amount} * ratio"),
            Fault::DoubledScale => format!("{amount}.times(ratio) / WAD"),
            Fault::BareDecimals => {
                let token = self.unit(unit).token.unwrap_or_default();
                format!("{amount} * 10 ** {token}.decimals() / {token}.decimals()")
            }
            Fault::FeeTwice => {
                let fee = self.name("fee");
                self.line(&format!("uint256 {fee} = {amount} * feeBps / BPS;"));
                format!("{amount} - {fee} - {fee}")
            }
            Fault::BlocksForSeconds => {
                return self.line(&format!("{FAULT_MARK} require(block.number > updatedAt + 1 days);"));
            }
        };
        let statement = self.spend(unit, &operand);
        self.line(&format!("{FAULT_MARK} {statement}"));
    }
}
