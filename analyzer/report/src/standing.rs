//! How far to trust a finding, which every format says in the same terms.

use std::fmt;

use sctype_findings::Finding;
use serde::Serialize;

use crate::Report;

#[derive(Clone, Copy, Serialize)]
pub struct Standing {
    /// 1 is the likeliest bug of the report.
    pub rank: usize,
    pub confidence: &'static str,
    pub evidence: &'static str,
}

impl<'a> Report<'a> {
    /// The findings, which the outcome holds in the order of their ranks.
    pub fn ranked(&self) -> impl Iterator<Item = (&'a Finding, Standing)> + use<'a> {
        self.outcome.findings.iter().zip(1..).map(|(finding, rank)| {
            (
                finding,
                Standing { rank, confidence: finding.confidence.name(), evidence: finding.evidence.name() },
            )
        })
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "rank {}, {} confidence, evidence: {}", self.rank, self.confidence, self.evidence)
    }
}
