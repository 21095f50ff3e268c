//! Rooms, against a flood fill.

use std::collections::{BTreeMap, BTreeSet};

use rand::prelude::*;
use throng::glam::{IVec2, UVec2, ivec2};
use throng::*;

use crate::stage::tiles;

const SIZE: IVec2 = ivec2(18, 14);
const DOORS: [Terrain; 2] = [Terrain::door(2.0), Terrain::open_door(2.0)];

fn beside(grid: &Grid, tile: IVec2) -> impl Iterator<Item = IVec2> {
    grid.topology().edges().map(move |it| tile + it.0)
}

/// Each room's tiles, and its doors.
fn flood_fill(grid: &Grid) -> BTreeMap<Vec<[i32; 2]>, BTreeSet<[[i32; 2]; 2]>> {
    let is_floor = |it: Option<Terrain>| {
        it.is_some_and(|it| it.crossing_cost().is_some() && !DOORS.contains(&it))
    };
    let (mut rooms, mut seen) = (BTreeMap::new(), BTreeSet::new());
    for first in tiles(IVec2::ZERO, SIZE).filter(|&it| is_floor(grid.get(it))) {
        let (mut open, mut own, mut doors) = (vec![first], Vec::new(), BTreeSet::new());
        while let Some(tile) = open.pop() {
            if !seen.insert(tile.to_array()) {
                continue;
            }
            own.push(tile.to_array());
            for next in beside(grid, tile) {
                let side = grid.side(tile, next).map_or(Terrain::OPEN, |it| it.terrain());
                let beyond = grid.get(next).filter(|_| is_floor(Some(side)));
                open.extend(is_floor(beyond).then_some(next));
                if DOORS.contains(&side) || beyond.is_some_and(|it| DOORS.contains(&it)) {
                    doors.insert([tile, next].map(|it| it.to_array()));
                }
            }
        }
        own.sort_unstable();
        rooms.extend((!own.is_empty()).then_some((own, doors)));
    }
    rooms
}

#[test]
fn after_any_edits_rooms_equal_a_flood_fill_and_those_untouched_keep_their_ids() {
    use Terrain as T;
    let terrains = [
        T::WALL,
        T::WALL,
        T::WALL,
        T::GAP,
        T::OPEN,
        T::OPEN,
        T::preference(2.5),
        T::breakable(3.0),
        DOORS[0],
        DOORS[1],
    ];
    for seed in 0..24 {
        let (rng, topology) = (
            &mut StdRng::seed_from_u64(seed),
            [Topology::EIGHT_WAY, Topology::HEX][seed as usize % 2],
        );
        let (mut grid, mut rooms) = (Grid::new(18, 14, topology).unwrap(), Rooms::default());
        let (mut live, mut before) = (BTreeSet::new(), BTreeMap::new());
        for round in 0..200 {
            for _ in 0..rng.random_range(1..8) {
                let (tile, terrain) = (
                    ivec2(rng.random_range(0..SIZE.x), rng.random_range(0..SIZE.y)),
                    *terrains.choose(rng).unwrap(),
                );
                let next = beside(&grid, tile).choose(rng).unwrap();
                match rng.random_range(0..40) {
                    0 => grid.unload(tile, UVec2::splat(2), |_| true),
                    1..4 => grid
                        .load(tile, (SIZE - tile).min(IVec2::splat(2)).as_uvec2(), |_| {
                            Some(terrain)
                        })
                        .unwrap(),
                    4..10 if seed > 7 => grid.set_side(Side::new(tile, next, terrain)).unwrap(),
                    10..16 => grid.remove_side(tile, next),
                    _ => _ = grid.set(tile, terrain),
                }
            }
            for change in rooms.update(&grid) {
                assert!(match change {
                    RoomChange::Added(new) => live.insert(new),
                    RoomChange::Removed(gone) => live.remove(&gone),
                    RoomChange::Split { from, new } => live.contains(&from) && live.insert(new),
                    RoomChange::Merged { gone, into } => live.remove(&gone) && live.contains(&into),
                    _ => false,
                });
            }
            assert!(rooms.all().eq(live.iter().copied()));
            let tiles_of = |room| {
                Vec::from_iter(BTreeSet::from_iter(rooms.tiles(room).map(|it| it.to_array())))
            };
            let doors_of = |room| {
                rooms.doors(&grid, room).into_iter().map(|it| it.map(|it| it.to_array())).collect()
            };
            let found = BTreeMap::from_iter(rooms.all().map(|it| (tiles_of(it), doors_of(it))));
            assert_eq!(found, flood_fill(&grid), "seed {seed}, round {round}");
            let now = BTreeMap::from_iter(rooms.all().map(|it| (tiles_of(it), it)));
            assert!(now.iter().all(|(tiles, &id)| rooms.size(id) as usize == tiles.len()
                && before.get(tiles).is_none_or(|&it| it == id)));
            before = now;
        }
    }
}

#[test]
fn a_hut_is_cut_from_the_open_air_and_stays_while_its_door_opens() {
    let (mut grid, mut rooms) = (Grid::new(40, 40, Topology::EIGHT_WAY).unwrap(), Rooms::default());
    let [RoomChange::Added(air)] = rooms.update(&grid)[..] else { panic!("there is one room") };
    let walls = tiles(ivec2(5, 5), ivec2(5, 5)).filter(|it| (it - 7).abs().max_element() == 2);
    walls.filter(|&it| it != ivec2(7, 5)).for_each(|it| grid.set(it, Terrain::WALL).unwrap());
    assert_eq!(rooms.update(&grid), []);
    let door = |terrain| Footprint::new(ivec2(7, 5), UVec2::ONE, terrain);
    grid.set_footprint(0, door(DOORS[1])).unwrap();
    let changes = rooms.update(&grid);
    let hut = rooms.room_of(ivec2(7, 7)).unwrap();
    assert_eq!(changes, [RoomChange::Split { from: air, new: hut }]);
    assert_eq!([air, hut].map(|it| rooms.is_enclosed(&grid, it)), [false, true]);
    grid.set_footprint(0, door(DOORS[0])).unwrap();
    assert_eq!((rooms.update(&grid), rooms.size(hut)), (vec![], 9));
    grid.remove_footprint(0);
    assert_eq!(rooms.update(&grid), [RoomChange::Merged { gone: hut, into: air }]);
}
