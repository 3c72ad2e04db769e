//! Turns the bytes of a file into the one form of text that every stage sees.
//!
//! Excerpts, lines and fingerprints must not depend on the editor that saved the file.

use std::path::Path;
use std::{fs, io};

const MAX_FILE_MIB: u64 = 16;

/// With `\n` for every kind of line end, and no byte order mark.
#[derive(Default)]
pub(crate) struct Decoded {
    pub text: String,
    /// After each change in length: the offset in the text, and that in the file.
    pub anchors: Vec<(u32, u32)>,
}

pub(crate) fn read(path: &Path) -> Result<Decoded, String> {
    let unreadable = |error: io::Error| format!("cannot be read: {error}");
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("cannot be read: not a regular file".into());
    }
    check_size(metadata.len())?;
    Ok(decode(&fs::read(path).map_err(unreadable)?))
}

pub(crate) fn check_size(bytes: u64) -> Result<(), String> {
    if bytes > MAX_FILE_MIB << 20 {
        Err(format!("larger than the limit of {MAX_FILE_MIB} MiB"))
    } else {
        Ok(())
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Decoded {
    let mut decoded = Decoded { text: String::with_capacity(bytes.len()), anchors: Vec::new() };
    if let Ok(text) = str::from_utf8(bytes) {
        decoded.push(text);
        return decoded;
    }
    for chunk in bytes.utf8_chunks() {
        decoded.push(chunk.valid());
        if !chunk.invalid().is_empty() {
            decoded.replace(chunk.invalid().len(), "\u{fffd}");
        }
    }
    decoded
}

/// Where an offset of the text lies in the file.
pub(crate) fn file_offset(anchors: &[(u32, u32)], offset: u32) -> u32 {
    let before = &anchors[..anchors.partition_point(|anchor| anchor.0 <= offset)];
    before.last().map_or(offset, |(in_text, in_file)| in_file + (offset - in_text))
}

impl Decoded {
    fn push(&mut self, mut rest: &str) {
        if self.text.is_empty() {
            let unmarked = rest.trim_start_matches('\u{feff}');
            self.replace(rest.len() - unmarked.len(), "");
            rest = unmarked;
        }
        while let Some((line, after)) = rest.split_once('\r') {
            self.text += line;
            rest = after.strip_prefix('\n').unwrap_or(after);
            self.replace(1 + after.len() - rest.len(), "\n");
        }
        self.text += rest;
    }

    /// Writes `text` for the next `length` bytes of the file.
    fn replace(&mut self, length: usize, text: &str) {
        let end = file_offset(&self.anchors, self.text.len() as u32) + length as u32;
        self.text += text;
        self.anchors.extend((length != text.len()).then_some((self.text.len() as u32, end)));
    }
}
