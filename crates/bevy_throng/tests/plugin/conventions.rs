//! What a Bevy game expects of any plugin.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

#[derive(Resource)]
struct Playing;

#[test]
fn a_run_condition_pauses_everything_and_nothing_done_meanwhile_is_lost() {
    let mut game = Game::new("S.....G/.......");
    game.configure_sets(Update, AllPathfindingSystems.run_if(resource_exists::<Playing>));
    game.insert_resource(Playing);
    let old = game.spawn((Footprint::new(1, 1), at(vec2(3.5, 1.5))));
    game.update();

    game.world_mut().remove_resource::<Playing>();
    let agent = game.send();
    game.entity(old).despawn();
    game.spawn((Footprint::new(1, 1), at(vec2(3.5, 0.5))));
    game.run_frames(10);
    assert_eq!(game.position(agent), game.start);
    game.insert_resource(Playing);
    assert!(game.walk_to_goal(agent).iter().any(|it| it.y > 1.0));
}

#[test]
fn a_disabled_agent_stands_is_walked_through_and_goes_on_afterwards() {
    let mut game = Game::new("S........G");
    let hidden = game.send();
    game.run_frames(40);
    let place = game.position(hidden);
    game.entity(hidden).insert(Disabled);
    let other = game.send();
    assert!(game.walk_to_goal(other).iter().all(|it| it.y == 0.5));
    assert_eq!(game.position(hidden), place);
    game.entity(other).despawn();
    game.entity(hidden).remove::<Disabled>();
    game.walk_to_goal(hidden);
}

#[test]
fn an_inspector_can_read_and_write_an_agent_and_the_budget() {
    let mut game = Game::new("S.......G");
    let agent = game.send();
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let component =
        |name| registry.get_with_short_type_path(name).unwrap().data::<ReflectComponent>().unwrap();
    let mut entity = game.entity(agent);
    *component("Agent").reflect_mut(&mut entity).unwrap().path_mut::<f32>("speed").unwrap() = 8.0;
    assert_eq!(game.walk_to_goal(agent).len(), 61);

    let state = component("AgentState").reflect(game.world().entity(agent)).unwrap();
    assert_eq!(state.downcast_ref(), Some(&AgentState::Arrived));
    let mut holders = game.world().iter_entities();
    let budget = holders.find_map(|holder| component("PathBudget").reflect(holder)).unwrap();
    assert_eq!(budget.path::<Option<u64>>(".0.work"), Ok(&Some(100_000)));
}

#[test]
fn a_clone_of_an_agent_walks_by_itself() {
    let mut game = Game::of_ghosts("S..#...G/........");
    let agent = game.send();
    game.run_frames(20);
    let twin = game.entity(agent).clone_and_spawn();
    game.entity(agent).despawn();
    game.walk_to_goal(twin);
}
