//! The map as one request sees it: a view, with the request's zones laid over it.

use glam::{IVec2, Vec2};

use super::{Cell, Grid, Ground, View, Zone};

#[derive(Clone, Copy)]
pub(crate) struct Lens<'a> {
    pub grid: &'a Grid,
    pub view: &'a View,
    pub zones: &'a [Zone],
}

impl Lens<'_> {
    /// Forbidden ground is solid.
    #[inline]
    pub fn ground(self, tile: IVec2) -> Ground {
        let ground = self.view.cells.get(tile).ground();
        if self.zones.is_empty() || !ground.is_passable() { ground } else { self.zoned(tile) }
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

    /// Like [`View::cell_for`], but on the allowed side of a zone's edge if it can be.
    #[inline]
    pub fn cell_for(self, point: Vec2) -> IVec2 {
        self.view
            .cell_over(point, |cell| self.is_open(cell))
            .unwrap_or_else(|_| self.view.cell_for(point))
    }

    #[inline]
    pub fn forbids(self, tile: IVec2) -> bool {
        !self.zones.is_empty() && self.extra_cost(tile).is_infinite()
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

    /// Whether one tile of the grid, rather than the agent's whole square, is open to its profile.
    pub fn is_open_underfoot(self, tile: IVec2) -> bool {
        self.grid.tiles.top(tile, &self.view.mover.profile).0.is_open()
    }

    fn zoned(self, tile: IVec2) -> Ground {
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
        let extra = |tile| self.zones.iter().map(|zone| zone.mark_of(tile)).sum::<f32>();
        self.view.mover.tiles_under(tile).map(extra).fold(0.0, f32::max).into()
    }
}
