//! Where entities are in the world's XY plane, this very tick.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::math::{Affine2, Affine3A};
use bevy::prelude::*;

/// A cycle of parents must not hang the game.
const DEEPEST_HIERARCHY: usize = 256;

/// Reads `Transform`s up the hierarchy, since `GlobalTransform` is a frame old, and wrong on the
/// frame of spawning.
#[derive(SystemParam)]
pub(crate) struct Space<'w, 's> {
    nodes: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), Allow<Disabled>>,
}

impl Space<'_, '_> {
    /// Takes an entity's own XY plane to the world's.
    pub fn plane_of(&self, entity: Entity) -> Affine2 {
        flatten(self.to_world(entity), 0.0)
    }

    /// Takes the XY of an entity's translation to the world, at its present z.
    pub fn plane_under(&self, transform: &Transform, parent: Option<&ChildOf>) -> Affine2 {
        parent.map_or(Affine2::IDENTITY, |parent| {
            flatten(self.to_world(parent.parent()), transform.translation.z)
        })
    }

    pub fn plane_holding(&self, entity: Entity) -> Option<Affine2> {
        self.nodes.get(entity).ok().map(|(transform, parent)| self.plane_under(transform, parent))
    }

    pub fn position_of(&self, entity: Entity) -> Option<Vec2> {
        let (transform, parent) = self.nodes.get(entity).ok()?;
        Some(self.plane_under(transform, parent).transform_point2(transform.translation.xy()))
    }

    fn to_world(&self, entity: Entity) -> Affine3A {
        let node = |entity| self.nodes.get(entity).ok();
        std::iter::successors(node(entity), |(_, parent)| node(parent.as_ref()?.parent()))
            .take(DEEPEST_HIERARCHY)
            .fold(Affine3A::IDENTITY, |below, (transform, _)| transform.compute_affine() * below)
    }
}

fn flatten(affine: Affine3A, z: f32) -> Affine2 {
    let axes = affine.matrix3;
    Affine2::from_cols(
        axes.x_axis.xy(),
        axes.y_axis.xy(),
        (affine.translation + axes.z_axis * z).xy(),
    )
}
