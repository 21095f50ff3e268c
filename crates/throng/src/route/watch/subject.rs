//! A watched route, and the alerts that its owner gets.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use glam::Vec2;

use crate::map::Revision;
use crate::route::path::Route;
use crate::work::Work;

/// What an edit means for a watched route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Concern {
    /// It can no longer be walked at this place.
    Blocked(Place),
    /// It has become dearer at this place.
    Dearer(Place),
    /// There may now be a better route, or any route at all. This is said once.
    Shortcut,
}

/// A place on a route. It does not matter to an agent that has passed it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// The waypoint at the end of its leg.
    pub(crate) before: usize,
    /// In view space.
    pub(crate) point: Vec2,
}

/// A [`Concern`], and whose it is.
#[derive(Clone, Debug)]
pub struct Alert<K> {
    /// The key that was given to the watch.
    pub key: K,
    /// What is being watched for that key.
    pub watched: Watched<K>,
    /// What has happened.
    pub concern: Concern,
}

/// Keeps a route, or a wait for one, under a [`Watch`](super::Watch). Dropping every clone ends that.
#[derive(Clone, Debug)]
pub struct Watched<K>(pub(super) Arc<Subject<K>>);

impl<K> PartialEq for Watched<K> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Debug)]
pub(super) struct Subject<K> {
    pub key: K,
    /// `None` for a request that failed, and waits for any opening.
    pub route: Option<Arc<Route>>,
    /// The view's edits that the route, or the failure, already allows for.
    pub seen: Revision,
    pub has_heard_of_shortcut: AtomicBool,
    /// Counts the subjects of a view.
    pub _view_watch: Arc<()>,
}

impl<K: Copy> Subject<K> {
    pub fn alert(self: &Arc<Self>, concern: Concern, work: &mut Work, alerts: &mut Vec<Alert<K>>) {
        // This pays for the owner to act on it, too.
        work.charge(3);
        if concern != Concern::Shortcut || !self.has_heard_of_shortcut.swap(true, Ordering::Relaxed)
        {
            alerts.push(Alert { key: self.key, watched: Watched(self.clone()), concern });
        }
    }
}

pub(super) type Handle<K> = Weak<Subject<K>>;
