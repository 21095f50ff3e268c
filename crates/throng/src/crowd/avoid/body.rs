//! What a crowd is told of each agent.

use glam::{Vec2, Vec4, vec4};

use super::claim::Claim;
use crate::crowd::Course;
use crate::map::Profile;
use crate::search::RouteRequest;

/// One agent of a [`Crowd`](super::Crowd). Everything is in tiles and seconds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Body {
    /// Settles every tie, so no two bodies should share one. The lower has right of way.
    pub rank: u32,
    /// Where it stands.
    pub position: Vec2,
    /// What it is doing.
    pub role: Role,
    /// Its radius, from 0 to [`RouteRequest::MAX_RADIUS`].
    pub radius: f32,
    /// Its top speed on ordinary ground.
    pub speed: f32,
    /// Of two walkers, the lighter gives way. It is above zero.
    pub weight: f32,
    /// Two bodies notice each other only if they have a bit of this in common.
    pub layers: u32,
    /// The most that it speeds up, brakes or swerves by itself. The default is infinite.
    pub acceleration: f32,
    /// The most radians that it turns in a second. The default is infinite.
    pub turn_rate: f32,
    /// Names its goal, or is zero. One that stands does not go back when its own party pushes it.
    pub party: u32,
    /// What it remembers from its last step.
    pub motion: Motion,
    /// How it sees walls.
    pub profile: Profile,
}

/// What a [`Body`] is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Role {
    /// It follows a route.
    Walking(Course),
    /// It makes way, and then goes back.
    Idle,
    /// The same, but is never pushed further than `range` from `anchor`.
    Posted {
        /// The nearest point of its target.
        anchor: Vec2,
        /// How far from that it may be.
        range: f32,
    },
    /// It does not move for anyone.
    Holding,
}

/// What a [`Body`] remembers from step to step. The default is awake, and at home wherever it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub(super) velocity: Vec2,
    /// The velocity that it would have had if nobody had stood in the way.
    pub(super) intent: Vec2,
    /// The way and the speed that it chose, before any push. Only limits need the speed.
    pub(super) heading: Vec2,
    pub(super) pace: f32,
    /// Its sidestep to the left, for each tile forward.
    pub(super) veer: f32,
    pub(super) wanted_veer: f32,
    /// The tiles that it can go before it looks ahead again, and whether it saw nobody last time.
    pub(super) until_look: f32,
    pub(super) is_alone: bool,
    pub(super) claim: Claim,
    /// The way back to where it stood before it was pushed.
    pub(super) to_home: Vec2,
    /// Tiles gained since it last got anywhere, and the seconds since then.
    pub(super) headway: f32,
    pub(super) stalled: f32,
    /// Seconds for which it has had right of way, and still could not move.
    pub(super) thwarted: f32,
    pub(super) touch: Touch,
    pub(super) is_asleep: bool,
    pub(super) is_deflected: bool,
    /// Whether its last choice may stand until its next turn, and whether that left its route.
    pub(super) can_coast: bool,
    pub(super) is_off_line: bool,
}

impl Motion {
    /// Whether anything in the last step kept it from just following its route, or from standing
    /// still. If not, a [`Follower`](crate::internal::Follower) makes the same move more exactly.
    #[inline]
    pub fn is_deflected(&self) -> bool {
        self.is_deflected
    }

    /// Whether it stands still and has nowhere to go back to. It need not be in a crowd until
    /// somebody [stirs](super::Stir) nearby.
    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.is_asleep
    }

    /// The way that it faces: where it is trying to go, whatever pushes it.
    #[inline]
    pub fn heading(&self) -> Vec2 {
        self.heading
    }

    /// Sets the way that it faces, from which a limit on turning starts.
    pub fn face(&mut self, heading: Vec2) {
        self.heading = heading.normalize_or_zero();
    }

    /// For how many seconds others have kept a walker from getting anywhere.
    #[inline]
    pub fn stalled(&self) -> f32 {
        self.stalled
    }

    /// Who it is up against.
    #[inline]
    pub fn touch(&self) -> Touch {
        self.touch
    }

    /// Brings it to a halt, and makes wherever it is its home.
    pub fn settle(&mut self) {
        *self = Self { heading: self.heading, ..Self::default() };
    }

    pub(super) fn fall_asleep(&mut self) {
        *self = Self { heading: self.heading, is_asleep: true, ..Self::default() };
    }
}

/// The kinds of body that one is up against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    /// Anybody at all.
    pub anyone: bool,
    /// One that is [`Role::Holding`], in its way.
    pub holder: bool,
    /// The same, and standing on the very point that it is heading for.
    pub holder_on_aim: bool,
    /// One that is [`Role::Posted`], in its way.
    pub posted: bool,
    /// One of its own party that stands.
    pub mate: bool,
}

impl Body {
    /// An idle body of the default radius, with a speed of 4, a weight of 1, and the first layer.
    #[inline]
    pub fn new(rank: u32, position: Vec2) -> Self {
        Self {
            rank,
            position,
            role: Role::Idle,
            radius: RouteRequest::DEFAULT_RADIUS,
            speed: 4.0,
            weight: 1.0,
            layers: 1,
            acceleration: f32::INFINITY,
            turn_rate: f32::INFINITY,
            party: 0,
            motion: Motion::default(),
            profile: Profile::default(),
        }
    }

    #[inline]
    pub(super) fn is_valid(&self, map: Vec2) -> bool {
        let (point, range) = match self.role {
            Role::Walking(course) => (course.aim, 0.0),
            Role::Posted { anchor, range } => (anchor, range),
            Role::Idle | Role::Holding => (Vec2::ZERO, 0.0),
        };
        // Every agent is tested on every step, so this goes four numbers at a time.
        const FAR: f32 = 1e6;
        let sizes =
            vec4(self.position.x, self.position.y, point.abs().element_sum() + range, self.radius);
        let rates = vec4(self.speed, self.weight, self.acceleration, self.turn_rate);
        let [least, most] = [f32::MIN_POSITIVE, f32::MAX];
        (sizes.cmpge(Vec4::ZERO)
            & sizes.cmple(vec4(map.x, map.y, FAR, RouteRequest::MAX_RADIUS))
            & rates.cmpge(vec4(0.0, least, least, least))
            & rates.cmple(vec4(most, most, f32::INFINITY, f32::INFINITY)))
        .all()
    }

    #[inline]
    pub(super) fn has_limits(&self) -> bool {
        self.acceleration < f32::INFINITY || self.turn_rate < f32::INFINITY
    }
}
