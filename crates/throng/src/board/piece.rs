//! One agent as the board knows it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use slotmap::new_key_type;

use super::stride::Stride;
use super::trail::Trail;
use crate::crowd::{AgentId, Progress};
use crate::geometry::TileId;
use crate::map::{AgentClass, Zone};
use crate::nav::{Grid, ZonedView};
use crate::route::Route;
use crate::search::Target;
use crate::traffic::Scene;

new_key_type! {
    pub(super) struct PieceId;
}

/// How an agent holds its tile, or its square of tiles if it is wide.
///
/// It takes the next tile before it steps there, so no two such agents on a map ever share one, swap
/// through each other or cross on a diagonal. Those in its way are asked to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TileHolding {
    /// The team that it is on, for the orders and queries that [mind units](crate::Units).
    pub team: u8,
    /// Whether it steps only when the game [takes a turn](crate::Simulation::take_turn), and not in real time.
    pub by_turns: bool,
}

/// What a piece is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Errand {
    /// It follows its trail, and asks those in the way to move.
    Going,
    /// It makes way, but does not go on, as while it waits for a route.
    Waiting,
    /// It stands until a door opens, and those behind wait for it.
    AtDoor,
    /// It makes way, and goes back when nobody wants the way there.
    Idle,
    /// It has arrived at a goal. It makes way only as far as it stays in range of any target.
    Settled { goal: u32, target: Option<Target> },
    /// It moves for nobody.
    Fixed,
}

/// What follows from an agent's settings and its state.
#[derive(Clone, Debug)]
pub(crate) struct Traits {
    pub agent: AgentId,
    pub rank: u32,
    pub holding: TileHolding,
    pub class: AgentClass,
    pub radius: f32,
    pub speed: f32,
    pub weight: f32,
    pub errand: Errand,
    /// The number of the goal that it is going to, if that is a bare point.
    pub point_goal: Option<u32>,
    /// Whether its strides take no time, since the game plays them.
    pub is_instant: bool,
}

#[derive(Debug)]
pub(super) struct Piece {
    pub traits: Traits,
    pub cell: IVec2,
    pub trail: Trail,
    /// The route that its trail was laid from.
    pub route: Option<Arc<Route>>,
    /// When it set out, by the board's clock. The earliest goes first.
    pub since: f64,
    pub stride: Option<Stride>,
    /// Where each stride began that the game has yet to show it at the end of, the oldest first.
    pub unshown: VecDeque<Vec2>,
    /// The last that stood in its way and would not move.
    pub blocker: Option<PieceId>,
    pub choice: Choice,
    /// Whether its last choice was to go on, into a narrow place.
    pub is_streaming: bool,
}

/// How a piece stands in the round in hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Choice {
    /// It has no part in the round, or has found that it cannot move.
    Stays,
    Open,
    /// It takes a cell, which may be its own.
    Takes(IVec2),
}

impl Errand {
    /// Whether it has no order, and moves only to make way.
    pub(super) fn is_at_rest(self) -> bool {
        matches!(self, Self::Idle | Self::Settled { .. })
    }

    /// What a route pays to get past one who is about this, in steps.
    pub(super) fn cost(self) -> u8 {
        match self {
            Self::Going | Self::Waiting | Self::AtDoor => 0,
            Self::Idle | Self::Settled { target: None, .. } => 1,
            Self::Settled { .. } => 32,
            Self::Fixed => 128,
        }
    }
}

impl Piece {
    /// Whether a cell is in range of any target that it has settled at.
    pub fn stays_in_range(&self, cell: IVec2, grid: &Grid) -> bool {
        let Errand::Settled { target: Some(target), .. } = self.traits.errand else { return true };
        target.is_reached_by(&self.traits.class, grid, self.centre(cell))
    }

    pub fn tiles(&self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        self.traits.class.tiles_under(cell)
    }

    pub fn centre(&self, cell: IVec2) -> Vec2 {
        self.traits.class.centre(cell)
    }

    pub fn is_stepping(&self) -> bool {
        self.stride.as_ref().is_some_and(|it| !it.has_landed)
    }

    /// How many tiles deep it would be in another at some of that one's marks, if it stood in a cell.
    pub fn depth_in_way(&self, cell: IVec2, other: &Self, marks: Range<usize>) -> f32 {
        let apart = (self.traits.class.width + other.traits.class.width) as f32 / 2.0;
        let marks = other.trail.ahead().take(marks.end).skip(marks.start);
        marks.map(|it| (apart - self.centre(cell).distance(other.centre(it.cell))).max(0.0)).sum()
    }

    /// Whether its route was laid round the others, so that it keeps to that and moves nobody.
    pub fn minds_units(&self) -> bool {
        self.route.as_ref().is_some_and(|it| it.request.units.is_some())
    }

    pub fn zones<'a>(&self, scene: &'a Scene) -> &'a [Zone] {
        &scene.mover(self.traits.agent).cold.zones
    }

    /// What the map has to say to its next step.
    pub fn progress(&self, grid: &Grid, zones: &[Zone]) -> Progress {
        self.progress_at(self.cell, 0, grid, zones)
    }

    /// The same for a later step, from the cell before it.
    pub fn progress_at(&self, from: IVec2, number: usize, grid: &Grid, zones: &[Zone]) -> Progress {
        let Some(next) = self.trail.ahead().nth(number) else { return Progress::Finished };
        let Some((route, view)) = self.route.as_ref().zip(grid.ready_view(&self.traits.class))
        else {
            return Progress::Stopped;
        };
        let zoned = ZonedView { grid, view, zones };
        let departure = route.request.departure(zoned, from);
        let is_allowed = match next.step {
            Some(step) => departure.step(step).is_some(),
            None => {
                let hop = view.hops.between(TileId::new(from), TileId::new(next.cell));
                hop.is_some() && departure.can_land_in(next.cell)
            }
        };
        let wall = || {
            next.step
                .filter(|_| view.has_breakables())
                .and_then(|_| zoned.wall_between(from, next.cell))
        };
        if is_allowed {
            wall().map_or(Progress::Walking, Progress::AtWall)
        } else {
            Progress::Stopped
        }
    }
}
