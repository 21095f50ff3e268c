//! Where a partial route ends, and when the search for it can stop.
//!
//! Flooding the start's whole region would find the nearest tile, but slowly on a big map. So a
//! scan runs outward from the goal in step with the search, and the regions tell it which tiles
//! are candidates. Whichever of the flood and the scan is done first bounds the work. If the regions
//! are sure of the nearest candidates, an ordinary search can go straight to those.

use glam::IVec2;

use super::estimate::Estimate;
use super::starts::Starts;
use crate::geometry::{Cost, Rings, TileId};
use crate::nav::{Grid, Reachability, ZonedView};
use crate::work::Work;

const SCANNED_PER_EXPANSION: u32 = 8;

#[derive(Clone, Debug)]
pub(super) struct Nearest {
    goal: IVec2,
    starts: Starts,
    /// The best closed tile, with its squared distance from the goal and its G.
    best: Option<(i64, Cost, TileId)>,
    scan: Option<Rings>,
    /// The least squared distance of any tile that may be reachable, and the highest H there.
    bound: (i64, Cost),
    /// The tiles at that distance, unless the flood must judge between them.
    nearest: Option<Vec<IVec2>>,
}

impl Nearest {
    pub fn new(grid: &Grid, goal: IVec2, starts: Starts, may_hand_over: bool) -> Self {
        let scan = Some(Rings::new(goal, grid.floor_round(goal)));
        Self {
            goal,
            starts,
            best: None,
            scan,
            bound: (i64::MAX, 0),
            nearest: may_hand_over.then(Vec::new),
        }
    }

    pub fn best(&self) -> Option<TileId> {
        self.best.map(|(_, _, tile)| tile)
    }

    /// The nearest tiles that can be reached, once the scan has proved them so.
    pub fn take_proven(&mut self) -> Option<Vec<IVec2>> {
        // The goal's own tile is no end for a partial route.
        self.nearest.take_if(|tiles| self.scan.is_none() && !tiles.is_empty() && self.bound.0 > 0)
    }

    /// Takes in a closed tile, and says whether any tile still to come could be better.
    pub fn is_settled_by(
        &mut self,
        zoned: ZonedView,
        tile: TileId,
        [g, f]: [Cost; 2],
        estimate: &impl Estimate,
        work: &mut Work,
    ) -> bool {
        if !zoned.can_stand_in(tile.tile()) {
            return false;
        }
        let distance = zoned.grid.distance_squared([tile.tile(), self.goal]);
        let (best_distance, best_g, _) = *match &mut self.best {
            Some(best) if (best.0, best.1) <= (distance, g) => best,
            best => best.insert((distance, g, tile)),
        };
        self.scan_on(zoned, estimate, work);
        let (bound, highest_h) = self.bound;
        // The scan finds nothing if the goal's floor is out of reach.
        let is_bounded = self.scan.is_none() && bound < i64::MAX;
        distance == 0 || (is_bounded && best_distance <= bound && f >= best_g + highest_h)
    }

    fn scan_on(&mut self, zoned: ZonedView, estimate: &impl Estimate, work: &mut Work) {
        for _ in 0..SCANNED_PER_EXPANSION {
            let Some(rings) = &mut self.scan else { return };
            work.charge_eighths(2);
            let Some(tile) = rings
                .next()
                .filter(|_| zoned.view.topology.least_squared(rings.ring()) <= self.bound.0)
            else {
                self.scan = None;
                return;
            };
            let distance = zoned.view.topology.distance_squared(tile - self.goal);
            if distance <= self.bound.0
                && zoned.can_stand_in(tile)
                && self.starts.may_reach(zoned.view, tile)
            {
                let is_sure = |start| zoned.view.reach(start, tile) == Reachability::Yes;
                self.nearest.take_if(|_| !self.starts.tiles().any(is_sure));
                if let Some(tiles) = &mut self.nearest {
                    tiles.retain(|_| distance == self.bound.0);
                    tiles.push(tile);
                }
                let h = estimate.at(TileId::new(tile));
                self.bound =
                    (distance, if distance == self.bound.0 { h.max(self.bound.1) } else { h });
            }
        }
    }
}
