//! Those who will not move, and have held somebody up. Whoever minds congestion goes round them.

use std::collections::{BTreeMap, VecDeque};

use glam::{IVec2, Vec2};

use crate::avoid::{Neighbour, Stance};
use crate::crowd::{AgentId, Crowd, Numbers};
use crate::geometry::Area;
use crate::map::Zone;
use crate::nav::Grid;
use crate::work::Work;

/// What a route pays to cross the tile of one who holds it, and of one who stays near a target.
const HELD: f32 = 128.0;
const TETHERED: f32 = 32.0;

/// One who has been held up reports all who stand within this many tiles.
const BLOCKERS_RANGE: f32 = 10.0;

/// One who has moved this far is no longer where it was reported.
const MOVED: f32 = 1.0;

/// The places of so many who have gone are remembered.
const LOSSES_KEPT: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Blockers {
    places: BTreeMap<AgentId, Vec2>,
    /// What they add to the cost of tiles, for walkers on each set of layers that has asked.
    zones: BTreeMap<u32, Zone>,
    /// How many have gone, and where the latest of those stood.
    losses: usize,
    lost: VecDeque<Vec2>,
}

/// Where an agent was last held up, and how many blockers had gone when it last looked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HoldUp {
    place: Vec2,
    losses: usize,
}

impl Blockers {
    pub(super) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Takes note of those who stand round an agent that they hold up.
    pub fn report(&mut self, crowd: &Crowd, number: usize) -> HoldUp {
        for (id, seen) in crowd.near(number, BLOCKERS_RANGE).filter(|it| cost_of(it.1).is_some()) {
            if self.places.insert(id, seen.position) != Some(seen.position) {
                self.zones.clear();
            }
        }
        HoldUp { place: crowd[number].position(), losses: self.losses }
    }

    /// Whether any near a hold-up have gone, since this was last asked about it.
    pub fn have_left(&self, hold_up: &mut HoldUp) -> bool {
        let count = self.losses.saturating_sub(std::mem::replace(&mut hold_up.losses, self.losses));
        let is_near = |it: &Vec2| it.distance(hold_up.place) <= 2.0 * BLOCKERS_RANGE;
        count > self.lost.len() || self.lost.iter().rev().take(count).any(is_near)
    }

    pub(super) fn forget_lost(&mut self, crowd: &Crowd, numbers: &Numbers) {
        let is_gone = |&id: &AgentId, was: &mut Vec2| {
            let now = crowd.find(id, numbers).filter(|it| cost_of(it).is_some());
            now.is_none_or(|now| now.position.distance(*was) > MOVED)
        };
        for (_, place) in self.places.extract_if(.., is_gone) {
            self.zones.clear();
            self.losses += 1;
            self.lost.push_back(place);
        }
        self.lost.drain(..self.lost.len().saturating_sub(LOSSES_KEPT));
    }

    /// A zone that makes the blockers' tiles dear. A route under it goes round them, and ends on a
    /// free tile, if it can.
    pub(super) fn zone_for(
        &mut self,
        number: usize,
        crowd: &Crowd,
        (numbers, grid): (&Numbers, &Grid),
        work: &mut Work,
    ) -> Zone {
        let layers = crowd[number].body.layers;
        let zone = self.zones.entry(layers).or_insert_with(|| {
            work.charge(self.places.len() as u32);
            let (mut zone, topology) = (Zone::default(), grid.topology());
            let all = self.places.keys().filter_map(|&id| crowd.find(id, numbers));
            for other in all.filter(|it| it.layers & layers != 0) {
                let (cost, reach) = (cost_of(other).unwrap_or(0.0), 0.7 * other.radius);
                let is_under = |&tile: &IVec2| {
                    let nearest = topology.nearest_in(tile, other.position.into());
                    (nearest.as_vec2() - other.position).abs().max_element() <= reach
                };
                let margin = 2 * reach as i32 + 1;
                let around = Area::of(topology.tile_at(other.position)).grown(margin, margin);
                around.tiles().filter(is_under).for_each(|it| raise(&mut zone, grid, it, cost));
            }
            zone
        });
        let mut zone = zone.clone();
        turn_back(&mut zone, number, crowd, grid);
        zone
    }
}

/// From a blocker's own tile, going on between them would look as cheap as turning back.
fn turn_back(zone: &mut Zone, number: usize, crowd: &Crowd, grid: &Grid) {
    let mover = &crowd[number];
    let (topology, position) = (grid.topology(), mover.position());
    let own = topology.tile_at(position);
    if zone.extra_cost(own + grid.origin()).is_some_and(|cost| cost > 0.0) {
        let touched = crowd.near(number, 0.4 * mover.body.radius);
        let mut holders =
            Vec::from_iter(touched.map(|it| it.1).filter(|it| it.stance == Stance::Holding));
        holders.sort_by_key(|it| it.rank);
        let ahead = holders.iter().map(|it| it.position - position).sum::<Vec2>();
        let is_ahead =
            |&tile: &IVec2| (topology.centre(tile) - topology.centre(own)).dot(ahead) > 0.0;
        let around = Area::of(own).grown(1, 1).tiles();
        around.filter(is_ahead).for_each(|it| raise(zone, grid, it, HELD));
    }
}

fn raise(zone: &mut Zone, grid: &Grid, cell: IVec2, cost: f32) {
    let tile = cell + grid.origin();
    _ = zone.set_extra_cost(tile, zone.extra_cost(tile).map_or(cost, |old| old.max(cost)));
}

/// What a route pays for this one's tiles, if it is one to go round.
fn cost_of(other: &Neighbour) -> Option<f32> {
    match other.stance {
        Stance::Holding => Some(HELD),
        Stance::Tethered => Some(TETHERED),
        _ => None,
    }
}
