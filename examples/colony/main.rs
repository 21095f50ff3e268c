//! A hundred and fifty haulers at work in a base. Nothing here tells them how to share its doors.

mod base;
#[path = "../stage/mod.rs"]
mod stage;

use bevy::prelude::*;
use bevy_throng::Floor;
use bevy_throng::prelude::*;
use rand::prelude::*;

const HAULERS: u32 = 150;

/// Each load is picked in a field, worked on in a workshop, and left in a store.
const ROUND: [char; 3] = ['f', '.', 's'];

#[derive(Component)]
struct Hauler {
    /// Its next place in the round, and when its work at this one is done.
    next: usize,
    busy_until: f32,
}

#[derive(Resource)]
struct Colony {
    places: [Vec<(Vec2, i16)>; 3],
    rng: StdRng,
    trips: u32,
}

#[derive(Component)]
struct Readout;

fn main() {
    let places = ROUND.map(|letter| {
        let upstairs = stage::places(base::LOFT, letter).map(|it| (it + base::LOFT_CORNER, 1));
        stage::places(base::DRAWING, letter).map(|it| (it, 0)).chain(upstairs).collect()
    });
    stage::app("Tab: lift the loft off | F10: passages and queues")
        .insert_resource(Colony { places, rng: StdRng::seed_from_u64(1), trips: 0 })
        .add_systems(Startup, setup)
        .add_systems(Update, (base::swing_doors, give_jobs).before(PathfindingSystems::SyncMaps))
        .add_systems(
            Update,
            (write_readout, base::tint_rooms, base::show_floors).after(PathfindingSystems::Move),
        )
        .add_observer(base::knock)
        .add_observer(start_work)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>, mut colony: ResMut<Colony>) {
    base::spawn(&mut commands, &assets);
    let Colony { places, rng, .. } = &mut *colony;
    for (number, &(place, floor)) in (0..HAULERS).zip(places.concat().sample(rng, HAULERS as usize))
    {
        let hauler = Hauler { next: number as usize % ROUND.len(), busy_until: 0.0 };
        let agent = Agent::default().with_speed(rng.random_range(3.0..4.5));
        commands.spawn((
            (hauler, agent, Floor(floor)),
            stage::person(&assets, number % 6, 1.0),
            stage::at(place, 50.0),
        ));
    }
    commands.spawn((Readout, Text::default(), TextFont::from_font_size(15.0)));
}

fn give_jobs(
    haulers: Query<(Entity, &mut Hauler), Without<Destination>>,
    (mut colony, time): (ResMut<Colony>, Res<Time>),
    mut commands: Commands,
) {
    let Colony { places, rng, .. } = &mut *colony;
    for (entity, mut hauler) in haulers {
        if hauler.busy_until <= time.elapsed_secs()
            && let Some(&(place, floor)) = places[hauler.next].choose(rng)
        {
            commands.entity(entity).insert(Destination::point(place).on_floor(floor));
            hauler.next = (hauler.next + 1) % ROUND.len();
        }
    }
}

fn start_work(
    arrived: On<Arrived>,
    mut haulers: Query<&mut Hauler>,
    (mut colony, time): (ResMut<Colony>, Res<Time>),
) {
    if let Ok(mut hauler) = haulers.get_mut(arrived.entity) {
        hauler.busy_until = time.elapsed_secs() + colony.rng.random_range(0.5..2.0);
        colony.trips += 1;
    }
}

fn write_readout(
    mut text: Single<&mut Text, With<Readout>>,
    states: Query<&AgentState>,
    (colony, time): (Res<Colony>, Res<Time>),
) {
    let count = |state| states.iter().filter(|&&it| it == state).count();
    let rate = colony.trips as f32 * 60.0 / time.elapsed_secs().max(1.0);
    let [queuing, stuck] = [AgentState::Queuing, AgentState::Stuck].map(count);
    text.0 = format!(" {rate:.0} trips a minute, {queuing} queuing, {stuck} stuck");
}
