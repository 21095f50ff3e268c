//! Group orders.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

fn squad(game: &mut Game, agent: impl Fn(usize) -> Agent) -> Vec<Entity> {
    let places = block(ivec2(2, 2), ivec2(5, 4)).enumerate();
    let agents = places.map(|(number, place)| game.spawn((agent(number), at(place)))).collect();
    game.update();
    agents
}

fn give(game: &mut Game, order: GroupOrder) {
    game.world_mut().commands().queue(order);
    game.world_mut().flush();
}

#[test]
fn a_group_takes_one_search_through_a_gate_and_arrives_in_its_shape() {
    let mut game = Game::new(&rooms(31, 20, &[14, 15, 16]));
    let agents = squad(&mut game, |_| default());
    let before = game.positions(&agents);
    give(&mut game, GroupOrder::new(agents.clone(), vec2(25.5, 5.0)));
    game.update();
    assert_eq!((game.queue().totals().routed, game.queue().totals().shared), (20, 19));
    game.run_crowd(&agents, 20.0);
    game.assert_come_to_rest(&agents);
    game.assert_all_arrived(&agents);
    let moves = Vec::from_iter(
        game.positions(&agents).iter().zip(before).map(|(now, before)| now - before),
    );
    assert!(moves.iter().all(|moved| moved.distance(vec2(21.0, 1.0)) < 0.2), "{moves:?}");
}

#[test]
fn a_group_at_one_speed_keeps_its_shape_on_the_way() {
    for keeps_pace in [false, true] {
        let mut game = Game::new(&field(40, 12));
        let agents = squad(&mut game, |number| {
            Agent::default().with_speed(if number % 5 == 0 { 2.0 } else { 5.0 })
        });
        let (before, order) =
            (game.positions(&agents), GroupOrder::new(agents.clone(), vec2(34.5, 4.0)));
        give(&mut game, if keeps_pace { order.at_one_speed() } else { order });
        game.run_frames(180);
        let is_in_step =
            |(now, before): (&Vec2, &Vec2)| (now - before).abs_diff_eq(vec2(6.0, 0.0), 0.05);
        assert_eq!(game.positions(&agents).iter().zip(&before).all(is_in_step), keeps_pace);
    }
}

#[test]
fn a_mixed_group_sent_into_a_wall_gets_places_that_it_can_reach() {
    let mut game = Game::new(&rooms(31, 20, &[]));
    let mut agents = squad(&mut game, |_| default());
    agents.push(game.spawn((Agent::default().with_radius(0.9), at(vec2(4.0, 8.0)))));
    give(&mut game, GroupOrder::new(agents.clone(), vec2(15.2, 10.5)));
    game.run_crowd(&agents, 20.0);
    game.assert_come_to_rest(&agents);
    game.assert_all_arrived(&agents);
    assert!(game.closest(&agents) > 0.85);
    assert!(game.positions(&agents).iter().all(|it| it.distance(vec2(15.0, 10.5)) < 7.0));
}

#[test]
fn a_group_that_cannot_get_there_gets_as_near_as_it_can() {
    let mut game = Game::new(&rooms(31, 20, &[]));
    let agents = squad(&mut game, |_| default());
    give(&mut game, GroupOrder::new(agents.clone(), vec2(25.5, 10.0)));
    game.run_crowd(&agents, 20.0);
    assert!(
        agents.iter().all(|&it| game.endings(it) == [Ended::Near] && game.position(it).x > 12.0)
    );
}

#[test]
fn odd_members_and_bad_points_harm_nobody() {
    let mut game = Game::new(&field(20, 12));
    let (agent, rock, gone) =
        (game.agent_at(vec2(1.5, 1.5)), game.spawn(at(Vec2::ONE)), game.spawn(()));
    game.entity(gone).despawn();
    give(&mut game, GroupOrder::new([], Vec2::ONE));
    // The map is not ready yet.
    give(&mut game, GroupOrder::new([agent, rock, gone, agent], vec2(9.5, 9.5)).at_one_speed());
    game.walk(agent);
    give(&mut game, GroupOrder::new([agent], Vec2::NAN));
    game.walk(agent);
    assert_eq!(
        game.log(),
        [(agent, Ended::There), (agent, Ended::Failed(PathError::InvalidPoint))]
    );
    assert_eq!(game.position(agent), vec2(9.5, 9.5));
}
