//! From a request to a route's turning points.

mod best_first;
mod corridor;
mod estimate;
mod exact_limit;
mod flow_field;
mod four_way_jumps;
mod frontier;
mod goal;
mod goal_reach_scan;
mod jump_points;
mod method;
mod nearest;
mod neighbours;
mod nodes;
mod portal_chunks;
mod portal_ends;
mod portal_search;
mod request;
mod rules;
mod starts;
mod strategy;
mod target;
mod tile_search;
mod trace;
mod zone_check;

pub(crate) use self::best_first::{Finish, Found};
pub(crate) use self::flow_field::{FieldCursor, FlowField};
pub use self::goal::Goal;
pub(crate) use self::goal::GoalKind;
pub use self::method::{Heuristic, Method};
pub(crate) use self::nodes::{Node, Way};
pub use self::request::{RouteRequest, WaypointMode};
pub use self::target::Target;
pub(crate) use self::tile_search::TileSearch;
pub use self::tile_search::Visit;
pub(crate) use self::trace::{Trace, Turn};
