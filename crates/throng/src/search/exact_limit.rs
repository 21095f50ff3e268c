//! How long a quick search stays exact, before it turns to the portals.

use glam::IVec2;

use super::best_first::{Attempt, BestFirst, Task};
use super::method::Method;
use crate::geometry::Area;

/// An edit can block a corridor, and a second search then goes round it.
const MOST_CORRIDORS: u8 = 2;

/// With more zones than this under a cell, reading one chunk would be too long a step.
const MOST_MARKS_PER_CELL: u32 = 16;

/// Portals lose about the same on any route, which is a large share of a short one. So a walk of
/// this many tiles gets the most expansions, and they fall with the fourth power of a longer distance.
const SHORT_WALK: u64 = 24;
const MOST_EXPANSIONS: u64 = 4096;

/// Enough for a search to show how it is getting on.
const LEAST_EXPANSIONS: u64 = 4;

/// Where jumps do well, portals are measured only on demand, so only a very long search gains.
/// The same holds for a search among flows, of which portals know nothing.
const JUMPING_EXPANSIONS: u64 = 16_384;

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
        let expansions =
            match zoned.view.suits_jumps() && zoned.zones.is_empty() || request.flows.is_some() {
                true => JUMPING_EXPANSIONS,
                false => {
                    let distance = SHORT_WALK.max(first_distance as u64);
                    (MOST_EXPANSIONS * SHORT_WALK.pow(4) / distance.pow(4)).max(LEAST_EXPANSIONS)
                }
            };
        Some(Self { expansions: expansions as u32, first_distance })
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
