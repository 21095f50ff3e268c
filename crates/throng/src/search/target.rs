//! Something to get to, or near, and the cells from which it counts as reached.

use glam::{DVec2, IVec2, Vec2};

use crate::error::PathError;
use crate::geometry::{Area, Topology, hex, nearest_on_segment};
use crate::map::{AgentClass, Footprint};
use crate::nav::{Grid, Shift, View, ZonedView};
use crate::work::Work;

/// So that a tile exactly at the limit of a range is not lost to rounding.
pub(super) const SLACK: f32 = 1e-3;

/// Something to get to, or near: a point or a building. It is in tile space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// The box that holds it.
    pub(super) min: Vec2,
    pub(super) max: Vec2,
    /// The tiles of a building among hexes, which does not fill that box.
    hexes: Option<Area>,
    pub(super) range: f32,
    pub(super) needs_sight: bool,
    /// Whether it may be over ground that the agent cannot enter, and is then reached from the edge of that.
    may_hover: bool,
    has_valid_size: bool,
    /// Whether it comes from tile numbers, and has yet to be counted from a grid's origin.
    is_numbered: bool,
}

impl Target {
    /// The longest range, in tiles.
    pub const MAX_RANGE: f32 = 128.0;

    /// A point to stand on.
    pub fn point(point: Vec2) -> Self {
        Self {
            min: point,
            max: point,
            hexes: None,
            range: 0.0,
            needs_sight: false,
            may_hover: false,
            has_valid_size: true,
            is_numbered: false,
        }
    }

    /// A building to stand beside, on a grid of this topology.
    pub fn building(footprint: Footprint, topology: Topology) -> Self {
        let area = footprint.area();
        let [first, last] = [area.min, area.max].map(|tile| topology.centre(tile));
        Self {
            max: last + 0.5,
            hexes: topology.is_hex().then_some(area),
            has_valid_size: footprint.has_valid_size(),
            is_numbered: true,
            ..Self::point(first - 0.5)
        }
    }

    /// Is reached once the agent's centre is this many tiles from any part of it.
    pub fn within(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Is reached only where the agent has [line of sight](Grid::line_of_sight) to its nearest part.
    pub fn in_sight(self) -> Self {
        Self { needs_sight: true, ..self }
    }

    pub(crate) fn hovering(self) -> Self {
        Self { may_hover: true, ..self }
    }

    /// Its middle.
    pub fn centre(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Whether it is a [`building`](Self::building).
    pub(crate) fn is_building(&self) -> bool {
        !self.is_point()
    }

    /// Whether an agent of this radius has reached it, standing at `position`.
    pub fn is_reached_from(&self, grid: &Grid, position: Vec2, radius: f32) -> bool {
        AgentClass::new(&Default::default(), radius)
            .is_ok_and(|class| self.is_reached_by(&class, grid, position))
    }

    pub(crate) fn is_reached_by(&self, class: &AgentClass, grid: &Grid, position: Vec2) -> bool {
        self.validate().is_ok()
            && self.on(grid).is_met(grid, class, position, &mut Work::unlimited())
    }

    /// The same in a grid's tile space, if it comes from tile numbers.
    pub(crate) fn on(self, grid: &Grid) -> Self {
        match self.is_numbered && grid.origin() != IVec2::ZERO {
            true => self.shifted(Shift::new(IVec2::ZERO, grid)),
            false => self,
        }
    }

    pub(super) fn is_numbered(&self) -> bool {
        self.is_numbered
    }

    pub(crate) fn shifted(self, shift: Shift) -> Self {
        let hexes = self.hexes.map(|area| area.moved(shift.cells));
        let [min, max] = match hexes {
            Some(area) => {
                [Topology::HEX.centre(area.min) - 0.5, Topology::HEX.centre(area.max) + 0.5]
            }
            None => [self.min, self.max].map(|point| shift.point(point)),
        };
        Self { min, max, hexes, is_numbered: false, ..self }
    }

    /// Whether it is a bare point, which is reached only by standing on it.
    pub(crate) fn is_spot(&self) -> bool {
        self.is_point() && self.range == 0.0
    }

    /// Its nearest point to an agent of this radius, and how far from there it is reached.
    pub(crate) fn tether(&self, position: Vec2, radius: f32) -> (Vec2, f32) {
        let class = AgentClass::new(&Default::default(), radius).unwrap_or_default();
        (self.nearest(position), self.reach(&class))
    }

    /// Among hexes, a building is taken to reach half a tile from the centres of its tiles.
    fn nearest(&self, from: Vec2) -> Vec2 {
        let Some(Area { min, max }) = self.hexes else { return from.max(self.min).min(self.max) };
        let (point, axial) = (DVec2::from(from), hex::to_axial(from.into()));
        if axial.max(min.into()).min(max.into()) == axial {
            return from;
        }
        let corners =
            [min, min.with_x(max.x), max, max.with_x(min.x)].map(|it| hex::from_axial(it.into()));
        let feet =
            (0..4).map(|side| nearest_on_segment(point, corners[side], corners[(side + 1) % 4]));
        let foot = feet.min_by_key(|foot| foot.distance_squared(point).to_bits());
        foot.map_or(from, |foot| foot.as_vec2().move_towards(from, 0.5))
    }

    fn tiles(&self, topology: Topology) -> Area {
        let min = topology.tile_at(self.min);
        let max = if self.is_point() { min } else { topology.tile_at(self.max - SLACK).max(min) };
        self.hexes.unwrap_or(Area { min, max })
    }

    pub(super) fn is_met(
        &self,
        grid: &Grid,
        class: &AgentClass,
        from: Vec2,
        work: &mut Work,
    ) -> bool {
        let nearest = self.nearest(from);
        nearest.distance_squared(from) <= self.reach(class).powi(2)
            && grid.are_on_one_floor([from, self.centre()])
            && (!self.needs_sight || {
                // Aim a little inside, so that the line does not end on a neighbour's border.
                let aim = nearest.move_towards(self.centre(), 0.25);
                let own = self.tiles(grid.topology());
                grid.sees(&class.profile, [from, aim], |tile| own.contains(tile), work)
            })
    }

    /// The point of tile space where a route to this cell would end, if that reaches the target.
    pub(super) fn end_in(&self, zoned: ZonedView, cell: IVec2, work: &mut Work) -> Option<Vec2> {
        let (view, centre) = (zoned.view, zoned.view.centre(cell));
        let is_over = || view.class.stands_on(cell, self.tiles(view.topology));
        let ground = zoned.can_stop_in(cell).then(|| zoned.ground(cell))?;
        // A route may end in a wall that it breaks, but not in the target itself.
        let can_stand = ground.is_open() || ground.is_passable() && !is_over();
        if can_stand && self.is_met(zoned.grid, &view.class, centre, work) {
            return Some(centre);
        }
        let is_on_point = self.is_point()
            && self.min.distance(centre) <= view.class.width as f32
            && zoned.cell_for(self.min) == cell;
        let mut bank = || {
            let shift = view.class.shift();
            let edge = view.topology.nearest_in(cell, (self.min - shift).into()).as_vec2() + shift;
            let inside = edge.move_towards(centre, 0.01);
            (self.is_afloat(view) && self.is_met(zoned.grid, &view.class, inside, work))
                .then_some(inside)
        };
        match (ground.is_open(), is_on_point) {
            (true, true) => Some(self.min),
            (true, false) if self.may_hover => bank(),
            _ => None,
        }
    }

    /// The cells of a view from which it might be reached.
    pub(super) fn cells(&self, view: &View) -> Area {
        let reach = self.reach(&view.class)
            + if self.may_hover && self.is_afloat(view) { 0.5 } else { 0.0 };
        let mut cells = cells_near(view, self.min - reach, self.max + reach);
        if self.is_point() {
            cells = cells.joined(view.class.cells_over(self.tiles(view.topology)));
        }
        cells.within(view.cells.bounds())
    }

    fn is_afloat(&self, view: &View) -> bool {
        !view.cells.get(view.cell_for(self.min)).ground().is_passable()
    }

    fn reach(&self, class: &AgentClass) -> f32 {
        let beside = if self.is_point() { 0.0 } else { class.width as f32 / 2.0 };
        self.range.max(beside) + SLACK
    }

    fn is_point(&self) -> bool {
        self.min == self.max
    }

    pub(crate) fn validate(&self) -> Result<(), PathError> {
        match () {
            () if !self.min.is_finite() => Err(PathError::InvalidPoint),
            () if !self.has_valid_size => Err(PathError::InvalidFootprint),
            () if !(0.0..=Self::MAX_RANGE).contains(&self.range) => Err(PathError::InvalidRange),
            () => Ok(()),
        }
    }
}

/// The box of the cells whose centres lie in a box of tile space.
pub(super) fn cells_near(view: &View, min: Vec2, max: Vec2) -> Area {
    view.topology.centred_in(min - view.class.shift(), max - view.class.shift())
}
