//! A list that grows without copying.

use std::ops::{Index, IndexMut};

const PAGE: usize = 512;

/// A `Vec` doubles by copying, which at millions of items is one step longer than a frame's budget.
/// This adds a page instead, and keeps its pages when cleared.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pages<T> {
    pages: Vec<Box<[T; PAGE]>>,
    len: usize,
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
