//! The directions in which a project can grow.

use clap::ValueEnum;
use serde::Deserialize;

use super::{
    Fault,
    writer::{Amount, Helper, Writer},
};
use crate::project::GENERATED_FUNCTION;

/// Every shape but `Mixed` puts all of its lines in one protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// More protocols, each of an ordinary size.
    #[default]
    Mixed,
    /// One function.
    HugeFunction,
    /// Each function calls the one before.
    CallChain,
    /// Each pair of functions calls both of the pair before.
    Diamonds,
    /// Each contract extends the one before, and its override calls `super`.
    Inheritance,
    /// One local passes through `if` after `if`.
    Branches,
    /// A fault in every function.
    Findings,
}

const STATEMENTS_IN_A_FUNCTION: std::ops::Range<usize> = 2..8;
const LINES_IN_A_LAYER: usize = 60;

impl Writer<'_> {
    /// Writes heirs of `base` until the file has about `lines` lines. The last of them gets the fault.
    pub fn heirs(&mut self, shape: Shape, base: &str, lines: usize, fault: Option<Fault>) {
        let (mut parent, mut hook) = (base.to_owned(), None);
        let layer_lines = match shape {
            Shape::Mixed => LINES_IN_A_LAYER,
            Shape::Inheritance => 0,
            _ => lines,
        };
        loop {
            let name = self.name(&base.replace("Base", ""));
            let end = lines.min(self.lines + layer_lines);
            let is_last = self.block(&format!("contract {name} is {parent}"), |this| {
                this.line("using Amounts for uint256;");
                hook = Some(this.hook(hook.take()));
                this.members(shape, end);
                let is_last = this.lines >= lines;
                if is_last {
                    hook.iter().for_each(|hook| this.entry_through(hook));
                    fault.into_iter().for_each(|fault| this.faulty_entry(fault));
                }
                is_last
            });
            if is_last {
                return;
            }
            parent = name;
        }
    }

    fn members(&mut self, shape: Shape, end: usize) {
        match shape {
            Shape::Mixed => self.until(end, Self::ordinary_function),
            Shape::HugeFunction => {
                self.entry(|this| this.until(end, |this| this.block("", Self::some_statements)));
            }
            Shape::CallChain => self.levels(end, 1),
            Shape::Diamonds => self.levels(end, 2),
            Shape::Inheritance => self.entry(|this| this.statements(1)),
            Shape::Branches => self.entry(|this| {
                this.until(end, |this| {
                    let header = format!("if ({})", this.condition());
                    this.block(&header, |this| this.reassign(0));
                });
                let line = this.spend(this.locals[0].unit, "amount");
                this.line(&line);
            }),
            Shape::Findings => self.until(end, |this| {
                let fault = this.pick(Fault::value_variants());
                this.faulty_entry(fault);
            }),
        }
    }

    fn until(&mut self, end: usize, write: impl Fn(&mut Self)) {
        while self.lines < end {
            write(self);
        }
    }

    fn some_statements(&mut self) {
        let count = self.rng.usize(STATEMENTS_IN_A_FUNCTION);
        self.statements(count);
    }

    fn ordinary_function(&mut self) {
        if self.rng.u8(..3) > 0 {
            return self.entry(Self::some_statements);
        }
        let (name, takes) = (self.name(GENERATED_FUNCTION), self.any_unit());
        let helper = self.helper(&name, "", takes, |this, input| {
            let value = if this.rng.bool() { this.converted(input) } else { input };
            let local = this.declare(value);
            this.plus_something(local)
        });
        self.helpers.push(helper);
    }

    fn plus_something(&mut self, sum: Amount) -> Amount {
        match self.addend(&sum) {
            Some(addend) => sum.within(&format!("($ + {})", addend.text)).with_parts_of(&addend),
            None => sum,
        }
    }

    fn faulty_entry(&mut self, fault: Fault) {
        self.entry(|this| {
            this.statements(2);
            if this.rng.bool() {
                let header = format!("if ({})", this.condition());
                this.block(&header, |this| this.plant(fault));
            } else {
                this.plant(fault);
            }
            this.statements(1);
        });
    }

    /// A virtual function that each heir overrides.
    fn hook(&mut self, inherited: Option<Helper>) -> Helper {
        let Some(inherited) = inherited else {
            let takes = self.any_unit();
            return self.helper("hook", "virtual ", takes, Self::converted);
        };
        self.helper("hook", "virtual override ", inherited.takes, |this, input| {
            let bound = this.amount(inherited.gives.unit);
            bound.within(&format!("super.{}.lesser($)", input.within(&inherited.gives.text).text))
        })
    }

    /// Levels of `width` functions, each of which calls the whole level below.
    fn levels(&mut self, end: usize, width: usize) {
        let (unit, mut below) = (self.any_unit(), Vec::<Helper>::new());
        while self.lines < end {
            let level = (0..width).map(|_| {
                let name = self.name(GENERATED_FUNCTION);
                self.helper(&name, "", unit, |this, input| {
                    let bound = this.amount(unit);
                    let calls = below.iter().map(|callee| callee.gives.text.replace('$', &input.text));
                    calls.fold(bound, |least, call| least.within(&format!("$.lesser({call})")))
                })
            });
            below = level.collect();
        }
        below.iter().for_each(|top| self.entry_through(top));
    }

    fn entry_through(&mut self, helper: &Helper) {
        self.entry(|this| {
            let call = this.stored(helper.takes).within(&helper.gives.text);
            let line = this.spend(helper.gives.unit, &call.text);
            this.line(&line);
        });
    }
}
