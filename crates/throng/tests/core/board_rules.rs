//! Ranges, routes and sight under the rules of a board.

use std::collections::BTreeMap;

use rand::prelude::*;
use throng::glam::{IVec2, Vec2, ivec2, vec2};
use throng::*;

use crate::board_reference::*;
use crate::stage::tiles;

fn is_about(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() < 1e-3)
}

/// Puts units of two teams on a board, and returns a request from the first, with what that must mind.
fn a_move(board: &mut Board) -> (RouteRequest, Rules, IVec2) {
    let (mut game, mut rules) = (Simulation::default(), Rules::default());
    let units = Vec::from_iter((0..8).map(|number| {
        let (tile, holding) = (board.open_tile(), TileHolding { team: number % 2, by_turns: true });
        game.add(
            board.grid.centre(tile),
            AgentSettings { holds_tile: Some(holding), ..Default::default() },
        )
    }));
    game.take_inputs(&mut board.grid);
    let start = game.held_tile(units[0]).unwrap();
    let [minds_units, passes_friends, has_control, is_smoothed, cuts] =
        [0.7, 0.5, 0.5, 0.2, 0.3].map(|it| board.rng.random_bool(it));
    let mut request = RouteRequest::default().with_start(board.grid.centre(start));
    rules.cuts_corners = cuts && !is_smoothed;
    request = if is_smoothed {
        request
    } else if cuts {
        request.cutting_corners()
    } else {
        request.tile_by_tile()
    };
    if minds_units {
        let held = units
            .iter()
            .enumerate()
            .skip(1)
            .filter_map(|(number, &it)| Some((number, game.held_tile(it)?)));
        for (number, tile) in held {
            if passes_friends && number % 2 == 0 {
                rules.friends.insert(tile.into());
                continue;
            }
            rules.foes.insert(tile.into());
            let is_open = |&it: &IVec2| match board.edge(tile, it) {
                _ if board.is_diagonal(tile, it) => !board.has_edge_between(tile, it),
                edge => {
                    edge.is_none_or(|edge| edge == Edge::OpenDoor || edge == Edge::OneWay(tile))
                }
            };
            let round = board.offsets().map(|it| tile + it).filter(is_open);
            rules.ends.extend(round.filter(|_| has_control).map(|it| it.to_array()));
        }
        let units = if passes_friends { Units::passing_team(0) } else { Units::BLOCKING };
        request = game.among(
            if has_control { units.with_zones_of_control() } else { units },
            0,
            &board.grid,
            request,
        );
    }
    if board.rng.random_bool(0.3) {
        let mut zone = Zone::default();
        for tile in [(); 12].map(|()| board.any_tile()) {
            zone.end_moves_on(tile);
            rules.ends.insert(tile.into());
        }
        request = request.with_zone(zone);
    }
    (request, rules, start)
}

#[test]
fn ranges_and_routes_equal_those_of_dijkstra_under_every_mix_of_rules() {
    let (mut finder, mut routes) = (Pathfinder::default(), 0);
    for seed in 0..160 {
        let mut board = Board::new(seed, ivec2(37, 20));
        for round in 0..3 {
            if (seed + round) % 3 > 0 {
                board
                    .grid
                    .upkeep(&mut Work::units([300, u64::MAX][(seed + round) as usize % 3 - 1]));
            }
            for _ in 0..round * 12 {
                let tile = board.any_tile();
                board.redraw(tile);
            }
            let (request, rules, start) = a_move(&mut board);
            let (best, plain) =
                (board.dijkstra(&rules, start), board.dijkstra(&Rules::default(), start));
            let range = finder.move_range(&board.grid, request.clone(), 7.0).unwrap();
            for tile in tiles(IVec2::ZERO, board.size) {
                let cost = best.get(&tile.to_array()).copied().filter(|&it| it < 7.0001);
                assert!(
                    is_about(range.cost_to(tile), cost),
                    "{seed}: {tile} for {:?}, not {cost:?}",
                    range.cost_to(tile)
                );
                let way = range.route_to(&board.grid, tile).map(|it| Vec::from_iter(it.tiles()));
                assert!(
                    is_about(way.and_then(|it| board.price(&rules, &it)), cost),
                    "{seed}: to {tile}"
                );
                let is_wrong = board.grid.can_reach(start, tile)
                    == if plain.contains_key(&tile.to_array()) {
                        Reachability::No
                    } else {
                        Reachability::Yes
                    };
                assert!(!is_wrong, "{seed}: from {start} to {tile}");
            }
            for method in [Method::BEST, Method::BEST, Method::A_STAR, Method::QUICK] {
                let goal = board.any_tile();
                let request =
                    request.clone().with_goal(board.grid.centre(goal)).with_method(method);
                let (route, cost) = (
                    finder.find(&board.grid, request.clone()).ok(),
                    best.get(&goal.to_array()).copied(),
                );
                assert_eq!(route.is_some(), cost.is_some(), "{seed}: from {start} to {goal}");
                let Some(route) = route else { continue };
                let way = Vec::from_iter(route.tiles());
                assert!(is_about(board.price(&rules, &way), Some(route.cost())), "{seed}: {way:?}");
                assert!(
                    method == Method::QUICK || is_about(Some(route.cost()), cost),
                    "{seed}: {way:?}"
                );
                let again = Route::from_tiles(&board.grid, request, way.iter().copied()).unwrap();
                assert!(
                    again.tiles().eq(route.tiles())
                        && again.cost() == route.cost()
                        && again.walls() == route.walls()
                );
                let doors =
                    way.windows(2).filter(|it| board.edge(it[0], it[1]) == Some(Edge::Door));
                assert!(
                    doors
                        .map(|it| (Some(it[0]), it[1]))
                        .eq(route.walls().iter().map(|it| (it.across, it.tile)))
                );
                routes += 1;
            }
        }
    }
    assert!(routes > 1000, "{routes}");
}

#[test]
fn routes_that_share_a_search_from_their_goal_are_the_best_too() {
    let mut shared = 0;
    for seed in 0..24 {
        let (mut board, mut game) = (Board::new(seed, ivec2(30, 30)), Simulation::default());
        let (goal, starts) = (board.open_tile(), [(); 60].map(|()| board.open_tile()));
        for (key, start) in (0..).zip(starts) {
            let [from, to] = [start, goal].map(|it| board.grid.centre(it));
            game.request_route(key, 0, RouteRequest::new(from, to), 0).unwrap();
        }
        game.tick(&mut board.grid, 0.0, u64::MAX);
        for answer in game.take_answers() {
            let best = board
                .dijkstra(&Rules::default(), starts[answer.key as usize])
                .get(&goal.to_array())
                .copied();
            let way = answer.outcome.as_ref().ok().map(|it| Vec::from_iter(it.tiles()));
            assert!(
                is_about(way.and_then(|it| board.price(&Rules::default(), &it)), best),
                "{seed}"
            );
            assert!(is_about(answer.outcome.ok().map(|it| it.cost()), best), "{seed}");
        }
        shared += game.totals().shared;
    }
    assert!(shared > 300, "{shared}");
}

#[test]
fn where_diagonals_cost_one_a_route_is_whole_and_straight() {
    let grid = Grid::new(40, 40, Topology::CHEBYSHEV).unwrap();
    for method in [Method::BEST, Method::A_STAR] {
        let find = |goal| {
            let request = RouteRequest::between_tiles(ivec2(2, 20), goal).tile_by_tile();
            Pathfinder::default().find(&grid, request.with_method(method)).unwrap()
        };
        assert!(find(ivec2(30, 20)).tiles().all(|it| it.y == 20));
        assert_eq!(find(ivec2(30, 33)).cost(), 28.0);
    }
}

#[test]
fn forbidden_ground_can_be_left_any_way_but_never_entered() {
    let (grid, mut finder) = (Grid::new(40, 1, Topology::FOUR_WAY).unwrap(), Pathfinder::default());
    let band = |from, count| Zone::forbidding(tiles(ivec2(from, 0), ivec2(count, 1)));
    let request =
        |x| RouteRequest::between_tiles(ivec2(x, 0), ivec2(30, 0)).with_zone(band(10, 10));
    let costs = [9, 10, 11, 19].map(|x| finder.find(&grid, request(x)).ok().map(|it| it.cost()));
    assert_eq!(costs, [None, Some(20.0), Some(19.0), Some(11.0)]);
    // To be in one zone excuses nothing in the next.
    assert_eq!(finder.find(&grid, request(12).with_zone(band(20, 1))), Err(PathError::Unreachable));

    let mut foes = Zone::default();
    [4, 5, 6].into_iter().for_each(|x| foes.block(ivec2(x, 0)));
    let range = finder.move_range(&grid, request(5).with_zone(foes), 9.0).unwrap();
    assert_eq!(Vec::from_iter(range.tiles()), [(ivec2(5, 0), 0.0)]);
}

#[test]
fn a_list_of_tiles_that_breaks_a_rule_says_where() {
    let mut grid = Grid::new(9, 9, Topology::EIGHT_WAY).unwrap();
    grid.set(ivec2(3, 0), Terrain::WALL).unwrap();
    grid.set_side(Side::new(ivec2(0, 1), ivec2(0, 2), Terrain::GAP)).unwrap();
    grid.set_link(7, Link::one_way(ivec2(1, 0), ivec2(8, 8)).with_cost(3.0)).unwrap();
    let outcome = |tiles: &[[i32; 2]]| {
        Route::from_tiles(&grid, RouteRequest::default(), tiles.iter().map(|&it| it.into()))
            .map(|it| it.cost())
    };
    assert_eq!(outcome(&[[0, 0], [1, 0], [8, 8], [7, 8], [8, 8]]), Ok(6.0));
    assert_eq!(outcome(&[[4, 4]]), Ok(0.0));
    assert_eq!(outcome(&[]), Err(PathError::NoTarget));
    assert_eq!(outcome(&[[3, 0], [2, 0]]), Err(PathError::StartBlocked));
    assert_eq!(outcome(&[[i32::MIN, i32::MAX]]), Err(PathError::StartOutside));
    for wrong in [
        [[0, 0], [0, 1], [0, 2]],
        [[1, 0], [2, 0], [3, 1]],
        [[0, 0], [1, 0], [1, 0]],
        [[0, 0], [1, 0], [i32::MAX, 0]],
    ] {
        assert_eq!(outcome(&wrong), Err(PathError::InvalidStep(2)));
    }
}

/// Whether a line between two centres is clear, once it has been moved a little to one side.
fn is_clear(board: &Board, [a, b]: [IVec2; 2], side: f32) -> bool {
    let [from, to] = [a, b].map(|it| board.grid.centre(it).as_dvec2());
    let (shift, mut last) = ((to - from).perp().normalize_or_zero() * 0.004 * f64::from(side), a);
    (0..=4000).all(|part| {
        let tile = board.grid.tile_at((from.lerp(to, f64::from(part) / 4000.0) + shift).as_vec2());
        let edge = board.edge(std::mem::replace(&mut last, tile), tile);
        board.cost(tile).is_some() && !matches!(edge, Some(Edge::Wall | Edge::Door))
    })
}

#[test]
fn sight_is_the_same_both_ways_and_follows_the_line_between_centres() {
    for seed in 0..24 {
        let mut board = Board::new(seed, ivec2(14, 14));
        let open = tiles(IVec2::ZERO, board.size).filter(|&it| board.cost(it).is_some());
        let views =
            BTreeMap::from_iter(open.map(|it| (it.to_array(), board.grid.field_of_view(it, 9.0))));
        for (&eye, seen) in &views {
            let sees_back =
                |it: &IVec2| views.get(&it.to_array()).is_none_or(|it| it.contains(&eye.into()));
            assert!(seen.iter().all(sees_back), "{seed}: from {eye:?}");
        }
        for ends @ [a, b] in [(); 150].map(|()| [board.open_tile(), board.open_tile()]) {
            let [from, to] = ends.map(|it| board.grid.centre(it));
            let is_seen = from.distance(to) < 9.001
                && [1.0, -1.0].iter().any(|&it| is_clear(&board, ends, it));
            assert_eq!(views[&a.to_array()].contains(&b), is_seen, "{seed}: {ends:?}");
            assert!(
                is_seen || from.distance(to) > 9.0 || !board.grid.line_of_sight(from, to),
                "{seed}: {ends:?}"
            );
        }
    }
}

#[test]
fn from_inside_a_room_all_of_its_walls_are_seen_and_nothing_beyond() {
    let mut grid = Grid::new(12, 12, Topology::EIGHT_WAY).unwrap();
    let room = Vec::from_iter(tiles(ivec2(2, 2), ivec2(8, 6)));
    for &tile in room.iter().filter(|it| [2, 9].contains(&it.x) || [2, 7].contains(&it.y)) {
        grid.set(tile, Terrain::WALL).unwrap();
    }
    grid.set(ivec2(5, 4), Terrain::GAP).unwrap();
    assert!(
        tiles(ivec2(3, 3), ivec2(6, 4)).all(|eye| grid.field_of_view(eye, f32::INFINITY) == room)
    );
    for (eye, radius) in
        [(ivec2(2, 2), 5.0), (IVec2::MIN, 5.0), (ivec2(4, 4), f32::NAN), (ivec2(4, 4), -1.0)]
    {
        assert!(grid.field_of_view(eye, radius).is_empty());
    }
}

#[test]
fn a_target_is_hit_from_the_open_tiles_in_range_that_see_it() {
    let counts = TOPOLOGIES
        .map(|it| Grid::new(9, 9, it).unwrap().tiles_to_hit(ivec2(4, 4), 2.0..=2.0).len());
    assert_eq!(counts, [8, 16, 16, 12]);
    let (mut grid, target) = (Grid::new(9, 9, Topology::FOUR_WAY).unwrap(), ivec2(4, 4));
    grid.set_side(Side::new(target, ivec2(5, 4), Terrain::WALL)).unwrap();
    grid.set_side(Side::new(target, ivec2(3, 4), Terrain::GAP)).unwrap();
    grid.set(ivec2(4, 5), Terrain::GAP).unwrap();
    assert_eq!(grid.tiles_to_hit(target, 1.0..=1.0), [ivec2(4, 3), ivec2(3, 4)]);
    let sees = |to: Vec2| grid.line_of_sight(grid.centre(target), to);
    assert!(sees(vec2(0.5, 4.5)) && !sees(vec2(8.5, 4.5)));
}
