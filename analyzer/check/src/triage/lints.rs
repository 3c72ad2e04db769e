//! Lists what speaks for and against each lint.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_findings::Evidence;

use super::{Sign, Signs, Triage};
use crate::{
    constraints::*,
    solve::{Solution, View},
};

impl Triage<'_, '_> {
    /// Each lint that stands once the whole project is known, by its index.
    pub(super) fn lints(&self, solution: &mut Solution) -> Vec<(usize, Signs, Evidence)> {
        let mut seen = FxHashSet::default();
        let weighed = self.constraints().lints.iter().enumerate().filter_map(|(index, lint)| {
            let (signs, evidence) = self.lint_signs(lint, solution)?;
            seen.insert((lint.site, signs.slip())).then_some((index, signs, evidence))
        });
        let mut weighed = Vec::from_iter(weighed);
        // Where many functions go against a name in the same way, it is the name that misleads.
        let function = |index: usize| self.function_name(self.constraints().lints[index].site);
        let mut functions = FxHashMap::<_, FxHashSet<_>>::default();
        for (index, signs, _) in weighed.iter().filter(|it| it.2 == Evidence::Name) {
            functions.entry(signs.slip()).or_default().insert(function(*index));
        }
        for (_, signs, _) in weighed.iter_mut().filter(|it| it.2 == Evidence::Name) {
            signs.add_count(Sign::Spread, functions[&signs.slip()].len());
        }
        weighed
    }

    fn lint_signs(&self, lint: &Lint, solution: &mut Solution) -> Option<(Signs, Evidence)> {
        let constraints = self.constraints();
        let holds_power = |slot: &FamilyId| constraints.power_slots.contains(slot);
        let (slip, evidence) = match &lint.kind {
            LintKind::Tenfold { written, .. } if constraints.tenfold_multipliers.contains(written) => {
                return None;
            }
            LintKind::Tenfold { .. } => (Sign::Tenfold, Evidence::Code),
            LintKind::MisscaledWhole { digits, declared, .. } => {
                let is_small = digits.abs_diff(*declared) <= 4;
                (if is_small { Sign::SmallFactor } else { Sign::OddFactor }, Evidence::Declaration)
            }
            LintKind::BareQuotient => (Sign::BareQuotient, Evidence::Name),
            LintKind::PriceWithoutDecimals if constraints.rescaled_conversions.contains(&lint.site) => {
                return None;
            }
            LintKind::PriceWithoutDecimals => (Sign::PriceWithoutDecimals, Evidence::Name),
            LintKind::BareProduct if constraints.divided_products.contains(&lint.site) => return None,
            LintKind::BareProduct => (Sign::BareProduct, Evidence::Name),
            LintKind::CaretPower => (Sign::CaretPower, Evidence::Code),
            LintKind::DigitsAsFactor { is_named: true, slot, .. }
                if slot.as_ref().is_some_and(holds_power) =>
            {
                return None;
            }
            LintKind::DigitsAsFactor { is_named: true, .. } => (Sign::DigitsAsFactor, Evidence::Name),
            LintKind::DigitsAsFactor { .. } | LintKind::DigitsAsBase | LintKind::DigitsBesidePower => {
                (Sign::DigitsAsFactor, Evidence::Code)
            }
            LintKind::PowerAsDigits { slot: Some(slot) } if !holds_power(slot) => return None,
            LintKind::PowerAsDigits { .. } => (Sign::PowerAsDigits, Evidence::Code),
            LintKind::InvertedFee { .. } => (Sign::InvertedFee, Evidence::Name),
            LintKind::InvertedPrice { .. } => (Sign::NamedPriceInverted, Evidence::Name),
            LintKind::CountedTwice { may_be_meant: true, .. } => return None,
            LintKind::CountedTwice { part, .. } => {
                // Times, block numbers and offsets are often stepped twice.
                let dimension = solution.system(View::Dimension).resolve(part);
                let is_time = dimension.symbols().any(|it| it == Symbols::SECONDS || it == Symbols::BLOCKS);
                (!is_time && !dimension.is_zero()).then_some((Sign::CountedTwice, Evidence::Code))?
            }
            LintKind::ChargedTwice { .. } => (Sign::ChargedTwice, Evidence::Code),
            LintKind::InstantAsDuration { .. } => return None,
            LintKind::RepeatedOperand => (Sign::RepeatedOperand, Evidence::Code),

            LintKind::GrossAgainstFloor { .. } => (Sign::GrossAgainstFloor, Evidence::Name),
            LintKind::PartialWithdrawal { .. }
            | LintKind::IllegalOperation { .. }
            | LintKind::Misfit { .. } => (Sign::DeclaredMeaning, Evidence::Declaration),
        };
        let mut signs = Signs::of(slip);
        signs.add(Sign::NamedDigits, slip == Sign::DigitsAsFactor && evidence == Evidence::Name);
        signs.add(Sign::Declared, matches!(lint.kind, LintKind::MisscaledWhole { .. }));
        signs.add(Sign::ByResult, matches!(lint.kind, LintKind::InvertedPrice { divides: false, .. }));
        if let LintKind::CountedTwice { earlier, is_fee, ref part, is_total, .. } = lint.kind {
            signs.add(Sign::IntoItself, is_total);
            signs.add(Sign::OfFee, is_fee);
            signs.add(
                Sign::AcrossCalls,
                constraints.sites[earlier].function != constraints.sites[lint.site].function,
            );
            signs.add(Sign::Standard, !solution.system(View::Dimension).resolve(part).has_variables());
        }
        Some((signs, evidence))
    }
}
