//! Zones that release 0.1 saved count their tiles from the corner of what was loaded.

use bevy::prelude::*;
use bevy_throng::*;
use serde_json::{Value, from_value, to_value};

use crate::chunks::*;
use crate::game::*;
use crate::scene_file::{Format, Json, Ron, SceneFile};
use crate::scene_sample::empty;

/// The corner of the chunks that [`load_chunks`] spawns.
const CORNER: IVec2 = ivec2(-2 * SIDE, SIDE);

fn load_chunks(game: &mut Game) -> [Entity; 2] {
    [game.chunk(-2, 2), game.chunk(-1, 1)]
}

#[test]
fn a_saved_zone_is_converted_once_its_map_has_chunks_and_only_once() {
    let sample: Value = serde_json::from_str(include_str!("saved_v1.json")).unwrap();
    let mut game = Game::without_map(default());
    let zone = game.spawn(from_value::<Zone>(sample["zones"][0].clone()).unwrap());
    game.run_frames(2);
    game.map = game.spawn(from_value::<NavMap>(sample["tilemap"][0].clone()).unwrap());
    game.run_frames(2);
    let [west, _] = load_chunks(&mut game);
    game.update();
    let marks = |game: &Game, zone| {
        [IVec2::ONE, ivec2(40, 2)].map(|it| game.get::<Zone>(zone).extra_cost(CORNER + it))
    };
    assert_eq!(marks(&game, zone), [Some(9.0), None]);

    game.entity(west).despawn();
    let again = from_value::<Zone>(to_value(game.get::<Zone>(zone)).unwrap()).unwrap();
    let again = game.spawn(again);
    game.update();
    assert_eq!([zone, again].map(|it| marks(&game, it)), [[Some(9.0), None]; 2]);
}

#[test]
fn a_zone_in_a_scene_is_converted_for_the_map_that_it_names() {
    fn check(scene: SceneFile<impl Format>) {
        let mut game = empty();
        let mut ids = scene.open(&mut game).into_iter().map(|(_, new)| new);
        let zone = ids.find(|&it| game.world().get::<Zone>(it).is_some()).unwrap();
        game.map = game.spawn(NavMap::default());
        let map = game.map;
        game.entity(zone).insert(OnMap(map));
        load_chunks(&mut game);
        game.update();
        let marks = [CORNER + 1, IVec2::ONE].map(|it| game.get::<Zone>(zone).extra_cost(it));
        assert_eq!(marks, [None, Some(0.0)]);
    }
    check(ron::from_str::<SceneFile<Ron>>(include_str!("scene_0_1.ron")).unwrap());
    check(serde_json::from_str::<SceneFile<Json>>(include_str!("scene_0_1.json")).unwrap());
}
