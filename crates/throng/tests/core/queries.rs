//! The cheap questions.

use std::collections::HashSet;

use proptest::prelude::*;
use throng::glam::{Vec2, ivec2, vec2};
use throng::*;

use crate::maps::*;
use crate::reference::*;

fn any_point() -> impl Strategy<Value = Vec2> {
    (-3.0..30.0f32, -3.0..30.0f32).prop_map(|(x, y)| vec2(x, y))
}

#[test]
fn sight_does_not_pass_between_walls_that_touch_at_a_corner() {
    let grid = TestMap::new(".#/#.").grid;
    assert!(!grid.line_of_sight(vec2(0.5, 0.5), vec2(1.5, 1.5)));
}

#[test]
fn nonsense_has_no_answer() {
    let grid = open_grid(4, 4);
    for point in [Vec2::NAN, Vec2::INFINITY, Vec2::MAX, Vec2::MIN] {
        assert!(!grid.line_of_sight(Vec2::ONE, point) && !grid.line_of_sight(point, Vec2::ONE));
        assert_eq!(grid.nearest_open(point, 100), None);
    }
    assert_eq!(grid.random_reachable(ivec2(i32::MIN, i32::MAX), u32::MAX, 0), None);
    assert_eq!(grid.can_reach(ivec2(0, 0), ivec2(i32::MAX, -1)), Reachability::No);
}

#[test]
fn random_tiles_cover_the_region() {
    let mut grid = TestMap::new("...#./...#./####.").grid;
    grid.upkeep(&mut Work::unlimited());
    let tiles: HashSet<_> =
        (0..100).map(|seed| grid.random_reachable(ivec2(0, 0), u32::MAX, seed)).collect();
    assert_eq!(tiles.len(), 6);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn sight_agrees_with_sampling(scene in any_map(), from in any_point(), by in any_point(), radius in 0.03..0.5f32) {
        let to = from + (by - 13.0) / 4.0;
        let clearance = clearance_along(&scene.grid, &[from, to]);
        if (clearance - radius).abs() > 0.015 {
            prop_assert_eq!(scene.grid.can_walk_straight(from, to, radius), clearance > radius);
        }
    }

    #[test]
    fn the_nearest_open_tile_is_nearest(scene in any_map(), point in any_point(), within in 0..6i32) {
        let tile = point.floor().as_ivec2();
        let square = (-within..=within).flat_map(|y| (-within..=within).map(move |x| tile + ivec2(x, y)));
        let distance = |tile: glam::IVec2| point.distance(tile.as_vec2() + 0.5);
        let least = square.filter(|&tile| scene.grid.is_open(tile)).map(distance).min_by(f32::total_cmp);
        prop_assert_eq!(scene.grid.nearest_open(point, within as u32).map(distance), least);
    }

    #[test]
    fn a_random_tile_is_reachable_and_in_range(mut scene in any_map(), within in 0..50u32, seed: u64, has_regions: bool) {
        if has_regions {
            scene.grid.upkeep(&mut Work::unlimited());
        }
        let tile = scene.grid.random_reachable(scene.start, within, seed).unwrap();
        prop_assert!(dijkstra(&scene.grid, scene.start).contains_key(&tile));
        prop_assert!((tile - scene.start).abs().max_element() as u32 <= within);
    }
}
