//! How long a quick search stays exact, before it turns to the portals.

use glam::IVec2;

use super::best_first::{Attempt, BestFirst, Task};
use super::method::Method;
use crate::geometry::Area;

/// An edit can block a corridor, and a second search then goes round it.
const MOST_CORRIDORS: u8 = 2;

/// With more zones than this under a cell, reading one chunk would be too long a step.
const MOST_MARKS_PER_CELL: u32 = 16;

/// A goal within this many tiles is a short walk, unless it takes more expansions than would cover
/// the ground that near.
const SHORT_WALK: i32 = 24;
const SHORT_WALK_EXPANSIONS: u32 = (2 * SHORT_WALK as u32 + 1).pow(2);

/// Where jumps do well, few searches take more expansions than this.
const JUMPING_EXPANSIONS: u32 = 4096;

/// Enough for any other search to show how it is getting on.
const TRIAL_EXPANSIONS: u32 = 16;

/// The expansions after which a search's progress is next judged.
#[derive(Clone, Copy, Debug)]
pub(super) struct ExactLimit {
    pub expansions: u32,
    first_distance: i32,
}

impl ExactLimit {
    /// There is none for a search that must stay exact. `boxes` hold every cell where it can end.
    #[inline]
    pub fn of(
        Task { zoned, request }: Task,
        attempt: Attempt,
        search: &BestFirst,
        boxes: &[Area],
    ) -> Option<Self> {
        let may_use_portals = request.method == Method::QUICK
            && zoned.view.tables.portals.is_some()
            && attempt.corridors_failed < MOST_CORRIDORS
            && zoned.marks_per_cell() <= MOST_MARKS_PER_CELL;
        let start = search.starts.tiles().next().filter(|_| may_use_portals)?;
        let first_distance = distance(start, boxes)?;
        let expansions = match () {
            () if zoned.view.suits_jumps() && zoned.zones.is_empty() => JUMPING_EXPANSIONS,
            () if first_distance <= SHORT_WALK => SHORT_WALK_EXPANSIONS,
            () => TRIAL_EXPANSIONS,
        };
        Some(Self { expansions, first_distance })
    }

    /// A higher limit, for a search that has reached this one but should go on. That is so if every
    /// other expansion has taken it a tile nearer, since no corridor would be searched as fast.
    pub fn extended(self, search: &BestFirst, boxes: &[Area]) -> Option<Self> {
        let progress = self.first_distance - distance(search.last_closed.tile(), boxes)?;
        (2 * i64::from(progress) >= i64::from(search.expanded) || search.may_end_nearby())
            .then_some(Self { expansions: self.expansions + self.expansions / 2, ..self })
    }
}

fn distance(from: IVec2, boxes: &[Area]) -> Option<i32> {
    boxes.iter().map(|area| area.gap_to(from).abs().max_element()).min()
}
