//! Fits the tilemaps of one map to its lattice, by where they lie in the world.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::{DAffine2, DMat2, DVec2};
use bevy::prelude::*;
use throng::{Grid, GridError};

use super::lattice::{Laid, Lattice};
use super::part::{Part, size_of};
use super::parts::Parts;
use super::sheet::Sheet;

/// A tilemap with terrain that is further than this many tiles from another is a chunk of its own.
const FURTHEST_LAYER: f64 = 4.0;

/// A tile of another size than the map's may be up to this many times as long, or as short.
const MOST_SCALE: f64 = 32.0;

/// The parts that these sheets make. `before` are those that the map has had until now.
pub(super) fn survey(
    sheets: &[Laid],
    lattice: &Lattice,
    before: &Parts,
    grid: &Grid,
) -> Result<Parts, String> {
    let place_of = |(sheet, centres): &Laid| {
        DAffine2::from_translation(grid.tile_on(sheet.floor, IVec2::ZERO).as_dvec2())
            * lattice.place_of(centres)
    };
    let mut ranked = Vec::from_iter(sheets);
    ranked.sort_by_cached_key(|it| lattice.rank(it));
    let (mut parts, mut placed) = (Parts::default(), EntityHashMap::<(&Sheet, DVec2)>::default());
    // Ground that is there already comes first, if there is not room for all.
    let stayed = sheets.iter().filter_map(|laid @ (sheet, _)| {
        let (old, first) = (before.get(sheet.tilemap)?, place_of(laid).translation);
        let is_same = old.is_like(&Part::new(sheet, old.offset));
        (is_same && first.abs_diff_eq(old.offset.as_dvec2(), 1.0)).then_some(old)
    });
    let mut bounds = stayed.map(|it| it.bounds).reduce(|a, b| a.union(b));
    let has_ground = bounds.is_some();
    for laid @ (sheet, _) in ranked {
        let place = place_of(laid);
        let is_regular = lattice.fits(laid) && place.is_finite();
        let is_wanted = || before.get(sheet.tilemap).is_some() || matters(laid, sheets);
        if !(is_regular || can_be_resampled(place) && is_wanted()) {
            let it = sheet.tilemap;
            warn_once!("tilemap {it} is left out of its NavMap: its tiles are unlike the map's");
            continue;
        }
        // Far enough out to be too far, near enough that sums cannot overflow.
        let first = place.translation.clamp(DVec2::splat(-1e8), DVec2::splat(1e8));
        // A layer that is exactly half a tile out must not flicker between two places.
        let offset = (first + 0.51).floor().as_ivec2();
        let mut part = Part::new(sheet, offset);
        if is_regular {
            let base = parts.over(part.bounds).into_iter().find_map(|base| {
                let (under, at) = placed.get(&base.tilemap)?;
                is_layer_of(sheet, under, first - at).then_some((base.offset, first - at))
            });
            if let Some((base, shift)) = base {
                // Up to half a tile is no offset at all, whichever way it goes.
                let tiles = ((shift.abs() - 0.51).ceil() * shift.signum()).as_ivec2();
                part = Part::new(sheet, base + tiles);
                part.is_ground = tiles == IVec2::ZERO;
            } else {
                placed.insert(sheet.tilemap, (sheet, first));
            }
        } else {
            let to_tiles = DAffine2 { translation: first - offset.as_dvec2(), ..place };
            part = Part::resampled(sheet, offset, to_tiles.as_affine2());
        }
        let is_on_floor = |tile| {
            let (floor, under) = grid.floor_of(tile);
            floor == sheet.floor && grid.floor_rows().is_none_or(|rows| rows.contains(&under.y))
        };
        if part.is_ground && ![part.bounds.min, part.bounds.max].into_iter().all(is_on_floor) {
            let it = sheet.tilemap;
            error_once!(
                "tilemap {it} is left out of its NavMap: give its rows to `NavMap::with_floor_rows`"
            );
            continue;
        }
        if part.is_ground {
            let all = bounds.map_or(part.bounds, |it| it.union(part.bounds));
            match check(all) {
                Ok(()) => bounds = Some(all),
                Err(why) if has_ground => {
                    error_once!(
                        "tilemap {} is left out of its NavMap until it fits: {why}",
                        sheet.tilemap
                    );
                    continue;
                }
                Err(why) => return Err(why),
            }
        }
        parts.push(before.get(sheet.tilemap).filter(|it| it.is_like(&part)).map_or(part, |it| *it));
    }
    Ok(parts)
}

/// Whether a tilemap of another pitch has terrain, or has the pitch of one that does. Any other is art.
fn matters((sheet, centres): &Laid, sheets: &[Laid]) -> bool {
    let to_own = centres.matrix2.inverse();
    let is_alike = |it: &Laid| (to_own * it.1.matrix2).abs_diff_eq(DMat2::IDENTITY, 1e-3);
    sheet.has_terrain || sheets.iter().any(|it| it.0.has_terrain && is_alike(it))
}

fn can_be_resampled(place: DAffine2) -> bool {
    let is_modest = |it: DMat2| it.to_cols_array().iter().all(|it| it.abs() <= MOST_SCALE);
    place.is_finite() && is_modest(place.matrix2) && is_modest(place.matrix2.inverse())
}

/// Whether a tilemap that lies so many tiles off another is a layer of the same level.
fn is_layer_of(sheet: &Sheet, base: &Sheet, shift: DVec2) -> bool {
    let (shift, size) = (shift.abs(), sheet.size.as_dvec2());
    let is_near = !sheet.has_terrain || shift.max_element() <= FURTHEST_LAYER + 0.01;
    let is_spare = sheet.is_empty && !base.is_empty && shift.cmplt(size - 0.5).all();
    (sheet.size, sheet.kind) == (base.size, base.kind)
        && (is_spare || is_near && shift.cmplt(size / 2.0).all())
}

pub(super) fn check_size(size: UVec2) -> Result<(), String> {
    let is_allowed = size.min_element() > 0 && size.max_element() <= Grid::MAX_SIDE;
    is_allowed.then_some(()).ok_or_else(|| GridError::InvalidSize(size.x, size.y).to_string())
}

fn check(bounds: IRect) -> Result<(), String> {
    let is_too_far = |tile: &IVec2| tile.abs().max_element() > Grid::MAX_TILE;
    match [bounds.min, bounds.max].into_iter().find(is_too_far) {
        Some(tile) => Err(GridError::TooFar(tile).to_string()),
        None => check_size(size_of(bounds)),
    }
}

/// The rows that these sheets cover between them, if any is off the ground floor.
pub(super) fn floor_rows(sheets: &[Laid], lattice: &Lattice, before: &Parts) -> Option<[i32; 2]> {
    sheets.iter().find(|it| it.0.floor != 0)?;
    let flat = Vec::from_iter(
        sheets.iter().map(|&(sheet, centres)| (Sheet { floor: 0, ..sheet }, centres)),
    );
    let bounds = survey(&flat, lattice, before, &Grid::empty(lattice.topology)).ok()?.bounds();
    Some([bounds.min.y, bounds.max.y + 1])
}
