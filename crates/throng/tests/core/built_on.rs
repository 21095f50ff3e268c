//! Where an agent comes out of a wall.

use throng::glam::{IVec2, ivec2, uvec2};
use throng::*;

use crate::maps::*;

/// The first tile of a route from under a building of 3 by 3, which may end short of the goal.
fn exit(map: &TestMap, corner: IVec2, is_footprint: bool, has_regions: bool) -> IVec2 {
    let mut map = map.clone();
    if is_footprint {
        map.grid.set_footprint(0, Footprint::new(corner, uvec2(3, 3), Terrain::WALL)).unwrap();
    } else {
        (0..9).for_each(|i| map.set(corner + ivec2(i % 3, i / 3), Terrain::WALL));
    }
    if has_regions {
        map.grid.upkeep(&mut Work::unlimited());
    }
    map.find(map.request().for_agent().or_nearest()).unwrap().tiles().next().unwrap()
}

#[test]
fn an_agent_comes_out_on_its_own_side_of_a_ring_wherever_its_goal_is() {
    let mut map = TestMap::new(&vec![".".repeat(17); 17].join("/"));
    let ring_of = |tile: IVec2| tile.chebyshev_distance(ivec2(8, 8));
    let square = |side: i32| (0..side * side).map(move |i| ivec2(i % side, i / side));
    square(17).filter(|&tile| ring_of(tile) == 4).for_each(|tile| map.set(tile, Terrain::WALL));
    // Outside the ring, inside it, in its corner, and across it.
    for corner in [ivec2(1, 7), ivec2(5, 7), ivec2(5, 5), ivec2(4, 7)] {
        for start in square(3).map(|it| corner + it).filter(|&it| ring_of(it) != 4) {
            for case in 0..8 {
                (map.start, map.goal) = (start, [ivec2(0, 0), ivec2(10, 10)][case & 1]);
                let exit = exit(&map, corner, case & 2 > 0, case & 4 > 0);
                assert_eq!(ring_of(exit) < 4, ring_of(start) < 4, "{start} to {exit}, case {case}");
            }
        }
    }
}

#[test]
fn an_agent_passes_over_a_pocket_for_open_ground_that_is_about_as_near() {
    let map = TestMap::new("###....../#......../#.S....../#......../###.....G");
    for has_regions in [false, true] {
        assert_eq!(exit(&map, ivec2(2, 1), true, has_regions).y % 4, 0);
    }
}

#[test]
fn an_agent_crosses_another_wall_only_if_there_is_no_other_way() {
    let with_a_pocket = TestMap::new("#######.../#####.#.../##S...#..G/#####.#.../#######...");
    assert_eq!(exit(&with_a_pocket, ivec2(2, 1), true, true), ivec2(5, 2));
    let with_none = TestMap::new("#####.../#...#.../#..S#..G/#...#.../#####...");
    assert_eq!(exit(&with_none, ivec2(1, 1), true, true), ivec2(5, 2));
}
