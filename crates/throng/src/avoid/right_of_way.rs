//! Right of way, packed so that one comparison says who goes first.

/// How many agents in a row it can pass through. This also ends one that goes round a ring.
const REACH: u64 = 10;

/// From the top: 17 bits of weight, one for having a passage, 28 of seniority, 14 that tell the
/// walker's goal from most others, and 4 for how much further it can be passed on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RightOfWay(pub u64);

impl RightOfWay {
    /// Goes before any walker's.
    pub const ABSOLUTE: Self = Self(u64::MAX << 18 | REACH);

    #[inline]
    pub fn of_walker(weight: f32, has_passage: bool, rank: u32, goal: u32) -> Self {
        // The bits of positive floats sort as the floats do.
        let standing = u64::from(weight.to_bits() >> 14) << 1 | u64::from(has_passage);
        Self(standing << 46 | u64::from(!rank << 4) << 14 | tag(goal) << 4 | REACH)
    }

    #[inline]
    pub fn is_none(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn is_for_goal(self, goal: u32) -> bool {
        goal != 0 && self.0 >> 4 & 0x3fff == tag(goal)
    }

    /// Takes on another's, if that is the stronger and can still be passed on.
    #[inline]
    pub fn inherit(&mut self, other: Self) {
        if other.0 & 15 > 0 {
            self.0 = self.0.max(other.0 - 1);
        }
    }
}

#[inline]
fn tag(goal: u32) -> u64 {
    u64::from((goal ^ goal >> 18) & 0x3fff)
}
