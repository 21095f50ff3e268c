//! A body as its neighbours see it.

use glam::Vec2;

use super::claim::Claim;
use super::quick::Quick;
use super::{Body, Role};

/// After this many seconds without headway, a walker stops waiting its turn behind weaker claims.
const PATIENCE: f32 = 2.5;

/// One that has had right of way for this many seconds, in vain, shrinks to nothing over one more.
const SQUEEZE: f32 = 1.25;
pub(super) const SQUEEZED: f32 = SQUEEZE + 1.0;

/// Within this many radii of the corner that it has turned, a walker goes first. So those who are
/// in a door, or just through it, are let out before others go in.
const LEAVING: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stance {
    Walking,
    /// It walks its route exactly, and everyone gives way to it.
    OnRails,
    Idle,
    Posted,
    Asleep,
    AsleepAtPost,
    Holding,
    /// It is not valid.
    Absent,
}

impl Stance {
    #[inline]
    pub fn is_walking(self) -> bool {
        matches!(self, Self::Walking | Self::OnRails)
    }

    #[inline]
    pub fn is_asleep(self) -> bool {
        matches!(self, Self::Asleep | Self::AsleepAtPost)
    }

    #[inline]
    pub fn is_posted(self) -> bool {
        matches!(self, Self::Posted | Self::AsleepAtPost)
    }
}

/// It fills one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Peer {
    pub rank: u32,
    pub position: Vec2,
    pub velocity: Vec2,
    pub intent: Vec2,
    /// A unit vector to its aim, or zero.
    pub way: Vec2,
    pub claim: Claim,
    pub radius: f32,
    /// The share of its usual room that it keeps from others, in 255ths.
    girth: u8,
    pub weight: f32,
    pub layers: u32,
    pub party: u32,
    pub class: u8,
    pub stance: Stance,
    /// Whether it waits its turn behind those who go its way.
    pub is_patient: bool,
}

impl Peer {
    /// The distance that two keep between their centres.
    #[inline]
    pub fn room_from(&self, other: &Self) -> f32 {
        (self.radius + other.radius) * (f32::from(self.girth.min(other.girth)) * (1.0 / 255.0))
    }

    #[inline]
    pub fn of(body: &Body, class: Option<u8>) -> Self {
        let motion = &body.motion;
        let (stance, way) = match body.role {
            _ if class.is_none() => (Stance::Absent, Vec2::ZERO),
            Role::Walking(course) => (
                if course.is_exact { Stance::OnRails } else { Stance::Walking },
                (course.aim - body.position).normalize_or_zero(),
            ),
            Role::Holding => (Stance::Holding, Vec2::ZERO),
            Role::Idle if motion.is_asleep => (Stance::Asleep, Vec2::ZERO),
            Role::Idle => (Stance::Idle, Vec2::ZERO),
            Role::Posted { .. } if motion.is_asleep => (Stance::AsleepAtPost, Vec2::ZERO),
            Role::Posted { .. } => (Stance::Posted, Vec2::ZERO),
        };
        // Its claim is from its last step, which is a moment out of date if its role has changed.
        let claim = if motion.claim.is_none() { own_claim(body) } else { motion.claim };
        Self {
            rank: body.rank,
            position: body.position,
            class: class.unwrap_or(0),
            velocity: motion.velocity,
            intent: motion.intent,
            way,
            claim,
            radius: body.radius,
            weight: body.weight,
            girth: if motion.thwarted <= SQUEEZE {
                u8::MAX
            } else {
                ((SQUEEZED - motion.thwarted) * 255.0) as u8
            },
            layers: body.layers,
            party: body.party,
            stance,
            is_patient: motion.stalled < PATIENCE || motion.stalled * tempo(body) < PATIENCE,
        }
    }
}

/// How fast time passes for a body. A big, slow one has longer to wait for anything to change.
#[inline]
pub(super) fn tempo(body: &Body) -> f32 {
    const USUAL_RADII_PER_SECOND: f32 = 13.0;
    (body.speed / (USUAL_RADII_PER_SECOND * body.radius.at_least(0.1))).at_most(1.0).at_least(0.25)
}

/// A body's claim before it takes on anybody's.
#[inline]
pub(super) fn own_claim(body: &Body) -> Claim {
    match body.role {
        Role::Walking(course) if course.is_exact => Claim::ABSOLUTE,
        Role::Walking(course) => {
            let near = LEAVING * body.radius;
            let is_leaving = course.behind.distance_squared(body.position) < near * near;
            Claim::of_walker(body.weight, is_leaving, body.rank, body.party)
        }
        _ => Claim::default(),
    }
}
