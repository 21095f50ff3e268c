//! A body as the others see it, as of the end of the last step.

use glam::Vec2;

use super::body::{Body, NextChoice, Role};
use super::fast_math::FastMath;
use super::right_of_way::RightOfWay;

/// After this many seconds held up, a walker stops waiting its turn behind those that it outranks.
const PATIENCE: f32 = 2.5;

/// One that has had right of way for this many seconds, in vain, shrinks to nothing over one more.
const SQUEEZE: f32 = 1.25;
pub(super) const SQUEEZED: f32 = SQUEEZE + 1.0;

/// A body's [`Role`], in one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stance {
    Walking,
    /// It walks its route exactly, and everyone gives way to it.
    Exact,
    Idle,
    Tethered,
    Holding,
    #[default]
    Absent,
}

impl Stance {
    #[inline]
    pub fn is_walking(self) -> bool {
        matches!(self, Self::Walking | Self::Exact)
    }

    #[inline]
    pub fn makes_way(self) -> bool {
        matches!(self, Self::Idle | Self::Tethered)
    }
}

/// It fills one cache line, in four rows that can each be read at once.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Neighbour {
    pub position: Vec2,
    pub(super) velocity: Vec2,
    /// A unit vector to its aim, or zero.
    pub way: Vec2,
    pub(super) intent: Vec2,
    pub radius: f32,
    pub(super) weight: f32,
    pub layers: u32,
    pub(super) goal: u32,
    pub(super) right_of_way: RightOfWay,
    pub rank: u32,
    pub stance: Stance,
    pub next_choice: NextChoice,
    /// The share of its usual room that it keeps from others, in 255ths.
    pub(super) girth: u8,
    /// [`PATIENT`] and [`UNHINDERED`], if it is.
    pub(super) mood: u8,
}

/// It waits its turn behind those who go its way.
pub(super) const PATIENT: u8 = 1;

/// It goes about as fast as it wants to, so that one who is behind it need not queue.
pub(super) const UNHINDERED: u8 = 2;

impl Neighbour {
    pub fn of(body: &Body) -> Self {
        let stance = match body.role {
            Role::Walking(course) if course.is_exact => Stance::Exact,
            Role::Walking(_) => Stance::Walking,
            Role::Stepping(_) => Stance::Exact,
            Role::Idle | Role::Waiting(_) => Stance::Idle,
            Role::Tethered { .. } => Stance::Tethered,
            Role::Holding => Stance::Holding,
            Role::Absent => Stance::Absent,
        };
        let &Body { rank, radius, weight, goal, .. } = body;
        let layers = if stance == Stance::Absent { 0 } else { body.layers };
        let mut seen = Self { rank, radius, weight, goal, layers, stance, ..Self::default() };
        seen.show_choice(body);
        seen.show_move(body);
        if let Role::Stepping(point) = body.role {
            seen.way = body.offset_to(point).normalize_or_zero();
        }
        if seen.right_of_way.is_none() {
            seen.right_of_way = own_right_of_way(body);
        }
        if stance.is_walking() && layers == 0 && !body.has_limits() {
            seen.next_choice = NextChoice::Never;
        } else if !stance.is_walking() && !stance.makes_way() {
            seen.next_choice = NextChoice::Asleep;
        }
        seen
    }

    /// Takes up what steering changes.
    #[inline(always)]
    pub fn show_choice(&mut self, body: &Body) {
        let motion = &body.motion;
        (self.velocity, self.intent) = (motion.velocity, motion.intent);
        (self.right_of_way, self.next_choice) = (motion.right_of_way, motion.next_choice);
        (self.girth, self.mood) =
            (u8::MAX, PATIENT | (UNHINDERED * u8::from(motion.is_unhindered)));
        if (motion.thwarted > SQUEEZE) | (motion.held_up >= PATIENCE) | motion.leaving.has_begun() {
            let girth = (SQUEEZED - motion.thwarted).only_if(!motion.leaving.is_under_way());
            self.girth = (girth * 255.0) as u8;
            self.mood = PATIENT * u8::from(motion.held_up * tempo(body) < PATIENCE);
        }
    }

    /// Takes up what a move changes, and returns how far the body is from its aim.
    #[inline(always)]
    pub fn show_move(&mut self, body: &Body) -> f32 {
        (self.position, self.velocity) = (body.position.as_vec2(), body.motion.velocity);
        let Role::Walking(course) = body.role else { return 0.0 };
        let to_aim = body.offset_to(course.aim);
        let distance = to_aim.length();
        self.way = to_aim / distance.at_least(f32::MIN_POSITIVE);
        distance
    }

    /// Its last row.
    #[inline(always)]
    pub(super) fn order_and_bytes(&self) -> [u32; 4] {
        let bytes = [self.stance as u8, self.next_choice as u8, self.girth, self.mood];
        let order = self.right_of_way.0;
        [order as u32, (order >> 32) as u32, self.rank, u32::from_le_bytes(bytes)]
    }

    pub fn has_arrived_at(&self, goal: u32) -> bool {
        self.goal == goal && !self.stance.is_walking()
    }

    #[inline]
    pub fn is_awake(&self) -> bool {
        self.next_choice.is_awake()
    }

    /// Has a sleeper look round on the next step.
    #[inline]
    pub fn nudge(&mut self) {
        if !self.is_awake() && self.stance.makes_way() {
            self.next_choice = NextChoice::Nudged;
        }
    }
}

/// How fast time passes for a body. A big, slow one has longer to wait for anything to change.
#[inline]
pub(super) fn tempo(body: &Body) -> f32 {
    const USUAL_RADII_PER_SECOND: f32 = 13.0;
    (body.speed / (USUAL_RADII_PER_SECOND * body.radius.at_least(0.1))).at_most(1.0).at_least(0.25)
}

/// A body's right of way before it takes on anybody's.
#[inline]
pub(super) fn own_right_of_way(body: &Body) -> RightOfWay {
    match body.role {
        Role::Walking(course) if course.is_exact => RightOfWay::ABSOLUTE,
        Role::Stepping(_) => RightOfWay::ABSOLUTE,
        Role::Walking(_) => {
            RightOfWay::of_walker(body.weight, body.has_passage, body.rank, body.goal)
        }
        _ => RightOfWay::default(),
    }
}
