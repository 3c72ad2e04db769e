//! Expressions of a wanted unit. Every rule here preserves unit and scale.

use super::writer::{Amount, UnitId, Writer, other};

const FEE: &str = "the fee";
const SAME_TYPE: &[&str] = &[
    "($ * ratio / WAD)",
    "($ * WAD / ratio)",
    "($ * complement() / 1e18)",
    "$.times(ratio)",
    "Amounts.over($, ratio)",
    "($ / 2)",
    "($ + 1)",
    "($ * 997 / 1000)",
    "($ * (block.timestamp - updatedAt) / 365 days)",
    "uint256(uint128($))",
];
const WITH_FEE: &[&str] = &["($ * feeBps / BPS)", "($ * (BPS - feeBps) / BPS)", "$.proRata(keptBps(), BPS)"];

impl Writer<'_> {
    pub fn amount(&mut self, unit: UnitId) -> Amount {
        self.nested(unit, self.depth)
    }

    /// An amount that can be added to `sum` without counting anything twice.
    pub fn addend(&mut self, sum: &Amount) -> Option<Amount> {
        Some(self.amount(sum.unit)).filter(|addend| addend.parts.is_disjoint(&sum.parts))
    }

    pub fn condition(&mut self) -> String {
        let unit = self.any_unit();
        let [left, right] = [(); 2].map(|()| self.nested(unit, self.depth / 2).text);
        match self.rng.u8(..6) {
            0 => "paused".to_owned(),
            1 => format!("{left} != 0"),
            2 => format!("!paused && {left} >= {right}"),
            _ => format!("{left} {} {right}", self.pick(&["<", "<=", ">"])),
        }
    }

    /// An amount whose type the base contract fixes, whatever the generated code does.
    pub fn stored(&mut self, id: UnitId) -> Amount {
        let unit = self.unit(id);
        let held = unit.token.map(|token| format!("{token}.balanceOf(address(this))"));
        let choices: Vec<_> = [unit.total.to_owned(), unit.own()].into_iter().chain(held).collect();
        let slot = self.pick(&choices);
        self.read(Amount::named(slot, id))
    }

    pub fn converted(&mut self, amount: Amount) -> Amount {
        let template = self.pick(self.unit(amount.unit).conversions);
        Amount { unit: other(amount.unit), ..amount.within(template) }
    }

    fn nested(&mut self, unit: UnitId, depth: u32) -> Amount {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(unit) };
        match self.rng.u8(..10) {
            0 => self.leaf(unit),
            1 | 2 => self.nested(unit, depth).within(self.pick(SAME_TYPE)),
            3 => self.with_fee(unit, depth),
            4 => {
                let source = self.nested(other(unit), depth);
                self.converted(source)
            }
            5 => self.helper_call(unit, depth),
            6 => {
                let basis = self.any_unit();
                let (part, whole) = (self.leaf(basis).text, self.leaf(basis).text);
                self.nested(unit, depth).within(&format!("($ * {part} / {whole})"))
            }
            _ => self.pair(unit, depth),
        }
    }

    fn leaf(&mut self, unit: UnitId) -> Amount {
        let locals: Vec<_> = self.locals.iter().filter(|local| local.unit == unit).cloned().collect();
        if locals.is_empty() || self.rng.u8(..3) == 0 { self.stored(unit) } else { self.pick(&locals) }
    }

    fn with_fee(&mut self, unit: UnitId, depth: u32) -> Amount {
        let mut amount = self.nested(unit, depth);
        if amount.parts.insert(FEE.to_owned()) { amount.within(self.pick(WITH_FEE)) } else { amount }
    }

    fn helper_call(&mut self, unit: UnitId, depth: u32) -> Amount {
        let Some(helper) = self.rng.choice(&self.helpers).filter(|it| it.gives.unit == unit).cloned() else {
            return self.leaf(unit);
        };
        let (argument, result) = (self.nested(helper.takes, depth), self.read(helper.gives));
        if !argument.parts.is_disjoint(&result.parts) {
            return self.leaf(unit);
        }
        Amount { unit, ..argument.within(&result.text).with_parts_of(&result) }
    }

    fn pair(&mut self, unit: UnitId, depth: u32) -> Amount {
        let (left, right) = (self.nested(unit, depth), self.nested(unit, depth));
        let operators = ["$.lesser(#)", "(paused ? $ : #)", "($ + #)", "($ - #)", "($ + #)"];
        let allowed = if left.parts.is_disjoint(&right.parts) { &operators[..] } else { &operators[..2] };
        left.within(&self.pick(allowed).replace('#', &right.text)).with_parts_of(&right)
    }
}
