//! What `Pathfinder` knows of the world, and that asking it changes nothing.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

fn ask<T: Send + 'static>(
    game: &mut Game,
    question: impl Fn(&mut Pathfinder) -> T + Send + Sync + 'static,
) -> T {
    let mut answer = Vec::new();
    let system = move |InMut(answer): InMut<Vec<T>>, mut paths: Pathfinder| {
        answer.push(question(&mut paths))
    };
    game.world_mut().run_system_once_with(system, &mut answer).unwrap();
    answer.remove(0)
}

#[derive(Component)]
struct Prey;

#[derive(Resource, Default)]
struct Costs(Vec<Result<f64, PathError>>);

/// Notes the cost from tile (0, 0) to the prey, in a system that may also write transforms.
fn estimate(
    mut paths: Pathfinder,
    prey: Single<(Entity, &mut Transform), With<Prey>>,
    mut costs: ResMut<Costs>,
) {
    let route = paths.find(RouteRequest::new(Vec2::splat(0.5), prey.0));
    costs.0.push(route.map(|route| route.cost()));
}

fn costs(game: &Game) -> &[Result<f64, PathError>] {
    &game.world().resource::<Costs>().0
}

#[test]
fn an_entity_is_found_where_it_is_or_not_at_all_with_or_without_global_transforms() {
    for propagates in [false, true] {
        let mut app = App::new();
        if propagates {
            app.add_plugins(TransformPlugin);
        }
        let mut game = Game::from_app(app, default()).with_map(&field(20, 1));
        game.init_resource::<Costs>().add_systems(Update, estimate.before(AllPathfindingSystems));
        game.run_frames(3);
        let cart = game.spawn(at(vec2(4.0, 0.0)));
        let prey = game.spawn((Prey, at(vec2(5.5, 0.5)), ChildOf(cart)));
        game.run_frames(2);
        assert!(matches!(costs(&game), [Err(PathError::NoTarget) | Ok(9.0), Ok(9.0)]));

        game.entity(cart).insert(at(vec2(10.0, 0.0)));
        game.run_frames(2);
        assert_eq!(costs(&game).last(), Some(&Ok(15.0)));
        game.entity(prey).remove::<ChildOf>();
        game.stop_plugin();
        game.run_frames(2);
        assert_eq!(costs(&game).last(), Some(&Ok(5.0)));
        game.entity(prey).despawn();
        let error = ask(&mut game, move |paths| {
            paths.find(RouteRequest::new(Vec2::splat(0.5), prey)).err()
        });
        assert_eq!(error, Some(PathError::NoTarget));
    }
}

#[test]
fn an_entity_that_was_spawned_earlier_in_the_frame_is_not_taken_to_be_at_the_origin() {
    let mut game = Game::new(&field(20, 1));
    game.update();
    let spawn = |mut commands: Commands| _ = commands.spawn((Prey, at(vec2(9.5, 0.5))));
    let systems = (spawn.run_if(run_once), estimate).chain().before(AllPathfindingSystems);
    game.init_resource::<Costs>().add_systems(Update, systems);
    game.run_frames(2);
    assert_eq!(costs(&game), [Err(PathError::NoTarget), Ok(9.0)]);
}

#[test]
fn an_agent_is_found_where_the_tick_has_just_left_it() {
    let mut game = Game::new(&field(40, 1));
    game.init_resource::<Costs>().add_systems(Update, estimate.after(PathfindingSystems::Move));
    let order = Destination::point(vec2(39.5, 0.5));
    let prey = game.spawn((Prey, Agent::default().with_speed(60.0), at(vec2(3.5, 0.5)), order));
    for _ in 0..20 {
        game.update();
        let cost = costs(&game).last().unwrap().unwrap();
        assert_eq!(cost, f64::from(game.position(prey).x.floor()));
    }
}

#[test]
fn at_a_fixed_step_the_cost_to_a_moving_entity_does_not_depend_on_the_frame_rate() {
    let drive =
        |mut prey: Single<&mut Transform, (With<Prey>, Without<Agent>)>| prey.translation.x += 0.5;
    for is_agent in [false, true] {
        let [slow, fast] = [0.1, 0.004].map(|frame_time| {
            let mut app = App::new();
            app.add_plugins(TransformPlugin).init_resource::<Costs>();
            let plugin = PathfindingPlugin::default().in_schedule(FixedUpdate);
            let mut game = Game::from_app(app, plugin).with_map(&field(60, 1));
            game.add_systems(
                FixedUpdate,
                (estimate.before(AllPathfindingSystems), drive.after(AllPathfindingSystems)),
            );
            let prey = game.spawn((Prey, at(vec2(3.5, 0.5))));
            if is_agent {
                game.entity(prey).insert(Agent::default().with_speed(30.0));
                game.order(prey, vec2(59.5, 0.5));
            }
            game.set_frame_time(frame_time);
            assert!(game.holds_within(5.0, |game| costs(game).len() >= 60));
            costs(&game)[..60].to_vec()
        });
        assert!(slow == fast && slow[59].unwrap() > 20.0, "{slow:?} against {fast:?}");
    }
}

#[test]
fn with_no_map_or_two_or_one_that_is_not_ready_it_does_not_say_what_a_building_would_cut() {
    let would_cut = |game: &mut Game| {
        ask(game, |paths| {
            paths.would_cut(
                Footprint::new(1, 1),
                vec2(1.5, 0.5),
                [Vec2::splat(0.5)],
                vec2(2.5, 0.5),
            )
        })
    };
    let mut game = Game::without_map(default());
    assert_eq!(would_cut(&mut game), Err(PathError::NoMap));
    let mut game = game.with_map("...");
    assert_eq!(would_cut(&mut game), Err(PathError::NoMap));
    game.update();
    assert_eq!(would_cut(&mut game), Ok(true));
    let nowhere =
        ask(&mut game, |paths| paths.would_cut(Footprint::new(1, 1), Vec2::NAN, [], Vec2::ONE));
    assert_eq!(nowhere, Err(PathError::InvalidPoint));
    assert_eq!(would_cut(&mut game.with_map("...")), Err(PathError::AmbiguousMap));
}

#[test]
fn questions_on_one_of_two_lockstep_peers_do_not_part_them() {
    let [quiet, curious] = [false, true].map(|asks| {
        let mut game = Game::new(&rooms(61, 40, &[5, 6, 7, 30, 31, 32]));
        let map = game.map;
        game.entity(map).get_mut::<NavMap>().unwrap().prepare([]);
        game.set_budget(Budget::work(100));
        let (mut agents, mut trails) = (Vec::new(), Vec::new());
        for frame in 0..500 {
            if frame % 4 == 0 && agents.len() < 60 {
                let number = agents.len() as u32;
                let from = uvec2(2 + number * 7 % 25, 2 + number * 11 % 35).as_vec2() + 0.5;
                let agent = Agent::default().with_radius(if number > 30 { 0.9 } else { 0.3 });
                agents.push(game.send_from(from, agent, vec2(61.0, 40.0) - from));
            }
            if asks && frame % 10 == 1 {
                let profile = Profile::default().with_toll_factor((1 + frame / 10 % 3) as f32);
                let agent = Agent::default().with_radius(0.9).with_profile(profile);
                ask(&mut game, move |paths| {
                    let (from, to) = (vec2(5.0, 20.0), vec2(55.0, 20.0));
                    let request = RouteRequest::new(from, to).for_agent(&agent);
                    assert!(
                        paths.find(request.clone()).is_ok()
                            && paths.move_range(request, 5.0).is_ok()
                    );
                    paths.view_for(&agent).unwrap().would_cut(
                        Footprint::new(1, 1),
                        to / 2.0,
                        [from],
                        to,
                    );
                });
            }
            game.update();
            trails.push((game.positions(&agents), game.queue().totals()));
        }
        trails
    });
    assert_eq!(quiet.iter().zip(&curious).position(|(a, b)| a != b), None);
}
