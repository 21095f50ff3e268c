//! Floors over one another.

use rand::prelude::*;
use throng::glam::{IVec2, UVec2, Vec2, ivec2, vec2};
use throng::*;

use crate::oracle::{Material, Oracle, OracleAgent, Passage, Species};
use crate::stage::{Stage, Variant, tiles};

fn add_floors(grid: &mut Grid, floors: impl IntoIterator<Item = i16>) {
    let size = grid.size();
    grid.set_floor_rows(0..size.y as i32).unwrap();
    for floor in floors {
        grid.load(grid.tile_on(floor, IVec2::ZERO), size, |_| Some(Terrain::OPEN)).unwrap();
    }
}

#[test]
fn in_a_tower_routes_are_the_best_and_a_goal_that_is_cut_off_fails_without_a_flood() {
    const SIDE: i32 = 16;
    let (rng, mut grid) =
        (&mut StdRng::seed_from_u64(1), Grid::new(16, 16, Topology::EIGHT_WAY).unwrap());
    add_floors(&mut grid, -2..18);
    // The oracle has the floors side by side, with a wall between.
    let mut oracle = Oracle { size: ivec2(20 * (SIDE + 1), SIDE), ..Oracle::default() };
    let flat = |(floor, tile): (i16, IVec2)| tile + IVec2::X * (i32::from(floor) + 2) * (SIDE + 1);
    let mut open = Vec::new();
    for place @ (floor, tile) in (-2..18)
        .flat_map(|floor| tiles(IVec2::ZERO, ivec2(SIDE + 1, SIDE)).map(move |it| (floor, it)))
    {
        if tile.x == SIDE || tile.y % 4 == 2 && tile.x % 7 != 3 && rng.random_bool(0.8) {
            oracle.tiles.insert(flat(place), Material::Rock);
            _ = grid.set(grid.tile_on(floor, tile), Terrain::WALL);
        } else if tile.y % 4 != 2 {
            open.push(place);
        }
    }
    for key in 0..38 {
        let (floor, tile) =
            (key as i16 / 2 - 2, ivec2(rng.random_range(0..SIDE), 4 * rng.random_range(0..4)));
        let ends = [floor, floor + 1].map(|it| (it, tile));
        let [a, b] = ends.map(|it| grid.tile_on(it.0, it.1));
        grid.set_link(key, Link::two_way(a, b).with_cost(3.0)).unwrap();
        oracle.passages.insert(
            key,
            Passage { ends: ends.map(flat), cost: 3.0, is_two_way: true, is_ladder: false },
        );
    }
    let walker = OracleAgent {
        oracle: &oracle,
        species: Species::Walker,
        radius: 0.3,
        zone: None,
        cuts_corners: false,
    };
    let (mut finder, request) = (Pathfinder::default(), |grid: &Grid, ends: [(i16, IVec2); 2]| {
        let [from, to] = ends.map(|it| grid.tile_on(it.0, it.1));
        RouteRequest::between_tiles(from, to)
    });
    for _ in 0..4 {
        let from = *open.choose(rng).unwrap();
        let costs = walker.costs_from(flat(from));
        for &to in open.sample(rng, 25) {
            let route = finder.find(&grid, request(&grid, [from, to])).unwrap();
            assert!((route.cost() - costs[&flat(to)]).abs() < 1e-3);
            assert_eq!(route.tiles().last().map(|it| grid.floor_of(it)), Some(to));
        }
        grid.upkeep(&mut Work::unlimited());
    }
    [36, 37].into_iter().for_each(|key| grid.remove_link(key));
    grid.upkeep(&mut Work::unlimited());
    let to_roof = request(&grid, [(0, IVec2::ZERO), (17, ivec2(5, 4))]);
    assert_eq!(
        (finder.find(&grid, to_roof.clone()), finder.expanded()),
        (Err(PathError::Unreachable), 0)
    );
    let nearest = finder.find(&grid, to_roof.or_nearest()).unwrap().tiles().last();
    assert_eq!(nearest.map(|it| grid.floor_of(it)), Some((16, ivec2(5, 4))));
}

#[test]
fn a_road_runs_under_a_bridge_and_nothing_reaches_from_one_to_the_other() {
    for variant in [Variant::Plain, Variant::Hexes] {
        let mut stage = Stage::open(variant, ivec2(21, 21));
        let grid = &mut stage.world.grid;
        add_floors(grid, []);
        grid.load(grid.tile_on(1, ivec2(5, 10)), UVec2::new(11, 1), |_| Some(Terrain::OPEN))
            .unwrap();
        grid.set_link(0, Link::two_way(ivec2(5, 10), grid.tile_on(1, ivec2(5, 10)))).unwrap();
        let [middle, start, far] =
            [ivec2(10, 10), ivec2(10, 2), ivec2(10, 18)].map(|it| stage.centre(it));
        let guard =
            stage.add_with(middle, AgentSettings { holds_ground: true, ..stage.settings() });
        stage.sim.set_floor(stage.agents[guard], 1);
        let walker = stage.send(start, far);
        assert!((stage.finish(10.0) - 4.0).abs() < 0.05, "it goes straight under the guard");

        let aim = |point: Vec2, range| Stop {
            targets: vec![Aim::Point(point, 1)],
            range,
            ..Stop::default()
        };
        let floor = |stage: &Stage| stage.sim.floor(stage.agents[walker]);
        stage.order(walker, aim(middle, 128.0));
        stage.finish(10.0);
        assert_eq!((floor(&stage), stage.tile_of(walker)), (Some(1), ivec2(5, 10)));
        stage.order(walker, aim(middle - vec2(2.0, 0.0), 0.0));
        stage.finish(10.0);
        assert!(
            stage.position(walker).distance(middle - vec2(2.0, 0.0)) < 1e-3
                && floor(&stage) == Some(1)
        );

        // A point that is far off the ground floor is not on the bridge.
        let beyond = stage.world.grid.centre(stage.world.grid.tile_on(1, ivec2(7, 10)));
        stage.order(walker, Order::point(beyond));
        stage.sim.tick(&mut stage.world, 0.1, 10_000);
        assert_eq!(stage.status(walker), Status::Failed(PathError::GoalOutside));
        stage.order(walker, Order::point(middle));
        stage.finish(10.0);
        assert_eq!(
            (floor(&stage), stage.position(walker), stage.position(guard)),
            (Some(0), middle, middle)
        );
    }
}
