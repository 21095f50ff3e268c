//! An order in hand: which stop is next, and where its points are on a map that may have moved.

use std::sync::Arc;

use glam::Vec2;

use super::order::Order;
use super::stop::{Aim, Purpose, Stop};
use crate::geometry::Layout;
use crate::nav::Shift;

#[derive(Clone, Debug)]
pub(crate) struct Itinerary {
    pub(super) order: Order,
    pub(super) at: usize,
    /// The point that stands in for its stop, once a search or a squad has chosen one, and whether it falls short.
    chosen: Option<Arc<(Stop, bool)>>,
    /// How many stops it has been past, and how many of those in a row it has skipped.
    pub(super) passed: u32,
    pub(super) skipped: u32,
    /// Whether it has gone anywhere since it last began its list.
    pub(super) has_walked: bool,
    /// Where the map lay when the stops before each number were given. For the rest, it still does.
    pins: Vec<(usize, Layout)>,
}

impl Itinerary {
    pub(super) fn new(order: Order) -> Self {
        Self {
            order,
            at: 0,
            chosen: None,
            passed: 0,
            skipped: 0,
            has_walked: false,
            pins: Vec::new(),
        }
    }

    pub(super) fn stop(&self) -> &Stop {
        self.chosen.as_ref().map_or(self.given(), |it| &it.0)
    }

    pub(super) fn falls_short(&self) -> bool {
        self.chosen.as_ref().is_some_and(|it| it.1)
    }

    /// Its stop as the game gave it.
    pub(super) fn given(&self) -> &Stop {
        self.order.stop(self.at)
    }

    /// Has a point of tile space stand in for its stop, on a map that now has this layout.
    pub(super) fn choose(&mut self, (point, is_short): (Vec2, bool), now: &Layout) {
        let pin = self.pin(self.at, now);
        let targets = vec![Aim::Point(pin.to_world(point), pin.floor_at(point))];
        let (purpose, rules) = (Purpose::Reach, self.given().clone());
        let stop =
            Stop { targets, purpose, range: 0.0, needs_sight: false, or_nearest: true, ..rules };
        self.chosen = Some(Arc::new((stop, is_short)));
    }

    /// Returns whether it had chosen a point.
    pub(super) fn forget_choice(&mut self) -> bool {
        self.chosen.take().is_some()
    }

    pub(super) fn go_on_to(&mut self, stop: usize) {
        (self.at, self.chosen, self.passed) = (stop, None, self.passed.wrapping_add(1));
    }

    /// Begins another lap. Returns whether that is likely to go nowhere, as the last did.
    pub(super) fn begin_lap(&mut self) -> bool {
        !std::mem::take(&mut self.has_walked) && !self.order.stops().any(Stop::has_objects)
    }

    pub(super) fn next(&self) -> Option<usize> {
        Some(self.at + 1).filter(|&it| it < self.order.len()).or(self.order.is_looped.then_some(0))
    }

    /// The layout that takes a stop's points to tile space, on a map that now has this one.
    pub(super) fn pin<'a>(&'a self, stop: usize, now: &'a Layout) -> &'a Layout {
        self.pins.get(self.pins.partition_point(|&(end, _)| end <= stop)).map_or(now, |it| &it.1)
    }

    /// Has its points move with a map that lay so until now.
    pub fn move_with_map(&mut self, before: Layout) {
        if self.pins.last().is_none_or(|&(end, _)| end < self.order.len()) {
            self.pins.push((self.order.len(), before));
        }
    }

    /// Keeps its points where they are in the world, as the map gets a new grid that lies elsewhere.
    pub fn stay_in_world(&mut self, before: Layout, after: Layout) {
        for (_, pin) in &mut self.pins {
            *pin = after
                .moved_to(pin.affine() * before.affine().inverse() * after.affine())
                .unwrap_or(after);
        }
    }

    /// Keeps its points on their tiles, as the origin moves.
    pub(super) fn shift(&mut self, shift: Shift) {
        self.pins.iter_mut().for_each(|(_, pin)| *pin = pin.counted_from(-shift.points));
    }

    pub(super) fn unpin(&mut self) {
        self.pins.clear();
    }

    /// What is left of `order` if that carries this one on, and otherwise all of it. Its points
    /// are where they have come to be, on a map that now has this layout.
    pub(super) fn rest_of(&self, order: &Order, now: &Layout) -> Order {
        if !order.carries_on(&self.order) {
            return order.clone();
        }
        let moved = |number: usize| {
            let (mut stop, pin) = (order.stop(number).clone(), self.pin(number, now));
            for aim in stop.targets.iter_mut().filter(|_| pin != now) {
                if let Aim::Point(point, _) = aim {
                    *point = now.to_world(pin.to_tiles(*point));
                }
            }
            stop
        };
        let again = if order.is_looped { 0..self.at } else { 0..0 };
        order.with_stops((self.at..order.len()).chain(again).map(moved))
    }
}
