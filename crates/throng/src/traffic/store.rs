//! The traffic of one map: its queues, and the claims that each agent has in them.

use std::collections::BTreeMap;

use glam::Vec2;
use slotmap::{SecondaryMap, SlotMap};

use super::blockers::Blockers;
use super::gap::Gauge;
use super::passage::{PassageId, Passages};
use super::queue::{Alarms, Claim, Mouth, Queue, QueueId, Turn};
use super::slots::Lattice;
use super::survey::{HORIZON, Stretch, survey, waiting_distance};
use crate::crowd::{AgentId, Crowd, Mover, Numbers, Signal};
use crate::geometry::cost_of;
use crate::map::Revision;
use crate::nav::{Grid, View};

/// A walker surveys again when it could have covered this share of the last survey.
const RESURVEY: f32 = 0.375;

/// While its map is being edited, it does so after this many seconds at most.
const WHILE_EDITED: f64 = 2.0;

/// A map counts as being edited for this many seconds after an edit.
const EDITED: f64 = 10.0;

#[derive(Debug, Default)]
pub(crate) struct Traffic {
    pub lattice: Lattice,
    pub blockers: Blockers,
    pub(super) passages: Passages,
    pub(super) queues: SlotMap<QueueId, Queue>,
    by_mouth: BTreeMap<Mouth, QueueId>,
    pub(super) travellers: SecondaryMap<AgentId, Traveller>,
    /// The queues to look over on the next step.
    pub(super) awake: Vec<(Mouth, QueueId)>,
    pub(super) alarms: Alarms,
    /// Kept for its memory.
    pub(super) spare: Vec<Claim>,
    /// The passages that had a usage on the last step.
    pub(super) in_use: Vec<PassageId>,
    /// Those whose signals must be worked out afresh, though they may be near no queue.
    pub(super) recalled: Vec<AgentId>,
    /// The idle agents that have been asked to leave a passage, by rank.
    pub(super) asides: BTreeMap<u32, Aside>,
    /// When congestion is next looked at.
    pub(super) review_at: f64,
    /// The state of the map, and until when it counts as being edited.
    edited: Option<(Revision, f64)>,
}

/// An agent that has claims, or has had on its way to this stop.
#[derive(Debug, Default)]
pub(super) struct Traveller {
    pub seats: Vec<Seat>,
    /// Its place in a queue, which it keeps while it gets a new route.
    pub ticket: Option<(Mouth, f64)>,
    pub stand: Option<Stand>,
    pub is_rethinking: bool,
}

/// Where an agent stands in a queue.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stand {
    pub queue: QueueId,
    pub distance: f32,
    pub since: f64,
    pub behind: Option<AgentId>,
}

/// Where one of an agent's claims is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Seat {
    pub queue: QueueId,
    pub is_booked: bool,
    pub number: usize,
}

/// An idle agent's way out of a passage, and back.
#[derive(Debug)]
pub(super) struct Aside {
    pub agent: AgentId,
    /// From where it stood to where it waits, and the number of the point that it last passed.
    pub trail: Vec<Vec2>,
    pub passed: usize,
    /// Whether it is on its way out or back, and the furthest point that it has passed on that way.
    pub furthest: (bool, usize),
    /// The gap that it stood in.
    pub gap: Vec2,
    /// When the passage was last wanted, and when the agent last got any further.
    pub wanted_at: f64,
    pub moved_at: f64,
}

/// What traffic has to tell some agents, by rank.
pub(super) type Signals = BTreeMap<u32, (AgentId, Signal)>;

/// What traffic reads on one step.
pub(crate) struct Scene<'a> {
    pub crowd: &'a mut Crowd,
    pub numbers: &'a Numbers,
    pub grid: &'a Grid,
    /// The simulated time, and the length of the step.
    pub now: f64,
    pub seconds: f32,
}

impl Scene<'_> {
    pub fn number(&self, agent: AgentId) -> usize {
        self.numbers[agent] as usize
    }

    pub fn mover(&self, agent: AgentId) -> &Mover {
        &self.crowd[self.number(agent)]
    }
}

impl Traffic {
    /// Claims the passages on the next stretch of an agent's path. Returns when to do so again.
    pub fn survey(&mut self, mover: &mut Mover, grid: &Grid, now: f64) -> Option<f64> {
        let left = mover.left()?;
        let (path, body) = (mover.cold.path.as_ref()?, &mover.body);
        let view = grid.ready_view(&path.route.class)?;
        let is_same_path = path.survey_at > 0.0;
        let mut stretches =
            survey(Gauge { view, radius: body.radius }, path, mover.position(), left);
        let mut old = self.take_claims(mover.id);

        // From inside a passage it cannot see the way that it came in by, which it may have to go back.
        let is_kept = |(_, claim, _): &mut (Mouth, Claim, QueueId)| {
            is_same_path && claim.turn >= Turn::Inside && self.passages[claim.passage].has_entry
        };
        for (_, claim, _) in Vec::from_iter(old.extract_if(.., is_kept)) {
            let is_narrow = self.passages[claim.passage].is_narrow();
            stretches
                .retain(|it| it.gaps[0].is_narrow != is_narrow || it.left[0] < claim.left[1] - 0.5);
            self.add_claim(claim);
        }
        for stretch in stretches {
            let claim = self.new_claim(stretch, (mover, left), view, now, &old);
            self.add_claim(claim);
        }
        self.release(old);

        let (wait, rank) = (f64::from(RESURVEY * HORIZON / top_speed(mover, view)), body.rank);
        self.note_claims(mover);
        let (seen, until) = self.edited.get_or_insert((grid.revision(), 0.0));
        if std::mem::replace(seen, grid.revision()) != grid.revision() {
            *until = now + EDITED;
        }
        // Unequal waits keep those who set out together from all surveying on one step.
        let spread = 1.0 - f64::from(rank % 64) / 256.0;
        Some(now + spread * if now < *until { wait.min(WHILE_EDITED) } else { wait })
    }

    /// Drops an agent's claims. It keeps its place in a queue, in case its next route leads there too.
    pub fn suspend(&mut self, mover: &mut Mover) {
        let taken = self.take_claims(mover.id);
        self.release(taken);
        self.note_claims(mover);
    }

    /// Forgets an agent altogether.
    pub fn remove(&mut self, mover: &mut Mover) {
        self.suspend(mover);
        self.travellers.remove(mover.id);
        self.end_aside(mover);
        self.recalled.retain(|&it| it != mover.id);
        mover.cold.signal = Default::default();
    }

    /// Gives up an agent's place in any queue, as its order ends.
    pub fn forget_place(&mut self, mover: &mut Mover) {
        self.suspend(mover);
        self.travellers.get_mut(mover.id).into_iter().for_each(|it| it.ticket = None);
    }

    pub fn is_aside(&self, mover: &Mover) -> bool {
        self.asides.contains_key(&mover.body.rank)
    }

    pub fn end_aside(&mut self, mover: &Mover) {
        self.asides.remove(&mover.body.rank);
    }

    pub(super) fn note_claims(&mut self, mover: &mut Mover) {
        let traveller = self.travellers.get_mut(mover.id);
        mover.cold.has_claims = traveller.as_ref().is_some_and(|it| !it.seats.is_empty());
        if let Some(traveller) = traveller {
            traveller
                .stand
                .take_if(|stand| traveller.seats.iter().all(|it| it.queue != stand.queue));
        }
        // Nobody looks at a claim that is still far off, so nothing else would end a wait.
        if mover.cold.signal != Default::default() {
            self.recalled.push(mover.id);
        }
    }

    fn new_claim(
        &mut self,
        stretch: Stretch,
        (mover, left): (&Mover, f32),
        view: &View,
        now: f64,
        old: &[(Mouth, Claim, QueueId)],
    ) -> Claim {
        let (body, ends) = (&mover.body, stretch.left);
        let (mouth, width) = ((stretch.gaps[0].place(), body.layers), stretch.gaps[0].width);
        let passage = self.passages.claim(stretch, body.radius, body.layers);
        let old = old.iter().find(|it| it.0 == mouth).map(|it| it.1);
        let ticket = self.travellers.get(mover.id).and_then(|it| it.ticket);
        Claim {
            agent: mover.id,
            rank: body.rank,
            passage,
            turn: match old {
                _ if !self.passages[passage].has_entry => Turn::Inside,
                Some(old) if old.passage == passage && old.turn != Turn::Far => match old.turn {
                    Turn::Granted | Turn::Inside => Turn::Granted,
                    _ => Turn::Near,
                },
                Some(old) if old.turn != Turn::Far => Turn::Near,
                _ => Turn::Far,
            },
            left: ends,
            distance: left - ends[0],
            seen_at: now,
            position: mover.position(),
            radius: body.radius,
            line: waiting_distance(body.radius) + (width - view.class.width as f32) / 2.0,
            speed: [body.speed, top_speed(mover, view)],
            stopping: 0.0,
            stands: false,
            is_next: true,
            since: ticket.filter(|it| it.0 == mouth).map(|it| it.1),
            rethought: old.map_or((f64::NEG_INFINITY, 0.0), |it| it.rethought),
        }
    }

    /// Puts a claim in the queue of its passage.
    pub(super) fn add_claim(&mut self, claim: Claim) {
        let passage = &self.passages[claim.passage];
        let (gap, mouth) = (passage.gaps[0], (passage.gaps[0].place(), passage.layers));
        let id = *self.by_mouth.entry(mouth).or_insert_with(|| {
            let (claims, bookings, granted_at, rethink, length, yielded_at) = Default::default();
            let wake_at = f64::INFINITY;
            self.queues.insert(Queue {
                mouth,
                gap,
                claims,
                bookings,
                wake_at,
                length,
                granted_at,
                yielded_at,
                rethink,
            })
        });
        let (queue, is_booked) = (&mut self.queues[id], claim.turn == Turn::Far);
        if is_booked {
            self.alarms.bring_forward(id, queue, claim.near_at(queue.length));
        } else {
            self.passages[claim.passage].near += 1;
            self.awake.push((mouth, id));
        }
        let seat = Seat { queue: id, is_booked, number: queue.list_mut(is_booked).len() };
        queue.list_mut(is_booked).push(claim);
        self.travellers
            .entry(claim.agent)
            .into_iter()
            .for_each(|it| it.or_default().seats.push(seat));
    }

    /// Takes a claim out of its queue. Its passage is the caller's to release, and the queue to tidy.
    pub(super) fn take_claim(&mut self, seat: Seat) -> Claim {
        let list = self.queues[seat.queue].list_mut(seat.is_booked);
        let claim = list.swap_remove(seat.number);
        self.passages[claim.passage].near -= u32::from(!seat.is_booked);
        self.travellers[claim.agent].seats.retain(|&it| it != seat);
        if let Some(moved) = list.get(seat.number) {
            let (old, seats) =
                (Seat { number: list.len(), ..seat }, &mut self.travellers[moved.agent].seats);
            seats.iter_mut().filter(|it| **it == old).for_each(|it| *it = seat);
        }
        claim
    }

    pub(super) fn drop_if_empty(&mut self, id: QueueId) {
        if let Some(queue) = self.queues.get(id).filter(|it| it.everyone().next().is_none()) {
            self.by_mouth.remove(&queue.mouth);
            self.queues.remove(id);
        }
    }

    pub(super) fn claims_of(&self, agent: AgentId) -> impl Iterator<Item = &Claim> {
        self.travellers[agent].seats.iter().map(|seat| {
            let queue = &self.queues[seat.queue];
            &(if seat.is_booked { &queue.bookings } else { &queue.claims })[seat.number]
        })
    }

    /// Takes all of an agent's claims, each with its queue and the mouth of that.
    fn take_claims(&mut self, agent: AgentId) -> Vec<(Mouth, Claim, QueueId)> {
        let mut taken = Vec::new();
        while let Some(&seat) = self.travellers.get(agent).and_then(|it| it.seats.last()) {
            taken.push((self.queues[seat.queue].mouth, self.take_claim(seat), seat.queue));
        }
        if !taken.is_empty() {
            let mut waiting = taken.iter().filter(|it| it.1.turn < Turn::Inside);
            self.travellers[agent].ticket = waiting.find_map(|it| Some((it.0, it.1.since?)));
        }
        taken
    }

    fn release(&mut self, taken: Vec<(Mouth, Claim, QueueId)>) {
        for (_, claim, queue) in taken {
            self.passages.release(claim.passage);
            self.drop_if_empty(queue);
        }
    }
}

fn top_speed(mover: &Mover, view: &View) -> f32 {
    mover.body.speed / (cost_of(view.cheapest()) as f32).min(1.0)
}
