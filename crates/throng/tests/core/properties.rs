//! Random maps, against the plain reference.

use proptest::prelude::*;
use throng::glam::{IVec2, Vec2, vec2};
use throng::*;

use crate::maps::*;
use crate::reference::*;

fn any_method() -> impl Strategy<Value = Method> {
    let manhattan = Method::a_star(Heuristic::Manhattan);
    prop::sample::select(vec![
        Method::AUTO,
        Method::A_STAR,
        Method::WALL_HUG,
        manhattan,
        Method::A_STAR.with_heuristic_weight(3.0),
    ])
}

fn any_offset() -> impl Strategy<Value = Vec2> {
    (0.0..0.999f32, 0.0..0.999f32).prop_map(|(x, y)| vec2(x, y))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn exact_searches_agree_with_dijkstra(mut scene in any_map(), has_regions: bool) {
        if has_regions {
            scene.grid.upkeep(&mut Work::unlimited());
        }
        let best = dijkstra(&scene.grid, scene.start).get(&scene.goal).copied();
        let mut finder = Pathfinder::default();
        for method in EXACT {
            let outcome = finder.find(&scene.grid, scene.request().with_method(method));
            let Some(best) = best else {
                prop_assert_eq!(outcome, Err(PathError::Unreachable));
                continue;
            };
            let route = outcome.unwrap();
            prop_assert_eq!((route.tiles().next(), route.tiles().last()), (Some(scene.start), Some(scene.goal)));
            assert_near(tile_cost(&scene.grid, &route), best);
            assert_near(route.cost(), best);
        }
    }

    #[test]
    fn every_search_finds_a_route_if_there_is_one(scene in any_map(), method in any_method()) {
        let is_reachable = dijkstra(&scene.grid, scene.start).contains_key(&scene.goal);
        let outcome = scene.find(scene.request().with_method(method));
        prop_assert_eq!(outcome.is_ok(), is_reachable);
        if let Ok(route) = outcome {
            assert_near(tile_cost(&scene.grid, &route), route.cost());
        }
    }

    #[test]
    fn a_weight_bounds_the_cost(scene in any_map(), weight in 1.0..3.0f32) {
        if let Some(best) = dijkstra(&scene.grid, scene.start).get(&scene.goal) {
            let route = scene.find(scene.request().with_method(Method::A_STAR.with_heuristic_weight(weight))).unwrap();
            prop_assert!(route.cost() <= best * f64::from(weight) + 1e-3);
        }
    }

    #[test]
    fn smoothing_keeps_clear_and_never_raises_the_cost(
        scene in any_map(),
        method in any_method(),
        radius in prop_oneof![Just(0.5), 0.0..0.5f32],
        offsets in prop_oneof![Just([Vec2::splat(0.5); 2]), [any_offset(), any_offset()]],
    ) {
        let request = RouteRequest::new(scene.start.as_vec2() + offsets[0], scene.goal.as_vec2() + offsets[1]);
        if let Ok(route) = scene.find(request.with_method(method).with_radius(radius)) {
            let points = route.waypoints();
            let (first, last) = (points[0], points[points.len() - 1]);
            prop_assert_eq!([first, last].map(|end| end.floor().as_ivec2()), [scene.start, scene.goal]);
            prop_assert!(clearance_along(&scene.grid, points) >= radius - 0.002);
            let by_centres: Vec<_> =
                [first].into_iter().chain(route.tiles().map(|tile| tile.as_vec2() + 0.5)).chain([last]).collect();
            prop_assert!(line_cost(&scene.grid, points) <= line_cost(&scene.grid, &by_centres) * 1.00001 + 1e-4);
        }
    }

    #[test]
    fn slicing_never_changes_a_route(scene in any_map(), method in any_method(), slice in 1..40u64) {
        let request = scene.request().with_method(method).or_nearest();
        let mut finder = Pathfinder::default();
        let whole = finder.find(&scene.grid, request.clone());
        finder.start(request);
        prop_assert_eq!(finish(&mut finder, &scene.grid, slice), whole);
    }

    #[test]
    fn a_partial_route_ends_nearest_and_then_cheapest(
        mut scene in any_map(),
        goal in (-5..50, -5..50).prop_map(IVec2::from),
        has_regions: bool,
    ) {
        if has_regions {
            scene.grid.upkeep(&mut Work::unlimited());
        }
        let reachable = dijkstra(&scene.grid, scene.start);
        let ranks = reachable.iter().map(|(tile, &cost)| (tile.distance_squared(goal), cost));
        let (distance, cost) = ranks.min_by(|a, b| a.partial_cmp(b).unwrap()).unwrap();

        let route = scene.find(RouteRequest::between_tiles(scene.start, goal).or_nearest()).unwrap();
        prop_assert_eq!(route.tiles().last().unwrap().distance_squared(goal), distance);
        prop_assert_eq!(route.is_partial(), distance > 0);
        assert_near(route.cost(), cost);
    }
}
