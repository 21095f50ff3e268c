//! What comes of a round.

use glam::IVec2;

use crate::crowd::AgentId;

/// Something that an agent must think over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    /// It is on its new cell, or the map does not allow its next step.
    Standing,
    /// It has taken the far end of the link that leads to this waypoint.
    Crossed(usize),
    /// Others have its goal, and it is as near as it need get.
    CrowdedOut,
    /// One who will not move has come to be in its way.
    Blocked,
    /// Its watchdog has something to say.
    Overdue,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Moved {
    pub agent: AgentId,
    pub cells: [IVec2; 2],
}
