//! How tiles join: neighbours, step lengths, lines, and which tile holds a point.

use glam::{DVec2, IVec2, Vec2};

use super::area::Area;
use super::cost::{Cost, Distance, PLAIN, Rate, STRAIGHT, in_tiles};
use super::hex;
use super::line::Line;
use super::step::{Step, Steps};

/// How tiles join, and what a step costs. A diagonal step needs both side tiles open, unless a request cuts corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    steps: Steps,
    /// The steps that cross an edge, and so pass no other tile.
    sides: Steps,
    diagonal: u16,
    /// How many halves of a step are priced by the tile that it leaves.
    halves_left: u8,
    /// The smallest of costs, added to a diagonal that is no longer than a straight step. So of equal
    /// routes the straightest wins, and jumps still hold.
    tie_break: u8,
}

impl Topology {
    /// Squares with straight and diagonal steps. This is the default.
    pub const EIGHT_WAY: Self = Self {
        steps: Steps::ALL,
        sides: Steps::STRAIGHT,
        diagonal: 1393,
        halves_left: 1,
        tie_break: 0,
    };
    /// Eight-way with diagonals that cost 1, as a king moves in chess.
    pub const CHEBYSHEV: Self = Self { diagonal: STRAIGHT as u16, tie_break: 1, ..Self::EIGHT_WAY };
    /// Squares with straight steps only. Smoothed waypoints may still run at any angle.
    pub const FOUR_WAY: Self = Self { steps: Steps::STRAIGHT, ..Self::EIGHT_WAY };
    /// Eight-way with diagonals of exactly 1.4: ten times any cost gives the textbook's 10 and 14.
    pub const TEXTBOOK: Self = Self { diagonal: 1379, ..Self::EIGHT_WAY };
    /// Regular hexes with six steps, each of length 1. Tiles have axial indices: (1, 0), (0, 1) and
    /// (-1, 1) are neighbours of (0, 0), at 0°, 60° and 120° in tile space.
    pub const HEX: Self =
        Self { steps: Steps::HEX, sides: Steps::HEX, diagonal: STRAIGHT as u16, ..Self::EIGHT_WAY };

    /// Prices a step by the tile that it enters, as board games do, and not by the mean of its two.
    ///
    /// ```
    /// let tactics = throng::Topology::FOUR_WAY.paying_on_entry();
    /// ```
    pub const fn paying_on_entry(self) -> Self {
        Self { halves_left: 0, ..self }
    }

    /// Whether a step is priced by [the tile that it enters](Self::paying_on_entry).
    #[inline]
    pub const fn pays_on_entry(self) -> bool {
        self.halves_left == 0
    }

    /// The cost of the best route between two tiles on empty, ordinary ground.
    pub fn distance_between(self, a: IVec2, b: IVec2) -> f64 {
        let gap = a.saturating_sub(b).clamp(IVec2::splat(-i32::MAX), IVec2::MAX);
        self.in_tiles(self.distance(PLAIN).across(gap))
    }

    /// A cost as games see it, with its ties whole again.
    pub(crate) fn in_tiles(self, cost: Cost) -> f64 {
        in_tiles(if self.tie_break > 0 { cost - cost % Cost::from(STRAIGHT) } else { cost })
    }

    /// The tile that holds a point, on a grid whose [origin](crate::Grid::origin) is zero.
    #[inline]
    pub fn tile_at(self, point: Vec2) -> IVec2 {
        // Far enough out to be off any map, near enough that differences cannot overflow.
        const FAR: Vec2 = Vec2::splat(16_777_216.0);
        let point = point.max(-FAR).min(FAR);
        if self.is_hex() { hex::tile_at(point.into()) } else { point.floor().as_ivec2() }
    }

    /// The centre of a tile, on a grid whose [origin](crate::Grid::origin) is zero.
    #[inline]
    pub fn centre(self, tile: IVec2) -> Vec2 {
        if self.is_hex() { hex::centre(tile).as_vec2() } else { tile.as_vec2() + 0.5 }
    }

    /// The way from any tile to the one that is `gap` on from it.
    pub(crate) fn span(self, gap: IVec2) -> DVec2 {
        if self.is_hex() { hex::span(gap.into()) } else { gap.into() }
    }

    /// A tile's edges, anticlockwise: the step to the tile beyond each, and its ends from the centre.
    #[doc(hidden)]
    pub fn edges(self) -> impl Iterator<Item = (IVec2, [Vec2; 2])> {
        let sides = hex::SIDES.into_iter().filter(move |&side| self.sides.contains(side));
        sides.map(move |side| {
            let way = side.offset().as_vec2() / 2.0;
            let ends = match self.is_hex() {
                true => hex::edge(side).map(|end| end.as_vec2()),
                false => [way - way.perp(), way + way.perp()],
            };
            (side.offset(), ends)
        })
    }

    /// Whether its tiles are hexes.
    #[inline]
    pub fn is_hex(self) -> bool {
        self.sides == Steps::HEX
    }

    #[inline]
    pub(crate) fn sides(self) -> Steps {
        self.sides
    }

    /// The steps to all the tiles that touch one, anticlockwise.
    pub(crate) fn ring(self) -> &'static [Step] {
        const SQUARES: [Step; 8] = {
            let step = Step::from_index;
            [step(0), step(4), step(1), step(5), step(2), step(6), step(3), step(7)]
        };
        if self.is_hex() { &hex::SIDES } else { &SQUARES }
    }

    /// The steps that leave a tile without entering one of `walls` or cutting its corner. Some may
    /// not be among [`steps`](Self::steps).
    #[inline]
    pub(crate) fn exits(self, walls: Steps) -> Steps {
        !walls & ((!walls).with_corners() | self.sides)
    }

    /// The nearest point of a tile.
    pub(crate) fn nearest_in(self, tile: IVec2, point: DVec2) -> DVec2 {
        match self.is_hex() {
            true => hex::centre(tile) + hex::clamp(point - hex::centre(tile)),
            false => point.clamp(tile.as_dvec2(), tile.as_dvec2() + 1.0),
        }
    }

    /// An area that holds every tile whose centre is in a box.
    pub(crate) fn centred_in(self, min: Vec2, max: Vec2) -> Area {
        let floor = |point| Self::default().tile_at(point);
        if !self.is_hex() {
            return Area { min: -floor(0.5 - min), max: floor(max - 0.5) };
        }
        let [west, east] =
            [min.with_y(max.y), max.with_y(min.y)].map(|it| hex::to_axial(it.into()).as_vec2());
        Area { min: -floor(-west.with_y(east.y)), max: floor(east.with_y(west.y)) }
    }

    /// The square of the distance between two centres.
    pub(crate) fn distance_squared(self, gap: IVec2) -> i64 {
        let gap = gap.as_i64vec2();
        gap.length_squared() + if self.is_hex() { gap.x * gap.y } else { 0 }
    }

    /// The least that can be, for tiles whose indices are this far apart on either axis.
    pub(crate) fn least_squared(self, apart: i32) -> i64 {
        i64::from(apart).pow(2) * if self.is_hex() { 3 } else { 4 } / 4
    }

    #[inline]
    pub(crate) fn steps(self) -> Steps {
        self.steps
    }

    pub(crate) fn has_diagonals(self) -> bool {
        self.steps == Steps::ALL
    }

    /// The cost of a step between tiles of these two rates.
    #[inline]
    pub(crate) fn step_cost(self, step: Step, from: Rate, to: Rate) -> Cost {
        let (length, tie_break) = match step.is_diagonal() {
            true => (Cost::from(self.diagonal), self.tie_break),
            false => (Cost::from(STRAIGHT), 0),
        };
        // Only the last product differs from one neighbour to the next.
        let left = Cost::from(self.halves_left);
        length * left * Cost::from(from)
            + Cost::from(tie_break)
            + length * (2 - left) * Cost::from(to)
    }

    /// The costs of a straight and of a diagonal step on ground of one rate.
    pub(crate) fn step_costs(self, rate: Rate) -> [Cost; 2] {
        let [straight, diagonal] = [STRAIGHT, self.diagonal.into()]
            .map(|length| Cost::from(length) * Cost::from(2 * rate));
        [straight, diagonal + Cost::from(self.tie_break)]
    }

    /// The cost of the best route across empty ground of one rate.
    #[inline]
    pub(crate) fn distance(self, rate: Rate) -> Distance {
        let [straight, diagonal] = self.step_costs(rate);
        let shorter = [4, 5].map(|step| match self.steps.contains(Step::from_index(step)) {
            true => diagonal - straight,
            false => straight,
        });
        Distance { longer: straight, shorter }
    }

    /// The tiles that a straight line passes through.
    #[inline]
    pub(crate) fn line(self, from: DVec2, to: DVec2) -> Line {
        if self.is_hex() { Line::across_hexes(from, to) } else { Line::across_squares(from, to) }
    }
}

impl Default for Topology {
    fn default() -> Self {
        Self::EIGHT_WAY
    }
}
