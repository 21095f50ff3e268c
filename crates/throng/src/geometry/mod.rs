//! Tiles, steps, lines and costs, with no map in them.

mod area;
mod clearance;
mod cost;
pub(crate) mod hex;
mod layout;
mod line;
mod rings;
mod segment;
mod step;
mod topology;

pub(crate) use self::area::Area;
pub(crate) use self::clearance::Clearance;
pub(crate) use self::cost::{Cost, Distance, PLAIN, PLAIN_STEP, Rate, cost_of, in_tiles};
pub use self::layout::Layout;
pub(crate) use self::line::{Line, Span};
pub(crate) use self::rings::Rings;
pub(crate) use self::segment::nearest_on_segment;
pub(crate) use self::step::{Step, Steps, TileId};
pub use self::topology::Topology;
