//! Games that are saved as scenes.

use std::fmt::Debug;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::*;

use crate::game::*;
use crate::scene_file::{Format, Json, Postcard, Ron, SceneFile};
use crate::scene_sample::{Tag, empty, village};

fn tagged(game: &Game, tag: &str) -> Entity {
    let has_tag = |it: &EntityRef| it.get::<Tag>().is_some_and(|it| it.0 == tag);
    game.world().iter_entities().find(has_tag).expect(tag).id()
}

/// Opens a scene of the village, which must have every input of a new one, and go on as that would.
fn assert_opens_whole(scene: SceneFile<impl Format>) {
    fn assert_same<T: Component + PartialEq + Debug>(games: [&Game; 2], tag: &str) {
        let [a, b] = games.map(|game| game.world().get::<T>(tagged(game, tag)));
        assert_eq!(a, b, "{tag}");
    }

    let (mut game, (fresh, entities)) = (empty(), village());
    (0..9).for_each(|_| _ = game.spawn(()));
    let ids = scene.open(&mut game);
    // Its crate does not tell Bevy that this component holds an entity.
    for mut id in game.world_mut().query::<&mut TilemapId>().iter_mut(game.world_mut()) {
        id.0 = ids[&id.0];
    }
    for Tag(tag) in entities.iter().map(|&it| fresh.get::<Tag>(it)) {
        let same = [
            assert_same::<Agent>,
            assert_same::<Footprint>,
            assert_same::<Link>,
            assert_same::<Terrain>,
            assert_same::<TerrainTable>,
        ];
        same.iter().for_each(|same| same([&game, &fresh], tag));
    }
    let [a, b] = [&game, &fresh]
        .map(|it| (*it.world().resource::<PathBudget>(), *it.world().resource::<UseThreads>()));
    assert_eq!(a, b);

    let [map, tilemap, wall, cart, climber, statue, lost] =
        ["map", "tilemap", "wall", "cart", "climber", "statue", "lost"]
            .map(|tag| tagged(&game, tag));
    let statue = game.world().entity(statue);
    assert!(
        statue.contains::<AgentPaused>()
            && statue.contains::<HoldGround>()
            && statue.contains::<MovedByGame>()
    );
    assert_eq!(game.state(lost), AgentState::Failed(PathError::GoalOutside));
    assert_eq!(game.get::<Crossing>(climber).link, Some(tagged(&game, "ladder")));

    let found = game.record::<RouteFound>();
    game.walk(cart);
    game.assert_all_arrived(&[cart]);
    assert_eq!(found().len(), 1);
    assert_eq!(
        [map, tilemap].map(|it| game.walls_of(it)),
        ["....#...#/....#...#/....#....", ".##"]
    );
    // The tile knows that its wall came from the table.
    game.entity(wall).insert(TileTextureIndex(0));
    game.entity(climber).remove::<Crossing>();
    game.walk(climber);
    game.assert_all_arrived(&[climber]);
    assert_eq!(game.walls_of(tilemap), "..#");
}

/// The samples are never edited: a new format gets new ones beside them.
#[test]
fn a_scene_that_the_first_release_wrote_opens_whole() {
    assert_opens_whole(ron::from_str::<SceneFile<Ron>>(include_str!("scene_0_1.ron")).unwrap());
    assert_opens_whole(
        serde_json::from_str::<SceneFile<Json>>(include_str!("scene_0_1.json")).unwrap(),
    );
    let binary = postcard::from_bytes::<SceneFile<Postcard>>(include_bytes!("scene_0_1.postcard"));
    assert_opens_whole(binary.unwrap());
}

#[test]
fn a_scene_that_is_written_now_opens_whole() {
    let (game, entities) = village();
    assert_opens_whole(SceneFile::<Ron>::of(&game, &entities));
    assert_opens_whole(SceneFile::<Json>::of(&game, &entities));
    assert_opens_whole(SceneFile::<Postcard>::of(&game, &entities));
}

#[test]
fn a_scene_holds_the_versioned_formats() {
    let (game, entities) = village();
    let scene = serde_json::to_value(SceneFile::<Json>::of(&game, &entities)).unwrap();
    for (tag, path) in [
        ("cart", "agent::Agent"),
        ("hut", "map::footprint::Footprint"),
        ("hut", "map::terrain::Terrain"),
        ("ladder", "map::link::Link"),
        ("tilemap", "map::tilemap::table::TerrainTable"),
    ] {
        let components = &scene["entities"][tagged(&game, tag).to_bits().to_string()]["components"];
        assert!(components[format!("bevy_throng::{path}")]["saved"]["V1"].is_object(), "{path}");
    }
}

#[test]
fn types_that_the_samples_lack_keep_their_paths_too() {
    assert_eq!(Target::type_path(), "bevy_throng::order::stop::Target");
    #[cfg(feature = "debug")]
    assert_eq!(Overlays::type_path(), "bevy_throng::debug::overlays::Overlays");
}

/// Copies entities to another game through text, and returns their new ids.
fn copy_as_scene(from: &Game, entities: &[Entity], to: &mut Game) -> Vec<Entity> {
    let ids = SceneFile::<Ron>::of(from, entities).open(to);
    entities.iter().map(|old| ids[old]).collect()
}

#[test]
fn a_game_that_is_saved_as_a_scene_goes_on_from_where_it_was() {
    let mut game = Game::new("S...#..../....#..../.........");
    game.register_type::<Transform>();
    let hut = game.spawn((Footprint::new(1, 1), at(vec2(8.5, 0.5))));
    let order = Destination::point(vec2(0.5, 2.5)).then(Destination::entity(hut));
    let agent =
        game.dispatch(Agent::default().with_profile(Profile::default().going_round_walls()), order);
    game.run_frames(60);
    let rest = game.get::<Journey>(agent).remaining_order().unwrap();
    let map = game.map;
    game.entity(agent).insert(rest);

    let mut loaded = Game::without_map(default());
    (0..9).for_each(|_| _ = loaded.spawn(()));
    let new = copy_as_scene(&game, &[map, hut, agent], &mut loaded);
    loaded.map = new[0];
    assert_eq!(
        (loaded.position(new[2]), loaded.get::<Agent>(new[2])),
        (game.position(agent), game.get(agent))
    );
    let (trail, expected) = (loaded.walk(new[2]), game.walk(agent));
    loaded.assert_all_arrived(&new[2..]);
    assert!(trail.len().abs_diff(expected.len()) <= 1 && trail.last() == expected.last());

    loaded.entity(new[1]).despawn();
    loaded.update();
    assert!(loaded.grid().is_open(ivec2(8, 0)));
}

#[test]
fn an_agent_that_is_saved_on_a_ladder_goes_on_from_there() {
    let mut game = Game::new("S..###..G");
    game.register_type::<Transform>();
    let ladder = game.spawn(Link::two_way(vec2(2.5, 0.5), vec2(6.5, 0.5)).played_by_game());
    let agent = game.dispatch(default(), Destination::point(vec2(1.5, 0.5)).then(game.goal.into()));
    game.run_until(agent, AgentState::Crossing);
    game.entity(agent).insert(at(vec2(3.5, 0.5)));
    game.update();
    let rest = game.get::<Journey>(agent).remaining_order().unwrap();
    game.entity(agent).insert(rest);

    let mut loaded = Game::without_map(default());
    let new = copy_as_scene(&game, &[game.map, ladder, agent], &mut loaded);
    let (agent, climbs) = (new[2], loaded.record::<ReachedLink>());
    (loaded.map, loaded.goal) = (new[0], game.goal);
    loaded.run_frames(30);
    assert_eq!(
        (loaded.state(agent), loaded.position(agent)),
        (AgentState::Crossing, vec2(3.5, 0.5))
    );
    loaded.entity(agent).remove::<Crossing>();
    loaded.update();
    assert!(length(&loaded.walk_to_goal(agent)) <= 2.0 && climbs().is_empty());
}

#[test]
fn a_request_that_is_still_waiting_keeps_its_floor_and_its_pricing() {
    let request = RouteRequest::new(Vec2::ZERO, Destination::any_of([Vec2::X, Vec2::Y]));
    let request = request.from_floor(2).pricing_every_target();
    let (mut game, mut loaded) = (Game::without_map(default()), Game::without_map(default()));
    let asker = game.spawn(request.clone());
    let copy = copy_as_scene(&game, &[asker], &mut loaded)[0];
    assert_eq!(loaded.get::<RouteRequest>(copy), &request);

    let sample: SceneFile<Ron> = ron::from_str(include_str!("scene_0_2_request.ron")).unwrap();
    let ids = sample.open(&mut loaded);
    assert_eq!(loaded.get::<RouteRequest>(*ids.values().next().unwrap()), &request);
}

#[test]
fn a_game_that_is_saved_while_agents_queue_at_a_door_goes_on() {
    let mut game =
        Game::new("......#....../......#....../............./......#....../......#......");
    game.register_type::<Transform>();
    let agents = Vec::from_iter(block(IVec2::ZERO, ivec2(3, 5)).flat_map(|left| {
        let right = vec2(13.0 - left.x, left.y);
        [(left, right), (right, left)]
            .map(|(from, to)| game.spawn((Agent::default(), at(from), Destination::point(to))))
    }));
    let queuing =
        |game: &Game| agents.iter().filter(|&&it| game.state(it) == AgentState::Queuing).count();
    assert!(game.holds_within(5.0, |game| queuing(game) > 5));

    let mut loaded = Game::without_map(default());
    let new = copy_as_scene(&game, &[&[game.map], &agents[..]].concat(), &mut loaded);
    let stuck = loaded.record::<Stuck>();
    assert!(loaded.holds_within(30.0, |game| new[1..].iter().all(|&it| !game.has_order(it))));
    assert!(new[1..].iter().all(|&it| loaded.state(it) == AgentState::Arrived));
    assert!(stuck().is_empty());
}
