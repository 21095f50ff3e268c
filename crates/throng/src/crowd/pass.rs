//! One step of a crowd: a single pass in which each mover steers, moves, and checks its headway.

use glam::Vec2;

use super::id::AgentId;
use super::mover::{Mover, Report};
use super::path::Progress;
use super::pose::{Move, Poses};
use super::store::{Crowd, Numbers, Output};
use crate::avoid::{Neighbour, ProximityGrid, Role, Steering, Turns};
use crate::geometry::Layout;
use crate::nav::{PlacedGrid, WallProbe};
use crate::threads::{Fork, for_each};

/// A mover's place in its job fits a byte.
const MOVERS_PER_JOB: usize = 256;

/// What every job of a step reads.
struct Pass<'a> {
    seen: &'a [Neighbour],
    proximity: &'a ProximityGrid,
    probes: &'a [WallProbe<'a>],
    layout: Layout,
    turns: Turns,
    is_edited: bool,
    ticks_per_second: f32,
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
            ticks_per_second: tick.recip(),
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
    /// Each part is a loop of its own, in which the processor can guess what comes next.
    fn run(&self, first: usize, movers: &mut [Mover], next: &mut [Neighbour], output: &mut Output) {
        next.copy_from_slice(&self.seen[first..][..next.len()]);
        self.steer(first, movers, next, &mut output.nudged);
        let (unusual, count) = self.make_routine_moves(movers, next, output);
        for &index in &unusual[..count] {
            let (mover, seen) = (&mut movers[usize::from(index)], &mut next[usize::from(index)]);
            let from = mover.body.position;
            let report = mover.step(seen.way, self.probe(mover), self.turns.step.seconds);
            *seen = Neighbour::of(&mover.body);
            self.note_move(mover, seen, (mover.body.position - from).as_vec2(), report, output);
        }
    }

    #[inline(never)]
    fn steer(&self, first: usize, movers: &mut [Mover], next: &mut [Neighbour], nudged: &mut Vec<u32>) {
        let (mut due, mut count) = ([0; MOVERS_PER_JOB], 0);
        for (index, seen) in next.iter().enumerate() {
            due[count % MOVERS_PER_JOB] = index as u8;
            count += usize::from(self.turns.is_due(seen));
        }
        let mut steering = Steering::new(self.seen, self.proximity, self.turns, nudged);
        for index in due[..count].iter().copied().map(usize::from) {
            let (probe, body) = (self.probe(&movers[index]), &mut movers[index].body);
            steering.steer(first + index, body, probe);
            next[index].show_choice(body);
        }
    }

    /// Returns those who are awake, and whose move is not routine.
    #[inline(never)]
    fn make_routine_moves(
        &self,
        movers: &mut [Mover],
        next: &mut [Neighbour],
        output: &mut Output,
    ) -> ([u8; MOVERS_PER_JOB], usize) {
        let (mut unusual, mut count) = ([0; MOVERS_PER_JOB], 0);
        output.is_anyone_awake = false;
        for (index, (mover, seen)) in movers.iter_mut().zip(next).enumerate().filter(|it| it.1.1.is_awake()) {
            output.is_anyone_awake = true;
            match mover.try_step(seen.way, self.probe(mover), self.is_edited, self.turns.step.seconds) {
                Some(moved) => self.note_move(mover, seen, moved, None, output),
                None => (unusual[count], count) = (index as u8, count + 1),
            }
        }
        (unusual, count)
    }

    #[inline(always)]
    fn note_move(&self, mover: &mut Mover, seen: &mut Neighbour, moved: Vec2, mut report: Option<Report>, output: &mut Output) {
        let distance = seen.show_move(&mover.body);
        if let Role::Walking(course) = mover.body.role {
            let (contacts, left) = (mover.body.motion.contacts, distance + course.rest);
            let is_crowded_out = contacts.anyone & (left < 1.0 + seen.radius);
            let is_overdue = mover.watchdog.note(left, self.turns.step.seconds);
            if is_overdue | is_crowded_out | contacts.are_lasting() {
                report.get_or_insert(Report::of(Progress::Walking));
            }
        }
        if let Some(report) = report {
            output.reports.push((seen.rank, mover.id, report));
        }
        output.moves.push((mover.id, mover.to_move(moved, &self.layout, self.ticks_per_second)));
    }

    #[inline(always)]
    fn probe(&self, mover: &Mover) -> &WallProbe<'_> {
        &self.probes[mover.class.map_or(0, usize::from)]
    }
}

impl Mover {
    /// A move that it has just made, as a part of a tick's.
    #[inline(always)]
    pub fn to_move(&self, moved: Vec2, layout: &Layout, ticks_per_second: f32) -> Move {
        // Facing every push would make it twitch. One that is deflected may be turning on the spot.
        let heading = match self.body.role {
            Role::Walking(_) if self.body.motion.is_deflected => self.body.motion.heading,
            Role::Walking(_) => moved,
            _ => Vec2::ZERO,
        };
        let [velocity, heading] = layout.vectors_to_world([moved * ticks_per_second, heading]);
        Move { position: layout.to_world(self.position()), velocity, heading }
    }
}
