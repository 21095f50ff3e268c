//! Where pushing cannot help, since those in the way have nowhere to go but out.

use glam::IVec2;

use super::ground::Ground;
use super::piece::{Errand, PieceId};
use super::store::Board;

/// A place with more cells than this is no dead end.
const MOST_CELLS: usize = 64;

/// Nor is one with room to spare and so many ways on at once.
const OPEN_GROUND: usize = 3;

impl Board {
    /// Whether the ground beyond a step has too few cells off a piece's trail for all who are there,
    /// and for so many more.
    ///
    /// Shifting them about in there changes nothing, so the answer holds until one has come out.
    pub(super) fn is_too_full(
        &self,
        id: PieceId,
        step: [IVec2; 2],
        newcomers: i32,
        ground: &Ground,
    ) -> bool {
        let piece = &self.pieces[id];
        let is_ahead = |cell| piece.trail.ahead().take(MOST_CELLS).any(|it| it.cell == cell);
        let (mut cells, mut spare) = (Vec::from(step), -newcomers);
        for number in (1..MOST_CELLS).take_while(|_| piece.traits.class.width == 1) {
            let Some(&cell) = cells.get(number) else { return spare < 0 };
            if spare >= 0 && cells.len() - number >= OPEN_GROUND {
                break;
            }
            let holder = self.holders_of(id, cell).next().map(|it| &self.pieces[it].traits);
            if holder.is_some_and(|it| it.errand == Errand::Fixed) {
                continue;
            }
            // One who flies has ways out that this piece does not know.
            if holder.is_some_and(|it| it.class != piece.traits.class) {
                break;
            }
            spare += i32::from(!is_ahead(cell)) - i32::from(holder.is_some());
            for next in ground.exits(cell).map(|step| cell + step.offset()) {
                if !cells.contains(&next) {
                    cells.push(next);
                }
            }
        }
        false
    }
}
