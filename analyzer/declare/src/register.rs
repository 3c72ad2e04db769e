//! The user's declarations as they were written, so that the report can say what each did.

use sctype_findings::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeclarationId(u32);

#[derive(Debug, Default)]
pub struct Register(Vec<(Place, String)>);

impl Register {
    /// One declaration may bear on several variables in a row, and has one id for all of them.
    pub(crate) fn enter(&mut self, place: &Place, key: &str) -> DeclarationId {
        if self.0.last().is_none_or(|last| (&last.0, last.1.as_str()) != (place, key)) {
            self.0.push((place.clone(), key.to_owned()));
        }
        DeclarationId(self.0.len() as u32 - 1)
    }

    /// The last name in a key: the `held` of `Vault.held[token]`, or the `quote` of `Vault.quote.return`.
    pub fn name(&self, id: DeclarationId) -> &str {
        let parts = self.0[id.0 as usize].1.rsplit('.').filter(|part| *part != "return");
        parts.filter_map(|part| part.split('[').next()).next().unwrap_or_default()
    }

    /// Each with its place and its key.
    pub fn iter(&self) -> impl Iterator<Item = (DeclarationId, &Place, &str)> {
        self.0.iter().zip(0..).map(|((place, key), index)| (DeclarationId(index), place, key.as_str()))
    }
}
