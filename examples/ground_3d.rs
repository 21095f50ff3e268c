//! A 3D game on a grid. The map lies in the XZ plane, and heights are the game's.

mod stage;

use bevy::color::palettes::tailwind::{AMBER_400, LIME_700, STONE_400};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{AgentVelocity, Grid, GroundPlane, Topology};

const LEVEL: &str = "
    ................
    ....#......###..
    ....#...........
    ....#...#.......
    ....#...#...#...
    ........#...#...
    ..###...#...#...
    ........#.......
    ........#.......";

fn main() {
    stage::app_with(PathfindingPlugin::default().on_plane(GroundPlane::XZ), "click: send everyone")
        .add_systems(Startup, setup)
        .add_systems(Update, (send_all, hop))
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let mut block = |size: Vec3, color: Srgba| {
        let material = materials.add(Color::from(color));
        (Mesh3d(meshes.add(Cuboid::from_size(size))), MeshMaterial3d(material))
    };
    let (mut grid, wall) =
        (Grid::new(16, 9, Topology::EIGHT_WAY)?, block(vec3(1.0, 0.5, 1.0), STONE_400));
    for (tile, _) in stage::letters(LEVEL).filter(|&(_, letter)| letter == '#') {
        grid.set(tile.as_ivec2(), Terrain::WALL)?;
        let centre = GroundPlane::XZ.lift(tile.as_vec2() + 0.5, 0.25);
        commands.spawn((wall.clone(), Transform::from_translation(centre)));
    }
    commands.spawn(NavMap::from_grid(grid, Vec2::ONE));
    commands.spawn((block(vec3(16.0, 0.2, 9.0), LIME_700), Transform::from_xyz(8.0, -0.1, 4.5)));

    let body = block(vec3(0.3, 0.4, 0.5), AMBER_400);
    for z in 3..9 {
        let place = Transform::from_xyz(1.5, 0.2, z as f32 + 0.5);
        commands.spawn((Agent::default().with_facing(Dir2::NEG_Y), body.clone(), place));
    }
    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(vec3(8.0, 0.0, 5.0), Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, from(8.0, 11.0, 14.0)));
    commands.spawn((DirectionalLight { illuminance: 3000.0, ..default() }, from(3.0, 9.0, 9.0)));
    Ok(())
}

fn send_all(cursor: stage::Cursor, agents: Query<Entity, With<Agent>>, mut commands: Commands) {
    if let Some(point) =
        cursor.ground_point().filter(|_| cursor.buttons.just_pressed(MouseButton::Left))
    {
        let order = Destination::point(point.floor() + 0.5).or_nearest();
        agents.iter().for_each(|agent| _ = commands.entity(agent).insert(order.clone()));
    }
}

fn hop(mut agents: Query<(&mut Transform, &AgentVelocity)>, time: Res<Time>) {
    for (mut transform, velocity) in &mut agents {
        transform.translation.y =
            0.2 + 0.05 * velocity.length() * (9.0 * time.elapsed_secs()).sin().abs();
    }
}
