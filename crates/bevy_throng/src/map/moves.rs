//! Finds the footprints that have moved, without working out where the rest are.

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::disabled::QueryAll;
use crate::space::Space;

/// Goes on a footprint and on its ancestors. Change detection does not see removals, so it holds
/// whether the entity had a `Transform`, and its parent, when it was last looked at.
#[derive(Component, Default, PartialEq)]
pub(super) struct MoveWatch(Option<(bool, Option<Entity>)>);

type Watched<'a> = (Entity, &'a mut MoveWatch, Option<Ref<'a, Transform>>, Option<&'a ChildOf>);

#[derive(SystemParam)]
pub(crate) struct Moves<'w, 's> {
    watched: QueryAll<'w, 's, Watched<'static>>,
    children: QueryAll<'w, 's, &'static Children>,
    commands: Commands<'w, 's>,
}

impl Moves<'_, '_> {
    /// The watched entities whose own transform or parent has changed since the last call.
    pub(super) fn take(&mut self, space: &Space) -> Vec<Entity> {
        let (mut moved, mut ancestors) = (Vec::new(), EntityHashSet::new());
        for (entity, mut watch, transform, parent) in self.watched.iter_mut() {
            if watch.set_if_neq(MoveWatch(Some((transform.is_some(), parent.map(ChildOf::parent)))))
            {
                ancestors.extend(space.lineage(entity).skip(1));
                moved.push(entity);
            } else if transform.is_some_and(|it| it.is_changed()) {
                moved.push(entity);
            }
        }
        for ancestor in ancestors.into_iter().filter(|&it| !self.watched.contains(it)) {
            self.commands.entity(ancestor).try_insert(MoveWatch::default());
        }
        moved
    }

    /// Those, and the watched entities below them.
    pub(super) fn with_descendants(&self, mut open: Vec<Entity>) -> EntityHashSet {
        let mut moved = EntityHashSet::new();
        while let Some(entity) = open.pop() {
            if moved.insert(entity)
                && let Ok(children) = self.children.get(entity)
            {
                open.extend(children.iter().filter(|&child| self.watched.contains(child)));
            }
        }
        moved
    }
}
