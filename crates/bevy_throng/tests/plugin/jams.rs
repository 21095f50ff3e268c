//! Doors, shared goals, sieges, and agents that will not move.

use bevy::prelude::*;
use bevy_throng::*;
use rand::prelude::*;

use crate::game::*;

#[test]
fn opposing_crowds_clear_a_door_one_tile_wide() {
    for (seed, radius, seconds) in [
        (0, 0.3, 1.0 / 60.0),
        (1, 0.2, 1.0 / 60.0),
        (2, 0.4, 1.0 / 30.0),
        (3, 0.5, 1.0 / 60.0),
        (4, 0.3, 0.1),
    ] {
        let (mut game, mut rng) = (Game::new(&rooms(25, 13, &[6])), StdRng::seed_from_u64(seed));
        game.set_frame_time(seconds);
        let mut side = |x| block(ivec2(x, 1), ivec2(8, 11)).sample(&mut rng, 12);
        let trips =
            [(side(1), side(16)), (side(16), side(1))].map(|(from, to)| from.into_iter().zip(to));
        let agents = Vec::from_iter(trips.into_iter().flatten().map(|(from, to)| {
            game.send_from(
                from,
                Agent::default().with_radius(radius).with_speed(rng.random_range(3.0..5.0)),
                to,
            )
        }));
        game.run_crowd(&agents, 35.0);
        game.assert_all_arrived(&agents);
        assert!(
            game.queue().totals().submitted < 3 * 24,
            "seed {seed}: {:?}",
            game.queue().totals()
        );
    }
}

#[test]
fn opposing_streams_in_a_street_form_lanes() {
    let mut game = Game::new(&field(60, 5));
    let mut agents = Vec::new();
    for from in block(ivec2(1, 1), ivec2(12, 3)) {
        agents.push(game.send_from(from, default(), from + vec2(46.0, 0.0)));
        agents.push(game.send_from(from + vec2(46.0, 0.0), default(), from));
    }
    // Alone, each would take 11.5 seconds.
    assert!(game.run_crowd(&agents, 19.0) > 0.75);
    game.assert_all_arrived(&agents);
}

#[test]
fn two_agents_too_wide_to_pass_in_a_corridor_get_by_in_the_end() {
    let mut game = Game::new(&field(12, 1));
    let [west, east] = [vec2(0.5, 0.5), vec2(11.5, 0.5)];
    let wide = Agent::default().with_radius(0.5);
    let agents = [
        game.send_from(west, wide.clone(), east),
        game.send_from(east, wide.clone(), west),
        game.spawn((wide, at(vec2(3.5, 0.5)))),
    ];
    game.run_crowd(&agents, 25.0);
    game.assert_all_arrived(&agents[..2]);
}

#[test]
fn a_pushed_agent_goes_on_without_planning_again() {
    let mut game = Game::new("S......./......../..####../..####../......../.......G");
    let agent = game.send();
    game.run_frames(10);
    for frame in 0..40 {
        let nudged = game.position(agent) + vec2(0.0, if frame < 20 { 0.03 } else { -0.03 });
        if game.clearance(nudged) > 0.3 {
            game.entity(agent).insert(at(nudged));
        }
        game.update();
    }
    game.walk_to_goal(agent);
    assert_eq!(game.queue().totals().submitted, 1);
}

#[test]
fn agents_who_share_a_goal_settle_round_it_and_stop() {
    let dead_end =
        "........#######/..............G/........#######/........#######/........#######";
    for (drawing, goal, furthest) in [
        (&field(40, 20)[..], vec2(30.5, 10.5), 3.2),
        (&field(20, 5), vec2(19.5, 0.5), 5.5),
        (dead_end, vec2(14.5, 1.5), 11.0),
    ] {
        let mut game = Game::new(drawing);
        let agents = Vec::from_iter(
            block(IVec2::ZERO, ivec2(8, 5)).map(|from| game.send_from(from, default(), goal)),
        );
        game.run_crowd(&agents, 40.0);
        game.assert_come_to_rest(&agents);
        game.assert_all_arrived(&agents);
        let distances = Vec::from_iter(game.positions(&agents).iter().map(|it| it.distance(goal)));
        assert!(
            distances.iter().all(|&it| it < furthest) && distances.iter().any(|&it| it < 0.6),
            "{distances:?}"
        );
        assert!(game.closest(&agents) > 0.75, "{} on {drawing}", game.closest(&agents));
    }
}

#[test]
fn a_settled_crowd_that_is_ordered_to_the_same_point_again_stays_still() {
    let (mut game, goal) = (Game::new(&field(20, 12)), vec2(14.5, 6.5));
    let agents = Vec::from_iter(
        block(IVec2::ONE, ivec2(4, 4)).map(|from| game.send_from(from, default(), goal)),
    );
    game.run_crowd(&agents, 15.0);
    game.assert_come_to_rest(&agents);
    let places = game.positions(&agents);
    agents.iter().for_each(|&agent| game.order(agent, goal));
    game.run_crowd(&agents, 0.1);
    assert_eq!((game.positions(&agents), game.log().len()), (places, 32));
}

/// Thirty attackers from one side. Returns them, and each one's distance from the walls.
fn besiege(range: f32, size: u32) -> (Game, Vec<Entity>, impl Fn(Vec2) -> f32) {
    let mut game = Game::new(&field(36, 25));
    let centre = vec2(24.5, 12.5);
    let building = game.spawn((Footprint::new(size, size), at(centre)));
    let order = Destination::entity(building).within(range);
    let agents = Vec::from_iter(
        block(ivec2(1, 9), ivec2(5, 6)).map(|from| game.send_from(from, default(), order.clone())),
    );
    (game, agents, move |point: Vec2| {
        ((point - centre).abs() - size as f32 / 2.0).max(Vec2::ZERO).length()
    })
}

#[test]
fn thirty_attackers_surround_a_building_and_stay_in_range() {
    for (range, size) in [(1.0, 3), (1.5, 3), (0.5, 7), (4.0, 3)] {
        let (mut game, agents, distance) = besiege(range, size);
        for _ in 0..25 * 60 {
            game.update_checked(&agents);
            assert!(
                game.log()
                    .iter()
                    .all(|&(agent, _)| distance(game.position(agent)) <= range + 0.002)
            );
        }
        game.assert_all_arrived(&agents);
        game.assert_come_to_rest(&agents);
        assert!(game.closest(&agents) > 0.75, "range {range}: {}", game.closest(&agents));
        // A longer range leaves room for all on the near sides.
        assert!(
            range > 1.0 || game.positions(&agents).iter().any(|it| it.x > 25.5),
            "range {range}"
        );
    }
}

#[test]
fn attackers_who_find_no_room_say_so_and_step_in_when_there_is() {
    let (mut game, agents, _) = besiege(0.5, 1);
    let reports = game.record::<Stuck>();
    (0..30 * 60).for_each(|_| game.update_checked(&agents));
    let arrived = Vec::from_iter(game.log().iter().map(|&(agent, _)| agent));
    // The ring is 7.14 tiles round, and bodies give by 15% at most.
    assert!(
        (4..=14).contains(&arrived.len()) && game.closest(&arrived) > 0.75,
        "{}",
        arrived.len()
    );
    assert!(reports().iter().any(|report| report.obstruction == Obstruction::NoRoomAtGoal));
    arrived.iter().for_each(|&agent| game.entity(agent).despawn());
    game.run_frames(5 * 60);
    assert!(game.log().len() >= arrived.len() + 4);
}

#[test]
fn others_go_round_those_who_hold_their_ground() {
    for length in [1, 3, 17] {
        let mut game = Game::new(&field(21, 25));
        let homes = Vec::from_iter(block(ivec2(10, 12 - length / 2), ivec2(1, length)));
        let guard = (Agent::default().with_radius(0.4), HoldGround);
        let guards =
            Vec::from_iter(homes.iter().map(|&home| game.spawn((guard.clone(), at(home)))));
        let walker = game.send_from(vec2(1.5, 12.5), default(), vec2(19.5, 12.5));
        assert!(game.run_crowd(&[&guards[..], &[walker]].concat(), 12.0) > 0.97);
        game.assert_all_arrived(&[walker]);
        assert_eq!(game.positions(&guards), homes);
    }
}

#[test]
fn a_held_door_sends_an_agent_to_the_other() {
    let mut game = Game::new(&rooms(15, 21, &[2, 18]));
    let guard = game.spawn((Agent::default(), at(vec2(7.5, 2.5)), AgentPaused));
    let walker = game.send_from(vec2(1.5, 2.5), default(), vec2(13.5, 2.5));
    game.run_crowd(&[guard, walker], 15.0);
    assert_eq!((game.endings(walker), game.position(guard)), (vec![Ended::There], vec2(7.5, 2.5)));
}

#[test]
fn an_agent_that_gets_nowhere_tries_again_says_why_and_goes_on_when_it_can() {
    let mut game = Game::new(&rooms(15, 5, &[2]));
    let reports = game.record::<Stuck>();
    let guard = game.spawn((Agent::default(), at(vec2(7.5, 2.5)), HoldGround));
    let walker = game.send_from(vec2(1.5, 2.5), default(), vec2(13.5, 2.5));
    game.run_until(walker, AgentState::Stuck);
    assert!(game.queue().totals().submitted > 1);
    game.run_frames(600);
    let reported =
        Vec::from_iter(reports().iter().map(|report| (report.entity, report.obstruction)));
    assert_eq!(reported, [(walker, Obstruction::Agent(guard))]);

    game.entity(guard).remove::<HoldGround>();
    game.run_crowd(&[guard, walker], 6.0);
    game.assert_all_arrived(&[walker]);
}

#[test]
fn an_agent_arrives_beside_one_who_holds_its_goal() {
    let mut game = Game::new("...../S...G/.....");
    let agents = [game.spawn((Agent::default(), at(game.goal), HoldGround)), game.send()];
    game.run_crowd(&agents, 2.0);
    game.assert_all_arrived(&agents[1..]);
    assert!((0.97..1.1).contains(&game.closest(&agents)));
}

#[test]
fn a_crowd_takes_a_link_a_patrol_and_a_breach() {
    let mut game = Game::new(&rooms(21, 9, &[]));
    game.spawn(Link::one_way(vec2(8.5, 4.5), vec2(12.5, 4.5)));
    game.set(ivec2(10, 1), Terrain::breakable(3.0));
    let tour = |from: Vec2| Destination::point(vec2(18.5, 7.5)).then(Destination::point(from));
    let agents = Vec::from_iter(
        block(ivec2(1, 4), ivec2(4, 4)).map(|from| game.send_from(from, default(), tour(from))),
    );
    let (walls, links) = (game.record::<ReachedWall>(), game.record::<ReachedLink>());
    game.run_frames(12 * 60);
    assert!(links().len() == 16 && !walls().is_empty());
    game.set(ivec2(10, 1), Terrain::OPEN);
    game.run_crowd(&agents, 20.0);
    game.assert_all_arrived(&agents);
}

#[test]
fn those_who_wait_as_near_as_they_can_get_stand_still() {
    let mut game = Game::new(&rooms(21, 9, &[]));
    let order = Destination::point(vec2(15.5, 4.5)).or_nearest().keep_trying();
    let agents = Vec::from_iter(
        block(ivec2(1, 2), ivec2(4, 4)).map(|from| game.send_from(from, default(), order.clone())),
    );
    game.run_frames(8 * 60);
    game.assert_come_to_rest(&agents);
    assert!(agents.iter().all(|&agent| game.state(agent) == AgentState::AwaitingOpening));
    game.set(ivec2(10, 4), Terrain::OPEN);
    game.run_crowd(&agents, 20.0);
    game.assert_all_arrived(&agents);
}
