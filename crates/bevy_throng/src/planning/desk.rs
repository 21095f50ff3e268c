//! Lends the world's maps and agents to the core's planner.

use std::time::Duration;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use throng::internal::{Answer, Host, Threads};
use throng::{Grid, PathError, Work};

use crate::agent::{Journey, Recipient};
use crate::map::{MapList, NavMap};
use crate::queue::{Asker, Watches};
use crate::request::RouteRequests;
use crate::route::Route;
use crate::space::Space;
use crate::threads::Pool;

#[derive(SystemParam)]
pub(crate) struct Scene<'w, 's> {
    pub(super) maps: Query<'w, 's, &'static mut NavMap>,
    pub(super) map_list: Res<'w, MapList>,
    pub(super) journeys: Query<'w, 's, &'static mut Journey, Allow<Disabled>>,
    pub(super) watches: ResMut<'w, Watches>,
    requests: ResMut<'w, RouteRequests>,
    space: Space<'w, 's>,
}

pub(super) struct Desk<'w, 's> {
    pub scene: Scene<'w, 's>,
    pub began: Instant,
    pub pool: Pool,
}

impl Host<Asker, Entity> for Desk<'_, '_> {
    fn grid(&self, map: Entity) -> Option<&Grid> {
        self.scene.maps.get(map).ok()?.grid()
    }

    fn grid_mut(&mut self, map: Entity) -> Option<&mut Grid> {
        self.scene.maps.get_mut(map).ok()?.into_inner().grid_mut()
    }

    fn deliver(&mut self, answer: Answer<Asker, Entity>, work: &mut Work) {
        let scene = &mut self.scene;
        let nav_map = scene.maps.get(answer.map).map_err(|_| PathError::NoMap);
        let map = nav_map.and_then(NavMap::placed);
        match answer.key {
            // A map that has just been replaced is not ready until the next tick.
            Asker::Request(entity) if nav_map.is_ok_and(NavMap::is_pending) => {
                scene.requests.ask_again(entity)
            }
            Asker::Request(entity) => {
                let outcome = map.and_then(|map| Ok(Route::new(answer.outcome?, map)));
                scene.requests.answer(entity, outcome, answer.is_superseded);
            }
            Asker::Agent(entity) | Asker::NextStop(entity) => {
                let Ok(mut journey) = scene.journeys.get_mut(entity) else { return };
                match (map, scene.space.position_of(entity)) {
                    (Ok(map), Some(position)) => {
                        let (watch, position) =
                            (scene.watches.of(answer.map), map.layout.to_tiles(position));
                        journey.receive(
                            answer,
                            Recipient { agent: entity, map, watch, position },
                            work,
                        );
                    }
                    _ => journey.ask_again(),
                }
            }
        }
    }

    fn upkeep(&mut self, is_spare: bool, work: &mut Work) {
        self.scene.do_upkeep(is_spare, work);
    }

    fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    fn threads(&self) -> impl Threads {
        self.pool
    }

    fn position(&self, key: Asker) -> Option<Vec2> {
        let Asker::Agent(entity) = key else { return None };
        let map = self.scene.maps.get(self.scene.journeys.get(entity).ok()?.map()?).ok()?;
        Some(map.placed().ok()?.layout.to_tiles(self.scene.space.position_of(entity)?))
    }
}
