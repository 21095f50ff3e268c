//! How those who stand choose their next cells by priority inheritance (PIBT).
//!
//! The piece that has been going longest takes its best cell. Whoever holds that chooses next, and
//! so on down the chain. If the last cannot move, the one before tries its next best.

use glam::IVec2;

use super::choices::{Candidate, Way};
use super::ground::Ground;
use super::piece::{Choice, Errand, Piece, PieceId};
use super::store::{Board, Spot};
use crate::geometry::{Area, Step};
use crate::traffic::Scene;

/// No chain of pushes is longer, which bounds the stack.
const LONGEST_CHAIN: usize = 128;

/// So many of a leader's marks are known to those in its chain.
const MARKS_HEEDED: usize = 16;

/// Enough seconds to pass everybody.
const LONG_AGO: f64 = 1e9;

struct Pibt<'a, 'b> {
    board: &'a mut Board,
    scene: &'a Scene<'b>,
    /// Those who have chosen, in order, so that a chain that fails can be taken back.
    chosen: Vec<(PieceId, Candidate)>,
    /// The one at the head of the chain in hand.
    leader: PieceId,
}

impl Board {
    /// Has some choose in turn, and returns every choice that comes of that.
    pub(super) fn choose(
        &mut self,
        order: impl Iterator<Item = PieceId>,
        scene: &Scene,
    ) -> Vec<(PieceId, Candidate)> {
        let mut pibt = Pibt { board: self, scene, chosen: Vec::new(), leader: PieceId::default() };
        order.for_each(|id| _ = pibt.lead(id));
        let chosen = pibt.chosen;
        chosen.iter().for_each(|&(id, it)| self.take(id, it.cell, PieceId::default()));
        chosen
    }

    fn take(&mut self, id: PieceId, cell: IVec2, taker: PieceId) {
        self.pieces[id].tiles(cell).for_each(|tile| self.spots.get_mut(tile).taker = taker);
    }
}

impl Pibt<'_, '_> {
    /// Has one choose who has not been pushed.
    fn lead(&mut self, id: PieceId) -> Option<()> {
        self.leader = id;
        let (board, scene) = (&*self.board, self.scene);
        let piece = Some(&board.pieces[id]).filter(|it| it.choice == Choice::Open)?;
        let onward = board.reach(id, scene);
        let next = piece.trail.ahead().nth(onward.checked_sub(1)?)?.cell;
        (piece.traits.errand != Errand::Idle || board.flows.entering(next) == 0).then_some(())?;
        let (best, holder) = (Candidate::onward(next, onward), board.holders_of(id, next).next());
        if holder.is_none() && self.try_to_take(id, best, 0) {
            return Some(());
        }
        let (board, piece) = (&*self.board, &self.board.pieces[id]);
        // These ask nobody to move.
        if piece.traits.errand == Errand::Idle
            || piece.minds_units()
            || board.is_crowded_out(id, scene)
        {
            return None;
        }
        let ground = Ground::new(scene.grid, piece, piece.zones(scene));
        let candidates = board.candidates(id, onward, None, &ground);
        let other = holder.filter(|&it| board.pieces[it].choice == Choice::Open);
        if let Some(other) = other {
            if board.is_too_full(id, [piece.cell, next], 0, &ground) {
                return self.swap(id, other);
            }
            self.shift_wide_ones(id, next);
        }
        candidates.into_iter().any(|it| self.try_to_take(id, it, 0)).then_some(())
    }

    /// Has one back away before another, until there is room for that to stand aside.
    fn swap(&mut self, id: PieceId, other: PieceId) -> Option<()> {
        let piece = &mut self.board.pieces[id];
        // A swap that another broke into would have to begin again.
        piece.since -= if piece.since > -LONG_AGO / 2.0 { LONG_AGO } else { 0.0 };
        let left = piece.cell;
        let out = self.if_pushed(other, id)?.into_iter().find(|it| it.cell == left)?;
        self.try_to_take(other, out, 0).then_some(())
    }

    /// Has those in a piece's way step towards its side, where they or it are too wide to clear it in one step.
    fn shift_wide_ones(&mut self, id: PieceId, next: IVec2) {
        for other in Vec::from_iter(self.board.holders_of(id, next)) {
            let [piece, blocker] = [id, other].map(|it| &self.board.pieces[it]);
            let marks = 0..(piece.traits.class.width + blocker.traits.class.width) as usize;
            let Some(mut ways) = (marks.end > 2).then(|| self.if_pushed(other, id)).flatten()
            else {
                continue;
            };
            let depth = |cell| blocker.depth_in_way(cell, piece, marks.clone());
            ways.retain(|it| depth(it.cell) < depth(blocker.cell));
            ways.sort_by(|a, b| depth(a.cell).total_cmp(&depth(b.cell)));
            ways.into_iter().find(|&it| self.try_to_take(other, it, 1));
        }
    }

    /// The cells that one could make way to, if it has yet to choose.
    fn if_pushed(&self, id: PieceId, pusher: PieceId) -> Option<Vec<Candidate>> {
        let (board, scene) = (&*self.board, self.scene);
        let piece = Some(&board.pieces[id]).filter(|it| it.choice == Choice::Open)?;
        let ground = Ground::new(scene.grid, piece, piece.zones(scene));
        let mut all =
            board.candidates(id, board.onward_if_pushed(id, scene), Some(pusher), &ground);
        // It goes last where the leader would have to draw it out again.
        let trail = board.pieces[self.leader].trail.ahead().take(MARKS_HEEDED);
        let onward = trail.skip_while(|it| it.cell != piece.cell).nth(1).map(|it| it.cell);
        if let Some(number) = all.iter().position(|it| Some(it.cell) == onward)
            && number + 1 < all.len()
            && board.is_too_full(self.leader, [piece.cell, all[number].cell], 1, &ground)
        {
            all[number..].rotate_left(1);
        }
        Some(all)
    }

    /// Has one make way, and returns whether it can.
    fn push(&mut self, id: PieceId, pusher: PieceId, depth: usize) -> bool {
        let Some(candidates) = self.if_pushed(id, pusher) else {
            return self.board.pieces[id].choice != Choice::Stays;
        };
        let can_move = depth < LONGEST_CHAIN
            && candidates.into_iter().any(|it| self.try_to_take(id, it, depth));
        if !can_move {
            self.board.pieces[id].choice = Choice::Stays;
        }
        can_move
    }

    /// Takes a cell, unless that would meet another or those who hold it cannot leave.
    fn try_to_take(&mut self, id: PieceId, candidate: Candidate, depth: usize) -> bool {
        if !self.is_clear(id, candidate) {
            return false;
        }
        let (before, holders) =
            (self.chosen.len(), Vec::from_iter(self.board.holders_of(id, candidate.cell)));
        self.board.take(id, candidate.cell, id);
        self.board.pieces[id].choice = Choice::Takes(candidate.cell);
        self.chosen.push((id, candidate));
        let has_room = holders.into_iter().all(|other| self.push(other, id, depth + 1));
        for (id, taken) in self.chosen.drain(if has_room { self.chosen.len() } else { before }..) {
            self.board.take(id, taken.cell, PieceId::default());
            self.board.pieces[id].choice = Choice::Open;
        }
        has_room
    }

    /// Whether a piece could take a cell without sharing a tile, swapping or crossing.
    fn is_clear(&self, id: PieceId, Candidate { cell, way, .. }: Candidate) -> bool {
        let (board, piece) = (&*self.board, &self.board.pieces[id]);
        let is_other = |it: PieceId| it != id && board.pieces.contains_key(it);
        let is_free = piece.tiles(cell).all(|tile| {
            let Spot { holder, taker, .. } = board.spots.get(tile);
            let will_leave = |other: &Piece| match other.choice {
                Choice::Stays => false,
                Choice::Open => true,
                Choice::Takes(to) => !other.tiles(to).any(|it| board.spots.get(it).holder == id),
            };
            !is_other(taker) && (!is_other(holder) || will_leave(&board.pieces[holder]))
        });
        let is_diagonal = |it: &Step| !piece.traits.class.topology.sides().contains(*it);
        let step = Step::between(piece.cell, cell).filter(|_| !matches!(way, Way::Onward(2..)));
        let Some(way) = step.filter(is_diagonal).map(Step::offset) else { return is_free };
        let flanks = [way.with_x(0), way.with_y(0)].map(|it| piece.cell + it);
        let is_crossed = |[from, to]: [IVec2; 2]| {
            let (leaves, enters) = (board.spots.get(from), board.spots.get(to));
            is_other(leaves.holder) && leaves.holder == enters.taker
                || board.leaver_of(from).is_some_and(|it| it != id && it == enters.holder)
        };
        // A wide piece sweeps the tiles at its corners.
        let is_swept = |tile| {
            let Spot { holder, taker, .. } = board.spots.get(tile);
            let is_taken = [piece.cell, cell]
                .iter()
                .any(|&it| piece.traits.class.stands_on(it, Area::of(tile)));
            !is_taken && [holder, taker].into_iter().chain(board.leaver_of(tile)).any(is_other)
        };
        is_free
            && match piece.traits.class.width {
                1 => !is_crossed(flanks) && !is_crossed([flanks[1], flanks[0]]),
                _ => !flanks.into_iter().flat_map(|it| piece.tiles(it)).any(is_swept),
            }
    }
}
