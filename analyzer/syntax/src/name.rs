//! Interned identifiers.
//!
//! The `ustr` crate does the same, but clears 12 MiB on first use, which is a tenth of a typical run.

use std::{
    cell::RefCell,
    cmp::Ordering,
    fmt,
    hash::{BuildHasher, Hash, Hasher},
    ops::Deref,
    sync::Mutex,
};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// An interned identifier. Equality is a pointer comparison and the order is alphabetical.
#[derive(Clone, Copy, Eq)]
pub struct Name(&'static Entry);

#[derive(PartialEq, Eq)]
struct Entry {
    /// Of the text and not of its address, so that hash tables have one order in every run.
    hash: u64,
    text: &'static str,
}

type Table = FxHashMap<&'static str, Name>;

static EMPTY: Entry = Entry { hash: 0, text: "" };
static ALL: Mutex<Table> = Mutex::new(Table::with_hasher(FxBuildHasher));

thread_local! {
    /// Those that this thread has met, which it finds again without a lock.
    static MET: RefCell<Table> = const { RefCell::new(Table::with_hasher(FxBuildHasher)) };
}

impl Name {
    #[inline]
    pub fn as_str(&self) -> &'static str {
        self.0.text
    }

    fn intern(text: &str) -> Self {
        let mut all = ALL.lock().expect("interning never panics");
        all.get(text).copied().unwrap_or_else(|| {
            let entry = Entry { hash: FxBuildHasher.hash_one(text), text: text.to_owned().leak() };
            *all.entry(entry.text).or_insert(Self(Box::leak(Box::new(entry))))
        })
    }
}

impl<T: AsRef<str> + ?Sized> From<&T> for Name {
    fn from(text: &T) -> Self {
        let text = text.as_ref();
        if text.is_empty() {
            return Self::default();
        }
        MET.with_borrow_mut(|met| {
            met.get(text).copied().unwrap_or_else(|| {
                let name = Self::intern(text);
                *met.entry(name.as_str()).or_insert(name)
            })
        })
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Default for Name {
    fn default() -> Self {
        Self(&EMPTY)
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl PartialEq<String> for Name {
    fn eq(&self, other: &String) -> bool {
        self.as_str() == other
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), out)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), out)
    }
}

#[cfg(test)]
mod tests {
    use super::Name;

    #[test]
    fn one_text_is_one_name_on_every_thread() {
        let elsewhere = std::thread::spawn(|| ["total", "debt", ""].map(Name::from)).join().unwrap();
        assert_eq!(elsewhere, [Name::from("total"), Name::from("debt".to_owned()), Name::default()]);
        assert!(elsewhere[1] < elsewhere[0]);
    }
}
