//! Containers in which no single operation is long.

mod bits;
mod disjoint_sets;
mod heap;
mod open_list;
mod pages;
mod random;
mod ring;
mod tile_map;

pub(crate) use self::bits::{Bits, bits_between, runs_through, set_bits};
pub(crate) use self::disjoint_sets::DisjointSets;
pub(crate) use self::open_list::OpenList;
pub(crate) use self::pages::{Pages, grow, grow_with};
pub(crate) use self::random::SplitMix64;
pub(crate) use self::ring::{Ring, Window, round};
pub(crate) use self::tile_map::TileMap;
