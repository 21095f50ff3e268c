//! One search backwards from a goal, which serves every start.
//!
//! It has no estimate, so each tile behind its edge has its best way to the goal. It spreads only as
//! far as the starts that it is asked about.

use std::task::{Poll, ready};

use glam::IVec2;

use super::best_first::Found;
use super::estimate::AxisDistance;
use super::frontier::{Closed, Expander, Frontier};
use super::goal::GoalKind;
use super::jump_points::Runs;
use super::nodes::{Arrival, PageSize, Way};
use super::request::RouteRequest;
use super::rules::Rules;
use super::trace::Finish;
use super::trace::Turn;
use crate::collections::Pages;
use crate::geometry::{Area, Cost, Step, TileId};
use crate::nav::{Reachability, View, ZonedView};
use crate::work::Work;

/// The most tiles that are expanded in one step.
const WAVE: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct FlowField {
    frontier: Frontier,
    stage: Stage,
    /// It spreads no further once it has spent this many units, or taken this many bytes.
    pub most_units: u64,
    pub most_bytes: usize,
    spent: u64,
    /// Every tile that has been reached for less than this has its best way.
    settled: Cost,
    /// The turns of the route in hand, from its start.
    ahead: Pages<Turn>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    New,
    /// The target whose cells are being opened, and how many of them have been.
    Seeding(usize, i32),
    Spreading,
}

/// How far the reading of one route has got.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum FieldCursor {
    #[default]
    New,
    Waiting(TileId),
    /// At a cell, with the step and the way by which the route comes to it.
    Following(TileId, Option<Step>, Way),
    Reversing(Found),
}

impl FlowField {
    /// Fills `turns` with a request's best route, from the goal back. `None` means that the request
    /// needs a search of its own, which will also say why if there is no route.
    pub fn read(
        &mut self,
        zoned: ZonedView,
        request: &RouteRequest,
        cursor: &mut FieldCursor,
        turns: &mut Pages<Turn>,
        work: &mut Work,
    ) -> Poll<Option<Found>> {
        while !work.is_spent() {
            work.charge_eighths(4);
            let next = match *cursor {
                FieldCursor::New => start_of(zoned, request, work).map(FieldCursor::Waiting),
                FieldCursor::Waiting(start) => {
                    self.ahead.clear();
                    let before = work.spent();
                    let is_reached = self.spread_to(start, zoned, request, work);
                    self.spent += work.spent() - before;
                    ready!(is_reached).then_some(FieldCursor::Following(start, None, Way::Step))
                }
                FieldCursor::Following(cell, step, way) => {
                    self.follow(cell, step, way, zoned, request, work)
                }
                FieldCursor::Reversing(found) => match self.ahead.pop() {
                    Some(turn) => {
                        turns.push(turn);
                        continue;
                    }
                    None => return Poll::Ready(Some(found)),
                },
            };
            let Some(next) = next else { return Poll::Ready(None) };
            *cursor = next;
        }
        Poll::Pending
    }

    /// False only if it has read none of these cells, nor any beside them.
    pub fn may_have_read(&self, cells: Area) -> bool {
        self.frontier.nodes.may_have_any(cells.grown(1, 1))
    }

    pub fn bytes(&self) -> usize {
        self.frontier.nodes.memory()[1]
    }

    /// Gives its memory back a little at a time, and returns whether that is done.
    pub fn shrink(&mut self, work: &mut Work) -> bool {
        self.frontier.nodes.shrink(work)
    }

    fn follow(
        &mut self,
        cell: TileId,
        step: Option<Step>,
        way: Way,
        zoned: ZonedView,
        request: &RouteRequest,
        work: &mut Work,
    ) -> Option<FieldCursor> {
        let node = self.frontier.nodes.get(cell)?;
        let (back, is_end) = (node.arrival(), node.parent() == cell);
        let way = if back.way() == Way::Wall { Way::Wall } else { way };
        let onward = (back.way() != Way::Link).then(|| back.step().reversed());
        if is_end || way != Way::Step || step.is_none() || step != onward {
            self.ahead.push(Turn { cell, way });
        }
        if !is_end {
            let way = if onward.is_some() { Way::Step } else { Way::Link };
            return Some(FieldCursor::Following(node.parent(), onward, way));
        }
        let (target, point) = match &request.goal.0 {
            GoalKind::Targets(targets) => targets.reached_in(zoned, cell.tile(), work)?,
            _ => request.goal.nearest_to(request.start),
        };
        let cost = self.frontier.nodes.get(self.ahead[0].cell)?.g;
        Some(FieldCursor::Reversing(Found {
            cost,
            finish: Finish { cell, point, target, is_partial: false },
        }))
    }

    /// Returns whether the start has its best way.
    fn spread_to(
        &mut self,
        start: TileId,
        zoned: ZonedView,
        request: &RouteRequest,
        work: &mut Work,
    ) -> Poll<bool> {
        if !matches!(self.stage, Stage::New) {
            self.frontier.nodes.cover(zoned.view.cells.bounds(), work);
        }
        if matches!(self.stage, Stage::Spreading) && self.frontier.has_settled(start, self.settled)
        {
            return Poll::Ready(true);
        }
        if self.spent > self.most_units || self.bytes() > self.most_bytes {
            return Poll::Ready(false);
        }
        ready!(self.seed(zoned, request, work));
        let rules = Rules::new(zoned, request).backwards();
        match zoned.view.topology.has_diagonals() && rules.has_plain_steps() {
            true => self.spread(start, zoned, &Runs(rules), work),
            false => self.spread(start, zoned, &rules, work),
        }
    }

    #[inline(never)]
    fn spread(
        &mut self,
        start: TileId,
        zoned: ZonedView,
        expander: &impl Expander,
        work: &mut Work,
    ) -> Poll<bool> {
        let (frontier, view) = (&mut self.frontier, zoned.view);
        let mut wave = [(0, TileId::default()); WAVE];
        while !work.is_spent() {
            let wave = frontier.take_wave(view, &mut wave);
            self.settled = wave.first().map_or(Cost::MAX, |&(least, _)| least);
            for &(cost, tile) in wave {
                // Each run can take fresh memory, so a whole wave may be too much for one step.
                if work.is_spent() {
                    frontier.open.push(cost, tile);
                    continue;
                }
                work.charge_eighths(2);
                let address = frontier.nodes.address(tile);
                let Some(node) = frontier.nodes.close(address) else { continue };
                work.charge_eighths(4);
                frontier.nodes.straighten(address);
                let cell = view.cells.at(tile);
                if cell.ground().is_passable() {
                    let closed = Closed { tile, address, cell, node };
                    expander.expand(view, closed, &AxisDistance::default(), frontier);
                    frontier.pay(work);
                }
            }
            let is_settled = frontier.has_settled(start, self.settled);
            if is_settled || wave.is_empty() {
                return Poll::Ready(is_settled);
            }
        }
        Poll::Pending
    }

    /// Opens every cell where a route can end.
    fn seed(&mut self, zoned: ZonedView, request: &RouteRequest, work: &mut Work) -> Poll<()> {
        loop {
            let (end, next) = match (self.stage, &request.goal.0) {
                (Stage::Spreading, _) => return Poll::Ready(()),
                _ if work.is_spent() => return Poll::Pending,
                (Stage::New, _) => {
                    let window = zoned.view.longest_usual_step() * Cost::from(Runs::LONGEST);
                    self.frontier.begin(zoned.view, window, PageSize::Big);
                    let goal = request.goal.as_point().map(|point| zoned.cell_for(point));
                    (goal.filter(|&cell| zoned.can_stand_in(cell)), Stage::Seeding(0, 0))
                }
                (Stage::Seeding(number, done), GoalKind::Targets(targets))
                    if let Some((_, target)) = targets.list.get(number) =>
                {
                    match target.cells(zoned.view).tile(done) {
                        Some(cell) => (
                            target.end_in(zoned, cell, work).map(|_| cell),
                            Stage::Seeding(number, done + 1),
                        ),
                        None => (None, Stage::Seeding(number + 1, 0)),
                    }
                }
                (Stage::Seeding(..), _) => (None, Stage::Spreading),
            };
            self.stage = next;
            work.charge(1);
            if let Some((cell, ground)) = end.map(|cell| (TileId::new(cell), zoned.ground(cell))) {
                let way = if ground.is_open() { Way::Step } else { Way::Wall };
                if self.frontier.nodes.improve(
                    cell,
                    ground.toll(),
                    cell,
                    Arrival::new(Step::from_index(0), way),
                ) {
                    self.frontier.open.push(ground.toll(), cell);
                }
                self.frontier.pay(work);
            }
        }
    }
}

impl Frontier {
    fn has_settled(&self, tile: TileId, settled: Cost) -> bool {
        self.nodes.get(tile).is_some_and(|node| node.is_closed() || node.g < settled)
    }

    /// Takes the next open tiles, as far as none can lead to another, the cheapest first.
    ///
    /// A flood's edge is long, and out of the cache by the next frame. Reading round all these tiles
    /// first lets the processor wait for their memory together.
    #[inline(always)]
    fn take_wave<'a>(
        &mut self,
        view: &View,
        wave: &'a mut [(Cost, TileId); WAVE],
    ) -> &'a [(Cost, TileId)] {
        let Some((least, first)) = self.open.pop() else { return &[] };
        // A link can cost nothing.
        let [step, _] = view.topology.step_costs(view.cheapest());
        let most = least + if view.hops.is_empty() { step } else { 0 };
        let mut count = 1;
        wave[0] = (least, first);
        while count < WAVE
            && let Some((f, tile)) = self.open.pop()
        {
            if f > most {
                self.open.push(f, tile);
                break;
            }
            (wave[count], count) = ((f, tile), count + 1);
        }
        let read = |&(_, tile): &(Cost, TileId)| {
            self.nodes.read_round(tile) ^ view.cells.rate(tile, IVec2::ZERO)
        };
        std::hint::black_box(wave[..count].iter().map(read).fold(0, |all, bits| all ^ bits));
        &wave[..count]
    }
}

/// The cell that a request starts from, unless it is in a wall, cut off, or there already.
fn start_of(zoned: ZonedView, request: &RouteRequest, work: &mut Work) -> Option<TileId> {
    let cell = Some(zoned.start_for(request.start)).filter(|&cell| zoned.is_open(cell))?;
    let is_ordinary = match &request.goal.0 {
        GoalKind::Point(point) => {
            zoned.view.reach(cell, zoned.cell_for(*point)) != Reachability::No
        }
        GoalKind::Targets(targets) => {
            work.charge_eighths(targets.list.len() as u32);
            targets.reached_at_start(zoned, cell, request, work).is_none()
        }
        _ => false,
    };
    is_ordinary.then(|| TileId::new(cell))
}
