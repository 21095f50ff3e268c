//! Where agents have arrived, and how many stand at each goal.

use std::collections::BTreeMap;

use glam::Vec2;

use crate::search::Target;

/// The share of the ground that agents cover when they stand round one point.
const PACKING: f32 = 0.62;

/// An agent's place at the goal that it has arrived at, until it leaves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GoalSlot {
    pub goal: u32,
    /// What it must stay in range of, unless it was sent to a bare point.
    pub target: Option<Target>,
}

#[derive(Debug, Default)]
pub(crate) struct GoalSlots(BTreeMap<u32, Gathering>);

#[derive(Debug, Default)]
struct Gathering {
    count: u32,
    /// For each radius, how many slots have been given out, and the way that they face.
    given: Vec<(f32, usize, Vec2)>,
}

impl GoalSlots {
    /// Puts `new` in the place of the slot that an agent holds.
    pub(super) fn exchange(&mut self, held: &mut Option<GoalSlot>, new: Option<GoalSlot>) {
        if let Some(GoalSlot { goal, .. }) = std::mem::replace(held, new) {
            match self.0.get_mut(&goal) {
                Some(Gathering { count: count @ 2.., given }) => {
                    *count -= 1;
                    // Once a third of those that were given out are free, they are given again.
                    let is_hollow =
                        |it: &&mut (f32, usize, Vec2)| 2 * it.1 > 3 * *count as usize + 2;
                    given.iter_mut().filter(is_hollow).for_each(|it| it.1 = 0);
                }
                _ => _ = self.0.remove(&goal),
            }
        }
        if let Some(slot) = new {
            self.0.entry(slot.goal).or_default().count += 1;
        }
    }

    pub fn count(&self, goal: u32) -> u32 {
        self.0.get(&goal).map_or(0, |it| it.count)
    }

    /// The number of the next slot to try at a goal that somebody has, and the way that its slots
    /// face, which is the way that the first to ask came.
    pub fn next(&mut self, goal: u32, radius: f32, way: Vec2) -> Option<(usize, Vec2)> {
        let given = &mut self.0.get_mut(&goal)?.given;
        let known = given.iter().position(|it| (it.0 - radius).abs() <= 0.1 * radius);
        given.extend(known.is_none().then_some((radius, 0, way)));
        let last = given.len() - 1;
        let (_, count, facing) = &mut given[known.unwrap_or(last)];
        *count += 1;
        Some((*count - 1, *facing))
    }

    /// How near to a goal one more agent of this radius must come.
    pub fn extent(&self, goal: u32, radius: f32) -> f32 {
        radius * (1.0 + (self.count(goal) as f32 / PACKING).sqrt())
    }
}
