//! Local avoidance: each body's next move, given its neighbours' last.

mod bins;
mod body;
mod claim;
mod coast;
mod encounter;
mod fences;
mod limits;
mod peer;
mod progress;
mod quick;
mod snapshot;
mod steer;
mod stir;

use glam::{IVec2, Vec2};

pub use self::body::{Body, Motion, Role, Touch};
use self::coast::Rota;
use self::peer::{Peer, Stance};
use self::snapshot::Snapshot;
use self::steer::Helm;
pub use self::stir::Stir;
use crate::geometry::{Area, Topology};
use crate::map::{AgentClass, Zone};
use crate::nav::{Grid, WallProbe};
use crate::threads::Threads;

/// A longer step is made in parts, up to so many.
const LONGEST_STEP: f32 = 1.0 / 29.0;
const MOST_PARTS: u32 = 4;

const BODIES_PER_JOB: usize = 256;

/// How far round itself a walker that is held up can see who stands.
const SURVEY: f32 = 10.0;

/// Keeps the agents of one grid apart, and off its walls.
///
/// It borrows them for a step, and a warm one allocates next to nothing. Results depend neither on
/// the order of the bodies nor on the number of threads.
///
/// ```
/// use throng::internal::{Body, Crowd, OneThread};
/// use throng::{Grid, Topology, glam::vec2};
///
/// let grid = Grid::new(8, 8, Topology::EIGHT_WAY)?;
/// let [mut a, mut b] = [0, 1].map(|rank| Body::new(rank, vec2(4.0, 4.0)));
/// Crowd::default().step(&grid, &mut [&mut a, &mut b], 1.0 / 60.0, &OneThread);
/// assert_ne!(a.position, b.position);
/// # Ok::<(), throng::GridError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    snapshot: Snapshot,
    /// Every way of seeing walls that is in use, the default first.
    classes: Vec<AgentClass>,
    topology: Topology,
    steps: u32,
}

impl Crowd {
    /// Moves bodies on by so many seconds, if that is a finite number above zero.
    ///
    /// One that is off the map, or has a field out of range, stays where it is and is ignored.
    pub fn step(
        &mut self,
        grid: &Grid,
        bodies: &mut [&mut Body],
        seconds: f32,
        threads: &impl Threads,
    ) {
        if !(1e-6..f32::INFINITY).contains(&seconds) {
            return bodies.iter_mut().for_each(|body| body.motion.is_deflected = false);
        }
        let parts = ((seconds / LONGEST_STEP) as u32).min(MOST_PARTS - 1) + 1;
        for part in 0..parts {
            self.observe(grid, bodies, part == 0);
            self.steps = self.steps.wrapping_add(1);
            let rota = Rota::new(self.steps, seconds / parts as f32, parts > 1);
            let footings: Vec<_> = self.classes.iter().map(|it| WallProbe::new(grid, it)).collect();
            let mut jobs: Vec<_> = bodies.chunks_mut(BODIES_PER_JOB).enumerate().collect();
            threads.for_each(&mut jobs, |(job, bodies)| {
                self.steer(*job * BODIES_PER_JOB, bodies, &footings, rota)
            });
        }
    }

    /// The [`Role::Holding`] body that was nearest to one in the last step. Both are numbered by
    /// their places in that step.
    pub fn nearest_holder(&self, body: usize) -> Option<usize> {
        let position = self.snapshot.peers.get(body)?.position;
        let holders =
            self.standing_round(body).filter(|(_, other)| other.stance == Stance::Holding);
        let gap = |other: &Peer| other.position.distance(position) - other.radius;
        holders.min_by(|a, b| gap(a.1).total_cmp(&gap(b.1))).map(|(number, _)| number)
    }

    /// Makes the tiles dear on which bodies near this one held their ground or their posts in the
    /// last step. A route under that zone goes round them, and ends on a free tile, if it can.
    pub fn mark_occupied(&self, body: usize, zone: &mut Zone) {
        const HELD: f32 = 128.0;
        const POSTED: f32 = 32.0;
        for (_, other) in self.standing_round(body) {
            let cost = if other.stance == Stance::Holding { HELD } else { POSTED };
            let (own, reach) = (self.topology.tile_at(other.position), 0.7 * other.radius);
            let is_under = |&tile: &IVec2| {
                let nearest = self.topology.nearest_in(tile, other.position.into());
                (nearest.as_vec2() - other.position).abs().max_element() <= reach
            };
            let around = Area::of(own).grown(2 * reach as i32 + 1, 2 * reach as i32 + 1);
            around.tiles().filter(is_under).for_each(|tile| _ = zone.set_extra_cost(tile, cost));
        }
        // From one of those tiles, going on between them would look as cheap as turning back.
        let Some(own) = self.snapshot.peers.get(body) else { return };
        let holders = self.standing_round(body).filter(|(_, it)| it.stance == Stance::Holding);
        let offsets = holders.map(|(_, it)| (it.position - own.position, it.room_from(own)));
        let touching = offsets.filter(|(offset, room)| offset.length() < 1.2 * room);
        let (tile, ahead) =
            (self.topology.tile_at(own.position), touching.map(|it| it.0).sum::<Vec2>());
        if zone.extra_cost(tile).is_some_and(|cost| cost > 0.0) {
            let around = Area { min: tile - 1, max: tile + 1 }.tiles();
            around
                .filter(|&next| {
                    (self.topology.centre(next) - self.topology.centre(tile)).dot(ahead) > 0.0
                })
                .for_each(|next| _ = zone.set_extra_cost(next, HELD));
        }
    }

    fn standing_round(&self, body: usize) -> impl Iterator<Item = (usize, &Peer)> {
        let own = self.snapshot.peers.get(body).filter(|own| own.stance != Stance::Absent);
        own.into_iter().flat_map(move |own| {
            let near = self.snapshot.round(own.position, SURVEY + own.radius);
            near.map(|number| (number, &self.snapshot.peers[number])).filter(|(_, other)| {
                (other.stance == Stance::Holding || other.stance.is_posted())
                    && other.layers & own.layers != 0
                    && other.position.distance(own.position) <= SURVEY + own.radius
            })
        })
    }

    fn observe(&mut self, grid: &Grid, bodies: &mut [&mut Body], is_first_part: bool) {
        let size = grid.extent();
        self.topology = grid.topology();
        self.classes.clear();
        self.classes.push(AgentClass::default());
        self.snapshot.clear();
        for body in bodies {
            body.motion.is_deflected &= !is_first_part;
            let class = match body.profile.is_default() && body.radius <= 0.5 {
                true => Some(0),
                false => number_of(body, &mut self.classes),
            };
            self.snapshot.add(Peer::of(body, class.filter(|_| body.is_valid(size))));
        }
        self.snapshot.sort();
    }

    /// Not generic, so that it is compiled with this crate, and as well optimised in a debug build.
    #[inline(never)]
    fn steer(&self, first: usize, bodies: &mut [&mut Body], footings: &[WallProbe], rota: Rota) {
        Helm::new(&self.snapshot, rota).steer(first, bodies, footings);
    }
}

fn number_of(body: &Body, classes: &mut Vec<AgentClass>) -> Option<u8> {
    let class = AgentClass::new(&body.profile, body.radius).ok()?;
    let known = classes.iter().position(|known| *known == class);
    let number = u8::try_from(known.unwrap_or(classes.len())).ok()?;
    classes.extend(known.is_none().then_some(class));
    Some(number)
}
