//! Watching a search one expansion at a time.

use throng::glam::ivec2;
use throng::*;

use crate::maps::*;

#[test]
fn the_first_step_shows_the_textbooks_numbers() {
    let scene =
        TestMap::with_topology("......./...#.../.S.#.G./...#.../.......", Topology::TEXTBOOK);
    let mut finder = Pathfinder::default();
    finder.start(scene.request().with_method(Method::a_star(Heuristic::Manhattan)));
    assert!(!finder.step(&scene.grid));

    let visit = |x, y| finder.visits().find(|visit| visit.tile == ivec2(x, y)).unwrap();
    let scores =
        |x, y| [visit(x, y).g, visit(x, y).h, visit(x, y).f()].map(|score| (score * 10.0).round());
    assert_eq!(finder.visits().count(), 9);
    assert_eq!((visit(1, 2).parent, visit(1, 2).is_closed), (None, true));
    assert_eq!((visit(2, 2).parent, visit(2, 2).is_closed), (Some(ivec2(1, 2)), false));
    assert_eq!(scores(2, 2), [10.0, 30.0, 40.0]);
    assert_eq!(scores(0, 1), [14.0, 60.0, 74.0]);
}

#[test]
fn each_step_closes_the_open_tile_with_the_lowest_f() {
    let scene = TestMap::new("S..3...r./.##3.#.r./..93.#.../.r...#.#G");
    for method in [
        Method::A_STAR,
        Method::A_STAR.with_heuristic_weight(9.0),
        Method::a_star(Heuristic::Euclidean),
    ] {
        let mut finder = Pathfinder::default();
        finder.start(scene.request().with_method(method));
        let mut is_over = finder.step(&scene.grid);
        while !is_over {
            let open: Vec<_> = finder.visits().filter(|visit| !visit.is_closed).collect();
            is_over = finder.step(&scene.grid);
            let was_open = |visit: &Visit| open.iter().any(|other| other.tile == visit.tile);
            let closed: Vec<_> =
                finder.visits().filter(|visit| visit.is_closed && was_open(visit)).collect();
            assert_eq!(closed.len(), 1);
            assert!(open.iter().all(|other| closed[0].f() <= other.f() + 1e-9));
        }
        assert_eq!(
            finish(&mut finder, &scene.grid, 1),
            scene.find(scene.request().with_method(method))
        );
    }
}

#[test]
fn wall_hugging_opens_one_tile_in_the_open_and_all_four_by_a_wall() {
    let scene = TestMap::new("........./........./.S...#.G./........./.........");
    let mut finder = Pathfinder::default();
    finder.start(scene.request().with_method(Method::WALL_HUG));
    let counts = [(); 3].map(|()| {
        finder.step(&scene.grid);
        finder.visits().count()
    });
    assert_eq!(counts, [2, 3, 6]);
}

#[test]
fn no_slice_runs_far_over_its_allowance() {
    let grid = serpentine(301);
    let mut finder = Pathfinder::default();
    for method in [Method::A_STAR, Method::WALL_HUG] {
        finder.start(RouteRequest::between_tiles(ivec2(0, 0), ivec2(300, 300)).with_method(method));
        let mut is_done = false;
        while !is_done {
            let mut work = Work::units(10);
            is_done = finder.resume(&grid, &mut work).is_ready();
            assert!((1..700).contains(&work.spent()), "{} units", work.spent());
        }
    }
}
