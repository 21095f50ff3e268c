//! A route in world space.

use std::sync::Arc;

use bevy::prelude::*;
use throng::{Layout, PlacedGrid};

use crate::map::NavMap;

/// A way across a map, both as the tiles that the search chose and as smoothed waypoints.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub(crate) in_tiles: Arc<throng::Route>,
    pub(crate) layout: Layout,
}

impl Route {
    pub(crate) fn new(in_tiles: throng::Route, map: PlacedGrid) -> Self {
        Self { in_tiles: Arc::new(in_tiles), layout: *map.layout }
    }

    /// Every tile from the start to the end, each one step or one link from the last.
    pub fn tiles(&self) -> impl Iterator<Item = IVec2> {
        self.in_tiles.tiles()
    }

    /// The smoothed line in world space, both ends included.
    pub fn waypoints(&self) -> impl ExactSizeIterator<Item = Vec2> + DoubleEndedIterator {
        self.in_tiles.waypoints().iter().map(|&point| self.layout.to_world(point))
    }

    /// The tiles of the walls that must be broken and the doors that must be opened, in order.
    pub fn walls(&self) -> impl ExactSizeIterator<Item = IVec2> {
        self.in_tiles.walls().iter().map(|wall| wall.tile)
    }

    /// The entry and the exit of each link that it takes, in order. The waypoints jump there.
    pub fn crossings(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.in_tiles
            .crossings()
            .map(|link| [link.from, link.to].map(|end| self.layout.to_world(end)))
    }

    /// Which of [several targets](crate::Destination::any_of) it leads to, counted from 0.
    pub fn chosen(&self) -> usize {
        self.in_tiles.chosen()
    }

    /// The cost of the [`tiles`](Self::tiles), tolls and links included, where a straight step on
    /// ordinary ground is 1.
    pub fn cost(&self) -> f64 {
        self.in_tiles.cost()
    }

    /// The cost of the best route to one of [several targets](crate::Destination::any_of), counted from 0, if it can be
    /// reached. Unless the request [priced them all](crate::RouteRequest::pricing_every_target), only the chosen one has a cost.
    pub fn cost_to(&self, target: usize) -> Option<f64> {
        self.in_tiles.cost_to(target)
    }

    /// The seconds that it takes at a speed, with nobody in the way. Links, doors and walls count as
    /// taking none. Pass the map that it was found on.
    pub fn duration(&self, map: &NavMap, speed: f32) -> Option<f32> {
        Some(self.in_tiles.duration(map.grid()?, speed))
    }

    /// Whether the route ends short of the goal, at the nearest tile that can be reached.
    pub fn is_partial(&self) -> bool {
        self.in_tiles.is_partial()
    }

    /// Whether a wall was built across the route while it was being found. It is good up to there.
    pub fn is_blocked(&self) -> bool {
        self.in_tiles.is_blocked()
    }
}
