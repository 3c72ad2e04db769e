//! TOML values with their places. A bad entry is reported and costs no other.

use sctype_findings::Place;
use toml::de::{DeTable, DeValue};

use super::Config;
use crate::{
    DeclarationId, Declarations, comments::Dialects, index::Index, nearest::suggestion, problem::problem,
};

/// A value, or the reason why an entry is refused.
pub(super) type Read<T = ()> = Result<T, String>;

pub(super) struct Reader<'a> {
    pub config: &'a Config,
    pub index: &'a Index<'a>,
    pub out: &'a mut Declarations,
    pub dialects: Dialects,
}

/// A key with its value. An item of a list has the list's key.
#[derive(Clone)]
pub(super) struct Entry<'d> {
    pub key: String,
    pub offset: usize,
    value: &'d DeValue<'d>,
}

impl<'d> Entry<'d> {
    /// In the order of the file.
    pub fn all_in(table: &'d DeTable<'d>) -> Vec<Self> {
        let mut entries = Vec::from_iter(table.iter().map(|(key, value)| Self {
            key: key.get_ref().trim().to_owned(),
            offset: key.span().start,
            value: value.get_ref(),
        }));
        entries.sort_by_key(|entry| entry.offset);
        entries
    }

    pub fn with_key(&self, key: String) -> Self {
        Self { key, ..*self }
    }

    pub fn key_among(&self, keys: &[&str]) -> Read<&str> {
        match keys.contains(&self.key.as_str()) {
            true => Ok(&self.key),
            false => Err(format!(
                "`{}` is not a key here{}",
                self.key,
                suggestion(&self.key, keys.iter().copied())
            )),
        }
    }

    pub fn text(&self) -> Read<&'d str> {
        self.value.as_str().map(str::trim).ok_or_else(|| self.must_be("a string in quotes"))
    }

    pub fn flag(&self) -> Read<bool> {
        self.value.as_bool().ok_or_else(|| self.must_be("`true` or `false`"))
    }

    pub fn integer(&self) -> Read<u8> {
        let integer = self.value.as_integer();
        let value = integer.and_then(|integer| u8::from_str_radix(integer.as_str(), integer.radix()).ok());
        value.ok_or_else(|| format!("`{}` must be a whole number from 0 to 255, without quotes", self.key))
    }

    pub fn entries(&self) -> Read<Vec<Self>> {
        self.value.as_table().map(Self::all_in).ok_or_else(|| self.must_be("a table"))
    }

    /// A lone string is a list of one.
    pub fn items(&self) -> Read<Vec<Self>> {
        if self.value.is_str() {
            return Ok(vec![self.clone()]);
        }
        let items = self.value.as_array().ok_or_else(|| self.must_be("a list"))?.iter();
        Ok(items
            .map(|item| Self { key: self.key.clone(), offset: item.span().start, value: item.get_ref() })
            .collect())
    }

    fn must_be(&self, wanted: &str) -> String {
        format!("`{}` takes {wanted}, but this is of type {}", self.key, self.value.type_str())
    }
}

impl Reader<'_> {
    pub fn place(&self, offset: usize) -> Place {
        let text = &self.config.file.text;
        let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let text = text.lines().nth(line).unwrap_or_default().to_owned();
        Place::Line { file: self.config.file.name.clone(), line: line as u32 + 1, text }
    }

    pub fn register(&mut self, key: &str, entry: &Entry) -> DeclarationId {
        let place = self.place(entry.offset);
        self.out.register.enter(&place, key)
    }

    pub fn complain(&mut self, offset: usize, message: String) {
        let place = self.place(offset);
        // What the parser recovers from a broken line is not worth a second complaint.
        if self.out.problems.last().is_none_or(|last| last.place != place) {
            self.out.problems.push(problem(place, message));
        }
    }

    pub fn each<'e, 'd: 'e>(
        &mut self,
        entries: impl IntoIterator<Item = &'e Entry<'d>>,
        mut read: impl FnMut(&mut Self, &Entry) -> Read,
    ) {
        for entry in entries {
            if let Err(message) = read(self, entry) {
                self.complain(entry.offset, message);
            }
        }
    }

    pub fn table(&mut self, entry: &Entry, read: impl FnMut(&mut Self, &Entry) -> Read) -> Read {
        entry.entries().map(|entries| self.each(&entries, read))
    }

    pub fn list(&mut self, entry: &Entry, read: impl FnMut(&mut Self, &Entry) -> Read) -> Read {
        entry.items().map(|items| self.each(&items, read))
    }

    /// Reads a table whose keys are dotted names, however they are split between headers, quotes and dots.
    pub fn leaves(&mut self, entry: &Entry, read: impl FnMut(&mut Self, &Entry) -> Read) -> Read {
        let (mut leaves, mut pending) = (Vec::new(), entry.entries()?);
        while let Some(outer) = pending.pop() {
            match outer.entries() {
                Ok(inner) => pending.extend(
                    inner
                        .into_iter()
                        .map(|inner| Entry { key: format!("{}.{}", outer.key, inner.key), ..inner }),
                ),
                Err(_) => leaves.push(outer),
            }
        }
        leaves.sort_by_key(|leaf| leaf.offset);
        self.each(&leaves, read);
        Ok(())
    }
}
