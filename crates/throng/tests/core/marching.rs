//! Squads that march in formation.

use std::sync::Arc;

use throng::glam::{IVec2, Vec2, ivec2, vec2};
use throng::*;

use crate::stage::*;

/// Twenty in two ranks, who stand end-on to the way that they will go.
fn line(stage: &mut Stage, middle: IVec2) -> Formation {
    let along = (stage.centre(IVec2::X) - stage.centre(IVec2::ZERO)).normalize();
    let places = tiles(IVec2::ZERO, ivec2(10, 2)).map(|it| it.as_vec2() - vec2(4.5, 0.5));
    let places = Vec::from_iter(places.map(|it| stage.centre(middle) + along.rotate(it)));
    places.iter().for_each(|&it| _ = stage.add(it));
    Formation::of(&places, along)
}

fn stop(stage: &Stage, tile: IVec2, formation: &Formation, facing: Option<Vec2>) -> Order {
    let purpose = Purpose::March(Arc::new(March { formation: formation.clone(), facing }));
    Stop { purpose, group: Some(1), or_nearest: true, ..Stop::point(stage.centre(tile)) }.into()
}

fn send(stage: &mut Stage, order: &Order) {
    stage.everyone().for_each(|it| stage.order(it, order.clone()));
}

/// The furthest that anybody is from a place of a block that faces one way, or any place from anybody.
fn disorder(stage: &Stage, size: IVec2, ahead: Vec2) -> f32 {
    let now =
        Vec::from_iter(stage.everyone().filter_map(|it| stage.sim.position(stage.agents[it])));
    let middle = now.iter().sum::<Vec2>() / now.len() as f32;
    let pitch = (2.0 * stage.settings().radius + 0.4).max(1.0);
    let places =
        tiles(IVec2::ZERO, size).map(|it| pitch * (it.as_vec2() - (size - 1).as_vec2() / 2.0));
    let places = Vec::from_iter(places.map(|it| middle + ahead.perp() * it.x + ahead * it.y));
    let gap = |from: &[Vec2], to: &[Vec2]| {
        let nearest =
            |it: &Vec2| to.iter().map(|other| other.distance(*it)).fold(f32::MAX, f32::min);
        from.iter().map(nearest).fold(0.0, f32::max)
    };
    gap(&now, &places).max(gap(&places, &now))
}

/// The same for a line of 10 by 2, by the way that it is going.
fn disorder_on_the_way(stage: &Stage) -> f32 {
    disorder(
        stage,
        ivec2(10, 2),
        stage.everyone().map(|it| stage.velocity(it)).sum::<Vec2>().normalize_or_zero(),
    )
}

fn way(stage: &Stage, drawn: IVec2) -> Vec2 {
    (stage.centre(drawn) - stage.centre(IVec2::ZERO)).normalize()
}

fn is_marching(stage: &Stage) -> bool {
    stage.now < 60.0 && stage.everyone().all(|it| stage.status(it) != Status::Arrived)
}

#[test]
fn a_line_wheels_and_crosses_open_ground_nearly_as_fast_as_one_walker() {
    in_every_variant(|variant| {
        let mut stage = Stage::open(variant, ivec2(100, 31));
        let formation = line(&mut stage, ivec2(10, 15));
        let order = stop(&stage, ivec2(90, 15), &formation, None);
        send(&mut stage, &order);
        stage.run(4.0);
        let mut worst = 0.0_f32;
        while stage.now < 19.0 {
            stage.step();
            worst = worst.max(disorder_on_the_way(&stage));
        }
        stage.finish(20.0);
        let at_end = disorder(&stage, ivec2(10, 2), way(&stage, IVec2::X));
        (
            stage.now <= 1.2 * 20.0 && worst < 1.5 && at_end < 0.5 && stage.stuck == 0,
            (stage.now, worst, at_end),
        )
    });
}

#[test]
fn a_line_keeps_its_shape_over_a_road_round_a_rock_and_round_a_corner() {
    in_every_variant(|variant| {
        let is_rock = |it: IVec2| (it - ivec2(42, 12)).abs().max_element() <= 1;
        let is_wall = move |it: IVec2| is_rock(it) || it.x < 62 && it.y > 24;
        let road = |it: IVec2| if (11..14).contains(&it.y) && it.x < 36 { 0.5 } else { 1.0 };
        let mut stage = Stage::new(variant, ivec2(90, 64), |it| {
            if is_wall(it) { Terrain::WALL } else { Terrain::cost(road(it)) }
        });
        let formation = line(&mut stage, ivec2(8, 12));
        let order = stop(&stage, ivec2(80, 56), &formation, None);
        send(&mut stage, &order);
        stage.run(4.0);
        let (mut worst, mut clear_for, mut judged) = (0.0_f32, 0.0, 0.0);
        while is_marching(&stage) {
            stage.step();
            // That is half of its width, and as far as it looks ahead.
            let middle = stage.everyone().map(|it| stage.tile_of(it)).sum::<IVec2>() / 20;
            let is_near_wall = tiles(middle - 8, IVec2::splat(17)).any(is_wall);
            clear_for = if is_near_wall { 0.0 } else { clear_for + stage.tick };
            if clear_for > 1.0 && middle.y < 52 {
                (worst, judged) = (worst.max(disorder_on_the_way(&stage)), judged + stage.tick);
            }
        }
        stage.finish(10.0);
        (
            worst < 1.5 && judged > 5.0 && stage.now < 40.0 && stage.stuck == 0,
            (worst, judged, stage.now),
        )
    });
}

#[test]
fn a_line_narrows_for_a_gate_and_forms_again() {
    in_every_variant(|variant| {
        let mut stage =
            Stage::new(variant, ivec2(100, 31), |it| wall_if(it.x == 35 && (it.y - 15).abs() > 1));
        let formation = line(&mut stage, ivec2(10, 15));
        let order = stop(&stage, ivec2(90, 15), &formation, None);
        send(&mut stage, &order);
        while stage.now < 30.0 && stage.everyone().any(|it| stage.tile_of(it).x <= 35) {
            stage.step();
        }
        let through_at = stage.now;
        stage.run(6.0);
        let after = disorder_on_the_way(&stage);
        (
            through_at * stage.flow().min(1.0) < 16.0
                && after < 1.0
                && stage.finish(30.0) < 30.0
                && stage.stuck == 0,
            (through_at, after),
        )
    });
}

#[test]
fn after_queued_moves_a_line_has_its_shape_and_its_facing() {
    in_every_variant(|variant| {
        let mut stage = Stage::open(variant, ivec2(60, 50));
        let (formation, facing) = (line(&mut stage, ivec2(10, 10)), way(&stage, IVec2::NEG_Y));
        let mut order = stop(&stage, ivec2(45, 10), &formation, None);
        for (tile, facing) in [(ivec2(45, 38), None), (ivec2(15, 38), Some(facing))] {
            send(&mut stage, &order);
            stage.run(1.0);
            order = order.then(&stop(&stage, tile, &formation, facing));
        }
        send(&mut stage, &order);
        let seconds = stage.finish(60.0);
        let at_end = disorder(&stage, ivec2(10, 2), facing);
        (
            seconds < 40.0 && at_end < 0.5 && stage.tile_of(0).distance_squared(ivec2(15, 38)) < 50,
            (seconds, at_end),
        )
    });
}

#[test]
fn each_shape_is_taken_up_and_closes_up_when_members_are_lost() {
    for (formation, size) in [
        (Formation::Line, ivec2(8, 2)),
        (Formation::Column, ivec2(2, 8)),
        (Formation::Box, ivec2(4, 4)),
    ] {
        let mut stage = Stage::open(Variant::Plain, ivec2(80, 31));
        line(&mut stage, ivec2(10, 15));
        let order = stop(&stage, ivec2(65, 15), &formation, None);
        send(&mut stage, &order);
        stage.run(5.0);
        stage.agents.drain(16..).for_each(|it| stage.sim.remove(it));
        stage.run(5.0);
        assert!(disorder(&stage, size, Vec2::X) < 0.5, "{formation:?}");
        assert!(
            stage.finish(20.0) < 10.0 && disorder(&stage, size, Vec2::X) < 0.3,
            "{formation:?}"
        );
    }
}

#[test]
fn a_squad_gets_through_doors_links_and_walls_that_go_up_on_its_way() {
    in_every_variant(|variant| {
        let mut stage = Stage::new(variant, ivec2(110, 21), |it| wall_if(it.x == 45 || it.x == 70));
        stage.set(ivec2(45, 10), Terrain::door(1.0));
        let [a, b] = [68, 72].map(|x| stage.tile(ivec2(x, 10)));
        stage.world.grid.set_link(0, Link::two_way(a, b)).unwrap();
        let formation = line(&mut stage, ivec2(10, 10));
        let order = stop(&stage, ivec2(100, 10), &formation, None);
        send(&mut stage, &order);
        stage.run(2.0);
        (0..17).for_each(|y| stage.set(ivec2(25, y), Terrain::WALL));
        stage.run(20.0);
        stage.set(ivec2(45, 10), Terrain::open_door(1.0));
        let seconds = stage.finish(90.0);
        let furthest = stage
            .everyone()
            .map(|it| stage.position(it).distance(stage.centre(ivec2(100, 10))))
            .fold(0.0, f32::max);
        (seconds < 60.0 && furthest < 6.0, (seconds, furthest))
    });
}

#[test]
fn a_group_that_is_sent_into_a_wall_or_onto_guards_stands_at_the_nearest_free_ground() {
    let block = |min| {
        Vec::from_iter(
            tiles(min, ivec2(5, 5))
                .map(|it| Member::new(it.as_vec2() + 0.5, 0.3, &Profile::default())),
        )
    };
    let mut stage =
        Stage::new(Variant::Plain, ivec2(60, 41), |it| wall_if((20..40).contains(&it.x)));
    stage.world.grid.upkeep(&mut Work::unlimited());
    let places = stage.world.grid.formation(&block(IVec2::ZERO), vec2(32.5, 20.5), &[]);
    assert!((places.iter().sum::<Vec2>() / 25.0).distance(vec2(19.5, 20.5)) < 2.0, "{places:?}");

    let mut stage = Stage::open(Variant::Plain, ivec2(60, 41));
    for tile in tiles(ivec2(38, 18), ivec2(5, 5)) {
        stage
            .add_with(stage.centre(tile), AgentSettings { holds_ground: true, ..stage.settings() });
    }
    let places =
        stage.world.grid.formation(&block(ivec2(0, 18)), vec2(40.5, 20.5), &block(ivec2(38, 18)));
    tiles(ivec2(0, 18), ivec2(5, 5))
        .zip(places)
        .for_each(|(tile, place)| _ = stage.send(stage.centre(tile), place));
    assert!(stage.finish(30.0) < 20.0 && stage.stuck == 0);
    assert!(stage.everyone().all(|it| stage.position(it).distance(vec2(40.5, 20.5)) < 9.0));
}

#[test]
fn a_squad_goes_where_its_widest_can_and_says_when_it_falls_short() {
    for (opening, is_short) in [(4, false), (0, true)] {
        let mut stage = Stage::new(Variant::Plain, ivec2(50, 31), |it| {
            wall_if(it.x == 25 && it.y >= opening && (is_short || it.y != 15))
        });
        let formation = line(&mut stage, ivec2(10, 15));
        let giant = stage.add_with(
            stage.centre(ivec2(3, 15)),
            AgentSettings { radius: 0.9, ..stage.settings() },
        );
        let (order, mut ends) = (stop(&stage, ivec2(40, 15), &formation, None), Vec::new());
        send(&mut stage, &order);
        while stage.now < 60.0 && ends.len() <= giant {
            stage.step();
            ends.extend(stage.events().into_iter().filter_map(|it| match it.1 {
                AgentEvent::Arrived { is_partial, .. } => Some(is_partial),
                _ => None,
            }));
            assert!(is_short || stage.tile_of(giant).distance_squared(ivec2(24, 15)) > 9);
        }
        assert_eq!(ends, [is_short; 21]);
    }
}

fn file_of(stage: &mut Stage, count: i32, settings: &AgentSettings) {
    (0..count).for_each(|it| _ = stage.add_with(stage.centre(ivec2(5, 10 + it)), settings.clone()));
}

#[test]
fn a_squad_that_holds_tiles_goes_nearly_as_fast_as_one_walker() {
    for count in [3, 6, 12] {
        let mut stage = Stage::open(Variant::Plain, ivec2(60, 31));
        let holder = AgentSettings { holds_tile: Some(TileHolding::default()), ..stage.settings() };
        file_of(&mut stage, count, &holder);
        let order = stop(&stage, ivec2(53, 15), &Formation::Line, None);
        send(&mut stage, &order);
        stage.finish(1.5 * 48.0 / 4.0);
        assert!(stage.everyone().all(|it| stage.status(it) == Status::Arrived), "{count}");
    }
}

#[test]
fn one_member_who_has_a_further_stop_does_not_cut_the_march_short_for_the_rest() {
    for goer in 0..4 {
        let mut stage = Stage::open(Variant::Plain, ivec2(40, 31));
        let settings = stage.settings();
        file_of(&mut stage, 4, &settings);
        let order = stop(&stage, ivec2(30, 12), &Formation::Line, None);
        send(&mut stage, &order);
        stage.order(goer, order.then(&Order::point(stage.centre(ivec2(35, 28)))));
        stage.finish(30.0);
        assert!(stage.everyone().all(|it| stage.tile_of(it).x == if it == goer { 35 } else { 30 }));
    }
}

#[test]
fn members_end_facing_the_front_and_one_far_off_the_map_disturbs_nobody() {
    let mut stage = Stage::open(Variant::Plain, ivec2(40, 31));
    let settings = stage.settings();
    file_of(&mut stage, 5, &settings);
    stage.world.grid.set(IVec2::ZERO, Terrain::cost(2.0)).unwrap();
    let order = stop(&stage, ivec2(30, 12), &Formation::Line, Some(Vec2::NEG_X));
    send(&mut stage, &order);
    stage.run(1.0);
    stage.sim.set_position(stage.agents[4], Vec2::splat(f32::MIN));
    let mut headings = [Vec2::ZERO; 4];
    while stage.now < 12.0 {
        stage.step_with(10_000);
        for (heading, &agent) in headings.iter_mut().zip(&stage.agents) {
            let turned = stage.sim.last_move(agent).and_then(|it| it.0.heading.try_normalize());
            *heading = turned.unwrap_or(*heading);
        }
    }
    assert_eq!(headings, [Vec2::NEG_X; 4]);
}

#[test]
fn a_squad_that_is_sent_to_a_floor_of_a_map_that_has_none_fails() {
    let mut stage = Stage::open(Variant::Plain, ivec2(20, 20));
    let settings = stage.settings();
    file_of(&mut stage, 3, &settings);
    let order = stop(&stage, IVec2::ZERO, &Formation::Line, None);
    send(&mut stage, &order.with_each(|it| it.targets = vec![Aim::Point(Vec2::splat(9.0), 3)]));
    (0..9).for_each(|_| stage.step_with(10_000));
    assert!(stage.everyone().all(|it| stage.status(it) == Status::Failed(PathError::GoalOutside)));
}
