//! The `serde` feature, and the order that is left to save.

use bevy::prelude::*;
use bevy_throng::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_value, json, to_value};

use crate::game::*;

const WATER: TerrainKind = TerrainKind(3);

/// One of everything that can be saved.
#[derive(Serialize, Deserialize)]
struct Save {
    map: NavMap,
    agents: Vec<Agent>,
    order: Destination,
    zones: [Zone; 2],
    footprint: Footprint,
    link: Link,
    topologies: [Topology; 4],
    settings: (PathBudget, UseAvoidance, UseThreads, GroundPlane),
    #[cfg(feature = "tilemap")]
    tilemap: (NavMap, TerrainTable),
}

fn everything() -> Save {
    let mut grid = Grid::new(5, 2, Topology::HEX).unwrap();
    let terrains = [
        Terrain::WALL,
        Terrain::GAP.with_kind(WATER),
        Terrain::cost(2.5),
        Terrain::preference(4.0),
        Terrain::door(8.0),
    ];
    (0..).zip(terrains).for_each(|(x, terrain)| grid.set(ivec2(x, 1), terrain).unwrap());
    let bridge = throng::Footprint::new(ivec2(1, 1), uvec2(2, 1), Terrain::OPEN).replacing();
    grid.set_footprint(7, bridge).unwrap();
    grid.set_link(8, throng::Link::one_way(IVec2::ZERO, ivec2(4, 0)).with_kind(WATER)).unwrap();
    let boat = Profile::default()
        .seeing(WATER, Terrain::cost(0.5))
        .seeing_the_rest(Terrain::WALL)
        .going_round_walls();
    let sapper = Agent::default().with_profile(Profile::default().with_toll_factor(0.25));
    let [keep, zone] = [5, 6].map(|index| Entity::from_raw_u32(index).unwrap());
    let mut danger = Zone::forbidding([ivec2(40, 2)]);
    danger.set_extra_cost(ivec2(1, 1), 9.0).unwrap();
    let shoot = Destination::entity(keep).within(3.0).in_sight().with_zone(zone).keep_trying();
    let walk =
        Destination::any_of([Vec2::ONE, Vec2::X]).cutting_corners().or_nearest().with_priority(-2);
    Save {
        map: NavMap::from_grid(grid, Vec2::splat(16.0)).with_table_limit(1000),
        agents: vec![
            Agent::default().with_profile(boat).with_facing(Dir2::X).with_turn_rate(2.0),
            sapper,
        ],
        order: shoot.then(walk.with_method(Method::WALL_HUG)).looped().with_speed_limit(2.0),
        zones: [danger, Zone::allowing_only([IVec2::ONE])],
        footprint: Footprint::new(3, 2).replacing(),
        link: Link::two_way(Vec2::ZERO, Vec2::ONE).with_cost(4.0).played_by_game(),
        topologies: [Topology::EIGHT_WAY, Topology::FOUR_WAY, Topology::TEXTBOOK, Topology::HEX],
        settings: (default(), UseAvoidance(false), UseThreads(true), GroundPlane::XZ),
        #[cfg(feature = "tilemap")]
        tilemap: (
            NavMap::for_tilemap(Topology::FOUR_WAY).with_table_limit(0),
            TerrainTable::new([(2, Terrain::breakable(20.0))]),
        ),
    }
}

fn sample() -> Value {
    serde_json::from_str(include_str!("saved_v1.json")).unwrap()
}

/// The sample is never edited: a new format gets a new one beside it.
#[test]
fn a_save_in_the_first_format_opens_whole() {
    let (mut old, new): (Save, _) = (from_value(sample()).unwrap(), everything());
    assert_eq!(to_value(&old.zones).unwrap(), sample()["zones"]);
    old.zones.iter_mut().for_each(|zone| **zone = zone.moved_by(IVec2::ZERO));
    assert_eq!(to_value(&old).unwrap(), to_value(&new).unwrap());
    assert_eq!((&old.agents, &old.order, old.link), (&new.agents, &new.order, new.link));
    let [old_grid, new_grid] = [&old, &new].map(|save| save.map.grid().unwrap());
    assert!((0..10).map(|i| ivec2(i % 5, i / 5)).all(|it| old_grid.get(it) == new_grid.get(it)));
    assert!(
        old_grid.footprints().eq(new_grid.footprints()) && old_grid.links().eq(new_grid.links())
    );
    let extra = |tile| old.zones.each_ref().map(|zone| zone.extra_cost(tile));
    assert_eq!(
        [IVec2::ONE, IVec2::X, ivec2(40, 2)].map(extra),
        [[Some(9.0), Some(0.0)], [Some(0.0), None], [None; 2]]
    );
}

#[test]
fn a_spoilt_save_is_refused_and_the_error_says_why() {
    for (place, value, why) in [
        ("/map/GridV1/grid/V1/size", json!([4096, 4096]), "has 10 tiles"),
        ("/map/GridV1/grid/V1/runs/0/1/V1/surface/Open/cost", json!(-1), "a tile cost of -1"),
        ("/map/GridV1/grid/V1/links/0/1/V1/to", json!([9, 9]), "outside the map"),
        ("/map/GridV1/grid/V1/footprints/0/1/V1/size", json!([0, 1]), "a footprint of 0"),
        ("/agents/1/V1/profile/V1/walls/ScalesTolls", json!(999), "out of range"),
        ("/agents/0/V1/facing", json!([0, 0]), "zero"),
        ("/order/V1/stops", json!([]), "at least one stop"),
        ("/order/V1/stops/0/zones/0", json!(0), "not an entity"),
        ("/zones/0/V1/tiles/0/1", json!(300), "an extra cost of 300"),
        ("/order", json!({"V9": {}}), "unknown variant"),
    ] {
        let mut save = sample();
        *save.pointer_mut(place).expect(place) = value;
        let error = from_value::<Save>(save).err().expect(place).to_string();
        assert!(error.contains(why), "{error}");
    }
}

#[test]
fn a_saved_zone_keeps_the_marks_of_a_chunk_that_is_not_loaded() {
    let tile = ivec2(-61, 900_006);
    let loaded: Zone = from_value(to_value(Zone::forbidding([tile])).unwrap()).unwrap();
    assert_eq!([tile, tile + 1].map(|tile| loaded.extra_cost(tile)), [None, Some(0.0)]);
}

#[test]
fn the_remaining_order_is_the_one_given_while_the_plugin_is_stopped() {
    let mut game = Game::new("S........G");
    let agents = [game.send(), game.agent_at(vec2(5.5, 0.5))];
    game.run_frames(10);
    game.stop_plugin();
    let order = Destination::point(vec2(3.5, 0.5)).then(game.start.into());
    for agent in agents {
        game.entity(agent).insert(order.clone());
        assert_eq!(game.get::<Journey>(agent).remaining_order(), Some(order.clone()));
        game.update();
        assert_eq!(game.get::<Journey>(agent).remaining_order(), Some(order.clone()));
        game.entity(agent).remove::<Destination>();
        assert_eq!(game.get::<Journey>(agent).remaining_order(), None);
    }
}

#[test]
fn the_remaining_order_has_its_points_where_a_map_that_moved_has_taken_them() {
    let mut game = Game::new("S........G");
    let (map, shift) = (game.map, vec2(100.0, 50.0));
    let agent = game.dispatch(default(), Destination::point(game.goal).then(game.start.into()));
    game.entity(agent).insert(ChildOf(map));
    game.run_frames(10);
    game.entity(map).insert(at(shift));
    game.run_frames(2);
    let points = |game: &Game| {
        let order = game.get::<Journey>(agent).remaining_order().unwrap();
        Vec::from_iter(order.stops().map(|targets| targets[0]))
    };
    assert_eq!(points(&game), [game.goal, game.start].map(|it| Target::Point(it + shift)));

    game.stop_plugin();
    game.order(agent, shift + 0.5);
    assert_eq!(points(&game), [Target::Point(shift + 0.5)]);
}

/// Ground far from the origin, with a hole in it and a link into the hole, and a zone there.
fn streamed() -> (Grid, Zone) {
    let (mut grid, min) = (Grid::empty(Topology::EIGHT_WAY), ivec2(-900_002, 70_000));
    let terrain = |tile: IVec2| if tile == min { Terrain::cost(2.5) } else { Terrain::OPEN };
    grid.load(min, uvec2(3, 2), |tile| Some(terrain(tile).into())).unwrap();
    grid.set_link(8, throng::Link::two_way(min, min + 1)).unwrap();
    grid.unload(min + 1, UVec2::ONE, |_| true);
    (grid, Zone::forbidding([min]))
}

#[test]
fn a_save_in_the_second_format_opens_whole() {
    let sample: Value = serde_json::from_str(include_str!("saved_v2.json")).unwrap();
    let (old, new): ((Grid, Zone), _) =
        (from_value(sample["streamed"].clone()).unwrap(), streamed());
    assert_eq!(to_value(&old).unwrap(), to_value(&new).unwrap());
    let min = new.0.min_tile();
    assert_eq!([min, min + 1].map(|it| old.0.get(it)), [Some(Terrain::cost(2.5).into()), None]);
    assert!(old.0.links().eq(new.0.links()) && old.1.extra_cost(min).is_none());
    #[cfg(feature = "tilemap")]
    assert_eq!(
        to_value(from_value::<NavMap>(sample["tilemap"].clone()).unwrap()).unwrap(),
        sample["tilemap"]
    );
}

/// One of everything that a game on a board adds.
fn board() -> (Grid, Zone, Destination, HoldTile, Side) {
    let mut grid = Grid::new(3, 2, Topology::CHEBYSHEV.paying_on_entry()).unwrap();
    grid.set_side(throng::Side::new(IVec2::X, IVec2::ZERO, Terrain::door(2.0)).one_way()).unwrap();
    let mut zone = Zone::default();
    zone.end_moves_on(IVec2::X);
    zone.forbid_stopping_on(IVec2::X);
    zone.block(IVec2::Y);
    let order = Destination::point(Vec2::ONE).among(Units::passing_team(2).with_zones_of_control());
    let hold = HoldTile::default().on_team(2).by_turns();
    (grid, zone, order.then(Vec2::X.into()), hold, Side::one_way(Vec2::ZERO, Vec2::X))
}

#[test]
fn a_save_of_a_board_opens_whole() {
    let sample: Value = serde_json::from_str(include_str!("saved_v3.json")).unwrap();
    let (old, new): ((Grid, Zone, Destination, HoldTile, Side), _) =
        (from_value(sample).unwrap(), board());
    assert_eq!(to_value(&old).unwrap(), to_value(&new).unwrap());
    assert!(old.0.sides().eq(new.0.sides()) && old.0.topology() == new.0.topology());
    assert_eq!((&old.2, old.3, old.4), (&new.2, new.3, new.4));
    let request =
        throng::RouteRequest::between_tiles(ivec2(2, 0), IVec2::X).with_zone((*old.1).clone());
    assert_eq!(throng::Pathfinder::default().find(&old.0, request), Err(PathError::GoalBlocked));
}

/// One of everything that floors, squads and the orders that choose their own goals add.
fn colony() -> (Grid, Destination, Profile, Floor, ToFloor) {
    let mut grid = Grid::new(2, 1, Topology::EIGHT_WAY).unwrap();
    grid.set_floor_rows(0..1).unwrap();
    grid.load(grid.tile_on(1, IVec2::ZERO), UVec2::ONE, |_| Some(Terrain::open_door(2.0).into()))
        .unwrap();
    let mut game = Game::new("..");
    let soldier = game.agent_at(Vec2::splat(0.5));
    game.world_mut()
        .commands()
        .queue(GroupOrder::new([soldier], Vec2::ONE).facing(Dir2::X).on_floor(1));
    game.world_mut().flush();
    let errands = Destination::wander(3.0, 7).optional().then(Destination::flee([Vec2::X], 5.0));
    let order = game.get::<Destination>(soldier).clone().then(errands);
    (grid, order, Profile::default().with_own_sight(), Floor(1), ToFloor(-1))
}

#[test]
fn a_save_of_a_colony_opens_whole() {
    let sample: Value = serde_json::from_str(include_str!("saved_v4.json")).unwrap();
    let (old, new): ((Grid, Destination, Profile, Floor, ToFloor), _) =
        (from_value(sample).unwrap(), colony());
    assert_eq!((&old.1, &old.2, old.3, old.4), (&new.1, &new.2, new.3, new.4));
    assert_eq!(old.0.get(old.0.tile_on(1, IVec2::ZERO)), Some(Terrain::open_door(2.0).into()));
}
