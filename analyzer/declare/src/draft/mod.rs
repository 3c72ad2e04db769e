//! A draft of sctype.toml: what was inferred, what names and prose suggest, and what is most worth declaring.

mod carried;
mod guess;
mod subjects;
mod text;

use std::collections::BTreeSet;

use sctype_findings::Typing;
use sctype_syntax::Sources;

use crate::{Declarations, index::Index};
use subjects::Subject;

/// How many unknowns are worth a newcomer's first minutes.
const MAX_UNKNOWNS: usize = 10;

/// Lines to add to the text of an sctype.toml.
pub struct Draft {
    entries: Vec<Entry>,
}

struct Entry {
    table: &'static str,
    section: Section,
    key: String,
    /// As TOML.
    value: String,
    note: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Carried,
    Inferred,
    /// Carried or inferred, but it would add a finding.
    Withheld,
    Guessed,
    Unknown,
}

impl Draft {
    pub fn new(sources: &Sources, declarations: &Declarations, typing: &Typing) -> Self {
        let index = Index::new(sources);
        let mut entries = carried::from_type_files(declarations);
        let mut subjects = subjects::all(&index, typing);
        subjects.retain(|subject| {
            let is_annotated = |it: &crate::Annotation| (it.file, it.subject) == subject.place;
            !declarations.annotations.iter().any(is_annotated)
                && entries.iter().all(|it| it.key != subject.path)
        });
        for subject in &subjects {
            entries.extend(match subject.inferred() {
                Some(ty) => {
                    subject.is_lasting.then(|| Entry::typed(Section::Inferred, subject.key_for(ty), ty, ""))
                }
                None => guess::of(subject)
                    .map(|(ty, reason)| Entry::typed(Section::Guessed, subject.path.clone(), &ty, &reason)),
            });
        }
        for unknown in most_useful(&subjects) {
            // One line for each key, so that uncommenting all of them is still valid.
            match entries.iter_mut().find(|entry| entry.key == unknown.key) {
                Some(guess) if guess.section == Section::Guessed => {
                    guess.note += &format!("; {}", unknown.note)
                }
                Some(_) => {}
                None => entries.push(unknown),
            }
        }
        Self { entries }
    }

    /// Takes back the entry on this line of the text, and says whether there was one. An inferred type
    /// that does not load is dropped: its names cannot be written there.
    pub fn withhold(&mut self, line: &str, loads: bool, reason: &str) -> bool {
        let is_active = |entry: &Entry| entry.section < Section::Withheld && entry.line() == line;
        let Some(position) = self.entries.iter().position(is_active) else { return false };
        let entry = &mut self.entries[position];
        if loads || entry.section == Section::Carried {
            (entry.section, entry.note) = (Section::Withheld, reason.to_owned());
        } else {
            self.entries.remove(position);
        }
        true
    }

    /// Takes back every entry, and says whether there was any.
    pub fn withhold_all(&mut self, reason: &str) -> bool {
        let lines: Vec<_> = self.entries.iter().map(Entry::line).collect();
        lines.iter().filter(|line| self.withhold(line, true, reason)).count() > 0
    }
}

impl Entry {
    fn typed(section: Section, key: String, ty: &str, note: &str) -> Self {
        Self { table: "types", section, key, value: format!("\"{ty}\""), note: note.to_owned() }
    }
}

/// Each is chosen for the operations that those before it leave unchecked.
fn most_useful(subjects: &[Subject]) -> Vec<Entry> {
    let (mut entries, mut covered) = (Vec::new(), BTreeSet::<usize>::new());
    while entries.len() < MAX_UNKNOWNS {
        let gain =
            |subject: &Subject| subject.mention.blocks.iter().filter(|it| !covered.contains(*it)).count();
        let Some(best) = subjects.iter().rev().max_by_key(|subject| (gain(subject), subject.is_lasting))
        else {
            break;
        };
        let count = gain(best);
        if count == 0 {
            break;
        }
        let note = format!("{count} unchecked operation{}", if count == 1 { "" } else { "s" });
        let ty = best.mention.types.first().map_or("D?{?}", String::as_str);
        entries.push(Entry::typed(Section::Unknown, best.key_for(ty), ty, &note));
        covered.extend(&best.mention.blocks);
    }
    entries
}
