//! The steps that a piece can take off its trail.

use glam::IVec2;

use super::piece::Piece;
use crate::geometry::{Step, Steps};
use crate::map::Zone;
use crate::nav::{Grid, WallProbe, ZonedView};

/// The map as one piece meets it.
pub(super) struct Ground<'a> {
    pub probe: WallProbe<'a>,
    zones: &'a [Zone],
}

impl<'a> Ground<'a> {
    pub fn new(grid: &'a Grid, piece: &Piece, zones: &'a [Zone]) -> Self {
        Self { probe: WallProbe::new(grid, &piece.traits.class), zones }
    }

    /// The steps off its trail that a piece can take from a cell. It can take each back.
    pub fn exits(&self, cell: IVec2) -> Steps {
        let (grid, topology) = (self.probe.grid, self.probe.class.topology);
        let open = topology.exits(self.probe.cell(cell).walls())
            & topology.steps()
            & !self.probe.sides_at(cell).parted();
        let Some(view) = grid.ready_view(&self.probe.class).filter(|_| !self.zones.is_empty())
        else {
            return open;
        };
        let zoned = ZonedView { grid, view, zones: self.zones };
        if zoned.forbids(cell) { open } else { open & topology.exits(zoned.cell(cell).walls()) }
    }

    /// Whether a cell is between two walls.
    pub fn is_narrow(&self, cell: IVec2) -> bool {
        let walls = self.probe.cell(cell).walls() & self.probe.class.topology.sides();
        walls.into_iter().any(|side| walls.contains(side.reversed()))
    }

    pub fn can_step(&self, from: IVec2, to: IVec2) -> bool {
        Step::between(from, to).is_some_and(|step| self.exits(from).contains(step))
    }

    pub fn cost(&self, step: Step, to: IVec2) -> f32 {
        let length = if self.probe.class.topology.sides().contains(step) {
            1.0
        } else {
            std::f32::consts::SQRT_2
        };
        length * self.probe.cell(to).ground().cost() as f32
    }

    /// The cost of going straight from one cell to another near it, whose cells it writes in `back`.
    pub fn way(&self, from: IVec2, to: IVec2, back: &mut [IVec2]) -> Option<(f32, usize)> {
        let Some((first, rest)) = back.split_first_mut().filter(|_| from != to) else {
            return (from == to).then_some((0.0, 0));
        };
        let mut nearer = self
            .exits(from)
            .filter(|it| self.steps_between(from + it.offset(), to) < self.steps_between(from, to));
        nearer.find_map(|step| {
            *first = from + step.offset();
            self.way(*first, to, rest)
                .map(|(cost, steps)| (cost + self.cost(step, *first), steps + 1))
        })
    }

    pub fn steps_between(&self, a: IVec2, b: IVec2) -> usize {
        let (gap, topology) = (a - b, self.probe.class.topology);
        (match () {
            () if topology.has_diagonals() => gap.abs().max_element(),
            () if topology.is_hex() => gap.abs().max_element().max(gap.element_sum().abs()),
            () => gap.abs().element_sum(),
        }) as usize
    }
}
