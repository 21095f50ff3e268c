//! Places for the members of a group, so that it arrives in the shape that it set out in.

use glam::{IVec2, Vec2};

use crate::collections::TileMap;
use crate::geometry::{Area, PLAIN, PLAIN_STEP, Rings, Topology};
use crate::map::{AgentClass, Profile};
use crate::nav::{Grid, Reachability, WallProbe};
use crate::work::Work;

/// A member may be this many tiles from the middle of its group, and so many more of the mean radius
/// times the root of their number. One that is further is a straggler, and is given any free place.
const SPREAD: f32 = 4.0;
const SPREAD_PER_RADIUS: f32 = 6.0;

/// How far from its own place a member looks for a free one.
const NEARBY: i32 = 3;

/// A goal in a wall is moved to open ground up to this many tiles away.
const FURTHEST_GROUND: u32 = 128;

/// Nobody is sent to a tile whose centre is within this many tiles of a guard's disc.
const ELBOW_ROOM: f32 = 0.75;

/// One agent of a group.
#[derive(Clone, Debug)]
pub struct Member {
    position: Vec2,
    radius: f32,
    class: Option<AgentClass>,
}

impl Member {
    /// A member that stands at a point of tile space.
    pub fn new(position: Vec2, radius: f32, profile: &Profile) -> Self {
        let class = AgentClass::new(profile, radius).ok().filter(|_| position.is_finite());
        Self { position, radius, class }
    }
}

impl Grid {
    /// A place round `goal` for each member, a short walk from it, that keeps the group's shape
    /// where walls allow. This takes time in proportion to the area that the group covers.
    ///
    /// No place is among the `guards`, who will not make way. A member that is invalid, or for which
    /// there is no room, gets `goal` itself.
    pub fn formation(&self, members: &[Member], goal: Vec2, guards: &[Member]) -> Vec<Vec2> {
        let valid = || members.iter().filter(|member| member.class.is_some());
        let Some(middle) = middle(valid().map(|it| it.position)) else {
            return vec![goal; members.len()];
        };
        let radii: f32 = valid().map(|member| member.radius).sum();
        let spread = SPREAD + SPREAD_PER_RADIUS * radii / (valid().count() as f32).sqrt();
        self.fit(members, (middle, spread), goal, guards)
    }

    /// The same, with the point of the group that is to be at the goal, and how far from that members may be.
    pub(crate) fn fit(
        &self,
        members: &[Member],
        (middle, spread): (Vec2, f32),
        goal: Vec2,
        guards: &[Member],
    ) -> Vec<Vec2> {
        let (mut places, topology) = (vec![goal; members.len()], self.topology());
        let valid = || members.iter().filter(|member| member.class.is_some());
        let floor = self.floor_round(topology.tile_at(goal));
        let Some(first) = valid().next().filter(|_| goal.is_finite() && !floor.is_empty()) else {
            return places;
        };
        let mut guarded = TileMap::default();
        for guard in guards.iter().filter(|it| {
            it.class.is_some() && it.position.distance(goal) < 2.0 * FURTHEST_GROUND as f32
        }) {
            let reach = guard.radius + ELBOW_ROOM;
            let near = topology.centred_in(guard.position - reach, guard.position + reach).tiles();
            near.filter(|&it| topology.centre(it).distance(guard.position) < reach)
                .for_each(|it| *guarded.get_mut(it) = true);
        }
        let goal = match floor.nearest(topology.tile_at(goal)) {
            inside if inside == topology.tile_at(goal) => goal,
            inside => topology.centre(inside),
        };
        let goal = self.ground_near(goal, first, &guarded).unwrap_or(goal);
        let area = topology.centred_in(goal - spread, goal + spread).grown(NEARBY + 1, NEARBY + 1);
        let area = area.within(floor);

        let mut taken = Patch::new(area, false);
        let mut classes = Vec::new();
        for class in valid().flat_map(|member| &member.class) {
            if !classes.contains(&class) && classes.len() < Self::MAX_VIEWS {
                classes.push(class);
            }
        }
        // The widest choose first, since they have the fewest places.
        classes.sort_by_key(|class| -class.width);
        for class in classes {
            let Some(mut yard) = Yard::round(self, class, (goal, area), &guarded) else { continue };
            let own =
                places.iter_mut().zip(members).filter(|(_, it)| it.class.as_ref() == Some(class));
            let mut displaced = Vec::new();
            for (place, member) in own {
                let offset = member.position - middle;
                *place = yard.centre + offset.clamp_length_max(spread);
                match offset.length() <= spread && yard.holds(yard.cell_of(*place)) {
                    true => yard.take(yard.cell_of(*place), &mut taken),
                    false => displaced.push((place, offset.length() <= spread)),
                }
            }
            for (place, is_near) in displaced {
                *place =
                    yard.take_free(is_near.then_some(*place), &mut taken).unwrap_or(yard.centre);
            }
        }
        places
    }

    /// The nearest point that a member could stand on and get to, if it could not stand on the goal.
    fn ground_near(&self, goal: Vec2, member: &Member, guarded: &TileMap<bool>) -> Option<Vec2> {
        let probe = WallProbe::new(self, member.class.as_ref()?);
        let (class, view) = (&probe.class, self.ready_view(&probe.class));
        let is_free =
            |cell| probe.cell(cell).is_open() && !class.tiles_under(cell).any(|it| guarded.get(it));
        let start = class.cell_at(member.position);
        let is_cut_off = |cell| {
            view.is_some_and(|it| it.is_open(start) && it.reach(start, cell) == Reachability::No)
        };
        let is_wanted = |cell| {
            is_free(cell)
                && !is_cut_off(cell)
                && self.are_on_one_floor([goal, class.topology.centre(cell)])
        };
        (!is_free(class.cell_at(goal))).then_some(())?;
        let cell = self.view().nearest(
            goal - class.shift(),
            FURTHEST_GROUND,
            is_wanted,
            &mut Work::unlimited(),
        )?;
        Some(class.centre(cell))
    }
}

/// The mean of the points, leaving out the furthest quarter at each end of each axis.
fn middle(points: impl Iterator<Item = Vec2>) -> Option<Vec2> {
    let mut axes: [Vec<f32>; 2] = points.map(|point| (point.x, point.y)).unzip().into();
    let (count, skipped) = (axes[0].len(), axes[0].len() / 4);
    let means = axes.each_mut().map(|axis| {
        axis.sort_unstable_by(f32::total_cmp);
        let kept = &axis[skipped..count - skipped];
        (kept.iter().copied().map(f64::from).sum::<f64>() / kept.len() as f64) as f32
    });
    (count > 0).then(|| means.into())
}

/// A value for each tile of an area.
struct Patch<T> {
    area: Area,
    values: Vec<T>,
}

impl<T: Copy> Patch<T> {
    fn new(area: Area, value: T) -> Self {
        Self { area, values: vec![value; (area.max - area.min + 1).element_product() as usize] }
    }

    fn index(&self, tile: IVec2) -> Option<usize> {
        let (at, across) = (tile - self.area.min, self.area.max.x - self.area.min.x + 1);
        self.area.contains(tile).then(|| (at.y * across + at.x) as usize)
    }

    fn get(&self, tile: IVec2) -> Option<T> {
        self.index(tile).map(|index| self.values[index])
    }

    fn set(&mut self, tile: IVec2, value: T) {
        if let Some(index) = self.index(tile) {
            self.values[index] = value;
        }
    }
}

/// The cells that one kind of member can walk to from the goal, without leaving an area.
struct Yard {
    class: AgentClass,
    centre: Vec2,
    steps: Patch<Option<u32>>,
    /// The nearest first, and how many of them are known to be taken.
    cells: Vec<IVec2>,
    tried: usize,
}

impl Yard {
    fn round(
        grid: &Grid,
        class: &AgentClass,
        (goal, area): (Vec2, Area),
        guarded: &TileMap<bool>,
    ) -> Option<Self> {
        let probe = WallProbe::new(grid, class);
        let class = probe.class.clone();
        let own = class.cell_at(goal);
        let is_guarded = |cell| class.tiles_under(cell).any(|it| guarded.get(it));
        let rings = Rings::new(own, grid.bounds());
        let first = rings
            .take_while(|cell| {
                cell.chebyshev_distance(own) <= (area.max - area.min).max_element() as u32
            })
            .find(|&cell| area.contains(cell) && probe.cell(cell).is_open() && !is_guarded(cell))?;
        let centre = if first == own { goal } else { class.centre(first) };
        let (mut steps, mut cells, mut done) = (Patch::new(area, None), vec![first], 0);
        steps.set(first, Some(0));
        while let Some(&cell) = cells.get(done) {
            let onward = steps.get(cell).flatten().map(|steps| steps + 1);
            for step in !probe.cell(cell).walls() & grid.topology().sides() {
                if steps.get(cell + step.offset()) == Some(None)
                    && !is_guarded(cell + step.offset())
                {
                    steps.set(cell + step.offset(), onward);
                    cells.push(cell + step.offset());
                }
            }
            done += 1;
        }
        Some(Self { class, centre, steps, cells, tried: 0 })
    }

    fn cell_of(&self, point: Vec2) -> IVec2 {
        self.class.cell_at(point)
    }

    /// Whether a cell is not much further on foot than it looks, as one behind a long wall is.
    fn holds(&self, cell: IVec2) -> bool {
        let by_sides =
            if self.class.topology.is_hex() { Topology::HEX } else { Topology::FOUR_WAY };
        let straight = (by_sides.distance(PLAIN).across(cell - self.cells[0]) / PLAIN_STEP) as u32;
        self.steps.get(cell).flatten().is_some_and(|steps| steps <= straight + straight / 2 + 4)
    }

    fn take(&self, cell: IVec2, taken: &mut Patch<bool>) {
        self.class.tiles_under(cell).for_each(|tile| taken.set(tile, true));
    }

    /// Takes a free cell near a wanted place, or else the one nearest the goal.
    fn take_free(&mut self, wanted: Option<Vec2>, taken: &mut Patch<bool>) -> Option<Vec2> {
        let is_free = |cell| self.class.tiles_under(cell).all(|it| taken.get(it) != Some(true));
        let near = wanted.map(|place| self.cell_of(place)).and_then(|own| {
            let around = Area::of(own).grown(NEARBY, NEARBY).tiles();
            let free = around.filter(|&cell| self.holds(cell) && is_free(cell));
            free.min_by_key(|cell| self.class.topology.distance_squared(cell - own))
        });
        let cell = near.or_else(|| {
            self.tried += self.cells[self.tried..].iter().take_while(|&&it| !is_free(it)).count();
            self.cells.get(self.tried).copied()
        })?;
        self.take(cell, taken);
        Some(self.class.centre(cell))
    }
}
