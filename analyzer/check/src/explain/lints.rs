//! The wording of the slips that need no solver.

use sctype_findings::{Finding, Label, Place, Rule};
use sctype_syntax::ast::BinaryOp;
use sctype_units::Operation;

use super::{
    Explainer,
    meaning::{illegal, misfit},
};
use crate::constraints::*;

const DIGITS: &str = "a count of digits, such as 18";

struct Wording {
    rule: Rule,
    message: String,
    labels: [String; 2],
    related: Vec<Label>,
    note: Option<String>,
}

impl Wording {
    fn new(rule: Rule, message: String) -> Self {
        Self { rule, message, labels: Default::default(), related: Vec::new(), note: None }
    }

    fn label(mut self, side: usize, label: impl Into<String>) -> Self {
        self.labels[side] = label.into();
        self
    }

    fn related(mut self, related: impl IntoIterator<Item = Label>) -> Self {
        self.related.extend(related);
        self.related.dedup();
        self
    }

    fn note(self, note: impl Into<Option<String>>) -> Self {
        Self { note: note.into(), ..self }
    }
}

impl Explainer<'_, '_> {
    pub(super) fn lint(&self, lint: &Lint) -> Finding {
        let site = &self.constraints.sites[lint.site];
        let Wording { rule, message, labels, related, note } = self.wording(lint, site);
        Finding {
            operands: self.operands(site, labels),
            related,
            notes: Vec::from_iter(note),
            ..self.finding(rule, site, message)
        }
    }

    fn wording(&self, lint: &Lint, site: &Site) -> Wording {
        use Rule::*;
        let texts = site.operands.map(|span| self.text(site.file, span.unwrap_or(site.span)));
        let [left, right] = &texts;
        match lint.kind {
            LintKind::CaretPower => {
                Wording::new(DecimalsAsAmount, format!("`^` is a bitwise exclusive or, and the power is `10 ** {right}`"))
                    .label(1, "no exponent")
                    .note(format!("`10 ^ 18` is {} in place of 10^18", 10 ^ 18))
            }
            LintKind::BareQuotient => {
                Wording::new(ScaleMismatch, format!("`{left}` is divided by `{right}` without first being scaled up"))
                    .label(1, "named like a number with decimals")
                    .note("their decimals cancel, so the quotient is cut to a whole number; this rests on the names, and the code is right if a count is meant".to_owned())
            }
            LintKind::BareProduct => {
                Wording::new(ScaleMismatch, format!("`{left}` is multiplied by `{right}`, and nothing divides the product by the rate's scale"))
                    .note("a rate or a price usually has decimals, and the product keeps them; this rests on the names, and the code is right if the rate is a whole number or the larger scale is meant".to_owned())
            }
            LintKind::PriceWithoutDecimals => {
                let formula = self.text(site.file, site.span);
                Wording::new(ScaleMismatch, format!("`{formula}` converts at the price of a token that varies, and nothing allows for that token's decimals"))
                    .note("a price is usually that of one whole token, so a token with 6 decimals is off by 10^12 against one with 18; this rests on the names, and the code is right if the price allows for the decimals or all tokens have the same".to_owned())
            }
            LintKind::Tenfold { side, digits, written: (file, span) } => {
                let (used, digits, written) = (&texts[side], digits - 1, self.text(file, span));
                let definition = (*used != written)
                    .then(|| Label { place: Place::Source(file, span), message: format!("written as `{written}` here") });
                Wording::new(ScaleMismatch, format!("`{used}` is ten times the usual scale `1e{digits}`"))
                    .label(side, format!("10 × 10^{digits}"))
                    .related(definition)
                    .note(format!("ten to the power of {digits} is `1e{digits}` or `10 ** {digits}`"))
            }
            LintKind::MisscaledWhole { side, digits, declared, annotation } => {
                let (name, place) = (&texts[side], self.constraints.annotation_places[annotation.index as usize].clone());
                Wording::new(ScaleMismatch, format!("`{name}` is 10^{digits}, but one is 10^{declared} at its declared scale"))
                    .label(side, format!("10^{digits}"))
                    .related([Label { place, message: format!("declared here with {declared} decimals") }])
                    .note(format!("it is named as the whole, so it should be `1e{declared}`"))
            }
            LintKind::DigitsAsFactor { side, is_named, .. } => {
                let is_divisor = site.kind == SiteKind::Operator(BinaryOp::Div) && side == 1;
                let (role, is) = (if is_divisor { "divisor" } else { "factor" }, if is_named { "is named like" } else { "is" });
                // `10 * decimals` is a slip for `10 ** decimals`.
                let multiple = if texts[1 - side] == "10" && !is_divisor { 10 } else { 1 };
                Wording::new(DecimalsAsAmount, format!("`{}` {is} a count of digits, but is used as a {role}", texts[side]))
                    .label(side, DIGITS)
                    .note(missing_power(&texts[side], multiple, is_divisor))
            }
            LintKind::DigitsAsBase => {
                Wording::new(DecimalsAsAmount, format!("`{left}` is a count of digits, but is the base of a power"))
                    .label(0, DIGITS)
                    .note(format!("the factor for those digits is `10 ** {left}`"))
            }
            LintKind::PowerAsDigits { .. } => {
                Wording::new(DecimalsAsAmount, format!("`{right}` holds a power of ten, but is used as an exponent"))
                    .label(1, "holds a number such as 10^18, where 18 is needed")
                    .note("the power overflows, or the difference in the exponent does".to_owned())
            }
            LintKind::InvertedFee { name, rate, digits } => {
                Wording::new(MeaningMismatch, format!("`{name}` is worked out by dividing by the rate `{rate}`, where a fee multiplies by it"))
                    .label(1, format!("multiplies by 10^{digits} and divides by `{rate}`"))
                    .note("the fee is too large by the square of the rate's inverse, and grows as the rate falls".to_owned())
            }
            LintKind::InvertedPrice { price, named, divides } => {
                let message = match divides {
                    true => format!("`{named}` is divided by `{price}`, which is named as its price and so should multiply it"),
                    false => format!("`{named}` is worked out by multiplying by `{price}`, which is named as its price and so should divide"),
                };
                Wording::new(UnitMismatch, message)
                    .note("a price the wrong way up errs by its square; this rests on the names, and they may be what is wrong".to_owned())
            }
            LintKind::CountedTwice { side, earlier, .. } => {
                let (part, whole) = (&texts[side], &texts[1 - side]);
                let (verb, size) =
                    if site.kind == SiteKind::Operator(BinaryOp::Add) { ("added to", "large") } else { ("taken off", "small") };
                Wording::new(CountedTwice, format!("`{part}` is counted twice: it was already {verb} `{whole}`"))
                    .label(1 - side, format!("already counts `{part}`"))
                    .related([self.label(earlier, "first counted here")])
                    .note(format!("the result is too {size} by `{part}`"))
            }
            LintKind::ChargedTwice { earlier } => {
                let message = "one party is charged the same fee twice: it is taken off what they receive, and collected from them";
                Wording::new(CountedTwice, message.to_owned())
                    .related([self.label(earlier, "first charged here")])
                    .note("they end up short by one whole fee".to_owned())
            }
            LintKind::PartialWithdrawal { payment } => {
                Wording::new(MeaningMismatch, format!("the reserve falls by `{right}` alone, but more than that is paid out of it"))
                    .label(0, "reserve")
                    .label(1, "only a part of the payment")
                    .related([self.label(payment, "the whole is paid here")])
                    .note("the reserve is left too large by the rest of the payment".to_owned())
            }
            LintKind::InstantAsDuration { side } => {
                let slot = self.slot(site);
                let kinds = if side == 0 { ["a point in time", "a length of time"] } else { ["a length of time", "a point in time"] };
                let message = match site.kind {
                    SiteKind::Store => format!("{slot} holds {} elsewhere, but `{right}` is {}", kinds[0], kinds[1]),
                    SiteKind::Operator(BinaryOp::Mul) => format!("`{right}` is a point in time, but is multiplied like a length of time"),
                    _ => format!("`{left}` is {}, but `{right}` is {}", kinds[0], kinds[1]),
                };
                Wording::new(MeaningMismatch, message)
                    .label(0, kinds[0])
                    .label(1, kinds[1])
                    .note("a point in time counts from 1970, so the two differ by more than 50 years".to_owned())
            }
            LintKind::DigitsBesidePower => {
    Wording::new(DecimalsAsAmount, format!("`{right}` is a count of digits, but stands outside the exponent of `{left}`"))
        .label(1, "a count of digits")
        .note("`**` binds more tightly than `+` and `-`, so the exponent needs brackets".to_owned())
}
LintKind::RepeatedOperand => Wording::new(UnitMismatch, format!("`{left}` is tested twice"))
                .label(1, "the same as the test before it")
                .note("the second test was probably meant for another value, such as the other side of a pair".to_owned()),
            LintKind::GrossAgainstFloor { deduction } => {
                Wording::new(MeaningMismatch, format!("`{right}` is tested against `{left}` before a fee is taken off it"))
                    .label(1, "still holds the fee")
                    .related([self.label(deduction, "the fee is taken off here")])
                    .note("what is left may be below the minimum; the code is right if the minimum is meant to include the fee".to_owned())
            }
            LintKind::IllegalOperation { operation, operands: [a, b], ref reasons } => {
                Wording::new(MeaningMismatch, format!("{} cannot be {} {}", a.phrase(), verb(operation), b.phrase()))
                    .label(0, a.phrase())
                    .label(1, b.phrase())
                    .related(reasons.iter().map(|&reason| self.reason(reason)))
                    .note(illegal((a, left), operation, (b, right)))
            }
            LintKind::Misfit { destination, expected, actual, ref reasons } => {
                let (demand, side) = match destination {
                    Destination::Bound(name, side) => (format!("`{name}` bounds"), side),
                    Destination::Declared(SiteKind::Argument { function, .. }) => (format!("`{function}` takes"), 1),
                    Destination::Declared(SiteKind::Definition(Some(name))) => (format!("`{name}` is declared as"), 1),
                    Destination::Declared(SiteKind::Store) => ("the slot is declared as".to_owned(), 1),
                    Destination::Declared(_) => ("the result is declared as".to_owned(), 1),
                };
                // A named result is known by its last assignment.
                let text = texts[side].split_once(" = ").map_or(&*texts[side], |sides| sides.1);
                Wording::new(MeaningMismatch, format!("{demand} {}, but `{text}` is {}", expected.phrase(), actual.phrase()))
                    .related(reasons.iter().map(|&reason| self.reason(reason)))
                    .note(misfit(text, actual, expected))
            }
        }
    }

    fn reason(&self, reason: Reason) -> Label {
        match reason {
            Reason::Declared(id, meaning) => Label {
                place: self.constraints.annotation_places[id.index as usize].clone(),
                message: format!("declared as {}", meaning.phrase()),
            },
            Reason::Passed(site, meaning) => self.label(site, format!("passed as {} here", meaning.phrase())),
            Reason::Used(site, meaning) => self.label(site, format!("used as {} here", meaning.phrase())),
            Reason::Deducted(site) => {
                self.label(site, "a fee is taken off here, which makes a gross amount net")
            }
        }
    }
}

fn verb(operation: Operation) -> &'static str {
    match operation {
        Operation::Add => "increased by",
        Operation::Subtract => "reduced by",
        Operation::Multiply => "multiplied by",
        Operation::Divide => "divided by",
        Operation::Compare => "compared with",
    }
}

/// How far off a result is that has `multiple` times a count of digits where it needs their power.
fn missing_power(count: &str, multiple: u32, is_divisor: bool) -> String {
    let (used, gap) = (18 * multiple, 16 - multiple.ilog10());
    let size = if is_divisor { "large" } else { "small" };
    format!(
        "one whole unit is `10 ** {count}`: with 18 decimals this uses {used} in place of 10^18, \
         so the result is about 5.6 × 10^{gap} times too {size}"
    )
}
