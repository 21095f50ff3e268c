//! What the end of a tick has yet to tell the game.

use bevy::prelude::*;
use throng::{Order, PathError};

use crate::route::Route;

#[derive(Resource, Default)]
pub(crate) struct Unreported {
    /// Whether the simulation has made a step whose moves and events have not been handed on.
    pub(super) has_step: bool,
    /// Orders that were given to something that is not an agent.
    pub(super) refusals: Vec<(Entity, Order)>,
    /// Answers to route requests, each with whether a newer request is already in the queue.
    pub(super) answers: Vec<(Entity, Result<Route, PathError>, bool)>,
}
