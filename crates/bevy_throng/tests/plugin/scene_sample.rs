//! The game that the sample scenes hold. Release 0.1 ran this code to write them.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::*;

use crate::game::*;

#[derive(Component, Reflect)]
#[reflect(Component)]
#[type_path = "game"]
pub struct Tag(pub String);

pub fn empty() -> Game {
    let mut game = Game::without_map(default());
    game.register_type::<(Tag, Transform, TilePos, TilemapId, TileTextureIndex)>()
        .register_type::<(TilemapSize, TilemapGridSize, TilemapTileSize, TilemapType)>();
    game
}

/// One of everything that a scene can hold, with a climber on a ladder.
pub fn village() -> (Game, Vec<Entity>) {
    fn add(game: &mut Game, tag: &str, bundle: impl Bundle) -> Entity {
        game.spawn((Tag(tag.into()), bundle))
    }

    const WATER: TerrainKind = TerrainKind(3);
    let mut game = empty();
    let it = &mut game;
    it.insert_resource(UseThreads(false));
    it.set_budget(Budget::work(50_000).with_requests(9));
    let map = OnMap(add(it, "map", nav_map("....#..../..3.#..../....#....")));
    let hut = add(it, "hut", (Footprint::new(1, 2), at(vec2(8.5, 1.0)), map));
    let ford = (Footprint::new(2, 1).replacing(), Terrain::preference(2.5).with_kind(WATER));
    add(it, "ford", (ford, at(vec2(6.0, 2.5)), map));
    let ladder = Link::two_way(vec2(3.5, 0.5), vec2(5.5, 0.5)).with_cost(4.0).with_kind(WATER);
    add(it, "ladder", (ladder.played_by_game(), map));
    let zone = add(it, "zone", Zone::forbidding([ivec2(1, 1)]));

    let order = Destination::entity(hut).with_zone(zone);
    add(it, "climber", (Agent::default(), at(vec2(3.5, 0.5)), order, map));
    let boat = Profile::default().seeing(WATER, Terrain::cost(0.5));
    let cart = Agent::default().with_speed(2.0).with_profile(boat).with_facing(Dir2::X);
    let order = Destination::point(vec2(3.5, 2.5)).then(vec2(0.5, 2.5).into());
    add(it, "cart", (cart.with_layers(3), at(vec2(0.5, 2.5)), order, map));
    let markers = (AgentPaused, HoldGround, MovedByGame);
    add(it, "statue", (Agent::default().with_acceleration(8.0), at(vec2(0.5, 0.5)), markers, map));
    add(it, "lost", (Agent::default(), at(vec2(5.5, 2.5)), Destination::point(Vec2::NEG_ONE), map));

    let shape = (
        TilemapSize::new(3, 1),
        TilemapGridSize::new(16.0, 16.0),
        TilemapTileSize::new(16.0, 16.0),
        TilemapType::Square,
    );
    let table = TerrainTable::new([(1, Terrain::WALL), (2, Terrain::door(8.0))]);
    let tilemap =
        add(it, "tilemap", (shape, table.otherwise(Terrain::cost(2.0)), NavMap::default()));
    add(it, "backdrop", (shape, OffMap));
    let tile = |x| (TilePos::new(x, 0), TilemapId(tilemap), TileTextureIndex(x));
    add(it, "mud", tile(0));
    add(it, "wall", tile(1));
    add(it, "gap", (tile(2), Terrain::GAP));

    it.run_frames(10);
    add(it, "request", (RouteRequest::new(vec2(0.5, 2.5), hut), map));
    let tagged = game.world().iter_entities().filter(|it| it.contains::<Tag>());
    let entities = tagged.map(|it| it.id()).collect();
    (game, entities)
}
