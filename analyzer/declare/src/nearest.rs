//! Suggestions for misspelt names.

use sctype_syntax::ast::Name;

/// The candidate that takes the fewest edits to reach, ignoring case. Ties go by the alphabet.
pub(crate) fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    candidates
        .into_iter()
        .min_by_key(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), *candidate))
}

/// The end of a message about `name`, or nothing if there are no candidates.
pub(crate) fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, candidates).map(|nearest| format!("; the nearest name is `{nearest}`")).unwrap_or_default()
}

pub(crate) fn hint(name: Name, candidates: impl IntoIterator<Item = Name>) -> String {
    suggestion(&name, candidates.into_iter().map(|candidate| candidate.as_str()))
}
