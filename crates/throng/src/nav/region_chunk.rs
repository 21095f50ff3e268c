//! A square of the map, divided into the pieces that are joined inside it.

use glam::{IVec2, ivec2};

use super::cells::Cells;
use crate::collections::{Bits, runs_through};
use crate::geometry::{Area, Topology};
use crate::work::Work;

pub(super) const BITS: u32 = 5;
pub(super) const SIDE: i32 = 1 << BITS;
const AREA: usize = (SIDE * SIDE) as usize;

/// A piece's member in each of the two passes.
pub(super) type Piece = [u32; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct Chunk {
    /// Each passable tile's piece. Most chunks have one piece, and need no labels.
    labels: Option<Box<[u16; AREA]>>,
    pub pieces: Vec<Piece>,
    /// Whether the pieces are exactly the chunk's joined areas. An edit can split or join them.
    pub is_fresh: bool,
}

fn slot(tile: IVec2) -> usize {
    ((tile.y & (SIDE - 1)) * SIDE + (tile.x & (SIDE - 1))) as usize
}

impl Chunk {
    #[inline]
    pub fn label(&self, tile: IVec2) -> usize {
        self.labels.as_ref().map_or(0, |labels| labels[slot(tile)].into())
    }

    pub fn set_label(&mut self, tile: IVec2, label: usize) {
        if label != self.label(tile) {
            self.labels.get_or_insert_with(|| Box::new([0; AREA]))[slot(tile)] = label as u16;
        }
    }

    /// Whether edits have left so many pieces that some must be dead.
    pub fn is_cluttered(&self) -> bool {
        self.pieces.len() >= AREA
    }

    /// Finds the pieces again. Each inherits its members from the old piece of one of its tiles.
    pub fn relabel(
        &mut self,
        (cells, passable): (&Cells, &Bits),
        origin: IVec2,
        topology: Topology,
        work: &mut Work,
    ) {
        let (old, is_hex) = (std::mem::take(self), topology.is_hex());
        let mut unlabelled: [u64; SIDE as usize] = std::array::from_fn(|y| {
            passable.word(origin + ivec2(0, y as i32)) >> (origin.x & 63) & ((1 << SIDE) - 1)
        });
        work.charge(4);
        let mut seeds = Vec::new();
        while let Some(first) = unlabelled.iter().position(|&row| row != 0) {
            let x = unlabelled[first].trailing_zeros();
            let old_label = old.label(ivec2(x as i32, first as i32));
            let label = self.pieces.len();
            self.pieces.push(old.pieces.get(old_label).copied().unwrap_or_default());
            if !cells.sides.is_empty() {
                let seed = origin + ivec2(x as i32, first as i32);
                self.flood_among_sides(&mut unlabelled, seed, cells, topology, work);
                continue;
            }
            seeds.push((first, 1 << x));
            while let Some((y, seed)) = seeds.pop() {
                let runs = runs_through(unlabelled[y], seed);
                unlabelled[y] &= !runs;
                let slant = if is_hex { runs } else { 0 };
                let beside = [(y.wrapping_sub(1), runs | slant << 1), (y + 1, runs | slant >> 1)];
                for (next, runs) in beside {
                    if unlabelled.get(next).is_some_and(|row| row & runs != 0) {
                        seeds.push((next, runs));
                    }
                }
                // Labels start at 0, so the first piece needs none written.
                let mut unwritten = if label == 0 { 0 } else { runs };
                work.charge_eighths(3 + unwritten.count_ones() / 2);
                while unwritten != 0 {
                    self.set_label(ivec2(unwritten.trailing_zeros() as i32, y as i32), label);
                    unwritten &= unwritten - 1;
                }
            }
        }
        self.is_fresh = true;
    }

    /// Labels the last piece a tile at a time, since a closed side can part any run.
    fn flood_among_sides(
        &mut self,
        unlabelled: &mut [u64; SIDE as usize],
        seed: IVec2,
        cells: &Cells,
        topology: Topology,
        work: &mut Work,
    ) {
        let (area, mut seeds) = (Area::of(seed & -SIDE).grown(0, SIDE - 1), vec![seed]);
        while let Some(tile) = seeds.pop() {
            let (row, bit) =
                (&mut unlabelled[(tile.y - area.min.y) as usize], 1 << (tile.x - area.min.x));
            if *row & bit != 0 {
                *row &= !bit;
                work.charge_eighths(2);
                self.set_label(tile, self.pieces.len() - 1);
                let joined = topology.sides() & !cells.sides_at(tile).parted();
                seeds.extend(joined.map(|it| tile + it.offset()).filter(|&it| area.contains(it)));
            }
        }
    }
}
