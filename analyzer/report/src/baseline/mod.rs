//! The findings that a project has accepted, so that only new ones fail.

mod moved;

use std::collections::BTreeMap;

use sctype_findings::{Finding, Place};
use sctype_syntax::{Sources, ast::Span};
use serde::{Deserialize, Serialize};

use crate::{Identity, Report, identity::unformatted_tokens, printable::to_json};

/// Format 1 is the same, without `conflict`.
const VERSION: u32 = 2;

#[derive(Debug, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    findings: Vec<Entry>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    identity: Identity,
    /// Without one, the entry covers any conflict at its place.
    conflict: Option<String>,
    copies: usize,
}

/// What became of a file that a baseline names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileState {
    Checked,
    /// It exists, but this run says nothing of it, or not all.
    Unchecked,
    /// Deleted or renamed.
    Gone,
}

/// What an entry and a finding must share, besides the rule, the function and the faulty code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shared {
    /// A file is often renamed along with its contract.
    NothingMore,
    Contract,
    File,
    Statement,
}

impl Baseline {
    /// # Errors
    ///
    /// Says where `text` is malformed, or that it has another version.
    pub fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        match serde_json::from_str(text).map_err(|error| error.to_string())? {
            Header { version: 1..=VERSION } => serde_json::from_str(text).map_err(|error| error.to_string()),
            Header { version } => {
                Err(format!("it has version {version}, and this sctype reads up to {VERSION}"))
            }
        }
    }

    /// Whether it was written before entries had their conflicts.
    pub fn is_outdated(&self) -> bool {
        self.version < VERSION && !self.findings.is_empty()
    }

    /// Moves the known findings out of `findings`. Gives them, and the entries that are stale.
    ///
    /// Each entry excuses one finding, the most alike, so that a second copy of a bug is new. So is
    /// another conflict in the same code.
    pub fn take_known(
        self,
        findings: &mut Vec<Finding>,
        sources: &Sources,
        state_of: impl Fn(&str) -> FileState,
    ) -> (Vec<Finding>, Vec<Identity>) {
        let identities: Vec<_> = findings.iter().map(|finding| Identity::of(finding, sources)).collect();
        let mut accepted_copies = vec![None; findings.len()];
        let mut entries = self.findings;
        for shared in [Shared::Statement, Shared::File, Shared::Contract, Shared::NothingMore] {
            let mut candidates = BTreeMap::<_, Vec<_>>::new();
            for index in (0..findings.len()).filter(|&index| accepted_copies[index].is_none()) {
                candidates.entry(shared.key(&identities[index])).or_default().push(index);
            }
            entries.retain(|entry| {
                let alike = candidates.get(&shared.key(&entry.identity));
                let alike = alike.filter(|_| shared.suffices_for(state_of(&entry.identity.file)));
                let is_same =
                    |index: usize| entry.conflict.as_ref().is_none_or(|it| *it == findings[index].conflict);
                let found =
                    alike.into_iter().flatten().find(|&&it| accepted_copies[it].is_none() && is_same(it));
                found.map(|&index| accepted_copies[index] = Some(entry.copies)).is_none()
            });
        }
        // The version that wrote format 1 often blamed the other side of a conflict.
        entries.retain(|entry| {
            let is_moved = |index: usize| {
                entry.conflict.is_none() && moved::is_cited(&entry.identity, &findings[index], sources)
            };
            let found = (0..findings.len()).find(|&it| accepted_copies[it].is_none() && is_moved(it));
            found.map(|index| accepted_copies[index] = Some(entry.copies)).is_none()
        });
        for (finding, identity) in findings.iter_mut().zip(&identities) {
            let key = Shared::File.key(identity);
            let is_other = |entry: &Entry| entry.conflict.as_ref().is_some_and(|it| *it != finding.conflict);
            if entries.iter().any(|entry| {
                is_other(entry)
                    && entry.identity.function == key.function
                    && Shared::File.key(&entry.identity) == key
            }) {
                finding.notes.push("the baseline has another conflict in this code".into());
            }
        }
        let mut accepted_copies = accepted_copies.into_iter();
        let known = findings.extract_if(.., |finding| {
            let Some(accepted) = accepted_copies.next().flatten() else { return false };
            let copies = copies(finding, sources);
            if copies > accepted {
                finding.notes.push(format!(
                    "the function now has {copies} copies of this; the baseline has {accepted}"
                ));
            }
            copies <= accepted
        });
        let unmatched = entries.into_iter().map(|entry| entry.identity);
        (known.collect(), unmatched.filter(|entry| state_of(&entry.file) != FileState::Unchecked).collect())
    }
}

/// How often the faulty operation is written in its function, where the checker reports it only once.
fn copies(finding: &Finding, sources: &Sources) -> usize {
    let Place::Source(id, span) = finding.place else { return 1 };
    let file = sources.file(id);
    // A lone value, such as an argument, may be right wherever else it stands.
    let is_operation = finding.operands.iter().any(|operand| operand.place != finding.place);
    let (_, Some(function)) = file.ast.enclosing(span) else { return 1 };
    if !is_operation {
        return 1;
    }
    let tokens = |span: Span| unformatted_tokens(&file.text[span.start as usize..span.end as usize]);
    let code = tokens(span);
    tokens(function.span).windows(code.len().max(1)).filter(|window| *window == code).count().max(1)
}

impl Shared {
    fn key(self, identity: &Identity) -> Identity {
        let mut key = identity.unformatted();
        let parts = [
            (Self::Statement, &mut key.statement),
            (Self::File, &mut key.file),
            (Self::Contract, &mut key.contract),
        ];
        parts.into_iter().filter(|(part, _)| self < *part).for_each(|(_, text)| text.clear());
        key
    }

    /// A bug that may still be in its old place has been copied, not moved.
    fn suffices_for(self, old_file: FileState) -> bool {
        match self {
            Self::Statement | Self::File => true,
            Self::Contract => old_file != FileState::Unchecked,
            Self::NothingMore => old_file == FileState::Gone,
        }
    }
}

impl Report<'_> {
    /// A baseline that accepts every finding, sorted by name so that moved code changes no line.
    pub fn baseline(&self) -> String {
        let findings = self.triage.known.iter().chain(&self.outcome.findings);
        let entry = |finding: &Finding| Entry {
            identity: Identity::of(finding, self.sources),
            conflict: Some(finding.conflict.clone()),
            copies: copies(finding, self.sources),
        };
        let mut findings: Vec<_> = findings.map(entry).collect();
        findings.sort();
        to_json(&Baseline { version: VERSION, findings })
    }
}
