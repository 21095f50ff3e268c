//! Avoidance: who gives way to whom, and what a push may never do.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

const WEST: Vec2 = vec2(1.5, 3.5);
const EAST: Vec2 = vec2(13.5, 3.5);

/// Sends two agents exactly at each other. Returns how near they came, and how far each swerved.
fn head_on(mut game: Game, [a, b]: [Agent; 2]) -> (f32, [f32; 2]) {
    let agents = [game.send_from(WEST, a, EAST), game.send_from(EAST, b, WEST)];
    let (mut closest, mut swerves) = (f32::INFINITY, [0.0f32; 2]);
    for _ in 0..300 {
        game.update_checked(&agents);
        closest = closest.min(game.closest(&agents));
        swerves = [0, 1].map(|i| swerves[i].max((game.position(agents[i]).y - WEST.y).abs()));
    }
    game.assert_all_arrived(&agents);
    assert_eq!(game.positions(&agents), [EAST, WEST]);
    (closest, swerves)
}

#[test]
fn two_agents_that_meet_exactly_head_on_pass_at_any_frame_rate() {
    for seconds in [1.0 / 60.0, 1.0 / 30.0, 0.1, 0.25] {
        let mut game = Game::new(&field(15, 7));
        game.set_frame_time(seconds);
        let (closest, swerves) = head_on(game, default());
        assert!(
            closest > 0.85 && swerves.iter().all(|it| (0.1..0.9).contains(it)),
            "{closest} {swerves:?}"
        );
    }
}

#[test]
fn the_lighter_gives_way() {
    for heavy in 0..2 {
        let agents =
            [0, 1].map(|i| Agent::default().with_weight(if i == heavy { 20.0 } else { 1.0 }));
        let (_, swerves) = head_on(Game::new(&field(15, 7)), agents);
        assert!(4.0 * swerves[heavy] < swerves[1 - heavy], "{swerves:?}");
    }
}

#[test]
fn a_giant_and_a_dwarf_pass() {
    let agents = [Agent::default().with_radius(1.4), Agent::default().with_radius(0.1)];
    assert!(head_on(Game::new(&field(15, 7)), agents).0 > 0.85);
}

#[test]
fn avoidance_can_be_off_for_one_for_all_or_between_layers() {
    let plain = || Game::new(&field(15, 7));
    for (game, other) in [
        (plain(), Agent::default().without_avoidance()),
        (plain(), Agent::default().with_layers(0b10)),
        (Game::of_ghosts(&field(15, 7)), default()),
    ] {
        let (closest, swerves) = head_on(game, [default(), other]);
        assert!(closest < 0.1 && swerves == [0.0; 2]);
    }
    assert!(
        head_on(plain(), [Agent::default().with_layers(0b11), Agent::default().with_layers(0b10)])
            .0
            > 0.85
    );
}

#[test]
fn an_agent_with_avoidance_off_disturbs_nobody() {
    let mut game = Game::new("S.....G");
    let idle = [game.agent_at(vec2(2.5, 0.5)), game.agent_at(vec2(6.5, 0.5))];
    let ghost = game.dispatch(Agent::default().without_avoidance(), game.goal);
    assert_eq!(game.walk_to_goal(ghost).len(), 91);
    game.run_frames(10);
    assert_eq!(game.positions(&idle), [vec2(2.5, 0.5), vec2(6.5, 0.5)]);
}

#[test]
fn agents_that_do_not_avoid_each_other_reach_the_very_point_every_time() {
    let mut game = Game::of_ghosts("S.....G");
    let agents = [game.send(), game.send()];
    game.run_frames(100);
    game.entity(agents[0]).insert(Destination::point(vec2(2.5, 0.5)));
    game.walk(agents[0]);
    assert_eq!(game.positions(&agents), [vec2(2.5, 0.5), game.goal]);
}

#[test]
fn agents_spawned_on_one_point_part_gently() {
    for (count, point) in [(2, vec2(6.5, 6.5)), (40, vec2(6.5, 6.5)), (12, vec2(0.5, 0.5))] {
        let mut game = Game::new(&field(13, 13));
        let agents = Vec::from_iter((0..count).map(|_| game.agent_at(point)));
        for _ in 0..240 {
            game.update_checked(&agents);
            assert!(agents.iter().all(|&it| game.get::<AgentVelocity>(it).length() < 2.01));
        }
        game.assert_come_to_rest(&agents);
        assert!(game.closest(&agents) > 0.85, "{count}: {}", game.closest(&agents));
        assert!(
            game.positions(&agents).iter().all(|it| it.distance(point) < 3.5)
                && game.log().is_empty()
        );
    }
}

#[test]
fn an_overcrowded_room_comes_to_rest() {
    let mut game = Game::new("../..");
    let agents = Vec::from_iter((0..30).map(|_| game.agent_at(Vec2::ONE)));
    game.run_frames(300);
    game.assert_come_to_rest(&agents);
}

#[test]
fn idle_agents_make_way_and_go_back_with_no_second_arrival() {
    let mut game = Game::new(&field(15, 3));
    let homes = Vec::from_iter(block(ivec2(6, 0), ivec2(2, 3)));
    let idle = Vec::from_iter(
        homes.iter().map(|&home| game.send_from(home, Agent::default().with_radius(0.4), home)),
    );
    game.run_frames(60);
    let walker = game.send_from(vec2(0.5, 1.5), default(), vec2(14.5, 1.5));
    let (all, mut furthest) = ([&idle[..], &[walker]].concat(), 0.0f32);
    for _ in 0..300 {
        game.update_checked(&all);
        assert!(game.closest(&all) > 0.8);
        furthest = game
            .positions(&idle)
            .iter()
            .zip(&homes)
            .map(|(a, b)| a.distance(*b))
            .fold(furthest, f32::max);
    }
    game.assert_come_to_rest(&all);
    game.assert_all_arrived(&all);
    assert!(
        furthest > 0.1
            && game.positions(&idle).iter().zip(&homes).all(|(a, b)| a.distance(*b) < 0.02)
    );
}

#[test]
fn an_idle_agent_that_the_game_moves_stays_there() {
    let mut game = Game::new(&field(9, 3));
    let agent = game.agent_at(vec2(1.5, 1.5));
    game.run_frames(5);
    game.entity(agent).insert(at(vec2(2.0, 1.5)));
    game.run_frames(60);
    assert_eq!(game.position(agent), vec2(2.0, 1.5));
}

#[test]
fn a_push_never_takes_an_agent_into_a_forbidden_zone() {
    let mut game = Game::new(&field(15, 7));
    let zone = game.spawn(Zone::allowing_only((0..15).map(|x| ivec2(x, 3))));
    let kept = game.send_from(WEST, default(), Destination::point(EAST).with_zone(zone));
    let giant = game.send_from(EAST, Agent::default().with_radius(0.9).with_weight(9.0), WEST);
    for _ in 0..600 {
        game.update_checked(&[kept, giant]);
        assert!((3.0..4.0).contains(&game.position(kept).y));
    }
    game.assert_all_arrived(&[kept, giant]);
}

#[test]
fn agents_on_different_maps_ignore_each_other() {
    let mut game = Game::new(&field(15, 7));
    let (maps, places) = ([game.map, game.spawn(nav_map(&field(15, 7)))], [WEST; 2]);
    let agents = maps.map(|map| game.spawn((Agent::default(), at(WEST), OnMap(map))));
    game.run_frames(30);
    assert_eq!(game.positions(&agents), places);
}

#[test]
fn a_chaser_catches_its_quarry_by_touching_it() {
    let mut game = Game::new(&field(15, 7));
    let quarry = game.spawn((Agent::default().with_radius(0.9), at(EAST), HoldGround));
    let chaser = game.send_from(WEST, default(), quarry);
    game.run_crowd(&[chaser, quarry], 4.0);
    game.assert_all_arrived(&[chaser]);
    assert!((1.0..1.15).contains(&game.closest(&[chaser, quarry])));
}

#[test]
fn a_bad_agent_is_refused_and_disturbs_nobody() {
    let plain = Agent::default;
    for bad in [
        plain().with_weight(0.0),
        plain().with_weight(f32::NAN),
        plain().with_acceleration(-1.0),
        plain().with_turn_rate(0.0),
    ] {
        let mut game = Game::new("S.....G");
        let (refused, sound) = (game.send_from(vec2(3.5, 0.5), bad, game.goal), game.send());
        game.spawn((plain(), at(Vec2::NAN)));
        assert_eq!(game.walk_to_goal(sound).len(), 91);
        assert_eq!(game.endings(refused), [Ended::Failed(PathError::InvalidHandling)]);
    }
}
