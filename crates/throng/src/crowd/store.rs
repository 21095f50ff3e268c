//! The arrays that hold one map's movers. Those who stand near each other lie near each other.

use glam::{IVec2, Vec2};
use slotmap::SecondaryMap;

use super::classes::Classes;
use super::goal_slots::{GoalSlot, GoalSlots};
use super::id::AgentId;
use super::mover::{Mover, Report};
use super::pose::Move;
use crate::avoid::{Body, Neighbour, ProximityGrid, Stance};
use crate::map::{AgentClass, Revision};
use crate::nav::{Grid, WallProbe};

/// The arrays are put in order a little at a time, over this many steps.
const STEPS_TO_SORT: usize = 32;

/// Sorting can carry a mover past the place that the checks for walls have got to, so they go round again.
const ROUNDS_OF_CHECKS: usize = 3;

/// Each agent's place in the arrays of its crowd.
pub(crate) type Numbers = SecondaryMap<AgentId, u32>;

#[derive(Debug, Default)]
pub(crate) struct Crowd {
    pub(super) movers: Vec<Mover>,
    /// How the others see each mover: now, and after the step that is being made.
    pub(super) seen: Vec<Neighbour>,
    pub(super) next: Vec<Neighbour>,
    pub(super) proximity: ProximityGrid,
    pub(super) classes: Classes,
    pub slots: GoalSlots,
    /// One for each job of a step, kept for their memory.
    pub(super) outputs: Vec<Output>,
    /// Where agents have come out of links since the proximity grid was filled.
    pub(super) landed: Vec<Vec2>,
    pub(super) steps: u32,
    pub(super) revision: Revision,
    pub(super) is_anyone_awake: bool,
    /// Whether anyone has ever held its ground here.
    pub(super) has_had_holders: bool,
    /// Where sorting, and looking for those in walls, go on from.
    sorted: usize,
    checked: usize,
    /// How many more to look at before nobody can be in a wall, and the grid that this is for.
    unchecked: usize,
    checked_on: Revision,
}

/// What one job of a step hands back.
#[derive(Debug, Default)]
pub(super) struct Output {
    pub moves: Vec<(AgentId, Move)>,
    pub reports: Vec<(u32, AgentId, Report)>,
    pub nudged: Vec<u32>,
}

impl std::ops::Index<usize> for Crowd {
    type Output = Mover;

    fn index(&self, number: usize) -> &Mover {
        &self.movers[number]
    }
}

/// Call [`Crowd::publish`] after a change.
impl std::ops::IndexMut<usize> for Crowd {
    fn index_mut(&mut self, number: usize) -> &mut Mover {
        &mut self.movers[number]
    }
}

impl Crowd {
    pub fn len(&self) -> usize {
        self.movers.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = AgentId> {
        self.movers.iter().map(|mover| mover.id)
    }

    /// Those who stand on ground that is not loaded and are still in play, or the other way round.
    pub fn astray<'a>(&'a self, grid: &'a Grid) -> impl Iterator<Item = (AgentId, IVec2)> {
        let placed = self.movers.iter().map(|mover| (mover, grid.tile_at(mover.position())));
        let astray = placed.filter(|&(mover, tile)| mover.is_absent() == grid.is_loaded(tile));
        astray.map(|(mover, tile)| (mover.id, tile))
    }

    pub fn add(&mut self, mover: Mover, numbers: &mut Numbers) {
        numbers.insert(mover.id, self.movers.len() as u32);
        self.movers.push(mover);
        self.seen.push(Neighbour::default());
    }

    /// Takes a mover out, and frees all that it holds here.
    pub fn remove(&mut self, id: AgentId, numbers: &mut Numbers) -> Mover {
        let number = numbers[id] as usize;
        self.set_class(number, None);
        self.set_slot(number, None);
        self.swap(number, self.len() - 1, numbers);
        numbers.remove(id);
        self.seen.pop();
        self.movers.swap_remove(self.len() - 1)
    }

    /// Returns whether the mover has a class now. One that has none cannot slide along walls.
    pub fn set_class(&mut self, number: usize, class: Option<AgentClass>) -> bool {
        let held = &mut self.movers[number].body.class;
        *held = self.classes.exchange(*held, class);
        held.is_some()
    }

    pub fn set_slot(&mut self, number: usize, slot: Option<GoalSlot>) {
        self.slots.exchange(&mut self.movers[number].cold.slot, slot);
    }

    /// Shows the others how a mover now stands.
    pub fn publish(&mut self, number: usize) {
        let seen = Neighbour::of(&self.movers[number].body);
        (self.seen[number], self.is_anyone_awake) = (seen, self.is_anyone_awake | seen.is_awake());
        self.has_had_holders |= seen.stance == Stance::Holding;
        if seen.stance.makes_way() {
            self.unchecked = ROUNDS_OF_CHECKS * self.len();
        }
    }

    /// How the others see an agent, if it is of this crowd.
    pub fn find(&self, id: AgentId, numbers: &Numbers) -> Option<&Neighbour> {
        let number = *numbers.get(id)? as usize;
        self.movers.get(number).filter(|mover| mover.id == id).map(|_| &self.seen[number])
    }

    /// The others that a mover avoids, within some distance of its edge. This is as of the last step.
    pub fn near(&self, number: usize, range: f32) -> impl Iterator<Item = (AgentId, &Neighbour)> {
        let own = &self.seen[number];
        let id = self.movers[number].id;
        self.around(own.position, range + own.radius, own.layers).filter(move |it| it.0 != id)
    }

    /// Those on some layers whose edges are within a distance of a point, as of the last step.
    pub fn around(
        &self,
        point: Vec2,
        range: f32,
        layers: u32,
    ) -> impl Iterator<Item = (AgentId, &Neighbour)> {
        let near = self
            .proximity
            .near(point, range)
            .filter_map(|it| Some((self.movers.get(it)?, &self.seen[it])));
        let is_there = move |it: &Neighbour| {
            it.layers & layers != 0 && it.position.distance(point) <= range + it.radius
        };
        near.filter(move |(_, it)| is_there(it)).map(|(mover, it)| (mover.id, it))
    }

    /// Puts a mover at the far end of a link.
    pub fn land(&mut self, number: usize, exit: Vec2) {
        let Body { position, layers, .. } = &mut self.movers[number].body;
        *position = exit.into();
        self.landed.extend((*layers != 0).then_some(exit));
    }

    /// Whether one has been put within two radii of a point, whom [`around`](Self::around) does not know of yet.
    pub fn has_landed_at(&self, point: Vec2, radius: f32) -> bool {
        self.landed.iter().any(|it| it.distance(point) < 2.0 * radius)
    }

    /// The most speed that the ground under a mover allows it.
    pub fn ground_speed(&self, number: usize, grid: &Grid) -> f32 {
        let mover = &self.movers[number];
        self.probe(number, grid).speed_at(mover.position(), mover.body.speed)
    }

    /// How many times as long a mover takes at some point as on ordinary ground.
    pub fn slowness(&self, number: usize, point: Vec2, grid: &Grid) -> f32 {
        self.probe(number, grid).speed_at(point, 1.0).recip()
    }

    pub(super) fn probe<'a>(&self, number: usize, grid: &'a Grid) -> WallProbe<'a> {
        self.classes.probe(self.movers[number].body.class.map_or(0, usize::from), grid)
    }

    /// Looks at up to `count` more movers in turn, until it finds one who stands idle in a wall.
    pub fn next_in_wall(&mut self, grid: &Grid, count: &mut usize) -> Option<AgentId> {
        if std::mem::replace(&mut self.checked_on, grid.revision()) != grid.revision() {
            self.unchecked = ROUNDS_OF_CHECKS * self.len();
        }
        let probes = (self.unchecked > 0).then(|| self.classes.probes(grid))?;
        let is_in_wall = |mover: &Mover, at: Vec2| {
            mover.body.class.is_some_and(|class| probes[usize::from(class)].is_in_wall(at))
        };
        while *count > 0 && self.unchecked > 0 {
            (*count, self.unchecked) = (*count - 1, self.unchecked - 1);
            self.checked = if self.checked + 1 < self.len() { self.checked + 1 } else { 0 };
            let (seen, mover) = (self.seen.get(self.checked)?, &self.movers[self.checked]);
            if seen.stance.makes_way() && is_in_wall(mover, seen.position) {
                return Some(mover.id);
            }
        }
        None
    }

    /// Brings the arrays nearer to the order of the proximity grid, in which a step reads them fastest.
    pub(super) fn sort_some(&mut self, numbers: &mut Numbers) {
        for _ in 0..self.len() / STEPS_TO_SORT {
            match self.proximity.body_at(self.sorted).filter(|_| self.sorted < self.len()) {
                Some(number) => {
                    if number != self.sorted && number < self.len() {
                        self.swap(self.sorted, number, numbers);
                    }
                    self.sorted += 1;
                }
                None => return self.sorted = 0,
            }
        }
    }

    fn swap(&mut self, a: usize, b: usize, numbers: &mut Numbers) {
        self.movers.swap(a, b);
        self.seen.swap(a, b);
        self.proximity.swap(a, b);
        for number in [a, b] {
            numbers[self.movers[number].id] = number as u32;
        }
    }
}
