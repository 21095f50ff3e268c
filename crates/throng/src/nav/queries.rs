//! Cheap questions about a grid, for game AI.

use glam::{IVec2, Vec2, ivec2};

use super::grid::Grid;
use super::regions::Reachability;
use super::view::View;
use crate::collections::SplitMix64;
use crate::geometry::{Area, Rings, Step};
use crate::work::Work;

impl Grid {
    /// Whether a route joins two tiles, in constant time. It may go through breakable walls and
    /// over links, but a wall itself reaches nothing.
    ///
    /// The answer is never wrong, but can be [`Reachability::Unknown`] until [`upkeep`](Self::upkeep)
    /// has caught up, or where one-way links and sides join more than 32 pairs of regions.
    pub fn can_reach(&self, from: IVec2, to: IVec2) -> Reachability {
        self.view().reach_between_open(self.cell_of(from), self.cell_of(to))
    }

    /// A number shared by all open tiles that are joined both ways, or `None` for a wall and before the first
    /// [`upkeep`](Self::upkeep) is done. Edits renumber regions.
    #[doc(hidden)]
    pub fn region(&self, tile: IVec2) -> Option<u32> {
        self.is_open(tile).then(|| self.view().regions.of(self.cell_of(tile)))?
    }

    /// The open tile whose centre is nearest to `point`, at most `within` tiles away on each axis.
    ///
    /// This takes time in proportion to the area searched before one is found.
    pub fn nearest_open(&self, point: Vec2, within: u32) -> Option<IVec2> {
        let view = self.view();
        let is_wanted =
            |cell| view.is_open(cell) && self.are_on_one_floor([point, view.centre(cell)]);
        let cell = view.nearest(point, within, is_wanted, &mut Work::unlimited());
        cell.map(|cell| cell + self.origin())
    }

    /// A tile that can be reached from `from`, at most `within` tiles away on each axis, or `None`
    /// if `from` is not open. The same `seed` on the same map gives the same tile.
    ///
    /// All such tiles are equally likely, unless they are a small part of that area or the regions
    /// are behind: then the tile is one near `from`. It takes constant time.
    pub fn random_reachable(&self, from: IVec2, within: u32, seed: u64) -> Option<IVec2> {
        self.random_reachable_in(self.view(), from, within, seed)
    }

    pub(super) fn random_reachable_in(
        &self,
        view: &View,
        from: IVec2,
        within: u32,
        seed: u64,
    ) -> Option<IVec2> {
        const TRIES: usize = 32;
        const WALK_STEPS: usize = 128;

        let from = self.cell_of(from);
        if !view.is_open(from) {
            return None;
        }
        let within = within.min(Self::MAX_SIDE) as i32;
        let Area { min: low, max: high } =
            Area::of(from).grown(within, within).within(self.floor_round(from));
        let mut random = SplitMix64(seed);
        for _ in 0..TRIES {
            let tile =
                low + ivec2(random.below(high.x - low.x + 1), random.below(high.y - low.y + 1));
            match view.reach_between_open(from, tile) {
                Reachability::Yes => return Some(tile + self.origin()),
                Reachability::No => {}
                Reachability::Unknown => break,
            }
        }
        // Wherever a walk ends can be reached.
        let end = (0..WALK_STEPS).fold(from, |at, _| {
            let to = (at + Step::from_index(random.below(8) as u32).offset()).clamp(low, high);
            if view.cells.get(at).exits().contains(Step::towards(to - at)) { to } else { at }
        });
        Some(end + self.origin())
    }
}

impl View {
    pub fn reach_between_open(&self, from: IVec2, to: IVec2) -> Reachability {
        if self.is_open(from) && self.is_open(to) { self.reach(from, to) } else { Reachability::No }
    }

    /// The nearest tile that passes a test, at most `within` tiles away on each axis.
    pub fn nearest(
        &self,
        point: Vec2,
        within: u32,
        is_wanted: impl Fn(IVec2) -> bool,
        work: &mut Work,
    ) -> Option<IVec2> {
        if !point.is_finite() {
            return None;
        }
        let mut rings = Rings::new(self.topology.tile_at(point), self.cells.bounds());
        let pitch = (self.topology.centre(IVec2::Y) - self.topology.centre(IVec2::ZERO)).y;
        let (mut best, mut best_distance) = (None, f32::INFINITY);
        while let Some(tile) = rings.next() {
            work.charge_eighths(1);
            if rings.ring() as u32 > within || rings.ring() as f32 * pitch - 0.6 > best_distance {
                break;
            }
            let distance = self.topology.centre(tile).distance(point);
            if distance < best_distance && is_wanted(tile) {
                (best, best_distance) = (Some(tile), distance);
            }
        }
        best
    }
}
