//! One step of traffic: it sees where everyone near a queue is, and then tells them what to do.

use super::gap::Gap;
use super::passage::Usage;
use super::queue::{Claim, Queue, QueueId, Turn};
use super::store::{Scene, Seat, Signals, Traffic};
use super::turns::{grant, holds, oldest};
use crate::crowd::{AgentId, Mover, Signal};

/// Bookings are taken up this many seconds early, and a quiet queue is looked over this often.
const NOTICE: f64 = 0.25;

impl Traffic {
    /// Decides who goes and who waits on this step. Returns the signals that have changed.
    pub fn step(&mut self, scene: &mut Scene) -> impl Iterator<Item = (AgentId, Signal)> + use<> {
        for id in self.in_use.drain(..) {
            self.passages.get_mut(id).into_iter().for_each(|it| it.usage = Usage::NONE);
        }
        for id in self.alarms.take_due(scene.now) {
            if self.queues.get(id).is_some_and(|it| it.wake_at <= scene.now) {
                self.take_up_bookings(id, scene);
                self.awake.push((self.queues[id].mouth, id));
            }
        }
        let (mut signals, mut awake) = (Signals::new(), std::mem::take(&mut self.awake));
        // Most are in order from the last step, which a stable sort makes use of.
        awake.sort();
        awake.dedup();
        awake.retain(|&(_, id)| self.queues.contains_key(id) && self.look_over(id, scene));
        self.in_use.iter().for_each(|&id| self.passages.sum_up(id, scene.now));
        for &(_, id) in &awake {
            self.clear_idlers(id, scene);
            grant(&mut self.queues[id], &mut self.passages, scene);
        }
        for agent in self.recalled.drain(..) {
            signals.insert(scene.mover(agent).body.rank, (agent, Signal::default()));
        }
        self.place_waiters(&awake, scene, &mut signals);
        awake.append(&mut self.awake);
        self.awake = awake;
        self.guide_asides(scene, &mut signals);
        signals.retain(|_, (agent, signal)| scene.mover(*agent).cold.signal != *signal);
        signals.into_values()
    }

    /// Brings in those who may be about to come near a queue.
    fn take_up_bookings(&mut self, id: QueueId, scene: &mut Scene) {
        let (mut wake_at, soon) = (f64::INFINITY, scene.now + NOTICE);
        for number in (0..self.queues[id].bookings.len()).rev() {
            let Queue { gap, bookings, length, .. } = &mut self.queues[id];
            let claim = &mut bookings[number];
            if claim.near_at(*length) <= soon {
                see(claim, gap, scene);
            }
            if claim.near_at(*length) <= soon {
                let claim = self.take_claim(Seat { queue: id, is_booked: true, number });
                self.add_claim(Claim {
                    turn: if claim.turn == Turn::Far { Turn::Near } else { claim.turn },
                    ..claim
                });
            } else {
                (claim.turn, wake_at) = (Turn::Far, wake_at.min(claim.near_at(*length)));
            }
        }
        self.queues[id].wake_at = f64::INFINITY;
        self.alarms.bring_forward(id, &mut self.queues[id], wake_at);
    }

    /// Sees where the agents near a queue are, and tells their passages. Returns whether they need directing.
    fn look_over(&mut self, id: QueueId, scene: &mut Scene) -> bool {
        for number in (0..self.queues[id].claims.len()).rev() {
            let Claim { agent, left, .. } = self.queues[id].claims[number];
            let is_next =
                self.claims_of(agent).all(|it| it.turn > Turn::Near || it.left[0] <= left[0]);
            let Queue { gap, claims, .. } = &mut self.queues[id];
            claims[number].is_next = is_next;
            see(&mut claims[number], gap, scene);
            if claims[number].turn == Turn::Done {
                let claim = self.take_claim(Seat { queue: id, is_booked: false, number });
                self.passages.release(claim.passage);
                self.travellers[agent].ticket = None;
                let number = scene.number(agent);
                self.note_claims(&mut scene.crowd[number]);
            }
        }
        if self.is_quiet(&self.queues[id]) {
            self.let_all_go(id, scene.now);
            return false;
        }
        let (Queue { claims, yielded_at, .. }, now) = (&self.queues[id], scene.now);
        let oldest = oldest(claims, now).max(*yielded_at);
        let is_backed_up = claims.iter().any(|it| it.turn == Turn::Granted && it.stands);
        for claim in claims {
            let (passage, mover) = (&mut self.passages[claim.passage], scene.mover(claim.agent));
            if !std::mem::replace(&mut passage.usage.is_wanted, true) {
                self.in_use.push(claim.passage);
            }
            // One who queues for something else must not keep anybody waiting, or they could all wait in a ring.
            let is_elsewhere =
                claim.stands && (claim.turn == Turn::Granted || !passage.is_narrow());
            if holds(claim, scene) && !is_elsewhere {
                passage.usage.hindmost = passage.usage.hindmost.min(claim.progress(passage));
                passage.usage.holders += u32::from(claim.progress(passage) <= passage.length());
                passage.usage.is_jammed |= !mover.is_getting_on();
            } else if claim.turn == Turn::Near
                && !is_backed_up
                && (claim.is_first() || is_coming(claim, mover))
            {
                passage.usage.waited_since = oldest;
            }
        }
        true
    }

    /// Whether there is room for all who are near it, and for those who come the other way.
    fn is_quiet(&self, queue: &Queue) -> bool {
        queue.claims.iter().all(|claim| {
            !claim.stands
                && (claim.since.is_none() || claim.turn == Turn::Inside)
                && self.passages.has_room(claim.passage, queue.claims.len())
        })
    }

    fn let_all_go(&mut self, id: QueueId, now: f64) {
        let queue = &mut self.queues[id];
        for claim in queue.claims.iter_mut().filter(|it| it.turn == Turn::Near && it.is_next) {
            claim.turn = Turn::Granted;
        }
        queue.length = 0.0;
        if !queue.claims.is_empty() {
            self.alarms.bring_forward(id, queue, now + NOTICE);
        }
        self.drop_if_empty(id);
    }
}

fn see(claim: &mut Claim, mouth: &Gap, scene: &mut Scene) {
    let number = scene.number(claim.agent);
    let left = scene.crowd[number].left().unwrap_or(0.0);
    claim.see(&scene.crowd[number], left, mouth, (scene.now, scene.seconds));
}

/// Whether one who has waited is still getting nearer, or could.
fn is_coming(claim: &Claim, mover: &Mover) -> bool {
    claim.is_next && claim.since.is_some() && !mover.watchdog.is_overdue()
}
