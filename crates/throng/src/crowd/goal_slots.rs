//! Where agents have arrived, and how many stand at each goal.

use std::collections::BTreeMap;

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
pub(crate) struct GoalSlots(BTreeMap<u32, u32>);

impl GoalSlots {
    /// Puts `new` in the place of the slot that an agent holds.
    pub(super) fn exchange(&mut self, held: &mut Option<GoalSlot>, new: Option<GoalSlot>) {
        if let Some(GoalSlot { goal, .. }) = std::mem::replace(held, new) {
            match self.0.get_mut(&goal) {
                Some(count @ 2..) => *count -= 1,
                _ => _ = self.0.remove(&goal),
            }
        }
        if let Some(slot) = new {
            *self.0.entry(slot.goal).or_default() += 1;
        }
    }

    pub fn count(&self, goal: u32) -> u32 {
        self.0.get(&goal).copied().unwrap_or(0)
    }

    /// How near to a goal one more agent of this radius must come.
    pub fn extent(&self, goal: u32, radius: f32) -> f32 {
        radius * (1.0 + (self.count(goal) as f32 / PACKING).sqrt())
    }
}
