//! Where each agent is in the world, and how it got there.

use glam::Vec2;
use slotmap::SecondaryMap;

use super::id::AgentId;

/// What an agent did in one tick, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// Where it ended.
    pub position: Vec2,
    /// How far it walked or was pushed, for each second. This leaves out the jump of a link.
    pub velocity: Vec2,
    /// The way that it faces, or zero if it was only pushed. Its length means nothing.
    pub heading: Vec2,
}

#[derive(Clone, Copy, Debug)]
struct Pose {
    latest: Move,
    /// The ticks of that move, and of its last jump.
    moved: u32,
    jumped: u32,
}

/// These lie in the order of the ids, so that a game can read them off quickly.
#[derive(Debug, Default)]
pub(crate) struct Poses {
    poses: SecondaryMap<AgentId, Pose>,
    /// The tick that is under way, or is next.
    tick: u32,
    /// The last tick in which anyone moved.
    moved: Option<u32>,
}

impl Poses {
    pub fn end_tick(&mut self) {
        self.tick = self.tick.wrapping_add(1);
    }

    pub fn has_anyone_moved(&self) -> bool {
        self.moved == Some(self.tick.wrapping_sub(1))
    }

    pub fn position(&self, id: AgentId) -> Option<Vec2> {
        Some(self.poses.get(id)?.latest.position)
    }

    /// An agent's move in the tick that last ended, and whether it took a link.
    #[inline]
    pub fn last_move(&self, id: AgentId) -> Option<(Move, bool)> {
        let (pose, last) = (self.poses.get(id)?, self.tick.wrapping_sub(1));
        (pose.moved == last).then_some((pose.latest, pose.jumped == last))
    }

    /// Puts an agent somewhere without a move of its own.
    pub fn put(&mut self, id: AgentId, position: Vec2) {
        let never = self.tick.wrapping_sub(2);
        let latest = Move { position, ..Move::default() };
        self.poses.insert(id, Pose { latest, moved: never, jumped: never });
    }

    pub fn remove(&mut self, id: AgentId) {
        self.poses.remove(id);
    }

    /// Adds a part of this tick's move.
    #[inline]
    pub fn add(&mut self, id: AgentId, mut part: Move) {
        let Some(pose) = self.poses.get_mut(id) else { return };
        if pose.moved == self.tick {
            part.velocity += pose.latest.velocity;
            part.heading =
                if part.heading == Vec2::ZERO { pose.latest.heading } else { part.heading };
        }
        (pose.latest, pose.moved, self.moved) = (part, self.tick, Some(self.tick));
    }

    pub fn jump(&mut self, id: AgentId, position: Vec2) {
        self.add(id, Move { position, ..Move::default() });
        self.poses.get_mut(id).into_iter().for_each(|pose| pose.jumped = self.tick);
    }
}
