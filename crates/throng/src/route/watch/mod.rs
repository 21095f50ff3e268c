//! Tells the owners of routes which edits concern them, without looking at the other routes.

mod entries;
mod index;
mod post;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use glam::Vec2;

use self::post::Post;
use super::Route;
use crate::grid::{Grid, Mover, Revision};
use crate::search::RouteRequest;
use crate::work::Work;

/// What an edit means for a watched route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Concern {
    /// It can no longer be walked at this place.
    Blocked(Place),
    /// It has become dearer at this place.
    Dearer(Place),
    /// There may now be a better route, or any route at all. This is said once.
    Shortcut,
}

/// A place on a route. [`Follower::has_passed`](crate::internal::Follower::has_passed) says if it matters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// The waypoint at the end of its leg.
    pub(crate) before: usize,
    /// In view space.
    pub(crate) point: Vec2,
}

/// A [`Concern`], and whose it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Alert<K> {
    /// The key that was given to the watch.
    pub key: K,
    /// What is being watched for that key.
    pub watched: Watched<K>,
    /// What has happened.
    pub concern: Concern,
}

/// Keeps a route, or a wait for one, under a [`Watch`]. Dropping every clone ends that.
#[derive(Clone, Debug)]
pub struct Watched<K>(Arc<Subject<K>>);

impl<K> PartialEq for Watched<K> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Debug)]
struct Subject<K> {
    key: K,
    /// `None` for a request that failed, and waits for any opening.
    route: Option<Arc<Route>>,
    /// The view's edits that the route, or the failure, already allows for.
    seen: Revision,
    has_heard_of_shortcut: AtomicBool,
    /// Counts the subjects of a post.
    _post: Arc<()>,
}

impl<K: Copy> Subject<K> {
    fn alert(self: &Arc<Self>, concern: Concern, work: &mut Work, alerts: &mut Vec<Alert<K>>) {
        // This pays for the owner to act on it, too.
        work.charge(3);
        if concern != Concern::Shortcut || !self.has_heard_of_shortcut.swap(true, Ordering::Relaxed)
        {
            alerts.push(Alert { key: self.key, watched: Watched(self.clone()), concern });
        }
    }
}

type Handle<K> = Weak<Subject<K>>;

/// Watches the routes on one grid.
///
/// Each leg is filed by where it lies, and each route by the area in which a shortcut could help
/// it. So the work of an edit follows the routes near it, and not how many there are.
#[derive(Debug)]
pub struct Watch<K> {
    /// One for each view that has routes.
    posts: Vec<Post<K>>,
}

impl<K> Default for Watch<K> {
    fn default() -> Self {
        Self { posts: Vec::new() }
    }
}

impl<K: Copy> Watch<K> {
    /// Starts to watch a route. Edits since its search began are not missed.
    pub fn route(&mut self, key: K, route: Arc<Route>) -> Watched<K> {
        let (mover, seen) = (route.mover.clone(), route.searched);
        self.add(key, &mover, Some(route), seen)
    }

    /// Waits for anything to open, on behalf of a request that has just failed.
    pub fn failure(&mut self, key: K, grid: &Grid, request: &RouteRequest) -> Watched<K> {
        let view = request.mover().ok().and_then(|mover| grid.ready_view(&mover));
        let view = view.unwrap_or(grid.view());
        self.add(key, &view.mover, None, view.journal.edits())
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
        self.posts.retain(|post| !post.is_deserted());
        for _ in 0..self.posts.len() {
            // Each call starts with the next, so that a busy view cannot starve the others.
            self.posts.rotate_left(1);
            self.posts[0].upkeep(grid, is_spare, work, alerts);
            if work.is_spent() {
                return;
            }
        }
    }

    fn add(
        &mut self,
        key: K,
        mover: &Arc<Mover>,
        route: Option<Arc<Route>>,
        seen: Revision,
    ) -> Watched<K> {
        let index = self.posts.iter().position(|post| post.mover == *mover).unwrap_or_else(|| {
            self.posts.push(Post::new(mover.clone()));
            self.posts.len() - 1
        });
        let post = &mut self.posts[index];
        let has_heard_of_shortcut = AtomicBool::new(false);
        let subject = Arc::new(Subject {
            key,
            route,
            seen,
            has_heard_of_shortcut,
            _post: post.subjects.clone(),
        });
        post.enlist(Arc::downgrade(&subject));
        Watched(subject)
    }
}
