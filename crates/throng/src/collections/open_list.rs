//! The open list: an exact priority queue that is nearly always constant time.
//!
//! One step raises F by little, so the live values lie in a narrow window. A ring of fine buckets
//! covers that window, and each bucket is a stack with its lowest F on top. An entry that falls
//! outside the window, or belongs far down a stack, goes to a heap instead. Nothing is ever sorted or
//! moved between the two, so no single operation is long.
//!
//! Among equal F the newest comes first, which carries a search straight across open ground.

use glam::IVec2;

use super::heap::Heap;
use crate::geometry::{Cost, TileId};

const WORDS: usize = 64;
const BUCKETS: usize = WORDS * 64;

/// A fixed store never grows by copying. The heap takes any excess.
const LINKS: usize = 1 << 14;

/// How far down a stack an entry may be put.
const DEEPEST: usize = 6;

/// The link at the bottom of every stack. Its F is the highest, so anything can go on top of it.
const FLOOR: u16 = 0;

#[derive(Clone, Copy, Debug)]
struct Link {
    f: Cost,
    tile: TileId,
    next: u16,
}

#[derive(Clone, Debug)]
pub(crate) struct OpenList {
    tops: Box<[u16; BUCKETS]>,
    /// A bit for each bucket that holds anything, and a bit for each word of those that is not zero.
    filled: [u64; WORDS],
    filled_words: u64,
    links: Vec<Link>,
    free_link: u16,
    /// An F belongs to bucket `f >> shift`. The ring holds those from `first_bucket` on.
    shift: u32,
    first_bucket: u64,
    heap: Heap,
}

impl Default for OpenList {
    fn default() -> Self {
        Self::with_room(LINKS)
    }
}

impl OpenList {
    /// A list that will seldom have more entries than this. On a small map, that saves most of its memory.
    pub fn with_room(entries: usize) -> Self {
        let mut links = Vec::with_capacity(entries.min(LINKS));
        links.push(Link { f: Cost::MAX, tile: TileId::default(), next: FLOOR });
        Self {
            tops: Box::new([FLOOR; BUCKETS]),
            filled: [0; WORDS],
            filled_words: 0,
            links,
            free_link: FLOOR,
            shift: 0,
            first_bucket: 0,
            heap: Heap::default(),
        }
    }

    /// Empties the list, and sizes the ring for steps that raise F by up to `window`.
    pub fn begin(&mut self, window: Cost) {
        while self.filled_words != 0 {
            let word = self.filled_words.trailing_zeros() as usize;
            self.filled[word] = 0;
            self.tops[word * 64..][..64].fill(FLOOR);
            self.filled_words &= self.filled_words - 1;
        }
        self.links.truncate(1);
        self.free_link = FLOOR;
        self.shift = (window / BUCKETS as Cost + 1).next_power_of_two().trailing_zeros();
        self.first_bucket = 0;
        self.heap.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, f: Cost, tile: TileId) {
        let bucket = f >> self.shift;
        let slot = bucket as usize % BUCKETS;
        let next = self.tops[slot];
        let is_outside = bucket.wrapping_sub(self.first_bucket) >= BUCKETS as u64;
        if is_outside || (self.free_link == FLOOR && !self.add_link()) {
            return self.heap.push(f, tile);
        }
        if self.link(next).f < f {
            return self.push_under(next, f, tile);
        }
        let index = self.free_link;
        self.free_link = std::mem::replace(self.link(index), Link { f, tile, next }).next;
        self.tops[slot] = index;
        self.filled[slot / 64] |= 1 << (slot % 64);
        self.filled_words |= 1 << (slot / 64);
    }

    /// Renames its tiles, as the origin moves.
    pub fn shift(&mut self, by: IVec2) {
        self.links.iter_mut().for_each(|link| link.tile = link.tile.moved(by));
        self.heap.shift(by);
    }

    /// Puts an entry a little way down a stack, or else in the heap.
    fn push_under(&mut self, mut above: u16, f: Cost, tile: TileId) {
        for _ in 0..DEEPEST {
            let next = self.link(above).next;
            if self.link(next).f >= f {
                let index = self.free_link;
                self.free_link = std::mem::replace(self.link(index), Link { f, tile, next }).next;
                self.link(above).next = index;
                return;
            }
            above = next;
        }
        self.heap.push(f, tile);
    }

    /// Takes the entry with the lowest F.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Cost, TileId)> {
        let mut slot = self.first_bucket as usize % BUCKETS;
        if self.tops[slot] == FLOOR {
            slot = self.next_filled_slot(slot);
        }
        let index = self.tops[slot];
        let Link { f, tile, next } = *self.link(index);
        if index == FLOOR || self.heap.lowest() < f {
            return self.pop_heap(index == FLOOR);
        }
        self.link(index).next = std::mem::replace(&mut self.free_link, index);
        self.tops[slot] = next;
        self.first_bucket = f >> self.shift;
        Some((f, tile))
    }

    /// The F that [`pop`](Self::pop) would give.
    pub fn lowest(&mut self) -> Option<Cost> {
        let mut slot = self.first_bucket as usize % BUCKETS;
        if self.tops[slot] == FLOOR {
            slot = self.next_filled_slot(slot);
        }
        Some(self.link(self.tops[slot]).f.min(self.heap.lowest())).filter(|&it| it < Cost::MAX)
    }

    fn pop_heap(&mut self, ring_is_empty: bool) -> Option<(Cost, TileId)> {
        let (f, tile) = self.heap.pop()?;
        if ring_is_empty || f >> self.shift > self.first_bucket {
            self.first_bucket = f >> self.shift;
        }
        Some((f, tile))
    }

    /// Moves on from a bucket that has run empty, and only now clears its bit. If the ring is
    /// empty, this stays where it is.
    #[inline(always)]
    fn next_filled_slot(&mut self, from: usize) -> usize {
        let word = from / 64;
        self.filled[word] &= !(1 << (from % 64));
        let ahead = self.filled[word] >> (from % 64);
        if ahead != 0 {
            return (from + ahead.trailing_zeros() as usize) % BUCKETS;
        }
        self.filled_words &= !(u64::from(self.filled[word] == 0) << word);
        if self.filled_words == 0 {
            return from;
        }
        let skipped = self.filled_words.rotate_right(word as u32 + 1).trailing_zeros();
        let word = (word + 1 + skipped as usize) % WORDS;
        (word * 64 + self.filled[word].trailing_zeros() as usize) % BUCKETS
    }

    #[inline(always)]
    fn link(&mut self, index: u16) -> &mut Link {
        &mut self.links[usize::from(index)]
    }

    /// Frees a link that this search has not used yet, if any is left.
    fn add_link(&mut self) -> bool {
        let has_room = self.links.len() < LINKS;
        if has_room {
            self.free_link = self.links.len() as u16;
            self.links.push(self.links[0]);
        }
        has_room
    }
}
