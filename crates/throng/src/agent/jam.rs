//! What a walker does when it is getting nowhere: it goes round, tries again, and at last says so.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2};

use super::event::{AgentEvent, Obstruction};
use super::life::Life;
use super::search::Why;
use super::state::{Task, Walk};
use crate::avoid::{Neighbour, Stance};
use crate::crowd::{AgentId, Verdict};
use crate::geometry::Area;
use crate::map::Zone;
use crate::nav::PlacedGrid;
use crate::work::Work;

/// After this many seconds against one who will not move, it looks for a way round.
const GO_ROUND: f32 = 0.25;

/// Seconds between its first two searches for a way round. Each wait is this much longer.
const PAUSE: f64 = 0.3;
const LONGEST_PAUSE: f64 = 3.0;

/// It goes round all who stand within this many tiles.
const DETOUR_RANGE: f32 = 10.0;

/// Whoever is this near may be what holds it up. One who has moved this far no longer does.
const NEAR: f32 = 1.0;

/// What a detour pays to cross the tile of one who holds it, and of one who stays near a target.
const HELD: f32 = 128.0;
const TETHERED: f32 = 32.0;

impl Life<'_> {
    pub(super) fn mind_jam(&mut self) -> Option<()> {
        // One whose every new route fails it at once is getting nowhere too.
        let (task, map) =
            self.active().filter(|_| self.agent.walk().is_none_or(|it| it == Walk::Onward))?;
        let (motion, leg) = (&self.mover().body.motion, &task.leg);
        let contacts = motion.contacts;
        let is_turned_away = contacts.tethered
            && contacts.arrived
            && self.path().is_some_and(|it| it.ranged_target().is_some());
        let is_barred =
            is_turned_away || (contacts.holder || contacts.tethered) && motion.held_up > GO_ROUND;
        if is_barred && leg.detours.1 <= self.now && !leg.search.is_urgent() {
            self.go_round();
        }

        let (speed, mover) = (self.crowd.ground_speed(self.number, map.grid), self.mover_mut());
        // It may have to stop, turn right round and come back. A few seconds of that are usual.
        let body = &mover.body;
        let manoeuvre = 4.0 * body.speed / body.acceleration + TAU / body.turn_rate - 3.0;
        let verdict = mover.watchdog.judge(speed, manoeuvre.max(0.0));
        (verdict != Verdict::Fine).then_some(())?;
        let obstruction = self.obstruction();
        match obstruction {
            Obstruction::Agent(_) => _ = self.go_round(),
            _ => self.ask(Why::Needed),
        }
        (verdict == Verdict::Stuck).then(|| self.report(AgentEvent::Stuck(obstruction)))
    }

    fn obstruction(&self) -> Obstruction {
        let (near, own) = (|| self.crowd.near(self.number, NEAR), &self.mover().body);
        let gap = |it: &Neighbour| it.position.distance(self.position()) - it.radius;
        let holders = near().filter(|(_, it)| it.stance == Stance::Holding);
        match holders.min_by(|(_, a), (_, b)| gap(a).total_cmp(&gap(b)).then(a.rank.cmp(&b.rank))) {
            Some((holder, _)) => Obstruction::Agent(holder),
            None if near().any(|(_, it)| it.has_arrived_at(own.goal)) => Obstruction::NoRoomAtGoal,
            None if near().next().is_some() => Obstruction::Crowd,
            None => Obstruction::Other,
        }
    }

    fn go_round(&mut self) -> Option<()> {
        let leg = &mut self.agent.task_mut()?.leg;
        let blockers =
            self.crowd.near(self.number, DETOUR_RANGE).filter(|(_, it)| cost_of(it).is_some());
        leg.blockers.extend(blockers.map(|(id, it)| (id, it.position)));
        let count = leg.detours.0.saturating_add(1);
        leg.detours = (count, self.now + (PAUSE * f64::from(count)).min(LONGEST_PAUSE));
        self.ask(Why::Needed);
        Some(())
    }

    /// Forgets those that it went round who have since gone, and returns whether any had.
    pub(super) fn forget_lost_blockers(&mut self) -> bool {
        let Some(Task { leg, .. }) = self.agent.task_mut() else { return false };
        let is_gone = |&id: &AgentId, was: &mut Vec2| {
            let now = self.crowd.find(id, self.numbers).filter(|it| cost_of(it).is_some());
            now.is_none_or(|now| now.position.distance(*was) > NEAR)
        };
        leg.blockers.extract_if(.., is_gone).count() > 0
    }

    /// A zone that makes its blockers' tiles dear. A route under it goes round them, and ends on a
    /// free tile, if it can.
    pub(super) fn detour(&self, task: &Task, map: PlacedGrid, work: &mut Work) -> Option<Zone> {
        task.leg.blockers.first_key_value()?;
        work.charge(task.leg.blockers.len() as u32);
        let (topology, position, radius) =
            (map.grid.topology(), self.position(), self.mover().body.radius);
        let (mut zone, mut ahead) = (Zone::default(), Vec2::ZERO);
        let raise = |zone: &mut Zone, cell: IVec2, cost: f32| {
            let tile = cell + map.grid.origin();
            _ = zone.set_extra_cost(tile, zone.extra_cost(tile).map_or(cost, |old| old.max(cost)));
        };
        for other in task.leg.blockers.keys().filter_map(|&id| self.crowd.find(id, self.numbers)) {
            let (cost, reach) = (cost_of(other).unwrap_or(0.0), 0.7 * other.radius);
            let is_under = |&tile: &IVec2| {
                let nearest = topology.nearest_in(tile, other.position.into());
                (nearest.as_vec2() - other.position).abs().max_element() <= reach
            };
            let margin = 2 * reach as i32 + 1;
            let around = Area::of(topology.tile_at(other.position)).grown(margin, margin);
            around.tiles().filter(is_under).for_each(|tile| raise(&mut zone, tile, cost));
            if cost == HELD && other.position.distance(position) < 1.2 * (radius + other.radius) {
                ahead += other.position - position;
            }
        }
        // From one of those tiles, going on between them would look as cheap as turning back.
        let own = topology.tile_at(position);
        if zone.extra_cost(own + map.grid.origin()).is_some_and(|cost| cost > 0.0) {
            let is_ahead =
                |&tile: &IVec2| (topology.centre(tile) - topology.centre(own)).dot(ahead) > 0.0;
            Area::of(own)
                .grown(1, 1)
                .tiles()
                .filter(is_ahead)
                .for_each(|it| raise(&mut zone, it, HELD));
        }
        Some(zone)
    }
}

/// What a detour pays for this one's tiles, if it is one to go round.
fn cost_of(other: &Neighbour) -> Option<f32> {
    match other.stance {
        Stance::Holding => Some(HELD),
        Stance::Tethered => Some(TETHERED),
        _ => None,
    }
}
