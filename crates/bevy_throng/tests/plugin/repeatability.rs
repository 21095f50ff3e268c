//! With a work budget and a fixed step, a run is the same everywhere.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

/// Any change to how agents plan or move changes this. A change of platform or threads must not.
pub const GOLDEN: u64 = 15_694_459_906_239_340_477;

#[derive(Component)]
struct Shuffled;

/// An FNV-1a hash of every position on each of 1,000 frames, and of who ended how.
pub fn play(uses_threads: bool, shuffles_entities: bool) -> u64 {
    // Enough agents for steering to be shared out.
    const AGENTS: usize = 1200;
    let mut game = Game::new(&rooms(121, 80, &[8, 9, 10, 11, 30, 31, 32, 33, 50, 51, 52, 53, 70]));
    game.insert_resource(UseThreads(uses_threads));
    game.set_budget(Budget::work(8000));
    let keep = game.spawn((Footprint::new(5, 5), at(vec2(80.5, 40.5))));
    let mut agents = Vec::from_iter((0..AGENTS).map(|_| game.spawn(())));
    if shuffles_entities {
        agents.reverse();
        agents.iter().step_by(3).for_each(|&agent| _ = game.entity(agent).insert(Shuffled));
    }
    for (number, &entity) in agents.iter().enumerate() {
        let place =
            vec2((number * 37 % 50 + number % 2 * 70) as f32, (number * 13 % 79) as f32) + 0.5;
        let agent = Agent::default()
            .with_speed(3.0 + (number % 5) as f32)
            .with_radius([0.2, 0.3, 0.45][number % 3]);
        let agent =
            if number % 11 == 0 { agent.with_acceleration(8.0).with_turn_rate(4.0) } else { agent };
        game.entity(entity).insert((agent, at(place)));
        match number % 12 {
            0 => _ = game.entity(entity).insert(Destination::entity(keep).within(4.0)),
            1..6 => game.order(entity, vec2(20.5, 40.5)),
            6..11 => game.order(entity, vec2(121.0, 80.0) - place),
            _ => {}
        }
    }

    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut add = |word: u32| hash = (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
    for frame in 0..1000 {
        match frame {
            200 => game.set(ivec2(60, 31), Terrain::WALL),
            300 => game.set(ivec2(60, 40), Terrain::cost(2.0)),
            400 => game
                .world_mut()
                .commands()
                .queue(GroupOrder::new(agents[..24].to_vec(), vec2(100.0, 20.0))),
            _ => {}
        }
        game.world_mut().flush();
        game.update();
        game.positions(&agents)
            .iter()
            .flat_map(Vec2::to_array)
            .for_each(|part| add(part.to_bits()));
    }
    assert!(
        game.log().len() > 200 && game.queue().totals().shared > 200,
        "{:?}",
        game.queue().totals()
    );
    game.log()
        .iter()
        .for_each(|(agent, _)| add(agents.iter().position(|it| it == agent).unwrap() as u32));
    hash
}

#[test]
fn a_thousand_frames_hash_to_the_golden_value_on_threads() {
    assert_eq!(play(true, false), GOLDEN);
}

#[test]
fn and_on_none_with_entities_in_another_order() {
    assert_eq!(play(false, true), GOLDEN);
}
