//! Local avoidance: the velocity that each body chooses, given what its neighbours last did.

mod bins;
mod body;
mod chooser;
mod encounter;
mod fast_math;
mod half_planes;
mod heap;
mod lanes;
mod limits;
mod neighbour;
mod patience;
mod proximity_grid;
mod right_of_way;
mod skirting;
mod steering;
mod turns;

pub(crate) use self::body::{Body, Course, NextChoice, Role};
pub(crate) use self::fast_math::FastMath;
pub(crate) use self::neighbour::{Neighbour, Stance};
pub(crate) use self::proximity_grid::ProximityGrid;
pub(crate) use self::steering::{HOLDERS_MINDED, Steering, steer_alone};
pub(crate) use self::turns::{LONGEST_STEP, Turns, steps_in};
