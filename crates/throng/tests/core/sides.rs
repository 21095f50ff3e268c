//! Thin walls, doors and ledges between tiles, as walkers and the map's questions meet them.

use rand::prelude::*;
use throng::glam::{IVec2, UVec2, Vec2, ivec2, vec2};
use throng::*;

use crate::board_reference::*;
use crate::stage::*;

/// How far a point is from the side between two tiles.
fn distance_to(grid: &Grid, [a, b]: [IVec2; 2], point: Vec2) -> f32 {
    let (_, [from, to]) = grid.topology().edges().find(|it| it.0 == b - a).unwrap();
    let (offset, along) = (point - grid.centre(a) - from, to - from);
    offset.distance(along * (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0))
}

#[test]
fn no_disc_of_a_crowd_crosses_a_closed_side_and_all_arrive() {
    for seed in 0..16 {
        let (mut board, mut game) = (Board::new(seed, ivec2(20, 16)), Simulation::default());
        let radius = [0.3, 0.2, 0.45][seed as usize % 3];
        let walkers = [(); 16].map(|()| {
            let [start, goal] = [(); 2].map(|()| board.open_tile());
            let id =
                game.add(board.grid.centre(start), AgentSettings { radius, ..Default::default() });
            let waypoints =
                [WaypointMode::Smooth, WaypointMode::CuttingCorners][usize::from(seed >= 12)];
            game.set_order(
                id,
                Some(Stop { waypoints, ..Stop::point(board.grid.centre(goal)) }.into()),
            );
            id
        });
        let mut places = walkers.map(|it| game.position(it).unwrap());
        for _ in 0..60 * 30 {
            game.tick(&mut board.grid, 1.0 / 30.0, 10_000);
            for (&id, place) in walkers.iter().zip(&mut places) {
                let (now, before) = (game.position(id).unwrap(), *place);
                let [from, to] = [before, now].map(|it| board.grid.tile_at(it));
                let edge = board.edge(from, to);
                assert!(
                    edge.is_none_or(|it| it == Edge::OpenDoor || it == Edge::OneWay(from)),
                    "{seed}: {before} to {now}"
                );
                // Among hexes an agent keeps less far from any wall.
                let least =
                    if board.grid.topology().is_hex() { radius.min(0.245) } else { radius } - 0.01;
                for ends in tiles(to - 1, IVec2::splat(3))
                    .flat_map(|a| board.grid.topology().edges().map(move |it| [a, a + it.0]))
                {
                    let is_closed =
                        matches!(board.edge(ends[0], ends[1]), Some(Edge::Wall | Edge::Fence));
                    assert!(
                        !is_closed || distance_to(&board.grid, ends, now) > least,
                        "{seed}: {now} by {ends:?}"
                    );
                }
                *place = now;
            }
            for (_, event) in game.events() {
                if let AgentEvent::ReachedWall { wall, .. } = event {
                    assert_ne!(board.edge(wall.across.unwrap(), wall.tile), None);
                    board.set_edge(wall.across.unwrap(), wall.tile, Some(Edge::OpenDoor));
                }
            }
        }
        let states = walkers.map(|it| game.status(it).unwrap());
        assert!(
            states
                .iter()
                .all(|it| matches!(it, Status::Arrived | Status::Failed(PathError::Unreachable))),
            "{seed}: {states:?}"
        );
    }
}

/// A second search would mean that it could not walk its route, or had queued for itself.
fn assert_first_routes_suffice(seeds: impl Iterator<Item = u64>) {
    for seed in seeds {
        let mut board = Board::new(seed, ivec2(12, 10));
        board.grid.set_table_limit(0);
        // It would wait at a shut door, and then be told of a shortcut.
        for ([a, b], _) in board.edges.clone().into_iter().filter(|it| it.1 == Edge::Door) {
            board.set_edge(a.into(), b.into(), Some(Edge::Wall));
        }
        for walk in 0..20 {
            let [from, to] = [(); 2].map(|()| {
                let (tile, offset) =
                    (board.open_tile(), vec2(board.rng.random(), board.rng.random()));
                board.grid.centre(tile) + (offset - 0.5) * 0.7
            });
            let radius = *[0.0, 0.2, 0.3, 0.45, 0.5].choose(&mut board.rng).unwrap();
            let mut game = Simulation::default();
            let id = game.add(from, AgentSettings { radius, ..Default::default() });
            game.set_order(id, Some(Order::point(to)));
            let has_ended = (0..200).any(|_| {
                game.tick(&mut board.grid, 0.1, 100_000);
                matches!(game.status(id), Some(Status::Arrived | Status::Failed(_)))
            });
            assert!(has_ended && game.totals().submitted == 1, "seed {seed}, walk {walk}");
        }
    }
}

#[test]
fn a_lone_walker_needs_only_its_first_route() {
    let grazes_a_post = [112, 911, 971, 996, 1519];
    let has_two_gaps_in_one_place = [919, 2263, 6371, 7423];
    assert_first_routes_suffice((0..100).chain(grazes_a_post).chain(has_two_gaps_in_one_place));
}

#[test]
#[ignore = "takes a minute"]
fn and_so_on_many_more_boards() {
    assert_first_routes_suffice(100..12_000);
}

/// A thin wall down the middle of a field, from its southern edge.
fn fenced(size: IVec2, length: i32) -> Grid {
    let mut grid = Grid::new(size.x as u32, size.y as u32, Topology::EIGHT_WAY).unwrap();
    for tile in tiles(ivec2(size.x / 2, 0), ivec2(1, length)) {
        grid.set_side(Side::new(tile - IVec2::X, tile, Terrain::WALL.with_kind(TerrainKind(3))))
            .unwrap();
    }
    grid
}

#[test]
fn a_line_is_pulled_taut_round_the_end_of_a_thin_wall_by_agents_of_any_width() {
    let (grid, [from, to]) = (fenced(ivec2(30, 30), 20), [vec2(5.5, 5.5), vec2(24.5, 5.5)]);
    for radius in [0.3, 0.9, 1.4] {
        let route = Pathfinder::default()
            .find(&grid, RouteRequest::new(from, to).with_radius(radius))
            .unwrap();
        let bends =
            [from, vec2(15.0 - radius, 20.0 + radius), vec2(15.0 + radius, 20.0 + radius), to];
        let line = route.waypoints();
        assert!(
            line.len() == 4 && line.iter().zip(bends).all(|(a, b)| a.distance(b) < 0.01),
            "{line:?}"
        );
    }
    let over = RouteRequest::new(from, to)
        .with_profile(Profile::default().seeing(TerrainKind(3), Terrain::OPEN));
    assert_eq!(Pathfinder::default().find(&grid, over).unwrap().waypoints(), [from, to]);
}

#[test]
fn regions_and_would_cut_follow_edits_of_sides() {
    for seed in 0..24 {
        let mut board = Board::new(seed, ivec2(40, 9));
        board.kinds = &[Edge::Wall, Edge::Wall, Edge::Wall, Edge::Door];
        for x in [7, 31] {
            for [a, b] in (0..9)
                .flat_map(|y| [[ivec2(x, y), ivec2(x + 1, y)], [ivec2(x, y), ivec2(x + 1, y - 1)]])
            {
                if a.y == b.y || board.grid.topology().is_hex() {
                    board.set_edge(a, b, Some(Edge::Wall));
                }
            }
        }
        for _ in 0..12 {
            let tile = ivec2(
                *[7, 8, 31, 32].choose(&mut board.rng).unwrap(),
                board.rng.random_range(0..9),
            );
            let edge =
                *[None, Some(Edge::Wall), Some(Edge::OneWay(tile))].choose(&mut board.rng).unwrap();
            board.set_edge(tile, tile + ivec2(if tile.x % 2 == 1 { 1 } else { -1 }, 0), edge);
            board.grid.upkeep(&mut Work::unlimited());
            let [start, goal, built] = [board.open_tile(), board.open_tile(), tile];
            let reached = board.dijkstra(&Rules::default(), start).contains_key(&goal.to_array());
            let answer = board.grid.can_reach(start, goal);
            assert!(
                answer == if reached { Reachability::Yes } else { Reachability::No },
                "{seed}: {answer:?}"
            );

            let rules = Rules { foes: [built.into()].into(), ..Rules::default() };
            let is_cut =
                start == built || !board.dijkstra(&rules, start).contains_key(&goal.to_array());
            let view = board.grid.view_for(&Profile::default(), 0.3).unwrap();
            let footprint = Footprint::new(built, UVec2::ONE, Terrain::WALL);
            assert_eq!(
                view.would_cut(footprint, [board.grid.centre(start)], board.grid.centre(goal)),
                is_cut,
                "{seed}"
            );
        }
    }
}

#[test]
fn quick_routes_through_rooms_of_thin_walls_go_by_portals_and_cost_little_more() {
    let (mut grid, mut rng) =
        (Grid::new(160, 160, Topology::EIGHT_WAY).unwrap(), StdRng::seed_from_u64(1));
    for corner in tiles(IVec2::ZERO, IVec2::splat(20)).map(|it| it * 8) {
        for way in IVec2::AXES {
            let door = rng.random_range(0..10);
            for tile in (0..8).filter(|&it| it != door).map(|it| corner + way * it + ivec2(0, 1)) {
                grid.set_side(Side::new(tile, tile - (1 - way), Terrain::WALL)).unwrap();
            }
        }
    }
    grid.upkeep(&mut Work::unlimited());
    let (mut finder, mut totals) = (Pathfinder::default(), [(0.0, 0); 2]);
    for _ in 0..40 {
        let [start, goal] =
            [0, 130].map(|it| ivec2(it + rng.random_range(0..30), rng.random_range(0..160)));
        for (method, (cost, expanded)) in [Method::BEST, Method::QUICK].into_iter().zip(&mut totals)
        {
            let route =
                finder.find(&grid, RouteRequest::between_tiles(start, goal).with_method(method));
            (*cost, *expanded) =
                (*cost + route.map_or(0.0, |it| it.cost()), *expanded + finder.expanded());
        }
    }
    let [best, quick] = totals;
    assert!(
        best.0 > 5000.0 && (best.0..1.03 * best.0).contains(&quick.0) && quick.1 < best.1 / 2,
        "{totals:?}"
    );
}

#[test]
fn a_walker_goes_round_a_side_that_closes_and_back_through_one_that_opens() {
    let mut stage = Stage::open(Variant::Plain, ivec2(40, 40));
    let walker = stage.send(vec2(2.5, 2.5), vec2(37.5, 2.5));
    stage.run(0.5);
    for tile in tiles(ivec2(20, 0), ivec2(1, 38)) {
        stage.world.grid.set_side(Side::new(tile - IVec2::X, tile, Terrain::GAP)).unwrap();
    }
    stage.run(2.0);
    assert!(stage.position(walker).y > 8.0);
    stage.world.grid.remove_side(ivec2(19, 8), ivec2(20, 8));
    assert!(stage.finish(30.0) < 8.5);
}

#[test]
fn haulers_take_turns_at_a_doorway_in_a_thin_wall() {
    let mut stage = Stage::open(Variant::Plain, ivec2(28, 12));
    for tile in tiles(ivec2(14, 0), ivec2(1, 12)) {
        let terrain = if tile.y == 6 { Terrain::open_door(2.0) } else { Terrain::WALL };
        stage.world.grid.set_side(Side::new(tile - IVec2::X, tile, terrain)).unwrap();
    }
    let (hauling, stuck) = crate::flow::haul(stage, 0, 40);
    assert!(hauling.rate(0.0, 180.0) > 250.0 && stuck == 0, "{} {stuck}", hauling.rate(0.0, 180.0));
}

#[test]
fn sides_outlast_their_ground_and_a_move_of_the_origin() {
    let (mut grid, far) = (Grid::empty(Topology::FOUR_WAY), ivec2(50_000, -70_000));
    grid.set_side(Side::new(far, far + IVec2::X, Terrain::WALL)).unwrap();
    let other = Profile::default().going_round_walls();
    for _ in 0..2 {
        grid.load(far, UVec2::splat(2), |_| Some(Terrain::OPEN)).unwrap();
        for profile in [Profile::default(), other.clone()] {
            let request = RouteRequest::between_tiles(far, far + IVec2::X).with_profile(profile);
            assert_eq!(Pathfinder::default().find(&grid, request).unwrap().cost(), 3.0);
        }
        grid.unload(far, UVec2::splat(2), |_| true);
    }
}

#[test]
fn a_side_that_is_no_side_is_refused() {
    let mut grid = Grid::new(4, 4, Topology::EIGHT_WAY).unwrap();
    for other in [IVec2::ZERO, IVec2::ONE, ivec2(2, 0)] {
        let refusal = grid.set_side(Side::new(IVec2::ZERO, other, Terrain::WALL));
        assert_eq!(refusal, Err(GridError::InvalidSide(IVec2::ZERO, other)));
    }
    assert!(grid.set_side(Side::new(IVec2::MAX, IVec2::MIN, Terrain::WALL)).is_err());
    assert!(grid.set_side(Side::new(IVec2::ZERO, IVec2::X, Terrain::door(-1.0))).is_err());
    grid.remove_side(IVec2::MAX, IVec2::MIN);
    assert_eq!(grid.sides().count(), 0);
}
