//! The one general rule of which steps can be taken from a cell, and what each costs.

use glam::IVec2;

use super::zoned_view::ZonedView;
use crate::geometry::{Cost, Step, Steps};
use crate::map::{Ground, TileSides};

/// A cell that an agent is about to leave.
pub(crate) struct Departure<'a> {
    zoned: ZonedView<'a>,
    cell: IVec2,
    pub here: Ground,
    /// The zones that it is on the forbidden ground of, a bit for each.
    inside: u32,
    /// The ground that each step leads to, if there are zones.
    around: [Ground; 8],
    sides: TileSides,
    diagonals: Steps,
}

impl<'a> Departure<'a> {
    #[inline]
    pub fn new(zoned: ZonedView<'a>, cell: IVec2, cuts_corners: bool) -> Self {
        let (view, topology) = (zoned.view, zoned.view.topology);
        let (own, sides) = (view.cells.get(cell), view.cells.sides_at(cell));
        let (mut here, mut walls, mut inside) = (own.ground(), own.walls(), 0);
        let mut around = [Ground::SOLID; 8];
        if !zoned.zones.is_empty() {
            inside = zoned.zones_forbidding(cell);
            // Whoever starts on a blocked tile can still leave it.
            here = Some(zoned.ground_leaving(inside, cell))
                .filter(|it| it.is_passable())
                .unwrap_or(here);
            for step in topology.steps() {
                around[step.index()] = zoned.ground_leaving(inside, cell + step.offset());
            }
            walls = walls | Steps::matching(|step| !around[step.index()].is_open());
        }
        let flanked = if cuts_corners { (!walls).with_flanks() } else { (!walls).with_corners() };
        let diagonals = if here.is_open() { !walls & flanked } else { Steps::NONE };
        let diagonals = diagonals & topology.steps() & !topology.sides();
        Self { zoned, cell, here, inside, around, sides, diagonals }
    }

    /// The cost of a step and the ground that it leads to, if it is allowed.
    #[inline]
    pub fn step(&self, step: Step) -> Option<(Cost, Ground)> {
        let (view, there) = (self.zoned.view, self.ground_after(step, self.sides.barred())?);
        let gate = self.sides.exits.contains(step).then(|| view.cells.gate(self.cell, step));
        let tolls = there.toll() + gate.flatten().map_or(0, Ground::side_toll);
        Some((view.topology.step_cost(step, self.here.rate(), there.rate()) + tolls, there))
    }

    /// The same for a search from the goal, where the agent would come the other way. A route's
    /// tolls for tiles are the same in either order.
    #[inline]
    pub fn step_back(&self, step: Step) -> Option<(Cost, Ground)> {
        let (view, there) =
            (self.zoned.view, self.ground_after(step, self.sides.barred_inwards())?);
        let gate = self
            .sides
            .entries
            .contains(step)
            .then(|| view.cells.gate(self.cell + step.offset(), step.reversed()));
        let tolls = there.toll() + gate.flatten().map_or(0, Ground::side_toll);
        Some((view.topology.step_cost(step, there.rate(), self.here.rate()) + tolls, there))
    }

    /// Whether it could come out of a link in some cell.
    pub fn can_land_in(&self, cell: IVec2) -> bool {
        self.here.is_open() && self.zoned.ground_leaving(self.inside, cell).is_open()
    }

    #[inline]
    fn ground_after(&self, step: Step, barred: Steps) -> Option<Ground> {
        let view = self.zoned.view;
        (view.topology.sides() & !barred | self.diagonals).contains(step).then_some(())?;
        let ground = match self.zoned.zones {
            [] => view.cells.get(self.cell + step.offset()).ground(),
            _ => self.around[step.index()],
        };
        ground.is_passable().then_some(ground)
    }
}
