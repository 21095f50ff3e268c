//! One step of a crowd: a single pass in which each mover steers, moves, and checks its headway.

use std::hint::black_box;

use glam::Vec2;

use super::id::AgentId;
use super::mover::{Mover, Report};
use super::path::{Path, Progress};
use super::pose::{Move, Poses};
use super::store::{Crowd, Numbers, Output};
use crate::avoid::{Neighbour, NextChoice, Role, Steering, Turns};
use crate::geometry::Layout;
use crate::nav::PlacedGrid;
use crate::threads::{Fork, for_each};

/// A mover's place in its job fits a byte.
const MOVERS_PER_JOB: usize = 256;

/// Some of a job's movers.
struct Indices([u8; MOVERS_PER_JOB + 1], usize);

impl Indices {
    fn new() -> Self {
        Self([0; _], 0)
    }

    /// It has no branch, since the processor could not guess it.
    #[inline(always)]
    fn push_if(&mut self, is_wanted: bool, index: usize) {
        (self.0[self.1], self.1) = (index as u8, self.1 + usize::from(is_wanted));
    }

    fn as_slice(&self) -> &[u8] {
        &self.0[..self.1]
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.as_slice().iter().copied().map(usize::from)
    }
}

/// What every job of a step reads.
struct Pass<'a> {
    steering: Steering<'a>,
    layout: Layout,
    seconds: f32,
    is_edited: bool,
    has_holders: bool,
    /// The share of the tick that this step is.
    share: f32,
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
        self.landed.clear();
        self.next.resize(self.seen.len(), Neighbour::default());
        self.outputs.resize_with(self.seen.len().div_ceil(MOVERS_PER_JOB), Output::default);
        self.steps = self.steps.wrapping_add(1);
        let pass = Pass {
            steering: Steering {
                crowd: &self.seen,
                proximity: &self.proximity,
                probes: &self.classes.probes(map.grid),
                turns: Turns::new(self.steps, seconds),
            },
            layout: *map.layout,
            seconds,
            is_edited: std::mem::replace(&mut self.revision, map.grid.revision()) != self.revision,
            has_holders: self.has_had_holders,
            share: seconds / tick,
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
            self.is_anyone_awake |= !output.moves.is_empty() || !output.nudged.is_empty();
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
        next.copy_from_slice(&self.steering.crowd[first..][..next.len()]);
        if self.is_edited {
            movers
                .iter_mut()
                .zip(&*next)
                .filter(|it| it.1.next_choice != NextChoice::Asleep)
                .for_each(|it| it.0.forget_walls());
        }
        let due = self.choosers(first, next);
        self.steering.steer((first, due.as_slice()), movers, next, &mut output.nudged);
        due.iter().for_each(|index| movers[index].take_choice());
        let stopped = self.cruise_on(movers, next, output);
        let unusual = self.set_out(&stopped, movers, next, output);
        // Routes lie anywhere in memory. Touching them all first lets the processor wait for them together.
        let paths = unusual.iter().filter_map(|index| movers[index].cold.path.as_ref());
        black_box(paths.filter_map(Path::aim).sum::<Vec2>());
        for index in unusual.iter() {
            let (mover, seen) = (&mut movers[index], &mut next[index]);
            let from = mover.body.position;
            let report = mover.step(seen.way, mover.body.probe(self.steering.probes), self.seconds);
            *seen = Neighbour::of(&mover.body);
            let is_near_holder =
                self.has_holders && self.steering.is_near_holder(first + index, mover.body.role);
            let report = report.or(is_near_holder.then_some(Report::of(Progress::Walking)));
            self.note_move(
                mover,
                seen,
                (mover.body.position - from).as_vec2() / self.seconds,
                report,
                output,
            );
        }
    }

    /// Those whose turn it is to choose a velocity.
    #[inline(never)]
    fn choosers(&self, first: usize, seen: &[Neighbour]) -> Indices {
        let (mut due, mut alone) = (Indices::new(), Indices::new());
        for (index, seen) in seen.iter().enumerate() {
            let (is_due, is_alone) =
                (self.steering.turns.is_due(seen), seen.next_choice == NextChoice::OnSight);
            due.push_if(is_due & !is_alone, index);
            alone.push_if(is_due & is_alone, index);
        }
        alone
            .iter()
            .for_each(|index| due.push_if(!self.steering.is_still_alone(first + index), index));
        due
    }

    /// Returns those who are awake, and cannot.
    #[inline(never)]
    fn cruise_on(
        &self,
        movers: &mut [Mover],
        next: &mut [Neighbour],
        output: &mut Output,
    ) -> Indices {
        let mut stopped = Indices::new();
        for (index, (mover, seen)) in
            movers.iter_mut().zip(next).enumerate().filter(|it| it.1.1.is_awake())
        {
            if mover.cruise_on(self.seconds) {
                seen.position = mover.position();
                let (position, [velocity, heading]) =
                    (self.layout.to_world(seen.position), mover.cruise.in_world);
                output
                    .moves
                    .push((mover.id, Move { position, velocity: velocity * self.share, heading }));
            } else {
                stopped.push_if(true, index);
            }
        }
        stopped
    }

    /// Returns those who cannot.
    #[inline(never)]
    fn set_out(
        &self,
        stopped: &Indices,
        movers: &mut [Mover],
        next: &mut [Neighbour],
        output: &mut Output,
    ) -> Indices {
        let mut unusual = Indices::new();
        for index in stopped.iter() {
            let (mover, seen) = (&mut movers[index], &mut next[index]);
            if mover.set_out(
                seen.way,
                mover.body.probe(self.steering.probes),
                self.is_edited,
                self.seconds,
            ) {
                self.note_move(mover, seen, mover.cruise.velocity, None, output);
            } else {
                unusual.push_if(true, index);
            }
        }
        unusual
    }

    #[inline(always)]
    fn note_move(
        &self,
        mover: &mut Mover,
        seen: &mut Neighbour,
        velocity: Vec2,
        mut report: Option<Report>,
        output: &mut Output,
    ) {
        let distance = seen.show_move(&mover.body);
        if let Role::Walking(course) = mover.body.role {
            let (contacts, left) = (mover.body.motion.contacts, distance + course.rest);
            let is_crowded_out = contacts.anyone & (left < 1.0 + seen.radius);
            if mover.body.motion.is_leaving_heap() {
                mover.watchdog = Default::default();
            }
            let is_overdue = mover.watchdog.note(left, self.seconds);
            if is_overdue | is_crowded_out | contacts.are_lasting() {
                report.get_or_insert(Report::of(Progress::Walking));
            }
        }
        if let Some(report) = report {
            output.reports.push((seen.rank, mover.id, report));
        }
        let mut made = mover.to_move(velocity, &self.layout);
        mover.cruise.in_world = [made.velocity, made.heading];
        made.velocity *= self.share;
        output.moves.push((mover.id, made));
    }
}

impl Mover {
    /// A move that it has just made at this velocity.
    #[inline(always)]
    pub fn to_move(&self, velocity: Vec2, layout: &Layout) -> Move {
        // Facing every push would make it twitch. One that is deflected may be turning on the spot.
        let heading = match self.body.role {
            Role::Walking(_) if self.body.motion.is_deflected => self.body.motion.heading,
            Role::Walking(_) | Role::Stepping(_) => velocity,
            _ => Vec2::ZERO,
        };
        let [velocity, heading] = layout.vectors_to_world([velocity, heading]);
        Move { position: layout.to_world(self.position()), velocity, heading }
    }
}
