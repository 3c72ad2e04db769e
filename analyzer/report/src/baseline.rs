//! The findings that a project has accepted, so that only new ones fail.

use std::collections::{BTreeMap, VecDeque};

use sctype_findings::{Finding, Place};
use sctype_syntax::{Sources, ast::Span};
use serde::{Deserialize, Serialize};

use crate::{Identity, Report, identity::unformatted_tokens, location::enclosing, printable::to_json};

const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    findings: Vec<Entry>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    identity: Identity,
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
            Header { version: VERSION } => serde_json::from_str(text).map_err(|error| error.to_string()),
            Header { version } => Err(format!("it has version {version}, and this sctype reads {VERSION}")),
        }
    }

    /// Moves the known findings out of `findings`. Gives them, and the entries that are stale.
    ///
    /// Each entry excuses one finding, the most alike, so that a second copy of a bug is new.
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
            let mut candidates = BTreeMap::<_, VecDeque<_>>::new();
            for index in (0..findings.len()).filter(|&index| accepted_copies[index].is_none()) {
                candidates.entry(shared.key(&identities[index])).or_default().push_back(index);
            }
            entries.retain(|Entry { identity, copies }| {
                let alike = candidates.get_mut(&shared.key(identity));
                let alike = alike.filter(|_| shared.suffices_for(state_of(&identity.file)));
                alike
                    .and_then(VecDeque::pop_front)
                    .map(|index| accepted_copies[index] = Some(*copies))
                    .is_none()
            });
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
    let (_, Some(function)) = enclosing(file, span) else { return 1 };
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
        let entry = |finding| Entry {
            identity: Identity::of(finding, self.sources),
            copies: copies(finding, self.sources),
        };
        let mut findings: Vec<_> = findings.map(entry).collect();
        findings.sort();
        to_json(&Baseline { version: VERSION, findings })
    }
}
