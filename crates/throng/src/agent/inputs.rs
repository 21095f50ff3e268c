//! What an agent does with a new order, new settings, a new position, or a change to its map.

use std::mem::take;

use super::event::AgentEvent;
use super::itinerary::Itinerary;
use super::life::{Change, Life};
use super::order::Order;
use super::search::{Search, Why};
use super::state::{Inputs, Leg, Status, Task, Wait};
use crate::avoid::Role;
use crate::error::PathError;
use crate::nav::PlacedGrid;

/// One that stands is at home somewhere else once the game has moved it this many tiles.
const MOVED: f32 = 0.02;
/// The same, for one that the game moves all the time, and never quite as it was asked to.
const CARRIED_OFF: f32 = 0.5;
/// The game may move such a one by this many times what it asks, before that is a teleport.
const MOST_OVERSHOOT: f32 = 4.0;

impl Life<'_> {
    /// Begins, lengthens or withdraws its order. The one that it had ends here and now.
    pub fn take_order(&mut self) {
        let order = match self.agent.inputs.order.take() {
            Some(Some(order)) => order,
            Some(None) if self.agent.task().is_some() => {
                return self.transition(Change::End(Status::Idle));
            }
            _ => return,
        };
        let held = self.agent.task_mut().map(|task| &mut task.itinerary.order);
        let held = held.filter(|held| order.carries_on(held));
        match (order.validate(held.as_ref().map_or(0, |held| held.len())), held) {
            (Ok(()), Some(held)) => (*held, self.has_changed) = (order, true),
            (Ok(()), None) => self.begin(order),
            (Err(reason), _) => {
                self.transition(Change::End(Status::Failed(reason)));
                self.report(AgentEvent::Failed { rest: order.clone(), order, reason });
            }
        }
    }

    fn begin(&mut self, order: Order) {
        let itinerary = Itinerary::new(order);
        let mut leg = Leg::of(&itinerary);
        if let Some((old, map)) = self.active() {
            let from =
                old.itinerary.stop().as_point(old.itinerary.pin(old.itinerary.at, map.layout));
            if let Some((from, to)) = from.zip(itinerary.stop().as_point(map.layout)) {
                leg.jitter = old.leg.jitter.after_jump(from.distance(to), self.now);
            }
            // Its own search keeps its place in the queue for the new one.
            self.drop_next_leg();
        }
        // Orders that keep coming for much the same place must not hide that it is stuck.
        if self.agent.task().is_some()
            && (leg.jitter.is_still()
                || !leg.jitter.is_active() && self.mover().watchdog.is_stuck())
        {
            self.mover_mut().watchdog = Default::default();
        }
        self.transition(Change::Begin(Task { itinerary, map: None, leg, next_leg: None }));
    }

    /// Drops all that it has in tile space. It keeps its order, to go on when it finds a map again.
    pub fn lose_map(&mut self) {
        self.crowd.set_slot(self.number, None);
        self.traffic.remove(&mut self.crowd[self.number]);
        self.leave_board();
        self.agent.way_out = Err(None);
        let mover = self.mover_mut();
        (mover.body.position, mover.watchdog) = (glam::DVec2::NAN, Default::default());
        mover.set_role(Role::Absent);
        if let Some(task) = self.agent.task_mut() {
            let why = if task.map.is_some() { Why::Needed } else { Why::New };
            task.leg = Leg { search: Search::now(why), ..Leg::of(&task.itinerary) };
            task.next_leg = None;
            self.outbox.cancel_searches(self.id);
        }
        self.transition(Change::Wait(Wait::Map));
    }

    /// Takes every input but its order. `choice` is the key of the map that it should be on, and
    /// whether that is listed.
    pub fn take_place(&mut self, choice: Result<(u64, bool), PathError>) {
        let mut inputs = take(&mut self.agent.inputs);
        inputs.has_lost_map |= inputs.has_new_grid && self.walk_on_new_grid().is_none();
        if inputs.has_lost_map {
            self.lose_map();
        }
        if inputs.has_new_settings || inputs.has_lost_map {
            self.take_settings(inputs.has_new_shape);
        }
        self.take_position(&inputs);
        self.has_changed |= inputs.has_map_moved;
        if let (Some(heading), Ok(map), None) = (inputs.heading, self.map, self.agent.walk()) {
            self.mover_mut().body.motion.heading =
                map.layout.vector_to_tiles(heading).normalize_or_zero();
        }
        if self.agent.task().is_some()
            && !self.agent.settings.is_out_of_play()
            && let Err(reason) = self.find_map(choice)
        {
            self.fail(reason);
        }
    }

    /// Keeps to its path until it has another, if its map has a new grid with the same tiles under it.
    fn walk_on_new_grid(&mut self) -> Option<()> {
        let (key, grid) = (self.map_key?, self.map.ok()?.grid);
        self.environment.has_ground(key, grid.tile_at(self.position())).then_some(())?;
        self.path_mut().filter(|path| path.route.class.topology == grid.topology())?.is_blocked =
            true;
        self.drop_next_leg();
        Some(())
    }

    fn take_settings(&mut self, has_new_shape: bool) {
        let settings = &self.agent.settings;
        // One that cannot slide along walls must keep to its route.
        let can_stray = self.crowd.set_class(self.number, settings.class().ok());
        let limits = [settings.acceleration, settings.turn_rate];
        let mover = &mut self.crowd[self.number];
        let (body, layers) = (&mut mover.body, if can_stray { settings.layers } else { 0 });
        if !body.motion.next_choice.is_awake()
            && (body.radius, body.layers) != (settings.radius, layers)
        {
            body.motion.halt();
        }
        if body.layers != layers {
            mover.cold.path.iter_mut().for_each(|path| path.survey_at = 0.0);
        }
        (body.radius, body.weight, body.layers) = (settings.radius, settings.weight, layers);
        [body.acceleration, body.turn_rate] = if can_stray { limits } else { [f32::INFINITY; 2] };
        if layers == 0 {
            (body.motion.contacts, body.motion.is_deflected) = Default::default();
        }
        (mover.cold.reach, mover.cold.stride) = (settings.reach, 0.0);
        if layers == 0 && settings.holds_tile.is_none() || settings.is_out_of_play() {
            self.crowd.set_slot(self.number, None);
        }
        self.agent.way_out = Err(None);
        if has_new_shape && let Some(task) = self.agent.task_mut() {
            let why = task.leg.search.why().unwrap_or(Why::Needed).max(Why::Needed);
            task.leg.search = Search::now(why);
            self.drop_next_leg();
            self.path_mut().into_iter().for_each(|path| path.is_current = false);
            self.has_changed = true;
        }
    }

    fn take_position(&mut self, inputs: &Inputs) {
        if let Some(position) = inputs.position {
            self.poses.put(self.id, position);
            self.agent.link_exit = None;
        } else if let (Some(_), Ok(map)) = (self.agent.link_exit, self.map)
            && self.position().is_finite()
        {
            // A link's ends move with its map.
            self.agent.link_exit = Some(map.layout.to_world(self.position()));
        }
        let Some(world) = self.agent.link_exit.or(self.poses.position(self.id)) else { return };
        if self.agent.settings.is_crossing {
            self.agent.link_exit = Some(world);
        } else if self.agent.link_exit.take().is_some() {
            self.poses.jump(self.id, world);
        }
        if let Ok(map) = self.map
            && (inputs.position.is_some() || inputs.has_map_moved || inputs.has_lost_map)
        {
            self.move_to(map, world);
        }
    }

    fn move_to(&mut self, map: PlacedGrid, world: glam::Vec2) {
        let layout = map.layout.on(self.agent.floor);
        let (from, to) = (self.mover().position(), layout.to_tiles(world));
        if self.stays_on_board(to) {
            return;
        }
        let before = layout.to_tiles(std::mem::replace(&mut self.agent.given, world));
        let (is_carried, mover) =
            (self.agent.settings.is_moved_by_game, &mut self.crowd[self.number]);
        let overshoot =
            if is_carried { MOST_OVERSHOOT * mover.body.speed * self.tick } else { 0.0 };
        mover.cold.stride = before.distance(to).min(overshoot);
        if !mover.displace(to, overshoot) && self.path().is_some() {
            self.transition(Change::Wait(Wait::Route));
        }
        let is_in_place = from.distance(to) < if is_carried { CARRIED_OFF } else { MOVED };
        if !is_in_place {
            self.crowd.set_slot(self.number, None);
            self.traffic.end_aside(&self.crowd[self.number]);
            self.agent.way_out = Err(None);
            if self.path().is_none() {
                self.mover_mut().body.motion.halt();
            }
        }
    }

    /// Sets its order going if its map is ready. The error is why the order cannot go on at all.
    pub(super) fn find_map(
        &mut self,
        choice: Result<(u64, bool), PathError>,
    ) -> Result<(), PathError> {
        self.agent.settings.class()?;
        if !self.poses.position(self.id).is_some_and(|it| it.is_finite()) {
            return Err(PathError::InvalidPoint);
        }
        let (awaits_map, mover) = (self.agent.awaits_map(), &self.crowd[self.number]);
        let Some(task) = self.agent.task_mut() else { return Ok(()) };
        let (key, map) = match (choice, self.map) {
            (Ok((key, false)), _) if task.map == Some(key) => return Err(PathError::NoMap),
            (Err(PathError::NoMap), _) | (Ok(_), Err(PathError::NoMap)) => return Ok(()),
            (choice, map) => (choice?.0, map?),
        };
        let old = task.map.replace(key);
        if old != Some(key) {
            task.itinerary.unpin();
        }
        // To walk out of the void as out of a wall could take it through real ones.
        let tile = || map.grid.tile_at(mover.position());
        let has_lost_ground = || old == Some(key) || self.agent.lost_tile == Some(tile());
        if awaits_map && has_lost_ground() && !self.environment.has_ground(key, tile()) {
            self.agent.lost_tile = Some(tile());
        } else if awaits_map {
            self.transition(Change::Wait(Wait::Route));
        }
        Ok(())
    }
}
