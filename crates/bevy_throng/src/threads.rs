//! Lends Bevy's compute pool to the core.

use std::sync::{LazyLock, Mutex, PoisonError};

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPool, TaskPoolBuilder};
use throng::internal::{OneThread, Threads};

/// Whether steering and searches may use Bevy's compute pool. Results are the same either way.
#[derive(Resource, Clone, Copy, Debug, Deref, DerefMut, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource)]
#[type_path = "bevy_throng::threads"]
pub struct UseThreads(pub bool);

impl UseThreads {
    pub(crate) fn pool(self) -> Option<&'static TaskPool> {
        ComputeTaskPool::try_get().filter(|_| self.0).map(|pool| &**pool)
    }
}

/// A pool with no threads, which holds nothing but our jobs.
///
/// A thread that waits on a scope runs any task of that scope's pool, and in the compute pool that
/// may be a slow system of the game's. So scopes are opened here, and the compute pool's threads are
/// asked to visit. If all are busy, the caller does the jobs itself and waits for none of them.
static JOBS: LazyLock<TaskPool> = LazyLock::new(|| TaskPoolBuilder::new().num_threads(0).build());

/// Runs the jobs that are waiting, by queueing an empty one behind them.
async fn visit() {
    JOBS.scope(|scope| scope.spawn(async {}));
}

/// The calling thread, and the pool if there is one.
#[derive(Clone, Copy)]
pub(crate) struct Pool(pub Option<&'static TaskPool>);

impl Threads for Pool {
    fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync) {
        let Some(pool) = self.0.filter(|pool| pool.thread_num() > 1 && items.len() > 1) else {
            return OneThread.for_each(items, job);
        };
        let helpers = pool.thread_num().min(items.len()) - 1;
        // Whoever is free takes the next item, so a helper that wakes late holds nobody up.
        let items = Mutex::new(items.iter_mut());
        let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || std::iter::from_fn(next).for_each(&job);
        JOBS.scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(async { work() }));
            (0..helpers).for_each(|_| pool.spawn(visit()).detach());
            work();
        });
    }
}
