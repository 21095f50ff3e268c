//! Edits a grid and asks it things. Whatever its tables and regions have been through, it must answer
//! as Dijkstra's algorithm does on a grid that is built afresh.

#![no_main]

use std::collections::BTreeMap;
use std::task::Poll;

use throng::*;
use throng_fuzz::Script;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut script, mut grid) = Script::begin(bytes);
    let (mut finder, mut rooms) = (Pathfinder::default(), Rooms::default());
    while !script.is_over() {
        match script.below(15) {
            12 => compare_rooms(&grid, &mut rooms),
            13 => price(&mut script, &grid, &mut finder),
            14 => choose(&mut script, &grid, &mut finder),
            0..6 => script.edit(&mut grid),
            6 => grid.upkeep(&mut script.work()),
            7 => ask(&mut script, &grid, &mut finder),
            8 => edit_during_search(&mut script, &mut grid, &mut finder),
            _ => compare(&mut script, &grid, &mut finder),
        }
    }
});

fn afresh(grid: &Grid) -> Grid {
    let mut copy = Grid::empty(grid.topology());
    grid.floor_rows().into_iter().for_each(|rows| copy.set_floor_rows(rows).unwrap());
    copy.load(grid.min_tile(), grid.size(), |tile| grid.get(tile)).unwrap();
    grid.footprints().for_each(|(key, it)| copy.set_footprint(key, it).unwrap());
    grid.sides().for_each(|it| _ = copy.set_side(it));
    let awake = grid.links().filter(|(_, it)| it.ways().flatten().all(|end| grid.is_loaded(end)));
    awake.for_each(|(key, it)| copy.set_link(key, it).unwrap());
    copy
}

fn compare(script: &mut Script, grid: &Grid, finder: &mut Pathfinder) {
    let (request, slice) = (script.request(grid.topology()), script.work());
    let whole = finder.find(grid, request.clone());
    assert_eq!(find_in_slices(grid, finder, request.clone(), slice), whole);

    // Where an agent comes out of a wall depends on what the regions know.
    let view = grid.view_for(request.profile(), request.radius());
    if view.is_ok_and(|view| view.terrain_at(request.start()).crossing_cost().is_some()) {
        let plain = request.clone().with_method(Method::a_star(Heuristic::None));
        let cost = |outcome: &Result<Route, _>| outcome.as_ref().map(Route::cost).map_err(|&it| it);
        let best = finder.find(&afresh(grid), plain);
        assert_eq!(cost(&whole), cost(&best), "{request:?}");
    }
    let Ok(route) = whole else { return };
    let is_plain =
        *request.profile() == Profile::default() && request != request.clone().cutting_corners();
    if is_plain && route.walls().is_empty() && route.crossings().next().is_none() {
        for leg in route.waypoints().windows(2) {
            assert!(grid.can_walk_straight(leg[0], leg[1], request.radius()), "{leg:?} {route:?}");
        }
    }
}

fn edit_during_search(script: &mut Script, grid: &mut Grid, finder: &mut Pathfinder) {
    let method = script.pick([Method::AUTO, Method::QUICK, Method::A_STAR, Method::WALL_HUG]);
    finder.start(script.request(grid.topology()).with_method(method));
    for _ in 0..script.below(12) {
        if finder.resume(grid, &mut Work::units(script.below(40).into())).is_ready() {
            return;
        }
        script.edit(grid);
        grid.upkeep(&mut Work::units(script.pick([0, 50, 100_000])));
    }
    assert!(finder.resume(grid, &mut Work::unlimited()).is_ready());
}

fn ask(script: &mut Script, grid: &Grid, finder: &mut Pathfinder) {
    let ([from, to], within) = ([script.point(), script.point()], script.number(9.0) as u32);
    let start = grid.topology().tile_at(from);
    assert!(grid.nearest_open(from, within).is_none_or(|tile| grid.is_open(tile)));
    if let Some(tile) = grid.random_reachable(start, within, script.below(256).into()) {
        assert_ne!(grid.can_reach(start, tile), Reachability::No);
    }
    grid.line_of_sight(from, to);
    let radius = script.number(9.0);
    grid.tiles_to_hit(start, script.number(3.0)..=radius);
    let seen = grid.field_of_view(start, radius);
    if let Some(&tile) = seen.last().filter(|&&it| grid.is_open(it) && grid.is_open(start)) {
        assert!(grid.field_of_view(tile, radius).contains(&start), "{start} sees {tile}");
    }

    let (profile, radius) = (script.profile(), script.radius());
    let Ok(view) = grid.view_for(&profile, radius) else { return };
    let request = RouteRequest::new(from, to).with_profile(profile).with_radius(radius);
    view.would_cut(script.footprint(), [from], to);
    let plain = request.clone().with_method(Method::A_STAR);
    match finder.find(&afresh(grid), plain) {
        Ok(_) => assert_ne!(view.can_reach(from, to), Reachability::No),
        Err(PathError::Unreachable) => assert_ne!(view.can_reach(from, to), Reachability::Yes),
        Err(_) => {}
    }
    if let Ok(range) = finder.move_range(grid, request, script.number(9.0)) {
        let tile = script.tile();
        assert_eq!(range.route_to(grid, tile).map(|route| route.cost()), range.cost_to(tile));
    }
}

/// Rooms that have followed the edits part the tiles as new ones do.
fn compare_rooms(grid: &Grid, rooms: &mut Rooms) {
    let mut fresh = Rooms::default();
    fresh.update(grid);
    rooms.update(grid);
    assert_eq!(rooms.all().count(), fresh.all().count());
    let mut old_of = BTreeMap::new();
    for (room, tile) in fresh.all().flat_map(|room| fresh.tiles(room).map(move |it| (room, it))) {
        let old = rooms.room_of(tile).unwrap();
        assert_eq!((*old_of.entry(room).or_insert(old), rooms.size(old)), (old, fresh.size(room)));
    }
}

/// One search prices each target as a search of its own does.
fn price(script: &mut Script, grid: &Grid, finder: &mut Pathfinder) {
    let targets = Vec::from_iter((0..2 + script.below(6)).map(|_| script.target(grid.topology())));
    let (from, profile, radius) = (script.point(), script.profile(), script.radius());
    let request = |goal: Goal| {
        RouteRequest::new(from, goal).with_profile(profile.clone()).with_radius(radius)
    };
    let view = grid.view_for(&profile, radius);
    let all = finder.find(grid, request(Goal::any_of(targets.clone())).pricing_every_target());
    let Ok(all) = all else { return };
    if view.is_ok_and(|view| view.terrain_at(from).crossing_cost().is_some()) {
        for (number, &target) in targets.iter().enumerate() {
            let alone = finder.find(grid, request(Goal::any_of([target]))).ok();
            assert_eq!(all.cost_to(number), alone.map(|it| it.cost()), "{from} to {target:?}");
        }
    }
}

/// A flight or a stroll is the same however its search is sliced.
fn choose(script: &mut Script, grid: &Grid, finder: &mut Pathfinder) {
    let request = RouteRequest::new(script.point(), script.choice(grid.topology()));
    let request = request.with_profile(script.profile()).with_radius(script.radius());
    let whole = finder.find(grid, request.clone());
    assert_eq!(find_in_slices(grid, finder, request, script.work()), whole);
    assert!(whole.is_err() || whole.is_ok_and(|it| it.duration(grid, 1.0) >= 0.0));
}

fn find_in_slices(
    grid: &Grid,
    finder: &mut Pathfinder,
    request: RouteRequest,
    slice: Work,
) -> Result<Route, PathError> {
    finder.start(request);
    loop {
        if let Poll::Ready(outcome) = finder.resume(grid, &mut slice.clone()) {
            return outcome;
        }
    }
}
