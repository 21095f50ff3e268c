//! Walls as a disc meets them when it is pushed about.

use glam::{DVec2, IVec2, Vec2, ivec2};

use super::cells::Cell;
use super::grid::Grid;
use super::view::View;
use crate::geometry::{Rate, Step, Steps, hex, nearest_on_segment};
use crate::map::{AgentClass, TileSides};

/// A move is made in pieces of this length, so that none passes over a tile.
const PIECE: f32 = 0.25;

/// Nobody is pushed onto ground that costs over this many times as much as its own.
const VERGE: Rate = 2;

/// A leg that is this near a tile touches it.
const GRAZE: f32 = 0.05;

/// A grid as one class sees it, even if that has no view yet. Points are in tile space.
pub(crate) struct WallProbe<'a> {
    pub grid: &'a Grid,
    pub class: AgentClass,
    view: Option<&'a View>,
    /// Whether all ground is known to be ordinary.
    is_even: bool,
    /// Whether some ground is dearer than other, so that there may be a verge to keep off.
    pub has_verges: bool,
    shift: Vec2,
    /// How far a disc can go from a cell with no wall beside it, and meet none.
    leeway: f32,
}

impl<'a> WallProbe<'a> {
    #[inline]
    pub fn new(grid: &'a Grid, class: &AgentClass) -> Self {
        let (view, class) = (grid.ready_view(class), class.clone().on(grid.topology()));
        let is_even = view.is_some_and(|view| view.uniform_cost() == Some(1.0));
        let has_verges = view.is_some_and(|view| view.uniform_cost().is_none());
        let leeway = if class.topology.is_hex() { 0.3 } else { 0.5 };
        Self { grid, shift: class.shift(), class, view, is_even, has_verges, leeway }
    }

    #[inline]
    pub fn cell(&self, cell: IVec2) -> Cell {
        match self.view {
            Some(view) => view.cells.get(cell),
            None => self.cell_from_tiles(cell),
        }
    }

    #[cold]
    fn cell_from_tiles(&self, cell: IVec2) -> Cell {
        let ground = Cell::among(cell, |cell| self.grid.tiles.hardest_under(cell, &self.class));
        ground.with_walls(self.sides_at(cell).walls)
    }

    pub fn sides_at(&self, cell: IVec2) -> TileSides {
        let (sides, class) = (&self.grid.tiles.sides, &self.class);
        match self.view {
            Some(view) => view.cells.sides_at(cell),
            None if sides.is_empty() || class.width > 1 => TileSides::default(),
            None => sides.at(cell.wrapping_add(self.grid.origin()), &class.profile, class.topology),
        }
    }

    #[inline]
    fn cell_at(&self, point: Vec2) -> Cell {
        self.cell(self.tile_at(point - self.shift))
    }

    /// What a speed on ordinary ground comes to at a point.
    #[inline]
    pub fn speed_at(&self, point: Vec2, speed: f32) -> f32 {
        if self.is_even { speed } else { speed / self.cell_at(point).ground().slowness() as f32 }
    }

    /// A distance that a disc can surely go from a point, any way, and meet no wall.
    #[inline(never)]
    pub fn room_at(&self, point: Vec2) -> f32 {
        let tile = self.tile_at(point - self.shift);
        let cell = self.cell(tile);
        let is_rough = || self.has_verges && self.view.is_some_and(|view| view.is_rough(tile));
        if cell.is_open() & (cell.walls() == Steps::NONE) && !is_rough() {
            self.leeway
        } else {
            0.0
        }
    }

    pub fn is_in_wall(&self, point: Vec2) -> bool {
        !self.cell_at(point).is_open()
    }

    /// How far a disc can go towards `aim` before it meets a wall or slower or faster ground, and
    /// its share of its usual speed until then. It looks no further once that is `enough`.
    pub fn clear_run(&self, from: DVec2, aim: Vec2, radius: f32, enough: f32) -> (f32, f32) {
        let Some(view) = self.view else { return (0.0, 1.0) };
        let mut line = view.topology.line(from - self.shift.as_dvec2(), (aim - self.shift).into());
        let (length, radius) = (line.length(), self.class.clearance(radius).walked());
        let (mut run, mut slowness) = (0.0, None);
        while let Some(span) = line.next().filter(|_| run < enough) {
            let cell = view.cells.on_line(view.cells.get(span.tile), &line, span, radius);
            let here = cell.ground();
            if !cell.admits(&line, span, radius)
                || *slowness.get_or_insert(here.slowness()) != here.slowness()
            {
                break;
            }
            run = (span.leave * length) as f32;
        }
        // A hair less, so that rounding never carries it into a tile that has not been checked.
        (run - 1e-4, slowness.map_or(1.0, f64::recip) as f32)
    }

    /// Visits each wall within `reach` of a disc's edge, with the way to it and the gap.
    #[inline]
    pub fn each_wall(
        &self,
        point: Vec2,
        radius: f32,
        reach: f32,
        mut visit: impl FnMut(Vec2, f32),
    ) {
        let (point, radius) = (point - self.shift, self.clearance(radius) as f32);
        let tile = self.tile_at(point);
        let cell = self.cell(tile);
        let is_hex = self.class.topology.is_hex();
        let corners = if is_hex { Steps::NONE } else { cell.outer_corners() };
        for step in cell.walls() & self.class.topology.sides() | corners {
            let to_wall = if is_hex {
                let own = point.as_dvec2() - hex::centre(tile);
                (hex::nearest_on_edge(own, step) - own).as_vec2()
            } else {
                let low = (tile + step.offset()).as_vec2();
                point.clamp(low, low + 1.0) - point
            };
            let (towards, distance) = to_wall.normalize_and_length();
            if distance - radius < reach {
                visit(towards, distance - radius);
            }
        }
    }

    /// Visits each verge within `reach` of a point, with the way to it and the gap. A verge is
    /// ground that is far dearer than that at the point, and than that on the nearest part of a leg.
    pub fn each_verge(
        &self,
        point: Vec2,
        leg: [Vec2; 2],
        reach: f32,
        mut visit: impl FnMut(Vec2, f32),
    ) {
        let (topology, point) = (self.class.topology, point - self.shift);
        let (tile, [from, to]) = (self.tile_at(point), leg.map(|it| DVec2::from(it - self.shift)));
        let rate = |tile| self.cell(tile).ground().rate();
        let own = self.cell(tile);
        for step in topology.exits(own.walls()).filter(|_| self.has_verges) {
            let other = tile + step.offset();
            // An open door is dear too, but is there to be gone through.
            let is_in_wall = || self.cell(other).walls() & topology.sides() != Steps::NONE;
            if rate(other) > VERGE * own.ground().rate()
                && topology.ring().contains(&step)
                && !is_in_wall()
            {
                let nearest = topology.nearest_in(other, point.into()).as_vec2();
                let (towards, gap) = (nearest - point).normalize_and_length();
                let on_leg = nearest_on_segment(topology.centre(other).into(), from, to).as_vec2();
                let is_crossed = |at: Vec2| VERGE * rate(self.tile_at(at)) >= rate(other);
                // Two dear tiles that meet at a corner must not shut a leg that passes between them.
                let is_pinched = || {
                    topology.nearest_in(other, on_leg.into()).as_vec2().distance(on_leg) < GRAZE
                        && is_crossed(2.0 * on_leg - topology.centre(other))
                };
                if gap < reach && !is_crossed(on_leg.move_towards(point, 0.01)) && !is_pinched() {
                    visit(towards, gap);
                }
            }
        }
    }

    /// The move that a disc makes when it tries for this one, sliding along walls. It goes no
    /// further than it tried to, and one that is in a wall stays there.
    pub fn slide(&self, from: Vec2, by: Vec2, radius: f32) -> Vec2 {
        let (start, length) = (from - self.shift, by.length());
        let (pieces, radius) = ((length / PIECE) as u32 + 1, self.clearance(radius));
        let moved = |by: Vec2| {
            let piece = by / pieces as f32;
            (0..pieces).fold(start, |at, _| self.slide_once(at, at + piece, radius)) - start
        };
        let mut made = moved(by);
        // A corner can fling it further. Cutting that short would end inside the corner.
        let rounding = 1e-5 + 2.5e-7 * start.abs().max_element();
        if made.length() > length + rounding {
            made = moved(by * (0.95 * length / made.length()));
        }
        made.clamp_length_max(length)
    }

    #[inline]
    fn slide_once(&self, from: Vec2, to: Vec2, radius: f64) -> Vec2 {
        let (tile, next) = (self.tile_at(from), self.tile_at(to));
        let cell = self.cell(tile);
        if !cell.is_open() {
            return from;
        }
        if cell.walls() == Steps::NONE && tile == next {
            return to;
        }
        let gap = next - tile;
        let can_take = |offset: &IVec2| {
            self.class.topology.exits(cell.walls()).any(|step: Step| step.offset() == *offset)
        };
        let taken = [gap, ivec2(gap.x, 0), ivec2(0, gap.y)].into_iter().find(can_take);
        let tile = tile + taken.unwrap_or_default();
        let fit = |point| self.cell(tile).fit(self.class.topology, tile, point, radius);
        match self.class.topology.is_hex() && !self.grid.tiles.sides.is_empty() {
            true => {
                fit(hex::clear_of_corners(self.sides_at(tile).posts, tile, fit(to).into(), radius)
                    .as_vec2())
            }
            false => fit(to),
        }
    }

    #[inline]
    fn clearance(&self, radius: f32) -> f64 {
        self.class.clearance(radius).fitted()
    }

    /// The tile of a point that is not far off the map. `floor` is a library call on baseline x86-64.
    #[inline]
    fn tile_at(&self, point: Vec2) -> IVec2 {
        if self.class.topology.is_hex() {
            return hex::tile_at(point.into());
        }
        let tile = point.as_ivec2();
        tile - IVec2::from(point.cmplt(tile.as_vec2()))
    }
}
