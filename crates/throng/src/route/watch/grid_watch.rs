//! The watch over one grid, which passes each route to the watch over its view.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::subject::{Alert, Subject, Watched};
use super::view_watch::ViewWatch;
use crate::map::{AgentClass, Revision};
use crate::nav::Grid;
use crate::route::path::Route;
use crate::search::RouteRequest;
use crate::work::Work;

/// Watches the routes on one grid.
///
/// Each leg is filed by where it lies, and each route by the area in which a shortcut could help
/// it. So the work of an edit follows the routes near it, and not how many there are.
#[derive(Debug)]
pub struct Watch<K> {
    /// One for each view that has routes.
    views: Vec<ViewWatch<K>>,
}

impl<K> Default for Watch<K> {
    fn default() -> Self {
        Self { views: Vec::new() }
    }
}

impl<K: Copy> Watch<K> {
    /// Starts to watch a route. Edits since its search began are not missed.
    pub fn route(&mut self, key: K, grid: &Grid, route: Arc<Route>) -> Watched<K> {
        let view = grid.ready_view(&route.class).unwrap_or(grid.view());
        // A query's route may come from a view of its own, whose history says nothing of this one's.
        let now = view.edit_log.edits();
        let seen = if route.searched.is_of_same_grid(now) { route.searched } else { now };
        self.add(key, &view.class, Some(route), seen)
    }

    /// Waits for anything to open, on behalf of a request that has just failed.
    pub fn failure(&mut self, key: K, grid: &Grid, request: &RouteRequest) -> Watched<K> {
        let view = request.class().ok().and_then(|class| grid.ready_view(&class));
        let view = view.unwrap_or(grid.view());
        self.add(key, &view.class, None, view.edit_log.edits())
    }

    /// Takes up the grid's edits, as far as `work` allows, and adds what they mean to `alerts`.
    ///
    /// Filing a new route can wait until there is an edit. With `is_spare`, it is done now.
    pub fn upkeep(
        &mut self,
        grid: &Grid,
        is_spare: bool,
        work: &mut Work,
        alerts: &mut Vec<Alert<K>>,
    ) {
        self.views.retain(|view_watch| !view_watch.is_unused());
        for _ in 0..self.views.len() {
            // Each call starts with the next, so that a busy view cannot starve the others.
            self.views.rotate_left(1);
            self.views[0].upkeep(grid, is_spare, work, alerts);
            if work.is_spent() {
                return;
            }
        }
    }

    fn add(
        &mut self,
        key: K,
        class: &Arc<AgentClass>,
        route: Option<Arc<Route>>,
        seen: Revision,
    ) -> Watched<K> {
        let index =
            self.views.iter().position(|view_watch| view_watch.class == *class).unwrap_or_else(
                || {
                    self.views.push(ViewWatch::new(class.clone()));
                    self.views.len() - 1
                },
            );
        let view_watch = &mut self.views[index];
        let has_heard_of_shortcut = AtomicBool::new(false);
        let subject = Arc::new(Subject {
            key,
            route,
            seen,
            has_heard_of_shortcut,
            _view_watch: view_watch.subjects.clone(),
        });
        view_watch.enqueue(Arc::downgrade(&subject));
        Watched(subject)
    }
}
