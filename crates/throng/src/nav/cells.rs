//! The flat array behind a view, and the one definition of what is solid to a step or a disc.

use glam::{DVec2, IVec2, Vec2};

use super::cell_sides::CellSides;
use crate::collections::{Ring, Window, grow_with, round};
use crate::geometry::{
    Area, Line, Rate, Span, Step, Steps, TileId, Topology, hex, nearest_on_segment,
};
use crate::map::{Ground, TileSides};
use crate::work::Work;

/// A tile's ground and which of its neighbours are walls, so that one read settles every step. A
/// closed side counts as a wall beyond it, and its end as a wall across that corner.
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
    pub fn with_walls(self, more: Steps) -> Self {
        Self(self.0 | u32::from(more.0))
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

/// Every slot that the loaded box does not use holds [`Cell::OUTSIDE`].
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    window: Window,
    ring: Ring,
    cells: Vec<Cell>,
    pub sides: CellSides,
}

impl Cells {
    /// Cells that are solid once they have grown.
    pub(super) fn blank(window: Window) -> Self {
        let ring = Ring::new(window);
        Self { window, ring, cells: Vec::with_capacity(ring.len()), sides: CellSides::default() }
    }

    pub(super) fn grow(&mut self, work: &mut Work) -> bool {
        grow_with(&mut self.cells, self.ring.len(), Cell::OUTSIDE, work)
    }

    /// Has the box fill a blank array with ordinary ground. Those at its edge have yet to learn their walls.
    pub(super) fn open(&mut self) {
        self.cells.resize(self.ring.len(), Cell::new(Ground::OPEN, Steps::NONE));
    }

    /// Takes up a window that has all the cells that are not solid.
    pub(super) fn follow(&mut self, window: Window) {
        // A solid cell that leaves the box may still know of open ones beside it.
        let kept = window.bounds.moved(window.origin - self.window.origin);
        let rim = self.bounds().within(kept.grown(1, 1)).without(kept);
        rim.into_iter().flat_map(Area::tiles).for_each(|cell| self.put(cell, Cell::OUTSIDE));
        self.ring.follow(window, &mut self.cells, Cell::OUTSIDE);
        self.window = window;
    }

    #[inline]
    pub fn window(&self) -> Window {
        self.window
    }

    /// The box of what is loaded.
    #[inline]
    pub fn bounds(&self) -> Area {
        self.window.bounds
    }

    #[inline(always)]
    pub fn ring(&self) -> &Ring {
        &self.ring
    }

    /// Any tile's cell: outside the map is solid.
    #[inline]
    pub fn get(&self, tile: IVec2) -> Cell {
        let cell = self.ring.has(tile).then(|| round(&self.cells, self.ring.along(tile)));
        cell.flatten().copied().unwrap_or(Cell::OUTSIDE)
    }

    /// So many cells eastward from one, if they are all on the map and lie together in memory.
    #[inline]
    pub fn row<const N: usize>(&self, first: IVec2) -> Option<&[Cell; N]> {
        self.ring.slot(first + IVec2::X * (N as i32 - 1))?;
        self.cells[self.ring.slot(first)?..].first_chunk()
    }

    #[inline]
    pub fn sides_at(&self, tile: IVec2) -> TileSides {
        self.sides.at(tile.wrapping_add(self.window.origin))
    }

    /// The ground of the side that a step crosses, if that is a gate.
    pub fn gate(&self, tile: IVec2, step: Step) -> Option<Ground> {
        self.sides.gate(tile + self.window.origin, step)
    }

    /// A cell as a disc on a line meets it. A gate that the line may have come in by is not in its way.
    #[inline]
    pub fn on_line(&self, cell: Cell, line: &Line, span: Span, radius: f64) -> Cell {
        if self.sides.is_empty() || cell.walls() == Steps::NONE {
            cell
        } else {
            self.among_sides(cell, line, span, radius)
        }
    }

    #[inline(never)]
    fn among_sides(&self, cell: Cell, line: &Line, span: Span, radius: f64) -> Cell {
        let (TileSides { entries, posts, .. }, [from, to]) =
            (self.sides_at(span.tile), [0.0, 1.0].map(|it| line.point(it)));
        // A line may start or end by a post, but not go past it.
        let is_passed = |post: DVec2| {
            let nearest = nearest_on_segment(post, from, to).distance(post);
            nearest < radius.min(from.distance(post) - 1e-3).min(to.distance(post) - 1e-3)
        };
        if posts.map(|side| hex::corner(span.tile, side)).any(is_passed) {
            return Cell::OUTSIDE;
        }
        let (way, topology) =
            (to - from, if line.is_hex { Topology::HEX } else { Topology::FOUR_WAY });
        let is_behind = |step: Step| {
            entries.contains(step)
                && topology.span(step.offset()).dot(way) < 0.0
                && self.get(span.tile + step.offset()).is_open()
        };
        Cell::new(cell.ground(), cell.walls() & !Steps::matching(is_behind))
    }

    /// A tile's cell, as it would be if the walls that pass a test were ordinary ground, and every gate open.
    #[inline]
    pub fn without_walls(&self, tile: IVec2, is_gone: impl Fn(IVec2, Ground) -> bool) -> Cell {
        self.without_sides(tile, is_gone).with_walls(self.sides_at(tile).barred())
    }

    /// The same with no sides at all.
    #[inline]
    pub fn without_sides(&self, tile: IVec2, is_gone: impl Fn(IVec2, Ground) -> bool) -> Cell {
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
    pub fn at(&self, id: TileId) -> Cell {
        self.get(id.tile())
    }

    /// The rate of the open tile that is some way from another. A wall, or one just off the map, gives nonsense,
    /// but no panic.
    #[inline]
    pub fn rate(&self, id: TileId, way: IVec2) -> Rate {
        round(&self.cells, self.ring.along_from(id, way))
            .map_or(0, |cell| cell.ground().open_rate())
    }

    /// Writes a cell, and tells its neighbours nothing.
    #[inline]
    pub(super) fn put(&mut self, tile: IVec2, cell: Cell) {
        if let Some(own) = self.ring.slot(tile).and_then(|index| self.cells.get_mut(index)) {
            *own = cell;
        }
    }

    /// Makes a cell like those off the map, and returns the ground that it had.
    #[inline]
    pub(super) fn take(&mut self, tile: IVec2) -> Ground {
        let own = self.ring.slot(tile).and_then(|index| self.cells.get_mut(index));
        own.map_or(Ground::SOLID, |own| std::mem::replace(own, Cell::OUTSIDE).ground())
    }

    pub(super) fn set(&mut self, tile: IVec2, ground: Ground) {
        if let Some(index) = self.ring.slot(tile) {
            self.cells[index] = Cell::new(ground, self.cells[index].walls());
            self.tell_neighbours(tile, !ground.is_open());
        }
    }

    fn tell_neighbours(&mut self, tile: IVec2, solid: bool) {
        for step in Steps::ALL {
            if let Some(index) = self.ring.slot(tile + step.offset()) {
                let (cell, back) = (self.cells[index], Steps::only(step.reversed()));
                let walls = if solid { cell.walls() | back } else { cell.walls() & !back };
                let sides = self.sides_at(tile + step.offset());
                self.cells[index] = Cell::new(cell.ground(), walls | sides.walls);
            }
        }
    }
}
