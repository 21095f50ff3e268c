//! Fits the tilemaps of one map together, by where they lie in the world.

use bevy::math::Affine2;
use bevy::prelude::*;
use throng::{Grid, GridError, Layout, Topology};

use super::part::Part;
use crate::map::nav_map::FLAT;

/// A tilemap, with the transform from its indices to their centres in the world.
pub(super) type Sheet = (Part, Affine2);

/// The grid that some tilemaps need.
pub(super) struct Survey {
    pub parts: Vec<Part>,
    pub size: UVec2,
    pub topology: Topology,
    /// Takes tile space to the world.
    pub to_world: Affine2,
}

impl Survey {
    /// The first sheet sets the shape and the size of a tile, and `squares` is how squares join.
    pub fn of(sheets: &[Sheet], squares: Topology) -> Result<Self, String> {
        sheets.iter().try_for_each(|(part, _)| check(part.size))?;
        let (first, frame) = sheets[0];
        let topology = if first.is_hex() { Topology::HEX } else { squares };
        if !first.is_hex() && topology == Topology::HEX {
            return Err("its topology is for hexes, and its tilemap is not".into());
        }
        let to_index = Layout::new(frame).ok_or(FLAT)?.affine().matrix2.inverse();
        let mut parts = vec![first];
        for &(mut part, centres) in &sheets[1..] {
            // A layer that is exactly half a tile out must not flicker between two places.
            let offset = (to_index * (centres.translation - frame.translation) + 0.01).round();
            let fits = (to_index * centres.matrix2).abs_diff_eq(Mat2::IDENTITY, 1e-3);
            if fits && part.is_hex() == first.is_hex() && offset.is_finite() {
                // Far enough out to be too far, near enough that sums cannot overflow.
                part.offset = offset.clamp(Vec2::splat(-1e8), Vec2::splat(1e8)).as_ivec2();
                parts.push(part);
            } else {
                let (it, first) = (part.tilemap, first.tilemap);
                warn_once!(
                    "tilemap {it} is left out of its NavMap: its tiles are unlike those of {first}"
                );
            }
        }

        let corners = || parts.iter().flat_map(Part::corners);
        let [min, max] =
            [IVec2::min, IVec2::max].map(|pick| corners().reduce(pick).unwrap_or_default());
        let size = (max - min + 1).as_uvec2();
        check(size)?;
        parts.sort_by_key(|part| part.tilemap.index_u32());
        parts.iter_mut().for_each(|part| part.offset -= min);
        let [origin, x, y] = [IVec2::ZERO, IVec2::X, IVec2::Y].map(|tile| topology.centre(tile));
        let to_tiles = Affine2::from_cols(x - origin, y - origin, origin).inverse();
        let to_world = frame * (Affine2::from_translation(min.as_vec2()) * to_tiles);
        Ok(Self { parts, size, topology, to_world })
    }
}

fn check(size: UVec2) -> Result<(), String> {
    let is_allowed = size.min_element() > 0 && size.max_element() <= Grid::MAX_SIDE;
    is_allowed.then_some(()).ok_or_else(|| GridError::InvalidSize(size.x, size.y).to_string())
}
