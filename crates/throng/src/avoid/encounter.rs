//! What one neighbour means for a body's move.

use glam::{Vec2, vec2};

use super::body::Contacts;
use super::fast_math::FastMath;
use super::half_planes::HalfPlanes;
use super::neighbour::{Neighbour, Stance};
use super::right_of_way::RightOfWay;
use super::turns::Period;

/// Bodies give a little, but never come nearer than this share of their two radii.
const CORE: f32 = 0.85;

/// A move may cross a walker's core by this share of the speed, or a crush would lock solid.
pub(super) const SLIP: f32 = 0.06;

/// A gap this small, as a share of two radii, is a touch.
const TOUCHING: f32 = 0.08;

/// Those who stand put up with this much overlap, and so can come to rest.
const SNUG: f32 = 0.97;

/// A neighbour is ahead if the cosine of its bearing is above this.
const AHEAD: f32 = 0.15;

/// A sidestep aims to pass at this many times the two radii, and is this much sharper than it need be.
const BERTH: f32 = 1.25;
const EAGERNESS: f32 = 2.4;

/// Those who meet head-on keep right unless they are this share of a berth to the left. That is
/// what forms lanes.
const KEEP_RIGHT: f32 = 0.35;

/// How much of a sidestep is taken for one who goes the same way, and for one who will make way.
const FOR_COMPANION: f32 = 0.2;
const FOR_BYSTANDER: f32 = 0.45;

/// How far a neighbour is trusted to go on moving away: by one who follows it, and at the very core.
const FOLLOWING_TRUST: f32 = 0.9;
const CORE_TRUST: f32 = 0.45;

/// One who is pushed back also moves aside, at this share of the speed.
const ASIDE: f32 = 0.65;

/// A body, with what is worked out once for all its neighbours.
pub(super) struct Own<'a> {
    pub seen: &'a Neighbour,
    /// The velocity that it wants, and the most that it can have here.
    pub wish: Vec2,
    pub speed: f32,
    /// How far ahead it cares about.
    pub horizon: f32,
    /// The gap that it slows for, and so the share of any gap that it may close in a second.
    pub cushion: f32,
    pub haste: f32,
    pub period: Period,
}

impl Own<'_> {
    /// How far to the left a walker should step, for each tile forward, to miss a neighbour.
    #[inline(always)]
    pub fn sidestep(&self, other: &Other) -> f32 {
        let (me, it) = (self.seen, other.seen);
        let (ahead, closing) = (other.offset.dot(me.way), self.wish - it.velocity);
        let (room, approach) = (BERTH * (me.radius + it.radius), other.offset.dot(closing));
        let (miss, rate_squared) = (closing.perp_dot(other.offset), closing.length_squared());
        // No branches: which test fails is anybody's guess.
        if !((ahead > 0.0)
            & (ahead < self.horizon)
            & (approach > 1e-6)
            & (miss * miss < room * room * rate_squared))
        {
            return 0.0;
        }
        let is_standing = !it.stance.is_walking();
        if is_standing && it.goal == me.goal && !it.stance.is_tethered() {
            return 0.0;
        }
        let per_rate = rate_squared.sqrt().recip();
        // How far to the left it will pass.
        let miss = miss * per_rate;
        let bias = KEEP_RIGHT * room * (-me.way.dot(it.way)).at_least(0.0);
        let side = if miss + bias >= 0.0 { 1.0 } else { -1.0 };
        let needed = room - side * miss;
        let share = match it.stance {
            Stance::Walking => {
                it.weight / (me.weight + it.weight)
                    * if me.way.dot(it.way) > 0.5 { FOR_COMPANION } else { 1.0 }
            }
            Stance::Holding | Stance::Exact => 1.0,
            _ => FOR_BYSTANDER,
        };
        let seconds = (approach * per_rate).at_least(room) * per_rate;
        let aside = -side * closing.dot(me.way) * per_rate;
        EAGERNESS * aside * share * needed / (seconds * self.speed)
    }
}

pub(super) struct Other<'a> {
    pub seen: &'a Neighbour,
    pub offset: Vec2,
}

/// The sum of a body's encounters.
#[derive(Clone, Debug, Default)]
pub(super) struct Pressure {
    /// From those that it gives way to.
    pub soft: HalfPlanes,
    /// From everybody. With the slip, these never forbid standing still.
    pub hard: HalfPlanes,
    pub push: Vec2,
    pub right_of_way: RightOfWay,
    pub contacts: Contacts,
    /// Whether it is held up by somebody that it must let go first.
    pub is_yielding: bool,
    /// Whether it touches anybody who is awake.
    pub is_jostled: bool,
    /// Whether it is well inside anybody's core.
    pub is_crushed: bool,
}

impl Pressure {
    #[inline(always)]
    pub fn reset(&mut self, right_of_way: RightOfWay) {
        self.soft.clear();
        self.hard.clear();
        (self.push, self.right_of_way, self.is_crushed) = (Vec2::ZERO, right_of_way, false);
        (self.contacts, self.is_yielding, self.is_jostled) = (Contacts::default(), false, false);
    }

    #[inline(always)]
    pub fn allows(&self, velocity: Vec2) -> bool {
        !((self.push != Vec2::ZERO)
            | self.soft.are_crossed_by(velocity)
            | self.hard.are_crossed_by(velocity))
    }

    /// Keeps clear of a neighbour that is near.
    #[inline(always)]
    pub fn meet(&mut self, own: &Own, other: &Other, distance: f32) {
        let (me, it) = (own.seen, other.seen);
        let towards = if distance > 1e-4 {
            other.offset * distance.recip()
        } else {
            parting(me.rank, it.rank)
        };
        let radii = me.radius + it.radius;
        let is_touching = distance < (1.0 + TOUCHING) * radii;
        let is_in_way = is_touching & (own.wish.dot(towards) > 0.0);
        self.contacts.anyone |= is_touching;

        if it.stance == Stance::Holding {
            let gap = distance - radii;
            self.hard.add(towards, gap.at_least(0.0) * own.haste);
            self.push += towards * ((distance - SNUG * radii).at_most(0.0) * own.haste);
            self.contacts.holder |= is_in_way;
            return;
        }
        let is_standing = !it.stance.is_walking();
        if is_standing {
            self.contacts.tethered |= is_in_way && it.stance.is_tethered();
            self.contacts.arrived |= is_touching && it.goal == me.goal && me.goal != 0;
        }

        // Nobody squeezes in among those who have arrived, since they would have to stay so.
        let is_at_goal =
            me.goal == it.goal && me.goal != 0 && (is_standing || !me.stance.is_walking());
        let room = if is_at_goal { radii } else { me.room_from(it) };
        self.is_jostled |= it.is_awake() & is_touching;
        if room == 0.0 {
            return;
        }
        let are_both_idle = me.right_of_way.is_none() && it.right_of_way.is_none();
        // One who is only going home pushes nobody.
        let core = if are_both_idle && own.wish != Vec2::ZERO { room } else { CORE * room };
        let receding = it.velocity.dot(towards);
        let closing = (distance - core) * (1.75 * own.haste).at_most(own.period.per_second / 2.0);
        let floor = if is_at_goal { -SLIP * own.speed } else { 0.0 };
        self.hard.add(towards, (closing + CORE_TRUST * receding.at_least(0.0)).at_least(floor));
        self.is_crushed |= distance < 0.9 * core;
        let least = if are_both_idle { SNUG } else { CORE } * room;
        self.push += towards * ((distance - least).at_most(0.0) * own.haste);
        if !are_both_idle {
            self.give_way(own, other, towards, distance - room, is_touching);
        }
    }

    /// Keeps out of a neighbour's way, if that one is ahead in the queue or has right of way.
    #[inline(always)]
    fn give_way(&mut self, own: &Own, other: &Other, towards: Vec2, gap: f32, is_touching: bool) {
        let (me, it) = (own.seen, other.seen);
        let (mine, theirs) = (me.way.dot(towards), it.way.dot(towards));
        let is_outranked = (it.right_of_way > me.right_of_way)
            | (it.right_of_way == me.right_of_way) & (it.rank < me.rank);
        let is_queueing = mine.at_most(theirs) > AHEAD && (me.is_patient || is_outranked);
        let is_followed =
            mine.at_least(theirs) < -AHEAD && it.is_patient && it.stance != Stance::Exact;
        if is_followed || !is_queueing && !is_outranked {
            // The head of a queue speaks for everyone in it.
            if is_followed && is_touching {
                self.right_of_way.inherit(it.right_of_way);
            }
            return;
        }
        let coming = it.velocity.dot(towards).at_most(it.intent.dot(towards));
        let most = gap * own.haste + coming.at_most(FOLLOWING_TRUST * coming);
        self.soft.add(towards, most);
        let is_held_up = most < own.wish.dot(towards) || is_touching && me.stance.is_walking();
        self.is_yielding |= is_held_up;
        if is_held_up && !is_queueing {
            self.right_of_way.inherit(it.right_of_way);
        }
        if most < 0.0 && !is_queueing {
            // Backing straight off would never clear the way.
            let aside = it.intent.perp().normalize_or_zero();
            let side = if aside.dot(towards) > 0.0 { -ASIDE } else { ASIDE };
            self.push += aside * (side * (-most).at_most(-coming).at_least(0.0));
        }
    }
}

/// The way from one body to another on the very same point. The other gets the opposite.
#[cold]
fn parting(own: u32, other: u32) -> Vec2 {
    // Multiples of these two fractions cover a square evenly.
    let spot = |rank: u32| {
        let [x, y] =
            [0xc13f_a9a9, 0x91e1_0da5].map(|step: u32| (rank.wrapping_mul(step) >> 8) as f32);
        vec2(x, y)
    };
    (spot(other) - spot(own)).normalize_or(Vec2::X)
}
