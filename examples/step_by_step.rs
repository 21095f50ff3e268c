//! One search on a small map, a key press at a time, with the textbook's costs of 10 and 14.

use bevy::camera::ScalingMode;
use bevy::color::palettes::tailwind::*;
use bevy::prelude::*;
use throng::{
    Grid, Heuristic, Method, PathError, Pathfinder, Route, RouteRequest, Terrain, Topology, Visit,
    Work,
};

const MAP: [&str; 8] = [
    "..............",
    "..............",
    "......###.....",
    "........#.....",
    "..S.....#..G..",
    "........#.....",
    ".......##.....",
    "..............",
];
const SIDE: f32 = 84.0;

const SEARCHES: [(KeyCode, &str, Method); 5] = [
    (KeyCode::Digit1, "A*, octile", Method::a_star(Heuristic::Octile)),
    (KeyCode::Digit2, "A*, Manhattan", Method::a_star(Heuristic::Manhattan)),
    (KeyCode::Digit3, "A*, Euclidean", Method::a_star(Heuristic::Euclidean)),
    (KeyCode::Digit4, "A*, no heuristic", Method::a_star(Heuristic::None)),
    (KeyCode::Digit5, "Wall-hugging", Method::WALL_HUG),
];

const KEYS: &str = "\
Space: one step | Enter: finish | R: restart | click: wall | 1 octile | 2 Manhattan | 3 Euclidean | 4 none | 5 wall-hugging
Top F = left G (cost so far) + right H (estimate). Green is open, blue is closed, and arrows point to parents.";

#[derive(Resource)]
struct Lesson {
    grid: Grid,
    ends: [IVec2; 2],
    search: usize,
    finder: Pathfinder,
    outcome: Option<Result<Route, PathError>>,
}

impl Lesson {
    fn new() -> Result<Self> {
        let mut grid = Grid::new(MAP[0].len() as u32, MAP.len() as u32, Topology::TEXTBOOK)?;
        let mut ends = [IVec2::ZERO; 2];
        for tile in tiles() {
            match MAP[MAP.len() - 1 - tile.y as usize].as_bytes()[tile.x as usize] {
                b'#' => grid.set(tile, Terrain::WALL)?,
                b'S' => ends[0] = tile,
                b'G' => ends[1] = tile,
                _ => {}
            }
        }
        let mut lesson = Self { grid, ends, search: 0, finder: default(), outcome: None };
        lesson.restart();
        Ok(lesson)
    }

    fn restart(&mut self) {
        self.finder.start(
            RouteRequest::between_tiles(self.ends[0], self.ends[1])
                .with_method(SEARCHES[self.search].2),
        );
        self.outcome = None;
    }

    fn step(&mut self) {
        if self.finder.step(&self.grid)
            && let std::task::Poll::Ready(outcome) =
                self.finder.resume(&self.grid, &mut Work::unlimited())
        {
            self.outcome = Some(outcome);
        }
    }

    fn status(&self) -> String {
        let result = match &self.outcome {
            None => String::new(),
            Some(Ok(route)) => {
                format!(", route of cost {:.0} (smoothed in white)", route.cost() * 10.0)
            }
            Some(Err(error)) => format!(": {error}"),
        };
        format!("{}: {} expanded{result}", SEARCHES[self.search].1, self.finder.expanded())
    }
}

/// Everything that is spawned afresh after each step.
#[derive(Component)]
struct Drawn;

fn main() -> Result {
    let window = Window {
        title: "Throng: step by step".into(),
        resolution: (1280, 820).into(),
        ..default()
    };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .insert_resource(ClearColor(SLATE_950.into()))
        .insert_resource(Lesson::new()?)
        .add_systems(Startup, spawn_camera)
        .add_systems(
            Update,
            (read_keys, toggle_wall, draw_tiles.run_if(resource_changed::<Lesson>), draw_lines)
                .chain(),
        )
        .run();
    Ok(())
}

fn tiles() -> impl Iterator<Item = IVec2> {
    (0..MAP.len() as i32).flat_map(|y| (0..MAP[0].len() as i32).map(move |x| ivec2(x, y)))
}

fn centre(tile: IVec2) -> Vec2 {
    (tile.as_vec2() + 0.5) * SIDE
}

fn board() -> Vec2 {
    vec2(MAP[0].len() as f32, MAP.len() as f32) * SIDE
}

fn spawn_camera(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: 1280.0, min_height: 820.0 };
    let projection = Projection::from(OrthographicProjection {
        scaling_mode,
        ..OrthographicProjection::default_2d()
    });
    commands.spawn((
        Camera2d,
        projection,
        Transform::from_translation((board() / 2.0).extend(0.0)),
    ));
    commands.spawn(label(KEYS, vec2(board().x / 2.0, -36.0), 15.0, SLATE_300));
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut lesson: ResMut<Lesson>) {
    let chosen = SEARCHES.iter().position(|&(key, ..)| keys.just_pressed(key));
    if chosen.is_some() || keys.just_pressed(KeyCode::KeyR) {
        lesson.search = chosen.unwrap_or(lesson.search);
        lesson.restart();
    }
    if keys.just_pressed(KeyCode::Space) {
        lesson.step();
    }
    while keys.just_pressed(KeyCode::Enter) && lesson.outcome.is_none() {
        lesson.step();
    }
}

fn toggle_wall(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut lesson: ResMut<Lesson>,
) {
    let cursor = window.cursor_position().filter(|_| buttons.just_pressed(MouseButton::Left));
    let Some(point) =
        cursor.and_then(|cursor| camera.0.viewport_to_world_2d(camera.1, cursor).ok())
    else {
        return;
    };
    let tile = lesson.grid.topology().tile_at(point / SIDE);
    let becomes = if lesson.grid.is_open(tile) { Terrain::WALL } else { Terrain::OPEN };
    if !lesson.ends.contains(&tile) && lesson.grid.set(tile, becomes).is_ok() {
        lesson.restart();
    }
}

fn label(text: impl Into<String>, at: Vec2, size: f32, color: Srgba) -> impl Bundle {
    (
        Text2d::new(text),
        TextFont::from_font_size(size),
        TextColor(color.into()),
        Transform::from_translation(at.extend(1.0)),
    )
}

fn draw_tiles(lesson: Res<Lesson>, drawn: Query<Entity, With<Drawn>>, mut commands: Commands) {
    drawn.iter().for_each(|entity| commands.entity(entity).despawn());
    commands.spawn((
        Drawn,
        label(lesson.status(), vec2(board().x / 2.0, board().y + 34.0), 24.0, SLATE_100),
    ));
    let route = lesson.outcome.as_ref().and_then(|outcome| outcome.as_ref().ok());
    for tile in tiles() {
        let visit = lesson.finder.visits().find(|visit| visit.tile == tile);
        let color = match visit {
            _ if !lesson.grid.is_open(tile) => STONE_400,
            _ if lesson.ends.contains(&tile) => ROSE_700,
            _ if route.is_some_and(|route| route.tiles().any(|on_route| on_route == tile)) => {
                AMBER_700
            }
            Some(Visit { is_closed: true, .. }) => SKY_900,
            Some(_) => GREEN_700,
            None => SLATE_800,
        };
        let square = Sprite::from_color(color, Vec2::splat(SIDE - 3.0));
        commands.spawn((Drawn, square, Transform::from_translation(centre(tile).extend(0.0))));
        if let Some(visit) = visit {
            let scores = [
                (visit.f(), vec2(0.0, 27.0), 20.0),
                (visit.g, vec2(-23.0, -29.0), 14.0),
                (visit.h, vec2(23.0, -29.0), 14.0),
            ];
            for (score, offset, size) in scores {
                commands.spawn((
                    Drawn,
                    label(format!("{:.0}", score * 10.0), centre(tile) + offset, size, SLATE_100),
                ));
            }
        }
        let name =
            lesson.ends.iter().position(|&end| end == tile).map(|end| ["start", "goal"][end]);
        if let Some(name) = name.filter(|_| visit.is_none_or(|visit| visit.parent.is_none())) {
            commands.spawn((Drawn, label(name, centre(tile), 17.0, SLATE_100)));
        }
    }
}

fn draw_lines(lesson: Res<Lesson>, mut gizmos: Gizmos) {
    for visit in lesson.finder.visits() {
        if let Some(parent) = visit.parent {
            let (middle, half) = (
                centre(visit.tile) - Vec2::Y * 3.0,
                (parent - visit.tile).as_vec2().normalize() * 13.0,
            );
            gizmos.arrow_2d(middle - half, middle + half, AMBER_200).with_tip_length(9.0);
        }
    }
    if let Some(Ok(route)) = &lesson.outcome {
        gizmos.linestrip_2d(route.waypoints().iter().map(|&point| point * SIDE), Color::WHITE);
    }
}
