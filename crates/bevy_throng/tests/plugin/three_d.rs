//! Maps on the XZ plane.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

const DRAWING: &str = "S..#.../...#.../...#..G/.......";

fn on_xz() -> Game {
    Game::without_map(PathfindingPlugin::default().on_plane(GroundPlane::XZ))
}

#[test]
fn an_agent_walks_the_same_line_as_in_2d_faces_its_way_and_keeps_its_height() {
    let mut flat = Game::new(DRAWING);
    flat.spawn((Footprint::new(1, 1), at(vec2(5.5, 2.5))));
    let agent = flat.send();
    let expected = flat.walk_to_goal(agent);

    let mut game = on_xz().with_map(DRAWING);
    game.spawn((Footprint::new(1, 1), Transform::from_xyz(5.5, 9.0, 2.5)));
    let (place, goal) = (Transform::from_xyz(0.5, 1.0, 0.5), game.goal);
    let agent =
        game.spawn((Agent::default().with_facing(Dir2::NEG_Y), place, Destination::point(goal)));
    for (frame, step) in expected.windows(2).enumerate() {
        game.entity(agent).get_mut::<Transform>().unwrap().translation.y = frame as f32;
        game.update();
        let now = game.get::<Transform>(agent);
        assert_eq!(now.translation, vec3(step[1].x, frame as f32, step[1].y));
        assert!(now.forward().xz().dot((step[1] - step[0]).normalize()) > 0.999);
    }
    game.assert_all_arrived(&[agent]);
}

#[test]
fn a_turned_map_and_a_parent_are_followed() {
    let mut game = on_xz().with_map(DRAWING);
    let turned = Transform::from_xyz(40.0, 3.0, -7.0)
        .with_rotation(Quat::from_rotation_y(0.8))
        .with_scale(Vec3::splat(2.0));
    let (map, goal) = (game.map, turned.transform_point(vec3(6.5, 0.0, 2.5)).xz());
    game.entity(map).insert(turned);
    let agent = game.spawn((
        Agent::default(),
        Transform::from_xyz(0.5, 1.0, 0.5),
        ChildOf(map),
        Destination::point(goal),
    ));
    game.walk(agent);
    assert!(game.get::<Transform>(agent).translation.abs_diff_eq(vec3(6.5, 1.0, 2.5), 1e-3));
}

#[cfg(feature = "tilemap")]
#[test]
fn a_tilemap_that_is_laid_flat_is_followed() {
    let mut game = on_xz();
    let flat = Transform::from_rotation(Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2));
    let map = game.tilemap(default(), DRAWING, (NavMap::default(), flat));
    game.update();
    assert!(
        game.get::<NavMap>(map)
            .tile_to_world(ivec2(3, 2))
            .unwrap()
            .abs_diff_eq(vec2(60.0, -24.0), 1e-3)
    );
}
