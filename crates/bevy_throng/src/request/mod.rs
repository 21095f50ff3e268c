//! Routes without agents: through the queue, or at once.

mod events;
mod pathfinder;
mod places;
mod route_request;

pub use self::events::{RouteFailed, RouteFound};
pub use self::pathfinder::Pathfinder;
pub(crate) use self::places::record_places;
pub use self::route_request::RouteRequest;
