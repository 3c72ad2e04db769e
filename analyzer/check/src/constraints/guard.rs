//! Path conditions, as a tree of the tests passed on the way to each constraint.

use super::TermId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct GuardId(u32);

#[derive(Clone, Copy, Debug)]
pub struct Guard {
    pub parent: GuardId,
    pub condition: TermId,
    pub holds: bool,
    /// Whether the other outcome also runs on, rather than reverting.
    pub is_branch: bool,
    pub depth: u32,
    /// The strongest influence of any test on the path.
    pub influence: Influence,
}

/// How far a test may change what the values under it mean. Equations under less influence are
/// solved first, so that a special case never defines a type for the general one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Influence {
    #[default]
    None,
    /// An address differs from another.
    Exclusion,
    /// A flag, an enum or an address has a particular value.
    Selection,
    /// Some decimals may equal a particular number, so that rescaling can be left out.
    Digits,
}

pub struct Guards(Vec<Guard>);

impl Default for Guards {
    fn default() -> Self {
        let (parent, condition, influence) = Default::default();
        Self(vec![Guard { parent, condition, holds: false, is_branch: false, depth: 0, influence }])
    }
}

impl std::ops::Index<GuardId> for Guards {
    type Output = Guard;

    fn index(&self, id: GuardId) -> &Guard {
        &self.0[id.0 as usize]
    }
}

impl Guards {
    pub const ALWAYS: GuardId = GuardId(0);
    /// Only the nearest tests are consulted, which keeps a long function linear.
    const NEAREST: usize = 48;

    pub fn push(
        &mut self,
        parent: GuardId,
        test: (TermId, bool),
        is_branch: bool,
        influence: Influence,
    ) -> GuardId {
        let (depth, influence) = (self[parent].depth + 1, influence.max(self[parent].influence));
        self.0.push(Guard { parent, condition: test.0, holds: test.1, is_branch, depth, influence });
        GuardId(self.0.len() as u32 - 1)
    }

    /// The tests passed since `ancestor`, the latest first.
    pub fn since(&self, ancestor: GuardId, id: GuardId) -> impl Iterator<Item = &Guard> {
        let count = self[id].depth.saturating_sub(self[ancestor].depth);
        std::iter::successors(Some(&self[id]), |guard| Some(&self[guard.parent])).take(count as usize)
    }

    pub fn tests(&self, id: GuardId) -> impl Iterator<Item = &Guard> {
        self.since(Self::ALWAYS, id).take(Self::NEAREST)
    }
}
