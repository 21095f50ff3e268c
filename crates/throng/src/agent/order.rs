//! The order that a game gives.

use glam::Vec2;
use rpds::VectorSync;

use super::stop::Stop;
use crate::error::PathError;

/// A list of [stops](Stop) for an agent to visit. Clones share their stops, so it is quick to clone
/// and to add to, however long it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    /// Never empty.
    stops: VectorSync<Stop>,
    /// Whether the agent goes back to the first stop after the last, for ever.
    pub is_looped: bool,
    /// The most tiles a second that it walks.
    pub speed_limit: Option<f32>,
}

impl From<Stop> for Order {
    fn from(stop: Stop) -> Self {
        Self { stops: VectorSync::from_iter([stop]), is_looped: false, speed_limit: None }
    }
}

impl Order {
    /// An order to walk to a point of the world.
    pub fn point(point: Vec2) -> Self {
        Stop::point(point).into()
    }

    /// Goes on to `next` without halting. If the result replaces this order on an agent, the agent
    /// keeps its place in the list.
    pub fn then(mut self, next: &Self) -> Self {
        self.stops.extend(next.stops().cloned());
        let speed_limit = self.speed_limit.or(next.speed_limit);
        Self { is_looped: self.is_looped || next.is_looped, speed_limit, ..self }
    }

    /// Changes every stop that it has so far.
    pub fn with_each(mut self, mut change: impl FnMut(&mut Stop)) -> Self {
        (0..self.stops.len()).for_each(|number| change(&mut self.stops[number]));
        self
    }

    /// Its stops, of which there is at least one.
    pub fn stops(&self) -> impl ExactSizeIterator<Item = &Stop> {
        (0..self.stops.len()).map(|number| self.stop(number))
    }

    /// The order that has only the stops that have been added to `earlier`, if any have.
    pub fn added_to(&self, earlier: &Self) -> Option<Self> {
        let is_longer = self.len() > earlier.len() && !self.is_looped && self.carries_on(earlier);
        is_longer.then(|| self.with_stops(self.stops().skip(earlier.len()).cloned()))
    }

    pub(super) fn len(&self) -> usize {
        self.stops.len()
    }

    /// The stop at this place in the list, from 0. Like indexing, it panics past the end.
    pub fn stop(&self, number: usize) -> &Stop {
        &self.stops[number]
    }

    pub(super) fn with_stops(&self, stops: impl Iterator<Item = Stop>) -> Self {
        Self { stops: stops.collect(), ..*self }
    }

    /// Whether this is the same order, or that order with more stops added.
    pub(super) fn carries_on(&self, earlier: &Self) -> bool {
        // Stops are only ever added, or all changed, so two lists that share one share all before it.
        let last = earlier.len() - 1;
        self.stops.get(last).is_some_and(|own| std::ptr::eq(own, earlier.stop(last)))
            || self.len() > last && self.stops().zip(earlier.stops()).all(|(own, its)| own == its)
    }

    /// Checks what can be checked with no map, leaving out some stops that have been already.
    pub(super) fn validate(&self, checked: usize) -> Result<(), PathError> {
        if self.speed_limit.is_some_and(|limit| !(0.0..f32::INFINITY).contains(&limit)) {
            return Err(PathError::InvalidSpeed);
        }
        (checked..self.len()).try_for_each(|number| self.stop(number).validate())
    }
}
