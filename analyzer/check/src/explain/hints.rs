//! The wording of evidence that comes from a name, a width or a limit.

use sctype_syntax::ast::Name;

use super::case::Case;
use crate::constraints::*;

impl Case<'_, '_> {
    fn hints(&self) -> impl Iterator<Item = Hint> {
        self.others()
            .filter_map(|(_, site, _)| if let SiteKind::Hint(hint) = site.kind { Some(hint) } else { None })
    }

    pub fn hint_notes(&self) -> impl Iterator<Item = String> {
        self.hints().filter_map(testimony).take(1)
    }

    /// Whether a scale is known only within a range, so that no one number describes it.
    pub fn rests_on_a_range(&self) -> bool {
        self.others().any(|(_, site, _)| site.kind.is_range())
    }

    /// The price or index that this place and another apply in opposite directions.
    pub fn inverted_rate(&self) -> Option<Name> {
        self.hints().find_map(|hint| if let Hint::Converts(name) = hint { Some(name) } else { None })
    }

    pub fn upside_down(&self, rate: Name) -> (String, [String; 2]) {
        let message = format!(
            "`{rate}` multiplies in one place and divides in another to give the same thing, so it is upside down here or there"
        );
        let label = |side: usize| match side == self.formula_side() {
            true => format!("applies `{rate}` one way"),
            false => String::new(),
        };
        (message, [0, 1].map(label))
    }

    fn formula_side(&self) -> usize {
        let constraint = self.constraints.get(self.conflict.constraint);
        usize::from(
            self.site.operands[0].is_none()
                || constraint.right.terms().len() >= constraint.left.terms().len(),
        )
    }
}

fn testimony(hint: Hint) -> Option<String> {
    let range = |(least, greatest): (i8, i8)| format!("{least} to {greatest} decimals");
    Some(match hint {
        Hint::Suffix(name) => format!("the end of the name `{name}` gives its scale"),
        Hint::Fraction(name, digits) => {
            format!("`{name}` is named like a fraction, which has {}", range(digits))
        }
        Hint::NarrowFraction(name, digits) => {
            format!("by its name and its type, `{name}` is a fraction with {}", range(digits))
        }
        Hint::Narrow(name, digits) => {
            format!("`{name}` has too few bits for more than {} decimals", digits.1)
        }
        Hint::Limit(name, digits) => format!("the limit on `{name}` suits a fraction with {}", range(digits)),
        Hint::Converts(_) => return None,
    })
}
