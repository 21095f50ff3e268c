//! One bit for each tile, so that 64 of a row are read at once.

use glam::{IVec2, ivec2};

use super::ring::{Ring, Window, round};

/// Tiles off the map read as clear. The default has no tiles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bits {
    ring: Ring<6, 0>,
    words: Vec<u64>,
}

impl Bits {
    pub fn clear(window: Window) -> Self {
        let ring = Ring::new(window);
        Self { ring, words: vec![0; ring.len()] }
    }

    pub fn full(window: Window) -> Self {
        let (mut bits, Window { bounds, .. }) = (Self::clear(window), window);
        for y in bounds.min.y..=bounds.max.y {
            for (x, word) in bits_between(bounds.min.x, bounds.max.x) {
                bits.words[bits.ring.slot_inside(ivec2(x, y))] = word;
            }
        }
        bits
    }

    /// See [`Ring::follow`].
    pub fn follow(&mut self, window: Window) {
        if !self.is_unsized() {
            self.ring.follow(window, &mut self.words, 0);
        }
    }

    pub fn is_unsized(&self) -> bool {
        self.words.is_empty()
    }

    #[inline]
    pub fn get(&self, tile: IVec2) -> bool {
        self.word(tile) >> (tile.x & 63) & 1 == 1
    }

    /// The same for a tile that is known to be on the map. Any other gives nonsense, but no panic.
    #[inline]
    pub fn get_inside(&self, tile: IVec2) -> bool {
        self.word_inside(tile) >> (tile.x & 63) & 1 == 1
    }

    #[inline]
    fn word_inside(&self, tile: IVec2) -> u64 {
        round(&self.words, self.ring.along(tile)).copied().unwrap_or(0)
    }

    /// The word that holds a tile.
    #[inline]
    pub fn word(&self, tile: IVec2) -> u64 {
        if self.ring.has(tile) { self.word_inside(tile) } else { 0 }
    }

    #[inline]
    pub fn word_mut(&mut self, tile: IVec2) -> Option<&mut u64> {
        self.ring.slot(tile).and_then(|index| self.words.get_mut(index))
    }

    #[inline]
    pub fn set(&mut self, tile: IVec2, is_set: bool) {
        if let Some(word) = self.word_mut(tile) {
            *word = *word & !(1 << (tile.x & 63)) | u64::from(is_set) << (tile.x & 63);
        }
    }
}

/// The words that hold the bits from `first` to `last`: where each starts, and which of its bits they are.
pub(crate) fn bits_between(first: i32, last: i32) -> impl Iterator<Item = (i32, u64)> {
    (first & !63..=last).step_by(64).map(move |start| {
        (start, u64::MAX << (first - start).max(0) & u64::MAX >> (start + 63 - last).max(0))
    })
}

/// The runs of set bits in `row` that hold a bit of `seeds`.
pub(crate) fn runs_through(row: u64, seeds: u64) -> u64 {
    // Adding a seed carries through the rest of its run.
    let upward = |row: u64, seeds: u64| (row.wrapping_add(seeds) ^ row) & row | seeds;
    let seeds = seeds & row;
    upward(row, seeds) | upward(row.reverse_bits(), seeds.reverse_bits()).reverse_bits()
}

/// Sets or clears the same bit in each of some words.
#[inline]
pub(crate) fn set_bits<const N: usize>(words: &mut [u64; N], bit: u32, values: [bool; N]) {
    for (word, is_set) in words.iter_mut().zip(values) {
        *word = *word & !(1 << bit) | u64::from(is_set) << bit;
    }
}
