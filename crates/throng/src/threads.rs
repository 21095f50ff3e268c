//! The seam through which a game lends its threads.

/// Runs jobs that do not depend on each other. Results never depend on how it shares them out.
pub trait Threads {
    /// Calls `job` once on each item, in any order and on any thread, and returns when all are done.
    fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync);
}

/// Runs every job on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct OneThread;

impl Threads for OneThread {
    fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync) {
        items.iter_mut().for_each(job);
    }
}
