//! Bevy's own `TilemapChunk` as the source of a map.

use bevy::prelude::*;
use bevy::sprite_render::*;
use bevy_throng::prelude::*;
use bevy_throng::{Floor, OffMap};
use rand::prelude::*;

use crate::game::Game;

const PITCH: u32 = 16;

fn table() -> TerrainTable {
    TerrainTable::new([(1, Terrain::WALL), (2, Terrain::cost(3.0)), (3, Terrain::cost(-1.0))])
}

/// A game with no map, and with what a chunk asks of Bevy's renderer.
fn game() -> Game {
    let mut game = Game::without_map(default());
    game.app
        .init_resource::<TilemapChunkMeshCache>()
        .init_resource::<Assets<Mesh>>()
        .init_resource::<Assets<Image>>()
        .init_resource::<Assets<TilemapChunkMaterial>>();
    game
}

fn chunk(size: UVec2, mut texture: impl FnMut(UVec2) -> Option<u16>) -> impl Bundle {
    let positions = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
    let tiles = positions.map(|it| texture(it).map(TileData::from_tileset_index)).collect();
    let chunk =
        TilemapChunk { chunk_size: size, tile_display_size: UVec2::splat(PITCH), ..default() };
    (chunk, TilemapChunkTileData(tiles))
}

#[test]
fn an_agent_goes_round_a_wall_of_a_chunk_and_through_it_once_it_is_dug() {
    let mut game = game();
    let wall = chunk(uvec2(9, 6), |it| Some(u16::from(it.x == 4 && it.y < 5)));
    let at = Transform::from_xyz(100.0, -40.0, 0.0);
    let map = game.app.world_mut().spawn((wall, table(), NavMap::default(), at)).id();
    let chunk = game.app.world().get::<TilemapChunk>(map).unwrap().clone();
    let [from, to] = [0, 8].map(|x| (at * chunk.calculate_tile_transform(uvec2(x, 0))).translation);
    let walk = |game: &mut Game| {
        let parts =
            (Agent::default(), Transform::from_translation(from), Destination::point(to.xy()));
        let (agent, mut highest) = (game.app.world_mut().spawn(parts).id(), from.y);
        for _ in 0..600 {
            game.app.update();
            highest = highest.max(game.app.world().get::<Transform>(agent).unwrap().translation.y);
        }
        assert!(game.app.world().get::<Transform>(agent).unwrap().translation.distance(to) < 0.1);
        game.app.world_mut().despawn(agent);
        (highest - from.y) / PITCH as f32
    };
    assert!(walk(&mut game) > 4.5);
    let found = game.app.world().get::<NavMap>(map).unwrap().chunk_indices_of(ivec2(4, 0)).next();
    assert_eq!(found, Some((map, 4)));
    game.app.world_mut().get_mut::<TilemapChunkTileData>(map).unwrap()[4] = None;
    assert!(walk(&mut game) < 0.1);
}

/// What the chunks say of a point, by Bevy's own placing of their tiles.
fn expected(
    world: &World,
    chunks: &[Entity],
    (point, floor): (Vec2, i16),
    needs_tiles: bool,
) -> Option<Terrain> {
    let mut found = Vec::new();
    for chunk in chunks.iter().map(|&it| world.entity(it)) {
        if chunk.contains::<OffMap>() || chunk.get::<Floor>().unwrap().0 != floor {
            continue;
        }
        let (shape, at) = (chunk.get::<TilemapChunk>().unwrap(), chunk.get::<Transform>().unwrap());
        let first = (*at * shape.calculate_tile_transform(UVec2::ZERO)).translation.xy();
        let position = ((point - first) / PITCH as f32).round().as_ivec2().as_uvec2();
        if position.cmplt(shape.chunk_size).all() {
            let index = (position.y * shape.chunk_size.x + position.x) as usize;
            let texture =
                chunk.get::<TilemapChunkTileData>().unwrap()[index].map(|it| it.tileset_index);
            let is_tabled = chunk.contains::<TerrainTable>();
            found.extend(
                texture
                    .map(|it| if is_tabled { it % 3 } else { 0 })
                    .or((!needs_tiles).then_some(0)),
            );
        }
    }
    let hardest = found.into_iter().max_by_key(|&it| [0, 2, 1][usize::from(it)])?;
    Some([Terrain::OPEN, Terrain::WALL, Terrain::cost(3.0)][usize::from(hardest)])
}

#[test]
fn a_map_matches_its_chunks_as_they_come_change_and_go() {
    for seed in 0..8 {
        let (mut game, rng, needs_tiles) =
            (game(), &mut StdRng::seed_from_u64(seed), seed % 2 == 1);
        let map = NavMap::default().with_floor_rows(-16..32);
        let map =
            game.app.world_mut().spawn(if needs_tiles { map.only_on_tiles() } else { map }).id();
        let texture = |rng: &mut StdRng| Some(rng.random_range(0..5)).filter(|&it| it < 4);
        let any_chunk = |rng: &mut StdRng| {
            let size = UVec2::splat(*[8, 8, 4].choose(rng).unwrap());
            let mut own = StdRng::from_rng(rng);
            chunk(size, move |_| texture(&mut own))
        };
        let any_place = |rng: &mut StdRng| {
            let [x, y] = [(); 2].map(|()| (8 * PITCH as i32 * rng.random_range(-1..2)) as f32);
            (Transform::from_xyz(x, y, 0.0), Floor(rng.random_range(0..2)))
        };
        // One stays where it is, or the map would take its moves for its own.
        let world = game.app.world_mut();
        let first = (any_chunk(rng), Transform::default(), Floor(0), table(), ChildOf(map));
        let mut chunks = vec![world.spawn(first).id()];
        for deed in 0..120 {
            let (world, number) = (game.app.world_mut(), rng.random_range(0..chunks.len()));
            let mut chosen = world.entity_mut(chunks[number]);
            match rng.random_range(0..10) {
                0 | 1 => chunks.push(
                    world.spawn((any_chunk(rng), any_place(rng), table(), ChildOf(map))).id(),
                ),
                2 if number > 0 => _ = world.despawn(chunks.swap_remove(number)),
                3 if number > 0 => _ = chosen.insert(any_place(rng)),
                4 if number > 0 => _ = chosen.insert(any_chunk(rng)),
                5 if number > 0 && chosen.take::<OffMap>().is_none() => _ = chosen.insert(OffMap),
                6 if chosen.take::<TerrainTable>().is_none() => _ = chosen.insert(table()),
                _ => {
                    let mut tiles = chosen.get_mut::<TilemapChunkTileData>().unwrap();
                    *tiles.choose_mut(rng).unwrap() =
                        texture(rng).map(TileData::from_tileset_index);
                }
            }
            game.app.update();
            let (world, nav) = (game.app.world(), game.app.world().get::<NavMap>(map).unwrap());
            if nav.is_loading() {
                continue;
            }
            let (grid, tiles) =
                (nav.grid().unwrap(), (-14..14).flat_map(|y| (-14..14).map(move |x| ivec2(x, y))));
            for (tile, floor) in tiles.flat_map(|it| [(it, 0), (it, 1)]) {
                let point = (tile.as_vec2() + 0.5) * PITCH as f32;
                let on_floor = grid.tile_on(floor, tile);
                assert_eq!(
                    grid.is_loaded(on_floor).then(|| grid.get(on_floor).unwrap().into()),
                    expected(world, &chunks, (point, floor), needs_tiles),
                    "seed {seed}, deed {deed}, {tile} on floor {floor}"
                );
            }
        }
    }
}
