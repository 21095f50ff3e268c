//! When each agent must next look about. Most never must.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use slotmap::SecondaryMap;

use crate::crowd::AgentId;

/// Times are simulated seconds, whose bits sort as they do.
#[derive(Debug, Default)]
pub(super) struct Timers {
    /// Each agent's earliest time. Entries below that do not match it are out of date.
    times: SecondaryMap<AgentId, u64>,
    due: Vec<AgentId>,
    later: BinaryHeap<Reverse<(u64, u32, AgentId)>>,
}

impl Timers {
    pub fn set(&mut self, (id, rank): (AgentId, u32), at: f64, now: f64) {
        let time = if at <= now { 0 } else { at.to_bits() };
        if at.is_finite() && self.times.get(id).is_none_or(|&old| time < old) {
            self.times.insert(id, time);
            match time {
                0 => self.due.push(id),
                _ => self.later.push(Reverse((time, rank, id))),
            }
        }
    }

    pub fn take_due(&mut self, now: f64) -> Vec<AgentId> {
        let mut due = std::mem::take(&mut self.due);
        while let Some(&Reverse((time, _, id))) =
            self.later.peek().filter(|it| it.0.0 <= now.to_bits())
        {
            self.later.pop();
            due.extend((self.times.get(id) == Some(&time)).then_some(id));
        }
        due.retain(|&id| self.times.remove(id).is_some());
        due
    }
}
