//! Everyone who is heading for one mouth of a passage, and how far each has got.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;
use slotmap::new_key_type;

use super::gap::Gap;
use super::passage::{Passage, PassageId};
use super::survey::waiting_distance;
use crate::crowd::{AgentId, Mover};

/// An agent has entered a passage within this many tiles of its first gap's edge.
const THRESHOLD: f32 = 0.1;

/// One that has got this much nearer its goal than the mouth is has gone in, or round.
const PAST: f32 = 1.5;

/// An agent matters to a queue from this many tiles beyond its end.
const APPROACH: f32 = 2.0;

new_key_type! {
    pub(super) struct QueueId;
}

/// Where a queue is and which way it faces, and the layers of its agents.
pub(super) type Mouth = ([i32; 4], u32);

#[derive(Debug)]
pub(super) struct Queue {
    pub mouth: Mouth,
    pub gap: Gap,
    /// Those who are near it, and those who are too far off to matter yet.
    pub claims: Vec<Claim>,
    pub bookings: Vec<Claim>,
    /// None of the latter can be near until this time.
    pub wake_at: f64,
    /// How far from the mouth the last who waits is.
    pub length: f32,
    /// When the last of it was let in, and the same for its last turn that is over.
    pub granted_at: [f64; 2],
    /// When it was last made to let the other side go, though it had not finished.
    pub yielded_at: f64,
    /// When some may next look for another way, and how long it is between such times.
    pub rethink: (f64, f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub(super) enum Turn {
    /// It is too far off to matter yet.
    Far,
    /// It may walk up to the queue, but no further.
    Near,
    Granted,
    Inside,
    /// It has met one who cannot go back, and does so itself.
    BackingOut,
    /// It is through, and clear of those who wait at the far end.
    Done,
}

/// One agent's use of one passage.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub agent: AgentId,
    pub rank: u32,
    pub passage: PassageId,
    pub turn: Turn,
    /// The length of the agent's path that is left at the first gap, and at the last.
    pub left: [f32; 2],
    /// How far it had to go to the mouth when it was last seen. Inside, this is negative.
    pub distance: f32,
    pub seen_at: f64,
    pub position: Vec2,
    pub radius: f32,
    /// How far from the middle of the mouth it waits, if it is first.
    pub line: f32,
    /// Its speed on ordinary ground, and on the fastest that there is.
    pub speed: [f32; 2],
    /// How much further it would go if it were told to stop now.
    pub stopping: f32,
    pub stands: bool,
    /// Whether it has had its turn at every passage before this one.
    pub is_next: bool,
    /// When it first had to wait.
    pub since: Option<f64>,
    /// When it last looked for another way, and how many seconds it lets pass before it looks again.
    pub rethought: (f64, f64),
}

impl Queue {
    pub fn list_mut(&mut self, is_booked: bool) -> &mut Vec<Claim> {
        if is_booked { &mut self.bookings } else { &mut self.claims }
    }

    pub fn len(&self) -> usize {
        self.claims.len() + self.bookings.len()
    }

    /// The claim that has a number among [`everyone`](Self::everyone).
    pub fn claim(&self, number: usize) -> &Claim {
        self.claims.get(number).unwrap_or_else(|| &self.bookings[number - self.claims.len()])
    }

    pub fn claim_mut(&mut self, number: usize) -> &mut Claim {
        let near = self.claims.len();
        self.claims.get_mut(number).unwrap_or_else(|| &mut self.bookings[number - near])
    }

    pub fn everyone(&self) -> impl Iterator<Item = &Claim> + Clone {
        self.claims.iter().chain(&self.bookings)
    }
}

/// When queues are due to wake. An entry may be out of date, since none is taken out early.
#[derive(Debug, Default)]
pub(super) struct Alarms(BinaryHeap<Reverse<(u64, QueueId)>>);

impl Alarms {
    /// Has a queue wake at some time, unless it will sooner.
    pub fn bring_forward(&mut self, id: QueueId, queue: &mut Queue, time: f64) {
        if time < queue.wake_at {
            queue.wake_at = time;
            // The bits of positive floats sort as the floats do.
            self.0.push(Reverse((time.max(0.0).abs().to_bits(), id)));
        }
    }

    /// The queues whose alarms have gone off, each once.
    pub fn take_due(&mut self, now: f64) -> Vec<QueueId> {
        let mut due = Vec::new();
        while let Some(&Reverse((time, id))) = self.0.peek()
            && f64::from_bits(time) <= now
        {
            self.0.pop();
            due.push(id);
        }
        due.sort_unstable();
        due.dedup();
        due
    }
}

impl Claim {
    /// Takes up where its agent is, with `left` of its path to go.
    pub fn see(&mut self, mover: &Mover, left: f32, gap: &Gap, (now, seconds): (f64, f32)) {
        let (along, stride) = (left - self.left[0], self.speed[1] * seconds);
        (self.position, self.seen_at) = (mover.position(), now);
        self.stopping = stride + mover.body.braking_distance();
        self.stands = mover.awaits_turn();
        let direct = self.position.distance(gap.centre);
        self.turn = match self.turn {
            Turn::Granted if direct < gap.width / 2.0 + THRESHOLD + stride => Turn::Inside,
            Turn::Far | Turn::Near | Turn::Granted if along < -PAST && self.since.is_none() => {
                Turn::Inside
            }
            Turn::Granted if along < -PAST => Turn::Inside,
            Turn::Inside if left < self.left[1] - waiting_distance(self.radius) => Turn::Done,
            turn => turn,
        };
        // One that has been pushed aside may have no more left to walk, and yet be far from the mouth.
        self.distance = if self.turn >= Turn::Inside { along } else { along.max(direct) };
    }

    /// How far along its passage it is. A path cuts corners, and so is shorter than the passage.
    pub fn progress(&self, passage: &Passage) -> f32 {
        let own = (self.left[0] - self.left[1]).max(f32::MIN_POSITIVE);
        (passage.length() - own) * (-self.distance / own).clamp(0.0, 1.0) - self.distance
    }

    /// Whether it is where the first of a queue waits, or must brake now to stop there.
    pub fn is_first(&self) -> bool {
        self.is_next
            && self.distance
                <= self.line + self.stopping + if self.stands { self.radius } else { 0.0 }
    }

    /// The soonest that it can matter to a queue of some length.
    pub fn near_at(&self, length: f32) -> f64 {
        let reach = length.max(self.line) + APPROACH + self.stopping;
        self.seen_at + f64::from((self.distance - reach) / self.speed[1])
    }

    /// When it would reach the mouth, if nobody were in its way.
    pub fn due_at(&self) -> f64 {
        self.seen_at + f64::from(self.distance.max(0.0) / self.speed[0])
    }
}
