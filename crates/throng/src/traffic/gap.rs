//! The places where a route goes between two walls that are close together.

use glam::{IVec2, Vec2};

use crate::geometry::{Step, Steps, Topology};
use crate::nav::{Cell, View};

/// A gap of more cells than this holds nobody up, unless they are too wide to pass each other in it.
const MOST_CELLS: i32 = 3;

/// A line across a route, from wall to wall, in tile space. Each end of a link is one too.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub centre: Vec2,
    /// A unit vector, the way that the route goes through.
    pub way: Vec2,
    pub width: f32,
    /// Its first cell, the step to the next, and how many there are.
    pub cells: (IVec2, IVec2, i32),
    /// Whether the agent that found it could not pass its like there.
    pub is_narrow: bool,
    pub is_link: bool,
}

/// Finds gaps for agents of one size.
#[derive(Clone, Copy)]
pub(super) struct Gauge<'a> {
    pub view: &'a View,
    pub radius: f32,
}

impl Gauge<'_> {
    /// A cell as it is while every door is open.
    #[inline]
    pub fn cell(self, cell: IVec2) -> Cell {
        match self.view.has_breakables() {
            true => self.view.cells.without_walls(cell, |_, ground| ground.is_door()),
            false => self.view.cells.get(cell),
        }
    }

    /// The gap that a route meets in a cell, if it comes from one neighbour and goes on to another.
    #[inline]
    pub fn gap_in(self, cell: IVec2, [from, to]: [Option<Step>; 2]) -> Option<Gap> {
        let walls = self.cell(cell).walls();
        let between_walls = to.filter(|_| walls != Steps::NONE);
        let gap = between_walls.and_then(|to| self.between_walls(cell, walls, from, to));
        gap.or_else(|| self.across(cell, from.map(Step::reversed).or(to)?))
    }

    /// Whether one who stands in a cell is in a passage already.
    pub fn is_confined(self, cell: IVec2) -> bool {
        let (walls, topology) = (self.cell(cell).walls(), self.view.topology);
        let is_between = |side: Step| walls.contains(side) && walls.contains(side.reversed());
        let has_corner_free = !walls & (!walls).with_corners() & !Steps::STRAIGHT != Steps::NONE;
        topology.sides().any(is_between) || !topology.is_hex() && !has_corner_free
    }

    /// The gap at one end of a link. The two ways over a link are opposite, wherever its ends lie.
    pub fn link_end(self, cell: IVec2, [entry, exit]: [IVec2; 2]) -> Gap {
        let way = if entry.to_array() < exit.to_array() { Vec2::X } else { -Vec2::X };
        Gap { is_link: true, ..self.gap(self.view.centre(cell), way, (cell, IVec2::ZERO, 1)) }
    }

    /// A cell is a gap if walls part the neighbour that a route comes from and the one that it goes to.
    #[inline(never)]
    fn between_walls(self, cell: IVec2, walls: Steps, from: Option<Step>, to: Step) -> Option<Gap> {
        let topology = self.view.topology;
        let ahead = open_arc(topology, walls, to);
        let others = || (!walls & !ahead & topology.sides()).next();
        let behind = open_arc(topology, walls, from.or_else(others)?);
        if ahead & behind != Steps::NONE || ahead == Steps::NONE || behind == Steps::NONE {
            return None;
        }
        let middle = |arc: Steps| {
            let sides = arc & topology.sides();
            let sum = sides.map(|side| topology.span(side.offset()).as_vec2()).sum::<Vec2>();
            (sum.normalize_or_zero(), sides.count())
        };
        let (centre, cells) = (self.view.centre(cell), (cell, IVec2::ZERO, 1));
        Some(match [behind, ahead].map(middle) {
            // It is the mouth of something narrower than itself.
            [(_, 2..), (onward, 1)] => self.gap(centre + onward / 2.0, onward, cells),
            [(back, 1), (_, 2..)] => self.gap(centre + back / 2.0, -back, cells),
            [(back, sides), (onward, _)] => {
                let gap = self.gap(centre, (onward - back).normalize_or(onward), cells);
                let is_between_corners = sides > 1 && !topology.is_hex();
                let width = gap.width * std::f32::consts::SQRT_2;
                match is_between_corners {
                    true => Gap { width, is_narrow: width < 4.0 * self.radius, ..gap },
                    false => gap,
                }
            }
        })
    }

    /// The short row of open cells that a step leads into, if there is one.
    #[inline]
    fn across(self, cell: IVec2, step: Step) -> Option<Gap> {
        let (topology, width) = (self.view.topology, self.view.class.width);
        let most = MOST_CELLS.max((4.0 * self.radius) as i32 + 1 - width);
        let rows = [IVec2::X, IVec2::Y, IVec2::new(-1, 1)];
        let rows = rows.into_iter().take(if topology.is_hex() { 3 } else { 2 });
        rows.filter(|row| row.perp_dot(step.offset()) != 0).find_map(|row| {
            let is_open = |cell| {
                let ground = self.view.cells.get(cell).ground();
                ground.is_open() || ground.is_door()
            };
            let run = |way: IVec2, most| (0..most).find(|it| !is_open(cell + way * (it + 1)));
            let before = run(-row, most)?;
            let count = before + 1 + run(row, most - before)?;
            let (first, along) = (cell - row * before, topology.span(row).as_vec2());
            let way =
                along.perp() * along.perp_dot(topology.span(step.offset()).as_vec2()).signum();
            let centre = self.view.centre(first) + along * (count - 1) as f32 / 2.0;
            Some(self.gap(centre, way, (first, row, count)))
        })
    }

    fn gap(self, centre: Vec2, way: Vec2, cells @ (_, _, count): (IVec2, IVec2, i32)) -> Gap {
        let width = (count + self.view.class.width - 1) as f32;
        let is_narrow = count == 1 || width < 4.0 * self.radius;
        Gap { centre, way, width, cells, is_narrow, is_link: false }
    }
}

impl Gap {
    /// The same for all who go through one gap the same way.
    pub fn place(&self) -> [i32; 4] {
        let [place, way] = [self.centre * 8.0 + 0.25, self.way * 1.9].map(|it| it.as_ivec2());
        [place.x, place.y, way.x, way.y]
    }

    pub fn each_cell(self) -> impl Iterator<Item = IVec2> {
        let (first, step, count) = self.cells;
        (0..count).map(move |number| first + step * number)
    }
}

/// The open neighbours that can be reached from one, going round a cell either way.
fn open_arc(topology: Topology, walls: Steps, from: Step) -> Steps {
    let ring = topology.ring();
    let start = ring.iter().position(|&step| step == from).unwrap_or(0);
    let round = |stride: usize| {
        let steps = (0..ring.len()).map(move |it| ring[(start + it * stride) % ring.len()]);
        steps.take_while(|&step| !walls.contains(step))
    };
    round(1).chain(round(ring.len() - 1)).fold(Steps::NONE, |arc, it| arc | Steps::only(it))
}
