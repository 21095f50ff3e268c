//! The mouse and the keys.

use std::time::Duration;

use bevy::camera::ScalingMode;
use bevy::ecs::system::SystemParam;
use bevy::input::common_conditions::input_just_pressed;
use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{PathBudget, UseAvoidance};

use crate::county::County;
use crate::errands::{ChosenSearch, Linger, SEARCHES, give_errands};
use crate::look::{HELP_HEIGHT, Rally};
use crate::tiles::{SIDE, Tile};
use crate::village::SIZE;

const BUDGETS_IN_MICROS: [u64; 7] = [50, 100, 250, 500, 1000, 2000, 4000];
/// One ward, and a strip under it for the list of keys.
pub const VIEW: Rect =
    Rect { min: vec2(0.0, -HELP_HEIGHT), max: vec2(SIZE.x as f32 * SIDE, SIZE.y as f32 * SIDE) };

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_camera).add_systems(
        Update,
        (
            gather.run_if(input_just_pressed(MouseButton::Left)),
            build_or_clear.run_if(input_just_pressed(MouseButton::Right)),
            switch_search.run_if(input_just_pressed(KeyCode::Tab)),
            pause.run_if(input_just_pressed(KeyCode::Space)),
            toggle_avoidance.run_if(input_just_pressed(KeyCode::KeyV)),
            change_budget,
            move_camera,
        )
            .after(give_errands)
            .before(PathfindingSystems::SyncMaps),
    );
}

#[derive(SystemParam)]
struct Cursor<'w, 's> {
    window: Single<'w, 's, &'static Window>,
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
}

impl Cursor<'_, '_> {
    fn point(&self) -> Option<Vec2> {
        let (camera, transform) = *self.camera;
        camera.viewport_to_world_2d(transform, self.window.cursor_position()?).ok()
    }
}

fn gather(
    cursor: Cursor,
    paths: Pathfinder,
    mut villagers: Query<(Entity, &mut Linger)>,
    search: Res<ChosenSearch>,
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    let Some(point) = cursor.point().and_then(|point| paths.nearest_open(point, 20)) else {
        return;
    };
    commands.insert_resource(Rally { point, time: time.elapsed_secs() });
    for (villager, mut linger) in &mut villagers {
        commands.entity(villager).insert(search.order(point).or_nearest());
        linger.0 = 8.0;
    }
}

fn build_or_clear(
    cursor: Cursor,
    paths: Pathfinder,
    storage: Single<&TileStorage>,
    terrain: Query<&Terrain>,
    mut commands: Commands,
) {
    let position = cursor.point().and_then(|point| paths.world_to_tile(point));
    if let Some(tile) =
        position.and_then(|position| storage.checked_get(&position.as_uvec2().into()))
    {
        let becomes =
            if terrain.get(tile) == Ok(&Terrain::WALL) { Tile::Grass } else { Tile::Wall };
        commands.entity(tile).insert(becomes.components());
    }
}

/// Everyone who is on the way asks again, to show the difference.
fn switch_search(
    mut search: ResMut<ChosenSearch>,
    orders: Query<(Entity, &Destination)>,
    mut commands: Commands,
) {
    search.0 = (search.0 + 1) % SEARCHES.len();
    for (villager, order) in &orders {
        commands.entity(villager).insert(order.clone().with_method(SEARCHES[search.0].1));
    }
}

fn change_budget(keys: Res<ButtonInput<KeyCode>>, mut budget: ResMut<PathBudget>) {
    let mut steps = BUDGETS_IN_MICROS.map(|micros| Some(Duration::from_micros(micros))).into_iter();
    if keys.any_just_pressed([KeyCode::Minus, KeyCode::NumpadSubtract]) {
        budget.time = steps.rfind(|&step| step < budget.time).unwrap_or(budget.time);
    } else if keys.any_just_pressed([KeyCode::Equal, KeyCode::NumpadAdd]) {
        budget.time = steps.find(|&step| step > budget.time).unwrap_or(budget.time);
    }
}

fn toggle_avoidance(mut avoidance: ResMut<UseAvoidance>) {
    avoidance.0 ^= true;
}

fn pause(mut time: ResMut<Time<Virtual>>) {
    if time.is_paused() { time.unpause() } else { time.pause() }
}

fn spawn_camera(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: VIEW.width(), min_height: VIEW.height() };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    let transform = Transform::from_translation(VIEW.center().extend(0.0));
    // Multisampling bleeds neighbouring sprites of a sheet into each other.
    commands.spawn((Camera2d, Projection::from(projection), transform, Msaa::Off));
}

fn move_camera(
    mut camera: Single<&mut Transform, With<Camera>>,
    keys: Res<ButtonInput<KeyCode>>,
    county: Res<County>,
    scroll: Res<AccumulatedMouseScroll>,
    time: Res<Time<Real>>,
) {
    use KeyCode::*;
    let held =
        |codes: &[KeyCode]| f32::from(keys.any_pressed(codes.iter().copied())) * time.delta_secs();
    let zoom = 2.0 * (held(&[KeyQ]) - held(&[KeyE])) - 0.15 * scroll.delta.y.clamp(-1.0, 1.0);
    let whole = Rect { max: county.size().as_vec2() * SIDE, ..VIEW };
    let scale =
        (camera.scale.x * zoom.exp2()).clamp(0.2, (whole.size() / VIEW.size()).max_element());
    let pan = vec2(
        held(&[KeyD, ArrowRight]) - held(&[KeyA, ArrowLeft]),
        held(&[KeyW, ArrowUp]) - held(&[KeyS, ArrowDown]),
    );
    let room = (whole.half_size() - VIEW.half_size() * scale).max(Vec2::ZERO);
    let centre = (camera.translation.xy() + pan * 700.0 * scale)
        .clamp(whole.center() - room, whole.center() + room);
    **camera = Transform::from_translation(centre.extend(0.0)).with_scale(vec3(scale, scale, 1.0));
}
