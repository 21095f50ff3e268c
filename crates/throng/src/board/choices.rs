//! The cells that a piece could take next, the best first.

use glam::IVec2;

use super::ground::Ground;
use super::piece::{Errand, Piece, PieceId};
use super::store::Board;
use crate::geometry::Step;

/// A piece that steps aside looks for a way back among this many of its marks, in at most this many steps.
const MARKS_IN_REACH: usize = 6;
const LONGEST_WAY_BACK: usize = 3;

/// What it loses by standing for a round, in steps.
const WAIT: f32 = 1.0;

/// The least that it loses by leaving its trail, whose route knew of more than the ground.
const LEAST_LOSS: f32 = 0.125;

/// What it counts a cell as worse for lying ahead of the one who pushes it, who would push it again.
const IN_THE_WAY: f32 = 1.5;

/// For one who is not going anywhere, that outweighs any step aside.
const IDLE_IN_THE_WAY: f32 = 4.0;

/// The same for a cell that another must leave first.
const HELD: f32 = 0.05;

/// A cell that a piece could take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub cell: IVec2,
    pub way: Way,
    /// How many steps it would lose by that.
    loss: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Way {
    Stay,
    /// It goes on by so many marks, which is over one if it passes friends.
    Onward(usize),
    /// It steps aside. It will pass over so many marks, and come back to the next by these cells.
    Aside {
        passed: usize,
        back: [IVec2; LONGEST_WAY_BACK],
        steps: usize,
    },
}

impl Candidate {
    pub fn onward(cell: IVec2, marks: usize) -> Self {
        Self { cell, way: Way::Onward(marks), loss: 0.0 }
    }
}

impl Board {
    /// `onward` is how many marks it may go on by. One that is pushed cannot stay.
    pub(super) fn candidates(
        &self,
        id: PieceId,
        onward: usize,
        pusher: Option<PieceId>,
        ground: &Ground,
    ) -> Vec<Candidate> {
        let (piece, mut all) = (&self.pieces[id], Vec::with_capacity(9));
        let next =
            onward.checked_sub(1).and_then(|it| piece.trail.ahead().nth(it)).map(|it| it.cell);
        all.extend(next.map(|cell| Candidate::onward(cell, onward)));
        all.extend(pusher.is_none().then_some(Candidate {
            cell: piece.cell,
            way: Way::Stay,
            loss: WAIT,
        }));
        for step in ground.exits(piece.cell) {
            let cell = piece.cell + step.offset();
            if Some(cell) != next && piece.stays_in_range(cell, ground.probe.grid) {
                all.push(self.aside(piece, step, ground));
            }
        }
        for Candidate { cell, loss, way } in &mut all {
            let depth = pusher.map_or(0.0, |it| piece.depth_in_way(*cell, &self.pieces[it], 1..3));
            let is_held = !matches!(way, Way::Stay) && self.holders_of(id, *cell).next().is_some();
            let in_the_way =
                if piece.traits.errand == Errand::Going { IN_THE_WAY } else { IDLE_IN_THE_WAY };
            *loss += in_the_way * depth + HELD * f32::from(is_held) + self.whim(piece, *cell);
        }
        all.sort_by(|a, b| a.loss.total_cmp(&b.loss));
        all
    }

    /// A step off its trail, and the best way back.
    fn aside(&self, piece: &Piece, step: Step, ground: &Ground) -> Candidate {
        let cell = piece.cell + step.offset();
        let (there, back) = (ground.cost(step, cell), [piece.cell; LONGEST_WAY_BACK]);
        let mut best = Candidate {
            cell,
            way: Way::Aside { passed: 0, back, steps: 1 },
            loss: there + ground.cost(step, piece.cell),
        };
        let marks =
            piece.trail.ahead().take(MARKS_IN_REACH).map_while(|it| Some((it.cell, it.step?)));
        let mut along = 0.0;
        for (passed, (mark, step)) in marks.enumerate() {
            along += ground.cost(step, mark);
            let mut back = back;
            let way = (ground.steps_between(cell, mark) <= LONGEST_WAY_BACK)
                .then(|| ground.way(cell, mark, &mut back));
            if let Some((loss, steps)) =
                way.flatten().map(|(cost, steps)| ((there + cost - along).max(LEAST_LOSS), steps))
                && loss < best.loss
            {
                best = Candidate { cell, way: Way::Aside { passed, back, steps }, loss };
            }
        }
        best
    }

    /// A little noise, the same on every run, which keeps two pieces from dodging each other for ever.
    fn whim(&self, piece: &Piece, cell: IVec2) -> f32 {
        let way = Step::towards(cell - piece.cell).index() as u64;
        let mixed = (self.rounds << 35 ^ u64::from(piece.traits.rank) << 3 ^ way)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed >> 56) as f32 / 4096.0
    }
}
