//! Lends Bevy's compute pool to the core.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPool, TaskPoolBuilder};

/// Whether steering and searches may use Bevy's compute pool. Results are the same either way.
#[derive(Resource, Clone, Copy, Debug, Deref, DerefMut, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource)]
#[type_path = "bevy_throng::threads"]
pub struct UseThreads(pub bool);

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

impl UseThreads {
    /// Calls `work` on this thread, and on enough of the pool's to make `most`.
    pub(crate) fn run(self, most: usize, work: &(dyn Fn() + Sync)) {
        let pool = ComputeTaskPool::try_get().filter(|pool| self.0 && pool.thread_num() > 1);
        let Some(pool) = pool else { return work() };
        let helpers = pool.thread_num().min(most) - 1;
        JOBS.scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(async { work() }));
            (0..helpers).for_each(|_| pool.spawn(visit()).detach());
            work();
        });
    }
}
