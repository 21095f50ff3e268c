//! Shows that no target can be reached, without flooding the map.
//!
//! A scan of the cells in range of each target runs in step with the search. It stops at the first
//! that the regions do not rule out.

use super::goal::Targets;
use super::starts::Starts;
use crate::map::Revision;
use crate::nav::ZonedView;
use crate::work::Work;

const SCANNED_PER_EXPANSION: u32 = 8;

#[derive(Clone, Debug)]
pub(super) struct GoalReachScan {
    /// The target being scanned, and how many of its cells have been.
    scan: Option<(usize, i32)>,
    began: Revision,
}

impl GoalReachScan {
    pub fn new(zoned: ZonedView) -> Self {
        Self { scan: Some((0, 0)), began: zoned.grid.revision() }
    }

    /// Scans a little further, and says whether the search is now known to be hopeless.
    pub fn rules_out_all(
        &mut self,
        zoned: ZonedView,
        targets: &Targets,
        starts: Starts,
        work: &mut Work,
    ) -> bool {
        for _ in 0..SCANNED_PER_EXPANSION {
            let Some((number, scanned)) = self.scan else { break };
            let Some((_, target)) = targets.list.get(number) else {
                self.scan = None;
                // An edit may have opened a cell that the scan had passed.
                return !self.is_outdated(zoned);
            };
            work.charge_eighths(4);
            self.scan = match target.cells(zoned.view).tile(scanned) {
                None => Some((number + 1, 0)),
                Some(cell)
                    if starts.may_reach(zoned.view, cell)
                        && target.end_in(zoned, cell, work).is_some() =>
                {
                    None
                }
                Some(_) => Some((number, scanned + 1)),
            };
        }
        false
    }

    pub fn is_running(&self) -> bool {
        self.scan.is_some()
    }

    pub fn is_outdated(&self, zoned: ZonedView) -> bool {
        self.began != zoned.grid.revision()
    }
}
