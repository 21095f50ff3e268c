//! What a member of a squad tells it, and does as it says.
//!
//! A member that can see its place walks a short path towards that. Any other has a route of its own to
//! the squad's goal, so it gets there whatever becomes of the rest.

use std::sync::Arc;

use glam::Vec2;

use super::life::{Change, Life};
use super::search::{Search, Why};
use super::state::Walk;
use super::stop::{Purpose, Stop};
use crate::crowd::{Cursor, Move, Path};
use crate::march::{Command, Marcher, Track};

impl Life<'_> {
    /// The stop that it is marching to.
    pub fn march(&self) -> Option<&Stop> {
        Some(self.agent.task().filter(|_| self.agent.is_marching())?.itinerary.stop())
    }

    /// How it stands, unless it is out of play, off the map or stuck.
    pub fn as_marcher(&self) -> Option<Marcher> {
        let ((task, map), settings) = (self.active()?, &self.agent.settings);
        let (speed, position) = (self.agent.top_speed(), self.position());
        (speed > 0.0 && !settings.is_paused && map.grid.surrounds(position)).then_some(())?;
        // The rest would wait for one who is stuck, and come back to set out from where it stands.
        (!self.mover().watchdog.is_stuck()).then_some(())?;
        let path = self
            .path()
            .filter(|it| it.route.request.is_smoothed() && self.agent.walk() == Some(Walk::Onward));
        let Purpose::March(march) = &task.itinerary.stop().purpose else { return None };
        let facing = march.facing.and_then(|it| map.layout.vector_to_tiles(it).try_normalize());
        Some(Marcher {
            id: self.id,
            position,
            radius: settings.radius,
            class: settings.class().ok()?.on(map.grid.topology()),
            speed: speed / self.crowd.slowness(self.number, position, map.grid),
            route: path.map(|it| it.route.clone()),
            keeps_rank: !self.holds_tiles(),
            facing,
            goes_on: task.itinerary.next().is_some(),
        })
    }

    /// The way that its own route leads, as far as the first link or wall.
    pub fn track(&self) -> Option<Track> {
        let path = self.current_path().filter(|it| !it.is_blocked)?;
        let gate = path.gate_ahead();
        let ahead = path.cursor.remaining(&path.route).take(gate.unwrap_or(usize::MAX));
        Some(Track::new(
            [self.position()].into_iter().chain(ahead),
            gate.is_none(),
            path.route.clone(),
        ))
    }

    pub fn obey(&mut self, command: Command) -> Option<()> {
        match command {
            Command::HeadFor { point, seconds } => self.head_for(point, seconds),
            Command::GoAlone(share) => {
                let pace = self.agent.top_speed() * share;
                let leg = &mut self.agent.task_mut()?.leg;
                (leg.is_led, leg.pace) = (false, Some(pace));
                Some(())
            }
            Command::Stop { place, is_short } => self.stop_at(place, is_short),
            Command::GoOn { is_short } => self.arrive(is_short, 0.0),
        }
    }

    /// Turns it the way that its squad was to face, as it arrives.
    pub(super) fn face_front(&mut self) -> Option<()> {
        let Purpose::March(march) = &self.agent.task()?.itinerary.given().purpose else {
            return None;
        };
        let (heading, layout) = (march.facing?, self.map.ok()?.layout);
        self.mover_mut().body.motion.heading = layout.vector_to_tiles(heading).try_normalize()?;
        let made = self.mover().to_move(Vec2::ZERO, layout);
        self.poses.add(self.id, Move { heading, ..made });
        Some(())
    }

    fn stop_at(&mut self, place: Vec2, is_short: bool) -> Option<()> {
        let (layout, task) = (self.map.ok()?.layout, self.agent.task_mut()?);
        task.itinerary.choose((place, is_short), layout);
        (task.leg.is_led, task.leg.pace, task.leg.search) = (false, None, Search::now(Why::Needed));
        self.path_mut().into_iter().for_each(|path| path.is_current = false);
        self.has_changed = true;
        Some(())
    }

    fn head_for(&mut self, point: Vec2, seconds: f32) -> Option<()> {
        let (old, from, grid) = (self.path()?, self.position(), self.map.ok()?.grid);
        let mut path = Path::new(
            Arc::new(old.route.ending_with(vec![from, point])),
            Cursor::heading_for(1),
            old.watched,
        );
        (path.is_current, path.is_blocked, path.onward) = (false, false, Some(1.0));
        let pace = from.distance(point) / seconds * self.crowd.slowness(self.number, from, grid);
        let leg = &mut self.agent.task_mut()?.leg;
        (leg.is_led, leg.pace, leg.search) = (true, Some(pace.max(0.01)), Search::None);
        self.outbox.cancel_searches(self.id);
        self.transition(Change::Follow(path));
        // The squad goes on in any case, and lets go of one who is left behind.
        self.mover_mut().watchdog = Default::default();
        Some(())
    }
}
