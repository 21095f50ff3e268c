//! An idle agent steps out of a passage while somebody needs it, and then goes back.

use glam::Vec2;

use super::passage::{Passage, PassageId};
use super::queue::{Claim, QueueId, Turn};
use super::store::{Aside, Scene, Signals, Traffic};
use super::survey::waiting_distance;
use crate::avoid::{Neighbour, Stance};
use crate::crowd::{AgentId, Pace, Signal};

/// A passage that is wanted is looked over for idle agents this often, in seconds.
const INSPECTION: f64 = 0.2;

/// One goes back when nobody has wanted the passage for this many seconds.
const ALL_CLEAR: f64 = 0.5;

/// It gives up a walk out or back when it has come no further for this many seconds.
const GIVE_UP: f64 = 3.0;

/// A point on the way is passed at this many tiles, and its own place is reached at this many.
const PASSING: f32 = 0.45;
const HOME: f32 = 0.02;

impl Traffic {
    /// Asks those who stand in the passages of a queue to leave.
    pub(super) fn clear_idlers(&mut self, id: QueueId, scene: &Scene) {
        let is_due = |claim: &&Claim| {
            let passage = &self.passages[claim.passage];
            passage.is_narrow() && (passage.inspect_at <= scene.now || passage.is_dead_end)
        };
        // The hindmost on each passage has the most of it still to come.
        let mut due = Vec::from_iter(self.queues[id].claims.iter().filter(is_due).copied());
        due.sort_by_key(|it| {
            (it.passage, it.turn >= Turn::Inside, it.distance.abs().to_bits(), it.rank)
        });
        due.dedup_by_key(|it| it.passage);
        due.sort_by_key(|it| it.rank);
        for claim in due {
            let passage = &mut self.passages[claim.passage];
            passage.inspect_at = scene.now + INSPECTION;
            let from =
                if claim.turn >= Turn::Inside { passage.gap_near(claim.position) } else { 0 };
            self.inspect(claim.passage, from, claim.agent, scene);
        }
    }

    /// Looks over a passage from one gap on, for a walker.
    fn inspect(&mut self, id: PassageId, from: usize, walker: AgentId, scene: &Scene) {
        let (passage, walker) = (&self.passages[id], scene.mover(walker));
        let end = walker.cold.path.as_ref().map(|it| it.end()).filter(|_| passage.is_dead_end);
        let places = passage.gaps[from..].iter().map(|gap| gap.centre).chain(end);
        let near = places.flat_map(|place| scene.crowd.around(place, 0.5, passage.layers));
        let is_standing = |&(agent, seen): &(AgentId, &Neighbour)| {
            !seen.stance.is_walking() && !scene.mover(agent).awaits_turn()
        };
        let standing = Vec::from_iter(near.filter(is_standing));
        let is_occupied = passage.is_dead_end && !standing.is_empty();
        let mut is_filled = false;
        for (agent, seen) in standing {
            let has_arrived = scene.mover(agent).slot().is_some_and(|it| it.goal == walker.goal());
            let gap = passage.gap_near(seen.position);
            is_filled |= has_arrived && gap == 0;
            if !has_arrived && seen.stance == Stance::Idle && scene.mover(agent).cold.path.is_none()
            {
                self.asides.entry(seen.rank).or_insert_with(|| Aside {
                    agent,
                    trail: way_out(passage, seen, walker.position(), scene),
                    passed: 0,
                    furthest: (true, 0),
                    gap: passage.gaps[gap].centre,
                    wanted_at: scene.now,
                    moved_at: scene.now,
                });
            }
        }
        let is_leaving = |it: &Aside| {
            it.passed + 2 < it.trail.len()
                && it.moved_at + GIVE_UP > scene.now
                && passage.gaps.iter().any(|gap| gap.centre == it.gap)
        };
        let is_emptying = is_occupied && self.asides.values().any(is_leaving);
        let passage = &mut self.passages[id];
        let since = passage.occupied_since.filter(|_| !is_emptying).unwrap_or(scene.now);
        passage.occupied_since = is_occupied.then_some(since);
        passage.moved_at = if is_emptying { scene.now } else { passage.moved_at };
        passage.filled_by = is_filled.then_some(walker.goal());
    }

    pub(super) fn guide_asides(&mut self, scene: &Scene, signals: &mut Signals) {
        self.asides.retain(|&rank, aside| {
            if self.passages.is_wanted_at(aside.gap) {
                aside.wanted_at = scene.now;
            }
            let aim = aside.next_point(scene.mover(aside.agent).position(), scene.now);
            let is_out = aside.wanted_at + ALL_CLEAR > scene.now;
            let pace = if aim.is_some() || is_out { Pace::Standing } else { Pace::Free };
            signals.insert(rank, (aside.agent, Signal { pace, aim, ..Signal::default() }));
            pace == Pace::Standing
        });
    }
}

impl Aside {
    /// Where it should go now, unless it is there or has given up.
    fn next_point(&mut self, position: Vec2, now: f64) -> Option<Vec2> {
        let (is_out, last) = (self.wanted_at + ALL_CLEAR > now, self.trail.len() - 1);
        // It may have been pushed on past a point.
        let distance = |&it: &usize| self.trail[it].distance_squared(position).to_bits();
        let nearest =
            (self.passed.saturating_sub(1)..=last.min(self.passed + 1)).min_by_key(distance)?;
        // To be jostled to and fro is to get no further.
        let (was_out, furthest) = self.furthest;
        let furthest = if was_out == is_out { furthest } else { self.passed };
        let is_further = if is_out { nearest > furthest } else { nearest < furthest };
        if is_further || is_out && nearest == last {
            self.moved_at = now;
        }
        (self.passed, self.furthest) =
            (nearest, (is_out, if is_further { nearest } else { furthest }));
        let (end, next) = match is_out {
            true => (last, last.min(nearest + 1)),
            false => (0, nearest.saturating_sub(1)),
        };
        let is_there =
            position.distance(self.trail[end]) < if is_out { 2.0 * PASSING } else { HOME };
        let began = if is_out { self.moved_at } else { self.moved_at.max(self.wanted_at) };
        (!(is_there && nearest == end) && now < began + GIVE_UP).then(|| self.trail[next])
    }
}

/// The way from where one stands to beside the far end of a passage, or the near end of a dead one.
fn way_out(passage: &Passage, seen: &Neighbour, walker: Vec2, scene: &Scene) -> Vec<Vec2> {
    let at = passage.gap_near(seen.position);
    let (gaps, sign) = match passage.is_dead_end {
        true => (Vec::from_iter(passage.gaps[..=at].iter().rev()), -1.0),
        false => (Vec::from_iter(&passage.gaps[at..]), 1.0),
    };
    // It takes no link.
    let gaps = &gaps[..=gaps.iter().position(|it| it.is_link).unwrap_or(gaps.len() - 1)];
    let (end, line) = (gaps[gaps.len() - 1], waiting_distance(seen.radius));
    let way = end.way * sign;
    let outside = if end.is_link { end.centre } else { end.centre + way * (0.5 + seen.radius) };
    let beside = [way.perp(), -way.perp(), way, -way].map(|it| outside + it * line);
    let has_room =
        |&&place: &&Vec2| scene.grid.can_walk_straight(outside, place, seen.radius.min(0.3));
    let is_further = |a: &&Vec2, b: &&Vec2| a.distance(walker).total_cmp(&b.distance(walker));
    let place = beside[..2]
        .iter()
        .filter(has_room)
        .max_by(is_further)
        .or(beside[2..].iter().find(has_room));
    let points = gaps[1..].iter().map(|gap| gap.centre).chain([outside]).chain(place.copied());
    [seen.position].into_iter().chain(points).collect()
}
