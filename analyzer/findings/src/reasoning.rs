//! How a check reached its verdicts.

use crate::{Finding, Label};

/// Empty unless it was asked for.
#[derive(Debug, Default)]
pub struct Reasoning {
    /// The conflicts that are too likely innocent to report.
    pub dismissed: Vec<Finding>,
    /// What the code at the line in question requires, and what is expected of it.
    pub constraints: Vec<Label>,
    /// For each expectation, how many places keep it and how many break it.
    pub habits: Vec<(String, [usize; 2])>,
    /// The least margins of a warning and of an error.
    pub thresholds: [f64; 2],
}

/// One thing that speaks for a slip, or with a negative weight, for an innocent explanation.
#[derive(Clone, Debug)]
pub struct Sign {
    pub key: &'static str,
    pub text: &'static str,
    pub amount: f64,
    /// For an amount of one.
    pub weight: f64,
}

impl FromIterator<Self> for Reasoning {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for Self { dismissed, constraints, habits, thresholds } in parts {
            all.dismissed.extend(dismissed);
            all.constraints.extend(constraints);
            all.habits.extend(habits);
            all.thresholds = if thresholds == [0.0; 2] { all.thresholds } else { thresholds };
        }
        all
    }
}
