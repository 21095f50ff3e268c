//! Shares jobs out among the threads that a game lends. Results never depend on how.

use std::sync::{Mutex, PoisonError};

/// Calls some work on from one to so many threads at once, and returns when all have finished.
pub(crate) type Fork<'a> = &'a dyn Fn(usize, &(dyn Fn() + Sync));

/// Calls `job` once on each item, in any order and on any thread.
pub(crate) fn for_each<T: Send>(fork: Fork, items: &mut [T], job: impl Fn(&mut T) + Sync) {
    if items.len() < 2 {
        return items.iter_mut().for_each(job);
    }
    // Whoever is free takes the next item, so a thread that wakes late holds nobody up.
    let (count, items) = (items.len(), Mutex::new(items.iter_mut()));
    let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    fork(count, &|| std::iter::from_fn(next).for_each(&job));
}
