//! What an agent does as the planner answers, and as edits concern its routes.

use std::sync::Arc;

use glam::Vec2;

use super::life::{Asker, Change, Life};
use super::search::{Search, Why};
use super::state::{Failure, Wait};
use crate::crowd::{AgentId, Cursor, Path};
use crate::error::PathError;
use crate::nav::{Grid, Reachability};
use crate::planner::Answer;
use crate::route::{Alert, Concern, Route, WatchId};
use crate::search::RouteRequest;
use crate::work::Work;

/// For this many seconds after an answer, edits start no search that it could do without.
const REST: f64 = 1.0 / 3.0;

/// One that has found no route while ground is being loaded asks again after this many seconds.
const LOADING: f64 = 0.05;

impl Life<'_> {
    pub fn take_answer(&mut self, answer: Answer<Asker, u64>, work: &mut Work) -> Option<()> {
        let Answer { key, request, outcome, is_spare, is_superseded, .. } = answer;
        let (outcome, grid) = (outcome.map(Arc::new), self.map.ok()?.grid);
        let is_out_of_play = self.agent.settings.is_out_of_play();
        let is_whole = outcome.as_ref().is_ok_and(|route| !route.is_partial());
        let due = if is_whole { 0..0 } else { self.environment.loading(self.map_key?) };
        let task = self.agent.task_mut()?;
        if let Asker::NextLeg(_) = key {
            let leg = task.next_leg.as_mut().filter(|_| !is_superseded)?;
            let route = outcome.ok().filter(|_| due.is_empty());
            leg.route = route.map(|it| (it.clone(), self.watch.route(self.id, grid, it)));
            return Some(());
        }
        let leg = &mut task.leg;
        let why = match leg.search {
            Search::Pending { why } if !is_superseded => why,
            // An old route is worth walking meanwhile, but an old failure says nothing of the new request.
            search if search.is_urgent() && !is_spare => {
                return self.take_route(outcome.ok()?, false, work);
            }
            _ => return None,
        };
        (leg.search, leg.rest_until) = (Search::None, self.now + REST);
        let awaited = leg.awaited.take().unwrap_or(due.end);
        match outcome {
            _ if !is_spare && due.start < awaited.min(due.end) => {
                (leg.search, leg.awaited) =
                    (Search::Due { why, at: self.now + LOADING }, Some(awaited));
            }
            // By the time that it is back in play, it may be anywhere.
            _ if is_out_of_play => leg.search = Search::now(why),
            outcome if is_spare => self.improve(outcome.ok(), why, work),
            Ok(route) => {
                leg.has_retried = false;
                if task.itinerary.stop().is_choice() {
                    task.itinerary.choose(
                        (route.request.goal.as_point()?, route.request.is_cornered),
                        self.map.ok()?.layout,
                    );
                }
                self.take_route(route, true, work);
            }
            Err(reason) => self.take_failure(reason, request, grid),
        }
        Some(())
    }

    fn take_route(&mut self, route: Arc<Route>, is_current: bool, work: &mut Work) -> Option<()> {
        let (task, map) = self.active()?;
        let jitter = task.leg.jitter;
        // One that cannot see its new route stands, so that it can use the next.
        let Some(mut new) = self.join(route, None, work) else {
            self.transition(Change::Wait(Wait::Route));
            return None;
        };
        let is_needless_turn = |old: &Path| {
            !old.is_blocked
                && jitter.is_same_goal(map.grid, old.end(), new.end())
                && self.is_turn_back(old, &new)
        };
        if !self.path().is_some_and(is_needless_turn) {
            new.is_current = is_current;
            self.follow(new);
        }
        Some(())
    }

    /// Takes a route that was found in spare time, or else keeps the old one and tries again later.
    fn improve(&mut self, route: Option<Arc<Route>>, why: Why, work: &mut Work) {
        let new = route.and_then(|route| self.join(route, None, work));
        // Turning round must gain something, or two equal ways could hold an agent between them.
        let is_better = |new: &Path, old: &Path| {
            why == Why::Dearer
                || old.route.is_partial()
                || !self.is_turn_back(old, new)
                || new.route.cost() < old.route.cost()
        };
        match new.filter(|new| !new.is_blocked && self.path().is_none_or(|old| is_better(new, old)))
        {
            Some(new) => self.follow(new),
            None => self.ask(why),
        }
    }

    fn take_failure(&mut self, reason: PathError, request: RouteRequest, grid: &Grid) {
        use PathError::{GoalBlocked, GoalOutside, NoRoom, StartBlocked, Unreachable};
        // An edit, or more of the map, could put an end to these.
        let may_pass =
            matches!(reason, Unreachable | GoalBlocked | GoalOutside | StartBlocked | NoRoom);
        let position = self.position();
        let [from, now] = [request.start, position].map(|point| grid.topology().tile_at(point));
        let Some(task) = self.agent.task_mut() else { return };
        let stop = task.itinerary.stop();
        if reason == Unreachable
            && from != now
            && reach(grid, &request, position) != Reachability::No
        {
            // It has moved since the search began, to where the goal may be in reach after all.
            self.transition(Change::Wait(Wait::Route));
        } else if may_pass && stop.keeps_trying {
            let (watched, revision) =
                (self.watch.failure(self.id, grid, &request), grid.revision());
            let failure = Failure { request, watched, revision };
            self.transition(Change::Wait(Wait::Opening(Box::new(failure))));
        } else if may_pass && stop.has_objects() && !task.leg.has_retried {
            // The target may have moved into reach meanwhile.
            task.leg.has_retried = true;
            self.ask(Why::Needed);
        } else {
            self.fail_stop(reason);
        }
    }

    pub fn take_alert(&mut self, Alert { watched, concern, .. }: Alert<AgentId>) -> Option<()> {
        let why = match concern {
            Concern::Blocked(_) => Why::Needed,
            Concern::Dearer(_) => Why::Dearer,
            Concern::Shortcut => Why::Shortcut,
        };
        let (position, is_wary) = (self.mover().body.position, self.mover().watchdog.is_wary());
        let is_waiting = self.agent.failure().is_some_and(|it| it.watched == watched);
        if let Some(path) = self.path_mut().filter(|path| path.watched == watched) {
            match concern {
                Concern::Blocked(at) | Concern::Dearer(at) if path.has_passed(at, position) => {}
                Concern::Blocked(_) => path.is_blocked = true,
                Concern::Shortcut if is_wary && !path.route.is_partial() => {}
                _ => self.ask(why),
            }
            return Some(());
        }
        let task = self.agent.task_mut()?;
        if is_waiting {
            task.leg.search.ask(Why::Needed, task.leg.rest_until);
        } else if let Some(leg) = &mut task.next_leg
            && leg.route.as_ref().is_some_and(|(_, own)| *own == watched)
        {
            leg.doubt = leg.doubt.max(Some(why));
            task.next_leg.take_if(|_| why == Why::Needed);
        }
        Some(())
    }

    /// The path that a route makes from where it stands, if it can see the route from there.
    pub(super) fn join(
        &mut self,
        route: Arc<Route>,
        watched: Option<WatchId>,
        work: &mut Work,
    ) -> Option<Path> {
        let grid = self.map.ok()?.grid;
        let cursor = match self.holds_tiles() {
            true => Cursor::heading_for(1),
            false => Cursor::join(grid, &route, self.mover().body.position, work)?,
        };
        let watched = watched.unwrap_or_else(|| self.watch.route(self.id, grid, route.clone()));
        Some(Path::new(route, cursor, watched))
    }

    /// Sets out on a path, and tells the watchdog how that changes what is left to walk.
    pub(super) fn follow(&mut self, path: Path) {
        let (Ok(map), Some(task)) = (self.map, self.agent.task_mut()) else { return };
        let goal = &path.route.request.goal;
        task.leg.is_led = false;
        let is_same_goal = task.leg.goal.replace(goal.clone()).as_ref() == Some(goal);
        let (ends, before) = ([self.position(), path.end()], self.left());
        self.transition(Change::Follow(path));
        self.mind_board();
        let Some(left) = self.left() else { return };
        let (speed, mover) = (self.crowd.ground_speed(self.number, map.grid), self.mover_mut());
        match is_same_goal {
            true => mover.watchdog.reroute(left, speed),
            false => mover.watchdog.move_goal(&mut mover.cold.pursuit, ends, (before, left), speed),
        }
    }

    /// How much of its path is left, as its watchdog counts that.
    pub(super) fn left(&mut self) -> Option<f32> {
        let on_board = self.board.steps_left(self.id);
        self.mover_mut().left().map(|left| on_board.unwrap_or(left))
    }

    fn is_turn_back(&self, old: &Path, new: &Path) -> bool {
        let way = |path: &Path| path.aim().map_or(Vec2::ZERO, |aim| aim - self.position());
        way(old).dot(way(new)) < 0.0
    }
}

/// Whether a request's goal can be reached from a point, as far as the regions can say.
pub(super) fn reach(grid: &Grid, request: &RouteRequest, from: Vec2) -> Reachability {
    let view = request.class().ok().and_then(|class| grid.ready_view(&class));
    let ends = view.zip(request.goal.as_point());
    match ends.map(|(view, goal)| view.reach_between_open(view.cell_for(from), view.cell_for(goal)))
    {
        Some(Reachability::Yes) if !request.zones().is_empty() => Reachability::Unknown,
        reach => reach.unwrap_or(Reachability::Unknown),
    }
}
