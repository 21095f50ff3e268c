//! Agents that hold tiles: who has which, and who steps where next.
//!
//! Each is a *piece* on its map's *board*. It holds the tiles of one cell, and follows a *trail*, which
//! is what is left of its route. In a *round*, those who stand choose their next cells together. One
//! that has chosen holds its new cell at once, and its body follows in a *stride*.

mod choices;
mod dead_ends;
mod ground;
mod moves;
mod notice;
mod pibt;
mod piece;
mod round;
mod store;
mod stride;
mod trail;
mod way_ahead;

pub(crate) use self::notice::{Moved, Notice};
pub use self::piece::TileHolding;
pub(crate) use self::piece::{Errand, Traits};
pub(crate) use self::store::Board;
