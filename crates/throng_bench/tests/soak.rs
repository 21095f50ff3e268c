//! An hour of a busy game. Run it with `cargo test --release -p throng_bench -- --ignored`.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_throng::prelude::*;
use bevy_throng::{Budget, Grid, PathRequestQueue, Topology};
use fastrand::Rng;

const SIDE: u32 = 160;
const AGENTS: usize = 1000;
const FRAMES_A_MINUTE: u32 = 60 * 60;

/// Whether an agent's order has yet to end.
#[derive(Component)]
struct IsOwed(bool);

fn end_once<E: EntityEvent>(ending: On<E>, mut agents: Query<&mut IsOwed>) {
    let mut is_owed = agents.get_mut(ending.event_target()).unwrap();
    assert!(std::mem::take(&mut is_owed.0), "an order ended twice");
}

#[test]
#[ignore = "takes minutes"]
fn memory_stays_flat_and_every_request_ends_once() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, PathfindingPlugin::default().with_budget(Budget::work(8000))))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .add_observer(end_once::<Arrived>)
        .add_observer(end_once::<OrderFailed>);
    let grid = Grid::new(SIDE, SIDE, Topology::EIGHT_WAY).unwrap();
    let map = app.world_mut().spawn(NavMap::from_grid(grid, Vec2::ONE)).id();
    let (mut agents, mut huts, mut rng) = (VecDeque::new(), VecDeque::new(), Rng::with_seed(1));
    let any_point = |rng: &mut Rng| uvec2(rng.u32(..SIDE), rng.u32(..SIDE)).as_vec2() + 0.5;
    let anywhere = |rng: &mut Rng| Transform::from_translation(any_point(rng).extend(0.0));

    let mut megabytes = Vec::new();
    for frame in 1..=60 * FRAMES_A_MINUTE {
        let world = app.world_mut();
        let terrain = [Terrain::WALL, Terrain::cost(2.0)].get(rng.usize(..12)).copied();
        let tile = any_point(&mut rng).as_ivec2();
        world
            .get_mut::<NavMap>(map)
            .unwrap()
            .grid_mut()
            .unwrap()
            .set(tile, terrain.unwrap_or_default())
            .unwrap();
        if frame % 4 == 0 {
            huts.push_back(world.spawn((Footprint::new(2, 2), anywhere(&mut rng))).id());
        }
        while agents.len() < AGENTS + usize::from(frame % 4 == 0) {
            agents
                .push_back(world.spawn((Agent::default(), IsOwed(false), anywhere(&mut rng))).id());
        }
        for (list, most) in [(&mut huts, 200), (&mut agents, AGENTS)] {
            list.drain(..list.len().saturating_sub(most)).for_each(|it| _ = world.despawn(it));
        }
        for &agent in agents.iter().skip(frame as usize % 30).step_by(30) {
            let mut agent = world.entity_mut(agent);
            let is_owed = agent.get::<IsOwed>().unwrap().0;
            assert_eq!(is_owed, agent.contains::<Destination>(), "an order ended unreported");
            if !is_owed {
                let goal = if rng.bool() { any_point(&mut rng) } else { Vec2::splat(80.5) };
                agent.insert((IsOwed(true), Destination::point(goal).or_nearest()));
            }
        }
        app.update();

        let queue = app.world().resource::<PathRequestQueue>();
        let totals = queue.totals();
        assert_eq!(
            totals.submitted,
            totals.routed + totals.failed + totals.cancelled + queue.depth() as u64
        );
        if frame % (5 * FRAMES_A_MINUTE) == 0 {
            // Resident memory would hide a leak that the system has paged out.
            megabytes.push(memory_stats::memory_stats().unwrap().virtual_mem >> 20);
            println!("{megabytes:?} MB, {totals:?}");
        }
    }
    assert!(megabytes[11] <= megabytes[2] + 4, "{megabytes:?}");
}
