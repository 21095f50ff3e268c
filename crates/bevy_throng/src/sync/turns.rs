//! Turns: the command that asks for one, and the event that reports it.

use bevy::prelude::*;

use super::surroundings::Surroundings;
use crate::queue::PathRequestQueue;

/// A command that has every agent that [steps by turns](crate::HoldTile::by_turns) choose one step.
///
/// The turn is taken once their routes have been found under the budget, which is mostly in the next
/// tick. [`TurnTaken`] then lists the moves. Each agent walks to its new tile at its own speed, unless
/// it is [`MovedByGame`](crate::MovedByGame). Turns that are asked for together are taken one a tick.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::{TakeTurn, TurnTaken};
/// fn end_players_turn(mut commands: Commands) {
///     commands.queue(TakeTurn);
/// }
///
/// fn log_moves(turn: On<TurnTaken>) {
///     for step in &turn.moves {
///         info!("{} steps from {} to {}", step.entity, step.from, step.to);
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct TakeTurn;

/// A turn that [`TakeTurn`] asked for has been taken. It is triggered at the end of the tick, before the agents' own events.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct TurnTaken {
    /// The moves. Those who stayed have none.
    pub moves: Vec<TileMove>,
}

/// One agent's move in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileMove {
    /// The agent.
    pub entity: Entity,
    /// The tile that it has left.
    pub from: IVec2,
    /// The tile that it holds now. That is a step away, unless it has taken a link or passed friends.
    pub to: IVec2,
}

#[derive(Resource, Default)]
pub(crate) struct Turns {
    wanted: usize,
    taken: Option<TurnTaken>,
}

impl Command for TakeTurn {
    type Out = ();

    fn apply(self, world: &mut World) {
        world.get_resource_or_init::<Turns>().wanted += 1;
    }
}

pub(crate) fn take_turn(
    mut turns: ResMut<Turns>,
    mut queue: ResMut<PathRequestQueue>,
    mut world: Surroundings,
) {
    let PathRequestQueue { simulation, entities, .. } = queue.bypass_change_detection();
    if turns.wanted > 0 && simulation.is_ready_for_turn(&world) {
        let moves = simulation.take_turn(&mut world).into_iter();
        let moves =
            moves.map(|it| TileMove { entity: entities[it.agent], from: it.from, to: it.to });
        *turns =
            Turns { wanted: turns.wanted - 1, taken: Some(TurnTaken { moves: moves.collect() }) };
    }
}

pub(crate) fn report_turn(mut turns: ResMut<Turns>, mut commands: Commands) {
    turns.taken.take().into_iter().for_each(|turn| commands.trigger(turn));
}
