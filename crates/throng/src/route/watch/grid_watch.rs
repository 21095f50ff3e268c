//! The watch over one grid, which passes each route to the watch over its view.

use std::sync::Arc;

use slotmap::{Key, SecondaryMap};

use super::subject::{Alert, Subject, Subjects, WatchId};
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
#[derive(Debug, Default)]
pub struct Watch<K: Key> {
    subjects: Subjects<K>,
    owned: SecondaryMap<K, Vec<WatchId>>,
    /// One for each view that has routes.
    views: Vec<ViewWatch>,
}

impl<K: Key> Watch<K> {
    /// Starts to watch a route. Edits since its search began are not missed.
    pub fn route(&mut self, owner: K, grid: &Grid, route: Arc<Route>) -> WatchId {
        let view = grid.ready_view(&route.class).unwrap_or(grid.view());
        // A query's route may come from a view of its own, whose history says nothing of this one's.
        let now = view.edit_log.edits();
        let seen = if route.searched.is_of_same_grid(now) { route.searched } else { now };
        self.add(owner, &view.class, Some(route), seen)
    }

    /// Waits for anything to open, on behalf of a request that has just failed.
    pub fn failure(&mut self, owner: K, grid: &Grid, request: &RouteRequest) -> WatchId {
        let view = request.class().ok().and_then(|class| grid.ready_view(&class));
        let view = view.unwrap_or(grid.view());
        self.add(owner, &view.class, None, view.edit_log.edits())
    }

    /// Ends all of an owner's watches but these. The indexes drop their entries as they meet them.
    pub fn keep_only(&mut self, owner: K, kept: &[Option<WatchId>]) {
        let Some(owned) = self.owned.get_mut(owner) else { return };
        let ended = owned.extract_if(.., |id| !kept.contains(&Some(*id)));
        for Subject { class, .. } in ended.filter_map(|id| self.subjects.remove(id)) {
            self.views.iter_mut().filter(|it| it.class == class).for_each(|it| it.count -= 1);
        }
        if owned.is_empty() {
            self.owned.remove(owner);
        }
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
        self.views.retain(|view_watch| view_watch.count > 0);
        for _ in 0..self.views.len() {
            // Each call starts with the next, so that a busy view cannot starve the others.
            self.views.rotate_left(1);
            self.views[0].upkeep(&mut self.subjects, grid, is_spare, work, alerts);
            if work.is_spent() {
                return;
            }
        }
    }

    fn add(
        &mut self,
        owner: K,
        class: &Arc<AgentClass>,
        route: Option<Arc<Route>>,
        seen: Revision,
    ) -> WatchId {
        let index = self.views.iter().position(|it| it.class == *class).unwrap_or_else(|| {
            self.views.push(ViewWatch::new(class.clone()));
            self.views.len() - 1
        });
        let (class, has_heard_of_shortcut) = (class.clone(), false);
        let subject = |id| Subject { id, owner, class, route, seen, has_heard_of_shortcut };
        let id = self.subjects.insert_with_key(subject);
        self.owned.entry(owner).into_iter().for_each(|it| it.or_default().push(id));
        self.views[index].enqueue(id, &self.subjects);
        id
    }
}
