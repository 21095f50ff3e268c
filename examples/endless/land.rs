//! The land, as a function of a tile's number: meadows, woods, marshes, lakes, farms and ruins.

use bevy::prelude::*;
use bevy_throng::prelude::*;

use crate::stage::{GRASS, MUD, ROAD, TREE, WALL, WATER};

const TUFTS: u32 = 2;
const FLOWERS: u32 = 3;
const AUTUMN_TREE: u32 = 8;
const CROPS: u32 = 9;
const PAVING: u32 = 10;

/// Roads run this many tiles apart, and cross everything, so the land is always joined up.
const ROAD_SPACING: i32 = 48;

pub fn table() -> TerrainTable {
    TerrainTable::new([
        (WALL, Terrain::WALL),
        (TREE, Terrain::WALL),
        (AUTUMN_TREE, Terrain::WALL),
        (WATER, Terrain::GAP),
        (MUD, Terrain::cost(3.0)),
        (CROPS, Terrain::cost(2.0)),
        (ROAD, Terrain::cost(0.7)),
    ])
}

/// A point of the road that runs east from the origin.
pub fn on_road(x: i32) -> IVec2 {
    ivec2(x, -bend(x, 1))
}

pub fn texture(tile: IVec2) -> u32 {
    let across = [tile.y + bend(tile.x, 1), tile.x + bend(tile.y, 2)];
    if across.iter().any(|it| (it + 1).rem_euclid(ROAD_SPACING) < 3) {
        return ROAD;
    }
    let (chance, patch) = (random(tile, 0), noise(tile, 5, 3));
    let wet = 0.85 * noise(tile, 30, 4) + 0.15 * patch;
    let wild = 0.9 * noise(tile, 38, 5) + 0.1 * patch;
    let (plot, within) = (tile.div_euclid(IVec2::splat(8)), tile.rem_euclid(IVec2::splat(8)));
    match (wet, wild) {
        (0.74.., _) => WATER,
        (0.62.., _) if patch > 0.4 => MUD,
        (_, 0.6..) if chance < 0.1 + 0.3 * patch => [AUTUMN_TREE, TREE][usize::from(wet > 0.35)],
        (..0.4, ..0.36) if within.max_element() < 6 && random(plot, 6) < 0.7 => {
            let is_edge = within.min_element() == 0 || within.max_element() == 5;
            if is_edge && chance < 0.8 { WALL } else { PAVING }
        }
        (0.4..0.62, ..0.4) if within.max_element() < 7 && random(plot, 7) < 0.7 => CROPS,
        _ if chance > 0.97 => FLOWERS,
        _ if chance > 0.6 => TUFTS,
        _ => GRASS,
    }
}

fn bend(along: i32, seed: u32) -> i32 {
    (14.0 * (noise(ivec2(along, 0), 24, seed) - noise(IVec2::ZERO, 24, seed))) as i32
}

/// From 0 to 1, and smooth over so many tiles.
fn noise(tile: IVec2, scale: i32, seed: u32) -> f32 {
    let cell = tile.div_euclid(IVec2::splat(scale));
    let linear = (tile - cell * scale).as_vec2() / scale as f32;
    let eased = linear * linear * (3.0 - 2.0 * linear);
    let row = |y| random(cell + ivec2(0, y), seed).lerp(random(cell + ivec2(1, y), seed), eased.x);
    row(0).lerp(row(1), eased.y)
}

fn random(at: IVec2, seed: u32) -> f32 {
    let mix = |hash: u32, part: u32| {
        let hash = (hash ^ part).wrapping_mul(0x9e37_79b9);
        (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(13)
    };
    [at.x as u32, at.y as u32, seed].into_iter().fold(1, mix) as f32 / u32::MAX as f32
}
