//! What it costs on every frame to watch a tilemap for changes.

use anyhow::Result;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::{Budget, PathBudget, Terrain, TerrainTable};

use super::maps::{Canvas, generate};
use super::table::Table;
use crate::crowd::{median_frame, new_app, spawn_tilemap};

const HEADS: &[&str] = &["Town", "Walls tagged, ms", "By a `TerrainTable`, ms"];

pub fn measure() -> Result<Table> {
    let rows = [256, 512, 1024].into_iter().map(row).collect::<Result<_>>()?;
    Ok(Table { title: "Watching a tilemap", heads: HEADS, rows })
}

fn row(side: u32) -> Result<Vec<String>> {
    let mut app = new_app(Some(2));
    app.insert_resource(PathBudget(Budget::work(0)));
    let map = spawn_tilemap(app.world_mut(), &generate(side, Canvas::town, 0)?);
    let tagged = median_frame(&mut app);
    tag_by_table(app.world_mut(), map);
    Ok(vec![
        format!("{side} × {side}"),
        format!("{tagged:.2}"),
        format!("{:.2}", median_frame(&mut app)),
    ])
}

fn tag_by_table(world: &mut World, map: Entity) {
    let mut tiles = world.query_filtered::<(Entity, Has<Terrain>), With<TilePos>>();
    for (tile, is_wall) in Vec::from_iter(tiles.iter(world)) {
        world.entity_mut(tile).remove::<Terrain>().insert(TileTextureIndex(is_wall.into()));
    }
    world.entity_mut(map).insert(TerrainTable::new([(1, Terrain::WALL)]));
}
