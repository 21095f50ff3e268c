//! Where entities are in the world's XY plane, this very tick.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::math::{Affine2, Affine3A};
use bevy::prelude::*;
use throng::Layout;

use crate::map::Placed;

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
    #[inline]
    pub fn plane_under(&self, transform: &Transform, parent: Option<&ChildOf>) -> Affine2 {
        parent.map_or(Affine2::IDENTITY, |parent| {
            flatten(self.to_world(parent.parent()), transform.translation.z)
        })
    }

    /// Takes an entity to its point of the world. It is quick for many children of one parent.
    pub fn locator(&self) -> impl FnMut(&Transform, Option<&ChildOf>) -> Vec2 {
        let mut last = (Entity::PLACEHOLDER, Affine3A::IDENTITY);
        move |transform, parent| {
            let Some(parent) = parent.map(ChildOf::parent) else {
                return transform.translation.xy();
            };
            if last.0 != parent {
                last = (parent, self.to_world(parent));
            }
            flatten(last.1, transform.translation.z).transform_point2(transform.translation.xy())
        }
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

/// The translation that puts an entity on a point of tile space, unless its `plane` cannot be undone.
#[inline]
pub(crate) fn translation_at(map: Placed, plane: Affine2, point: Vec2) -> Option<Vec2> {
    let world = map.layout.to_world(point);
    if plane == Affine2::IDENTITY {
        return Some(world);
    }
    Some(Layout::new(plane)?.to_tiles(world))
}

fn flatten(affine: Affine3A, z: f32) -> Affine2 {
    let axes = affine.matrix3;
    Affine2::from_cols(
        axes.x_axis.xy(),
        axes.y_axis.xy(),
        (affine.translation + axes.z_axis * z).xy(),
    )
}
