//! The overlays' switches, and what they leave in the world.

use bevy::gizmos::GizmoPlugin;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

fn debugged(plugin: PathfindingDebugPlugin) -> Game {
    let mut game = Game::new("S.#3G/.....");
    game.add_plugins((plugin, AssetPlugin::default(), MeshPlugin, GizmoPlugin))
        .init_resource::<ButtonInput<KeyCode>>()
        .finish();
    game
}

fn press(game: &mut Game, key: KeyCode) {
    game.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(key);
    game.update();
    game.world_mut().resource_mut::<ButtonInput<KeyCode>>().reset_all();
}

fn all<T: Component + Clone>(game: &mut Game) -> Vec<T> {
    game.world_mut().query::<&T>().iter(game.world()).cloned().collect()
}

#[test]
fn a_rebound_key_toggles_its_overlay_and_the_old_one_does_not() {
    let mut game =
        debugged(PathfindingDebugPlugin::default().with_key(Overlay::Terrain, KeyCode::KeyT));
    for (key, drawings) in
        [(KeyCode::F1, 0), (KeyCode::KeyT, 1), (KeyCode::F2, 2), (KeyCode::KeyT, 1)]
    {
        press(&mut game, key);
        assert_eq!(all::<Gizmo>(&mut game).len(), drawings);
    }
}

#[test]
fn a_map_is_drawn_again_only_after_an_edit() {
    let mut game = debugged(PathfindingDebugPlugin::default().showing(Overlay::Terrain));
    let drawing = |game: &mut Game| {
        game.run_frames(3);
        all::<Gizmo>(game)[0].handle.clone()
    };
    let first = drawing(&mut game);
    assert_eq!(drawing(&mut game), first);
    game.set(ivec2(0, 1), Terrain::WALL);
    assert_ne!(drawing(&mut game), first);
}

#[test]
fn overlays_switched_off_from_code_leave_nothing() {
    let mut game = debugged(default());
    game.set_budget(Budget::work(2));
    let agent = game.send();
    for shown in [true, false] {
        let mut overlays = game.world_mut().resource_mut::<Overlays>();
        Overlay::ALL.iter().for_each(|&overlay| overlays.set(overlay, shown));
        game.run_frames(3);
        assert_eq!(all::<Text>(&mut game).iter().any(|text| text.contains("2 units")), shown);
        game.walk_to_goal(agent);
    }
    assert!(all::<Gizmo>(&mut game).is_empty() && all::<Node>(&mut game).is_empty());
}

#[test]
fn an_app_without_gizmos_runs_on() {
    let mut game = Game::new("S.G");
    game.add_plugins(PathfindingDebugPlugin::default().showing(Overlay::Terrain)).finish();
    let agent = game.send();
    game.walk_to_goal(agent);
}
