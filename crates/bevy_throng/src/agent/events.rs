//! What agents report. All are triggered on the agent, at the end of the tick.

use bevy::prelude::*;
use throng::PathError;

use super::target::Target;
use crate::map::Wall;

/// An agent has carried out its order. An observer may give it another.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Arrived {
    /// The agent.
    pub entity: Entity,
    /// What it has arrived at. Of several targets, this is the one that it chose.
    pub target: Target,
    /// Whether it stopped short, as [`Destination::or_nearest`](crate::Destination::or_nearest) allows.
    pub is_partial: bool,
}

/// An agent cannot carry out its order, and has stopped. An observer may give it another, and can
/// read what was left of this one in [`Journey::remaining_order`](crate::Journey::remaining_order).
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OrderFailed {
    /// The agent.
    pub entity: Entity,
    /// Why not.
    pub reason: PathError,
}

/// An agent has got no nearer to its goal for six seconds, though it has tried again.
///
/// One with limits on its motion is given longer. It keeps its order and goes on trying,
/// unless the game gives it another.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Stuck {
    /// The agent.
    pub entity: Entity,
    /// What is in its way.
    pub obstruction: Obstruction,
}

/// Why an agent is [`Stuck`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstruction {
    /// This agent holds its ground, is paused or waits at a wall, and there is no way round.
    Agent(Entity),
    /// Those who came first fill every spot in range of its target.
    NoRoomAtGoal,
    /// It waits behind others who cannot get on.
    Crowd,
    /// No agent is in its way. The game does not move it as it asks, or its way keeps closing.
    Other,
}

/// An agent has passed one stop of a list, and is on its way to the next.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ReachedStop {
    /// The agent.
    pub entity: Entity,
    /// The stop's place in the list, from 0.
    pub stop: usize,
    /// Its target.
    pub target: Target,
    /// Whether it has only got as near as it could, as for [`Arrived`].
    pub is_partial: bool,
}

/// An agent cannot reach an [optional](crate::Destination::optional) stop, and is on its way to the next.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SkippedStop {
    /// The agent.
    pub entity: Entity,
    /// The stop's place in the list, from 0.
    pub stop: usize,
    /// Why it cannot.
    pub reason: PathError,
}

/// An agent has stopped with a breakable wall or a door in reach, and waits for the game to remove
/// it. [`Journey::wall`](crate::Journey::wall) says so for as long as it waits.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ReachedWall {
    /// The agent.
    pub entity: Entity,
    /// The wall.
    pub wall: Wall,
}

/// An agent has come to a [`Link`](crate::Link).
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ReachedLink {
    /// The agent.
    pub entity: Entity,
    /// The link, and the way that it is crossed.
    pub crossing: Crossing,
}

/// A crossing of a link. The plugin puts it on an agent that has come to one
/// [`played_by_game`](crate::Link::played_by_game).
///
/// While it is there, the agent's `Transform` is the game's, and new orders wait. When the game
/// removes it, the agent is put at the far end and walks on.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_throng::agent::events"]
#[non_exhaustive]
pub struct Crossing {
    /// The link's entity, unless it was added straight to a [`Grid`](crate::Grid).
    #[entities]
    pub link: Option<Entity>,
    /// Where the agent enters it, in the world.
    pub from: Vec2,
    /// Where the agent leaves it, in the world.
    pub to: Vec2,
}
