//! A new plan takes in what has changed since the last, and never undoes headway.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

#[test]
fn a_chaser_that_went_round_a_guard_takes_the_door_once_he_has_left() {
    let leavings: [fn(&mut EntityWorldMut); 2] =
        [|guard| _ = guard.insert(at(vec2(0.5, 8.5))), |guard| _ = guard.remove::<Agent>()];
    for leave in leavings {
        let mut game = Game::new(&rooms(25, 9, &[1, 8]));
        let guard = game.spawn((Agent::default(), at(vec2(12.5, 1.5)), HoldGround));
        let prey = game.spawn(at(vec2(23.5, 1.5)));
        let chaser = game.send_from(vec2(6.5, 1.5), default(), prey);
        assert!(game.holds_within(20.0, |game| game.position(chaser).x > 20.0));

        leave(&mut game.entity(guard));
        game.entity(prey).insert(at(vec2(2.5, 1.5)));
        let trail = game.walk(chaser);
        game.assert_all_arrived(&[chaser]);
        assert!(trail.iter().all(|point| point.y < 6.0));
    }
}

#[test]
fn an_agent_that_goes_tile_by_tile_does_not_step_back_when_a_wall_is_built_far_ahead() {
    for past_centre in [0.1, 0.4, 0.6, 0.9] {
        let mut game = Game::new("..................../S..................G/....................");
        let agent = game.dispatch(default(), Destination::point(game.goal).tile_by_tile());
        assert!(game.holds_within(5.0, |game| game.position(agent).x > 3.46 + past_centre));
        game.set(ivec2(15, 1), Terrain::WALL);
        let trail = game.walk_to_goal(agent);
        assert!(trail.is_sorted_by_key(|point| point.x), "{past_centre} past a centre");
    }
}
