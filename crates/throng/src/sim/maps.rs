//! Keeps up with the game's maps, and puts each agent on the right one as it takes its inputs.

use super::agents::{Agents, MapState, Site, SiteId};
use crate::agent::{Agent, Environment};
use crate::crowd::AgentId;
use crate::nav::{Grid, PlacedGrid, Shift};

impl Agents {
    /// Hands every agent what has changed since it last heard: its maps, its settings and its order.
    pub fn take_inputs(&mut self, environment: &dyn Environment) {
        self.list_maps(environment);
        for number in 0..self.listed.len() {
            self.look_at_map(self.listed[number], environment);
        }
        let mut touched = std::mem::take(&mut self.touched);
        touched.sort_unstable();
        for (turn, id) in touched.drain(..) {
            if self
                .records
                .get_mut(id)
                .is_some_and(|it| it.turn.take_if(|own| *own == turn).is_some())
            {
                self.take_inputs_of(id, environment);
            }
        }
        self.touched = touched;
        self.sites.retain(|id, site| site.key.is_some() || id == self.nowhere);
    }

    fn list_maps(&mut self, environment: &dyn Environment) {
        let (keys, default) = (environment.maps(), environment.default_map());
        if std::mem::replace(&mut self.default_map, default) != default {
            let concerned = self.records.iter().filter(|(_, it)| it.agent.map().is_none());
            for id in Vec::from_iter(concerned.map(|(id, _)| id)) {
                self.touch(id, None);
            }
        }
        if self.listed.iter().map(|(key, _)| key).eq(&keys) {
            return;
        }
        for (_, gone) in Vec::from_iter(self.listed.extract_if(.., |(key, _)| !keys.contains(key)))
        {
            self.sites[gone].key = None;
            self.tell_all(gone, |agent| agent.inputs.has_lost_map = true);
        }
        let site_for = |key| {
            let known = self.listed.iter().find(|(own, _)| *own == key).copied();
            known.unwrap_or_else(|| {
                (key, self.sites.insert(Site { key: Some(key), ..Site::default() }))
            })
        };
        self.listed = keys.into_iter().map(site_for).collect();
        self.tell_all(self.nowhere, |_| {});
    }

    /// A map that is not ready is one lost and perhaps found again.
    fn look_at_map(&mut self, (key, id): (u64, SiteId), environment: &dyn Environment) {
        let (map, site) = (environment.map(key), &mut self.sites[id]);
        let has_new_fault = std::mem::replace(&mut site.fault, map.err()) != map.err();
        if let Ok(PlacedGrid { grid, layout: &layout }) = map
            && let now = (MapState {
                revision: grid.revision(),
                layout,
                origin: grid.origin(),
                loads: grid.loads(),
            })
            && let Some(old) = site.last_ready.replace(now)
        {
            match old.revision.is_of_same_grid(now.revision) {
                true => self.follow_map((key, id), [old, now], grid, environment),
                false => self.tell_all(id, |it| {
                    it.inputs.has_new_grid = true;
                    it.inputs.has_lost_map |= (old.layout, old.origin) != (layout, now.origin);
                    it.itinerary_mut()
                        .into_iter()
                        .for_each(|it| it.stay_in_world(old.layout, layout));
                }),
            }
        }
        if has_new_fault {
            self.tell_all(id, |agent| agent.inputs.has_lost_map = true);
        }
    }

    fn follow_map(
        &mut self,
        (key, id): (u64, SiteId),
        [old, now]: [MapState; 2],
        grid: &Grid,
        environment: &dyn Environment,
    ) {
        let (mut before, mut has_moved) = (old.layout, old.layout != now.layout);
        if old.origin != now.origin {
            let shift = Shift::new(old.origin, grid);
            let site = &mut self.sites[id];
            (site.watch, site.traffic, site.board) = Default::default();
            self.moved_origins.push((key, old.origin));
            let mut ids = Vec::from_iter(self.sites[id].crowd.ids());
            ids.sort_by_key(|&id| self.records[id].rank);
            for id in ids {
                self.with(id, environment, |life| life.follow_origin(shift));
                self.touch(id, None);
            }
            before = before.counted_from(-shift.points);
            has_moved = !before.is_about(&now.layout, &old.layout);
        }
        if has_moved {
            self.tell_all(id, |it| {
                it.inputs.has_map_moved = true;
                it.itinerary_mut().into_iter().for_each(|it| it.move_with_map(before));
            });
        }
        if old.loads != now.loads {
            for (id, tile) in Vec::from_iter(self.sites[id].crowd.astray(grid)) {
                let Some(Agent { inputs, lost_tile, .. }) = self.touch(id, None) else { continue };
                if !environment.has_ground(key, tile) {
                    (inputs.has_lost_map, *lost_tile) = (true, Some(tile));
                }
                // This has it take its place again.
                inputs.has_map_moved |= grid.is_loaded(tile);
            }
        }
    }

    fn tell_all(&mut self, site: SiteId, tell: impl Fn(&mut Agent)) {
        for id in Vec::from_iter(self.sites[site].crowd.ids()) {
            self.touch(id, None).into_iter().for_each(&tell);
        }
    }

    fn take_inputs_of(&mut self, id: AgentId, environment: &dyn Environment) -> Option<()> {
        let mut life = self.life(id, environment)?;
        let mut is_only_ordered = life.agent.stands_with_only_an_order();
        life.take_order();
        let (named, has_changed, has_order) =
            (life.agent.map(), life.has_changed, life.agent.has_order());
        let site_of = |key| self.listed.iter().find(|it| it.0 == key).map(|it| it.1);
        let choice = named.map_or(self.default_map, Ok).map(|key| (key, site_of(key)));
        let old = self.records[id].site;
        // One that names no map stays on the one that it has, until an order says which, or until
        // that one is out of use and another is the default.
        let is_content = !has_order && self.sites[old].fault.is_none();
        let stays =
            named.is_none() && (is_content || choice.is_err()) && self.sites[old].key.is_some();
        let new = if stays { old } else { choice.ok().and_then(|it| it.1).unwrap_or(self.nowhere) };
        if new != old {
            is_only_ordered = false;
            self.life(id, environment)?.lose_map();
            let mover = self.sites[old].remove(id, &mut self.numbers);
            self.sites[new].crowd.add(mover, &mut self.numbers);
            (self.records[id].site, self.records[id].agent.inputs.has_lost_map) = (new, true);
        }
        self.with(id, environment, |life| {
            (life.has_changed, life.keeps_role) = (has_changed, is_only_ordered);
            life.take_place(choice.map(|(key, site)| (key, site.is_some())));
        })
    }
}
