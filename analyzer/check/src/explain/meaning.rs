//! Why two financial types do not go together, and what the mistake costs.

use sctype_units::{
    Meaning::{self, *},
    Operation,
};

/// The reason against `a operation b`. Each operand comes with its text.
pub fn illegal(
    (a, left): (Meaning, &str),
    operation: Operation,
    (b, right): (Meaning, &str),
) -> Option<String> {
    use Operation::*;
    let either_way = [((a, left), (b, right)), ((b, right), (a, left))];
    let symmetric = either_way.into_iter().take(if matches!(operation, Add | Multiply) { 2 } else { 1 });
    let specific = symmetric.into_iter().find_map(|((a, left), (b, right))| {
        Some(match (a, operation, b) {
            (Holding, Add, _) if b.is_fee() || b == Debt => format!(
                "{} lowers what a party owns, so `{right}` should be taken off: added, it leaves the result too large \
                 by twice `{right}`",
                b.phrase()
            ),
            (Raw | Principal, Add, Accrued) | (Net, Add, Final) => format!(
                "`{right}` already holds the principal that its interest was computed on, so the sum is too large by `{left}`"
            ),
            (Net | Final, Subtract, _) if b.is_fee() => format!(
                "`{left}` counts as having had its fee taken off, so either that is wrong or the result is too small by `{right}`"
            ),
            (Net | Final, Multiply | Divide, FeeRate | FeeFactor) => {
                format!("`{left}` has had its fee taken off, so this charges the fee a second time")
            }
            _ => return None,
        })
    });
    specific.or_else(|| {
        let ((with, without), part) =
            either_way.into_iter().find_map(|pair| Some((pair, surplus(pair.0.0, pair.1.0)?)))?;
        matches!(operation, Add | Subtract).then(|| {
            format!(
                "`{}` includes {part} and `{}` does not, so the result is off by that much",
                with.1, without.1
            )
        })
    })
}

/// What is wrong with a value of one type where another is needed.
pub fn misfit(text: &str, actual: Meaning, needed: Meaning) -> Option<String> {
    Some(match (surplus(actual, needed), surplus(needed, actual)) {
        (Some(part), _) => format!(
            "nothing takes {part} off on the way, so `{text}` is too large by the part of {part} that it holds"
        ),
        (_, Some(part)) => format!("`{text}` lacks {part}, so it is too small by that much"),
        _ if actual.is_ratio() => {
            format!("`{text}` is the complement of what is needed: 99% for 1%, or the reverse")
        }
        _ if actual.is_fee() => {
            format!(
                "`{text}` holds a fee, which {} leaves out, so it is too large by that fee",
                needed.phrase()
            )
        }
        _ => return None,
    })
}

/// What the first type includes and the second does not.
fn surplus(with: Meaning, without: Meaning) -> Option<&'static str> {
    match (with, without) {
        (Gross | Raw, Net | Final) | (Gross, Principal) | (Accrued, Final) => Some("the fee"),
        (Accrued, Raw | Principal) | (Final, Net | Principal) => Some("the interest"),
        _ => None,
    }
}
