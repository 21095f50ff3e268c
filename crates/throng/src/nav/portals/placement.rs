//! Chooses the cells of a chunk's borders that become portals.
//!
//! Every corner is one. Along a side, the cheapest crossing comes first, and stands in for those that
//! are a short walk from it. So a road or a doorway has its own portal, and open ground has one every
//! eight cells. The choice reads only the side and the cells next to it, so both chunks make the same.

use glam::{IVec2, ivec2};

use super::square::{PLACES, Place, SIDE, WIDTH};

const LENGTH: usize = SIDE as usize + 1;

/// A portal stands in for a crossing if the walk between them costs at most this many times as much
/// as that crossing, which is two steps.
const REACH: f32 = 2.01;

/// `halves` is each cell's share of a step across one of its edges.
pub(super) fn on_borders(halves: &[f32; PLACES], is_hex: bool) -> Vec<Place> {
    let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|it| Place::new(it * SIDE));
    let mut portals = Vec::with_capacity(16);
    portals.extend(corners.into_iter().filter(|corner| halves[corner.index()].is_finite()));
    for (along, strides) in [(ivec2(1, 0), [1, WIDTH]), (ivec2(0, 1), [WIDTH, 1])] {
        for first in [IVec2::ZERO, (1 - along) * SIDE] {
            let side = Side::new(halves, Place::new(first).index(), strides, is_hex);
            side.choose(|position| portals.push(Place::new(first + along * position as i32)));
        }
    }
    portals
}

struct Side {
    halves: [f32; LENGTH],
    /// The cheapest way from one chunk to the other through each cell. It may run along the side.
    crossings: [f32; LENGTH],
    /// The halves of the two cells beside each, summed.
    flanks: [f32; LENGTH],
}

impl Side {
    fn new(all: &[f32; PLACES], first: usize, [along, across]: [usize; 2], is_hex: bool) -> Self {
        let halves: [f32; LENGTH] = std::array::from_fn(|at| all[first + at * along]);
        let slant = if is_hex { along } else { 0 };
        let exits =
            [[first - across, first - across + slant], [first + across, first + across - slant]];
        let [back, forth] = exits.map(|[straight, slanting]| {
            let mut costs = [f32::INFINITY; LENGTH];
            for at in 1..LENGTH - 1 {
                let exit = all[straight + at * along].min(all[slanting + at * along]);
                costs[at] = exit.min(costs[at - 1] + halves[at - 1]) + halves[at];
            }
            for at in (1..LENGTH - 1).rev() {
                costs[at] = costs[at].min(costs[at + 1] + halves[at + 1] + halves[at]);
            }
            costs
        });
        let flanks = std::array::from_fn(|at| exits.iter().map(|it| all[it[0] + at * along]).sum());
        Self { halves, crossings: std::array::from_fn(|at| back[at] + forth[at]), flanks }
    }

    fn choose(mut self, mut add: impl FnMut(usize)) {
        self.serve_from(0);
        self.serve_from(LENGTH - 1);
        loop {
            // Costs are positive, so their bits are in the same order.
            let rank = |&at: &usize| (self.crossings[at].to_bits(), at.abs_diff(LENGTH / 2));
            match (1..LENGTH - 1).min_by_key(rank).filter(|&at| self.crossings[at].is_finite()) {
                Some(best) => (add(best), self.serve_from(best)),
                None => return,
            };
        }
    }

    /// Strikes off the crossings for which a portal here stands in.
    fn serve_from(&mut self, portal: usize) {
        self.crossings[portal] = f32::INFINITY;
        let straight = |at: usize| self.flanks[at] + 2.0 * self.halves[at];
        let is_corner = portal == 0 || portal == LENGTH - 1;
        for way in [1, -1] {
            let (mut at, mut walk) = (portal, 0.0);
            // The way there and back beside the line, which gets round a pillar or a breakable wall on it.
            let mut detour = if is_corner { f32::INFINITY } else { straight(portal) };
            while let Some(next) = at.checked_add_signed(way).filter(|&next| next < LENGTH) {
                detour += self.flanks[at] + self.flanks[next];
                (at, walk) = (next, walk + self.halves[at] + self.halves[next]);
                let is_short_detour =
                    detour < straight(at) + 4.0 * REACH * self.flanks[at] && detour.is_finite();
                if walk <= REACH * self.crossings[at] && walk.is_finite() || is_short_detour {
                    self.crossings[at] = f32::INFINITY;
                }
            }
        }
    }
}
