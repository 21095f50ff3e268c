//! All that it takes to turn an LDtk project into terrain.

use bevy::prelude::*;
use bevy_ecs_ldtk::ldtk::Type;
use bevy_ecs_ldtk::prelude::*;
use bevy_throng::{OffMap, PathfindingSystems, Terrain};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (read_int_grid, leave_out_art).before(PathfindingSystems::SyncMaps));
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

/// A layer of art can be offset, and would then add ground outside the level.
fn leave_out_art(
    layers: Query<(Entity, &LayerMetadata), Added<LayerMetadata>>,
    mut commands: Commands,
) {
    for (layer, _) in layers.iter().filter(|(_, it)| it.layer_instance_type != Type::IntGrid) {
        commands.entity(layer).insert(OffMap);
    }
}
