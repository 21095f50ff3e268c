//! The flat array behind a view, and the one definition of what is solid to a step or a disc.

use glam::{DVec2, IVec2, Vec2, ivec2};

use crate::collections::grow;
use crate::geometry::{Line, Rate, Span, Step, Steps, TileId, Topology, hex, nearest_on_segment};
use crate::map::Ground;
use crate::work::Work;

/// A tile's ground and which of its neighbours are walls, so that one read settles every step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cell(u32);

impl Cell {
    const OUTSIDE: Self = Self::new(Ground::SOLID, Steps::ALL);

    pub const fn new(ground: Ground, walls: Steps) -> Self {
        Self(ground.0 << 8 | walls.0 as u32)
    }

    /// The cell that a tile would have, given the ground on it and round it.
    pub fn among(tile: IVec2, ground_of: impl Fn(IVec2) -> Ground) -> Self {
        let walls = Steps::matching(|step| !ground_of(tile + step.offset()).is_open());
        Self::new(ground_of(tile), walls)
    }

    #[inline]
    pub fn ground(self) -> Ground {
        Ground(self.0 >> 8)
    }

    #[inline]
    pub fn is_open(self) -> bool {
        self.ground().is_open()
    }

    #[inline]
    pub fn walls(self) -> Steps {
        Steps(self.0 as u8)
    }

    /// The steps that leave a square without entering a wall or cutting its corner.
    #[inline]
    pub fn exits(self) -> Steps {
        let open = !self.walls();
        open & open.with_corners()
    }

    /// The diagonal neighbours that are walls, and that have open tiles on both sides.
    #[inline]
    pub fn outer_corners(self) -> Steps {
        (!self.walls()).with_corners() & self.walls()
    }

    /// Whether a disc, no wider than a tile, can travel this span of a line without touching a wall.
    #[inline(always)]
    pub fn admits(self, line: &Line, span: Span, radius: f64) -> bool {
        if self.walls() == Steps::NONE || !self.is_open() {
            return self.is_open();
        }
        if line.is_hex {
            let [a, b] = [span.enter, span.leave].map(|at| line.point(at) - hex::centre(span.tile));
            return hex::is_clear_of(self.walls(), a, b, radius);
        }
        let origin = span.tile.as_dvec2();
        let (a, b) = (line.point(span.enter) - origin, line.point(span.leave) - origin);
        let near = self.walls_near(a.min(b), a.max(b), radius);
        near == Steps::NONE || is_clear_of(near, a, b, radius)
    }

    /// Moves a point within this cell, which is at `tile`, as little as will let a disc there touch
    /// no wall.
    pub fn fit(self, topology: Topology, tile: IVec2, point: Vec2, radius: f64) -> Vec2 {
        if topology.is_hex() {
            let centre = hex::centre(tile);
            return (centre + hex::fit(self.walls(), point.as_dvec2() - centre, radius)).as_vec2();
        }
        let origin = tile.as_dvec2();
        let near = |point, radius| self.walls_near(point, point, radius);
        let off_sides = |point: DVec2, step: Step| {
            let clear = point.clamp(DVec2::splat(radius), DVec2::splat(1.0 - radius));
            DVec2::select(step.offset().cmpne(IVec2::ZERO), clear, point)
        };
        let off_corner = |point: DVec2, step: Step| {
            let away = point - corner(step);
            if away.length() < radius {
                corner(step) + away.normalize_or_zero() * radius
            } else {
                point
            }
        };
        let point = (point.as_dvec2() - origin).clamp(DVec2::ZERO, DVec2::ONE);
        let point = (near(point, radius) & Steps::STRAIGHT).fold(point, off_sides);
        let corners = near(point, radius) & !Steps::STRAIGHT;
        let mut fitted = corners.fold(point, off_corner);
        // Going straight away from one wall can end against another. Going inward cannot.
        let slightly_less = radius - 1e-9;
        if !is_clear_of(near(fitted, slightly_less), fitted, fitted, slightly_less) {
            fitted = corners.fold(point, off_sides);
        }
        // Keep off the far borders, which belong to the next tiles.
        (origin + fitted.min(DVec2::splat(0.9997))).as_vec2()
    }

    /// The walls that come within `radius`, on both axes, of a box inside this tile.
    #[inline]
    fn walls_near(self, low: DVec2, high: DVec2, radius: f64) -> Steps {
        let far = 1.0 - radius;
        let sides = Steps::sides(high.x > far, high.y > far, low.x < radius, low.y < radius);
        sides.with_corners() & self.walls()
    }
}

/// Whether a segment inside a tile keeps `radius` away from the walls that its box comes near.
#[inline(never)]
fn is_clear_of(mut near: Steps, a: DVec2, b: DVec2, radius: f64) -> bool {
    near.all(|step| {
        step.is_diagonal()
            && nearest_on_segment(corner(step), a, b).distance_squared(corner(step))
                >= radius * radius
    })
}

/// The corner of a tile that a diagonal step passes through.
fn corner(step: Step) -> DVec2 {
    step.offset().max(IVec2::ZERO).as_dvec2()
}

#[derive(Clone, Debug)]
pub(crate) struct Cells {
    size: IVec2,
    cells: Vec<Cell>,
}

impl Cells {
    pub(super) fn open(size: IVec2) -> Self {
        let inland = Cell::new(Ground::OPEN, Steps::NONE);
        let mut cells = Self { size, cells: vec![inland; size.element_product() as usize] };
        let rows = (0..size.x).flat_map(|x| [ivec2(x, -1), ivec2(x, size.y)]);
        let columns = (-1..=size.y).flat_map(|y| [ivec2(-1, y), ivec2(size.x, y)]);
        for outside in rows.chain(columns) {
            cells.tell_neighbours(outside, true);
        }
        cells
    }

    pub(super) fn unfilled(size: IVec2) -> Self {
        Self { size, cells: Vec::with_capacity(size.element_product() as usize) }
    }

    pub(super) fn grow(&mut self, work: &mut Work) {
        grow(&mut self.cells, self.size.element_product() as usize, work);
    }

    /// Gives a cell of an [`unfilled`](Self::unfilled) array its first ground.
    #[inline]
    pub(super) fn fill(&mut self, tile: IVec2, ground: Ground) {
        let Some(index) = self.index(tile) else { return };
        let mut walls = self.cells[index].walls();
        if tile.min_element() == 0 || (self.size - tile).min_element() == 1 {
            walls = walls | Steps::matching(|step| self.index(tile + step.offset()).is_none());
        }
        self.cells[index] = Cell::new(ground, walls);
        if !ground.is_open() {
            self.tell_neighbours(tile, true);
        }
    }

    #[inline]
    pub fn size(&self) -> IVec2 {
        self.size
    }

    #[inline]
    pub fn index(&self, tile: IVec2) -> Option<usize> {
        let (tile, size) = (tile.as_uvec2(), self.size.as_uvec2());
        (tile.x < size.x && tile.y < size.y).then(|| (tile.y * size.x + tile.x) as usize)
    }

    /// Any tile's cell: outside the map is solid.
    #[inline]
    pub fn get(&self, tile: IVec2) -> Cell {
        self.index(tile).map_or(Cell::OUTSIDE, |index| self.cells[index])
    }

    /// A tile's cell, as it would be if the walls that pass a test were ordinary ground.
    #[inline]
    pub fn without_walls(&self, tile: IVec2, is_gone: impl Fn(IVec2, Ground) -> bool) -> Cell {
        let cell = self.get(tile);
        if cell.is_open() && cell.walls() == Steps::NONE {
            return cell;
        }
        Cell::among(tile, |tile| match self.get(tile).ground() {
            ground if !ground.is_open() && is_gone(tile, ground) => Ground::OPEN,
            ground => ground,
        })
    }

    #[inline]
    pub fn index_of(&self, id: TileId) -> usize {
        id.y() * self.size.x as usize + id.x()
    }

    #[inline]
    pub fn at(&self, id: TileId) -> Cell {
        self.cells[self.index_of(id)]
    }

    /// The rate of an open tile. A wall, or one just off the map, gives nonsense, but no panic.
    #[inline]
    pub fn rate(&self, id: TileId) -> Rate {
        self.cells.get(self.index_of(id)).map_or(0, |cell| cell.ground().open_rate())
    }

    pub(super) fn set(&mut self, tile: IVec2, ground: Ground) {
        if let Some(index) = self.index(tile) {
            self.cells[index] = Cell::new(ground, self.cells[index].walls());
            self.tell_neighbours(tile, !ground.is_open());
        }
    }

    fn tell_neighbours(&mut self, tile: IVec2, solid: bool) {
        for step in Steps::ALL {
            if let Some(index) = self.index(tile + step.offset()) {
                let (cell, back) = (self.cells[index], Steps::only(step.reversed()));
                let walls = if solid { cell.walls() | back } else { cell.walls() & !back };
                self.cells[index] = Cell::new(cell.ground(), walls);
            }
        }
    }
}
