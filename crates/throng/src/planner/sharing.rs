//! Which requests share a search, and whether one is worth starting.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use super::queue::{Scheduling, Ticket};
use crate::map::Revision;
use crate::nav::Grid;
use crate::route::{Route, Shared, SharedField};
use crate::search::RouteRequest;
use crate::work::Work;

/// Fewer requests than this never share a field, however long their own searches.
const LEAST_SHARERS: usize = 8;

/// About what it costs to read a route from a field, in units.
const READING_UNITS: u64 = 40;

/// A field is kept for this long after it last served, and there are at most so many.
const KEPT: Duration = Duration::from_secs(10);
const MOST_FIELDS: usize = 16;

/// Each field at work must be read into the cache again on every frame, and takes a slot from
/// ordinary searches.
const FIELDS_AT_ONCE: usize = 2;

/// What a field takes before it has spread at all, and for each tile.
const LEAST_BYTES: usize = 1 << 19;
const BYTES_PER_TILE: usize = 16;

/// A number that is the same for all requests that could share a search, and seldom for others.
pub(super) fn share_key_of(request: &RouteRequest, scheduling: Scheduling) -> Option<u64> {
    let class = request.class().ok().filter(|_| !scheduling.is_spare)?;
    let mut hasher = DefaultHasher::new();
    match scheduling.group {
        Some(group) => (group, request.radius.to_bits()).hash(&mut hasher),
        None => {
            (request.shared_goal()?.to_array().map(f32::to_bits), class.width).hash(&mut hasher)
        }
    }
    Some(hasher.finish())
}

/// What is known of a goal as one search for it ends.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    /// The units that this search took, and how many more requests wait.
    pub each: u64,
    pub waiting: usize,
    pub tick: u64,
    pub now: Duration,
}

/// A shared search that a slot has borrowed.
#[derive(Debug)]
pub(super) struct Checkout {
    pub id: u64,
    pub shared: Shared,
}

#[derive(Debug)]
struct Share<M> {
    id: u64,
    share_key: u64,
    map: M,
    group: Option<u64>,
    sample: RouteRequest,
    /// `None` while it is checked out.
    shared: Option<Shared>,
    /// The last state of the grid that it is known to be right for, and the tick as it began.
    began: (Revision, u64),
    last_used: Duration,
    most_units: u64,
    bytes: usize,
}

#[derive(Debug)]
pub(super) struct Sharing<M> {
    shares: Vec<Share<M>>,
    /// Fields whose memory is being given back.
    retired: Vec<SharedField>,
    begun: u64,
}

impl<M: Copy + Eq> Share<M> {
    fn is_for<K>(&self, ticket: &Ticket<K, M>) -> bool {
        (Some(self.share_key), self.group) == (ticket.share_key, ticket.scheduling.group)
            && self.map == ticket.map
            && self.sample.has_rules_of(&ticket.request)
            && match self.group {
                Some(_) => self.sample.radius == ticket.request.radius,
                None => self.sample.goal == ticket.request.goal,
            }
    }

    fn catch_up(&mut self, grid: &Grid) {
        if let Some(Shared::Goal(shared_field)) = &mut self.shared
            && self.began.0 != grid.revision()
            && shared_field.outlasts_edits(grid, &self.sample.goal).is_some()
        {
            self.began.0 = grid.revision();
        }
    }

    /// An edit that touches a field spoils it only for requests made since. To the others it is like any edit
    /// during a search, so constant building cannot starve them.
    fn serves<K>(&self, ticket: &Ticket<K, M>, grid: &Grid) -> bool {
        let (revision, tick) = self.began;
        self.is_for(ticket)
            && revision.is_of_same_grid(grid.revision())
            && (revision == grid.revision() || ticket.made_after < tick)
    }
}

impl<M: Copy + Eq> Sharing<M> {
    pub fn new() -> Self {
        Self { shares: Vec::new(), retired: Vec::new(), begun: 0 }
    }

    /// The search that a request should use, if any. A group's is begun by its first member.
    pub fn find<K>(&mut self, ticket: &Ticket<K, M>, grid: &Grid) -> Option<u64> {
        ticket.share_key?;
        let found =
            self.shares.iter().find(|share| share.serves(ticket, grid)).map(|share| share.id);
        found.or_else(|| {
            ticket.scheduling.group?;
            Some(self.begin(ticket, Shared::Group(Vec::new()), (grid.revision(), u64::MAX))?.id)
        })
    }

    /// Whether a search cannot be checked out just now.
    pub fn is_busy(&self, id: u64) -> bool {
        let is_field = |share: &&Share<M>| share.group.is_none();
        let checked_out =
            self.shares.iter().filter(is_field).filter(|share| share.shared.is_none());
        self.shares.iter().find(|share| share.id == id).is_some_and(|share| {
            share.shared.is_none() || is_field(&share) && checked_out.count() >= FIELDS_AT_ONCE
        })
    }

    pub fn check_out(&mut self, id: u64, grid: &Grid, now: Duration) -> Option<Checkout> {
        let index = self.shares.iter().position(|share| share.id == id && !self.is_busy(id))?;
        let room = self.room_on(self.shares[index].map, grid);
        let share = &mut self.shares[index];
        let mut shared = share.shared.take()?;
        if let Shared::Goal(shared_field) = &mut shared {
            (shared_field.field.most_units, shared_field.field.most_bytes) =
                (share.most_units, share.bytes + room);
        }
        share.last_used = now;
        Some(Checkout { id, shared })
    }

    pub fn check_in(&mut self, Checkout { id, shared }: Checkout) {
        if let Some(share) = self.shares.iter_mut().find(|share| share.id == id) {
            if let Shared::Goal(shared_field) = &shared {
                share.bytes = share.bytes.max(shared_field.field.bytes());
            }
            share.shared = Some(shared);
        }
    }

    /// Starts a field, or lets one spread further, if that is cheaper than a search for each who waits,
    /// like the one that has just found `route`.
    pub fn consider<K>(
        &mut self,
        ticket: &Ticket<K, M>,
        route: &Route,
        demand: Demand,
        grid: &Grid,
    ) {
        if demand.waiting < LEAST_SHARERS || ticket.scheduling.group.is_some() || route.is_partial()
        {
            return;
        }
        // The tiles within some cost of a point make an octagon.
        let tiles = (3.0 * route.cost().powi(2)).min(grid.size().element_product().into()) as usize;
        let saving = demand.waiting as u64 * demand.each.saturating_sub(READING_UNITS);
        if saving < tiles as u64 {
            return;
        }
        if let Some(share) = self.shares.iter_mut().find(|share| share.serves(ticket, grid)) {
            share.most_units = share.most_units.max(2 * saving);
            return;
        }
        if saving < tiles as u64 + ticket.request.goal.units_to_list(grid.view()) {
            return;
        }
        let bytes = LEAST_BYTES + tiles * BYTES_PER_TILE;
        let fields = self.shares.iter().filter(|share| share.group.is_none()).count();
        if fields < MOST_FIELDS
            && bytes <= self.room_on(ticket.map, grid)
            && let Some(share) =
                self.begin(ticket, Shared::Goal(Box::default()), (grid.revision(), demand.tick))
        {
            (share.most_units, share.bytes, share.last_used) = (2 * saving, bytes, demand.now);
        }
    }

    /// Drops the searches that nobody is waiting for, if they are old or out of date.
    pub fn retire<'a>(
        &mut self,
        now: Duration,
        is_awaited: impl Fn(u64, u64) -> bool,
        grid_of: impl Fn(M) -> Option<&'a Grid>,
    ) {
        let is_over = |share: &mut Share<M>| {
            let grid = grid_of(share.map).inspect(|grid| share.catch_up(grid));
            let is_current = grid.is_some_and(|grid| grid.revision() == share.began.0);
            let is_kept = share.group.is_none() && is_current && now - share.last_used < KEPT;
            let before = if is_current { u64::MAX } else { share.began.1 };
            share.shared.is_some() && !is_kept && !is_awaited(share.share_key, before)
        };
        for share in self.shares.extract_if(.., is_over) {
            if let Some(Shared::Goal(shared_field)) = share.shared {
                self.retired.push(*shared_field);
            }
        }
    }

    /// Frees the memory of fields that have been dropped.
    pub fn upkeep(&mut self, work: &mut Work) {
        while self.retired.pop_if(|shared_field| shared_field.field.shrink(work)).is_some() {}
    }

    fn begin<K>(
        &mut self,
        ticket: &Ticket<K, M>,
        shared: Shared,
        began: (Revision, u64),
    ) -> Option<&mut Share<M>> {
        self.begun += 1;
        self.shares.push(Share {
            id: self.begun,
            share_key: ticket.share_key?,
            map: ticket.map,
            group: ticket.scheduling.group,
            sample: ticket.request.clone(),
            began,
            shared: Some(shared),
            last_used: Duration::ZERO,
            most_units: 0,
            bytes: 0,
        });
        self.shares.last_mut()
    }

    /// What a map's tables and fields leave of its limit.
    fn room_on(&self, map: M, grid: &Grid) -> usize {
        let on_map = self.shares.iter().filter(|share| share.map == map);
        grid.spare_table_bytes().saturating_sub(on_map.map(|share| share.bytes).sum())
    }
}
