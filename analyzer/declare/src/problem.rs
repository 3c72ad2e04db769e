//! The finding for a declaration that is malformed or names nothing.

use sctype_findings::{Finding, Place, Rule};

pub(crate) fn problem(place: Place, message: String) -> Finding {
    let statement = match &place {
        Place::Line { text, .. } => text.trim().into(),
        Place::Source(..) => String::new(),
    };
    Finding { statement, ..Finding::without_statement(Rule::BadDeclaration, place, message) }
}
