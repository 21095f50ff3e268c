//! Agents that name no map, while the default map changes.

use throng::glam::vec2;
use throng::*;

use crate::maps::*;
use crate::world::*;

#[test]
fn a_waiting_order_and_an_idle_guard_both_move_to_the_next_level() {
    let mut world = World::on(open_grid(20, 5));
    let (post, goal) = (vec2(10.5, 2.5), vec2(18.5, 2.5));
    world.sim.add(post, AgentSettings { holds_ground: true, ..Default::default() });
    let walker = world.sim.add(vec2(2.5, 2.5), AgentSettings::default());
    world.run(0.5, |_, _| {});
    world.maps.switched_off.push(0);
    world.sim.set_order(walker, Some(Order::point(goal)));
    world.run(0.5, |_, _| {});
    assert_eq!(world.sim.status(walker), Some(Status::AwaitingMap));

    world.maps.grids.push(open_grid(20, 5));
    world.run(8.0, |world, _| assert!(world.position(walker).distance(post) > 0.55));
    assert_eq!(world.position(walker), goal);
}

#[test]
fn a_walkers_new_order_waits_at_no_cost_while_there_is_no_default() {
    let (mut world, home) = (World::on(open_grid(40, 5)), vec2(2.5, 2.5));
    let walker = world.send(home, Order::point(vec2(38.5, 2.5)));
    world.run(0.5, |_, _| {});
    world.maps.is_loading = true;
    world.sim.set_order(walker, Some(Order::point(home)));
    assert_eq!(world.sim.plan(&mut world.maps, Budget::work(100_000), &Default::default), 0);
    world.maps.is_loading = false;
    world.run(3.0, |_, _| {});
    assert_eq!((world.position(walker), world.sim.status(walker)), (home, Some(Status::Arrived)));
}
