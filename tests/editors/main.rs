//! The examples' levels, loaded by the editors' crates with no window, against the files.

#[path = "../../examples/ldtk/terrain.rs"]
mod ldtk_terrain;
mod tiled_layers;
#[path = "../../examples/tiled/terrain.rs"]
mod tiled_terrain;

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::settings::WgpuSettings;
use bevy::render::sync_world::SyncWorldPlugin;
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_throng::prelude::*;

fn new_app() -> App {
    app_in("assets", default())
}

fn app_in(folder: &str, plugin: PathfindingPlugin) -> App {
    let render_creation = WgpuSettings { backends: None, ..default() }.into();
    let plugins = DefaultPlugins.set(RenderPlugin { render_creation, ..default() });
    let plugins = plugins.set(AssetPlugin { file_path: folder.into(), ..default() });
    let mut app = App::new();
    app.add_plugins(plugins.disable::<WinitPlugin>().disable::<bevy::log::LogPlugin>());
    // TilemapPlugin insists on a renderer, but only while it is being added.
    app.add_plugins(SyncWorldPlugin).insert_sub_app(RenderApp, SubApp::new());
    app.add_plugins((plugin, LdtkPlugin, ldtk_terrain::plugin)).add_plugins((
        TiledPlugin(TiledPluginConfig { tiled_types_export_file: None, ..default() }),
        tiled_terrain::plugin,
    ));
    app.remove_sub_app(RenderApp);
    app.finish();
    app
}

/// Waits for the cost of each tile, row by row from the top, to be as expected.
#[track_caller]
fn assert_becomes(app: &mut App, map: Entity, top_left: Vec2, expected: &[Option<f32>]) {
    let costs = |app: &App| {
        let view = app.world().get::<NavMap>(map)?.view_for(&Agent::default())?;
        let centres = (0..24 * 14)
            .map(|i| top_left + (ivec2(i % 24, -(i / 24)).as_vec2() + vec2(0.5, -0.5)) * 12.0);
        Some(Vec::from_iter(centres.map(|centre| view.terrain_at(centre).crossing_cost())))
    };
    // Files are read on other threads.
    for frame in 0..3000 {
        app.update();
        if frame > 8 && costs(app).as_deref() == Some(expected) {
            return;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(costs(app).as_deref(), Some(expected));
}

/// The numbers between each `from` and the next `to`.
fn lists(file: &str, from: &str, to: char) -> Vec<Vec<u32>> {
    let list = |rest: &str| {
        rest.split(to).next().unwrap().split(',').flat_map(|it| it.trim().parse()).collect()
    };
    file.split(from).skip(1).map(list).collect()
}

/// Changes the map behind the level's back, so that only a real reload puts it right.
fn spoil(app: &mut App) {
    let mut tiles = app.world_mut().query::<&mut Terrain>();
    tiles.iter_mut(app.world_mut()).for_each(|mut terrain| *terrain = Terrain::cost(9.0));
    app.update();
}

#[test]
fn a_tiled_level_is_right_before_and_after_a_reload() {
    let layers = lists(include_str!("../../assets/farm.tmx"), "csv\">", '<');
    let cost = |(&ground, &wall)| match ground {
        _ if wall != 0 => None,
        5 => Some(0.5),
        6 => Some(3.0),
        _ => Some(1.0),
    };
    let expected = Vec::from_iter(layers[0].iter().zip(&layers[1]).map(cost));
    let mut app = new_app();
    let level = TiledMap(app.world().load_asset("farm.tmx"));
    let map = app.world_mut().spawn((level, TilemapAnchor::Center, NavMap::default())).id();
    assert_becomes(&mut app, map, vec2(-144.0, 84.0), &expected);
    spoil(&mut app);
    app.world_mut().entity_mut(map).insert(RespawnTiledMap);
    assert_becomes(&mut app, map, vec2(-144.0, 84.0), &expected);
}

#[test]
fn neighbouring_ldtk_levels_are_one_map_before_and_after_a_reload() {
    let mut levels = lists(include_str!("../../assets/keep.ldtk"), "\"intGridCsv\":[", ']');
    levels.retain(|values| !values.is_empty());
    let rows = levels[0].chunks(12).zip(levels[1].chunks(12)).flat_map(|(west, east)| [west, east]);
    let expected =
        Vec::from_iter(rows.flatten().map(|&value| [Some(1.0), None, Some(3.0)][value as usize]));
    let mut app = new_app();
    let level_spawn_behavior =
        LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: true };
    app.insert_resource(LdtkSettings { level_spawn_behavior, ..default() })
        .insert_resource(LevelSelection::index(0));
    let world =
        LdtkWorldBundle { ldtk_handle: app.world().load_asset("keep.ldtk").into(), ..default() };
    let map = app.world_mut().spawn((world, NavMap::default())).id();
    assert_becomes(&mut app, map, Vec2::ZERO, &expected);
    spoil(&mut app);
    app.world_mut().entity_mut(map).insert(Respawn);
    assert_becomes(&mut app, map, Vec2::ZERO, &expected);
}

#[test]
fn no_fixed_tick_sees_an_ldtk_level_without_its_walls() {
    #[derive(Resource, Default)]
    struct Walls(Vec<usize>);

    let mut app = app_in("assets", PathfindingPlugin::default().in_schedule(FixedUpdate));
    let count = |map: Single<&NavMap>, mut walls: ResMut<Walls>| {
        let tiles = (0..12 * 14).map(|i| ivec2(i % 12, i / 12));
        walls.0.extend(map.grid().map(|grid| tiles.filter(|&it| !grid.is_open(it)).count()));
    };
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)))
        .insert_resource(LevelSelection::index(0))
        .init_resource::<Walls>()
        .add_systems(FixedPostUpdate, count);
    let world =
        LdtkWorldBundle { ldtk_handle: app.world().load_asset("keep.ldtk").into(), ..default() };
    app.world_mut().spawn((world, NavMap::default()));
    for _ in 0..3000 {
        if app.world().resource::<Walls>().0.len() < 20 {
            app.update();
            std::thread::sleep(Duration::from_millis(5));
        }
    }
    let levels = lists(include_str!("../../assets/keep.ldtk"), "\"intGridCsv\":[", ']');
    let first = levels.iter().find(|values| !values.is_empty()).unwrap();
    let expected = first.iter().filter(|&&value| value == 1).count();
    assert_eq!(app.world().resource::<Walls>().0.get(..20), Some(&[expected; 20][..]));
}
