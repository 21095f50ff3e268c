//! One bit for each tile, so that 64 of a row are read at once.

use glam::IVec2;

/// Tiles off the map read as clear. The default has no tiles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bits {
    words_across: usize,
    words: Vec<u64>,
}

impl Bits {
    pub fn clear(size: IVec2) -> Self {
        let words_across = (size.x as usize).div_ceil(64);
        Self { words_across, words: vec![0; words_across * size.y as usize] }
    }

    pub fn full(size: IVec2) -> Self {
        let mut bits = Self::clear(size);
        for row in bits.words.chunks_exact_mut(bits.words_across) {
            row.fill(u64::MAX);
            row[row.len() - 1] >>= -size.x & 63;
        }
        bits
    }

    pub fn is_unsized(&self) -> bool {
        self.words.is_empty()
    }

    #[inline]
    pub fn get(&self, tile: IVec2) -> bool {
        self.word(tile) >> (tile.x & 63) & 1 == 1
    }

    /// The word that holds a tile.
    #[inline]
    pub fn word(&self, tile: IVec2) -> u64 {
        self.index(tile).and_then(|index| self.words.get(index)).copied().unwrap_or(0)
    }

    #[inline]
    pub fn word_mut(&mut self, tile: IVec2) -> Option<&mut u64> {
        self.index(tile).and_then(|index| self.words.get_mut(index))
    }

    #[inline]
    pub fn set(&mut self, tile: IVec2, is_set: bool) {
        if let Some(word) = self.word_mut(tile) {
            *word = *word & !(1 << (tile.x & 63)) | u64::from(is_set) << (tile.x & 63);
        }
    }

    #[inline]
    fn index(&self, tile: IVec2) -> Option<usize> {
        let (column, row) = (tile.x as u32 as usize / 64, usize::from(u16::try_from(tile.y).ok()?));
        (column < self.words_across).then_some(row * self.words_across + column)
    }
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
