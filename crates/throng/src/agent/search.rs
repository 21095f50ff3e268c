//! Where an order stands with the planner. Searching runs beside walking.

/// One that is held up looks at the cause this often, in seconds.
pub(super) const RECHECK: f64 = 0.5;

/// Why a route is wanted. Of two reasons, the later here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Why {
    /// There may be a better route than the one that it has.
    Shortcut,
    /// Its route has become dearer, so what that used to cost is no guide.
    Dearer,
    Needed,
    /// It is the first for a stop, which may share a group's search or have come with a route.
    New,
}

impl Why {
    /// Whether it can do without, so that the search can wait for spare time.
    pub fn is_spare(self) -> bool {
        self < Self::Needed
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Search {
    None,
    /// It is to be asked for, at or after this simulated time.
    Due {
        why: Why,
        at: f64,
    },
    /// The planner has it.
    Pending {
        why: Why,
    },
}

impl Search {
    pub const fn now(why: Why) -> Self {
        Self::Due { why, at: 0.0 }
    }

    /// Asks for a route, unless one that will do is on its way.
    pub fn ask(&mut self, why: Why, at: f64) {
        *self = match *self {
            Self::None => Self::Due { why, at },
            Self::Due { why: old, at: then } => Self::Due { why: why.max(old), at: at.min(then) },
            Self::Pending { why: old } if old.is_spare() && !why.is_spare() => {
                Self::Due { why, at }
            }
            Self::Pending { why: old } => Self::Pending { why: why.max(old) },
        };
    }

    pub fn why(self) -> Option<Why> {
        match self {
            Self::None => None,
            Self::Due { why, .. } | Self::Pending { why } => Some(why),
        }
    }

    pub fn is_urgent(self) -> bool {
        self.why().is_some_and(|why| !why.is_spare())
    }

    /// Whether the planner has it, or will as soon as it can.
    pub fn is_under_way(self, now: f64) -> bool {
        matches!(self, Self::Pending { .. }) || self.due_by(now).is_some()
    }

    pub fn due_by(self, now: f64) -> Option<Why> {
        self.why().filter(|_| matches!(self, Self::Due { at, .. } if at <= now))
    }
}
