//! A grid's views. The default is always there, and others are made when first asked for.

use std::sync::{Arc, OnceLock};

use super::view::View;

pub(super) const MAX_VIEWS: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Views {
    pub default: View,
    /// A caller that will not wait can add to these through a shared reference.
    pub others: Box<[OnceLock<Box<View>>; MAX_VIEWS - 1]>,
    pub unfilled: Vec<View>,
}

impl Views {
    pub fn new(default: View) -> Self {
        Self { default, others: Box::default(), unfilled: Vec::new() }
    }

    pub fn ready(&self) -> impl Iterator<Item = &View> {
        let others = self.others.iter().map_while(|slot| slot.get().map(Box::as_ref));
        std::iter::once(&self.default).chain(others)
    }

    pub fn ready_mut(&mut self) -> impl Iterator<Item = &mut View> {
        let others = self.others.iter_mut().map_while(|slot| slot.get_mut().map(Box::as_mut));
        std::iter::once(&mut self.default).chain(others)
    }

    /// Applies an edit to every view, half-made ones included.
    #[inline]
    pub fn edit(&mut self, mut edit: impl FnMut(&mut View)) {
        self.ready_mut().for_each(&mut edit);
        self.unfilled.iter_mut().for_each(edit);
    }

    /// The oldest view that no search or route holds, if there is no room for another.
    pub fn surplus(&self) -> Option<usize> {
        let is_idle = |slot: &OnceLock<Box<View>>| {
            slot.get().is_some_and(|view| Arc::strong_count(&view.class) == 1)
        };
        self.others.last()?.get().and_then(|_| self.others.iter().position(is_idle))
    }

    /// Returns the first empty slot, having emptied one if need be.
    pub fn make_room(&mut self) -> Option<usize> {
        if let Some(slot) = self.surplus() {
            self.others[slot].take();
            self.others[slot..].rotate_left(1);
        }
        self.others.iter().position(|slot| slot.get().is_none())
    }
}
