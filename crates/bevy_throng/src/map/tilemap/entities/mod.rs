//! What is particular to bevy_ecs_tilemap, where each tile is an entity.

mod backlog;
mod changes;
mod removals;
mod shape;
mod tag;
mod ticks;
mod tiles;

pub(super) use self::backlog::put_off;
pub(super) use self::changes::{find_changes, find_removals};
pub(crate) use self::removals::Removals;
pub(super) use self::shape::Shapes;
pub(crate) use self::tag::FromTable;
pub(super) use self::tiles::read_tiles;
