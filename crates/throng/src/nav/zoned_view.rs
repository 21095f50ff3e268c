//! The map as one request sees it: a view, with the request's zones laid over it.

use glam::{IVec2, Vec2};

use super::cells::Cell;
use super::grid::Grid;
use super::portals::{Patch, Square};
use super::view::View;
use crate::geometry::{Area, Step};
use crate::map::{Ground, TileRules, Zone};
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
        if self.zones.is_empty() { ground } else { self.ground_leaving(0, tile) }
    }

    /// A bit for each zone that forbids a cell.
    pub(super) fn zones_forbidding(self, tile: IVec2) -> u32 {
        let forbids = |zone: &Zone| {
            self.view
                .class
                .tiles_under(tile)
                .any(|it| zone.mark_of(it + self.view.origin()).is_infinite())
        };
        self.zones.iter().rfold(0, |bits, zone| bits << 1 | u32::from(forbids(zone)))
    }

    /// Whether a route can end in a cell, as far as the rules of its zones go.
    #[inline]
    pub fn can_stop_in(self, tile: IVec2) -> bool {
        !self.rules_of(tile).has(TileRules::NO_STOP)
    }

    /// Whether a cell is open, and a route can end there.
    #[inline]
    pub fn can_stand_in(self, tile: IVec2) -> bool {
        self.is_open(tile) && self.can_stop_in(tile)
    }

    #[inline]
    pub fn ends_move(self, tile: IVec2) -> bool {
        self.rules_of(tile).has(TileRules::ENDS_MOVE)
    }

    #[inline]
    fn rules_of(self, tile: IVec2) -> TileRules {
        let each = self.zones.iter().filter(|zone| zone.has_rules()).flat_map(|zone| {
            self.view.class.tiles_under(tile).map(|it| zone.rules_of(it + self.view.origin()))
        });
        each.fold(TileRules::NONE, TileRules::and)
    }

    #[inline]
    pub fn cell(self, tile: IVec2) -> Cell {
        match self.zones {
            [] => self.view.cells.get(tile),
            _ => Cell::among(tile, |tile| self.ground(tile))
                .with_walls(self.view.cells.sides_at(tile).walls),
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
        !self.zones.is_empty() && self.extra_cost(0, tile).is_infinite()
    }

    /// Whether the zones say anything of a cell.
    #[inline]
    pub fn is_marked(self, tile: IVec2) -> bool {
        self.extra_cost(0, tile) != 0.0 || self.rules_of(tile) != TileRules::NONE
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

    /// The cost of every open tile, if they all cost the same and only solid tiles can be in a line's way.
    #[inline]
    pub fn uniform_cost(self) -> Option<f64> {
        self.view.uniform_cost().filter(|_| self.zones.is_empty() && !self.view.has_sides())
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

    /// A cell's ground, to one who stands on the forbidden ground of the zones that have bits in `inside`.
    pub(super) fn ground_leaving(self, inside: u32, tile: IVec2) -> Ground {
        let ground = self.view.cells.get(tile).ground();
        let extra = if ground.is_passable() { self.extra_cost(inside, tile) } else { 0.0 };
        match extra {
            0.0 => ground,
            f64::INFINITY => Ground::SOLID,
            _ if ground.is_open() => Ground::open(ground.cost() + extra, ground.slows()),
            _ => Ground::breakable(ground.toll_in_tiles() + extra, ground.is_door()),
        }
    }

    /// The most that the zones add to any tile under the agent.
    #[inline]
    fn extra_cost(self, inside: u32, tile: IVec2) -> f64 {
        let extra = |tile: IVec2| {
            let tile = tile + self.view.origin();
            let each = (0..).zip(self.zones).map(|(number, zone)| match zone.mark_of(tile) {
                f32::INFINITY
                    if inside >> number & 1 == 1 && !zone.rules_of(tile).has(TileRules::BLOCKS) =>
                {
                    0.0
                }
                extra => extra,
            });
            each.sum::<f32>()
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
    /// If it is on a [`Side`](crate::Side) of that tile, the tile across that side.
    pub across: Option<IVec2>,
}

impl ZonedView<'_> {
    /// The walls that stand under a cell.
    pub fn walls_under(self, cell: IVec2) -> impl Iterator<Item = Wall> {
        let class = &self.view.class;
        let on_tiles = class.tiles_under(cell).filter_map(move |tile| {
            let (ground, footprint) = self.grid.tiles.top(tile, &class.profile);
            ground.is_breakable().then_some(Wall {
                tile: tile + self.view.origin(),
                footprint,
                across: None,
            })
        });
        let sides = self.grid.tiles.sides_under(cell, class).filter(|it| it.1.is_breakable());
        on_tiles.chain(sides.map(move |(cells, _)| self.wall_on_side(cells)))
    }

    /// The first wall that must be removed before a step can be taken.
    pub fn wall_between(self, from: IVec2, to: IVec2) -> Option<Wall> {
        let is_shut = self.view.cells.sides_at(from).shut().contains(Step::towards(to - from));
        is_shut.then(|| self.wall_on_side([from, to])).or_else(|| self.walls_under(to).next())
    }

    pub fn wall_on_side(self, cells: [IVec2; 2]) -> Wall {
        let [from, to] = cells.map(|cell| cell + self.view.origin());
        Wall { tile: to, footprint: None, across: Some(from) }
    }
}
