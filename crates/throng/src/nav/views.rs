//! A grid's views: those that the simulation reads, and a cache of those that only queries do.
//!
//! They are kept apart so that no query changes what the simulation does.

use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::view::View;
use crate::map::AgentClass;

pub(super) const MAX_VIEWS: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Views {
    pub default: View,
    pub others: Vec<View>,
    pub unfilled: Vec<View>,
    pub queried: QueryCache,
}

impl Views {
    pub fn new(default: View) -> Self {
        Self { default, others: Vec::new(), unfilled: Vec::new(), queried: QueryCache::default() }
    }

    /// The simulation's views.
    pub fn ready(&self) -> impl Iterator<Item = &View> {
        std::iter::once(&self.default).chain(&self.others)
    }

    pub fn ready_mut(&mut self) -> impl Iterator<Item = &mut View> {
        std::iter::once(&mut self.default).chain(&mut self.others)
    }

    /// Every view that is not half-made.
    #[inline]
    pub fn whole_mut(&mut self) -> impl Iterator<Item = &mut View> {
        std::iter::once(&mut self.default).chain(&mut self.others).chain(self.queried.iter_mut())
    }

    /// Applies an edit to every view, half-made ones included.
    #[inline]
    pub fn edit(&mut self, mut edit: impl FnMut(&mut View)) {
        self.whole_mut().for_each(&mut edit);
        self.unfilled.iter_mut().for_each(edit);
    }

    /// Whether the simulation can have another view, if need be in place of the oldest that none of
    /// its searches or routes holds.
    pub fn make_room(&mut self) -> bool {
        let is_full = |others: &[View]| 1 + others.len() == MAX_VIEWS;
        let idle = self.others.iter().position(|view| Arc::strong_count(&view.class) == 1);
        if let Some(index) = idle.filter(|_| is_full(&self.others)) {
            self.others.remove(index);
        }
        !is_full(&self.others)
    }
}

/// The least recently used comes first, and is dropped to make room.
#[derive(Debug, Default)]
pub(super) struct QueryCache(Mutex<Vec<Arc<View>>>);

impl QueryCache {
    pub fn get_or_make(&self, class: &AgentClass, make: impl FnOnce() -> View) -> Arc<View> {
        let mut views = self.lock();
        let view = match views.iter().position(|view| *view.class == *class) {
            Some(index) => views.remove(index),
            None => Arc::new(make()),
        };
        if views.len() == MAX_VIEWS {
            views.remove(0);
        }
        views.push(view.clone());
        view
    }

    pub fn lock(&self) -> MutexGuard<'_, Vec<Arc<View>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut View> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).iter_mut().map(Arc::make_mut)
    }
}

/// A copy of a grid shares no view with the original.
impl Clone for QueryCache {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().iter().map(|view| Arc::new(View::clone(view))).collect()))
    }
}

/// A view that stays valid though another query pushes it out of the cache.
#[derive(Clone)]
pub(crate) enum ViewRef<'a> {
    Ready(&'a View),
    Queried(Arc<View>),
}

impl Deref for ViewRef<'_> {
    type Target = View;

    #[inline]
    fn deref(&self) -> &View {
        match self {
            Self::Ready(view) => view,
            Self::Queried(view) => view,
        }
    }
}
