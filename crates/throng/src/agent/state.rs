//! Everything that an agent remembers, but for its body and its path, which its mover has.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::goal_jitter::GoalJitter;
use super::itinerary::Itinerary;
use super::order::Order;
use super::search::{Search, Why};
use super::settings::AgentSettings;
use super::stop::Purpose;
use crate::crowd::Mover;
use crate::error::PathError;
use crate::map::Revision;
use crate::nav::Wall;
use crate::route::{Route, WatchId};
use crate::search::{Goal, RouteRequest};
use crate::traffic::HoldUp;

/// What an agent is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has had no order, or its order was withdrawn.
    #[default]
    Idle,
    /// It has an order, but its map is not ready.
    AwaitingMap,
    /// It stands while its request is in the queue.
    AwaitingRoute,
    /// There is no way, and its order says to keep trying.
    AwaitingOpening,
    /// It is on its way.
    Walking,
    /// It walks an old route while a new one is sought.
    Rerouting,
    /// It waits for its turn at a door, a corridor or a link.
    Queuing,
    /// It is getting no nearer.
    Stuck,
    /// It waits for the game to remove a wall or open a door.
    AtWall,
    /// The game is playing its crossing of a link.
    Crossing,
    /// It has an order, and is paused.
    Paused,
    /// Its last order was carried out.
    Arrived,
    /// Its last order failed.
    Failed(PathError),
}

#[derive(Debug)]
pub(crate) struct Agent {
    pub settings: AgentSettings,
    pub inputs: Inputs,
    pub(super) state: State,
    /// What its state came to when it was last changed.
    pub status: Status,
    pub floor: i16,
    /// Where the game last put it.
    pub(super) given: Vec2,
    /// The last tile that was unloaded from under it.
    pub lost_tile: Option<IVec2>,
    /// The far end of the link that the game is playing, in the world.
    pub(super) link_exit: Option<Vec2>,
    /// Where it is stepping to, out of a wall, or the state of the map when it last found nowhere.
    pub(super) way_out: Result<WayOut, Option<Revision>>,
    pub(super) chase: Option<Chase>,
    /// Where the threats were when it last chose where to flee.
    pub(super) threats: Box<[Vec2]>,
}

/// What has changed since an agent last took its inputs.
#[derive(Debug, Default)]
pub(crate) struct Inputs {
    /// `Some(None)` withdraws its order.
    pub order: Option<Option<Order>>,
    pub position: Option<Vec2>,
    pub heading: Option<Vec2>,
    pub has_new_settings: bool,
    /// Whether its radius or its profile is among those.
    pub has_new_shape: bool,
    pub has_map_moved: bool,
    pub has_new_grid: bool,
    /// Whether its map has gone, is not ready, or has no ground where it stands.
    pub has_lost_map: bool,
}

#[derive(Debug)]
pub(super) enum State {
    /// `last` says how its last order ended.
    Idle {
        last: Status,
    },
    Waiting {
        task: Task,
        on: Wait,
    },
    /// Its mover has a path in this state, and in no other.
    Moving {
        task: Task,
        how: Walk,
    },
}

#[derive(Debug)]
pub(super) enum Wait {
    Map,
    Route,
    Opening(Box<Failure>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Walk {
    Onward,
    AtWall(Wall),
    /// It has got as near as it can, and waits there for a way to open.
    AtEnd,
}

/// The end of a straight walk out of a wall, and the last edit that it is known to hold for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WayOut {
    pub end: Vec2,
    pub checked: Revision,
}

/// The last that an agent saw of a moving target, while it was on the move itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chase {
    pub key: u64,
    pub target: Vec2,
    /// The target's last move.
    pub step: Vec2,
    /// Its own speed then.
    pub pace: f32,
    pub seen_at: f64,
}

/// A search that found no route, for an order that keeps trying.
#[derive(Debug)]
pub(super) struct Failure {
    pub request: RouteRequest,
    pub watched: WatchId,
    pub revision: Revision,
}

/// An order in hand.
#[derive(Debug)]
pub(super) struct Task {
    pub itinerary: Itinerary,
    /// The map that it has been begun on.
    pub map: Option<u64>,
    pub leg: Leg,
    pub next_leg: Option<Box<NextLeg>>,
}

/// All that is forgotten at each stop.
#[derive(Debug)]
pub(super) struct Leg {
    pub search: Search,
    /// The goal of its latest path.
    pub goal: Option<Goal>,
    /// Whether the stop names something that can change unannounced.
    pub is_tracking: bool,
    /// Where its target was last seen, and when that last moved.
    pub sighting: Option<(Vec2, f64)>,
    /// Whether a failure has been put down to a target that moved during the search.
    pub has_retried: bool,
    /// The number of the first load that it need not wait for, while it waits for others.
    pub awaited: Option<u64>,
    /// Until this time edits start no search, so that constant edits do not mean constant searches.
    pub rest_until: f64,
    /// When it next looks at whatever holds it up.
    pub recheck_at: f64,
    pub jitter: GoalJitter,
    /// Whether it has been held up, or soon would be, so that its searches see congestion.
    pub minds_congestion: bool,
    /// Where it last had to go round some who will not move.
    pub hold_up: Option<HoldUp>,
    /// How many times it has looked for a slot at its goal.
    pub slots_sought: u8,
    /// How often it has looked for a way round them, and when it may again.
    pub detours: (u8, f64),
    /// Whether it goes tile by tile, and stands because one of them is on its line.
    pub is_barred: bool,
    /// The speed that its squad has given it, and whether that is steering it too.
    pub pace: Option<f32>,
    pub is_led: bool,
}

/// The route to the next stop, from the end of the present one.
#[derive(Debug)]
pub(super) struct NextLeg {
    pub stop: usize,
    /// `None` until it is found, and if it cannot be.
    pub route: Option<(Arc<Route>, WatchId)>,
    /// Why it should be improved, once it is taken up.
    pub doubt: Option<Why>,
}

impl Leg {
    pub fn of(itinerary: &Itinerary) -> Self {
        Self {
            search: Search::now(Why::New),
            goal: None,
            is_tracking: itinerary.given().has_objects() || !itinerary.stop().zone_keys.is_empty(),
            sighting: None,
            has_retried: false,
            awaited: None,
            rest_until: 0.0,
            recheck_at: 0.0,
            jitter: GoalJitter::default(),
            minds_congestion: false,
            hold_up: None,
            slots_sought: 0,
            detours: (0, 0.0),
            is_barred: false,
            pace: None,
            is_led: false,
        }
    }
}

impl Agent {
    pub fn new(settings: AgentSettings, position: Vec2) -> Self {
        Self {
            settings,
            inputs: Inputs { position: Some(position), has_lost_map: true, ..Inputs::default() },
            state: State::Idle { last: Status::Idle },
            status: Status::Idle,
            floor: 0,
            given: position,
            lost_tile: None,
            link_exit: None,
            way_out: Err(None),
            chase: None,
            threats: Box::default(),
        }
    }

    pub(super) fn task(&self) -> Option<&Task> {
        match &self.state {
            State::Idle { .. } => None,
            State::Waiting { task, .. } | State::Moving { task, .. } => Some(task),
        }
    }

    pub(super) fn task_mut(&mut self) -> Option<&mut Task> {
        match &mut self.state {
            State::Idle { .. } => None,
            State::Waiting { task, .. } | State::Moving { task, .. } => Some(task),
        }
    }

    pub fn speed(&self) -> f32 {
        let pace = self.task().and_then(|task| task.leg.pace);
        pace.filter(|&it| it < self.top_speed()).unwrap_or(self.top_speed())
    }

    /// Whether a squad has yet to tell it where to stop.
    pub fn is_marching(&self) -> bool {
        self.task().is_some_and(|task| matches!(task.itinerary.stop().purpose, Purpose::March(_)))
    }

    /// The most that its settings and its order allow.
    pub(super) fn top_speed(&self) -> f32 {
        let limit = self.task().and_then(|task| task.itinerary.order.speed_limit);
        // This crosses any map in any tick, and more would overflow.
        const FASTEST: f32 = 1e9;
        let own = if self.settings.speed > FASTEST { FASTEST } else { self.settings.speed };
        limit.filter(|&it| it < own).unwrap_or(own)
    }

    pub(super) fn walk(&self) -> Option<Walk> {
        if let State::Moving { how, .. } = self.state { Some(how) } else { None }
    }

    pub(super) fn failure(&self) -> Option<&Failure> {
        if let State::Waiting { on: Wait::Opening(it), .. } = &self.state { Some(it) } else { None }
    }

    pub(super) fn awaits_map(&self) -> bool {
        matches!(self.state, State::Waiting { on: Wait::Map, .. })
    }

    /// Whether it has nowhere to walk, and no input but an order. Taking that cannot concern its body.
    pub fn stands_with_only_an_order(&self) -> bool {
        let Inputs {
            position,
            heading,
            has_new_settings,
            has_map_moved,
            has_new_grid,
            has_lost_map,
            ..
        } = self.inputs;
        let has_others = has_new_settings || has_map_moved || has_new_grid || has_lost_map;
        self.task().is_none()
            && self.way_out.is_err()
            && position.or(heading).is_none()
            && !has_others
            && self.settings.holds_tile.is_none()
    }

    pub fn has_order(&self) -> bool {
        self.task().is_some() || self.inputs.order.is_some()
    }

    pub fn itinerary_mut(&mut self) -> Option<&mut Itinerary> {
        Some(&mut self.task_mut()?.itinerary)
    }

    /// The map that it names, or else the one that its order was begun on.
    pub fn map(&self) -> Option<u64> {
        self.settings.map.or(self.task().and_then(|task| task.map))
    }

    pub(super) fn status_now<'a>(&self, mover: impl Fn() -> &'a Mover) -> Status {
        match &self.state {
            State::Idle { last } => *last,
            _ if self.settings.is_crossing => Status::Crossing,
            State::Waiting { on: Wait::Map, .. } => Status::AwaitingMap,
            _ if self.settings.is_paused => Status::Paused,
            State::Waiting { on: Wait::Route, task } => {
                let has_set_out = task.leg.goal.is_some();
                if has_set_out && mover().watchdog.is_stuck() {
                    Status::Stuck
                } else {
                    Status::AwaitingRoute
                }
            }
            State::Waiting { .. } | State::Moving { how: Walk::AtEnd, .. } => {
                Status::AwaitingOpening
            }
            State::Moving { how: Walk::AtWall(_), .. } => Status::AtWall,
            State::Moving { .. } if mover().watchdog.is_stuck() || mover().cold.signal.is_stuck => {
                Status::Stuck
            }
            State::Moving { .. } if mover().cold.signal.queues_at.is_some() => Status::Queuing,
            State::Moving { task, .. } if task.leg.search.is_urgent() && !task.leg.is_led => {
                Status::Rerouting
            }
            State::Moving { .. } => Status::Walking,
        }
    }
}
