//! Names a finding without line numbers, so that the name survives edits around it.

use std::{
    collections::{BTreeMap, HashMap},
    hash::Hasher,
};

use fnv::FnvHasher;
use sctype_findings::{Class, Finding};
use sctype_syntax::{Sources, ast::Span, lexemes};
use serde::{Deserialize, Serialize};

use crate::{Report, location::Location};

/// The message is left out, so that rewording it changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Identity {
    pub file: String,
    pub contract: String,
    pub function: String,
    pub rule: String,
    pub statement: String,
    /// The faulty part of the statement.
    pub code: String,
}

impl Identity {
    pub(crate) fn of(finding: &Finding, sources: &Sources) -> Self {
        let location = Location::of(&finding.place, sources);
        // A declaration may be a comment itself.
        let spell = if finding.rule.class() == Class::Declaration { single_spaced } else { without_comments };
        Self {
            file: location.file.to_owned(),
            contract: finding.contract.clone(),
            function: finding.function.clone(),
            rule: finding.rule.name().to_owned(),
            statement: spell(&finding.statement),
            code: spell(location.code()),
        }
    }

    /// The same for any two that differ only in what a formatter changes.
    pub(crate) fn unformatted(&self) -> Self {
        // What is stored holds a comment only if the comment is the finding.
        let unformatted = |text: &str| unformatted_tokens(&text.replace('/', "/ ")).concat();
        Self { statement: unformatted(&self.statement), code: unformatted(&self.code), ..self.clone() }
    }

    /// FNV, because the standard hasher may change between Rust releases and fingerprints get stored.
    fn digest(&self) -> u64 {
        let Self { file, contract, function, rule, statement, code } = self.unformatted();
        let mut hasher = FnvHasher::default();
        for part in [rule, file, contract, function, statement, code] {
            hasher.write(part.as_bytes());
            hasher.write_u8(0);
        }
        hasher.finish()
    }
}

impl Report<'_> {
    /// One for each finding, in their order.
    pub fn fingerprints(&self) -> Vec<String> {
        let mut repeats = HashMap::new();
        let mut fingerprint = |finding| {
            let content = Identity::of(finding, self.sources).digest();
            // The same mistake twice in one function is told apart by its order.
            let repeat: &mut u64 = repeats.entry(content).and_modify(|count| *count += 1).or_default();
            let mut hasher = FnvHasher::with_key(content);
            hasher.write(&repeat.to_le_bytes());
            format!("{:016x}", hasher.finish())
        };
        // A new copy of a known finding must not take over that one's fingerprint.
        self.triage.known.iter().for_each(|finding| _ = fingerprint(finding));
        // Repeats are counted by place, because ranks change with other code.
        let mut by_place: Vec<_> = self.outcome.findings.iter().enumerate().collect();
        by_place.sort_by_key(|(_, finding)| &finding.place);
        let by_rank: BTreeMap<_, _> =
            by_place.into_iter().map(|(index, it)| (index, fingerprint(it))).collect();
        by_rank.into_values().collect()
    }
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn without_comments(code: &str) -> String {
    let mut spelled = String::new();
    let mut end = 0;
    for token in lexemes(code).filter(|lexeme| !lexeme.is_comment) {
        if token.span.start > end && !spelled.is_empty() {
            spelled.push(' ');
        }
        spelled += token.text;
        end = token.span.end;
    }
    spelled
}

/// Beyond white space, `forge fmt` and Prettier rewrite `uint`, quotes and the `_` in numbers,
/// and Prettier puts brackets around the product in `a * b / c`.
pub(crate) fn unformatted_lexemes(code: &str) -> impl Iterator<Item = (String, Span)> {
    let spell = |token: &str| {
        if token.starts_with(|first: char| first.is_ascii_digit()) {
            token.replace('_', "").to_lowercase()
        } else {
            full_type_name(token).replace('\'', "\"")
        }
    };
    let tokens = lexemes(code).filter(|lexeme| !lexeme.is_comment && !matches!(lexeme.text, "(" | ")"));
    tokens.map(move |token| (spell(token.text), token.span))
}

pub(crate) fn unformatted_tokens(code: &str) -> Vec<String> {
    unformatted_lexemes(code).map(|(token, _)| token).collect()
}

pub(crate) fn full_type_name(token: &str) -> &str {
    match token {
        "uint" => "uint256",
        "int" => "int256",
        _ => token,
    }
}
