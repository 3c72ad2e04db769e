//! What a check produces: findings, assumptions and counts. It knows nothing of how they were found
//! or how they are printed.

mod effect;
mod reasoning;
mod rule;
mod typing;

use std::cmp::Reverse;

pub use effect::{Effect, Status};
pub use reasoning::{Reasoning, Sign};
pub use rule::{Class, Level, Rule};
use sctype_syntax::{FileId, ast::Span};
pub use typing::{External, Mention, Rate, Typing, Unit, Unknown, Uses};

#[derive(Debug, Default)]
pub struct Outcome {
    /// Sorted by place.
    pub findings: Vec<Finding>,
    /// What the code is correct only under, sorted by place.
    pub assumptions: Vec<Label>,
    /// Functions whose analysis could not finish.
    pub skipped: Vec<Label>,
    /// The files reported on, with their counts.
    pub coverage: Vec<Coverage>,
    pub contracts: usize,
    pub functions: usize,
    pub annotations: usize,
    /// Sorted by place.
    pub declarations: Vec<Effect>,
    pub typing: Typing,
    pub reasoning: Reasoning,
}

#[derive(Clone, Debug)]
pub struct Coverage {
    pub file: FileId,
    /// The places where two numbers must agree: sums, comparisons, stores, arguments and results.
    pub operations: usize,
    /// Those of them whose operand types are known from elsewhere.
    pub checked: usize,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub level: Level,
    pub confidence: Confidence,
    /// How much likelier a slip is than an innocent explanation, in tenths of a natural logarithm.
    pub margin: i32,
    /// The weakest evidence that it rests on.
    pub evidence: Evidence,
    /// What is left over between the two sides, such as `scale:10^18`. Rewording never changes it.
    pub conflict: String,
    /// What its margin is the sum of.
    pub signs: Vec<Sign>,
    pub place: Place,
    /// Empty outside a contract.
    pub contract: String,
    /// Empty outside a function.
    pub function: String,
    /// The variable that the statement declares or assigns, else the faulty expression's text.
    pub variable: String,
    /// The statement as the original tool heads it: `NEW VARIABLE x = a + b`, `RETURN a`,
    /// `IF a < b` or `EXPRESSION a += b`.
    pub statement: String,
    /// One sentence that stands alone.
    pub message: String,
    /// The operands at `place`, each with its type.
    pub operands: Vec<Label>,
    /// The places that disagree with this one.
    pub related: Vec<Label>,
    /// The size of the error, and advice that was not checked.
    pub notes: Vec<String>,
    /// The error in concrete numbers, each of them chosen as an input or computed.
    pub example: Option<String>,
    pub repair: Option<Repair>,
}

/// A change to the source that was checked: with it the finding is gone and no new one appears.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    /// An instruction, such as "divide by `1e18`".
    pub message: String,
    /// Each span with the text that replaces it. They do not overlap, and apply together.
    pub edits: Vec<(FileId, Span, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    Low,
    Medium,
    High,
}

/// What a type or a finding rests on, the strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Evidence {
    Declaration,
    Standard,
    Code,
    /// What people usually write, such as a price that has decimals.
    Convention,
    Comment,
    Name,
}

impl Confidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

impl Evidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Declaration => "declaration",
            Self::Standard => "standard",
            Self::Code => "code",
            Self::Convention => "convention",
            Self::Comment => "comment",
            Self::Name => "name",
        }
    }
}

impl Finding {
    /// Sorting by this puts errors first, and then the likeliest bugs. A finding's rank is its position.
    pub fn rank_key(&self) -> impl Ord + '_ {
        (Reverse(self.level), Reverse(self.margin), &self.place)
    }

    /// One about a declaration or a comment, at its rule's own level.
    pub fn without_statement(rule: Rule, place: Place, message: String) -> Self {
        Self {
            rule,
            level: rule.level(),
            confidence: if rule.level() == Level::Error { Confidence::High } else { Confidence::Low },
            margin: 0,
            evidence: Evidence::Declaration,
            conflict: String::new(),
            signs: Vec::new(),
            place,
            contract: String::new(),
            function: String::new(),
            variable: String::new(),
            statement: String::new(),
            message,
            operands: Vec::new(),
            related: Vec::new(),
            notes: Vec::new(),
            example: None,
            repair: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub place: Place,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Source(FileId, Span),
    /// A line of a file that is not Solidity, such as a type file.
    Line {
        file: String,
        line: u32,
        text: String,
    },
}
