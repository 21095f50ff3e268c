//! Runs the scene with no display, and prints what a player would have felt.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_throng::{PathBudget, PathRequestQueue};

use crate::Options;
use crate::errands::Tally;

const FRAMES_PER_SECOND: u32 = 60;
const SECONDS: u32 = 60;

pub fn run(mut app: App) -> AppExit {
    let frame = Duration::from_secs(1) / FRAMES_PER_SECOND;
    app.add_plugins(MinimalPlugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .finish();

    let (mut drained_at, mut longest_wait, mut times) = (None, Duration::ZERO, Vec::new());
    let mut frame_times = Vec::new();
    for frames in 1..=SECONDS * FRAMES_PER_SECOND {
        let began = Instant::now();
        app.update();
        frame_times.push(began.elapsed());
        let queue = app.world().resource::<PathRequestQueue>();
        drained_at = drained_at.or((queue.depth() == 0).then_some(frames));
        longest_wait = longest_wait.max(queue.longest_wait());
        times.push(queue.planning_time());
    }

    let world = app.world();
    let (options, tally) = (world.resource::<Options>(), world.resource::<Tally>());
    let budget = world.resource::<PathBudget>().time.unwrap_or_default();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    let worst = times.iter().max().copied().unwrap_or_default();
    let over = times.iter().filter(|&&time| time > budget.mul_f32(1.1)).count();
    println!(
        "{} agents in village {}, for {SECONDS} s at {FRAMES_PER_SECOND} Hz",
        options.agents, options.seed
    );
    match drained_at {
        Some(frames) => println!("first routes  all within {frames} frames"),
        None => println!("first routes  the queue never emptied"),
    }
    println!("longest wait  {:.2} s", longest_wait.as_secs_f32());
    println!("planning      mean {mean:.0?} a frame, worst {worst:.2?}, budget {budget:?}");
    println!("over budget   {over} of {} frames, by more than a tenth", times.len());
    frame_times.sort();
    println!("whole frame   median {:.2?}", frame_times[frame_times.len() / 2]);
    println!("errands       {} arrived, {} failed", tally.arrived, tally.failed);
    AppExit::Success
}
