//! Ranges, several targets, chases, lists of stops, and turn-based moves.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

fn on_field(width: usize, height: usize) -> Game {
    let mut game = Game::new(&field(width, height));
    game.start = Vec2::splat(0.5);
    game
}

#[test]
fn a_range_is_measured_to_the_nearest_part_of_a_building() {
    for (range, radius, gap) in [(0.0, 0.3, 0.5), (0.0, 1.0, 1.0), (4.0, 0.3, 3.5)] {
        let mut game = on_field(20, 4);
        let keep = game.spawn((Footprint::new(4, 4), at(vec2(16.0, 2.0))));
        let agent = game.dispatch(
            Agent::default().with_radius(radius),
            Destination::entity(keep).within(range),
        );
        game.walk(agent);
        assert_eq!((game.endings(agent), 14.0 - game.position(agent).x), (vec![Ended::There], gap));
    }
}

#[test]
fn an_agent_that_needs_sight_walks_round_the_wall_that_it_is_in_range_behind() {
    let mut game = Game::of_ghosts("S#G/.#./...");
    let [blind, sighted] = [false, true].map(|needs_sight| {
        let order = Destination::point(game.goal).within(3.0);
        game.dispatch(default(), if needs_sight { order.in_sight() } else { order })
    });
    game.walk(sighted);
    assert_eq!([blind, sighted].map(|agent| game.position(agent)), [game.start, vec2(2.5, 2.5)]);
}

#[test]
fn the_nearest_by_route_is_chosen_in_one_search_and_another_if_it_goes() {
    let mut game = Game::new("S#......../.#......../.#......../.#......../..........");
    let [near, far] = [vec2(2.5, 0.5), vec2(3.5, 4.5)].map(|point| game.spawn(at(point)));
    let (arrivals, agent) =
        (game.record::<Arrived>(), game.dispatch(default(), Destination::any_of([near, far])));
    game.run_frames(10);
    assert_eq!(
        (game.get::<Journey>(agent).target(), game.queue().totals().submitted),
        (Some(far.into()), 1)
    );
    game.entity(far).despawn();
    game.walk(agent);
    assert_eq!(
        arrivals().iter().map(|arrived| arrived.target.entity()).collect::<Vec<_>>(),
        [Some(near)]
    );
}

#[test]
fn a_chase_catches_a_slower_target_with_few_searches() {
    for range in [0.0, 3.0] {
        let mut game = on_field(120, 30);
        let thief = game.spawn(at(vec2(40.5, 20.5)));
        let guard = game.dispatch(default(), Destination::entity(thief).within(range));
        let mut frames = 0;
        while game.endings(guard).is_empty() {
            game.entity(thief).get_mut::<Transform>().unwrap().translation.x += 2.0 / 60.0;
            // Giving the order again must not make it search again.
            game.entity(guard).insert(Destination::entity(thief).within(range));
            game.update();
            frames += 1;
        }
        assert_eq!(game.endings(guard), [Ended::There]);
        assert!(game.position(guard).distance(game.position(thief)) <= range.max(0.5) + 0.01);
        assert!(
            frames < 1500 && game.queue().totals().submitted < 40,
            "{frames} {:?}",
            game.queue().totals()
        );
    }
}

#[test]
fn a_chase_ends_when_its_target_is_despawned_at_any_moment() {
    for frames in [0, 1, 40] {
        let mut game = on_field(60, 3);
        game.set_budget(Budget::work(30));
        let thief = game.spawn(at(vec2(50.5, 1.5)));
        let guard = game.dispatch(default(), thief);
        game.run_frames(frames);
        game.entity(thief).despawn();
        game.run_frames(2);
        assert_eq!(
            (game.endings(guard), game.queue().depth()),
            (vec![Ended::Failed(PathError::NoTarget)], 0)
        );
    }
}

#[test]
fn a_list_is_walked_without_halting_and_can_be_added_to_on_the_way() {
    let mut game = on_field(40, 1);
    game.set_budget(Budget::work(20));
    let stop = |x: f32| Destination::point(vec2(x, 0.5));
    let (reports, agent) =
        (game.record::<ReachedStop>(), game.dispatch(default(), stop(8.3).then(stop(17.1))));
    game.run_until(agent, AgentState::Walking);
    while reports().is_empty() {
        game.update();
    }
    AddDestination(stop(30.0)).apply(game.entity(agent));
    let trail = game.walk(agent);
    assert!(
        trail
            .windows(2)
            .rev()
            .skip(1)
            .all(|pair| (pair[1].x - pair[0].x - 4.0 / 60.0).abs() < 1e-3)
    );
    assert_eq!(reports().iter().map(|report| report.stop).collect::<Vec<_>>(), [0, 1]);
    assert_eq!((game.endings(agent), game.position(agent).x), (vec![Ended::There], 30.0));
}

#[test]
fn a_patrol_goes_round_until_a_stop_is_cut_off() {
    let mut game = Game::new("S...G");
    let reports = game.record::<ReachedStop>();
    let agent =
        game.dispatch(default(), Destination::point(game.goal).then(game.start.into()).looped());
    game.run_frames(330);
    assert_eq!(reports().iter().map(|report| report.stop).collect::<Vec<_>>(), [0, 1, 0, 1, 0]);
    game.set(ivec2(4, 0), Terrain::WALL);
    game.walk(agent);
    assert_eq!(
        (game.endings(agent), game.position(agent)),
        (vec![Ended::Failed(PathError::GoalBlocked)], game.start)
    );
}

#[test]
fn a_patrol_of_one_spot_does_not_hang() {
    let mut game = on_field(2, 2);
    let reports = game.record::<ReachedStop>();
    game.dispatch(default(), Destination::point(game.start).looped());
    game.run_frames(10);
    assert!((1..=10).contains(&reports().len()));
}

#[test]
fn the_route_shown_from_a_range_is_the_one_walked_tile_by_tile_with_no_new_search() {
    for (cuts_corners, tiles, cost) in [(false, 7, 4.0), (true, 8, 2.0 + 2f64.sqrt())] {
        let mut game = Game::new("S../.#./..G");
        let (agent, start) = (game.agent_at(game.start), game.start);
        game.update();
        let route = game.world_mut().run_system_once(move |mut paths: Pathfinder| {
            let rules = Destination::point(start).tile_by_tile();
            let request = RouteRequest::new(
                start,
                if cuts_corners { rules.cutting_corners() } else { rules },
            );
            assert_eq!(paths.move_range(request.clone(), 3.5).unwrap().tiles().count(), tiles);
            paths.move_range(request, 4.0).unwrap().route_to(&paths, ivec2(2, 2)).unwrap()
        });
        let route = route.unwrap();
        assert!(
            (route.cost() - cost).abs() < 1e-3
                && route.waypoints().all(|point| point.fract() == Vec2::splat(0.5))
        );

        game.entity(agent).insert(Destination::along(route));
        assert!((f64::from(length(&game.walk(agent))) - cost).abs() < 0.05);
        assert_eq!((game.position(agent), game.queue().totals().submitted), (game.goal, 0));
    }
}

#[test]
fn bad_orders_fail_with_their_cause() {
    use PathError::*;
    let mut game = Game::new("S..G");
    let (good, plain) = (Destination::point(game.goal), Agent::default());
    for (agent, order, reason) in [
        (plain.clone(), good.clone().within(f32::NAN), InvalidRange),
        (plain.clone().with_reach(-1.0), good.clone(), InvalidRange),
        (
            plain.clone().with_profile(Profile::default().with_toll_factor(-1.0)),
            good.clone(),
            InvalidProfile,
        ),
        (plain.clone(), Destination::any_of([game.goal; 0]), NoTarget),
        (plain.clone(), Destination::any_of(std::iter::repeat(game.goal)), TooManyTargets),
        (plain.clone(), good.clone().then(Vec2::NAN.into()), InvalidPoint),
        (
            plain.clone(),
            [game.map; 9].into_iter().fold(good.clone(), Destination::with_zone),
            TooManyZones,
        ),
        (plain.with_radius(2.0), good, NoRoom),
    ] {
        let agent = game.dispatch(agent, order);
        game.run_frames(2);
        assert_eq!(game.endings(agent), [Ended::Failed(reason)]);
    }
}

#[test]
fn an_agent_that_loses_sight_on_the_way_does_not_arrive_blind() {
    let mut game = on_field(20, 5);
    let target = vec2(19.5, 0.5);
    let agent = game.dispatch(default(), Destination::point(target).within(6.0).in_sight());
    game.run_frames(30);
    game.set(ivec2(17, 0), Terrain::WALL);
    game.walk(agent);
    assert!(
        game.endings(agent) == [Ended::There]
            && game.grid().line_of_sight(game.position(agent), target)
    );
}

#[test]
fn a_range_order_that_wobbles_under_a_tiny_budget_ends() {
    let mut game = on_field(9, 3);
    game.set_budget(Budget::work(3));
    let agent = game.agent_at(game.start);
    let has_ended = (0..2000).any(|frame| {
        let target = vec2(7.5, 1.3 + 0.1 * (frame % 5) as f32);
        game.entity(agent).insert(Destination::point(target).within(1.0));
        game.update();
        !game.endings(agent).is_empty()
    });
    assert!(has_ended);
}

#[test]
fn an_agent_that_waits_near_one_target_sees_another_come_into_reach() {
    let mut game = Game::new("S...#..");
    let [near, far] = [5.5, 6.5].map(|x| game.spawn(at(vec2(x, 0.5))));
    let agent =
        game.dispatch(default(), Destination::any_of([near, far]).or_nearest().keep_trying());
    game.run_until(agent, AgentState::AwaitingOpening);
    game.entity(far).insert(at(vec2(0.5, 0.5)));
    game.walk(agent);
    assert_eq!(game.endings(agent), [Ended::There]);
}
