//! A worksheet in the form of an sctype.toml: leads, questions, and the types that were inferred.

mod carried;
mod guess;
mod questions;
mod subjects;
mod suspects;
mod text;

use std::collections::BTreeSet;

pub use questions::{Excerpt, Kind as QuestionKind, Question};
use sctype_findings::{Evidence, Typing};
use sctype_syntax::{FileId, Sources, ast::Span};
use serde::Serialize;
pub use suspects::Suspects;

use crate::{Declarations, index::Index};

/// Lines to add to the text of an sctype.toml.
#[derive(Clone, Debug)]
pub struct Draft {
    entries: Vec<Entry>,
    /// The likeliest first.
    pub leads: Vec<Lead>,
    pub questions: Vec<Question>,
}

/// An inferred type that makes an error once it is declared.
#[derive(Clone, Debug, Serialize)]
pub struct Lead {
    pub key: String,
    #[serde(rename = "type")]
    pub ty: String,
    /// Of the finding.
    #[serde(flatten)]
    pub place: Excerpt,
    pub message: String,
}

#[derive(Clone, Debug)]
struct Entry {
    table: &'static str,
    section: Section,
    key: String,
    /// Where the code defines the number, if its type was inferred.
    place: Option<(FileId, Span)>,
    /// As TOML.
    value: String,
    note: String,
    /// Whether nothing but the code speaks for the type, so that it is no lead.
    is_unlikely: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Carried,
    Inferred,
    /// Carried or inferred, but it would change the findings.
    Withheld,
}

impl Draft {
    pub fn new(sources: &Sources, declarations: &Declarations, typing: &Typing) -> Self {
        let index = Index::new(sources);
        let mut entries = carried::from_type_files(declarations);
        let mut subjects = subjects::all(&index, typing);
        let annotated =
            rustc_hash::FxHashSet::from_iter(declarations.annotations.iter().map(|it| (it.file, it.subject)));
        let carried = BTreeSet::from_iter(entries.iter().map(|entry| entry.key.clone()));
        subjects.retain(|it| {
            !annotated.contains(&(it.scope.file_id, crate::Subject::Variable(it.variable.span)))
                && !carried.contains(&it.path)
        });
        let asker = questions::Asker { sources, index: &index, declarations, typing, subjects: &subjects };
        let questions = asker.questions();
        for subject in subjects.iter().filter(|subject| subject.is_lasting() && !subject.is_generic()) {
            // Declaring what only a name suggests would pass a guess off as a fact.
            let is_shown = subject.mention.is_some_and(|mention| mention.basis <= Evidence::Code);
            let is_asked = questions.iter().any(|it| it.key.split('[').next() == Some(&subject.path));
            let ty = subject.inferred().filter(|_| is_shown && !is_asked);
            entries.extend(ty.map(|ty| Entry {
                place: subject.mention.map(|it| (it.file, it.span)),
                is_unlikely: !asker.bears_out(subject, ty),
                ..Entry::typed(Section::Inferred, subject.key_for(ty), ty)
            }));
        }
        Self { entries, leads: Vec::new(), questions }
    }

    /// The key and the type of each line of `[types]` that is in force.
    pub fn types(&self) -> impl Iterator<Item = (&str, &str)> {
        let typed = self.entries.iter().filter(|entry| entry.is_typed());
        typed.map(|entry| (entry.key.as_str(), entry.value.trim_matches('"')))
    }

    /// Takes back the entries with these keys, and says whether there were any. With no reason an inferred
    /// type is dropped, as when its names cannot be written there.
    pub fn withhold(&mut self, is_meant: impl Fn(&str) -> bool, reason: Option<&str>) -> bool {
        let mut is_found = false;
        self.entries.retain_mut(|entry| {
            if entry.section == Section::Withheld || !is_meant(&entry.key) {
                return true;
            }
            let is_kept = reason.is_some() || entry.section == Section::Carried;
            (is_found, entry.section) = (true, Section::Withheld);
            entry.note = reason.unwrap_or("it does not load").to_owned();
            is_kept
        });
        is_found
    }

    /// The key of the entry on this line of the text.
    pub fn key_on(&self, line: &str) -> Option<&str> {
        self.entries.iter().find(|entry| entry.line() == line.trim_end()).map(|entry| entry.key.as_str())
    }

    /// Whether a name or a comment bears out the type of this key.
    pub fn is_likely(&self, key: &str) -> bool {
        self.entries.iter().any(|entry| entry.key == key && !entry.is_unlikely)
    }

    /// Moves an entry to the leads.
    pub fn lead(&mut self, lead: Lead) {
        self.entries.retain(|entry| entry.key != lead.key);
        self.leads.push(lead);
    }

    /// Only the leads and the questions.
    pub fn without_types(self) -> Self {
        Self { entries: Vec::new(), ..self }
    }
}

impl Entry {
    fn typed(section: Section, key: String, ty: &str) -> Self {
        Self {
            table: "types",
            section,
            key,
            place: None,
            value: format!("\"{ty}\""),
            note: String::new(),
            is_unlikely: false,
        }
    }

    fn is_typed(&self) -> bool {
        self.table == "types" && self.section != Section::Withheld
    }
}
