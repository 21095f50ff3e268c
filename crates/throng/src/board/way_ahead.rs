//! How far a piece may go on, before anybody is asked to move.

use super::ground::Ground;
use super::piece::{Errand, PieceId};
use super::store::Board;
use crate::crowd::Progress;
use crate::traffic::Scene;

impl Board {
    /// Whether those who stand in its way have its goal, or one who will not move stands on that.
    pub(super) fn is_crowded_out(&self, id: PieceId, scene: &Scene) -> bool {
        let piece = &self.pieces[id];
        let Some((goal, next)) =
            piece.traits.point_goal.zip(piece.trail.next()).filter(|_| !piece.minds_units())
        else {
            return false;
        };
        let extent = || scene.crowd.slots.extent(goal, piece.traits.class.width as f32 / 2.0);
        self.holders_of(id, next.cell).any(|other| {
            let other = &self.pieces[other].traits;
            let is_peer = scene.mover(other.agent).slot().is_some_and(|it| it.goal == goal);
            match other.errand {
                Errand::Fixed => is_peer || piece.trail.len() <= piece.traits.class.width as usize,
                Errand::Idle | Errand::Settled { .. } => {
                    is_peer && piece.trail.len() as f32 <= extent()
                }
                _ => false,
            }
        })
    }

    /// How many marks a piece can go on by, as far as the map and its friends decide that.
    pub(super) fn reach(&self, id: PieceId, scene: &Scene) -> usize {
        let piece = &self.pieces[id];
        let friends = piece.route.as_ref().and_then(|it| it.request.units?.friends);
        let is_friend = |other: PieceId| Some(self.pieces[other].traits.holding.team) == friends;
        let mut from = piece.cell;
        for (number, mark) in piece.trail.ahead().enumerate() {
            let is_open = match piece.route {
                Some(_) => {
                    piece.progress_at(from, number, scene.grid, piece.zones(scene))
                        == Progress::Walking
                }
                None => Ground::new(scene.grid, piece, &[]).can_step(from, mark.cell),
            };
            let is_passed = friends.is_some()
                && mark.step.is_some()
                && number + 1 < piece.trail.len()
                && self.holders_of(id, mark.cell).next().is_some()
                && self.holders_of(id, mark.cell).all(is_friend);
            match (is_open && (number == 0 || mark.step.is_some()), is_passed) {
                (false, _) => break,
                (true, false) => return number + 1,
                (true, true) => from = mark.cell,
            }
        }
        0
    }

    /// One that is pushed may go on only by a plain step.
    pub(super) fn onward_if_pushed(&self, id: PieceId, scene: &Scene) -> usize {
        let piece = &self.pieces[id];
        let can_go = matches!(piece.traits.errand, Errand::Going | Errand::Idle);
        usize::from(can_go && self.reach(id, scene) == 1)
    }
}
