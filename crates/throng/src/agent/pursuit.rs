//! Keeping up with a target that is on the move, from one order to the next.

use glam::Vec2;

use super::life::Life;
use super::state::Chase;
use crate::nav::WallProbe;
use crate::search::Target;

/// A chase goes on if the next order for the same target comes within this many seconds.
const PAUSE: f64 = 0.25;

/// It runs straight at a target only over this many tiles.
const SIGHT: f32 = 8.0;

/// A chaser that is in range closes in to this share of the range, so that it stays there.
const MARGIN: f32 = 0.9;

impl Life<'_> {
    /// Takes note of where a target is that has just moved, if the agent is walking after it.
    pub(super) fn note_chase(&mut self, key: u64, target: Vec2) {
        let (pace, seen_at) = (self.mover().body.motion.pace, self.now);
        let last = self.agent.chase.filter(|it| it.key == key);
        let step =
            last.map_or(
                Vec2::ZERO,
                |it| if it.target == target { it.step } else { target - it.target },
            );
        self.agent.chase = Some(Chase { key, target, step, pace, seen_at });
    }

    /// Its last chase, unless that is over.
    fn chase(&self) -> Option<Chase> {
        self.agent.chase.filter(|it| self.now - it.seen_at <= PAUSE.max(2.0 * f64::from(self.tick)))
    }

    /// The target that it runs straight at, if it can. It would otherwise turn and slow down for
    /// the end of each route, where its target no longer is.
    pub(super) fn quarry(&self) -> Option<Vec2> {
        let chase = self.chase()?;
        let (path, body) = (self.path()?, &self.mover().body);
        let (distance, target) = (self.position().distance(chase.target), path.ranged_target()?);
        let needed = (distance - target.tether(self.position(), body.radius).1 + 1.0).min(distance);
        let is_free = path.route.request.is_smoothed() && self.mover().cold.zones.is_empty();
        (is_free && needed < SIGHT).then_some(())?;
        let probe = WallProbe::new(self.map.ok()?.grid, &path.route.class);
        let (run, _) = probe.clear_run(body.position, chase.target, body.radius, needed);
        (run + 0.01 >= needed).then_some(chase.target)
    }

    /// The speed that it would still have, had it braked since it last chased.
    pub(super) fn momentum(&self) -> f32 {
        let lost = |it: Chase| (self.now - it.seen_at) as f32 * self.agent.settings.acceleration;
        self.chase().map_or(0.0, |it| (it.pace - lost(it)).max(0.0))
    }

    /// One that is in range of a target that runs away spends the rest of the tick on keeping up.
    /// A game that gives the order again and again thus gets a steady run.
    pub(super) fn keep_pace(&mut self, key: u64, target: Target) -> Option<()> {
        let is_free = !self.agent.settings.is_paused && !self.holds_tiles() && self.time_left > 0.0;
        let chase = self.chase().filter(|it| it.key == key && is_free)?;
        let (map, class) = (self.map.ok()?, self.agent.settings.class().ok()?);
        let (position, radius) = (self.position(), self.agent.settings.radius);
        let (way, distance) = (target.centre() - position).normalize_and_length();
        let least =
            (MARGIN * target.tether(position, radius).1).max(self.touching(key).unwrap_or(0.0));
        let step =
            if chase.seen_at == self.now { chase.step } else { target.centre() - chase.target };
        (way.dot(step) > 0.0 && distance > least).then_some(())?;

        let (probe, mover) = (WallProbe::new(map.grid, &class), &mut self.crowd[self.number]);
        let most = probe.speed_at(position, mover.body.speed) * self.time_left;
        let by = probe.slide(position, way * (distance - least).min(most), radius);
        (!mover.is_barred(by, map.grid)).then_some(())?;
        mover.body.position += by.as_dvec2();
        let mut made = mover.to_move(by / self.tick, map.layout);
        made.heading = made.velocity;
        self.poses.add(self.id, made);
        let pace = by.length() / self.time_left;
        self.agent.chase =
            Some(Chase { key, target: target.centre(), step, pace, seen_at: self.now });
        Some(())
    }
}
