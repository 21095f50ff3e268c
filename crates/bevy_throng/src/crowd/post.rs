//! Where an agent has arrived, and how many others have arrived there too.

use std::sync::{Arc, Weak};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use throng::{Route, Target};

/// The share of the ground that agents cover when they stand round one point.
const PACKING: f32 = 0.62;

/// A number shared by all routes to one goal. It is never zero.
pub(crate) fn party_of(route: &Route) -> u32 {
    let target = route.chosen_target().filter(|_| !route.is_partial());
    let goal = target.map(|target| target.centre()).or(route.waypoints().last().copied());
    let [x, y] = goal.unwrap_or_default().to_array().map(|part| u64::from(part.to_bits()));
    ((x << 32 | y).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32 | 1
}

#[derive(Clone, Debug)]
pub(crate) struct Post {
    pub map: Entity,
    pub party: u32,
    /// What it must stay in range of, unless it was sent to a bare point.
    pub target: Option<Target>,
    /// Its clones count those who stand at this goal.
    place: Arc<()>,
}

impl Post {
    pub fn is_alone(&self) -> bool {
        Arc::strong_count(&self.place) == 1
    }
}

/// The goals at which agents stand, by map and party.
#[derive(Resource, Default)]
pub(crate) struct Gatherings(HashMap<(Entity, u32), Weak<()>>);

impl Gatherings {
    pub fn join(&mut self, map: Entity, party: u32, target: Option<Target>) -> Post {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, place| place.strong_count() > 0);
            let live = self.0.len();
            self.0.reserve(live);
        }
        let known = self.0.entry((map, party)).or_default();
        let place = known.upgrade().unwrap_or_default();
        *known = Arc::downgrade(&place);
        Post { map, party, target, place }
    }

    fn count(&self, map: Entity, party: u32) -> usize {
        self.0.get(&(map, party)).map_or(0, Weak::strong_count)
    }

    /// How near to the goal one more agent of this radius must come.
    pub fn extent(&self, map: Entity, party: u32, radius: f32) -> f32 {
        radius * (1.0 + (self.count(map, party) as f32 / PACKING).sqrt())
    }
}
