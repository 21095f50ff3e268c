//! Random play: orders, withdrawals and edits, under a small budget.

use bevy::prelude::*;
use bevy_throng::*;
use rand::prelude::*;

use crate::game::*;

const SIDE: i32 = 40;
const AGENTS: usize = 24;

#[derive(Component)]
struct Shuffled;

/// Returns every agent's position on every frame, and who ended how, in order.
fn play(seed: u64, shuffles_entities: bool) -> (Vec<Vec2>, Vec<(usize, Ended)>) {
    let mut rng = StdRng::seed_from_u64(seed);
    let any_tile = |rng: &mut StdRng| ivec2(rng.random_range(0..SIDE), rng.random_range(0..SIDE));
    let mut game = Game::new(&field(SIDE as usize, SIDE as usize));
    game.set_budget(Budget::work([30, 300, 3000][seed as usize % 3]));
    game.set_frame_time(0.05);
    let edit = |game: &mut Game, rng: &mut StdRng| {
        let terrain =
            *[Terrain::WALL, Terrain::OPEN, Terrain::OPEN, Terrain::cost(2.0)].choose(rng).unwrap();
        game.set(any_tile(rng), terrain);
    };
    (0..2000).for_each(|_| edit(&mut game, &mut rng));

    let mut agents = [(); AGENTS].map(|()| game.spawn(()));
    if shuffles_entities {
        agents.reverse();
        agents.iter().step_by(3).for_each(|&agent| _ = game.entity(agent).insert(Shuffled));
    }
    for agent in agents {
        game.entity(agent).insert((Agent::default(), at(any_tile(&mut rng).as_vec2() + 0.5)));
    }

    let (mut positions, mut owed) = (vec![], [0; AGENTS]);
    for frame in 0..3000 {
        edit(&mut game, &mut rng);
        let (number, target) =
            (rng.random_range(0..AGENTS), any_tile(&mut rng).as_vec2() + rng.random::<f32>());
        let had_order = game.entity(agents[number]).contains::<Destination>();
        match rng.random_range(0..40) {
            _ if frame > 1200 => {}
            0 => {
                game.entity(agents[number]).remove::<Destination>();
                owed[number] -= usize::from(had_order);
            }
            kind @ 1..8 => {
                let order = Destination::point(target)
                    .with_method([Method::A_STAR, Method::WALL_HUG][kind % 2]);
                game.entity(agents[number]).insert(if kind < 4 {
                    order.or_nearest()
                } else {
                    order
                });
                owed[number] += usize::from(!had_order);
            }
            _ => {}
        }
        let before = agents.map(|agent| game.position(agent));
        game.update();
        for (agent, before) in agents.into_iter().zip(before) {
            let now = game.position(agent);
            assert!(now.distance(before) < 0.205, "seed {seed}: a jump on frame {frame}");
            let was_clear = game.clearance(before) > 0.3;
            assert!(
                !was_clear || game.clearance(now) > 0.297,
                "seed {seed}: into a wall on frame {frame}"
            );
            positions.push(now);
        }
    }
    assert_eq!(agents.map(|agent| game.endings(agent).len()), owed, "seed {seed}");
    assert_eq!(game.queue().depth(), 0);
    let number = |entity| agents.iter().position(|&agent| agent == entity).unwrap();
    (positions, game.log().iter().map(|&(agent, ended)| (number(agent), ended)).collect())
}

#[test]
fn under_constant_building_every_order_ends_once_and_nobody_enters_a_wall() {
    for seed in (0..9).chain([38]) {
        let (_, endings) = play(seed, false);
        assert!(
            endings.iter().filter(|ending| ending.1 == Ended::There).count() > 5,
            "seed {seed}"
        );
    }
}

#[test]
fn a_run_under_a_work_budget_does_not_depend_on_the_order_of_entities() {
    for seed in 0..2 {
        assert!(play(seed, false) == play(seed, true));
    }
}

#[test]
#[ignore = "takes minutes"]
fn and_so_for_a_million_edits_and_orders() {
    std::thread::scope(|scope| {
        for half in 0..2 {
            scope.spawn(move || (9 + half..320).step_by(2).for_each(|seed| _ = play(seed, false)));
        }
    });
}
