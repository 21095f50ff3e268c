//! Keeps one who flees in step with threats that move.

use glam::Vec2;

use super::life::{Change, Life};
use super::search::Why;
use super::state::Wait;
use super::stop::Purpose;

/// It chooses again when a threat has moved this many tiles.
const MOVED: f32 = 1.0;

impl Life<'_> {
    /// Remembers where the threats are, if it is about to ask where to flee.
    pub(super) fn note_threats(&mut self) -> Option<()> {
        let threats = (self.agent.task()?.itinerary.stop().purpose == Purpose::Flee)
            .then(|| self.threats())??;
        self.agent.threats = threats.into();
        Some(())
    }

    /// Drops the place that it is fleeing to if the threats have changed, and returns whether it has.
    pub(super) fn flee_afresh(&mut self, is_there: bool) -> bool {
        let (Some(now), then) = (self.threats(), &self.agent.threats) else { return false };
        let has_changed = now.len() != then.len()
            || now.iter().zip(then).any(|(now, then)| now.distance(*then) > MOVED);
        let chooses =
            has_changed && self.agent.itinerary_mut().is_some_and(|it| it.forget_choice());
        if chooses && is_there {
            self.transition(Change::Wait(Wait::Route));
        } else if chooses {
            self.path_mut().into_iter().for_each(|path| path.is_current = false);
            self.ask(Why::Needed);
        }
        chooses
    }

    fn threats(&self) -> Option<Vec<Vec2>> {
        let (task, map) =
            self.active().filter(|it| it.0.itinerary.given().purpose == Purpose::Flee)?;
        let (stop, scenery) = (task.itinerary.given(), self.scenery(task, map, task.itinerary.at));
        Some(
            (0..stop.targets.len())
                .filter_map(|it| Some(stop.target(it, scenery)?.centre()))
                .collect(),
        )
    }
}
