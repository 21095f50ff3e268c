//! An agent that has no order, and is built on.

use throng::glam::{IVec2, ivec2, uvec2, vec2};
use throng::*;

use crate::game::*;
use crate::maps::open_grid;
use crate::world::World;

const MIDDLE: IVec2 = ivec2(14, 14);
const RING: i32 = 8;

fn ring_of(tile: IVec2) -> i32 {
    (tile - MIDDLE).abs().max_element()
}

fn square(side: i32) -> impl Iterator<Item = IVec2> {
    (0..side * side).map(move |i| ivec2(i % side, i / side))
}

/// An agent that has had time to fall asleep near a ring of wall, and then a building of 3 by 3.
fn build_on(
    topology: Topology,
    settings: AgentSettings,
    [corner, start]: [IVec2; 2],
) -> (Game, AgentId) {
    let mut grid = Grid::new(29, 29, topology).unwrap();
    grid.set_table_limit(0);
    square(29)
        .filter(|&it| ring_of(it) == RING)
        .for_each(|it| grid.set(it, Terrain::WALL).unwrap());
    let mut game = Game::on(grid);
    let agent = game.sim.add(topology.centre(start), settings);
    (0..30).for_each(|_| _ = game.tick(Budget::work(1000)));
    game.grid().set_footprint(0, Footprint::new(corner, uvec2(3, 3), Terrain::WALL)).unwrap();
    (0..150).for_each(|_| _ = game.tick(Budget::work(1000)));
    (game, agent)
}

#[test]
fn it_steps_out_on_its_own_side_of_a_ring() {
    for topology in [Topology::EIGHT_WAY, Topology::FOUR_WAY, Topology::HEX] {
        for radius in [0.3, 0.5, 0.9, 1.2] {
            // Outside the ring, inside it, in its corner, and across it.
            for corner in [ivec2(3, 13), ivec2(7, 13), ivec2(7, 7), ivec2(5, 13)] {
                for start in square(3).map(|it| corner + it).filter(|&it| ring_of(it) != RING) {
                    let settings = AgentSettings { radius, ..AgentSettings::default() };
                    let (mut game, agent) = build_on(topology, settings, [corner, start]);
                    let end = game.sim.position(agent).unwrap();
                    let case = format!("{topology:?}, {radius}, {corner}: {start} to {end}");
                    let is_inside = ring_of(topology.tile_at(end)) < RING;
                    assert_eq!(is_inside, ring_of(start) < RING, "{case}");
                    assert!(game.grid().can_walk_straight(end, end, radius - 0.01), "{case}");
                    assert_eq!(game.sim.status(agent), Some(Status::Idle), "{case}");
                    assert_eq!(game.sim.last_move(agent), None, "{case}");
                }
            }
        }
    }
}

#[test]
fn one_that_holds_its_ground_stays_inside_until_it_is_let_go() {
    for topology in [Topology::EIGHT_WAY, Topology::HEX] {
        let settings = AgentSettings { holds_ground: true, ..AgentSettings::default() };
        let (mut game, agent) = build_on(topology, settings, [MIDDLE - 1, MIDDLE]);
        assert_eq!(game.sim.position(agent), Some(topology.centre(MIDDLE)));

        game.sim.set_settings(agent, AgentSettings::default());
        (0..90).for_each(|_| _ = game.tick(Budget::work(1000)));
        let tile = topology.tile_at(game.sim.position(agent).unwrap());
        assert!(game.grid().is_open(tile));
    }
}

#[test]
fn it_does_not_walk_on_through_a_wall_that_is_built_across_its_way_out() {
    for is_building_gone in [true, false] {
        let mut world = World::on(open_grid(30, 30));
        let agent =
            world.sim.add(vec2(15.5, 15.5), AgentSettings { speed: 1.0, ..Default::default() });
        let building = Footprint::new(ivec2(12, 5), uvec2(10, 20), Terrain::WALL);
        world.grid().set_footprint(0, building).unwrap();
        world.run(0.5, |_, _| {});
        assert!(world.position(agent).x < 15.4);
        if is_building_gone {
            world.grid().remove_footprint(0);
        }
        world.build((0..30).map(|y| ivec2(11, y)));
        world.run(12.0, |world, _| assert!(world.position(agent).x > 12.0));
        let end = world.position(agent);
        assert!(world.grid().can_walk_straight(end, end, 0.29), "{end}");
    }
}
