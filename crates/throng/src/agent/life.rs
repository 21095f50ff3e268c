//! One agent with all that it can reach, the one function that writes its state, and what follows
//! from that state.

use glam::Vec2;

use super::environment::Environment;
use super::event::AgentEvent;
use super::itinerary::Itinerary;
use super::search::{RECHECK, Search, Why};
use super::state::{Agent, Leg, State, Status, Task, Wait, Walk};
use super::stop::{Purpose, Scenery};
use crate::avoid::{Course, Role};
use crate::board::Board;
use crate::crowd::{AgentId, Crowd, Mover, Numbers, Pace, Path, Poses};
use crate::error::PathError;
use crate::geometry::Layout;
use crate::nav::PlacedGrid;
use crate::planner::Scheduling;
use crate::route::Watch;
use crate::search::RouteRequest;
use crate::traffic::Traffic;

/// Whose request the planner has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Asker {
    Agent(AgentId),
    /// The leg of an agent's list after the one that it is walking.
    NextLeg(AgentId),
    /// A request with no agent, by the game's key.
    Game(u64),
}

#[derive(Debug)]
pub(crate) enum PlanRequest {
    Submit { asker: Asker, map: u64, request: RouteRequest, scheduling: Scheduling },
    Cancel(Asker),
}

/// What agents leave for the simulation to pass on.
#[derive(Debug, Default)]
pub(crate) struct Outbox {
    pub events: Vec<(AgentId, AgentEvent)>,
    pub requests: Vec<PlanRequest>,
    /// Those who have begun a march, and have yet to be put in a squad.
    pub recruits: Vec<AgentId>,
}

impl Outbox {
    /// Withdraws all that an agent has asked of the planner.
    pub fn cancel_searches(&mut self, id: AgentId) {
        self.requests.extend([Asker::Agent(id), Asker::NextLeg(id)].map(PlanRequest::Cancel));
    }
}

pub(crate) struct Life<'a> {
    pub id: AgentId,
    pub agent: &'a mut Agent,
    /// The crowd that it is in, and its number there.
    pub crowd: &'a mut Crowd,
    pub number: usize,
    pub numbers: &'a Numbers,
    pub poses: &'a mut Poses,
    pub watch: &'a mut Watch<AgentId>,
    pub traffic: &'a mut Traffic,
    pub board: &'a mut Board,
    /// The key of the map that its crowd is on, and that map if it is ready.
    pub map_key: Option<u64>,
    pub map: Result<PlacedGrid<'a>, PathError>,
    pub environment: &'a dyn Environment,
    pub outbox: &'a mut Outbox,
    /// The simulated time, and the length of the latest tick.
    pub now: f64,
    pub tick: f32,
    /// The part of the tick for which agents have yet to move.
    pub time_left: f32,
    /// Whether its [`Journey`](crate::Journey) has changed.
    pub has_changed: bool,
    /// Whether its mover can be left alone. In a storm of orders, reaching that is much of the work.
    pub keeps_role: bool,
}

/// A change of state.
pub(super) enum Change {
    /// It takes a new order, or its next stop, and meanwhile walks any path that it has.
    Begin(Task),
    /// It drops its path.
    Wait(Wait),
    Follow(Path),
    Walk(Walk),
    End(Status),
}

/// What an agent needs of the simulation, once it has been through a handler.
pub(crate) struct Needs {
    /// How a route that it wants now should be scheduled.
    pub plan: Option<Scheduling>,
    /// When it must next [look](Life::look) about.
    pub look_at: f64,
    pub has_changed: bool,
}

impl<'a> Life<'a> {
    /// Writes the state, and frees whatever the new one has no use for.
    pub(super) fn transition(&mut self, change: Change) {
        use State::{Idle, Moving, Waiting};
        if matches!(change, Change::Begin(_) | Change::Follow(_)) {
            self.agent.way_out = Err(None);
        }
        if matches!(&change, Change::Begin(it) if matches!(it.itinerary.stop().purpose, Purpose::March(_)))
        {
            self.outbox.recruits.push(self.id);
        }
        if matches!(change, Change::End(_)) {
            self.traffic.forget_place(&mut self.crowd[self.number]);
        }
        self.has_changed = true;
        // These two need nothing freed, and are made in place since a task takes time to move.
        let change = match (&mut self.agent.state, change) {
            (Waiting { on, .. }, Change::Wait(new)) => return *on = new,
            (Moving { how, .. }, Change::Walk(new)) => return *how = new,
            (_, change) => change,
        };
        let old = std::mem::replace(&mut self.agent.state, Idle { last: Status::Idle });
        let had_path = matches!(old, Moving { .. });
        self.agent.state = match (old, change) {
            (_, Change::End(last)) => Idle { last },
            (Moving { how, .. }, Change::Begin(task)) => {
                self.path_mut().into_iter().for_each(|path| path.is_current = false);
                let how = if task.leg.jitter.is_active() { how } else { Walk::Onward };
                Moving { task, how }
            }
            (_, Change::Begin(task)) => Waiting { task, on: Wait::Map },
            (old @ Idle { .. }, _) | (old, Change::Walk(_)) => old,
            (Waiting { task, .. } | Moving { task, .. }, Change::Wait(on)) => Waiting { task, on },
            (Moving { task, how: how @ Walk::AtWall(_) }, Change::Follow(path)) => {
                self.mover_mut().set_path(Some(path));
                Moving { task, how }
            }
            (Waiting { task, .. } | Moving { task, .. }, Change::Follow(path)) => {
                self.mover_mut().set_path(Some(path));
                Moving { task, how: Walk::Onward }
            }
        };
        if had_path && self.agent.walk().is_none() {
            self.mover_mut().set_path(None);
        }
        if self.agent.task().is_none() {
            self.outbox.cancel_searches(self.id);
            self.mover_mut().cold.zones.clear();
            self.mover_mut().watchdog = Default::default();
        }
    }

    pub(super) fn fail(&mut self, reason: PathError) {
        if let Some(Task { itinerary, .. }) = self.agent.task() {
            let (order, layout) =
                (itinerary.order.clone(), self.map.map_or(Layout::IDENTITY, |it| *it.layout));
            let rest = itinerary.rest_of(&order, &layout);
            self.transition(Change::End(Status::Failed(reason)));
            self.report(AgentEvent::Failed { order, rest, reason });
        }
    }

    /// Fails its order, unless it can do without this stop and has not just skipped all the others.
    pub(super) fn fail_stop(&mut self, reason: PathError) {
        let Some(Task { itinerary, map, .. }) = self.agent.task() else { return };
        let can_skip =
            itinerary.stop().is_optional && itinerary.skipped as usize + 1 < itinerary.order.len();
        let Some(next) = itinerary.next().filter(|_| can_skip) else { return self.fail(reason) };
        let (mut itinerary, map) = (itinerary.clone(), *map);
        self.report(AgentEvent::SkippedStop { stop: itinerary.at, reason });
        itinerary.skipped += 1;
        self.begin_stop(itinerary, next, map);
    }

    /// One whose loop has nowhere to go puts its search off, and so rests between laps.
    pub(super) fn begin_stop(&mut self, mut itinerary: Itinerary, stop: usize, map: Option<u64>) {
        self.outbox.cancel_searches(self.id);
        self.mover_mut().watchdog = Default::default();
        itinerary.go_on_to(stop);
        let (mut leg, next_leg) = (Leg::of(&itinerary), None);
        if stop == 0 && itinerary.begin_lap() {
            leg.search = Search::Due { why: Why::New, at: self.now + RECHECK };
        }
        self.transition(Change::Begin(Task { itinerary, map, leg, next_leg }));
        self.transition(Change::Wait(Wait::Route));
    }

    /// Forgets the way to its next stop, and any search for it.
    pub(super) fn drop_next_leg(&mut self) {
        self.agent.task_mut().into_iter().for_each(|task| task.next_leg = None);
        self.outbox.requests.push(PlanRequest::Cancel(Asker::NextLeg(self.id)));
    }

    pub(super) fn report(&mut self, event: AgentEvent) {
        self.outbox.events.push((self.id, event));
    }

    /// Asks for a route: now if it needs one, and otherwise when it has rested from the last.
    pub(super) fn ask(&mut self, why: Why) {
        if let Some(Task { leg, .. }) = self.agent.task_mut() {
            leg.search.ask(why, if why.is_spare() { leg.rest_until } else { 0.0 });
        }
    }

    /// Brings all that follows from the state into line with it.
    pub fn finish(mut self) -> Needs {
        self.mind_board();
        let is_content =
            self.agent.task().is_some_and(|task| task.leg.jitter.is_active() || task.leg.is_led);
        let needs_route = match self.path() {
            Some(path) => path.is_blocked || !path.is_current && !is_content,
            None => self.agent.failure().is_none(),
        };
        // A search that has been put off, between laps or while ground loads, keeps its time.
        if needs_route && !self.agent.task().is_some_and(|it| it.leg.search.is_urgent()) {
            self.ask(Why::Needed);
        }
        self.end_unused_watches();
        if !self.keeps_role {
            self.mind_traffic();
            self.take_role();
            self.crowd.publish(self.number);
        }
        let status = self.agent.status_now(|| self.mover());
        self.has_changed |= std::mem::replace(&mut self.agent.status, status) != status;
        Needs { plan: self.wanted_plan(), look_at: self.next_look(), has_changed: self.has_changed }
    }

    /// A watch lasts only while the state names it, so no handler has to end one.
    fn end_unused_watches(&mut self) {
        let next_leg = self.agent.task().and_then(|task| task.next_leg.as_ref()?.route.as_ref());
        let kept = [
            self.path().map(|path| path.watched),
            self.agent.failure().map(|failure| failure.watched),
            next_leg.map(|&(_, watched)| watched),
        ];
        self.watch.keep_only(self.id, &kept);
    }

    /// Tells its mover what its state means for its body.
    pub(super) fn take_role(&mut self) {
        let (settings, task, position) = (&self.agent.settings, self.agent.task(), self.position());
        let (quarry, momentum) = (self.quarry(), self.momentum());
        let mover = &mut self.crowd[self.number];
        mover.body.speed = self.agent.speed();
        let course = mover.cold.path.as_mut().and_then(|path| {
            path.onward =
                task?.itinerary.next().map(|_| task.map_or(0.0, |it| turn_at_end(path, it)));
            path.course(position)
        });
        let course = course
            .map(|it| quarry.filter(|_| it.is_last).map_or(it, |aim| it.run_on_to(aim, position)));
        let slot = mover.slot().copied();
        let goal = mover.cold.path.as_ref().map(|path| path.goal);
        let signal = mover.cold.signal;
        // Those who share its goal must not take one who waits on the way for one who has arrived.
        let goal = goal.or(slot.map(|slot| slot.goal)).filter(|_| signal.pace != Pace::Standing);
        mover.body.goal = goal.unwrap_or(0);
        (mover.body.has_passage, mover.body.is_braking) =
            (signal.has_passage, signal.pace == Pace::Braking);

        // Those who are absent are told when their ground is loaded, so a holder then takes its tile again.
        let is_on = |PlacedGrid { grid, .. }| match settings.holds_tile {
            Some(_) => grid.is_loaded(grid.tile_at(position)),
            None => grid.surrounds(position),
        };
        let is_at_wall = matches!(self.agent.walk(), Some(Walk::AtWall(_)));
        // It keeps its slot until it has looked at whether its new path leads anywhere else.
        let course = course.filter(|_| slot.is_none());
        let course = course.or(self.agent.way_out.ok().map(|it| Course::exactly_to(it.end)));
        let role = match (course, slot.and_then(|slot| slot.target)) {
            _ if settings.is_out_of_play() || settings.class().is_err() => Role::Absent,
            (None, _) if !self.map.is_ok_and(is_on) => Role::Absent,
            _ if settings.holds_tile.is_some() => match mover.body.role {
                role @ Role::Stepping(_)
                    if mover.cold.held.is_some() && self.board.has_stride(self.id) =>
                {
                    role
                }
                _ => Role::Holding,
            },
            _ if settings.is_paused || is_at_wall || mover.body.speed == 0.0 => Role::Holding,
            (Some(_), _) if task.is_some_and(|it| it.leg.is_barred) => Role::Waiting(None),
            (Some(course), _) if signal.pace != Pace::Standing || course.is_exact => {
                Role::Walking(course)
            }
            _ if signal.pace == Pace::Standing => Role::Waiting(signal.aim),
            _ if settings.holds_ground => Role::Holding,
            (_, Some(target)) => {
                let (anchor, range) = target.tether(position, settings.radius);
                Role::Tethered { anchor, range }
            }
            (_, None) => Role::Idle,
        };
        let was_walking = matches!(mover.body.role, Role::Walking(_));
        mover.set_role(role);
        if !was_walking && matches!(role, Role::Walking(_)) {
            mover.body.motion.pace = momentum;
        }
    }

    /// Its order and its map, if it is free to get on with the one and has the other.
    pub(super) fn active(&self) -> Option<(&Task, PlacedGrid<'a>)> {
        let is_free = !self.agent.settings.is_out_of_play() && !self.agent.awaits_map();
        self.agent.task().filter(|task| is_free && task.map.is_some()).zip(self.map.ok())
    }

    pub(super) fn scenery<'b>(
        &'b self,
        task: &'b Task,
        map: PlacedGrid<'b>,
        stop: usize,
    ) -> Scenery<'b> {
        let (pin, settings) = (task.itinerary.pin(stop, map.layout), &self.agent.settings);
        let holder_radius = settings.holds_tile.map(|_| settings.radius);
        Scenery {
            map,
            pin,
            objects: self.environment,
            holder_radius,
            passed: task.itinerary.passed,
            agent: Some((self.id, self.environment)),
        }
    }

    pub(super) fn mover(&self) -> &Mover {
        &self.crowd[self.number]
    }

    pub(super) fn mover_mut(&mut self) -> &mut Mover {
        &mut self.crowd[self.number]
    }

    /// In tile space. One that holds a cell counts as being there already.
    pub(super) fn position(&self) -> Vec2 {
        let mover = self.mover();
        self.agent.settings.holds_tile.and(mover.cold.held).unwrap_or(mover.position())
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.agent.walk().and_then(|_| self.mover().cold.path.as_ref())
    }

    pub(super) fn path_mut(&mut self) -> Option<&mut Path> {
        self.mover_mut().cold.path.as_mut()
    }

    pub(super) fn current_path(&self) -> Option<&Path> {
        self.path().filter(|path| path.is_current)
    }

    pub(super) fn chosen(&self) -> Option<usize> {
        self.agent.task()?.itinerary.stop().chosen(self.current_path().map(|path| &*path.route))
    }
}

/// The cosine of the turn from a path onto the next leg, which is zero until that has been found.
fn turn_at_end(path: &Path, task: &Task) -> f32 {
    let next = task.next_leg.as_ref().and_then(|leg| leg.route.as_ref());
    let legs = next.and_then(|(next, _)| {
        Some([path.route.waypoints.last_chunk()?, next.waypoints.first_chunk()?])
    });
    legs.map_or(0.0, |legs| {
        let [before, after] = legs.map(|&[from, to]| (to - from).normalize_or_zero());
        before.dot(after)
    })
}
