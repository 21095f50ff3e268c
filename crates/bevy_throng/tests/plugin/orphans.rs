//! Footprints and links whose map is despawned.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

fn hut() -> impl Bundle {
    (Footprint::new(1, 1), at(vec2(1.5, 0.5)))
}

fn link() -> Link {
    Link::two_way(vec2(0.5, 0.5), vec2(2.5, 0.5))
}

fn laid(game: &mut Game) -> (String, usize) {
    game.run_frames(2);
    (game.walls_of(game.map), game.grid().links().count())
}

#[test]
fn those_that_named_it_are_on_no_map_until_they_name_another() {
    for frames in [0, 3] {
        let mut game = Game::new("...");
        let (kept, doomed) = (game.map, game.spawn(nav_map("...")));
        let orphans = [game.spawn((hut(), OnMap(doomed))), game.spawn((link(), OnMap(doomed)))];
        game.run_frames(frames);
        game.entity(doomed).despawn();
        assert_eq!(laid(&mut game), ("...".into(), 0));
        game.entity(orphans[0]).insert(hut());
        game.entity(orphans[1]).insert(link());
        assert_eq!(laid(&mut game), ("...".into(), 0));
        orphans.iter().for_each(|&it| _ = game.entity(it).insert(OnMap(kept)));
        assert_eq!(laid(&mut game), (".#.".into(), 1));
    }
}

#[test]
fn those_that_named_none_pass_to_a_map_that_replaces_it_but_not_to_one_beside_it() {
    for (frames_together, expected) in [(0, (".#.".into(), 1)), (3, ("...".into(), 0))] {
        let mut game = Game::new("...");
        game.spawn(hut());
        game.spawn(link());
        game.update();
        let doomed = game.map;
        let mut game = game.with_map("...");
        game.run_frames(frames_together);
        game.entity(doomed).despawn();
        assert_eq!(laid(&mut game), expected);
    }
}

#[test]
fn those_that_come_to_name_something_that_is_no_map_leave_their_own() {
    let mut game = Game::new("...");
    let (things, nothing) = ([game.spawn(hut()), game.spawn(link())], game.spawn(()));
    assert_eq!(laid(&mut game), (".#.".into(), 1));
    things.iter().for_each(|&it| _ = game.entity(it).insert(OnMap(nothing)));
    assert_eq!(laid(&mut game), ("...".into(), 0));
}
