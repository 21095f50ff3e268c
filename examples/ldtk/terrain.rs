//! All that it takes to turn an LDtk project into terrain.

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_throng::{PathfindingSystems, Terrain};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, read_int_grid.before(PathfindingSystems::SyncMaps));
}

fn read_int_grid(cells: Query<(Entity, &IntGridCell), Added<IntGridCell>>, mut commands: Commands) {
    for (tile, cell) in &cells {
        commands.entity(tile).insert(match cell.value {
            1 => Terrain::WALL,
            2 => Terrain::cost(3.0),
            _ => Terrain::OPEN,
        });
    }
}
