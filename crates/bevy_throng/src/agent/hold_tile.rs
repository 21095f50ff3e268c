//! The component that has an agent hold its tile.

use bevy::prelude::*;
use throng::TileHolding;

/// Has an agent hold its tile, or its square of tiles if it is wide, as a piece on a board does.
///
/// It goes tile by tile, and takes the next before it steps there. So no two such agents on a map
/// ever share a tile, swap through each other or cross on a diagonal, whatever their layers. It asks
/// those in its way to move, which all do but those that [hold their ground](crate::HoldGround).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::{Agent, HoldTile};
/// fn spawn(mut commands: Commands) {
///     commands.spawn((Agent::default(), HoldTile::default()));
///     commands.spawn((Agent::default(), HoldTile::default().on_team(1).by_turns()));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_throng"]
#[non_exhaustive]
pub struct HoldTile {
    /// The team that it is on, for the orders and queries that mind [`Units`](crate::Units). The default is 0.
    pub team: u8,
    /// Whether it steps only on a [`TakeTurn`](crate::TakeTurn), and not in real time.
    pub by_turns: bool,
}

#[cfg(feature = "serde")]
throng::save_as_v1!("HoldTile": HoldTile { team: u8, by_turns: bool });

impl HoldTile {
    /// Puts it on a team.
    pub const fn on_team(self, team: u8) -> Self {
        Self { team, ..self }
    }

    /// Has it step only on a [`TakeTurn`](crate::TakeTurn).
    pub const fn by_turns(self) -> Self {
        Self { by_turns: true, ..self }
    }

    pub(crate) fn holding(&self) -> TileHolding {
        TileHolding { team: self.team, by_turns: self.by_turns }
    }
}
