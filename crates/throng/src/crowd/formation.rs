//! The shapes that a squad can march in.

use std::sync::Arc;

#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use glam::{Vec2, vec2};

use crate::error::PathError;
use crate::search::Target;

/// Up to so many make a line of one rank, or a column of one file.
const FEW: usize = 6;

/// The tiles between two neighbours' discs.
const GAP: f32 = 0.4;

/// A group that is this many times as long one way as the other has a front.
const OBLONG: f32 = 1.5;

/// The shape of a squad on the march. When it loses a member, it closes up.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(opaque, Clone, Debug, Default, PartialEq))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(all(feature = "reflect", feature = "serde"), reflect(Serialize, Deserialize))]
#[non_exhaustive]
pub enum Formation {
    /// Abreast, in two ranks if there are more than six.
    Line,
    /// One behind another, in two files if there are more than six.
    Column,
    /// As near to a square as they can be.
    #[default]
    Box,
    /// Places in tiles, with x to the right and y ahead, up to 128 from the origin. They are filled
    /// from the first. Members for whom there are none follow in ranks. Places with under 0.4 tiles
    /// between their members are spread out.
    Places(#[cfg_attr(feature = "serde", serde(with = "as_list"))] Arc<[Vec2]>),
}

/// serde's own support for `Arc` is a feature, which would have a game build Bevy again.
#[cfg(feature = "serde")]
mod as_list {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Arc, Vec2};

    pub fn serialize<S: Serializer>(places: &[Vec2], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(places)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<[Vec2]>, D::Error> {
        Vec::deserialize(from).map(Arc::from)
    }
}

impl Formation {
    /// The shape that a group has, about to set out in some direction. Its longer side is its front.
    pub fn of(positions: &[Vec2], way: Vec2) -> Self {
        let middle = positions.iter().sum::<Vec2>() / positions.len() as f32;
        let offsets =
            || positions.iter().map(|&it| (it - middle).clamp_length_max(Target::MAX_RANGE));
        // Squaring an offset as a complex number doubles its angle, so that opposite ones add up.
        let (doubled, total) = offsets().fold((Vec2::ZERO, 0.0), |(sum, total), it| {
            (sum + it.rotate(it), total + it.length_squared())
        });
        let is_oblong = total + doubled.length() > OBLONG * OBLONG * (total - doubled.length());
        let across = (doubled.normalize_or_zero() + Vec2::X).normalize_or(Vec2::Y).perp();
        let ahead =
            if is_oblong { across * across.dot(way).signum() } else { way.normalize_or(Vec2::Y) };
        let mut places =
            Vec::from_iter(offsets().map(|it| vec2(-it.dot(ahead.perp()), it.dot(ahead))));
        // Gaps are filled from the back and the wings.
        let rank = |it: &Vec2| (-(2.0 * it.y).round() as i32, it.x.abs().to_bits());
        places.sort_by_key(rank);
        Self::Places(places.into())
    }

    pub(crate) fn validate(&self) -> Result<(), PathError> {
        let Self::Places(places) = self else { return Ok(()) };
        places
            .iter()
            .all(|it| it.length() <= 1.001 * Target::MAX_RANGE)
            .then_some(())
            .ok_or(PathError::InvalidRange)
    }

    /// The places of so many members, of up to some radius.
    pub(crate) fn places(&self, count: usize, radius: f32) -> Vec<Vec2> {
        let (pitch, deep) = (2.0 * radius + GAP, 1 + usize::from(count > FEW));
        let files = match self {
            Self::Line => count.div_ceil(deep),
            Self::Column => deep,
            _ => count.saturating_sub(1).isqrt() + 1,
        };
        let given =
            if let Self::Places(places) = self { &places[..count.min(places.len())] } else { &[] };
        // Those who stand shoulder to shoulder need room to wheel.
        let pairs = (1..given.len().min(4 * FEW))
            .flat_map(|a| (0..a).map(move |b| given[a].distance(given[b])));
        let scale = (pitch / pairs.fold(pitch, f32::min)).min(pitch / (2.0 * radius).max(GAP));
        let (rest, last) =
            (count - given.len(), given.iter().map(|it| scale * it.y - pitch).reduce(f32::min));
        let front = last.unwrap_or(pitch * (rest.div_ceil(files.max(1)) as f32 - 1.0) / 2.0);
        let place = |number: usize| {
            let (rank, file) = (number / files, number % files);
            let abreast = files.min(rest - rank * files);
            vec2(pitch * (file as f32 - (abreast - 1) as f32 / 2.0), front - pitch * rank as f32)
        };
        given.iter().map(|it| scale * it).chain((0..rest).map(place)).collect()
    }
}
