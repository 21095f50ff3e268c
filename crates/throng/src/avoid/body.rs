//! An agent as avoidance sees it. Everything is in tiles and seconds.

use glam::{DVec2, Vec2};

use super::heap::Leaving;
use super::right_of_way::RightOfWay;
use super::skirting::Side;
use crate::nav::WallProbe;

#[derive(Debug, Default)]
pub(crate) struct Body {
    /// Finer than the game's copy, so that rounding neither adds up nor swallows a slow step.
    pub position: DVec2,
    pub role: Role,
    pub motion: Motion,
    /// Settles every tie. The lower goes first.
    pub rank: u32,
    pub radius: f32,
    /// Its top speed on ordinary ground.
    pub speed: f32,
    pub weight: f32,
    pub layers: u32,
    pub acceleration: f32,
    pub turn_rate: f32,
    /// Names its goal, or is zero. One that stands does not go back when pushed by those who share it.
    pub goal: u32,
    /// The number of its way of seeing walls. One that has none cannot slide along them.
    pub class: Option<u8>,
    /// How far it is known to be able to go, any way, and meet no wall.
    pub room: f32,
    /// Whether it goes before walkers of its weight, and whether it is to stop on its way.
    pub has_passage: bool,
    pub is_braking: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Role {
    /// It neither moves nor is in anybody's way.
    #[default]
    Absent,
    Walking(Course),
    /// It holds a tile, and is at this point by the end of the step, whoever is in the way.
    Stepping(Vec2),
    /// It makes way, and then goes back.
    Idle,
    /// It makes way, and steps to a point if it is given one. It waits for its turn, or for others to pass.
    Waiting(Option<Vec2>),
    /// Like an idle one, but it is never pushed further than `range` from the nearest point of its target.
    Tethered {
        anchor: Vec2,
        range: f32,
    },
    /// It does not move for anyone.
    Holding,
}

/// Where a walker is heading.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    pub aim: Vec2,
    /// Where the leg of its route that leads there begins.
    pub from: Vec2,
    /// The cosine of the turn at the aim, or zero if it must stop there.
    pub onward: f32,
    /// The length of its path beyond the aim.
    pub rest: f32,
    /// Whether it stays at the aim.
    pub is_last: bool,
    /// Whether it must keep to its line: from tile to tile, or out of a wall.
    pub is_exact: bool,
}

impl Course {
    /// The same length of path, but with no braking, and by way of another aim.
    pub fn run_on_to(self, aim: Vec2, position: Vec2) -> Self {
        let rest = self.rest + position.distance(self.aim) - position.distance(aim);
        Self { aim, from: position, onward: 1.0, rest, is_last: false, ..self }
    }

    /// Straight to a point, whoever is in the way.
    pub fn exactly_to(aim: Vec2) -> Self {
        Self { aim, from: aim, onward: 0.0, rest: 0.0, is_last: true, is_exact: true }
    }
}

/// What a body remembers from step to step. The default is awake, and at home wherever it is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    pub velocity: Vec2,
    /// The velocity that it would have had if nobody had stood in the way.
    pub(super) intent: Vec2,
    /// The way and the speed that it chose, before any push. Only limits need the speed.
    pub heading: Vec2,
    pub pace: f32,
    /// Its sidestep to the left, for each tile forward.
    pub(super) veer: f32,
    pub(super) wanted_veer: f32,
    pub(super) side: Side,
    pub(super) leaving: Leaving,
    /// The tiles that it can go before it looks ahead again, and whether nobody was near last time.
    pub(super) until_look: f32,
    pub(super) is_alone: bool,
    pub(super) right_of_way: RightOfWay,
    /// The way back to where it stood before it was pushed.
    pub(super) to_home: Vec2,
    /// Tiles gained since others last let it get anywhere, and the seconds since then.
    pub(super) headway: f32,
    pub held_up: f32,
    /// Seconds for which it has had right of way, and still could not move.
    pub(super) thwarted: f32,
    pub contacts: Contacts,
    /// Whether its velocity is not just that of following its route.
    pub is_deflected: bool,
    /// Whether it goes about as fast as it wants to.
    pub(super) is_unhindered: bool,
    pub next_choice: NextChoice,
}

/// When a body next chooses its velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NextChoice {
    #[default]
    NextStep,
    /// It keeps its velocity until its next turn.
    NextTurn,
    /// Nobody is near, so it has nothing to choose until it looks again, on the turn after that.
    NextLook,
    /// It saw nobody at all, so it chooses only if one of those looks finds somebody.
    OnSight,
    /// It avoids nobody and has no limits, so it just follows its route.
    Never,
    /// It sleeps, but somebody who is near may push it, so it looks round on the next step.
    Nudged,
    /// It stands still, and has nowhere to go back to.
    Asleep,
}

impl NextChoice {
    #[inline]
    pub fn is_awake(self) -> bool {
        self < Self::Nudged
    }
}

impl Motion {
    #[inline(always)]
    pub fn is_leaving_heap(&self) -> bool {
        self.leaving.is_under_way()
    }

    /// Stops it, and makes wherever it is its home.
    pub fn halt(&mut self) {
        *self = Self { heading: self.heading, ..Self::default() };
    }

    pub(super) fn fall_asleep(&mut self) {
        *self = Self { heading: self.heading, next_choice: NextChoice::Asleep, ..Self::default() };
    }

    /// Takes the velocity that walls and zones let it have, in place of the one that it chose.
    pub fn correct(&mut self, velocity: Vec2, seconds: f32) {
        if self.to_home != Vec2::ZERO {
            self.to_home += (self.velocity - velocity) * seconds;
        }
        self.velocity = velocity;
    }
}

/// The kinds of body that one is up against.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contacts {
    pub anyone: bool,
    /// One that is [`Role::Holding`], in its way.
    pub holder: bool,
    /// One that is [`Role::Tethered`], in its way.
    pub tethered: bool,
    /// One that stands at the same goal.
    pub arrived: bool,
    /// Not a body, but a wall or the like.
    pub(super) wall: bool,
}

impl Contacts {
    /// Whether there is one who will not just step out of the way.
    #[inline]
    pub fn are_lasting(self) -> bool {
        self.holder | self.tethered | self.arrived
    }
}

impl Body {
    #[inline]
    pub fn has_limits(&self) -> bool {
        (self.acceleration < f32::INFINITY) | (self.turn_rate < f32::INFINITY)
    }

    /// How far it would go before it could stand.
    pub fn braking_distance(&self) -> f32 {
        self.motion.pace * self.motion.pace / self.acceleration
    }

    #[inline(always)]
    pub fn probe<'a, 'b>(&self, by_class: &'a [WallProbe<'b>]) -> &'a WallProbe<'b> {
        &by_class[self.class.map_or(0, usize::from)]
    }

    /// True only if no move this long could bring it to a wall.
    #[inline(always)]
    pub fn has_room(&mut self, reach: f32, probe: &WallProbe) -> bool {
        if self.room <= reach {
            self.room = probe.room_at(self.position.as_vec2());
        }
        self.room > reach
    }

    #[inline]
    pub fn offset_to(&self, point: Vec2) -> Vec2 {
        (point.as_dvec2() - self.position).as_vec2()
    }
}
