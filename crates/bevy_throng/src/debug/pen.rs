//! Draws on the ground, whichever plane that is.

use bevy::gizmos::gizmos::GizmoBuffer;
use bevy::prelude::*;
use throng::PlacedGrid;

use crate::space::{GroundPlane, Space};

/// Points are of the world's ground plane, unless they are said to be from a tile's centre.
pub(super) struct Pen<'a, Config: GizmoConfigGroup> {
    buffer: &'a mut GizmoBuffer<Config, ()>,
    ground: GroundPlane,
    height: f32,
}

impl<'a, Config: GizmoConfigGroup> Pen<'a, Config> {
    /// A pen at the height of a map.
    pub fn new(
        buffer: &'a mut GizmoBuffer<Config, ()>,
        space: &Space,
        map: Option<Entity>,
    ) -> Self {
        // In 2D, gizmos are drawn over everything anyway.
        let map = map.filter(|_| *space.ground != GroundPlane::XY);
        Self { buffer, ground: *space.ground, height: map.map_or(0.0, |map| space.height_of(map)) }
    }

    pub fn line(&mut self, [from, to]: [Vec2; 2], color: impl Into<Color>) {
        self.buffer.line(self.lift(from), self.lift(to), color);
    }

    pub fn strip(&mut self, points: impl IntoIterator<Item = Vec2>, color: impl Into<Color>) {
        let (ground, height) = (self.ground, self.height);
        self.buffer.linestrip(points.into_iter().map(|point| ground.lift(point, height)), color);
    }

    /// A line between two points that are given from a tile's centre, in tile space.
    pub fn on_tile(
        &mut self,
        map: PlacedGrid,
        tile: IVec2,
        ends: [Vec2; 2],
        color: impl Into<Color>,
    ) {
        self.line(ends.map(|end| map.centre(tile) + map.layout.vector_to_world(end)), color);
    }

    pub fn circle(&mut self, centre: Vec2, radius: f32, color: impl Into<Color>) {
        self.buffer.circle(self.flat_at(centre), radius, color).resolution(16);
    }

    pub fn arrow(&mut self, [from, to]: [Vec2; 2], tip: f32, color: impl Into<Color>) {
        self.buffer.arrow(self.lift(from), self.lift(to), color).with_tip_length(tip);
    }

    pub fn text(&mut self, centre: Vec2, text: &str, size: f32, color: impl Into<Color>) {
        self.buffer.text(self.flat_at(centre), text, size, Vec2::ZERO, color);
    }

    fn lift(&self, point: Vec2) -> Vec3 {
        self.ground.lift(point, self.height)
    }

    /// Lays something that is drawn in XY on the ground, face up.
    fn flat_at(&self, point: Vec2) -> Isometry3d {
        let up = self.ground.lift(Vec2::ZERO, 1.0);
        Isometry3d::new(self.lift(point), Quat::from_rotation_arc(Vec3::Z, up))
    }
}

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct OverlayGizmos;

pub(super) const LINE_WIDTH: f32 = 1.5;

/// Keeps lines in front of the floor that they lie on.
pub(super) const DEPTH_BIAS: f32 = -0.02;
