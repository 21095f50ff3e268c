//! The villagers' sprites, the marker of a click, and the text on screen.

use bevy::color::palettes::tailwind::AMBER_200;
use bevy::prelude::*;
use bevy_throng::AgentVelocity;
use bevy_throng::prelude::*;

use crate::errands::{ChosenSearch, SEARCHES, Tally};
use crate::tiles::SIDE;

pub const HELP_HEIGHT: f32 = 48.0;
const COATS: usize = 6;
const STRIDES_PER_SECOND: f32 = 7.0;

const KEYS: &str = "\
click: gather | right-click: build or clear | WASD: pan | wheel, Q, E: zoom | Tab: search | -, =: budget | V: avoidance | Space: pause
F1 terrain | F2 regions | F3 raw routes | F4 smoothed routes | F5 searches | F6 states | F7 figures | F10 radii, queues | F11 velocities";

/// Where the player last gathered the villagers, and when.
#[derive(Resource)]
pub struct Rally {
    pub point: Vec2,
    pub time: f32,
}

#[derive(Component)]
struct Status;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb_u8(28, 44, 34)))
        .add_systems(Startup, spawn_text)
        .add_systems(PostStartup, dress_villagers)
        .add_systems(
            Update,
            (
                animate.after(PathfindingSystems::Move),
                show_status,
                draw_rally.run_if(resource_exists::<Rally>),
            ),
        );
}

fn dress_villagers(
    villagers: Query<Entity, With<Agent>>,
    assets: Res<AssetServer>,
    mut layouts: ResMut<Assets<TextureAtlasLayout>>,
    mut commands: Commands,
) {
    let layout = layouts.add(TextureAtlasLayout::from_grid(
        UVec2::splat(SIDE as u32),
        2,
        COATS as u32,
        None,
        None,
    ));
    for (number, villager) in villagers.iter().enumerate() {
        let atlas = TextureAtlas { layout: layout.clone(), index: number % COATS * 2 };
        commands.entity(villager).insert(Sprite::from_atlas_image(assets.load("folk.png"), atlas));
    }
}

fn animate(mut villagers: Query<(&mut Sprite, &Agent, &AgentVelocity)>, time: Res<Time>) {
    for (mut sprite, agent, velocity) in &mut villagers {
        if velocity.x != 0.0 {
            sprite.flip_x = velocity.x < 0.0;
        }
        // Each villager's speed puts it out of step with the others.
        let stride = (time.elapsed_secs() * STRIDES_PER_SECOND + agent.speed * 100.0) as usize % 2;
        if let Some(atlas) = &mut sprite.texture_atlas {
            atlas.index = atlas.index / 2 * 2 + if **velocity == Vec2::ZERO { 0 } else { stride };
        }
    }
}

fn draw_rally(rally: Res<Rally>, time: Res<Time<Real>>, mut gizmos: Gizmos) {
    let age = time.elapsed_secs() - rally.time;
    if age < 3.0 {
        gizmos.circle_2d(
            rally.point,
            SIDE * (0.5 + 3.0 * age.fract()),
            AMBER_200.with_alpha(1.0 - age.fract()),
        );
    }
}

fn spawn_text(mut commands: Commands) {
    let plate = (TextFont::from_font_size(14.0), BackgroundColor(Color::BLACK.with_alpha(0.96)));
    let node = Node { position_type: PositionType::Absolute, padding: px(7).all(), ..default() };
    commands.spawn((
        Status,
        Text::default(),
        plate.clone(),
        Node { left: px(8), top: px(8), ..node.clone() },
    ));
    let strip = Node { bottom: px(0), width: percent(100), ..node };
    commands.spawn((Text::new(KEYS), plate, strip));
}

fn show_status(
    mut text: Single<&mut Text, With<Status>>,
    search: Res<ChosenSearch>,
    tally: Res<Tally>,
) {
    if search.is_changed() || tally.is_changed() {
        text.0 = format!(
            "search   {}\narrivals {}\nfailures {}",
            SEARCHES[search.0].0, tally.arrived, tally.failed
        );
    }
}
