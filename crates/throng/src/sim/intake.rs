//! The agents that want a route, and have yet to hand the planner a request.
//!
//! To make and file a request takes several times as long as to take an order. So a storm of orders
//! waits here, and joins the planner's queue under the budget.

use std::collections::{BTreeMap, VecDeque};

use slotmap::SecondaryMap;

use crate::crowd::AgentId;
use crate::planner::{Moment, Scheduling};

/// A priority, or `None` for spare time.
type Tier = Option<i8>;

#[derive(Clone, Copy, Debug)]
struct Entry {
    tier: Tier,
    since: Moment,
    /// One that changes its mind keeps its place, so that doing so again and again takes no memory.
    is_wanted: bool,
}

#[derive(Debug, Default)]
pub(super) struct Intake {
    tiers: BTreeMap<Tier, VecDeque<AgentId>>,
    entries: SecondaryMap<AgentId, Entry>,
    pub waiting: usize,
    /// How many have left without a request.
    pub withdrawn: u64,
}

impl Intake {
    /// Says whether an agent wants a route, and how urgently.
    pub fn set(&mut self, id: AgentId, plan: Option<Scheduling>, now: Moment) {
        let old = self.entries.get(id).copied();
        let wanted = old.filter(|old| old.is_wanted);
        self.waiting = self.waiting + usize::from(plan.is_some()) - usize::from(wanted.is_some());
        let Some(tier) = plan.map(|plan| (!plan.is_spare).then_some(plan.priority)) else {
            if let Some(old) = wanted {
                (self.entries[id], self.withdrawn) =
                    (Entry { is_wanted: false, ..old }, self.withdrawn + 1);
            }
            return;
        };
        if old.is_none_or(|old| old.tier != tier) {
            self.tiers.entry(tier).or_default().push_back(id);
        }
        let since = wanted.filter(|old| old.tier.is_some()).map_or(now, |old| old.since);
        self.entries.insert(id, Entry { tier, since, is_wanted: true });
    }

    /// Takes the next by priority, waiting included, with the moment at which it began to wait.
    pub fn pop(&mut self, takes_spare: bool) -> Option<(AgentId, Moment)> {
        let entries = &mut self.entries;
        self.tiers.retain(|&tier, ids| {
            while let Some(&id) = ids.front() {
                match entries.get(id).filter(|entry| entry.tier == tier) {
                    Some(entry) if entry.is_wanted => break,
                    Some(_) => _ = entries.remove(id),
                    None => {}
                }
                ids.pop_front();
            }
            !ids.is_empty()
        });
        let tiers = self.tiers.iter_mut().filter(|(tier, _)| tier.is_some() || takes_spare);
        let (_, ids) = tiers.min_by_key(|(tier, ids)| {
            tier.map_or(i128::MAX, |it| entries[ids[0]].since.turn(it))
        })?;
        self.waiting -= 1;
        ids.pop_front().and_then(|id| Some((id, entries.remove(id)?.since)))
    }

    /// When an agent began to wait, unless it is not waiting or can wait for spare time.
    pub fn since(&self, id: AgentId) -> Option<Moment> {
        self.entries.get(id).filter(|it| it.is_wanted && it.tier.is_some()).map(|it| it.since)
    }

    /// When the first of each tier began to wait.
    pub fn heads(&self) -> impl Iterator<Item = Moment> {
        self.tiers
            .range(Some(i8::MIN)..)
            .map(|(_, ids)| ids)
            .filter_map(|ids| ids.iter().find_map(|&id| self.since(id)))
    }
}
