//! What its neighbours mean for a body's move. They are taken four at a time.

use glam::{Vec2, vec2};
use wide::{CmpEq, CmpGt, CmpLt, f32x4};

use super::chooser::{Chooser, SLIP};
use super::fast_math::FastMath;
use super::half_planes::FourPlanes;
use super::heap::{ROOM, parting};
use super::lanes::{Four, Vec2x4, lanes_of, mask, sum};
use super::neighbour::{PATIENT, Stance, UNHINDERED};
use super::skirting::Edge;

/// Bodies give a little, but never come nearer than this share of their two radii.
const CORE: f32 = 0.85;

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

/// A walker skirts those who are within this many times the two radii, and walk at
/// under this share of its speed.
const SKIRTING: f32 = 1.25;
const SLOWER: f32 = 0.85;

const ZERO: f32x4 = f32x4::ZERO;
const ONE: f32x4 = f32x4::ONE;

impl Chooser<'_> {
    /// Adds how far to the left it should step, for each tile forward, to miss each of these.
    #[inline(always)]
    pub fn sidestep(&mut self, it: &Four) {
        let (me, way) = (self.seen, Vec2x4::splat(self.seen.way));
        // Two who meet head-on close in by this much on the turn that it may skip.
        let near = it.radius + (self.close + 2.0 * self.speed * self.period.seconds);
        self.has_company |= (it.is_minded & it.offset.dot(it.offset).cmp_lt(near * near)).any();
        // One who stands is taken to be still. Else it would push along one who cannot step aside.
        let velocity =
            Vec2x4 { x: !it.is_standing() & it.velocity.x, y: !it.is_standing() & it.velocity.y };
        let (ahead, closing) = (it.offset.dot(way), Vec2x4::splat(self.wish).minus(velocity));
        let (room, approach) = (BERTH * (it.radius + me.radius), it.offset.dot(closing));
        let (miss, rate_squared) = (closing.perp_dot(it.offset), closing.dot(closing));
        let has_arrived = it.is_standing() & it.shares_goal & !it.is(Stance::Tethered);
        let is_in_way = it.is_minded
            & !has_arrived
            & ahead.cmp_gt(0.0)
            & ahead.cmp_lt(self.horizon)
            & approach.cmp_gt(1e-6)
            & (miss * miss).cmp_lt(room * room * rate_squared);

        let (per_rate, alike) = (ONE / rate_squared.sqrt(), way.dot(it.way));
        // How far to the left it will pass.
        let miss = miss * per_rate;
        let side =
            (miss + KEEP_RIGHT * room * (-alike).fast_max(ZERO)).cmp_lt(0.0).blend(-ONE, ONE);
        let for_walker = it.weight / (it.weight + me.weight)
            * alike.cmp_gt(0.5).blend(FOR_COMPANION.into(), ONE);
        let for_others =
            (it.is(Stance::Holding) | it.is(Stance::Exact)).blend(ONE, FOR_BYSTANDER.into());
        let share = it.is(Stance::Walking).blend(for_walker, for_others);
        let aside = -side * closing.dot(way) * share * (room - side * miss);
        let distance = (approach * per_rate).fast_max(room);
        self.veer += sum(is_in_way & (aside * EAGERNESS / (distance * self.speed)));
    }

    /// Those that may bound its move.
    #[inline(always)]
    pub fn close_among(&self, it: &Four) -> f32x4 {
        let near = it.radius + self.close;
        it.is_minded & it.offset.dot(it.offset).cmp_lt(near * near)
    }

    /// Keeps clear of those that are close.
    #[inline(always)]
    pub fn meet(&mut self, it: &Four, is_close: f32x4) -> FourPlanes {
        let (me, distance) = (self.seen, it.offset.dot(it.offset).sqrt());
        let mut towards = it.offset * (ONE / distance.fast_max(1e-4.into()));
        for lane in lanes_of(is_close & distance.cmp_lt(1e-4)) {
            [towards.x.as_array_mut()[lane], towards.y.as_array_mut()[lane]] =
                parting(me.rank, it.each[lane].rank).to_array();
        }
        let (radii, wished) = (it.radius + me.radius, towards.dot(Vec2x4::splat(self.wish)));
        let (is_holder, is_standing) = (it.is(Stance::Holding), it.is_standing());
        let shares_goal = it.shares_goal & mask(me.goal != 0);
        let is_touching = is_close & distance.cmp_lt(radii * (1.0 + TOUCHING));
        let is_in_way = is_touching & wished.cmp_gt(0.0);
        let pressure = &mut self.pressure;
        pressure.contacts.anyone |= is_touching.any();
        pressure.contacts.holder |= (is_in_way & is_holder).any();
        pressure.contacts.tethered |= (is_in_way & it.is(Stance::Tethered)).any();
        pressure.contacts.arrived |= (is_touching & is_standing & shares_goal).any();
        pressure.is_jostled |= (is_touching & it.is_awake()).any();

        let is_inside = is_close & distance.cmp_lt(ROOM * radii);
        if is_inside.any() {
            pressure.heaped += (is_inside & distance.cmp_lt(0.5 * radii)).move_mask().count_ones();
            pressure.has_no_room |=
                (is_inside & (it.girth().cmp_gt(0.0) | it.is_senior_to(me))).any();
        }

        // Nobody squeezes in among those who have arrived, since they would have to stay so.
        let is_at_goal = shares_goal & (is_standing | mask(!me.stance.is_walking()));
        let girth = it.girth().fast_min(f32::from(me.girth).into()) * (1.0 / 255.0);
        let room = (is_at_goal | is_holder).blend(radii, radii * girth);
        let is_solid = is_close & !room.cmp_eq(0.0);
        let are_both_idle = it.has_no_right_of_way() & mask(me.right_of_way.is_none());
        // One who is only going home pushes nobody.
        let is_firm = is_holder | are_both_idle & mask(self.wish != Vec2::ZERO);
        let core = is_firm.blend(room, CORE * room);
        let least = (is_holder | are_both_idle).blend(SNUG.into(), CORE.into()) * room;
        let push = towards * (is_solid & ((distance - least).fast_min(ZERO) * self.haste));
        pressure.is_crushed |= (is_solid & !is_holder & distance.cmp_lt(0.9 * core)).any();

        let haste = (1.75 * self.haste).at_most(self.period.per_second / 2.0);
        let receding = it.velocity.dot(towards);
        let hard = (distance - core) * is_holder.blend(self.haste.into(), haste.into())
            + CORE_TRUST * receding.fast_max(ZERO);
        let hard = hard.fast_max(is_at_goal & !is_holder & f32x4::from(-SLIP * self.speed));

        // It defers to one that is ahead of it in a queue, or has right of way.
        let (mine, theirs) = (towards.dot(Vec2x4::splat(me.way)), towards.dot(it.way));
        let (is_rival, is_outranked) = (is_solid & !is_holder & !are_both_idle, it.outranks(me));
        let is_queueing =
            mine.fast_min(theirs).cmp_gt(AHEAD) & (mask(me.mood & PATIENT != 0) | is_outranked);
        let is_followed =
            mine.fast_max(theirs).cmp_lt(-AHEAD) & it.has_mood(PATIENT) & !it.is(Stance::Exact);
        let is_slower = is_queueing
            & it.has_mood(UNHINDERED)
            & it.velocity.dot(it.velocity).cmp_lt(SLOWER * SLOWER * self.speed * self.speed);
        pressure.is_in_crush |= (is_touching & !is_standing & !is_slower).any();
        let is_skirted = is_close & is_slower & distance.cmp_lt(SKIRTING * radii);
        for lane in lanes_of(is_skirted & mask(me.stance == Stance::Walking)) {
            let gap = (distance - radii).as_array_ref()[lane];
            let velocity = it.velocity.lane(lane);
            self.edges.add(me.way, Edge { towards: towards.lane(lane), velocity, gap });
        }
        let defers = is_rival & !is_followed & (is_queueing | is_outranked);
        let coming = receding.fast_min(it.intent.dot(towards));
        let soft = (distance - room) * self.haste + coming.fast_min(FOLLOWING_TRUST * coming);
        let is_held_up =
            defers & (soft.cmp_lt(wished) | is_touching & mask(me.stance.is_walking()));
        pressure.is_yielding |= is_held_up.any();
        // The head of a queue speaks for everyone in it, and one who is pushed for the pusher.
        for lane in lanes_of(is_rival & is_followed & is_touching | is_held_up & !is_queueing) {
            pressure.right_of_way.inherit(it.each[lane].right_of_way);
        }

        // Backing straight off would never clear the way.
        let urgency = defers & !is_queueing & (-soft.fast_max(coming)).fast_max(ZERO);
        let side = it.intent.perp_dot(towards).cmp_gt(0.0).blend((-ASIDE).into(), ASIDE.into());
        let aside =
            it.intent * (side * urgency / it.intent.dot(it.intent).sqrt().fast_max(1e-12.into()));
        pressure.push += vec2(sum(push.x - aside.y), sum(push.y + aside.x));
        FourPlanes { towards, bounds: [(defers, soft), (is_solid, hard)] }
    }
}
