//! One round: who chooses and in what order, and what those who could not go on should hear.

use std::cmp::Ordering;

use super::notice::{Moved, Notice};
use super::piece::{Choice, Errand, PieceId};
use super::store::Board;
use crate::crowd::{AgentId, Progress};
use crate::traffic::Scene;

/// A turn counts as this many seconds, of waiting or towards being stuck.
const TURN: f32 = 0.25;

/// One that is getting on through a narrow place counts as having set out this many seconds earlier.
/// So a file goes on until the other side has waited that long, and is not pushed back and forth.
const HEAD_START: f64 = 30.0;

impl Board {
    /// Has those who step by turns choose, or else those who step in real time.
    pub fn play_round(
        &mut self,
        scene: &mut Scene,
        is_turn: bool,
    ) -> (Vec<Moved>, Vec<(AgentId, Notice)>) {
        let (mut order, mut notices) = (Vec::new(), Vec::new());
        for (id, piece) in &mut self.pieces {
            let is_ready = piece.traits.holding.by_turns == is_turn && !piece.is_stepping();
            let errand = if is_ready { piece.traits.errand } else { Errand::Fixed };
            piece.choice = if matches!(errand, Errand::Fixed | Errand::AtDoor) {
                Choice::Stays
            } else {
                Choice::Open
            };
            if errand == Errand::Going || errand.is_at_rest() && piece.trail.len() > 0 {
                let traits = &piece.traits;
                let head_start =
                    if std::mem::take(&mut piece.is_streaming) { HEAD_START } else { 0.0 };
                let since = piece.since - head_start;
                order.push(((errand.is_at_rest(), -traits.weight, since, traits.rank), id));
            }
        }
        if order.is_empty() {
            return Default::default();
        }
        order.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
        self.rounds += 1;
        self.clock += f64::from(if is_turn { TURN } else { scene.seconds });
        let chosen = self.choose(order.iter().map(|&(_, id)| id), scene);
        let moves = self.commit(&chosen, scene, &mut notices);
        for (_, id) in order {
            notices.extend(self.review(id, scene, is_turn));
        }
        (moves, notices)
    }

    /// What one that wanted to go on should hear of the round.
    fn review(
        &mut self,
        id: PieceId,
        scene: &mut Scene,
        is_turn: bool,
    ) -> Option<(AgentId, Notice)> {
        let piece = Some(&self.pieces[id]).filter(|it| it.traits.errand == Errand::Going)?;
        let (agent, number) = (piece.traits.agent, scene.number(piece.traits.agent));
        let stride = piece.stride.as_ref().filter(|it| !it.has_landed);
        let seconds = stride.map_or(scene.seconds, |it| (it.times[1] - it.times[0]) as f32);
        let is_overdue = scene.crowd[number]
            .note_headway(piece.trail.len() as f32, if is_turn { TURN } else { seconds });
        let notice = stride.is_none().then(|| self.hold_up(id, scene)).flatten();
        Some((agent, notice.or(is_overdue.then_some(Notice::Overdue))?))
    }

    fn hold_up(&mut self, id: PieceId, scene: &Scene) -> Option<Notice> {
        let piece = &self.pieces[id];
        if piece.progress(scene.grid, piece.zones(scene)) != Progress::Walking {
            return Some(Notice::Standing);
        }
        if self.is_crowded_out(id, scene) {
            return Some(Notice::CrowdedOut);
        }
        let is_lasting = |&it: &PieceId| {
            let other = &self.pieces[it].traits;
            other.errand.cost() > u8::from(!piece.minds_units())
                || other.errand != Errand::Going
                    && other.holding.by_turns != piece.traits.holding.by_turns
        };
        let cells = piece.trail.ahead().take(self.reach(id, scene).max(1));
        let blocker =
            cells.last().and_then(|mark| self.holders_of(id, mark.cell).find(is_lasting))?;
        (self.pieces[id].blocker.replace(blocker) != Some(blocker)).then_some(Notice::Blocked)
    }
}
