//! Regions are never wrong, and catch up.

use rand::prelude::*;
use throng::glam::ivec2;
use throng::*;

use crate::maps::*;
use crate::reference::*;

#[test]
fn a_new_wall_is_unknown_until_upkeep_and_a_new_gate_is_known_at_once() {
    let mut scene = TestMap::new("S.#.G/.....");
    let reach = |scene: &TestMap| scene.grid.can_reach(scene.start, scene.goal);
    assert_eq!(reach(&scene), Reachability::Unknown);
    scene.grid.upkeep(&mut Work::unlimited());
    assert_eq!(reach(&scene), Reachability::Yes);

    scene.set(ivec2(2, 1), Terrain::WALL);
    assert_eq!(reach(&scene), Reachability::Unknown);
    scene.grid.upkeep(&mut Work::unlimited());
    assert_eq!(reach(&scene), Reachability::No);

    scene.set(ivec2(2, 0), Terrain::OPEN);
    assert_eq!(reach(&scene), Reachability::Yes);
}

#[test]
fn a_wall_in_the_open_needs_no_survey() {
    let mut grid = open_grid(100, 100);
    grid.set_table_limit(0);
    grid.upkeep(&mut Work::unlimited());
    for x in 20..80 {
        grid.set(ivec2(x, 50), Terrain::WALL).unwrap();
    }
    assert!(!grid.needs_upkeep());
}

#[test]
fn a_split_is_found_even_if_the_map_changes_after_every_step_of_upkeep() {
    let mut grid = open_grid(200, 200);
    for y in 0..200 {
        grid.set(ivec2(100, y), Terrain::WALL).unwrap();
    }
    grid.set(ivec2(10, 1), Terrain::WALL).unwrap();
    for terrain in [Terrain::WALL, Terrain::OPEN].repeat(100) {
        grid.set(ivec2(10, 0), terrain).unwrap();
        grid.upkeep(&mut Work::units(1));
    }
    assert_eq!(grid.can_reach(ivec2(0, 0), ivec2(199, 0)), Reachability::No);
}

#[test]
fn a_lone_tile_can_be_toggled_for_ever() {
    let mut scene = TestMap::new("S####/.#.##/G####");
    scene.grid.upkeep(&mut Work::unlimited());
    for terrain in [Terrain::WALL, Terrain::OPEN].repeat(70_000) {
        scene.set(ivec2(2, 1), terrain);
    }
    assert_eq!(scene.grid.can_reach(scene.start, ivec2(2, 1)), Reachability::No);
    scene.set(ivec2(1, 1), Terrain::OPEN);
    assert_ne!(scene.grid.can_reach(scene.start, ivec2(2, 1)), Reachability::No);
}

#[test]
fn regions_agree_with_a_flood_under_edits_and_patchy_upkeep() {
    let mut known = [0; 2];
    for seed in 0..40 {
        let mut rng = StdRng::seed_from_u64(seed);
        let size = ivec2(rng.random_range(1..80), rng.random_range(1..80));
        let any_tile =
            |rng: &mut StdRng| ivec2(rng.random_range(0..size.x), rng.random_range(0..size.y));
        let mut grid = open_grid(size.x as u32, size.y as u32);
        for round in 0..30 {
            // Two walls in five is where a random map just falls apart.
            for _ in 0..if round == 0 { size.x * size.y * 3 } else { rng.random_range(1..40) } {
                let terrain = if rng.random_bool(0.4) { Terrain::WALL } else { Terrain::OPEN };
                grid.set(any_tile(&mut rng), terrain).unwrap();
                grid.upkeep(&mut Work::units(rng.random_bool(0.2).into()));
            }
            if round % 3 == 2 {
                grid.upkeep(&mut Work::unlimited());
            }
            let from = any_tile(&mut rng);
            let flood = dijkstra(&grid, from);
            for to in (0..size.x * size.y).map(|i| ivec2(i % size.x, i / size.x)) {
                let is_joined = grid.is_open(from) && flood.contains_key(&to);
                match grid.can_reach(from, to) {
                    Reachability::Unknown => assert!(grid.needs_upkeep()),
                    reach => {
                        assert_eq!(
                            reach == Reachability::Yes,
                            is_joined,
                            "seed {seed}, round {round}: {from} to {to}"
                        );
                        known[usize::from(is_joined)] += 1;
                    }
                }
            }
        }
    }
    assert!(known.iter().all(|&count| count > 10_000));
}
