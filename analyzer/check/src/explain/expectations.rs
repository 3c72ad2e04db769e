//! The wording of what rests on a name, a comment or a convention.

use sctype_lexicon::Scale;
use sctype_syntax::ast::Name;

use super::{
    Explainer,
    case::Case,
    statement::{listed, shortened},
};
use crate::{constraints::*, triage::Sign};

const MAX_NOTES: usize = 2;

impl Case<'_, '_> {
    fn expectations(&self) -> impl Iterator<Item = &Constraint> {
        self.conflict.expectations.iter().map(|&index| self.constraints.get(index))
    }

    /// Quotes the words that a finding rests on, and allows that they may be what is wrong.
    pub fn expectation_notes(&self) -> Option<String> {
        let mut reasons = Vec::from_iter(self.expectations().filter_map(|it| self.explainer.expectation(it)));
        reasons.dedup();
        reasons.truncate(MAX_NOTES);
        let doubt = match self.expectations().any(|it| it.clue.is_some()) {
            true => "the words may be what is wrong",
            false => "the code may be unusual on purpose",
        };
        (!reasons.is_empty())
            .then(|| format!("this rests on what is expected, and {doubt}: {}", listed(&reasons)))
    }

    /// Whether a scale is known only within a range, so that no one number describes it.
    pub fn rests_on_a_range(&self) -> bool {
        self.expectations().any(|it| it.expectation().is_some_and(Expectation::is_range))
    }

    /// The price or index that the code makes a pure number, if that is the conflict.
    pub fn idle_rate(&self) -> Option<Name> {
        let mut rates = self.expectations().filter(|it| it.expectation().is_some_and(Expectation::is_rate));
        rates.next().map(|rate| self.constraints.sites[rate.site].kind.name().unwrap_or_default())
    }

    pub fn idle_rate_wording(&self, rate: Name) -> (String, [String; 2]) {
        let rate =
            if rate.is_empty() { "the quotient of two totals".to_owned() } else { format!("`{rate}`") };
        let is_rescaling = self.expectations().any(|it| it.expectation() == Some(Expectation::Rescaling));
        let (message, label) = match self.slip {
            _ if is_rescaling => (
                format!(
                    "this is right only if {rate} is 1, so a change of decimals is left out, made twice or made backwards"
                ),
                format!("right only if {rate} is 1"),
            ),
            Sign::RateInverted => (
                format!(
                    "{rate} multiplies in one place and divides in another to give the same thing, so it is upside down here or there"
                ),
                format!("applies {rate} one way"),
            ),
            _ if self.subject(1) == rate => (
                format!(
                    "{rate} is applied so that it converts nothing: a conversion is left out or made twice"
                ),
                format!("right only if {rate} converts nothing"),
            ),
            _ => (
                format!(
                    "{} meets a value that differs from it by {rate}, so that conversion is left out or made twice",
                    self.subject(1)
                ),
                format!("right only if {rate} converts nothing"),
            ),
        };
        let side = self.formula_side();
        (message, [0, 1].map(|own| if own == side { label.clone() } else { String::new() }))
    }

    pub fn formula_side(&self) -> usize {
        let Constraint { left, right, .. } = self.constraint();
        usize::from(self.site.operands[0].is_none() || right.terms().len() >= left.terms().len())
    }
}

impl Explainer<'_, '_> {
    /// What an expectation says, as a clause.
    pub fn expectation(&self, constraint: &Constraint) -> Option<String> {
        use Expectation::*;
        let site = &self.constraints.sites[constraint.site];
        let subject = match site.kind.name().filter(|name| !name.is_empty()) {
            Some(name) => format!("`{name}`"),
            None => format!("`{}`", self.text(site.file, site.span)),
        };
        let says = |what: &str| match site.kind {
            SiteKind::Comment(_) => {
                let text = &self.program.sources.file(site.file).text;
                let lines = text[site.span.start as usize..site.span.end as usize].lines();
                let words =
                    lines.flat_map(|line| line.trim_matches(['/', '*', ' ', '\t']).split_whitespace());
                let comment = shortened(&Vec::from_iter(words).join(" "));
                format!("the comment \"{comment}\" makes {subject} {what}")
            }
            _ => format!("{subject} is named like {what}"),
        };
        let clue = constraint.clue.map(|clue| &self.lexicon[clue]);
        Some(match constraint.expectation()? {
            NamedScale => match clue?.scale {
                Some(Scale::Binary(bits)) => says(&format!("a number scaled by 2^{bits}")),
                _ if constraint.left.is_zero() => says("a number with no decimals"),
                _ => says(&format!("a number at {} decimals", self.digits(&constraint.left))),
            },
            NamedUnit if clue.is_none() => {
                format!("{subject} is a call of a vault, which issues shares for assets")
            }
            NamedUnit if let Some(noun) = clue?.per => {
                says(&format!("a rate that turns {} into {}", noun.phrase(), noun.opposite().phrase()))
            }
            NamedUnit => says(&format!("an amount of {}", clue?.noun?.phrase())),
            FractionScale if clue.is_none() => {
                format!("{subject} is a part of what it is added to or taken from")
            }
            PureFraction if clue.is_some() => says("a fraction, which converts no tokens"),
            NamedDimension | PriceScale | FractionScale | NamedRate => says(clue?.quantity?.phrase()),
            PairedToken => format!("{subject} is named after a token beside it"),
            Complement => format!("the literal in {subject} stands for one"),
            Denominator => format!("the divisor in {subject} is the scale of its rate"),
            PureFraction => format!("the fraction in {subject} converts no tokens"),
            RatioSize | AmountSize => format!("the literal in {subject} is of about the size of the value"),
            Width => format!("{subject} has too few bits for many decimals"),
            AmountScale => format!("{subject} is an amount, and has the decimals of some token"),
            ValueScale => format!("{subject} is in dollars, so its decimals are the same for every token"),
            PlausibleScale => format!("{subject} has no fewer decimals than none"),
            OwnDecimals => format!("{subject} is an ERC-20, so its amounts have some decimals"),
            PlausibleUnit => format!("{subject} is neither in a token squared nor in one over a token"),
            SharedInterface => format!("every implementation of {subject}, and every caller, uses one scale"),
            AppliedRate | Proportion => format!("{subject} converts one unit to another"),
            Rescaling => format!("{subject} changes the scale for some decimals"),
            ProRata => "shares are not assets, although the first deposit mints one for each".to_owned(),
        })
    }
}
