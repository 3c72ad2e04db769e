//! Statements and functions.

use super::writer::{Amount, Helper, UnitId, Writer};
use crate::project::GENERATED_FUNCTION;

/// More would not fit the 16 stack slots that solc can reach.
const MAX_LOCALS: usize = 4;

impl Writer<'_> {
    /// An external function that takes in an amount.
    pub fn entry(&mut self, body: impl FnOnce(&mut Self)) {
        let (name, unit) = (self.name(GENERATED_FUNCTION), self.any_unit());
        let modifier = self.pick(&["", " onlyOwner"]);
        let parameters = self.protocol.parameters("uint256 amount");
        self.block(&format!("function {name}({parameters}) external{modifier}"), |this| {
            this.locals.push(Amount::named("amount", unit));
            this.line(&match this.unit(unit).token {
                Some(token) => format!("{token}.transferFrom(msg.sender, address(this), amount);"),
                None => format!("require(amount <= {});", this.unit(unit).own()),
            });
            body(this);
        });
        self.booked.clear();
    }

    /// An internal function that returns what `result` makes of its parameter.
    pub fn helper(
        &mut self,
        name: &str,
        specifiers: &str,
        takes: UnitId,
        result: impl FnOnce(&mut Self, Amount) -> Amount,
    ) -> Helper {
        let parameters = self.protocol.parameters("uint256 input");
        let header = format!("function {name}({parameters}) internal view {specifiers}returns (uint256)");
        self.block(&header, |this| {
            let input = Amount::named("input", takes);
            this.locals.push(input.clone());
            let mut result = result(this, input);
            this.line(&format!("return {};", result.text));
            result.parts.remove("input");
            Helper { takes, gives: Amount { text: this.protocol.call(name, "$"), ..result } }
        })
    }

    pub fn statements(&mut self, count: usize) {
        (0..count).for_each(|_| self.statement(self.depth));
    }

    /// A statement that needs the operand to be of this unit.
    pub fn spend(&mut self, id: UnitId, operand: &str) -> String {
        match self.unit(id).token.filter(|_| self.rng.bool()) {
            Some(token) => format!("{token}.transfer(msg.sender, {operand});"),
            None => format!("{} = {operand};", self.unit(id).keyed.replace('$', "owner")),
        }
    }

    pub fn declare(&mut self, value: Amount) -> Amount {
        let local = Amount { text: self.name("value"), ..value };
        self.line(&format!("uint256 {} = {};", local.text, value.text));
        self.locals.push(local.clone());
        local
    }

    /// Assigns to a local. It may be under a branch, so it keeps the parts of its old value.
    pub fn reassign(&mut self, index: usize) {
        let value = self.amount(self.locals[index].unit);
        self.line(&format!("{} = {};", self.locals[index].text, value.text));
        self.locals[index].parts.extend(value.parts);
    }

    fn statement(&mut self, depth: u32) {
        let (unit, has_room) = (self.any_unit(), self.locals.len() < MAX_LOCALS);
        match self.rng.u8(..12) {
            0..3 if has_room => {
                let value = self.amount(unit);
                self.declare(value);
            }
            3 if has_room => self.sum_over_holders(unit),
            4 | 5 if depth > 0 => self.branch(depth - 1),
            6 => {
                let condition = self.condition();
                self.line(&format!("require({condition});"));
            }
            7 => {
                let index = self.rng.usize(..self.locals.len());
                self.reassign(index);
            }
            8 | 9 => self.book(unit, depth < self.depth),
            _ => {
                let amount = self.amount(unit);
                let line = self.spend(unit, &amount.text);
                self.line(&line);
            }
        }
    }

    fn branch(&mut self, depth: u32) {
        let header = format!("if ({})", self.condition());
        let arms = if self.rng.bool() { vec![header.as_str(), "else"] } else { vec![header.as_str()] };
        for arm in arms {
            self.block(arm, |this| (0..this.rng.u8(1..3)).for_each(|_| this.statement(depth)));
        }
    }

    fn book(&mut self, id: UnitId, is_in_branch: bool) {
        let slot = self.pick(&[self.unit(id).total.to_owned(), self.unit(id).own()]);
        let Some(addend) = self.addend(&self.read(Amount::named(&slot, id))) else {
            self.booked.retain(|booked, _| is_in_branch || *booked != slot);
            return self.line(&format!("{slot} = 0;"));
        };
        let operator = self.pick(&["+=", "-="]);
        self.line(&format!("{slot} {operator} {};", addend.text));
        self.booked.entry(slot).or_default().extend(addend.parts);
    }

    fn sum_over_holders(&mut self, id: UnitId) {
        let each = Amount::named(self.unit(id).keyed.replace('$', "holders[i]"), id);
        let sum = self.declare(Amount { text: "0".to_owned(), ..each.clone() });
        self.block("for (uint256 i = 0; i < holders.length; i++)", |this| {
            this.line(&format!("{} += {};", sum.text, each.text));
        });
    }
}
