//! The villagers: each walks to a doorstep or a field, lingers, and picks another.

use bevy::prelude::*;
use bevy_throng::Method;
use bevy_throng::prelude::*;
use rand::prelude::*;

use crate::county::County;
use crate::village::SIZE;
use crate::{Dice, Options, tiles};

/// A great crowd sets out in waves of this many.
const SETTING_OUT_PER_SECOND: f32 = 800.0;

/// The search that new errands ask for, by its place in [`SEARCHES`].
#[derive(Resource, Default)]
pub struct ChosenSearch(pub usize);

pub const SEARCHES: [(&str, Method); 4] = [
    ("auto", Method::AUTO),
    ("A*", Method::A_STAR),
    ("weighted A*", Method::A_STAR.with_heuristic_weight(2.0)),
    ("wall-hugging", Method::WALL_HUG),
];

impl ChosenSearch {
    pub fn order(&self, target: Vec2) -> Destination {
        Destination::point(target).with_method(SEARCHES[self.0].1)
    }
}

/// Seconds to linger once the present order has ended.
#[derive(Component)]
pub struct Linger(pub f32);

#[derive(Resource, Default)]
pub struct Tally {
    pub arrived: u32,
    pub failed: u32,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<ChosenSearch>()
        .init_resource::<Tally>()
        .add_systems(Startup, spawn_villagers)
        .add_systems(Update, give_errands.before(PathfindingSystems::SyncMaps))
        .add_observer(|_: On<Arrived>, mut tally: ResMut<Tally>| tally.arrived += 1)
        .add_observer(|_: On<OrderFailed>, mut tally: ResMut<Tally>| tally.failed += 1);
}

fn spawn_villagers(
    options: Res<Options>,
    county: Res<County>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    let last = SIZE - 1;
    for number in 0..options.agents {
        let along = dice.random_range(0..SIZE.x + SIZE.y);
        let tile = if along < SIZE.x { ivec2(along, 0) } else { ivec2(0, along - SIZE.x) };
        let tile = if dice.random() { tile } else { last - tile };
        let (tile, wait) = (tile + county.ward_of(number), number as f32 / SETTING_OUT_PER_SECOND);
        let agent = Agent::default().with_speed(dice.random_range(3.0..5.0));
        commands.spawn((
            agent,
            Linger(wait.floor()),
            Transform::from_translation(tiles::centre(tile).extend(1.0)),
        ));
    }
}

pub fn give_errands(
    mut idle: Query<(Entity, &mut Linger, &Transform), Without<Destination>>,
    county: Res<County>,
    search: Res<ChosenSearch>,
    time: Res<Time>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    for (villager, mut linger, place) in &mut idle {
        linger.0 -= time.delta_secs();
        if linger.0 <= 0.0
            && let Some(errand) =
                county.errand_near(place.translation.xy() / tiles::SIDE, &mut dice)
        {
            linger.0 = dice.random_range(0.3..1.5);
            commands.entity(villager).insert(search.order(tiles::centre(errand)));
        }
    }
}
