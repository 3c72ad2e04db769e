//! Names a finding in a way that survives reformatting and edits elsewhere in its file.

use std::{collections::HashMap, hash::Hasher};

use fnv::FnvHasher;
use sctype_findings::Finding;

use crate::{Report, location::Location};

impl Report<'_> {
    /// One for each finding, in their order.
    pub fn fingerprints(&self) -> Vec<String> {
        let mut repeats = HashMap::new();
        let fingerprint = |finding| {
            let content = self.content_hash(finding);
            // The same mistake twice in one function is told apart by its order.
            let repeat: &mut u64 = repeats.entry(content).and_modify(|count| *count += 1).or_default();
            let mut hasher = FnvHasher::with_key(content);
            hasher.write(&repeat.to_le_bytes());
            format!("{:016x}", hasher.finish())
        };
        self.outcome.findings.iter().map(fingerprint).collect()
    }

    /// FNV, because the standard hasher may change between Rust releases and fingerprints get stored.
    /// The message is left out, so that rewording it changes nothing.
    fn content_hash(&self, finding: &Finding) -> u64 {
        let location = Location::of(&finding.place, self.sources);
        let Finding { rule, contract, function, statement, .. } = finding;
        let mut hasher = FnvHasher::default();
        for part in [rule.name(), location.file, contract, function, statement, location.code()] {
            part.split_whitespace().for_each(|word| hasher.write(word.as_bytes()));
            hasher.write_u8(0);
        }
        hasher.finish()
    }
}
