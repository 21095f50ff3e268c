//! The routes that an agent asks for.

use glam::Vec2;

use super::life::{Asker, Life, PlanRequest};
use super::search::{Search, Why};
use super::state::{NextLeg, Task};
use super::stop::Purpose;
use crate::map::AgentClass;
use crate::nav::PlacedGrid;
use crate::planner::Scheduling;
use crate::search::RouteRequest;
use crate::work::Work;

impl Life<'_> {
    /// How the most urgent route that it wants just now should be scheduled.
    pub(super) fn wanted_plan(&self) -> Option<Scheduling> {
        let (task, _) = self.active()?;
        let why =
            task.leg.search.due_by(self.now).max(self.unplanned_leg(task).map(|_| Why::Needed));
        Some(scheduling(task, task.itinerary.at, why?))
    }

    /// The next stop, if the way there should be planned while it walks to this one.
    fn unplanned_leg(&self, task: &Task) -> Option<usize> {
        let planned = task.next_leg.as_ref().map(|leg| leg.stop);
        let next = task.itinerary.next().filter(|&it| {
            let stop = task.itinerary.order.stop(it);
            stop.route.is_none() && stop.purpose == Purpose::Reach
        });
        next.filter(|&next| planned != Some(next) && self.current_path().is_some())
    }

    /// The view that must be there before it can take up a route that came with its order.
    pub fn missing_view(&self) -> Option<(u64, AgentClass)> {
        let (task, map) = self.active().filter(|(it, _)| it.itinerary.stop().route.is_some())?;
        let class = self.agent.settings.class().ok().filter(|it| map.grid.ready_view(it).is_none());
        task.map.zip(class)
    }

    /// Hands the planner whatever it wants just now.
    pub fn ask_planner(&mut self, work: &mut Work) -> Option<()> {
        if let Some(why) = self.active()?.0.leg.search.due_by(self.now) {
            self.read_zones();
            if why != Why::New || self.take_given_route(work).is_none() {
                self.ask_for_route(why, work);
            }
        }
        let (task, map) = self.active()?;
        let (stop, key) = self.unplanned_leg(task).zip(task.map)?;
        let request = self.request(task, map, stop, self.path()?.end(), work);
        let (asker, scheduling) = (Asker::NextLeg(self.id), scheduling(task, stop, Why::New));
        self.outbox.requests.push(PlanRequest::Submit { asker, map: key, request, scheduling });
        self.agent.task_mut()?.next_leg =
            Some(Box::new(NextLeg { stop, route: None, doubt: None }));
        Some(())
    }

    fn ask_for_route(&mut self, why: Why, work: &mut Work) -> Option<()> {
        // This search sees that they have gone, so they call for no other.
        self.has_lost_blockers();
        self.note_threats();
        let congestion = self.congestion(work);
        let (task, map) = self.active()?;
        let (stop, key) = (task.itinerary.at, task.map?);
        let request = self.request(task, map, stop, self.mover().start(map.grid), work);
        let request = congestion.into_iter().fold(request, RouteRequest::with_detour);
        let (asker, scheduling) = (Asker::Agent(self.id), scheduling(task, stop, why));
        match request.validate() {
            Ok(()) => {
                self.outbox.requests.push(PlanRequest::Submit {
                    asker,
                    map: key,
                    request,
                    scheduling,
                });
                self.agent.task_mut()?.leg.search = Search::Pending { why };
            }
            Err(reason) => self.fail_stop(reason),
        }
        Some(())
    }

    /// Takes up the route that came with its order, if that suits it.
    fn take_given_route(&mut self, work: &mut Work) -> Option<()> {
        let (route, settings) = (
            self.active()?.0.itinerary.stop().route.as_ref()?.on(self.map.ok()?.grid)?,
            &self.agent.settings,
        );
        let fits = (route.request.radius, &route.request.profile)
            == (settings.radius, &settings.profile)
            && !(self.holds_tiles() && route.request.is_smoothed());
        let path = self.join(Some(route).filter(|it| fits && !it.is_blocked())?, None, work)?;
        self.outbox.requests.push(PlanRequest::Cancel(Asker::Agent(self.id)));
        self.agent.task_mut()?.leg.search = Search::None;
        self.follow(path);
        Some(())
    }

    fn request(
        &self,
        task: &Task,
        map: PlacedGrid,
        number: usize,
        start: Vec2,
        work: &mut Work,
    ) -> RouteRequest {
        let is_present = number == task.itinerary.at;
        let stop =
            if is_present { task.itinerary.stop() } else { task.itinerary.order.stop(number) };
        work.charge(stop.targets.len() as u32);
        let request = stop.request_in(self.scenery(task, map, number), start);
        let request = self.agent.settings.applied_to(request.with_method(stop.method.in_order()));
        self.on_board(request, number)
    }
}

fn scheduling(task: &Task, stop: usize, why: Why) -> Scheduling {
    let stop = task.itinerary.order.stop(stop);
    let group = stop.group.filter(|_| why == Why::New);
    Scheduling { priority: stop.priority, group, is_spare: why.is_spare() }
}
