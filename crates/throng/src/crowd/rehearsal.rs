//! How long a walker needs for the rest of its path.
//!
//! One with limits on speeding up or turning swings wide of its line, onto other ground and into walls,
//! which no formula foresees. So a copy of it walks ahead alone.

use super::mover::{Cold, Mover};
use super::path::{Path, Progress};
use super::store::Crowd;
use crate::avoid::{Body, Role, Turns, steer_alone, steps_in};
use crate::nav::Grid;

const SHORTEST_STEP: f32 = 1.0 / 64.0;

/// The copy walks this many steps at most, and what is left is taken to go as that did.
const MOST_STEPS: u32 = 1200;

impl Crowd {
    /// The seconds that a mover needs at a speed, in ticks of some length, with nobody in its way.
    pub fn time_left(&self, number: usize, [speed, tick]: [f32; 2], grid: &Grid) -> Option<f32> {
        let mover = &self.movers[number];
        let (path, whole) = (mover.cold.path.as_ref()?, mover.time_along_line(speed, grid)?);
        if !mover.body.has_limits() || !path.route.request.is_smoothed() || !whole.is_normal() {
            return Some(whole);
        }
        let mut path = Path::clone(path);
        let role = Role::Walking(path.course(mover.position())?);
        let mut copy = Mover {
            body: Body { role, speed, is_braking: false, room: 0.0, ..mover.body },
            drift: mover.drift,
            cold: Box::new(Cold {
                path: Some(path),
                zones: mover.cold.zones.clone(),
                ..Cold::default()
            }),
            ..Mover::new(mover.id, mover.body.rank)
        };
        let (probe, mut walked) = (self.probe(number, grid), 0.0);
        let step = (tick / steps_in(tick) as f32).max(SHORTEST_STEP);
        let turns = Turns::new(0, step);
        for _ in 0..MOST_STEPS {
            let way = copy.way();
            steer_alone(&mut copy.body, &probe, &turns);
            walked += step;
            let goes_on = match copy.step(way, &probe, step).map(|it| it.progress) {
                None | Some(Progress::Walking) => true,
                Some(Progress::AtLink(_)) => copy.come_out_of_link().is_some(),
                Some(_) => false,
            };
            if !goes_on {
                break;
            }
        }
        let rest = copy.time_along_line(speed, grid)?;
        let delay = if rest < whole - 1.0 { (walked / (whole - rest)).max(1.0) } else { 1.0 };
        Some(walked + rest * delay)
    }
}

impl Mover {
    fn come_out_of_link(&mut self) -> Option<()> {
        let path = self.cold.path.as_mut()?;
        let exit = path.cross_link()?;
        let course = path.course(exit)?;
        self.body.position = exit.into();
        self.set_role(Role::Walking(course));
        Some(())
    }

    fn time_along_line(&self, speed: f32, grid: &Grid) -> Option<f32> {
        let path = self.cold.path.as_ref()?;
        let legs = path.legs_ahead(self.position()).filter(|it| it.1.is_none()).map(|it| it.0);
        Some(path.route.time_along(grid, legs, speed))
    }
}
