//! `[names]`: a project's own words, or no reading of names at all.

use sctype_lexicon::{Clue, Lexicon, Position, words};

use super::document::{Entry, Read, Reader};

/// A clue's id has sixteen bits.
const MAX_CLUES: usize = 10_000;

impl Reader<'_> {
    pub(super) fn names(&mut self, entry: &Entry) -> Read {
        let mut reads = true;
        self.table(entry, |reader, entry| match entry.key_among(&["read", "words", "phrases"])? {
            "read" => entry.flag().map(|flag| reads = flag),
            "words" => reader.table(entry, |reader, word| reader.clue(word, false)),
            _ => reader.table(entry, |reader, phrase| reader.clue(phrase, true)),
        })?;
        if !reads {
            self.out.lexicon = Some(Lexicon::built_in().silenced());
        }
        Ok(())
    }

    /// `tenor = "duration"` or `pips = "fraction D6"`
    fn clue(&mut self, entry: &Entry, is_phrase: bool) -> Read {
        let text = words(&entry.key).join(" ");
        if text.is_empty() || !entry.key.is_ascii() {
            return Err(format!("`{}` is not a word: use the letters and digits of a name", entry.key));
        }
        let position = if is_phrase { Position::Phrase } else { Position::Head };
        let clue = Clue::parse(text, position, entry.text()?)?;
        let lexicon = self.out.lexicon.get_or_insert_with(|| Lexicon::built_in().clone());
        if lexicon.clues().len() >= MAX_CLUES {
            return Err(format!("the lexicon holds at most {MAX_CLUES} words"));
        }
        clue.placed().for_each(|clue| lexicon.add(clue));
        Ok(())
    }
}
