//! The store of all agents, and the one way in which any of them is reached.

use glam::IVec2;
use slotmap::{SlotMap, new_key_type};

use super::intake::Intake;
use super::timers::Timers;
use crate::agent::{Agent, Environment, Life, Outbox};
use crate::board::Board;
use crate::crowd::{AgentId, Crowd, Mover, Numbers, Poses};
use crate::error::PathError;
use crate::geometry::Layout;
use crate::map::Revision;
use crate::planner::Moment;
use crate::route::Watch;
use crate::traffic::Traffic;

new_key_type! {
    pub(super) struct SiteId;
}

/// What the simulation has on one map. Agents that are on none have a site too.
#[derive(Debug, Default)]
pub(super) struct Site {
    /// `None` once the map is gone.
    pub key: Option<u64>,
    pub crowd: Crowd,
    pub watch: Watch<AgentId>,
    pub traffic: Traffic,
    pub board: Board,
    /// Why the map was not ready when it was last looked at.
    pub fault: Option<PathError>,
    /// How it was when it last was ready.
    pub last_ready: Option<MapState>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MapState {
    pub revision: Revision,
    pub layout: Layout,
    pub origin: IVec2,
    pub loads: u64,
}

impl Site {
    /// Takes an agent out, and frees all that it holds here.
    pub fn remove(&mut self, id: AgentId, numbers: &mut Numbers) -> Mover {
        self.watch.keep_only(id, &[]);
        self.traffic.remove(&mut self.crowd[numbers[id] as usize]);
        self.board.remove(id);
        self.crowd.remove(id, numbers)
    }
}

#[derive(Debug)]
pub(super) struct Record {
    pub agent: Agent,
    pub site: SiteId,
    /// Its place in the order of adding.
    pub rank: u32,
    /// Where it comes among those that have inputs, if it has any.
    pub turn: Option<u64>,
    pub is_listed_as_changed: bool,
}

#[derive(Debug)]
pub(super) struct Agents {
    pub records: SlotMap<AgentId, Record>,
    pub numbers: Numbers,
    pub poses: Poses,
    pub sites: SlotMap<SiteId, Site>,
    pub nowhere: SiteId,
    /// Each listed map's key and site.
    pub listed: Vec<(u64, SiteId)>,
    /// The maps whose origins have moved since the planner last heard, and where those were.
    pub moved_origins: Vec<(u64, IVec2)>,
    pub default_map: Result<u64, PathError>,
    /// Those that have inputs, each with its turn.
    pub touched: Vec<(u64, AgentId)>,
    pub changed: Vec<AgentId>,
    pub intake: Intake,
    pub timers: Timers,
    pub outbox: Outbox,
    pub now: Moment,
    /// The length of the latest tick, in seconds.
    pub tick: f32,
    /// The part of it for which agents have yet to move.
    pub time_left: f32,
}

impl Default for Agents {
    fn default() -> Self {
        let mut sites = SlotMap::default();
        Self {
            records: SlotMap::default(),
            numbers: Numbers::default(),
            poses: Poses::default(),
            nowhere: sites.insert(Site::default()),
            sites,
            listed: Vec::new(),
            moved_origins: Vec::new(),
            default_map: Err(PathError::NoMap),
            touched: Vec::new(),
            changed: Vec::new(),
            intake: Intake::default(),
            timers: Timers::default(),
            outbox: Outbox::default(),
            now: Moment::default(),
            tick: 0.0,
            time_left: 0.0,
        }
    }
}

impl Agents {
    /// Lists an agent as having inputs. They are taken by rank, unless it is given a later turn.
    pub fn touch(&mut self, id: AgentId, turn: Option<u64>) -> Option<&mut Agent> {
        let record = self.records.get_mut(id)?;
        if record.turn.is_none() || turn.is_some() {
            let turn = *record.turn.insert(turn.unwrap_or(record.rank.into()));
            self.touched.push((turn, id));
        }
        Some(&mut record.agent)
    }

    /// Runs a handler, and passes on whatever the agent then needs.
    pub fn with<T>(
        &mut self,
        id: AgentId,
        environment: &dyn Environment,
        handler: impl FnOnce(&mut Life) -> T,
    ) -> Option<T> {
        let mut life = self.life(id, environment)?;
        let outcome = handler(&mut life);
        let (now, needs) = (life.now, life.finish());
        self.intake.set(id, needs.plan, self.now);
        self.timers.set((id, self.records[id].rank), needs.look_at, now);
        if needs.has_changed && !std::mem::replace(&mut self.records[id].is_listed_as_changed, true)
        {
            self.changed.push(id);
        }
        Some(outcome)
    }

    /// Whoever changes anything through this must go on to call [`with`](Self::with).
    pub fn life<'a>(
        &'a mut self,
        id: AgentId,
        environment: &'a dyn Environment,
    ) -> Option<Life<'a>> {
        let record = self.records.get_mut(id)?;
        let Site { key, crowd, watch, traffic, board, .. } = &mut self.sites[record.site];
        Some(Life {
            id,
            agent: &mut record.agent,
            crowd,
            number: self.numbers[id] as usize,
            numbers: &self.numbers,
            poses: &mut self.poses,
            watch,
            traffic,
            board,
            map_key: *key,
            map: key.map_or(Err(PathError::NoMap), |key| environment.map(key)),
            environment,
            outbox: &mut self.outbox,
            now: self.now.simulated.as_secs_f64(),
            tick: self.tick,
            time_left: self.time_left,
            has_changed: false,
            keeps_role: false,
        })
    }
}
