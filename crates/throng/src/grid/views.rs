//! A grid's views. The default is always there, and others are made when first asked for.

use std::sync::{Arc, OnceLock};
use std::task::Poll;

use super::{Grid, Mover, View};
use crate::error::PathError;
use crate::work::Work;

/// Half-made views that are kept. One more than can be wanted at once by a planner's searches.
const MOST_UNFILLED: usize = 5;

#[derive(Clone, Debug)]
pub(super) struct Views {
    pub default: View,
    /// A caller that will not wait can add to these through a shared reference.
    others: Box<[OnceLock<Box<View>>; Grid::MAX_VIEWS - 1]>,
    unfilled: Vec<View>,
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
            slot.get().is_some_and(|view| Arc::strong_count(&view.mover) == 1)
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

impl Grid {
    /// The default agent's view.
    #[inline]
    pub(crate) fn view(&self) -> &View {
        &self.views.default
    }

    #[inline]
    pub(crate) fn ready_view(&self, mover: &Mover) -> Option<&View> {
        match mover.is_default() {
            true => Some(self.view()),
            false => self.views.ready().find(|view| *view.mover == *mover),
        }
    }

    /// A mover's view, made in one step if there is none.
    #[inline]
    pub(crate) fn view_now(&self, mover: &Mover) -> Result<&View, PathError> {
        let make = || {
            let mut view = self.unfilled_view(mover);
            view.fill(&self.tiles, &mut Work::unlimited());
            Box::new(self.with_links(view))
        };
        // Another thread may take a slot first, for the same mover or another.
        let mut slots = self.views.others.iter().map(|slot| &**slot.get_or_init(make));
        self.ready_view(mover)
            .or_else(|| slots.find(|view| *view.mover == *mover))
            .ok_or(PathError::TooManyViews)
    }

    /// Works on making a mover's view.
    pub(crate) fn prepare(
        &mut self,
        mover: &Mover,
        work: &mut Work,
    ) -> Poll<Result<(), PathError>> {
        let begun = self.views.unfilled.iter().position(|view| *view.mover == *mover);
        let begun = begun.map(|index| self.views.unfilled.remove(index));
        if self.ready_view(mover).is_some() {
            return Poll::Ready(Ok(()));
        }
        let slot = self.views.make_room().ok_or(PathError::TooManyViews)?;
        let mut view = begun.unwrap_or_else(|| self.unfilled_view(mover));
        if !view.fill(&self.tiles, work) {
            self.views.unfilled.truncate(MOST_UNFILLED - 1);
            self.views.unfilled.insert(0, view);
            return Poll::Pending;
        }
        work.charge(4 * self.links.len() as u32);
        self.views.others[slot] = OnceLock::from(Box::new(self.with_links(view)));
        Poll::Ready(Ok(()))
    }

    fn unfilled_view(&self, mover: &Mover) -> View {
        View::unfilled(mover.clone(), self.size().as_ivec2(), self.topology())
    }

    fn with_links(&self, mut view: View) -> View {
        self.links.iter().for_each(|(&key, link)| view.add_link(key, link));
        view
    }
}
