//! The answers to a route request.

use bevy::prelude::*;
use throng::PathError;

use crate::route::Route;

/// A [`RouteRequest`](crate::RouteRequest) has its route.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct RouteFound {
    /// Who asked.
    pub entity: Entity,
    /// The route.
    pub route: Route,
}

/// A [`RouteRequest`](crate::RouteRequest) has no route.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RouteFailed {
    /// Who asked.
    pub entity: Entity,
    /// Why not.
    pub reason: PathError,
}
