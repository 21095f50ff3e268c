//! Tables that speed searches up, built and mended inside the budget. None is ever needed.

mod diagonal_jumps;
mod landmark_builder;
mod landmark_scale;
mod landmarks;
mod table_set;

pub(crate) use self::diagonal_jumps::DiagonalJumpTable;
pub(crate) use self::landmarks::{GoalBounds, Landmarks};
pub(crate) use self::table_set::Tables;
