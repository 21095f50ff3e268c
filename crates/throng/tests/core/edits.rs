//! Maps that change under a paused search.

use std::task::Poll;

use proptest::prelude::*;
use rand::prelude::*;
use throng::glam::{IVec2, ivec2};
use throng::*;

use crate::maps::*;
use crate::reference::*;

const TWO_WAYS: &str = "S......G/.######./........";

#[test]
fn a_wall_built_at_any_moment_of_a_search_is_gone_round() {
    for slices in 1.. {
        let mut scene = TestMap::new(TWO_WAYS);
        let mut finder = Pathfinder::default();
        finder.start(scene.request());
        if (0..slices).any(|_| finder.resume(&scene.grid, &mut Work::units(1)).is_ready()) {
            assert!(slices > 4);
            break;
        }
        scene.set(ivec2(1, 0), Terrain::WALL);
        let route = finish(&mut finder, &scene.grid, 1).unwrap();
        assert_eq!((route.cost(), route.is_blocked()), (11.0, false), "after {slices} slices");
    }
}

#[test]
fn an_agent_gets_its_blocked_route_at_once() {
    let mut scene = TestMap::new(TWO_WAYS);
    let mut finder = Pathfinder::default();
    finder.start(scene.request().for_agent());
    finder.resume_search(&scene.grid, &mut Work::unlimited());
    scene.set(ivec2(5, 0), Terrain::WALL);
    let route = finish(&mut finder, &scene.grid, 1).unwrap();
    assert_eq!((route.cost(), route.is_blocked()), (7.0, true));
}

#[test]
fn a_gate_that_opens_behind_a_search_is_found() {
    // The second count is more than the grid remembers.
    for toggles in [0, 5000] {
        for method in [Method::AUTO, Method::A_STAR, Method::WALL_HUG] {
            let mut scene = TestMap::new("....#.../...S#G../....#.../....#...");
            let mut finder = Pathfinder::default();
            finder.start(scene.request().with_method(method));
            // Far enough to have passed the gate, and not so far as to have given up.
            for _ in 0..if method == Method::AUTO { 1 } else { 14 } {
                assert!(!finder.step(&scene.grid));
            }
            scene.set(ivec2(4, 1), Terrain::OPEN);
            for terrain in [Terrain::WALL, Terrain::OPEN].repeat(toggles) {
                scene.set(ivec2(7, 3), terrain);
            }
            assert_eq!(finish(&mut finder, &scene.grid, 1).unwrap().cost(), 2.0);
        }
    }
}

#[test]
fn a_search_that_is_handed_another_grid_starts_again_on_it() {
    let request = RouteRequest::between_tiles(ivec2(0, 0), ivec2(2, 2)).with_method(Method::A_STAR);
    let mut finder = Pathfinder::default();
    finder.start(request);
    assert!(finder.resume(&serpentine(201), &mut Work::units(60)).is_pending());
    assert_near(finish(&mut finder, &open_grid(3, 3), 1).unwrap().cost(), 2.828);
}

#[test]
fn an_edit_restarts_no_search_that_can_still_reach_its_goal() {
    let mut grid = serpentine(41);
    let mut finder = Pathfinder::default();
    finder.start(RouteRequest::between_tiles(ivec2(0, 0), ivec2(0, 38)));
    for (step, terrain) in (1..20).zip([Terrain::OPEN, Terrain::WALL].into_iter().cycle()) {
        grid.set(ivec2(5, 1), terrain).unwrap();
        finder.step(&grid);
        assert_eq!(finder.expanded(), step);
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn searches_end_under_constant_edits_and_fail_only_in_truth(mut scene in any_map(), seed: u64, method in 0..3usize) {
        let mut rng = StdRng::seed_from_u64(seed);
        let size = scene.grid.size().as_ivec2();
        let mut finder = Pathfinder::default();
        finder.start(scene.request().with_method([Method::AUTO, Method::A_STAR, Method::WALL_HUG][method]));
        let outcome = (0..20_000).find_map(|_| {
            let tile = ivec2(rng.random_range(0..size.x), rng.random_range(0..size.y));
            if tile != scene.start && tile != scene.goal {
                scene.set(tile, if rng.random_bool(0.35) { Terrain::WALL } else { Terrain::OPEN });
            }
            scene.grid.upkeep(&mut Work::units(rng.random_range(0..2)));
            match finder.resume(&scene.grid, &mut Work::units(4)) {
                Poll::Ready(outcome) => Some(outcome),
                Poll::Pending => None,
            }
        });
        match outcome.expect("the search ends") {
            Ok(route) => prop_assert_eq!(route.tiles().last(), Some(scene.goal)),
            Err(_) => prop_assert!(!dijkstra(&scene.grid, scene.start).contains_key(&scene.goal)),
        }
    }
}

#[test]
fn a_footprint_that_moves_or_grows_leaves_the_map_as_if_it_were_laid_afresh() {
    let rng = &mut StdRng::seed_from_u64(5);
    let [mut moved, mut relaid] = [(); 2].map(|()| open_grid(14, 14));
    let sorts = [Terrain::WALL, Terrain::WALL, Terrain::cost(0.5), Terrain::breakable(3.0)];
    for _ in 0..1500 {
        let (key, [min, size]) = (
            rng.random_range(0..3),
            [(); 2].map(|()| crate::jumps::any_tile(IVec2::splat(9), rng)),
        );
        let footprint = Footprint::new(min - 2, size.as_uvec2() + 1, *sorts.choose(rng).unwrap());
        let footprint = if rng.random_bool(0.2) { footprint.replacing() } else { footprint };
        relaid.remove_footprint(key);
        let [one, other] = [&mut moved, &mut relaid].map(|grid| {
            grid.set_footprint(key, footprint).unwrap();
            let ranges = [0.3, 0.9].map(|radius| {
                let request = RouteRequest::between_tiles(IVec2::splat(12), IVec2::ZERO);
                let range =
                    Pathfinder::default().move_range(grid, request.with_radius(radius), 99.0);
                range.map(|it| Vec::from_iter(it.tiles()))
            });
            (ranges, Vec::from_iter((0..196).map(|it| grid.is_open(ivec2(it % 14, it / 14)))))
        });
        assert_eq!(one, other);
    }
}
