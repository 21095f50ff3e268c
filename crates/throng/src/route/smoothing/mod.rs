//! String pulling, with exact geometry.

mod fixed_point;
pub(crate) mod hexes;
mod hull;
mod leg_prices;
mod string_pulling;
mod sweep;
mod vertex;

pub(crate) use self::fixed_point::{TILE, centre, to_fixed, to_tiles};
pub(crate) use self::string_pulling::Smoother;
pub(crate) use self::vertex::Vertex;
