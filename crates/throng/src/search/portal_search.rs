//! A* from portal to portal. The way that it finds is refined, and becomes a corridor of tiles.

use std::task::{Poll, ready};

use super::best_first::Task;
use super::corridor::Corridor;
use super::estimate::Estimate;
use super::frontier::Frontier;
use super::nodes::{Arrival, Node, Way};
use super::portal_chunks::PortalChunks;
use super::portal_ends::PortalEnds;
use super::refinement::Refinement;
use crate::geometry::{Area, Cost, PLAIN_STEP, Step, TileId};
use crate::nav::{Square, ZonedView};
use crate::work::Work;

/// A way through portals costs a little more than the best, so estimates are raised by one part in
/// this many. That spares many expansions, and what it costs is mostly won back by refinement.
const ESTIMATE_RAISED_BY: Cost = 12;

/// A dearer route than this is left to the exact search, so that no sum here can overflow.
const CEILING: Cost = Cost::MAX / 2;

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Pop,
    /// Going on from a closed node into one of the chunks that hold it, by number.
    Expand(TileId, Node, u32),
    Trace(TileId),
    Refine,
    Draw,
}

/// The best end so far: its cost, and the last node and chunk on the way.
#[derive(Clone, Copy, Debug)]
struct Best {
    cost: Cost,
    from: TileId,
    chunk: Square,
}

#[derive(Clone, Debug, Default)]
pub(super) struct PortalSearch {
    stage: Stage,
    best: Option<Best>,
    ends: PortalEnds,
    /// Empty between expansions.
    improved: Vec<(Cost, TileId)>,
    pub chunks: PortalChunks,
    way: Refinement,
    pub corridor: Corridor,
}

impl PortalSearch {
    /// The starts must be in the frontier.
    pub fn begin(&mut self) {
        (self.stage, self.best) = (Stage::Pop, None);
        self.ends.clear();
        self.chunks.forget_zones();
        self.way.clear();
        self.corridor.clear();
    }

    /// Returns whether there is a way. `boxes` hold every cell where a route can end.
    #[inline(never)]
    pub fn resume(
        &mut self,
        task: Task,
        boxes: &[Area],
        estimate: &impl Estimate,
        frontier: &mut Frontier,
        work: &mut Work,
    ) -> Poll<bool> {
        self.chunks.catch_up(task.zoned.view);
        while !work.is_spent() {
            self.stage = match self.stage {
                Stage::Pop => match (frontier.open.pop(), self.best) {
                    (Some((f, tile)), best) if best.is_none_or(|best| f < best.cost) => {
                        self.close(task.zoned, tile, estimate, frontier, work)
                    }
                    (_, None) => return Poll::Ready(false),
                    (_, Some(Best { from, chunk, .. })) => {
                        self.ends.add_way(task.zoned, chunk, from.tile(), &mut self.way, work);
                        Stage::Trace(from)
                    }
                },
                Stage::Expand(tile, node, number) => {
                    if let Some(key) = Square::holding(tile.tile(), number) {
                        ready!(self.try_ending(task, boxes, (tile, node.g), key, work));
                        self.cross(task.zoned, key, (tile, node.g), estimate, frontier, work);
                        frontier.pay(work);
                    }
                    expansion(tile, node, number + 1)
                }
                Stage::Trace(tile) => self.trace(task.zoned, tile, frontier, work),
                Stage::Refine => {
                    ready!(self.way.resume(task.zoned, &mut self.corridor, work));
                    Stage::Draw
                }
                Stage::Draw => return self.corridor.draw(work).map(|()| true),
            };
        }
        Poll::Pending
    }

    #[inline(always)]
    fn close(
        &mut self,
        zoned: ZonedView,
        tile: TileId,
        estimate: &impl Estimate,
        frontier: &mut Frontier,
        work: &mut Work,
    ) -> Stage {
        work.charge_eighths(4);
        let address = frontier.nodes.address(tile);
        let Some(node) = frontier.nodes.close(address) else { return Stage::Pop };
        frontier.portals_expanded += 1;
        if zoned.view.hops.is_end(tile.tile()) && zoned.is_open(tile.tile()) {
            for hop in zoned.view.hops.leaving(tile).filter(|hop| zoned.is_open(hop.to.tile())) {
                work.charge(1);
                let g = node.g + hop.cost;
                if g < CEILING && frontier.nodes.improve(hop.to, g, tile, Arrival::BY_LINK) {
                    frontier.open.push(f_of(g, estimate.at(hop.to)), hop.to);
                }
            }
        }
        expansion(tile, node, 0)
    }

    /// Opens the portals of a chunk from one of its cells.
    #[inline(always)]
    fn cross(
        &mut self,
        zoned: ZonedView,
        key: Square,
        (from, g): (TileId, Cost),
        estimate: &impl Estimate,
        frontier: &mut Frontier,
        work: &mut Work,
    ) {
        let improved = &mut self.improved;
        self.chunks.for_each_portal(
            zoned,
            key,
            from.tile(),
            work,
            #[inline(always)]
            |to, cost| {
                // In place of a step, a node keeps the number of the chunk crossed.
                let arrival = Arrival::new(Step::from_index(key.number_for(to)), Way::Step);
                if let Some(g) = cost_of(cost).map(|cost| g + cost).filter(|&g| g < CEILING)
                    && frontier.nodes.improve(TileId::new(to), g, from, arrival)
                {
                    improved.push((g, TileId::new(to)));
                }
            },
        );
        // With no branch between the estimates, the processor can wait for their memory together.
        improved.iter_mut().for_each(|(cost, to)| *cost = f_of(*cost, estimate.at(*to)));
        improved.drain(..).for_each(|(f, to)| frontier.open.push(f, to));
    }

    #[inline(always)]
    fn try_ending(
        &mut self,
        task: Task,
        boxes: &[Area],
        (from, g): (TileId, Cost),
        chunk: Square,
        work: &mut Work,
    ) -> Poll<()> {
        if let Some(field) = ready!(self.ends.field_in(chunk, task, boxes, work))
            && let Some(rest) = cost_of(field.at(chunk.place_of(from.tile())))
            && self.best.is_none_or(|best| g + rest < best.cost)
        {
            self.best = Some(Best { cost: g + rest, from, chunk });
        }
        Poll::Ready(())
    }

    /// Takes the way back from a node to its parent.
    fn trace(
        &mut self,
        zoned: ZonedView,
        tile: TileId,
        frontier: &Frontier,
        work: &mut Work,
    ) -> Stage {
        work.charge(3);
        let Some(node) = frontier.nodes.get(tile).filter(|node| node.parent() != tile) else {
            return Stage::Refine;
        };
        let ends = [tile.tile(), node.parent().tile()];
        match chunk_crossed(tile, node).and_then(|number| Square::holding(ends[0], number)) {
            Some(chunk) => self.chunks.add_way(zoned, chunk, ends, &mut self.way, work),
            None => self.way.jump_to(ends[1]),
        }
        Stage::Trace(node.parent())
    }
}

/// The number of the chunk across which a node was reached, unless it is a start or came by a link.
#[inline(always)]
fn chunk_crossed(tile: TileId, node: Node) -> Option<u32> {
    (node.parent() != tile && node.arrival().way() == Way::Step)
        .then(|| node.arrival().step().index() as u32)
}

/// The next chunk to go on into. The one just crossed was covered by the node's parent.
#[inline(always)]
fn expansion(tile: TileId, node: Node, first: u32) -> Stage {
    let crossed = chunk_crossed(tile, node);
    (first..4)
        .find(|&number| Some(number) != crossed && Square::holding(tile.tile(), number).is_some())
        .map_or(Stage::Pop, |number| Stage::Expand(tile, node, number))
}

#[inline(always)]
fn f_of(g: Cost, h: Cost) -> Cost {
    g + h + h / ESTIMATE_RAISED_BY
}

#[inline(always)]
fn cost_of(tiles: f32) -> Option<Cost> {
    (tiles < f32::INFINITY).then_some((tiles * PLAIN_STEP as f32) as i64 as Cost)
}
