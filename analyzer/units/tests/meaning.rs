//! The financial algebra is small enough to check its laws on every operand.

use std::{env, fmt::Write, fs};

use sctype_units::{
    Meaning::{self, *},
    Operation::{self, *},
    combine, is_judged,
};

fn pairs() -> impl Iterator<Item = (Meaning, Meaning)> {
    Meaning::ALL.into_iter().flat_map(|left| Meaning::ALL.map(|right| (left, right)))
}

#[test]
fn sums_products_and_comparisons_are_symmetric() {
    for (a, b) in pairs() {
        assert_eq!(combine(a, Add, b), combine(b, Add, a), "{a:?} + {b:?}");
        assert_eq!(combine(a, Multiply, b), combine(b, Multiply, a), "{a:?} * {b:?}");
        assert_eq!(combine(a, Compare, b).is_some(), combine(b, Compare, a).is_some(), "{a:?} < {b:?}");
    }
}

#[test]
fn like_goes_with_like() {
    for meaning in Meaning::ALL {
        for operation in [Add, Subtract, Compare] {
            assert_eq!(combine(meaning, operation, meaning), Some(meaning));
        }
    }
}

#[test]
fn what_may_be_added_or_subtracted_may_be_compared_and_is_of_one_kind() {
    for (a, b) in pairs() {
        for result in [Add, Subtract].into_iter().filter_map(|operation| combine(a, operation, b)) {
            assert!(combine(a, Compare, b).is_some(), "{a:?} and {b:?}");
            assert!(a.is_amount() == b.is_amount() && a.is_amount() == result.is_amount(), "{a:?} and {b:?}");
        }
    }
}

#[test]
fn a_price_converts_an_amount_without_changing_its_meaning() {
    for amount in Meaning::ALL.into_iter().filter(|meaning| meaning.is_amount()) {
        assert_eq!(combine(amount, Multiply, Price), Some(amount));
        assert_eq!(combine(amount, Divide, Price), Some(amount));
    }
}

#[test]
fn a_ratio_that_can_multiply_an_amount_can_be_divided_by_its_base() {
    for (amount, ratio) in pairs().filter(|pair| pair.0.is_amount() && pair.1.is_ratio()) {
        if let Some(product) = combine(amount, Multiply, ratio) {
            assert!(combine(product, Divide, ratio).is_some_and(Meaning::is_amount), "{amount:?}, {ratio:?}");
        }
    }
}

#[test]
fn correct_accounting_is_legal() {
    for (left, operation, right, result) in [
        (Raw, Subtract, Fee, Net),
        (Raw, Add, Fee, Raw),
        (Net, Add, Fee, Raw),
        (Reserve, Subtract, Fee, Reserve),
        (Raw, Add, CompoundInterest, Accrued),
        (Accrued, Subtract, Raw, CompoundInterest),
        (Accrued, Subtract, Fee, Final),
        (Debt, Add, CompoundInterest, Debt),
        (Raw, Multiply, InterestFactor, Accrued),
        (Raw, Multiply, FeeFactor, Net),
        (MultipliedFee, Divide, FeeRate, Fee),
        (DividedFee, Multiply, FeeRate, Fee),
        (Raw, Compare, Reserve, Raw),
        (Debt, Compare, Raw, Debt),
    ] {
        assert_eq!(combine(left, operation, right), Some(result), "{left:?} {operation:?} {right:?}");
    }
}

#[test]
fn mistaken_accounting_is_illegal() {
    for (left, operation, right) in [
        (Raw, Add, Accrued),
        (Raw, Add, Net),
        (Net, Subtract, Fee),
        (Final, Subtract, MultipliedFee),
        (Net, Multiply, FeeRate),
        (Net, Multiply, FeeFactor),
        (Price, Add, Raw),
        (Price, Divide, Raw),
        (Raw, Subtract, FeeRate),
        (Raw, Compare, Price),
        (FeeRate, Add, InterestRate),
    ] {
        assert_eq!(combine(left, operation, right), None, "{left:?} {operation:?} {right:?}");
    }
}

#[test]
fn a_pair_that_is_not_judged_has_no_result() {
    for ((a, b), operation) in pairs().flat_map(|pair| [(pair, Multiply), (pair, Divide)]) {
        assert_eq!(is_judged(a, operation, b), !(a.is_amount() && b.is_amount()));
        assert!(is_judged(a, operation, b) || combine(a, operation, b).is_none(), "{a:?}, {b:?}");
    }
}

/// One row for each left operand, with the right operands grouped by the result that they give.
fn table(operation: Operation) -> String {
    let mut table = String::from("| Left | Right → result |\n|---|---|\n");
    for left in Meaning::ALL {
        let group = |result: Meaning| {
            let rights =
                Meaning::ALL.into_iter().filter(|&right| combine(left, operation, right) == Some(result));
            let rights = Vec::from_iter(rights.map(Meaning::keyword)).join(", ");
            let result = if operation == Compare { "legal" } else { result.keyword() };
            (!rights.is_empty()).then(|| format!("{rights} → **{result}**"))
        };
        let groups = Vec::from_iter(Meaning::ALL.into_iter().filter_map(group)).join("<br>");
        writeln!(table, "| {} | {groups} |", left.keyword()).unwrap();
    }
    table
}

#[test]
fn the_documented_tables_are_current() {
    const MARK: &str = "<!-- Generated from here on: UPDATE_DOCS=1 cargo test -p sctype-units -->\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/financial-types.md");
    let page = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let mut current = format!("{}{MARK}", page.split_once(MARK).unwrap().0);
    for operation in [Add, Subtract, Multiply, Divide, Compare] {
        write!(current, "\n### {operation:?}\n\n{}", table(operation)).unwrap();
    }
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, current).unwrap();
    } else {
        assert!(
            page == current,
            "docs/financial-types.md is stale: UPDATE_DOCS=1 cargo test -p sctype-units"
        );
    }
}
