//! One step of a crowd: a single pass in which each mover steers, moves, and checks its headway.

use glam::{DVec2, Vec2};

use super::id::AgentId;
use super::mover::{Mover, Report};
use super::path::Progress;
use super::pose::{Move, Poses};
use super::store::{Crowd, Numbers, Output};
use crate::avoid::{Neighbour, ProximityGrid, Role, Steering, Turns};
use crate::geometry::Layout;
use crate::nav::{PlacedGrid, WallProbe};
use crate::threads::{Fork, for_each};

const MOVERS_PER_JOB: usize = 256;

/// What every job of a step reads.
struct Pass<'a> {
    seen: &'a [Neighbour],
    proximity: &'a ProximityGrid,
    probes: &'a [WallProbe<'a>],
    layout: Layout,
    turns: Turns,
    is_edited: bool,
    tick: f32,
}

impl Crowd {
    /// Moves everyone on by `seconds`, which are all or part of a `tick`. It returns what the agents
    /// must think over, by rank. Nothing depends on the number of threads.
    pub fn step(
        &mut self,
        map: PlacedGrid,
        [seconds, tick]: [f32; 2],
        (numbers, poses): (&mut Numbers, &mut Poses),
        fork: Fork,
    ) -> Vec<(u32, AgentId, Report)> {
        let mut reports = Vec::new();
        if !std::mem::take(&mut self.is_anyone_awake) {
            return reports;
        }
        self.sort_some(numbers);
        self.proximity.fill(&self.seen);
        self.next.resize(self.seen.len(), Neighbour::default());
        self.outputs.resize_with(self.seen.len().div_ceil(MOVERS_PER_JOB), Output::default);
        self.steps = self.steps.wrapping_add(1);
        let pass = Pass {
            seen: &self.seen,
            proximity: &self.proximity,
            probes: &self.classes.probes(map.grid),
            layout: *map.layout,
            turns: Turns::new(self.steps, seconds),
            is_edited: std::mem::replace(&mut self.revision, map.grid.revision()) != self.revision,
            tick,
        };
        let parts =
            self.movers.chunks_mut(MOVERS_PER_JOB).zip(self.next.chunks_mut(MOVERS_PER_JOB));
        let mut jobs = Vec::from_iter(parts.zip(&mut self.outputs).enumerate());
        for_each(fork, &mut jobs, |(job, ((movers, next), shared))| {
            // Outputs that lie side by side would have their threads fight over one cache line.
            let mut output = std::mem::take(*shared);
            pass.run(*job * MOVERS_PER_JOB, movers, next, &mut output);
            **shared = output;
        });

        std::mem::swap(&mut self.seen, &mut self.next);
        for output in &mut self.outputs {
            self.is_anyone_awake |= output.is_anyone_awake || !output.nudged.is_empty();
            output.nudged.drain(..).for_each(|number| self.seen[number as usize].nudge());
            output.moves.drain(..).for_each(|(id, part)| poses.add(id, part));
            reports.append(&mut output.reports);
        }
        reports.sort_unstable_by_key(|&(rank, ..)| rank);
        reports
    }
}

impl Pass<'_> {
    fn run(&self, first: usize, movers: &mut [Mover], next: &mut [Neighbour], output: &mut Output) {
        let Output { moves, reports, nudged, is_anyone_awake } = output;
        let mut steering = Steering::new(self.seen, self.proximity, self.turns, nudged);
        let (seconds, mut is_awake) = (self.turns.step.seconds, false);
        for ((number, seen), (mover, next)) in
            (first..).zip(&self.seen[first..]).zip(movers.iter_mut().zip(next))
        {
            if seen.is_dormant() {
                *next = *seen;
                continue;
            }
            let (probe, body) = (&self.probes[mover.class.map_or(0, usize::from)], &mut mover.body);
            if !self.turns.can_coast(body)
                && (seen.layers != 0 || body.has_limits() || !seen.stance.is_walking())
            {
                steering.steer(number, body, probe);
            }
            let from = body.position;
            let mut report = mover.step(seen.way, probe, self.is_edited, seconds);
            let distance;
            (*next, distance) = Neighbour::of(&mover.body);
            is_awake |= next.is_awake();

            if let Role::Walking(course) = mover.body.role {
                let contacts = mover.body.motion.contacts;
                let is_crowded_out = contacts.anyone & (distance + course.rest < 1.0 + seen.radius);
                let is_overdue = mover.watchdog.note(distance + course.rest, seconds);
                if is_overdue | is_crowded_out | contacts.are_lasting() {
                    report.get_or_insert(Report::of(Progress::Walking));
                }
            }
            if let Some(report) = report {
                reports.push((seen.rank, mover.id, report));
            }
            if let Some(part) = mover.move_since(from, &self.layout, self.tick) {
                moves.push((mover.id, part));
            }
        }
        *is_anyone_awake = is_awake;
    }
}

impl Mover {
    /// What it has done since it stood at `from`, as a part of a tick of so many seconds.
    #[inline(always)]
    pub fn move_since(&self, from: DVec2, layout: &Layout, tick: f32) -> Option<Move> {
        let (moved, motion) = ((self.body.position - from).as_vec2(), &self.body.motion);
        // Facing every push would make it twitch. One that is deflected may be turning on the spot.
        let heading = match self.body.role {
            Role::Walking(_) if motion.is_deflected => motion.heading,
            Role::Walking(_) => moved,
            _ => Vec2::ZERO,
        };
        (moved != Vec2::ZERO || heading != Vec2::ZERO).then(|| Move {
            position: layout.to_world(self.position()),
            velocity: layout.vector_to_world(moved / tick),
            heading: layout.vector_to_world(heading),
        })
    }
}
