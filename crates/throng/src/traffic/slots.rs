//! Places round a point that others have come to first, and the way to one round the outside of them.
//!
//! Slots lie on a lattice of triangles. They are given out from the middle, and the far side first,
//! so nobody stands in the way of those who come later.

use glam::{Vec2, vec2};

use crate::crowd::Crowd;
use crate::nav::{Sight, ZonedView};
use crate::work::Work;

/// Slots are this many radii apart.
const PITCH: f32 = 2.05;

/// The height of a row of the lattice.
const ROW: f32 = 0.866_025_4;

/// A goal has up to this many slots. Any who come later stop where they meet the rest.
const MOST: usize = 4096;

/// Where walls take most of the slots, it looks through this many for each who is there.
const SPREAD: usize = 4;

/// The way round is made of turns by this rotation, which is a twelfth of a circle.
const TURN: Vec2 = vec2(ROW, 0.5);

/// The points of the lattice, with a pitch of 1, in the order that they are given out.
#[derive(Debug, Default)]
pub(crate) struct Lattice(Vec<Vec2>);

/// One who wants a slot.
pub(crate) struct Comer<'a> {
    pub zoned: ZonedView<'a>,
    pub number: usize,
    pub goal: (u32, Vec2),
    /// How far its route keeps from the walls of its view.
    pub clearance: f64,
}

impl Lattice {
    /// The waypoints from an agent to the next free slot, both included.
    pub fn way_to_slot(&mut self, crowd: &mut Crowd, comer: &Comer) -> Option<Vec<Vec2>> {
        let (mover, (goal, point)) = (&crowd[comer.number], comer.goal);
        let (position, radius, layers) = (mover.position(), mover.body.radius, mover.body.layers);
        let most = MOST.min(SPREAD * (crowd.slots.count(goal) as usize + 8));
        let way = (point - position).normalize_or(Vec2::X);
        let offset = loop {
            let (number, facing) = crowd.slots.next(goal, radius, way).filter(|it| it.0 < most)?;
            let offset = facing.rotate(self.point(number)) * PITCH * radius;
            let is_free = crowd
                .around(point + offset, 0.8 * radius, layers)
                .all(|it| it.1.stance.is_walking());
            if is_free && comer.can_walk(point, point + offset) {
                break offset;
            }
        };
        let ways = ways_round(position - point, offset, PITCH * radius);
        let placed = ways.map(|way| Vec::from_iter(way.into_iter().map(|it| it + point)));
        let is_clear = |way: &Vec<Vec2>| way.windows(2).all(|it| comer.can_walk(it[0], it[1]));
        let way = placed.into_iter().find(is_clear)?;
        Some([position].into_iter().chain(way.into_iter().skip(1)).collect())
    }

    fn point(&mut self, number: usize) -> Vec2 {
        if number >= self.0.len() {
            // A circle of this radius holds over twice as many.
            let reach = (number + 8).isqrt() as i32;
            let across = || -2 * reach..=2 * reach;
            let all = across()
                .flat_map(|y| across().map(move |x| [x * x + x * y + y * y, -2 * x - y, y]));
            let mut keys = Vec::from_iter(all.filter(|it| it[0] <= reach * reach));
            keys.sort_unstable();
            self.0 =
                keys.into_iter().map(|[_, x, y]| vec2(-x as f32 / 2.0, y as f32 * ROW)).collect();
        }
        self.0[number]
    }
}

impl Comer<'_> {
    /// Whether a line is clear of walls, and of ground that is much dearer than the goal's.
    fn can_walk(&self, from: Vec2, to: Vec2) -> bool {
        let (view, shift) = (self.zoned.view, self.zoned.view.class.shift());
        let cost = self.zoned.ground(view.cell_for(self.goal.1)).cost().max(1.0);
        let sight = Sight::new(view, (from - shift).into(), (to - shift).into(), self.clearance);
        let found = sight.finish(self.zoned, &mut Work::unlimited());
        found.is_some_and(|it| it <= 1.5 * cost * f64::from(from.distance(to)) + 1e-6)
    }
}

/// The short way round the slots before one, the long way, and straight there. Points are from the goal.
fn ways_round(from: Vec2, slot: Vec2, pitch: f32) -> [Vec<Vec2>; 3] {
    let (outward, distance) = slot.normalize_and_length();
    let radius = 1.05 * (distance + pitch);
    let round = |side: f32| {
        let (mut points, mut bearing) = (vec![slot], outward);
        // It works back from the slot, until the agent can see a point with nobody in between.
        while points.len() <= 12 && distance > 0.0 {
            points.push(bearing * radius);
            if from.dot(bearing) >= ROW * radius.min(from.length()) {
                break;
            }
            bearing = vec2(TURN.x, TURN.y * side).rotate(bearing);
        }
        points.into_iter().chain([from]).rev().collect()
    };
    let side = 1.0_f32.copysign(outward.perp_dot(from));
    [round(side), round(-side), vec![from, slot]]
}
