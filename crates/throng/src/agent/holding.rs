//! Keeps the piece of an agent that holds tiles in step with its state, and acts on what the board says.

use glam::Vec2;

use super::event::Obstruction;
use super::life::{Change, Life};
use super::search::Why;
use super::state::{Wait, Walk};
use crate::board::{Errand, Notice, Traits};
use crate::crowd::{Progress, Report};
use crate::error::PathError;
use crate::search::RouteRequest;

impl Life<'_> {
    /// Whether it is to hold tiles, though it may have none just now.
    pub(super) fn holds_tiles(&self) -> bool {
        self.agent.settings.holds_tile.is_some()
    }

    /// Whether it has found no free tile. Nothing announces that one has come free.
    pub(super) fn lacks_room(&self) -> bool {
        self.holds_tiles() && self.board.cell_of(self.id).is_none() && self.traits().is_some()
    }

    pub fn take_notice(&mut self, notice: Notice) {
        match notice {
            _ if self.path().is_none() => {}
            Notice::Standing => self.look_at_board(),
            Notice::Crossed(waypoint) => _ = self.cross_on_board(waypoint),
            Notice::CrowdedOut => {
                self.board.finish_here(self.id);
                self.look_at_board();
            }
            Notice::Blocked => self.ask(Why::Needed),
            Notice::Overdue => _ = self.judge_headway(),
        }
    }

    /// Gives up its tiles, to take the nearest that are open and free.
    pub fn leave_board(&mut self) {
        self.board.remove(self.id);
        if self.mover_mut().cold.held.take().is_some() && self.path().is_some() {
            self.transition(Change::Wait(Wait::Route));
        }
    }

    /// Whether the turn should wait for a route that it has asked for. Unless `is_any` will do, that
    /// must be one that it cannot step without.
    pub fn awaits_route(&self, is_any: bool) -> bool {
        self.active().is_some_and(|(task, _)| {
            let search = task.leg.search;
            let is_vital = self.path().is_none() || search.why() == Some(Why::New);
            search.is_under_way(self.now) && search.is_urgent() && (is_any || is_vital)
        })
    }

    /// Places, updates or removes its piece, as its state calls for.
    pub(super) fn mind_board(&mut self) -> Option<()> {
        if !self.holds_tiles() && self.board.is_empty() {
            return None;
        }
        // If the tile that it was stepping to has gone, the one under its body may still be there.
        let traits = self.traits().or_else(|| {
            self.leave_board();
            self.traits()
        });
        let (traits, map) = traits.zip(self.map.ok())?;
        if !self.board.fits(&traits) {
            self.leave_board();
            let position = self.position();
            let Some(place) = self.board.place(traits, position, map.grid, self.now) else {
                self.active().is_some().then(|| self.fail(PathError::NoRoom))?;
                return None;
            };
            let class = self.agent.settings.class().ok()?.on(map.grid.topology());
            let centre = class.centre(self.board.cell_of(self.id)?);
            self.mover_mut().cold.held = Some(centre);
            if place != position {
                self.mover_mut().body.position = place.into();
                self.poses.jump(self.id, map.layout.to_world(place));
            }
            // A route that it had as a free walker is not for a piece.
            self.path().is_some().then(|| self.transition(Change::Wait(Wait::Route)));
        }
        let route = self.path().map(|it| it.route.clone());
        if !self.board.update(self.traits()?, route.as_ref(), map.grid) {
            match route?.request.start == self.position() {
                true => self.fail(PathError::StartBlocked),
                false => self.transition(Change::Wait(Wait::Route)),
            }
            self.board.update(self.traits()?, None, map.grid);
        }
        let waypoint = self.board.waypoint(self.id);
        let path = self.path_mut()?;
        let before = path.cursor;
        path.head_for(waypoint.unwrap_or(path.route.waypoints.len()));
        self.has_changed |= path.cursor != before;
        Some(())
    }

    /// Whether the board will tell it nothing, since it has no step to take.
    pub(super) fn must_watch_board(&self) -> bool {
        match self.agent.walk() {
            Some(Walk::Onward) => self.board_progress() != Progress::Walking,
            walk => matches!(walk, Some(Walk::AtWall(_))),
        }
    }

    pub(super) fn look_at_board(&mut self) {
        let progress = self.agent.walk().map_or(Progress::Walking, |_| self.board_progress());
        self.take_progress(Report::of(progress));
    }

    /// The request of one that holds tiles, or minds those who do.
    pub(super) fn on_board(&self, request: RouteRequest, stop: usize) -> RouteRequest {
        let Some((task, map)) = self.active() else { return request };
        let mut request = if self.holds_tiles() { request.tile_by_tile() } else { request };
        match task.itinerary.order.stop(stop).units {
            Some(units) => {
                let own = self.board.cell_of(self.id).unwrap_or(glam::IVec2::MAX);
                request.with_units(units, self.board.zone(units, own, map.grid))
            }
            None => {
                request.flows = self.holds_tiles().then(|| self.board.flows()).flatten();
                request
            }
        }
    }

    pub(super) fn obstruction_on_board(&self) -> Obstruction {
        let goal = self.path().map(|it| it.goal);
        match self.board.in_way_of(self.id) {
            Some((_, Errand::Settled { goal: theirs, .. })) if Some(theirs) == goal => {
                Obstruction::NoRoomAtGoal
            }
            Some((other, Errand::Fixed | Errand::Settled { target: Some(_), .. })) => {
                Obstruction::Agent(other)
            }
            _ => Obstruction::Crowd,
        }
    }

    /// Takes a position from the game, and returns whether that is only where its piece has it.
    pub(super) fn stays_on_board(&mut self, position: Vec2) -> bool {
        let body = self.mover().position();
        let stays = self.board.accounts_for(
            self.id,
            [position, body],
            self.agent.settings.is_moved_by_game,
        );
        if !stays {
            self.leave_board();
        }
        stays
    }

    fn board_progress(&self) -> Progress {
        self.map.map_or(Progress::Walking, |map| {
            self.board.progress(self.id, map.grid, &self.mover().cold.zones)
        })
    }

    fn cross_on_board(&mut self, waypoint: usize) -> Option<()> {
        let path = self.path_mut()?;
        path.head_for(waypoint);
        let crossing = path.route.crossing(path.route.link_from(waypoint.checked_sub(1)?)?)?;
        self.reach_link(crossing)
    }

    fn traits(&self) -> Option<Traits> {
        let (settings, mover, speed) = (&self.agent.settings, self.mover(), self.agent.speed());
        let holding = settings.holds_tile.filter(|_| !settings.is_disabled)?;
        let (grid, path) = (self.map.ok()?.grid, self.path());
        let tile = grid.tile_at(self.position());
        // One that is off the map cannot walk in, so with a route from there it takes the nearest tile.
        let is_coming_in = path.is_some() && self.board.cell_of(self.id).is_none();
        let has_ground = is_coming_in || self.environment.has_ground(self.map_key?, tile);
        (self.position().is_finite() && has_ground).then_some(())?;
        let errand = match (self.agent.walk(), mover.slot()) {
            _ if settings.is_paused || settings.is_crossing || speed == 0.0 => Errand::Fixed,
            (Some(Walk::Onward), _) => Errand::Going,
            (Some(Walk::AtWall(wall)), _) if self.is_door(wall) => Errand::AtDoor,
            (Some(Walk::AtWall(_)), _) => Errand::Fixed,
            _ if settings.holds_ground => Errand::Fixed,
            _ if self.agent.task().is_some() => Errand::Waiting,
            (_, Some(slot)) if slot.target.is_some() || self.crowd.slots.count(slot.goal) > 1 => {
                Errand::Settled { goal: slot.goal, target: slot.target }
            }
            _ => Errand::Idle,
        };
        Some(Traits {
            agent: self.id,
            rank: mover.body.rank,
            holding,
            class: settings.class().ok()?.on(grid.topology()),
            radius: settings.radius,
            speed,
            weight: settings.weight,
            errand,
            point_goal: path
                .filter(|it| it.is_current && it.ranged_target().is_none())
                .map(|it| it.goal),
            is_instant: holding.by_turns && settings.is_moved_by_game,
        })
    }
}
