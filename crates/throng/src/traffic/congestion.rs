//! The wait to expect at each passage, and who should look for another way because of it.
//!
//! It only ever adds cost, to the searches of agents that have been held up or are about to be.

use glam::Vec2;

use super::gap::Gap;
use super::passage::{PassageView, Passages};
use super::queue::{Claim, Queue, Turn};
use super::store::{Scene, Traffic};
use super::survey::HORIZON;
use crate::crowd::AgentId;
use crate::geometry::Layout;
use crate::map::Zone;
use crate::work::Work;

/// The share of single file's flow that a passage is counted on for.
const EFFICIENCY: f32 = 0.8;

/// One who goes into a dead end is taken to stay there for this many seconds.
const STAY: f32 = 1.0;

/// A wait of this many seconds is worth one search for another way, and each as long again is worth another.
const WORTH_A_SEARCH: f32 = 2.5;

/// The least and the most seconds between two rounds of those searches, at one queue.
const RETHINK: [f64; 2] = [0.125, 4.0];

/// An agent counts only this share of the wait at the queue that it is in, so that it does not turn back and forth.
const LOYALTY: f32 = 0.7;

impl Traffic {
    /// Those who should look for a way with less waiting, by rank.
    pub fn review(&mut self, scene: &Scene) -> Vec<AgentId> {
        let (now, mut chosen) = (scene.now, Vec::new());
        if now < self.review_at {
            return Vec::new();
        }
        self.review_at = now + RETHINK[0];
        self.blockers.forget_lost(scene.crowd, scene.numbers);
        for queue in self.queues.values_mut().filter(|it| it.rethink.0 <= now && it.len() > 1) {
            let is_rethinking = |it: &Claim| self.travellers[it.agent].is_rethinking;
            let mut waits = waits(queue, &self.passages, now);
            let longest = waits.iter().map(|it| it.1).fold(0.0, f32::max);
            if longest < WORTH_A_SEARCH || queue.everyone().any(is_rethinking) {
                queue.rethink.0 =
                    now + if longest < WORTH_A_SEARCH { 4.0 * RETHINK[0] } else { 0.0 };
                continue;
            }
            // If most of those who looked last time are still here, there is no better way just now.
            let (last, pause) = queue.rethink;
            let stayed =
                queue.everyone().filter(|it| it.rethought.0 >= last - pause - 1e-6).count();
            let most = if stayed > 0 && pause > RETHINK[0] {
                1
            } else {
                (longest / WORTH_A_SEARCH) as usize
            };
            let pause =
                if stayed >= most { 2.0 * pause } else { 0.0 }.clamp(RETHINK[0], RETHINK[1]);
            queue.rethink = (now + pause, pause);
            waits.retain(|&(number, wait)| {
                let claim = queue.claim(number);
                wait >= WORTH_A_SEARCH && claim.rethought.0 + claim.rethought.1 <= now
            });
            waits.sort_by(|a, b| b.1.total_cmp(&a.1));
            for (number, _) in waits.into_iter().take(most) {
                let pause = (2.0 * queue.claim_mut(number).rethought.1).max(RETHINK[1]);
                queue.claim_mut(number).rethought = (now, pause);
                chosen.push((queue.claim(number).rank, queue.claim(number).agent));
            }
        }
        chosen.sort_unstable();
        chosen.dedup();
        chosen.into_iter().map(|(_, agent)| agent).collect()
    }

    /// Says whether an agent has a search in hand. Others of its queue wait to see where that leads.
    pub fn set_rethinking(&mut self, agent: AgentId, is_rethinking: bool) {
        self.travellers.get_mut(agent).into_iter().for_each(|it| it.is_rethinking = is_rethinking);
    }

    /// What waiting and going round others would add to the cost of each tile, for one agent.
    pub fn congestion(&mut self, scene: &Scene, agent: AgentId, work: &mut Work) -> Option<Zone> {
        let (mover, grid) = (scene.mover(agent), scene.grid);
        let (position, body) = (mover.position(), &mover.body);
        let mut marks = Vec::new();
        work.charge_eighths(self.queues.len() as u32);
        for queue in self.queues.values().filter(|it| it.mouth.1 & body.layers != 0) {
            let distance = queue.gap.centre.distance(position);
            if distance < 2.0 * HORIZON {
                work.charge_eighths(queue.len() as u32);
                let due_at = scene.now + f64::from(distance / body.speed);
                let tiles = wait_for(agent, due_at, queue, &self.passages, scene.now) * body.speed;
                marks.extend(queue.gap.each_cell().map(|it| (it, tiles)).filter(|_| tiles >= 1.0));
            }
        }
        if marks.is_empty() && self.blockers.is_empty() {
            return None;
        }
        let mut zone =
            self.blockers.zone_for(scene.number(agent), scene.crowd, (scene.numbers, grid), work);
        for (cell, tiles) in marks {
            let tile = cell + grid.origin();
            _ = zone
                .set_extra_cost(tile, (zone.extra_cost(tile).unwrap_or(0.0) + tiles).min(255.0));
        }
        Some(zone)
    }

    pub fn views(&self, map: u64, layout: Layout, now: f64) -> impl Iterator<Item = PassageView> {
        self.queues.values().flat_map(move |queue| {
            let wait = waits(queue, &self.passages, now).iter().map(|it| it.1).fold(0.0, f32::max);
            let mut ids = Vec::from_iter(queue.everyone().map(|it| it.passage));
            ids.sort_unstable();
            ids.dedup();
            let passages = ids.into_iter().map(|id| &self.passages[id]);
            passages.filter(move |it| it.has_entry && (it.is_narrow() || wait >= 1.0)).map(
                move |it| {
                    let [first, last] = [it.gaps[0], it.gaps[it.gaps.len() - 1]];
                    let lead = |gap: Gap| if gap.is_link { Vec2::ZERO } else { gap.way / 2.0 };
                    let middle = it.gaps.iter().map(|gap| gap.centre);
                    let line = [first.centre - lead(first)]
                        .into_iter()
                        .chain(middle)
                        .chain([last.centre + lead(last)]);
                    let line = line.map(|point| layout.to_world(point)).collect();
                    PassageView { map, line, is_open: it.usage.is_held(), wait }
                },
            )
        })
    }
}

/// For how long a claim keeps the next from going in.
fn service(claim: &Claim, passages: &Passages) -> f64 {
    let (passage, speed) = (&passages[claim.passage], claim.speed[0]);
    f64::from(match passage.is_dead_end {
        true => 2.0 * (passage.length() + 1.0) / speed + STAY,
        false => 2.0 * claim.radius / (EFFICIENCY * speed * passage.files()),
    })
}

/// The numbers of the claims that have yet to get their turns, in the order that they will come.
fn in_order(queue: &Queue) -> Vec<usize> {
    let mut numbers =
        Vec::from_iter((0..queue.len()).filter(|&it| queue.claim(it).turn <= Turn::Near));
    numbers.sort_by_key(|&it| {
        let claim = queue.claim(it);
        (claim.since.unwrap_or(claim.due_at()).to_bits(), claim.rank)
    });
    numbers
}

/// When a queue will next move. One that has stood still for some time may do so for as long again.
fn free_at(queue: &Queue, passages: &Passages, now: f64) -> f64 {
    let still_for = |it: &Claim| Some(now - passages[it.passage].moved_at.max(it.since?));
    let waiting = queue.claims.iter().filter(|it| it.turn == Turn::Near);
    let inside = queue.claims.iter().filter(|it| it.turn > Turn::Near);
    let busy = inside.map(|it| service(it, passages)).fold(0.0, f64::max);
    now + busy + 2.0 * waiting.filter_map(still_for).fold(0.0, f64::max)
}

/// The seconds that each claim can expect to wait, by its number.
fn waits(queue: &Queue, passages: &Passages, now: f64) -> Vec<(usize, f32)> {
    let mut free_at = free_at(queue, passages, now);
    let wait = |number: usize| {
        let claim = queue.claim(number);
        let starts_at = free_at.max(claim.due_at());
        free_at = starts_at + service(claim, passages);
        (number, (starts_at - claim.due_at().max(now)).max(0.0) as f32)
    };
    in_order(queue).into_iter().map(wait).collect()
}

/// The same for an agent that may not be in the queue, and would get there at some time.
fn wait_for(agent: AgentId, due_at: f64, queue: &Queue, passages: &Passages, now: f64) -> f32 {
    if let Some(own) = queue.everyone().position(|it| it.agent == agent) {
        let mut waits = waits(queue, passages, now).into_iter();
        return LOYALTY * waits.find(|it| it.0 == own).map_or(0.0, |it| it.1);
    }
    let claims = in_order(queue).into_iter().map(|number| queue.claim(number));
    let ahead = claims.filter(|it| it.since.is_some() || it.due_at() <= due_at + 1.0);
    let pass = |free_at: f64, it: &Claim| free_at.max(it.due_at()) + service(it, passages);
    let turn_at = ahead.fold(free_at(queue, passages, now), pass) + oncoming(queue, passages);
    (turn_at - due_at).max(0.0) as f32
}

/// The seconds that those who come the other way need, which a newcomer to a queue must sit out.
fn oncoming(queue: &Queue, passages: &Passages) -> f64 {
    let needs = |claim: &Claim| {
        let rivals = passages[claim.passage].rivals.iter().filter(|it| !it.is_shared);
        let each = rivals.map(|it| &passages[it.id]).filter(|it| it.near > 0).map(|it| {
            f64::from(it.length() / claim.speed[0]) + f64::from(it.near) * service(claim, passages)
        });
        each.fold(0.0, f64::max)
    };
    queue.everyone().map(needs).fold(0.0, f64::max)
}
