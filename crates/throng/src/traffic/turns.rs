//! Whose turn it is. A passage takes one platoon at a time, and lets its members in a body's length apart.

use super::gap::Gap;
use super::passage::{Passage, Passages, Rival};
use super::queue::{Claim, Queue, Turn};
use super::store::Scene;
use crate::crowd::Mover;

/// A platoon is over once so many could have followed the last, and none has.
const BREAK: f32 = 3.0;

/// A platoon takes in those who came up to this many seconds after the first on the other side.
const OVERTIME: f64 = 4.0;

/// However many are waiting, the other side gets its turn after this many seconds.
const LONGEST_TURN: f64 = 30.0;

/// The order of coming counts for nothing once nobody has moved for this many seconds.
const STANDSTILL: f64 = 1.5;

/// Those who have just stopped in a dead end mostly come out again within so many seconds.
const STAY: f64 = 2.0;

/// One that has its turn and gets no nearer, as behind a collider, keeps nobody else waiting.
pub(super) fn holds(claim: &Claim, scene: &Scene) -> bool {
    let is_snagged = |it: &Mover| it.watchdog.is_overdue() && !it.body.motion.contacts.anyone;
    claim.turn == Turn::Inside
        || claim.turn == Turn::Granted && !is_snagged(scene.mover(claim.agent))
}

/// The first of a queue speak for all of it, since those behind can only follow.
pub(super) fn oldest(claims: &[Claim], now: f64) -> f64 {
    let waiting = claims.iter().filter(|it| it.turn == Turn::Near);
    waiting.filter_map(|it| it.since).fold(now, f64::min)
}

pub(super) fn grant(queue: &mut Queue, passages: &mut Passages, scene: &Scene) {
    let (claims, now) = (&mut queue.claims, scene.now);
    for claim in claims.iter_mut().filter(|it| it.turn >= Turn::Granted) {
        give_way(claim, passages, &queue.gap);
    }
    let holders = claims.iter().filter(|it| holds(it, scene));
    let last = holders.map(|it| (it.distance, it.radius)).max_by(|a, b| a.0.total_cmp(&b.0));
    let (mut last, oldest) = (last.unwrap_or((f32::NEG_INFINITY, 0.0)), oldest(claims, now));

    let mut first =
        Vec::from_iter(claims.iter_mut().filter(|it| it.turn == Turn::Near && it.is_first()));
    first.sort_by_key(|it| (it.since.unwrap_or(now).to_bits(), it.distance.to_bits(), it.rank));
    let furthest = first.iter().map(|it| it.distance).fold(0.0, f32::max);
    for claim in first {
        let passage = &passages[claim.passage];
        // A long passage takes longer to change hands, so its turns are longer too.
        let crossing = f64::from(passage.length() / claim.speed[0]);
        let has_waited_long =
            |it: &Rival| passages[it.id].usage.waited_since + LONGEST_TURN + 2.0 * crossing < now;
        if passage.usage.is_held() && passage.rivals.iter().any(has_waited_long) {
            queue.yielded_at = now;
        }
        // The oldest goes whenever any could. Else those who come up from behind would keep taking its room.
        let is_oldest = claim.since.is_some_and(|it| it <= oldest);
        let line = claim.line.max(if is_oldest { furthest } else { claim.distance });
        let is_in_platoon = last.0 >= line - BREAK * 2.0 * claim.radius;
        let overtime = if is_in_platoon { OVERTIME + crossing } else { 0.0 };
        let came_at = (oldest - overtime).max(queue.yielded_at);

        // Those who have arrived in it will not leave, so there is nothing to wait for.
        let is_full = passage.filled_by == Some(scene.mover(claim.agent).goal());
        let spacing = (claim.radius + last.1) * passage.headway();
        if is_full || last.0 + spacing <= line && is_free(passage, passages, came_at, now) {
            (claim.turn, last) =
                (Turn::Granted, (claim.distance.max(last.0 + spacing), claim.radius));
            let (usage, [last_at, ended_at]) =
                (&mut passages[claim.passage].usage, queue.granted_at);
            queue.granted_at = [now, if usage.is_held() { ended_at } else { last_at }];
            (usage.hindmost, usage.holders) =
                (usage.hindmost.min(-claim.distance), usage.holders + 1);
        }
    }
}

/// Whether nobody is in the way, and nobody has waited to come the other way since before some time.
fn is_free(passage: &Passage, passages: &Passages, came_at: f64, now: f64) -> bool {
    // If nothing moves, those who came first are waiting for something else.
    let came_at = if now - passage.moved_at < STANDSTILL { came_at } else { f64::NEG_INFINITY };
    let is_taken = passage.occupied_since.is_some_and(|since| now - since < STAY);
    let is_parked_in = passage.occupied_since.is_some() && !is_taken;
    !is_taken
        && passage.rivals.iter().all(|rival| {
            let other = &passages[rival.id];
            rival.is_shared && other.is_sparse() && other.usage.waited_since >= came_at
                || is_parked_in && other.is_dead_end
                || other.usage.hindmost > rival.parts_at[1] && other.usage.waited_since >= came_at
        })
}

/// One who sets out from inside a passage has nowhere to wait, so any who came in from outside go back.
fn give_way(claim: &mut Claim, passages: &Passages, mouth: &Gap) {
    let passage = &passages[claim.passage];
    let progress = claim.progress(passage);
    let is_met = passage.has_entry
        && passage.usage.is_opposed
        && passage.rivals.iter().any(|rival| {
            let other = &passages[rival.id];
            !other.has_entry
                && !rival.is_shared
                && other.usage.hindmost <= rival.parts_at[1]
                && (progress < rival.parts_at[0] || claim.turn == Turn::BackingOut)
        });
    let is_out = || {
        passage.gap_near(claim.position) == 0
            && (claim.position - mouth.centre).dot(mouth.way) < 0.0
    };
    claim.turn = match claim.turn {
        Turn::Granted if is_met => Turn::Near,
        Turn::BackingOut if is_out() => Turn::Near,
        Turn::Inside if is_met && !passage.gaps.iter().any(|it| it.is_link) => Turn::BackingOut,
        Turn::BackingOut if !is_met => Turn::Inside,
        turn => turn,
    };
}
