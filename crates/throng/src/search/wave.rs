//! Dijkstra's algorithm with no sorting, for a search that must cover a lot of ground.
//!
//! No move costs less than the cheapest. So the cells in a band of costs which is no wider than that
//! cannot lead to each other, and can be closed in any order. Only dear moves go through the open list.

use std::task::Poll;

use super::estimate::AnyEstimate;
use super::frontier::{Closed, Expander, Frontier};
use super::goal::Targets;
use super::nodes::{Arrival, Way};
use super::request::RouteRequest;
use super::rules::Rules;
use super::tally::Tally;
use crate::geometry::{Cost, Step, Steps, TileId, Topology};
use crate::nav::{View, ZonedView};
use crate::work::Work;

/// How many bands it keeps, from the present one on.
const BANDS: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct Wave {
    /// A G belongs to band `g >> shift`.
    shift: u32,
    present: u64,
    /// A ring of the cells that are open in each band.
    bands: [Vec<TileId>; BANDS],
    /// Since this was last taken.
    pub expanded: u32,
}

impl Wave {
    pub fn new(view: &View, work: &mut Work) -> Self {
        let shift = view.cheapest_move(work).max(1).ilog2();
        Self { shift, present: 0, bands: [const { Vec::new() }; BANDS], expanded: 0 }
    }

    /// Goes on until every target has its cost, or else nothing is open. Returns whether they all have.
    #[inline(never)]
    pub fn run(
        &mut self,
        (zoned, request): (ZonedView, &RouteRequest),
        (tally, targets): (&mut Tally, &Targets),
        frontier: &mut Frontier,
        work: &mut Work,
    ) -> Poll<bool> {
        let (view, rules) = (zoned.view, Rules::new(zoned, request));
        let (topology, has_plain_steps) = (view.topology, rules.has_plain_steps());
        while !work.is_spent() {
            let Some(tile) = self.band(self.present).pop() else {
                frontier.pay(work);
                work.charge_eighths(2);
                if !self.refill(frontier) || tally.is_settled_below(self.present << self.shift) {
                    return Poll::Ready(tally.is_whole());
                }
                continue;
            };
            work.charge_eighths(5);
            let address = frontier.nodes.address(tile);
            let Some(node) = frontier.nodes.close(address) else { continue };
            let cell = view.cells.at(tile);
            if !cell.ground().is_passable() && node.parent() != tile {
                frontier.nodes.forget(address);
                continue;
            }
            self.expanded += 1;
            if tally.minds(tile.tile(), node.g) {
                tally.take((zoned, request), targets, (tile, node.g), work);
            }
            let from = Closed { tile, address, cell, node };
            let is_even = has_plain_steps && cell.is_open() && !view.is_rough(tile.tile());
            if !is_even || self.spread_evenly(topology, from, frontier).is_none() {
                self.spread(view, &rules, from, frontier);
                work.charge(1);
                frontier.pay(work);
            }
        }
        Poll::Pending
    }

    #[inline(always)]
    fn band(&mut self, number: u64) -> &mut Vec<TileId> {
        &mut self.bands[number as usize % BANDS]
    }

    /// The number of the band for a G, if that is in the ring.
    #[inline(always)]
    fn band_for(&self, g: Cost) -> Option<u64> {
        Some(g >> self.shift).filter(|it| it.wrapping_sub(self.present) < BANDS as u64)
    }

    /// Takes one more cell of this band from the open list, or else goes on to the next band that has
    /// any. Returns whether anything is open.
    fn refill(&mut self, frontier: &mut Frontier) -> bool {
        let listed = frontier.open.lowest().map(|g| g >> self.shift);
        if listed.is_some_and(|band| band <= self.present) {
            self.band(self.present).extend(frontier.open.pop().map(|it| it.1));
            return true;
        }
        let own = (self.present..).take(BANDS).find(|&band| !self.band(band).is_empty());
        own.into_iter().chain(listed).min().map(|band| self.present = band).is_some()
    }

    /// Opens the neighbours of a cell that is not rough in the quickest way, if it can.
    #[inline(always)]
    fn spread_evenly(
        &mut self,
        topology: Topology,
        from: Closed,
        frontier: &mut Frontier,
    ) -> Option<()> {
        let mut around = frontier.nodes.neighbourhood(from.address)?;
        let gs = topology.step_costs(from.cell.ground().open_rate()).map(|it| from.node.g + it);
        self.band_for(gs[0].max(gs[1]))?;
        let g_after = |step: Step| gs[usize::from(step.is_diagonal())];
        let improved = Steps::matching(
            #[inline(always)]
            |step| around.is_improved_by(step, g_after(step)),
        );
        for step in topology.steps() & topology.exits(from.cell.walls()) & improved {
            around.record(step, g_after(step), from.tile);
            self.band(g_after(step) >> self.shift).push(from.tile.after(step));
        }
        Some(())
    }

    /// Makes every move from any cell.
    #[inline(never)]
    fn spread(&mut self, view: &View, rules: &Rules, from: Closed, frontier: &mut Frontier) {
        if !rules.has_usual_steps(from) {
            return rules.expand(view, from, &AnyEstimate::NONE, frontier);
        }
        let (topology, rate) = (view.topology, from.cell.ground().open_rate());
        // Most neighbours have a G that no step from here could better.
        let least = from.node.g + (1 << self.shift);
        let around = frontier.nodes.neighbourhood(from.address);
        let hopeful =
            around.map_or(Steps::ALL, |it| Steps::matching(|step| it.is_improved_by(step, least)));
        for step in topology.steps() & topology.exits(from.cell.walls()) & hopeful {
            let (to, there) = (from.tile.after(step), view.cells.rate(from.tile, step.offset()));
            let g = from.node.g + topology.step_cost(step, rate, there);
            if frontier.nodes.improve(to, g, from.tile, Arrival::new(step, Way::Step)) {
                match self.band_for(g) {
                    Some(band) => self.band(band).push(to),
                    None => frontier.open.push(g, to),
                }
            }
        }
        rules.open_walls_and_links(from, topology.steps(), &AnyEstimate::NONE, frontier);
    }
}
