//! Agents that hold tiles: their steps in real time and by turns, and what a game can ask of their tiles.

use std::time::Duration;

use glam::IVec2;

use super::agents::{Agents, Site, SiteId};
use super::simulation::Simulation;
use crate::agent::Environment;
use crate::board::{Moved, Notice};
use crate::crowd::AgentId;
use crate::map::Units;
use crate::nav::{Grid, Shift};
use crate::planner::Budget;
use crate::search::RouteRequest;
use crate::traffic::Scene;

/// A turn that lacks routes plans in slices of this many units, so that upkeep gets no more than its share.
const SLICE: u64 = 10_000;

/// One agent's move in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileMove {
    /// Who has moved.
    pub agent: AgentId,
    /// The key of its map.
    pub map: u64,
    /// The tile that it has left.
    pub from: IVec2,
    /// The tile that it holds now. That is a step away, unless it has taken a link or passed friends.
    pub to: IVec2,
}

impl Simulation {
    /// Has every agent that [steps by turns](crate::TileHolding::by_turns) choose one step, and
    /// returns the moves. Those who stay have none.
    ///
    /// Any routes that they lack are found first, however long that takes: to keep that under a
    /// budget, [plan](Self::plan) until it [is ready](Self::is_ready_for_turn). Each holds its new
    /// tile at once, and walks there over the next [steps](Self::step), which also report its events.
    /// One that is [moved by the game](crate::AgentSettings::is_moved_by_game) takes no time over that.
    ///
    /// ```
    /// use throng::{AgentSettings, Grid, Order, Simulation, TileHolding, Topology, glam::{ivec2, vec2}};
    ///
    /// let mut grid = Grid::new(8, 8, Topology::FOUR_WAY)?;
    /// let mut game = Simulation::default();
    /// let holds_tile = Some(TileHolding { by_turns: true, ..Default::default() });
    /// let orc = game.add(vec2(0.5, 0.5), AgentSettings { holds_tile, ..Default::default() });
    /// game.set_order(orc, Some(Order::point(vec2(5.5, 0.5))));
    /// assert_eq!(game.take_turn(&mut grid)[0].to, ivec2(1, 0));
    /// # Ok::<(), throng::GridError>(())
    /// ```
    pub fn take_turn(&mut self, environment: &mut dyn Environment) -> Vec<TileMove> {
        while !self.is_ready_for_turn(environment)
            && self.plan(environment, Budget::work(SLICE), &|| Duration::ZERO) > 0
        {}
        self.awaited = None;
        let mut moves = Vec::new();
        for (map, site) in self.agents.listed.clone() {
            let Ok(grid) = environment.map(map).map(|it| it.grid) else { continue };
            moves.extend(self.agents.play_round(site, grid, environment, None).into_iter().map(
                |Moved { agent, cells }| {
                    let [from, to] = cells.map(|cell| cell + grid.origin());
                    TileMove { agent, map, from, to }
                },
            ));
            self.agents.land(site, environment, 0.0, false);
        }
        self.pass_requests(self.agents.now);
        moves
    }

    /// Whether [`take_turn`](Self::take_turn) would have no routes to find. The first call after a
    /// turn ends the walks of that one, and has agents look at where their targets are.
    pub fn is_ready_for_turn(&mut self, environment: &dyn Environment) -> bool {
        self.look_about(environment);
        let (agents, is_first) = (&mut self.agents, self.awaited.is_none());
        let sites = Vec::from_iter(agents.listed.iter().map(|&(_, site)| site));
        if is_first {
            sites.iter().for_each(|&site| agents.land(site, environment, 0.0, true));
            agents.take_looks(environment);
        }
        let all =
            Vec::from_iter(sites.into_iter().flat_map(|it| agents.sites[it].board.turn_takers()));
        let mut awaits =
            |id, is_any| agents.life(id, environment).is_some_and(|it| it.awaits_route(is_any));
        // A target that keeps moving keeps calling for routes, so only the first of those is waited for.
        let awaited = self.awaited.get_or_insert_with(|| all.clone());
        awaited.retain(|&id| awaits(id, true));
        let is_ready =
            awaited.is_empty() && (is_first || !all.into_iter().any(|id| awaits(id, false)));
        self.pass_requests(self.agents.now);
        is_ready
    }

    /// The tile that an agent holds. One of even width is centred on the highest corner of this.
    pub fn held_tile(&self, id: AgentId) -> Option<IVec2> {
        let site = &self.agents.sites[self.agents.records.get(id)?.site];
        Some(site.board.cell_of(id)? + site.last_ready?.origin)
    }

    /// The agent that holds a tile of a map.
    pub fn holder_of(&self, map: u64, tile: IVec2) -> Option<AgentId> {
        let site = self.site_of(map)?;
        site.board.holder_of(tile.wrapping_sub(site.last_ready?.origin))
    }

    /// Every tile of a map that is held, with its holder.
    pub fn held_tiles(&self, map: u64) -> impl Iterator<Item = (IVec2, AgentId)> {
        let site = self.site_of(map).and_then(|it| Some((&it.board, it.last_ready?.origin)));
        site.into_iter()
            .flat_map(|(board, origin)| board.held().map(move |(tile, id)| (tile + origin, id)))
    }

    /// A request that minds the agents that now hold tiles of a map, but for any that holds its start.
    pub fn among(
        &self,
        units: Units,
        map: u64,
        grid: &Grid,
        mut request: RouteRequest,
    ) -> RouteRequest {
        request.place(Shift::new(IVec2::ZERO, grid));
        let start = grid.topology().tile_at(request.start);
        let zone = self.site_of(map).map(|site| site.board.zone(units, start, grid));
        request.with_units(units, zone.unwrap_or_default())
    }

    fn site_of(&self, map: u64) -> Option<&Site> {
        let &(_, site) = self.agents.listed.iter().find(|it| it.0 == map)?;
        Some(&self.agents.sites[site])
    }
}

impl Agents {
    /// This comes before a crowd's step.
    pub(super) fn step_board(
        &mut self,
        site: SiteId,
        grid: &Grid,
        environment: &dyn Environment,
        seconds: f32,
    ) {
        if self.sites[site].board.is_empty() {
            return;
        }
        self.sites[site].board.retime(self.now.simulated.as_secs_f64());
        self.land(site, environment, seconds, false);
        self.play_round(site, grid, environment, Some(seconds));
        let (Site { crowd, board, .. }, now) =
            (&mut self.sites[site], self.now.simulated.as_secs_f64());
        board.carry_bodies(&mut Scene { crowd, numbers: &self.numbers, grid, now, seconds });
    }

    fn land(&mut self, site: SiteId, environment: &dyn Environment, seconds: f32, is_turn: bool) {
        let until = self.now.simulated.as_secs_f64() + f64::from(seconds);
        for id in self.sites[site].board.land(until, is_turn) {
            self.with(id, environment, |life| life.take_notice(Notice::Standing));
        }
    }

    /// A round of a step of so many seconds, or else a turn.
    fn play_round(
        &mut self,
        site: SiteId,
        grid: &Grid,
        environment: &dyn Environment,
        seconds: Option<f32>,
    ) -> Vec<Moved> {
        for id in self.sites[site].board.built_on(grid) {
            self.with(id, environment, |life| life.leave_board());
        }
        let (Site { crowd, board, .. }, now) =
            (&mut self.sites[site], self.now.simulated.as_secs_f64());
        let mut scene =
            Scene { crowd, numbers: &self.numbers, grid, now, seconds: seconds.unwrap_or(0.0) };
        let (moves, notices) = board.play_round(&mut scene, seconds.is_none());
        for (id, notice) in notices {
            self.with(id, environment, |life| life.take_notice(notice));
        }
        moves
    }
}
