//! Tilemaps that lie over one another.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_throng::*;

use crate::chunks::*;
use crate::game::*;

/// An open ground floor, and a cellar that is added later, with stairs between.
fn house(stairs: impl Fn(Link) -> Link) -> (Game, Entity) {
    let mut game = Game::of_chunks();
    game.layer(IVec2::ZERO, |_| '.');
    game.update();
    game.spawn((stairs(Link::two_way(place(1), place(1))), ToFloor(-1)));
    game.update();
    let cellar = game.layer(IVec2::ZERO, |it| if it == ivec2(5, 5) { '#' } else { '.' });
    game.entity(cellar).insert(Floor(-1));
    game.finish_loading();
    (game, cellar)
}

fn place(along: i32) -> Vec2 {
    middle(IVec2::splat(along))
}

#[test]
fn tiles_footprints_and_sides_are_on_their_own_floors() {
    let (mut game, cellar) = house(|it| it);
    let barrel = game.spawn((Footprint::new(1, 1), at(place(3)), Floor(-1)));
    game.spawn((Side::between(place(7), middle(ivec2(8, 7))), Floor(-1)));
    let walls = |game: &mut Game| {
        game.update();
        [0, -1].map(|floor| {
            [3, 5].map(|it| game.nav().floor(floor).terrain_at(place(it)) == Some(Terrain::WALL))
        })
    };
    assert_eq!(walls(&mut game), [[false, false], [true, true]]);
    assert_eq!(
        [0, -1].map(|it| game.nav().floor(it).line_of_sight(place(7), middle(ivec2(9, 7)))),
        [true, false]
    );
    let tile = game.nav().tile_of(cellar, UVec2::splat(5).into()).unwrap();
    assert_eq!((game.nav().floor_of(tile), game.nav().tile_to_world(tile)), (-1, Some(place(5))));
    game.entity(barrel).remove::<Floor>();
    assert_eq!(walls(&mut game), [[true, false], [false, true]]);
    assert_eq!(game.nav().floor(3).world_to_tile(place(5)), None);
}

#[test]
fn a_chaser_goes_down_the_stairs_and_comes_up_again_whoever_plays_them() {
    for is_played in [false, true] {
        let (mut game, _) = house(|it| if is_played { it.played_by_game() } else { it });
        let rat = game.spawn((Agent::default(), at(place(8)), Floor(-1)));
        let cat = game.send_from(place(8), Agent::default(), Destination::entity(rat));
        let finish = |game: &mut Game| {
            game.update();
            assert!(game.holds_within(10.0, |game| {
                game.entity(cat).remove::<Crossing>();
                game.state(cat) == AgentState::Arrived
            }));
            *game.get::<Floor>(cat)
        };
        game.entity(rat).insert(HoldGround);
        assert_eq!((finish(&mut game), game.position(rat)), (Floor(-1), place(8)));
        assert!(game.position(cat).distance(place(8)) < 0.2 * place(8).distance(place(3)));

        let jobs = Destination::any_of([Target::Point(place(8)), Target::OnFloor(place(6), -1)]);
        let ask = move |mut paths: Pathfinder| {
            [0, -1].map(|it| {
                paths
                    .find(RouteRequest::new(place(8), jobs.clone()).from_floor(it))
                    .unwrap()
                    .chosen()
            })
        };
        assert_eq!(game.world_mut().run_system_once(ask).unwrap(), [0, 1]);
        game.entity(cat).insert(Destination::point(place(5)));
        assert_eq!((finish(&mut game), game.position(cat)), (Floor(0), place(5)));

        game.entity(cat).insert((Floor(-1), Destination::point(place(5)).on_floor(2)));
        game.run_until(cat, AgentState::Failed(PathError::GoalOutside));
    }
}

#[test]
fn an_agents_request_has_its_place_its_floor_and_its_shape() {
    let (mut game, cellar) = house(|it| it);
    let shape =
        Agent::default().with_radius(0.9).with_profile(Profile::default().going_round_walls());
    let ogre = game.spawn((shape.clone(), at(place(8)), Floor(-1)));
    let mut ask = |entity| {
        let ask = move |paths: Pathfinder| paths.request_for(entity, place(3));
        game.update();
        game.world_mut().run_system_once(ask).unwrap()
    };
    assert_eq!(
        ask(ogre),
        Ok(RouteRequest::new(place(8), place(3)).for_agent(&shape).from_floor(-1))
    );
    assert_eq!(ask(cellar), Err(PathError::NotAnAgent));
}
