//! Routes without agents: through the queue, or at once.

mod pathfinder;
mod places;
mod queued;
mod route_request;

pub use self::pathfinder::Pathfinder;
pub(crate) use self::places::record_places;
#[cfg(feature = "tilemap")]
pub(crate) use self::queued::ask_again_after_rebuilds;
pub use self::queued::{RouteFailed, RouteFound};
pub(crate) use self::queued::{RouteRequests, report_answers, take_requests};
pub use self::route_request::RouteRequest;
