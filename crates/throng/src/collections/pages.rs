//! Lists that grow in short steps.

use std::ops::{Index, IndexMut};

use crate::work::Work;

const PAGE: usize = 512;

/// A `Vec` doubles by copying, which at millions of items is one step longer than a frame's budget.
/// This adds a page instead, and keeps its pages when cleared.
#[derive(Clone, Debug)]
pub(crate) struct Pages<T> {
    pages: Vec<Box<[T; PAGE]>>,
    len: usize,
}

/// It starts with one page, so that a game's first searches do not wait for fresh memory.
impl<T: Copy + Default> Default for Pages<T> {
    fn default() -> Self {
        Self { pages: vec![Box::new([T::default(); PAGE])], len: 0 }
    }
}

impl<T: Copy + Default> Pages<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        let index = self.len;
        if index == self.pages.len() * PAGE {
            self.add_page();
        }
        self.len += 1;
        self[index] = item;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let item = self.last()?;
        self.len -= 1;
        Some(item)
    }

    #[inline]
    pub fn last(&self) -> Option<T> {
        self.len.checked_sub(1).map(|index| self[index])
    }

    pub fn change_each(&mut self, change: impl Fn(T) -> T) {
        (0..self.len).for_each(|index| self[index] = change(self[index]));
    }

    #[cold]
    fn add_page(&mut self) {
        self.pages.push(Box::new([T::default(); PAGE]));
    }
}

impl<T> Index<usize> for Pages<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.pages[index / PAGE][index % PAGE]
    }
}

impl<T> IndexMut<usize> for Pages<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.pages[index / PAGE][index % PAGE]
    }
}

/// Fills a list that has the room up to `len` with zeroes, and returns whether it is done.
///
/// Fresh memory is slow to touch. Touching it in order, and paying for it, keeps a later step that
/// ranges over all of it from being long.
pub(crate) fn grow<T: Copy + Default>(list: &mut Vec<T>, len: usize, work: &mut Work) -> bool {
    grow_with(list, len, T::default(), work)
}

/// The same, with copies of `blank`.
pub(crate) fn grow_with<T: Copy>(list: &mut Vec<T>, len: usize, blank: T, work: &mut Work) -> bool {
    const BYTES_AT_ONCE: usize = 4096;
    while list.len() < len && !work.is_spent() {
        list.resize(len.min(list.len() + BYTES_AT_ONCE / size_of::<T>()), blank);
        work.charge(50);
    }
    list.len() == len
}
