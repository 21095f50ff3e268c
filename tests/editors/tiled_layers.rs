//! Tiled files of every shape, with the tilesets and the layers that real levels have.

use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ecs_tiled::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{Budget, PathError, PathfindingPlugin};

use crate::app_in;

const SHAPES: [&str; 6] = [
    r#"orientation="orthogonal""#,
    r#"orientation="isometric""#,
    r#"orientation="hexagonal" hexsidelength="6" staggeraxis="y" staggerindex="odd""#,
    r#"orientation="hexagonal" hexsidelength="6" staggeraxis="y" staggerindex="even""#,
    r#"orientation="hexagonal" hexsidelength="6" staggeraxis="x" staggerindex="odd""#,
    r#"orientation="hexagonal" hexsidelength="6" staggeraxis="x" staggerindex="even""#,
];

const SIZE: IVec2 = ivec2(10, 8);

/// The first tiles of the two tilesets.
const GRASS: u32 = 1;
const OTHER: u32 = 41;

/// A level that a wall cuts in two.
#[derive(Clone, Copy, Debug)]
struct Level {
    shape: &'static str,
    is_infinite: bool,
    /// The height and the offset of the second tileset's tiles.
    other: (u32, IVec2),
    /// The tile of the walls.
    wall: u32,
    /// The offset of a layer of art, if there is one.
    art: Option<IVec2>,
}

impl Level {
    const fn plain(shape: &'static str) -> Self {
        Self { shape, is_infinite: false, other: (12, IVec2::ZERO), wall: GRASS, art: None }
    }

    fn layer(self, name: &str, offset: IVec2, tile: impl Fn(IVec2) -> u32) -> String {
        // An infinite level lies across the corners of four chunks.
        let csv = |min: IVec2, size: IVec2| {
            let cells = (0..size.element_product()).map(|i| min + ivec2(i % size.x, i / size.x));
            let is_inside = |it: IVec2| it.cmpge(IVec2::ZERO).all() && it.cmplt(SIZE).all();
            let tiles = cells.map(|it| if is_inside(it) { tile(it) } else { 0 }.to_string());
            Vec::from_iter(tiles).join(",")
        };
        let chunk = |[x, y]: [i32; 2]| {
            let tiles = csv(ivec2(x, y) + 4, IVec2::splat(16));
            format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">{tiles}</chunk>"#)
        };
        let data = match self.is_infinite {
            true => [[-16, -16], [0, -16], [-16, 0], [0, 0]].map(chunk).concat(),
            false => csv(IVec2::ZERO, SIZE),
        };
        let (id, IVec2 { x, y }) = (name.len(), offset);
        format!(
            r#"<layer id="{id}" name="{name}" width="10" height="8" offsetx="{x}" offsety="{y}">
            <data encoding="csv">{data}</data></layer>"#
        )
    }

    fn file(self) -> String {
        let (shape, infinite, (height, IVec2 { x, y })) =
            (self.shape, u8::from(self.is_infinite), self.other);
        let layers = [
            Some(self.layer("Ground", IVec2::ZERO, |_| GRASS)),
            Some(self.layer("Walls", IVec2::ZERO, |it| if it.x == 5 { self.wall } else { 0 })),
            self.art.map(|offset| self.layer("Art", offset, |_| OTHER)),
        ];
        let (layers, image) = (
            String::from_iter(layers.into_iter().flatten()),
            r#"<image source="tiles.png" width="96" height="60"/>"#,
        );
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
            <map version="1.10" {shape} width="10" height="8" tilewidth="12" tileheight="12" infinite="{infinite}">
            <tileset firstgid="1" name="tiles" tilewidth="12" tileheight="12" tilecount="40" columns="8">{image}</tileset>
            <tileset firstgid="41" name="other" tilewidth="12" tileheight="{height}" tilecount="8" columns="8">
            <tileoffset x="{x}" y="{y}"/>{image}</tileset>
            {layers}</map>"#
        )
    }
}

/// An app whose assets are these levels, named by their numbers.
fn app_with(test: &str, levels: &[Level], plugin: PathfindingPlugin) -> App {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("tiles.png"), include_bytes!("../../assets/tiles.png")).unwrap();
    for (number, level) in levels.iter().enumerate() {
        std::fs::write(folder.join(format!("{number}.tmx")), level.file()).unwrap();
    }
    let mut app = app_in(folder.to_str().unwrap(), plugin.with_budget(Budget::UNLIMITED));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)));
    app
}

fn load(app: &mut App, number: usize, rest: impl Bundle) -> Entity {
    let level = TiledMap(app.world().load_asset(format!("{number}.tmx")));
    let map = app.world_mut().spawn((level, rest)).id();
    // Files are read on other threads.
    let is_loaded = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(1));
        app.update();
        app.world().get::<NavMap>(map).unwrap().grid().is_some()
    });
    assert!(is_loaded, "level {number} never loaded");
    map
}

/// The place and the centre of each tile of the ground, row by row, by the tilemap's own conversion.
fn ground(app: &mut App) -> Vec<(IVec2, Vec2)> {
    let world = app.world_mut();
    let mut tiles = world.query::<(&TilePos, &TilemapId)>();
    let on_ground = tiles.iter(world).filter_map(|(position, tilemap)| {
        let it = world.entity(tilemap.0);
        it.get::<Name>().filter(|name| name.contains("Ground"))?;
        let centre =
            position.center_in_world(it.get()?, it.get()?, it.get()?, it.get()?, it.get()?);
        Some((UVec2::from(position).as_ivec2(), centre))
    });
    let mut ground = Vec::from_iter(on_ground);
    ground.sort_by_key(|(position, _)| (position.y, position.x));
    let first = ground[0].0;
    ground.into_iter().map(|(position, centre)| (position - first, centre)).collect()
}

/// The map must have just the level's tiles, each in its place, and the wall must part them.
#[track_caller]
fn assert_is_the_level(app: &mut App, map: Entity, case: &str) {
    let ground = ground(app);
    let nav = app.world().get::<NavMap>(map).unwrap();
    let grid = nav.grid().unwrap();
    let (min, size) = (grid.min_tile(), grid.size().as_ivec2());
    let all = (0..size.element_product()).map(|i| min + ivec2(i % size.x, i / size.x));
    assert_eq!((all.filter(|&it| grid.is_loaded(it)).count(), ground.len()), (80, 80), "{case}");
    for &(place, centre) in &ground {
        let tile = nav.world_to_tile(centre).expect(case);
        assert!(nav.tile_to_world(tile).unwrap().abs_diff_eq(centre, 0.01), "{case}");
        assert_eq!(grid.is_open(tile), place.x != 5, "{case}: {place}");
    }

    let start = Transform::from_translation(ground[0].1.extend(0.0));
    let agents = [74, 9].map(|goal| {
        let agent = Agent::default().with_speed(20.0).without_avoidance();
        app.world_mut().spawn((agent, start, Destination::point(ground[goal].1))).id()
    });
    (0..8).for_each(|_| app.update());
    let states = agents.map(|it| *app.world().get::<AgentState>(it).unwrap());
    assert_eq!(states, [AgentState::Arrived, AgentState::Failed(PathError::Unreachable)], "{case}");
    agents.into_iter().chain([map]).for_each(|it| _ = app.world_mut().despawn(it));
}

#[test]
fn tall_and_offset_tilesets_and_layers_leave_a_level_of_any_shape_its_own_size() {
    let variants = SHAPES.map(Level::plain).map(|plain| {
        [
            Level { other: (24, IVec2::ZERO), ..plain },
            Level { other: (12, ivec2(0, -12)), ..plain },
            Level { other: (24, ivec2(-6, 36)), ..plain },
            Level { other: (48, IVec2::ZERO), wall: OTHER, ..plain },
            Level { other: (24, ivec2(0, 2)), wall: OTHER, ..plain },
            Level { other: (24, ivec2(0, 6)), art: Some(ivec2(6, -14)), ..plain },
        ]
    });
    let levels = variants.as_flattened();
    let mut app = app_with("tilesets", levels, default());
    for (number, level) in levels.iter().enumerate() {
        use TilemapAnchor::{BottomLeft, Center, None, TopRight};
        for anchor in [BottomLeft, Center, None, TopRight] {
            let map = load(&mut app, number, (anchor, NavMap::default()));
            assert_is_the_level(&mut app, map, &format!("{level:?}, {anchor:?}"));
        }
    }
}

#[test]
fn an_infinite_level_of_any_shape_has_no_ground_in_its_padding_if_the_game_says_so() {
    let levels =
        SHAPES.map(|it| Level { is_infinite: true, other: (24, IVec2::Y), ..Level::plain(it) });
    let mut app = app_with("infinite", &levels, default());
    for (number, level) in levels.iter().enumerate() {
        let map =
            load(&mut app, number, (TilemapAnchor::BottomLeft, NavMap::default().only_on_tiles()));
        assert_is_the_level(&mut app, map, &format!("{level:?}"));
    }
}

#[test]
fn no_fixed_tick_sees_a_level_without_its_walls_even_as_it_reloads() {
    #[derive(Resource, Default)]
    struct Seen(Vec<bool>);

    let plugin = PathfindingPlugin::default().in_schedule(FixedUpdate);
    let mut app = app_with("fixed", &[Level::plain(SHAPES[0])], plugin);
    let look = |map: Single<&NavMap>, mut seen: ResMut<Seen>| {
        seen.0.extend(map.grid().map(|grid| grid.is_open(ivec2(5, 3))));
    };
    app.init_resource::<Seen>().add_systems(FixedPostUpdate, look);
    let map = load(&mut app, 0, NavMap::default());
    app.world_mut().entity_mut(map).insert(RespawnTiledMap);
    (0..3).for_each(|_| app.update());
    assert_is_the_level(&mut app, map, "fixed");
    let Seen(seen) = app.world().resource();
    assert!(!seen.is_empty() && !seen.contains(&true));
}
