//! Footprints, and asking what one would cut off.

use std::f32::consts::FRAC_PI_2;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

/// The map as the default agent sees it, in the letters that maps are drawn with.
fn seen(game: &mut Game) -> String {
    game.update();
    let (map, size) = (game.get::<NavMap>(game.map), game.grid().size().as_ivec2());
    let view = map.view_for(&Agent::default()).unwrap();
    let letter = |x, y| match view.terrain_at(map.tile_to_world(ivec2(x, y)).unwrap()) {
        Terrain::OPEN => '.',
        terrain if terrain.toll().is_some() => 'W',
        terrain => terrain.crossing_cost().map_or('#', |cost| char::from(b'0' + cost as u8)),
    };
    let rows: Vec<String> =
        (0..size.y).map(|y| (0..size.x).map(|x| letter(x, y)).collect()).collect();
    rows.join("/")
}

#[test]
fn a_footprint_follows_its_entity_until_that_is_gone() {
    let mut game = Game::new(&field(4, 3));
    let hut = game.spawn((Footprint::new(3, 1), at(vec2(1.5, 1.5))));
    assert_eq!(seen(&mut game), "..../###./....");
    game.entity(hut).insert(at(vec2(3.4, 1.6)).with_rotation(Quat::from_rotation_z(FRAC_PI_2)));
    assert_eq!(seen(&mut game), "...#/...#/...#");
    game.entity(hut).insert((Terrain::cost(3.0), Footprint::new(2, 2), at(vec2(4.0, 1.0))));
    assert_eq!(seen(&mut game), "...3/...3/....");

    let cart = game.spawn(Transform::default());
    game.entity(hut).insert(ChildOf(cart));
    game.update();
    game.entity(cart).insert(at(vec2(-3.0, 1.0)));
    assert_eq!(seen(&mut game), "..../33../33..");
    game.entity(cart).despawn();
    assert_eq!(seen(&mut game), field(4, 3));
}

#[test]
fn overlapping_footprints_and_terrain_combine_and_undo_in_any_order() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let mut game = Game::new("#5..");
        let layers = [(4, Terrain::cost(2.0)), (3, Terrain::breakable(9.0)), (2, Terrain::WALL)];
        let laid = layers.map(|(width, terrain)| {
            game.spawn((Footprint::new(width, 1), terrain, at(vec2(width as f32 / 2.0, 0.5))))
        });
        assert_eq!(seen(&mut game), "##W2");
        let mut stands = [true; 3];
        for layer in order {
            game.entity(laid[layer]).despawn();
            stands[layer] = false;
            let [mud, fence, rock] = stands;
            let ground = if mud { '2' } else { '.' };
            let second = if rock {
                '#'
            } else if fence {
                'W'
            } else {
                '5'
            };
            assert_eq!(
                seen(&mut game),
                String::from_iter(['#', second, if fence { 'W' } else { ground }, ground])
            );
        }
    }
}

#[test]
fn a_bridge_hides_the_river_even_if_that_is_edited_under_it() {
    let mut game = Game::new(".#.");
    let bridge = game.spawn((Footprint::new(1, 1).replacing(), Terrain::OPEN, at(vec2(1.5, 0.5))));
    game.set(ivec2(1, 0), Terrain::cost(7.0));
    assert_eq!(seen(&mut game), "...");
    game.entity(bridge).remove::<Terrain>();
    assert_eq!(seen(&mut game), ".7.");
}

#[test]
fn footprints_wait_for_a_map_and_follow_it_when_it_moves_or_is_replaced() {
    let mut game = Game::without_map(default());
    game.spawn((Footprint::new(1, 1), at(vec2(1.5, 0.5))));
    game.update();
    let mut game = game.with_map("...");
    assert_eq!(seen(&mut game), ".#.");
    let map = game.map;
    game.entity(map).insert(at(Vec2::X));
    assert_eq!(seen(&mut game), "#..");
    game.entity(map).insert(nav_map("..2."));
    assert_eq!(seen(&mut game), "#.2.");
}

#[test]
fn bad_footprints_and_links_change_nothing() {
    let mut game = Game::new("...");
    game.spawn((Footprint::new(0, 1), at(Vec2::ONE)));
    game.spawn((Footprint::new(u32::MAX, 1), at(Vec2::ONE)));
    game.spawn((Footprint::new(1, 1), at(Vec2::NAN)));
    game.spawn((Footprint::new(1, 1), at(Vec2::MAX)));
    game.spawn((Footprint::new(1, 1), at(Vec2::splat(0.5)), Terrain::breakable(f32::NAN)));
    game.spawn(Link::two_way(Vec2::NAN, Vec2::ZERO));
    game.spawn(Link::two_way(Vec2::X, Vec2::ZERO).with_cost(-1.0));
    assert_eq!((&*seen(&mut game), game.grid().links().count()), ("...", 0));
}

#[test]
fn a_build_that_would_seal_the_maze_is_foreseen() {
    let mut game = Game::new("S.#../...../..#.G");
    game.update();
    let (start, goal, before) = (game.start, game.goal, game.grid().revision());
    let verdicts = game.world_mut().run_system_once(move |paths: Pathfinder| {
        let cuts = |height, centre| {
            paths.would_cut(Footprint::new(1, height), centre, [goal, start], goal).unwrap()
        };
        [cuts(1, vec2(2.5, 1.5)), cuts(1, vec2(1.5, 0.5)), cuts(2, vec2(3.5, 1.0)), cuts(1, start)]
    });
    assert_eq!((verdicts.unwrap(), game.grid().revision()), ([true, false, true, true], before));
    assert_eq!(
        game.get::<NavMap>(game.map).snap(Footprint::new(2, 1), vec2(1.2, 1.2)),
        Some(vec2(1.0, 1.5))
    );
}

#[test]
fn a_keep_is_cut_off_only_when_no_side_of_it_can_be_reached() {
    let mut game = Game::new("S..../.....");
    game.spawn((Footprint::new(2, 2), at(vec2(4.0, 1.0))));
    game.update();
    let cuts = |height| {
        game.get::<NavMap>(game.map).would_cut(
            Footprint::new(1, height),
            vec2(2.5, 0.6),
            [game.start],
            vec2(4.5, 0.5),
        )
    };
    assert_eq!([1, 2].map(cuts), [false, true]);
}

#[test]
fn a_footprint_follows_every_change_to_its_ancestors() {
    let mut game = Game::new(".....");
    let train = game.spawn(at(Vec2::X));
    let cart = game.spawn((at(Vec2::X), ChildOf(train)));
    let hut = game.spawn((Footprint::new(1, 1), at(Vec2::splat(0.5)), ChildOf(cart)));
    let ship = game.spawn(at(3.0 * Vec2::X));
    let mut check = |entity, change: &dyn Fn(&mut EntityWorldMut), drawing| {
        game.run_frames(5);
        change(&mut game.entity(entity));
        assert_eq!(seen(&mut game), drawing);
    };
    check(train, &|it| _ = it.insert(at(2.0 * Vec2::X)), "...#.");
    check(cart, &|it| _ = it.remove::<ChildOf>(), ".#...");
    check(cart, &|it| _ = it.insert(ChildOf(ship)), "....#");
    check(ship, &|it| _ = it.remove::<Transform>(), ".#...");
    check(ship, &|it| _ = it.insert(at(Vec2::X)), "..#..");
    check(hut, &|it| _ = it.remove::<ChildOf>(), "#....");
    check(hut, &|it| _ = it.remove::<Transform>(), ".....");
    check(hut, &|it| _ = it.insert(at(vec2(1.5, 0.5))), ".#...");
}

#[test]
fn a_refused_footprint_leaves_its_old_place_and_refused_terrain_stays_as_it_was() {
    let mut game = Game::new("...");
    let hut = game.spawn((Footprint::new(1, 1), Terrain::breakable(5.0), at(Vec2::splat(0.5))));
    assert_eq!(seen(&mut game), "W..");
    game.entity(hut).insert(at(Vec2::NAN));
    assert_eq!(seen(&mut game), "...");
    game.entity(hut).insert((at(vec2(1.5, 0.5)), Terrain::breakable(-1.0)));
    assert_eq!(seen(&mut game), ".W.");
    game.entity(hut).insert(Footprint::new(0, 1));
    assert_eq!(seen(&mut game), "...");
}
