//! Where those who wait stand: in lines that begin short of the mouth, and clear of the way out.

use glam::Vec2;

use super::gap::Gap;
use super::passage::Passage;
use super::queue::{Claim, Mouth, QueueId, Turn};
use super::store::{Scene, Signals, Stand, Traffic};
use crate::crowd::{AgentId, Pace, Signal};

/// One stands this many times their two radii behind another: in a queue that has the passage to
/// itself, and in one that others must get through.
const CLOSE: f32 = 1.35;
const LOOSE: f32 = 2.2;

/// It moves up once there is this many more radii of room.
const MOVE_UP: f32 = 1.0;

/// Another is ahead if the cosine of its bearing from the way to the mouth is above this.
const AHEAD: f32 = 0.5;

/// The way out is this many radii wide on each side, up to the centres of those who wait.
const WAY_OUT: f32 = 2.2;

/// One goes ahead of those who joined its queue this many seconds after it.
const PASSED_OVER: f64 = 15.0;

/// However fast it is, it looks no more than this many tiles further for one to stand behind.
const FURTHEST_LOOK: f32 = 4.0;

/// A queue is stuck when nobody that it waits for has got any further for this many seconds.
const STUCK: f64 = 6.0;

impl Traffic {
    pub(super) fn place_waiters(
        &mut self,
        awake: &[(Mouth, QueueId)],
        scene: &Scene,
        signals: &mut Signals,
    ) {
        for claim in awake.iter().flat_map(|&(_, id)| &self.queues[id].claims) {
            let (_, signal) = signals.entry(claim.rank).or_insert((claim.agent, Signal::default()));
            signal.has_passage |=
                claim.turn == Turn::Inside && self.passages[claim.passage].is_narrow();
        }
        awake.iter().for_each(|&(_, id)| self.place_queue(id, scene, signals));
    }

    fn place_queue(&mut self, id: QueueId, scene: &Scene, signals: &mut Signals) {
        let (mut claims, mouth) = (std::mem::take(&mut self.spare), self.queues[id].gap);
        claims.clone_from(&self.queues[id].claims);
        let moved_at = self.share_news(&claims);
        let has_first = claims.iter().any(|it| it.turn == Turn::Near && it.is_first());
        let mut length = 0.0_f32;
        for (number, claim) in claims.iter().enumerate() {
            let Some((_, signal)) = signals.get_mut(&claim.rank) else { continue };
            let (passage, mover) = (&self.passages[claim.passage], scene.mover(claim.agent));
            let wait = self.must_wait(claim, id, has_first, scene);
            let is_at_door = mover.cold.is_at_door
                && claim.turn >= Turn::Granted
                && claim.distance > -passage.length() - 1.0;
            let (since, stand) =
                (claim.since.unwrap_or(scene.now), &mut self.travellers[claim.agent].stand);
            if wait.is_some() || is_at_door {
                *stand = Some(Stand {
                    queue: id,
                    distance: claim.distance,
                    since,
                    behind: wait.flatten(),
                });
                self.queues[id].claims[number].since = Some(since);
            } else {
                stand.take_if(|it| it.queue == id);
            }
            if wait.is_some() {
                length = length.max(claim.distance);
                signal.pace = if mover.body.braking_distance() > 0.0 {
                    Pace::Braking
                } else {
                    Pace::Standing
                };
                signal.aim = match claim.turn {
                    Turn::BackingOut => Some(way_back(claim, passage)),
                    Turn::Near if passage.usage.is_opposed => clear_of_way_out(claim, &mouth),
                    _ => None,
                };
            }
            if wait.is_some() || claim.turn == Turn::Near && claim.since.is_some() {
                (signal.queues_at, signal.is_stuck) =
                    (Some(mouth.centre), scene.now - moved_at.max(since) > STUCK);
            }
        }
        // Those on their way meet a queue sooner if it has grown.
        let queue = &mut self.queues[id];
        let sooner = f64::from((length - queue.length).max(0.0) / claims[0].speed[0]);
        self.alarms.bring_forward(id, queue, queue.wake_at - sooner);
        (queue.length, self.spare) = (length, claims);
    }

    /// Whether a claim's agent must stand, and if so whether that is behind another.
    fn must_wait(
        &self,
        claim: &Claim,
        id: QueueId,
        has_first: bool,
        scene: &Scene,
    ) -> Option<Option<AgentId>> {
        let usage = self.passages[claim.passage].usage;
        let is_held_up = usage.is_opposed && !usage.is_held();
        match claim.turn {
            Turn::BackingOut => return Some(None),
            _ if !claim.is_next || claim.turn < Turn::Inside && self.is_inside(claim.agent) => {
                return None;
            }
            _ => {}
        }
        let behind = self.stands_behind(claim, id, is_held_up, scene);
        let stands = self.travellers[claim.agent].stand.is_some_and(|it| it.queue == id);
        // Moving up would gain nothing, and would close the lanes that others have opened.
        let stays = stands && has_first && is_held_up;
        (behind.is_some() || claim.turn == Turn::Near && (claim.is_first() || stays))
            .then_some(behind)
    }

    /// When anybody that a queue waits for last got any further.
    fn share_news(&mut self, claims: &[Claim]) -> f64 {
        let ids = claims.chunk_by(|a, b| a.passage == b.passage).map(|it| it[0].passage);
        let rivals = ids.clone().flat_map(|id| self.passages[id].rivals.iter().map(|it| it.id));
        let moved_at =
            rivals.chain(ids.clone()).map(|id| self.passages[id].moved_at).fold(0.0, f64::max);
        for id in ids {
            let passage = &mut self.passages[id];
            passage.moved_at = if passage.usage.is_held() { passage.moved_at } else { moved_at };
        }
        moved_at
    }

    /// Whether an agent is between the walls of a narrow passage, where it must not stop.
    fn is_inside(&self, agent: AgentId) -> bool {
        self.claims_of(agent).filter(|it| it.turn == Turn::Inside).any(|claim| {
            let passage = &self.passages[claim.passage];
            passage.is_narrow() && claim.progress(passage) < passage.length() + 2.0 * claim.radius
        })
    }

    /// The one of its queue who stands just ahead of it, if anybody does.
    fn stands_behind(
        &self,
        claim: &Claim,
        queue: QueueId,
        is_held_up: bool,
        scene: &Scene,
    ) -> Option<AgentId> {
        let (own, mover) = (self.travellers[claim.agent].stand, scene.mover(claim.agent));
        (self.queues[queue].claims.len() > 1 && !mover.body.motion.is_leaving_heap())
            .then_some(())?;
        let (pitch, way) = (if is_held_up { LOOSE } else { CLOSE }, mover.way());
        let slack = claim.stopping.min(FURTHEST_LOOK) + own.map_or(0.0, |_| MOVE_UP * claim.radius);
        // One who has missed a turn, or waited very long, goes ahead of those who came after.
        let [_, ended_at] = self.queues[queue].granted_at;
        let latest = match claim.since.filter(|_| !is_held_up) {
            Some(since) if since < ended_at => {
                (since + PASSED_OVER).min(ended_at + 0.25 * PASSED_OVER)
            }
            since => since.map_or(f64::INFINITY, |it| it + PASSED_OVER),
        };
        let is_before =
            |it: Stand| it.queue == queue && it.distance < claim.distance && it.since < latest;
        let is_ahead = |other: AgentId| {
            self.travellers.get(other).and_then(|it| it.stand).is_some_and(is_before) && {
                let other = scene.mover(other);
                let (towards, gap) = (other.position() - claim.position).normalize_and_length();
                gap < pitch * (claim.radius + other.body.radius) + slack
                    && towards.dot(way) > AHEAD
                    && (claim.turn == Turn::Near || !other.awaits_turn())
            }
        };
        own.and_then(|it| it.behind).filter(|&it| is_ahead(it)).or_else(|| {
            let range = 2.0 * (pitch - 1.0) * claim.radius + slack;
            let near = scene.crowd.near(scene.number(claim.agent), range);
            let ahead = near.filter(|&(other, _)| is_ahead(other));
            ahead.min_by_key(|(_, seen)| seen.rank).map(|(other, _)| other)
        })
    }
}

/// Where one who backs out of a passage goes next.
fn way_back(claim: &Claim, passage: &Passage) -> Vec2 {
    let behind = &passage.gaps[..passage.gap_near(claim.position)];
    let next = behind.iter().rfind(|gap| gap.centre.distance(claim.position) > 0.5);
    next.map_or(passage.gaps[0].centre - passage.gaps[0].way, |gap| gap.centre)
}

/// Where one who waits should go, if it stands where others come out.
fn clear_of_way_out(claim: &Claim, mouth: &Gap) -> Option<Vec2> {
    let (offset, line) = (claim.position - mouth.centre, claim.line);
    let (out, across) = (-offset.dot(mouth.way), offset.dot(mouth.way.perp()));
    let half_width =
        WAY_OUT * claim.radius + if mouth.is_narrow { 0.0 } else { (mouth.width - 1.0) / 2.0 };
    if !mouth.is_link && (0.5..2.0 * line).contains(&out) && across.abs() < 0.9 * half_width {
        // Like walkers, it keeps right unless it is well to the left.
        let side = if across > 0.25 * half_width { 1.0 } else { -1.0 };
        return Some(
            mouth.centre - mouth.way * out.max(0.8 * line) + mouth.way.perp() * side * half_width,
        );
    }
    let away =
        if mouth.is_link || out > 0.0 { offset.normalize_or(-mouth.way) } else { -mouth.way };
    (offset.length() < 0.85 * line).then(|| mouth.centre + away * line)
}
