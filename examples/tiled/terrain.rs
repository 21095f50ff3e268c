//! All that it takes to turn a Tiled map into terrain.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_throng::{PathfindingSystems, Terrain, TerrainTable};

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (read_properties, read_collision_layer).before(PathfindingSystems::SyncMaps),
    );
}

/// A tile with a `cost` property is slow, or fast.
fn read_properties(
    mut created: MessageReader<TiledEvent<TileCreated>>,
    maps: Res<Assets<TiledMapAsset>>,
    mut commands: Commands,
) {
    for event in created.read() {
        let cost = event.get_tile(&maps).and_then(|tile| tile.properties.get("cost").cloned());
        if let Some(tiled::PropertyValue::FloatValue(cost)) = cost {
            commands.entity(event.origin).try_insert(Terrain::cost(cost));
        }
    }
}

/// Every tile of the layer called Walls is solid.
fn read_collision_layer(
    tilemaps: Query<(Entity, &ChildOf), Added<TiledTilemap>>,
    names: Query<&TiledName>,
    mut commands: Commands,
) {
    for (tilemap, layer) in &tilemaps {
        if names.get(layer.parent()).is_ok_and(|name| name.0 == "Walls") {
            commands.entity(tilemap).insert(TerrainTable::all(Terrain::WALL));
        }
    }
}
