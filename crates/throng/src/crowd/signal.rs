//! What traffic has told a mover to do.

use glam::Vec2;

/// The default is to do as its own state says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Signal {
    pub pace: Pace,
    /// Where one that stands should step to.
    pub aim: Option<Vec2>,
    /// Whether it is in a narrow passage, or just through one, and so has right of way.
    pub has_passage: bool,
    /// The mouth of the passage that it queues for, and whether that queue has stopped moving.
    pub queues_at: Option<Vec2>,
    pub is_stuck: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pace {
    #[default]
    Free,
    /// It is to stand, as soon as its acceleration allows.
    Braking,
    Standing,
}
