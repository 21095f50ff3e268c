//! Tells the owners of routes which edits concern them, without looking at the other routes.

mod entries;
mod grid_watch;
mod spatial_index;
mod subject;
mod view_watch;

pub use self::grid_watch::Watch;
pub use self::subject::{Alert, Concern, Place, WatchId};
