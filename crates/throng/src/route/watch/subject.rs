//! A watched route, and the alerts that its owner gets.

use std::sync::Arc;

use glam::Vec2;
use slotmap::{SlotMap, new_key_type};

use crate::map::{AgentClass, Revision};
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

new_key_type! {
    /// Names a route, or a wait for one, under a [`Watch`](super::Watch).
    pub struct WatchId;
}

/// A [`Concern`], and whose it is.
#[derive(Clone, Copy, Debug)]
pub struct Alert<K> {
    pub owner: K,
    pub watched: WatchId,
    pub concern: Concern,
}

pub(super) type Subjects<K> = SlotMap<WatchId, Subject<K>>;

#[derive(Debug)]
pub(super) struct Subject<K> {
    pub id: WatchId,
    pub owner: K,
    pub class: Arc<AgentClass>,
    /// `None` for a request that failed, and waits for any opening.
    pub route: Option<Arc<Route>>,
    /// The view's edits that the route, or the failure, already allows for.
    pub seen: Revision,
    pub has_heard_of_shortcut: bool,
}

impl<K: Copy> Subject<K> {
    pub fn alert(&mut self, concern: Concern, work: &mut Work, alerts: &mut Vec<Alert<K>>) {
        // This pays for the owner to act on it, too.
        work.charge(3);
        if concern != Concern::Shortcut || !std::mem::replace(&mut self.has_heard_of_shortcut, true)
        {
            alerts.push(Alert { owner: self.owner, watched: self.id, concern });
        }
    }
}
