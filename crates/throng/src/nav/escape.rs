//! Where an agent that stands in a wall steps out.
//!
//! It walks straight, through the solid that covers it, and through no other wall if it can help it.

use std::cell::Cell as Counter;

use glam::{IVec2, Vec2};

use super::grid::Grid;
use super::view::View;
use super::wall_probe::WallProbe;
use crate::geometry::{Area, Clearance};
use crate::map::{AgentClass, Ground};
use crate::work::Work;

/// How many tiles deeper an agent goes for a better exit.
const DETOUR: u32 = 2;

/// Sealed ground of no more cells than this is a pocket.
const POCKET: usize = 9;

/// How far a thin wall is taken to run on into a solid that it meets.
const RUN_ON: i32 = 8;

impl Grid {
    /// Where an agent with no order steps to, in a straight line, if it stands in a wall and there
    /// is a way out near. Failing to find one reads over a thousand tiles.
    pub(crate) fn way_out(
        &self,
        class: &AgentClass,
        position: Vec2,
        radius: f32,
        work: &mut Work,
    ) -> Option<Vec2> {
        let class = &class.clone().on(self.topology());
        let view = self.ready_view(class);
        let escape = Escape::new(self, class, view, position, class.clearance(radius), None);
        if escape.ground(class.cell_at(position)).is_open() {
            return None;
        }
        escape.exit(|_| true, work).map(|cell| escape.place_in(cell))
    }
}

pub(crate) struct Escape<'a> {
    grid: &'a Grid,
    class: &'a AgentClass,
    /// Only for speed: an idle agent's class may have none.
    view: Option<&'a View>,
    position: Vec2,
    tile: IVec2,
    clearance: Clearance,
    goal: Option<IVec2>,
    unpaid_reads: Counter<u32>,
}

impl<'a> Escape<'a> {
    /// The furthest exit, in tiles on each axis.
    pub const RANGE: u32 = 16;

    pub fn new(
        grid: &'a Grid,
        class: &'a AgentClass,
        view: Option<&'a View>,
        position: Vec2,
        clearance: Clearance,
        goal: Option<IVec2>,
    ) -> Self {
        let tile = class.topology.tile_at(position);
        Self { grid, class, view, position, tile, clearance, goal, unpaid_reads: Counter::new(0) }
    }

    /// The cell to come out at. `leads_on` chooses among those on the agent's own side.
    pub fn exit(&self, leads_on: impl Fn(IVec2) -> bool, work: &mut Work) -> Option<IVec2> {
        // A wide agent that walls have closed in on squeezes out, but never through one.
        if self.top(self.tile, Area::EMPTY).0.is_open() {
            let is_clear = |cell| self.is_clear_to(cell, Area::EMPTY);
            return self.nearest(self.class.width as u32, is_clear, work);
        }
        // Through what covers it, or else through other buildings too, or else through anything.
        [Some(Area::of(self.tile)), Some(self.grid.bounds()), None].into_iter().find_map(|lifted| {
            let is_exit = |cell| lifted.is_none_or(|lifted| self.is_clear_to(cell, lifted));
            let nearest = self.nearest(Self::RANGE, is_exit, work)?;
            let depth = nearest.chebyshev_distance(self.tile);
            let further = (depth + DETOUR).min(Self::RANGE);
            // Without a footprint's outline, going deeper may be going through another wall.
            let [for_goal, for_room] = match self.is_under_footprint() {
                true => [further; 2],
                false => [depth, if depth > 1 { further } else { depth }],
            };
            let is_roomy = |cell| is_exit(cell) && !self.is_pocket(cell);
            self.nearest(for_goal, |cell| leads_on(cell) && is_roomy(cell), work)
                .or_else(|| self.nearest(for_room, is_roomy, work))
                .or(Some(nearest))
        })
    }

    /// Whether footprints are all that closes the agent's tile.
    pub fn is_under_footprint(&self) -> bool {
        self.top(self.tile, Area::of(self.tile)).0.is_open()
    }

    /// Whether a cell has little ground round it, and neither a link nor the goal. The regions
    /// cannot say, since they are behind just after something is built.
    pub fn is_pocket(&self, cell: IVec2) -> bool {
        let mut found = vec![cell];
        for index in 0..POCKET {
            let Some(&at) = found.get(index) else { break };
            if Some(at) == self.goal || self.grid.view().hops.is_end(at) {
                return false;
            }
            let sides = self.class.topology.sides();
            for next in
                sides.map(|it| at + it.offset()).filter(|&it| !self.is_closed_between(at, it))
            {
                if !found.contains(&next) && self.ground(next).is_passable() {
                    found.push(next);
                }
            }
        }
        found.len() <= POCKET
    }

    fn nearest(&self, within: u32, test: impl Fn(IVec2) -> bool, work: &mut Work) -> Option<IVec2> {
        let is_wanted = |cell| self.ground(cell).is_open() && test(cell);
        let from = self.position - self.class.shift();
        let nearest = self.grid.view().nearest(from, within, is_wanted, work);
        work.charge_eighths(self.unpaid_reads.take());
        nearest
    }

    /// Whether the line to a cell leaves the agent's own solid, and then meets no wall. Footprints
    /// that touch `lifted` count as its own.
    fn is_clear_to(&self, cell: IVec2, lifted: Area) -> bool {
        let is_in_terrain = !self.is_under_footprint();
        let is_open = |tile: IVec2| self.top(tile, Area::EMPTY).0.is_open();
        let is_own = |&tile: &IVec2| match self.top(tile, lifted) {
            (ground, _) if ground.is_open() => !is_open(tile),
            (_, footprint) => is_in_terrain && footprint.is_none() && !self.is_in_thin_wall(tile),
        };
        let line = self.class.topology.line(self.position.into(), self.place_in(cell).into());
        let tiles = line.map(|span| span.tile);
        let mut steps = tiles.clone().zip(tiles.clone().skip(1));
        tiles.skip_while(is_own).all(is_open)
            && !steps.any(|(from, to)| self.is_closed_between(from, to))
    }

    fn is_closed_between(&self, from: IVec2, to: IVec2) -> bool {
        let mut sides = self.grid.tiles.sides.of(from + self.grid.origin(), &self.class.profile);
        sides.any(|(step, [out, _])| from + step.offset() == to && !out.is_open())
    }

    /// Whether a wall one tile thick runs to this tile, along a line that the agent is not on.
    /// Terrain keeps no outlines, so only this tells a ring from a building that touches it.
    fn is_in_thin_wall(&self, tile: IVec2) -> bool {
        let is_open = |tile| self.top(tile, self.grid.bounds()).0.is_open();
        [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].into_iter().any(|along| {
            let mut run = (0..RUN_ON).map(|i| tile + along * i).take_while(|&at| !is_open(at));
            along.perp_dot(tile - self.tile) != 0
                && run.any(|at| is_open(at + along.perp()) && is_open(at - along.perp()))
        })
    }

    /// The nearest point of a cell where the agent fits.
    fn place_in(&self, cell: IVec2) -> Vec2 {
        let (shift, walls) = (self.class.shift(), WallProbe::new(self.grid, self.class).cell(cell));
        walls.fit(self.class.topology, cell, self.position - shift, self.clearance.fitted()) + shift
    }

    fn ground(&self, cell: IVec2) -> Ground {
        self.unpaid_reads.update(|reads| reads + 1);
        match self.view {
            Some(view) => view.cells.get(cell).ground(),
            None => self.grid.tiles.hardest_under(cell, self.class),
        }
    }

    fn top(&self, tile: IVec2, lifted: Area) -> (Ground, Option<u64>) {
        self.unpaid_reads.update(|reads| reads + 1);
        self.grid.tiles.top_without(tile, &self.class.profile, lifted)
    }
}
