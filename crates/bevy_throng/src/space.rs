//! Where entities are on the ground, this very tick.

use bevy::ecs::system::SystemParam;
use bevy::math::{Affine2, Affine3A, DAffine2, DAffine3, DVec3};
use bevy::prelude::*;

use crate::disabled::QueryAll;

/// A cycle of parents must not hang the game.
const DEEPEST_HIERARCHY: usize = 256;

/// The plane that maps lie in. Every `Vec2` of the world that the plugin takes or gives is a point
/// of it, and an agent's height above it is left to the game.
///
/// Choose it with [`PathfindingPlugin::on_plane`](crate::PathfindingPlugin::on_plane).
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[type_path = "bevy_throng::space"]
#[non_exhaustive]
pub enum GroundPlane {
    /// For a 2D game: a point is `translation.xy()`.
    #[default]
    XY,
    /// For a 3D game: a point is `translation.xz()`.
    XZ,
}

impl GroundPlane {
    /// The point of the plane that lies under a position.
    #[inline]
    pub fn flatten(self, position: Vec3) -> Vec2 {
        self.upright(position).xy()
    }

    /// The position at some height over a point of the plane.
    #[inline]
    pub fn lift(self, point: Vec2, height: f32) -> Vec3 {
        self.upright(point.extend(height))
    }

    #[inline]
    pub(crate) fn height(self, position: Vec3) -> f32 {
        self.upright(position).z
    }

    /// Moves a position over another point, at the same height.
    #[inline]
    pub(crate) fn put(self, position: &mut Vec3, point: Vec2) {
        *position = self.lift(point, self.height(*position));
    }

    /// The rotation in this plane that a turn about z is in XY.
    #[inline]
    pub(crate) fn turn(self, about_z: Quat) -> Quat {
        match self {
            Self::XY => about_z,
            Self::XZ => Quat::from_xyzw(0.0, -about_z.z, 0.0, about_z.w),
        }
    }

    /// Swaps the height with the last axis, or back.
    #[inline]
    fn upright(self, vector: Vec3) -> Vec3 {
        match self {
            Self::XY => vector,
            Self::XZ => vector.xzy(),
        }
    }
}

/// Reads `Transform`s up the hierarchy, since `GlobalTransform` is a frame old, and wrong on the
/// frame of spawning.
#[derive(SystemParam)]
pub(crate) struct Space<'w, 's> {
    nodes: QueryAll<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
    pub ground: Res<'w, GroundPlane>,
}

impl Space<'_, '_> {
    /// Takes an entity's own ground plane to the world's.
    pub fn plane_of(&self, entity: Entity) -> Affine2 {
        self.exact_plane_of(entity).as_affine2()
    }

    /// The same in `f64`, for a map, whose tiles may lie far from its entity.
    pub fn exact_plane_of(&self, entity: Entity) -> DAffine2 {
        self.project_exactly(entity, *self.ground)
    }

    /// That for its XY plane, where a tilemap is drawn whatever the ground is.
    #[cfg(feature = "tilemap_chunk")]
    pub fn face_of(&self, entity: Entity) -> DAffine2 {
        self.project_exactly(entity, GroundPlane::XY)
    }

    #[cfg(feature = "tilemap_chunk")]
    pub fn own_transform(&self, entity: Entity) -> Option<&Transform> {
        Some(self.nodes.get(entity).ok()?.0)
    }

    /// Takes an entity's space to that of an ancestor, or to the world if it is not one.
    #[cfg(feature = "tilemap_chunk")]
    pub fn to_ancestor(&self, entity: Entity, ancestor: Entity) -> DAffine3 {
        compose_exactly(entity, |it| self.node(it).filter(|_| it != ancestor))
    }

    #[cfg(feature = "debug")]
    pub fn height_of(&self, entity: Entity) -> f32 {
        self.ground.height(self.to_world(entity).translation.into())
    }

    /// Takes an entity's flattened translation to the world, at its present height.
    #[inline]
    pub fn plane_under(&self, transform: &Transform, parent: Option<&ChildOf>) -> Affine2 {
        parent.map_or(Affine2::IDENTITY, |parent| {
            let height = self.ground.height(transform.translation);
            self.project(self.to_world(parent.parent()), height)
        })
    }

    /// Like [`plane_under`](Self::plane_under), and quick for many children of one parent.
    pub fn planes(&self) -> impl FnMut(&Transform, &ChildOf) -> Affine2 {
        let (ground, mut last) = (*self.ground, (Entity::PLACEHOLDER, Affine3A::IDENTITY));
        move |transform, parent| {
            if last.0 != parent.parent() {
                last = (parent.parent(), self.to_world(parent.parent()));
            }
            self.project(last.1, ground.height(transform.translation))
        }
    }

    pub fn position_of(&self, entity: Entity) -> Option<Vec2> {
        let (transform, parent) = self.nodes.get(entity).ok()?;
        let own = self.ground.flatten(transform.translation);
        Some(self.plane_under(transform, parent).transform_point2(own))
    }

    /// An entity, its parent, and so on.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let parent = |&entity: &Entity| Some(self.nodes.get(entity).ok()?.1?.parent());
        std::iter::successors(Some(entity), parent).take(DEEPEST_HIERARCHY)
    }

    fn node(&self, entity: Entity) -> Option<(&Transform, Option<Entity>)> {
        let (transform, parent) = self.nodes.get(entity).ok()?;
        Some((transform, parent.map(ChildOf::parent)))
    }

    fn to_world(&self, entity: Entity) -> Affine3A {
        compose(entity, |it| self.node(it))
    }

    fn project_exactly(&self, entity: Entity, own: GroundPlane) -> DAffine2 {
        let affine = compose_exactly(entity, |it| self.node(it));
        let [x, y] = Vec2::AXES.map(|axis| affine.matrix3 * own.lift(axis, 0.0).as_dvec3());
        let flatten = |it: DVec3| if *self.ground == GroundPlane::XY { it.xy() } else { it.xz() };
        DAffine2::from_cols(flatten(x), flatten(y), flatten(affine.translation))
    }

    /// What a transform does to its own ground plane, at some height, as seen on the world's.
    fn project(&self, affine: Affine3A, height: f32) -> Affine2 {
        let own = *self.ground;
        let [x, y] = Vec2::AXES.map(|axis| affine.transform_vector3(own.lift(axis, 0.0)));
        let origin = affine.transform_point3(own.lift(Vec2::ZERO, height));
        let [x, y, origin] = [x, y, origin].map(|it| self.ground.flatten(it));
        Affine2::from_cols(x, y, origin)
    }
}

/// An entity's transform to the world, given each entity's own transform and parent.
pub(crate) fn compose<'a>(
    entity: Entity,
    node: impl Fn(Entity) -> Option<(&'a Transform, Option<Entity>)>,
) -> Affine3A {
    compose_exactly(entity, node).as_affine3a()
}

/// In a recentred world a chunk lies far from its map, and the map as far the other way. In `f32`,
/// whatever stands on the chunk would lose its place between the two.
fn compose_exactly<'a>(
    entity: Entity,
    node: impl Fn(Entity) -> Option<(&'a Transform, Option<Entity>)>,
) -> DAffine3 {
    std::iter::successors(node(entity), |&(_, parent)| node(parent?))
        .take(DEEPEST_HIERARCHY)
        .map(|(transform, _)| transform.compute_affine().as_daffine3())
        .reduce(|below, above| above * below)
        .unwrap_or_default()
}
