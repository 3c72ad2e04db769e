//! Lists every place in a project where one slip can be planted.
//!
//! The rules are syntactic and docs/testing.md states them. They never ask the analyzer, so a site
//! cannot be lost because its mutant survives.

mod fixed_point;
mod scale;
mod twins;

use sctype_syntax::{Role, SourceFile, Sources, ast::Span};
use serde::Serialize;

use crate::walk;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Slip {
    DropScale,
    DropFixedPoint,
    DoubleScale,
    SwapMulDiv,
    SwapConversion,
    SwapToken,
    BareDecimals,
}

/// Replaces `original`, the bytes from `start` of a file's text. No line moves.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Mutant {
    pub file: String,
    pub line: u32,
    pub start: u32,
    pub kind: Slip,
    pub original: String,
    pub replacement: String,
    /// The first and the last line of the function around it.
    pub function_lines: [u32; 2],
}

/// A slip, the text that it replaces, and the new text.
type Site = (Slip, Span, String);

/// The mutants of the files that are reported on, sorted by place.
pub fn mutants(sources: &Sources) -> Vec<Mutant> {
    let constants = scale::Constants::of(sources);
    let helpers = fixed_point::Helpers::of(sources, &constants);
    let names = twins::Names::of(sources);
    let mut mutants = Vec::new();
    for file in sources.files.iter().filter(|file| file.role == Role::Target) {
        let by_name = walk::functions(&file.ast)
            .flat_map(|function| [names.sites(file, function), helpers.sites(file, function)])
            .flatten();
        mutants.extend(constants.sites(file).into_iter().chain(by_name).map(|site| Mutant::at(file, site)));
    }
    mutants.sort();
    mutants
}

impl Mutant {
    fn at(file: &SourceFile, (kind, span, replacement): Site) -> Self {
        let original = walk::text(file, span).to_owned();
        let lost_lines = original.matches('\n').count() - replacement.matches('\n').count();
        let mut functions = walk::functions(&file.ast).map(|function| function.span);
        let function = functions.find(|it| (it.start..it.end).contains(&span.start)).unwrap_or(span);
        Self {
            file: file.name.clone(),
            line: file.position(span.start).0,
            start: span.start,
            kind,
            original,
            replacement: replacement + &"\n".repeat(lost_lines),
            function_lines: [function.start, function.end].map(|offset| file.position(offset).0),
        }
    }
}

/// Splits an identifier before each capital and around `_` and digits. The parts add up to the whole.
fn words(name: &str) -> Vec<&str> {
    let continues = |before: u8, byte: u8| match byte {
        b'a'..=b'z' => before.is_ascii_alphabetic(),
        b'A'..=b'Z' => before.is_ascii_uppercase(),
        b'0'..=b'9' => before.is_ascii_digit(),
        _ => false,
    };
    let mut rest = name;
    let lengths = name.as_bytes().chunk_by(|&before, &byte| continues(before, byte)).map(<[u8]>::len);
    lengths
        .map(|length| {
            let word;
            (word, rest) = rest.split_at(length);
            word
        })
        .collect()
}

fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.iter().any(|wanted| word.eq_ignore_ascii_case(wanted)))
}
