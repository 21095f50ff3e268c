//! The map as one request sees it: a view, with the request's zones laid over it.

use glam::{IVec2, Vec2};

use super::cells::Cell;
use super::grid::Grid;
use super::portals::{Patch, Square};
use super::view::View;
use crate::geometry::Area;
use crate::map::{Ground, Zone};
use crate::work::Work;

#[derive(Clone, Copy)]
pub(crate) struct ZonedView<'a> {
    pub grid: &'a Grid,
    pub view: &'a View,
    pub zones: &'a [Zone],
}

impl ZonedView<'_> {
    /// Forbidden ground is solid.
    #[inline]
    pub fn ground(self, tile: IVec2) -> Ground {
        let ground = self.view.cells.get(tile).ground();
        if self.zones.is_empty() || !ground.is_passable() {
            ground
        } else {
            self.ground_under_zones(tile)
        }
    }

    #[inline]
    pub fn cell(self, tile: IVec2) -> Cell {
        match self.zones {
            [] => self.view.cells.get(tile),
            _ => Cell::among(tile, |tile| self.ground(tile)),
        }
    }

    #[inline]
    pub fn is_open(self, tile: IVec2) -> bool {
        self.ground(tile).is_open()
    }

    /// Like [`cell_for`](super::cell_graph::CellGraph::cell_for), but on the allowed side of a zone's edge if it can be.
    #[inline]
    pub fn cell_for(self, point: Vec2) -> IVec2 {
        self.view
            .cell_over(point, |cell| self.is_open(cell))
            .unwrap_or_else(|_| self.view.cell_for(point))
    }

    /// The same for a start. An agent must walk to that side, so no wall may lie on the way.
    #[inline]
    pub fn start_for(self, point: Vec2) -> IVec2 {
        let (own, allowed) = (self.view.cell_for(point), self.cell_for(point));
        let between = || Area::of(own).joined(Area::of(allowed)).tiles();
        let is_clear = own == allowed || between().all(|cell| self.view.is_open(cell));
        if is_clear { allowed } else { own }
    }

    #[inline]
    pub fn forbids(self, tile: IVec2) -> bool {
        !self.zones.is_empty() && self.extra_cost(tile).is_infinite()
    }

    /// Whether the zones forbid a cell, or add to its cost.
    #[inline]
    pub fn is_marked(self, tile: IVec2) -> bool {
        self.extra_cost(tile) != 0.0
    }

    /// Whether a move in view space would take an agent onto forbidden ground.
    pub fn bars(self, from: Vec2, by: Vec2) -> bool {
        let is_forbidden = |point| self.forbids(self.view.topology.tile_at(point));
        is_forbidden(from + by) && !is_forbidden(from)
    }

    /// The same for a line or a bend through some points of view space, but with no zones to read
    /// if none comes near it.
    #[inline]
    pub fn near(self, points: impl IntoIterator<Item = Vec2>) -> Self {
        if self.zones.is_empty() {
            return self;
        }
        let cells = points.into_iter().map(|point| Area::of(self.view.topology.tile_at(point)));
        // A cell knows of the walls beside it, and among hexes a line may stray from its ends' box.
        let cells = cells.fold(Area::EMPTY, Area::joined).grown(2, 2);
        if self.may_mark(cells) { self } else { self.without_zones() }
    }

    /// False only if the zones leave all of these cells as they are.
    #[inline]
    pub fn may_mark(self, cells: Area) -> bool {
        let width = self.view.class.width;
        let tiles = cells.grown(width, width).moved(self.view.origin());
        self.zones.iter().any(|zone| zone.may_mark(tiles))
    }

    /// How many marks it takes to know one cell's ground.
    pub fn marks_per_cell(self) -> u32 {
        self.zones.len() as u32 * self.view.class.width.pow(2) as u32
    }

    pub fn patch(self, key: Square, work: &mut Work) -> Patch {
        if !self.may_mark(Patch::area_read(key)) {
            return Patch::of_view(self.view, key, work);
        }
        work.charge(100 * self.marks_per_cell());
        let row_from = |first| std::array::from_fn(|x| self.ground(first + IVec2::X * x as i32));
        Patch::new(self.view, key, row_from, work)
    }

    #[inline]
    pub fn without_zones(self) -> Self {
        Self { zones: &[], ..self }
    }

    /// The cost of every open tile, if they all cost the same.
    #[inline]
    pub fn uniform_cost(self) -> Option<f64> {
        self.view.uniform_cost().filter(|_| self.zones.is_empty())
    }

    /// Whether a point of tile space is on the map.
    #[inline]
    pub fn is_loaded(self, point: Vec2) -> bool {
        self.grid.tiles.is_loaded(self.view.topology.tile_at(point))
    }

    /// Whether one tile of the grid, rather than the agent's whole square, is open to its profile.
    pub fn is_open_underfoot(self, tile: IVec2) -> bool {
        self.grid.tiles.top(tile, &self.view.class.profile).0.is_open()
    }

    fn ground_under_zones(self, tile: IVec2) -> Ground {
        let (ground, extra) = (self.view.cells.get(tile).ground(), self.extra_cost(tile));
        match extra {
            0.0 => ground,
            f64::INFINITY => Ground::SOLID,
            _ if ground.is_open() => Ground::open(ground.cost() + extra, ground.slows()),
            _ => Ground::breakable(ground.toll_in_tiles() + extra, ground.is_door()),
        }
    }

    /// The most that the zones add to any tile under the agent.
    fn extra_cost(self, tile: IVec2) -> f64 {
        let extra = |tile| {
            self.zones.iter().map(|zone| zone.mark_of(tile + self.view.origin())).sum::<f32>()
        };
        self.view.class.tiles_under(tile).map(extra).fold(0.0, f32::max).into()
    }
}

/// A breakable wall or a door on a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wall {
    /// Where it is.
    pub tile: IVec2,
    /// The key of the footprint that makes it, unless it is the tile's own terrain.
    pub footprint: Option<u64>,
}

impl ZonedView<'_> {
    /// The walls that stand under a cell.
    pub fn walls_under(self, cell: IVec2) -> impl Iterator<Item = Wall> {
        let class = &self.view.class;
        class.tiles_under(cell).filter_map(move |tile| {
            let (ground, footprint) = self.grid.tiles.top(tile, &class.profile);
            ground.is_breakable().then_some(Wall { tile: tile + self.view.origin(), footprint })
        })
    }
}
