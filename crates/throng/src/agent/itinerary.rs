//! An order in hand: which stop is next, and where its points are on a map that may have moved.

use super::order::Order;
use super::stop::{Aim, Stop};
use crate::geometry::Layout;
use crate::nav::Shift;

#[derive(Clone, Debug)]
pub(crate) struct Itinerary {
    pub(super) order: Order,
    pub(super) at: usize,
    /// Where the map lay when the stops before each number were given. For the rest, it still does.
    pins: Vec<(usize, Layout)>,
}

impl Itinerary {
    pub(super) fn new(order: Order) -> Self {
        Self { order, at: 0, pins: Vec::new() }
    }

    pub(super) fn stop(&self) -> &Stop {
        self.order.stop(self.at)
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
            *pin = Layout::new(pin.affine() * before.affine().inverse() * after.affine())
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
                if let Aim::Point(point) = aim {
                    *point = now.to_world(pin.to_tiles(*point));
                }
            }
            stop
        };
        let again = if order.is_looped { 0..self.at } else { 0..0 };
        order.with_stops((self.at..order.len()).chain(again).map(moved))
    }
}
