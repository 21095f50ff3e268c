//! Pieces take the cells that they have chosen, and their bodies follow.

use super::choices::{Candidate, Way};
use super::ground::Ground;
use super::notice::{Moved, Notice};
use super::piece::{Errand, Piece, PieceId};
use super::store::Board;
use super::stride::Stride;
use crate::avoid::Role;
use crate::crowd::AgentId;
use crate::traffic::Scene;

/// A game that plays the moves itself may be so many turns behind.
const MOST_UNSHOWN: usize = 64;

/// One that is idle forgets its place once it has been pushed this many steps from it.
const LONGEST_WAY_HOME: usize = 64;

impl Board {
    /// Ends the strides that are over by some time, or all of those who step by turns, and returns their agents.
    pub fn land(&mut self, until: f64, is_turn: bool) -> Vec<AgentId> {
        let landed = self.pieces.values_mut().filter_map(|Piece { stride, traits, .. }| {
            let stride = stride.as_mut().filter(|it| !it.has_landed)?;
            if is_turn && traits.holding.by_turns {
                stride.times = stride.times.map(|it| it.min(until));
            }
            stride.has_landed = stride.times[1] <= until;
            stride.has_landed.then_some(traits.agent)
        });
        landed.collect()
    }

    /// Times the strides under way again, so that none keeps a pace whose cause has gone.
    pub fn retime(&mut self, now: f64) {
        if !std::mem::take(&mut self.must_retime) {
            return;
        }
        let mut stepping = Vec::new();
        for (id, Piece { stride, traits, .. }) in &mut self.pieces {
            let stride = stride.as_mut().filter(|it| !it.has_landed && now < it.times[1]);
            if let Some(stride) = stride.filter(|_| traits.speed > 0.0) {
                stride.go_on_at(traits.speed, now);
                stepping.push(id);
            }
        }
        let mut wait_for_leavers = |id| {
            let end = self.times_of_leavers(id)?[1];
            self.pieces[id].stride.as_mut().filter(|it| it.times[1] < end)?.end_at(end, now);
            Some(())
        };
        while stepping.iter().filter_map(|&id| wait_for_leavers(id)).count() > 0 {}
    }

    /// Has the bodies of those in a stride make the part of it that falls in this step.
    pub fn carry_bodies(&mut self, scene: &mut Scene) {
        for piece in self.pieces.values_mut() {
            let Some(stride) = &piece.stride else { continue };
            let (number, point) = (
                scene.number(piece.traits.agent),
                stride.point_at(scene.now + f64::from(scene.seconds)),
            );
            let mover = &mut scene.crowd[number];
            let is_over = stride.has_landed && mover.position() == point;
            if !mover.is_absent() {
                mover.set_role(if is_over { Role::Holding } else { Role::Stepping(point) });
                scene.crowd.publish(number);
            }
            piece.stride.take_if(|_| is_over);
        }
    }

    pub(super) fn commit(
        &mut self,
        chosen: &[(PieceId, Candidate)],
        scene: &mut Scene,
        notices: &mut Vec<(AgentId, Notice)>,
    ) -> Vec<Moved> {
        let movers = || chosen.iter().filter(|it| !matches!(it.1.way, Way::Stay));
        movers().for_each(|&(id, _)| self.hold(id, false));
        let mut moves = Vec::new();
        for &(id, candidate) in movers() {
            let (agent, from) = (self.pieces[id].traits.agent, self.pieces[id].cell);
            notices.extend(self.set_out(id, candidate, scene).map(|it| (agent, it)));
            self.hold(id, true);
            moves.push(Moved { agent, cells: [from, candidate.cell] });
        }
        // A chain is listed from its back, and its front sets the pace.
        while movers().rfold(false, |has_changed, &(id, _)| self.keep_behind(id) | has_changed) {}
        moves
    }

    fn set_out(
        &mut self,
        id: PieceId,
        Candidate { cell, way, .. }: Candidate,
        scene: &mut Scene,
    ) -> Option<Notice> {
        let (piece, mut via, mut link) = (&mut self.pieces[id], Vec::new(), None);
        match way {
            Way::Onward(count) => {
                via.extend(piece.trail.ahead().take(count - 1).map(|it| piece.centre(it.cell)));
                link = piece
                    .trail
                    .next()
                    .filter(|it| it.step.is_none())
                    .map(|it| Notice::Crossed(it.waypoint));
                piece.trail.pass(count, &mut self.flows);
                piece.is_streaming = Ground::new(scene.grid, piece, &[]).is_narrow(cell);
            }
            // Its new cell is as good as its old one, so it does not go back.
            Way::Aside { .. } if matches!(piece.traits.errand, Errand::Settled { .. }) => {
                piece.trail.clear(&mut self.flows);
            }
            Way::Aside { passed, back, steps } => {
                piece.trail.pass(passed, &mut self.flows);
                piece.trail.lead_in(
                    &[&[cell], &back[..steps]].concat(),
                    piece.route.is_some(),
                    &mut self.flows,
                );
            }
            Way::Stay => {}
        }
        if piece.route.is_none() && piece.trail.len() > LONGEST_WAY_HOME {
            piece.trail.clear(&mut self.flows);
        }
        let (from, number) =
            (std::mem::replace(&mut piece.cell, cell), scene.number(piece.traits.agent));
        let ends = [from, cell].map(|it| piece.centre(it));
        let points = || [ends[0]].into_iter().chain(via.iter().copied()).chain([ends[1]]);
        let slowness = |point| scene.crowd.slowness(number, point, scene.grid);
        let legs = points()
            .zip(points().skip(1))
            .map(|(a, b)| a.distance(b) * slowness(a).midpoint(slowness(b)));
        let length = legs.sum::<f32>();
        let seconds = if piece.traits.is_instant { 0.0 } else { length / piece.traits.speed };
        let start = piece.stride.as_ref().map_or(scene.now, |it| it.times[1].max(scene.now));
        let times = [start, start + f64::from(seconds)];
        piece.stride =
            link.is_none().then_some(Stride { from, ends, via, length, times, has_landed: false });
        let kept = if piece.traits.is_instant { MOST_UNSHOWN - 1 } else { 0 };
        piece.unshown.drain(..piece.unshown.len().saturating_sub(kept));
        piece.unshown.push_back(ends[0]);
        piece.blocker = None;
        scene.crowd[number].cold.held = Some(ends[1]);
        link
    }

    /// Slows a stride to that of whoever is stepping off its tiles. Returns whether that changed it.
    fn keep_behind(&mut self, id: PieceId) -> bool {
        let (times, piece) = (self.times_of_leavers(id), &mut self.pieces[id]);
        let stride = piece.stride.as_mut().filter(|_| !piece.traits.is_instant);
        stride.zip(times).is_some_and(|(stride, times)| stride.keep_behind(times))
    }

    /// The latest start and end of the strides that others are making off a piece's tiles.
    fn times_of_leavers(&self, id: PieceId) -> Option<[f64; 2]> {
        let piece = &self.pieces[id];
        let leavers =
            piece.tiles(piece.cell).filter_map(|tile| self.leaver_of(tile).filter(|&it| it != id));
        let latest = |a: [f64; 2], b: [f64; 2]| [a[0].max(b[0]), a[1].max(b[1])];
        leavers.filter_map(|it| self.pieces[it].stride.as_ref()).map(|it| it.times).reduce(latest)
    }
}
