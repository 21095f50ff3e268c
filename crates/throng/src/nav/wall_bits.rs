//! A view's rows and columns as bits, so that a jump or a line of sight reads 64 cells at a time.

use std::ops::ControlFlow;

use glam::{IVec2, Vec2Swizzles, ivec2};

use crate::collections::{Ring, Window, bits_between, grow_with, round, set_bits};
use crate::geometry::{Area, Step, Steps};
use crate::work::Work;

/// The words of a block of 64 cells: where a jump stops going up, and going down; the walls; the corners.
const UP: usize = 0;
const DOWN: usize = 1;
const WALLS: usize = 2;
const CORNERS: usize = 3;

const SOLID: [u64; 4] = [u64::MAX, u64::MAX, u64::MAX, 0];

/// Which cells to look for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Plane {
    /// Those that are not open.
    Walls,
    /// The open ones that lie off a wall's outer corner.
    Corners,
    /// The open ones that stop jumps both ways, which includes all that are rough.
    Stops,
}

impl Plane {
    #[inline(always)]
    fn of(self, block: &[u64; 4]) -> u64 {
        match self {
            Self::Walls => block[WALLS],
            Self::Corners => block[CORNERS],
            Self::Stops => block[UP] & block[DOWN] & !block[WALLS],
        }
    }
}

/// How far a straight jump goes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// The steps to the first cell that stops it.
    pub length: u32,
    /// Whether that is a wall. Otherwise a route may have reason to turn there.
    pub is_dead_end: bool,
}

impl Run {
    /// How many steps it can really take.
    #[inline]
    pub fn open(self) -> u32 {
        self.length - u32::from(self.is_dead_end)
    }
}

/// The rows, or the columns. Each has a wall before its first cell and after its last, and all that
/// is outside the loaded box is wall too.
#[derive(Clone, Debug)]
pub(crate) struct BitLines {
    ring: Ring<6, 0>,
    blocks: Vec<[u64; 4]>,
    /// The loaded box, with places along x and lines along y.
    pub bounds: Area,
}

impl BitLines {
    fn blank(window: Window) -> Self {
        let ring = Ring::new(with_end_walls(window));
        Self { ring, blocks: Vec::with_capacity(ring.len()), bounds: window.bounds }
    }

    fn follow(&mut self, window: Window) {
        self.ring.follow(with_end_walls(window), &mut self.blocks, SOLID);
        self.bounds = window.bounds;
    }

    fn open(&mut self) {
        let Area { min, max } = self.bounds;
        for line in min.y..=max.y {
            for (start, cells) in bits_between(min.x + 1, max.x + 1) {
                self.blocks[self.ring.slot_inside(ivec2(start, line))] =
                    SOLID.map(|it| it & !cells);
            }
        }
    }

    fn fill(&mut self, Area { min, max }: Area) {
        for line in min.y..=max.y {
            for (start, cells) in bits_between(min.x + 1, max.x + 1) {
                let block = &mut self.blocks[self.ring.slot_inside(ivec2(start, line))];
                *block = std::array::from_fn(|it| block[it] & !cells | SOLID[it] & cells);
            }
        }
    }

    #[inline]
    fn set(&mut self, line: i32, place: i32, bits: [bool; 4]) {
        let slot = self.ring.slot_inside(ivec2(place + 1, line));
        set_bits(&mut self.blocks[slot], (place + 1) as u32 % 64, bits);
    }

    #[inline(always)]
    fn locate(&self, line: i32, place: i32) -> (usize, u32) {
        (self.ring.along(ivec2(place + 1, line)), (place + 1) as u32 % 64)
    }

    #[inline(always)]
    fn block(&self, index: usize) -> &[u64; 4] {
        round(&self.blocks, index).unwrap_or(&SOLID)
    }

    #[inline(always)]
    fn run_up_to(&self, plane: usize, line: i32, from: i32) -> Run {
        let (mut index, bit) = self.locate(line, from + 1);
        let (mut stops, mut length) =
            (self.block(index)[plane] & u64::MAX << bit, 1u32.wrapping_sub(bit));
        while stops == 0 {
            (index, length) = (index + 1, length.wrapping_add(64));
            stops = self.block(index)[plane];
        }
        let stop = stops.trailing_zeros();
        Run {
            length: length.wrapping_add(stop),
            is_dead_end: self.block(index)[WALLS] >> stop & 1 == 1,
        }
    }

    #[inline(always)]
    fn run_down_to(&self, plane: usize, line: i32, from: i32) -> Run {
        let (mut index, bit) = self.locate(line, from - 1);
        let (mut stops, mut length) = (self.block(index)[plane] & u64::MAX >> (63 - bit), 1 + bit);
        while stops == 0 {
            (index, length) = (index - 1, length + 64);
            stops = self.block(index)[plane];
        }
        let stop = stops.ilog2();
        Run { length: length - stop, is_dead_end: self.block(index)[WALLS] >> stop & 1 == 1 }
    }

    #[inline(always)]
    fn is_wall(&self, line: i32, place: i32) -> bool {
        let (index, bit) = self.locate(line, place);
        self.block(index)[WALLS] >> bit & 1 == 1
    }

    /// How many cells before `to`, going by `away`, would jump back as far as `to`. `to` is in this line.
    pub(super) fn cells_leading_to(&self, to: IVec2, away: Step) -> i32 {
        let (line, place) = if away.offset().y == 0 { (to.y, to.x) } else { (to.x, to.y) };
        let run = match away.offset().element_sum() {
            1 => self.run_up_to(DOWN, line, place),
            _ => self.run_down_to(UP, line, place),
        };
        run.length as i32
    }

    /// Visits the cells of a plane between two places on a line of the map.
    #[inline(always)]
    pub fn each(
        &self,
        plane: Plane,
        line: i32,
        [first, last]: [i32; 2],
        mut visit: impl FnMut(i32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (mut index, mut skipped) = self.locate(line, first);
        let mut origin = first;
        loop {
            let wanted = u64::MAX >> (63 - (last - origin).min(63));
            let mut bits = plane.of(self.block(index)) >> skipped & wanted;
            while bits != 0 {
                visit(origin + bits.trailing_zeros() as i32)?;
                bits &= bits - 1;
            }
            origin += 64 - std::mem::take(&mut skipped) as i32;
            if origin > last {
                return ControlFlow::Continue(());
            }
            index += 1;
        }
    }
}

/// The window of a line's bits, which start one before its first cell and end one after its last.
fn with_end_walls(window: Window) -> Window {
    let Area { min, max } = window.bounds;
    let bounds = Area { min, max: max + ivec2(2, 0) };
    Window { bounds, capacity: window.capacity + ivec2(2, 0), ..window }
}

fn transposed(Window { bounds: Area { min, max }, capacity, origin }: Window) -> Window {
    Window {
        bounds: Area { min: min.yx(), max: max.yx() },
        capacity: capacity.yx(),
        origin: origin.yx(),
    }
}

/// The rows and their transpose.
#[derive(Clone, Debug)]
pub(crate) struct WallBits {
    pub rows: BitLines,
    pub columns: BitLines,
}

impl WallBits {
    /// Wall bits that are all wall, once they have grown.
    pub(super) fn blank(window: Window) -> Self {
        Self { rows: BitLines::blank(window), columns: BitLines::blank(transposed(window)) }
    }

    pub(super) fn grow(&mut self, work: &mut Work) -> bool {
        let mut grow = |it: &mut BitLines| grow_with(&mut it.blocks, it.ring.len(), SOLID, work);
        grow(&mut self.rows) && grow(&mut self.columns)
    }

    /// Clears the whole of the loaded box.
    pub(super) fn open(&mut self) {
        self.rows.open();
        self.columns.open();
    }

    pub(super) fn follow(&mut self, window: Window) {
        self.rows.follow(window);
        self.columns.follow(transposed(window));
    }

    /// Makes some cells of the loaded box walls.
    pub(super) fn fill(&mut self, cells: Area) {
        self.rows.fill(cells);
        self.columns.fill(Area { min: cells.min.yx(), max: cells.max.yx() });
    }

    /// Every jump stops at a *rough* cell: one where more than the walls decide the best way on.
    #[inline]
    pub(super) fn mark(&mut self, at: IVec2, is_wall: bool, corners: Steps, is_rough: bool) {
        // A route can turn round a corner only once it has passed it.
        let stops = |side: u32| {
            let step = Step::from_index(side);
            is_wall
                || is_rough
                || corners & (Steps::only(step.corner(1)) | Steps::only(step.corner(2)))
                    != Steps::NONE
        };
        let is_corner = !is_wall && corners != Steps::NONE;
        self.rows.set(at.y, at.x, [stops(0), stops(2), is_wall, is_corner]);
        self.columns.set(at.x, at.y, [stops(1), stops(3), is_wall, is_corner]);
    }

    /// The jump from a cell of the map, in a straight direction.
    #[inline(always)]
    pub fn run(&self, from: IVec2, step: Step) -> Run {
        match step.index() & 3 {
            0 => self.rows.run_up_to(UP, from.y, from.x),
            1 => self.columns.run_up_to(UP, from.x, from.y),
            2 => self.rows.run_down_to(DOWN, from.y, from.x),
            _ => self.columns.run_down_to(DOWN, from.x, from.y),
        }
    }

    /// Whether a cell of the map is not open.
    #[inline(always)]
    pub fn is_wall(&self, at: IVec2) -> bool {
        self.rows.is_wall(at.y, at.x)
    }
}
