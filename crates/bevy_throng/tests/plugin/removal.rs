//! Nothing outlives its agent, and an order outlives the loss of what the plugin writes.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

const ENDS: [fn(&mut Game, Entity); 4] = [
    |game, agent| game.entity(agent).despawn(),
    |game, agent| _ = game.entity(agent).remove::<Agent>(),
    |game, agent| _ = game.entity(agent).retain::<Transform>(),
    |game, agent| {
        game.entity(agent).insert(Hidden);
        game.update();
        game.entity(agent).despawn();
    },
];

#[test]
fn no_request_outlives_its_agent() {
    for (case, end) in ENDS.into_iter().enumerate() {
        let mut game = Game::of_ghosts(&field(30, 3));
        let stop = |x| Destination::point(vec2(x, 1.5));
        let send =
            |game: &mut Game| game.send_from(vec2(0.5, 1.5), default(), stop(20.5).then(stop(9.5)));
        let mut agents = vec![send(&mut game)];
        game.run_frames(10);
        // Some walk, some plan their next leg, and most still wait.
        game.set_budget(Budget::UNLIMITED.with_requests(1));
        agents.extend((0..20).map(|_| send(&mut game)));
        game.run_frames(3);
        assert!(game.queue().depth() > 10);

        game.set_budget(Budget::UNLIMITED.with_requests(0));
        agents.iter().for_each(|&agent| end(&mut game, agent));
        game.run_frames(2);
        let totals = game.queue().totals();
        assert_eq!(game.queue().depth(), 0, "case {case}");
        assert_eq!(totals.submitted, totals.routed + totals.failed + totals.cancelled);

        // An edit across their routes concerns nobody, not even those who get their ids.
        game.set_budget(Budget::UNLIMITED);
        let heirs = [(); 30].map(|()| game.agent_at(vec2(0.5, 0.5)));
        game.set(ivec2(15, 1), Terrain::WALL);
        game.run_frames(60);
        assert_eq!(game.queue().totals(), totals, "case {case}");
        assert!(heirs.iter().all(|&heir| game.state(heir) == AgentState::Idle));
    }
}

#[test]
fn no_body_outlives_its_agent() {
    let mut empty = Game::new("S........G");
    let alone = empty.send();
    let frames_alone = empty.walk_to_goal(alone).len();

    let cases =
        ENDS.into_iter().flat_map(|end| [(end, 1, true), (end, 200, true), (end, 200, false)]);
    for (case, (end, frames, holds)) in cases.enumerate() {
        let (mut game, place) = (Game::new("S........G"), vec2(5.5, 0.5));
        let gone = game.agent_at(place);
        if holds {
            game.entity(gone).insert(HoldGround);
        }
        game.run_frames(frames);
        end(&mut game, gone);
        let walker = game.send();
        let trail = game.walk_to_goal(walker);
        assert!(trail.len() == frames_alone && trail.iter().all(|it| it.y == 0.5), "case {case}");
        let left = game.world().get::<Transform>(gone);
        assert!(left.is_none_or(|left| *left == at(place)), "case {case}");
    }
}

#[test]
fn an_entity_that_stops_being_an_agent_stands_and_can_become_one_again() {
    let mut game = Game::new("S........G");
    let agent = game.send();
    game.run_frames(30);
    let place = game.position(agent);
    game.entity(agent).remove::<Agent>();
    game.run_frames(30);
    assert_eq!(game.position(agent), place);
    assert_eq!(game.endings(agent), [Ended::Failed(PathError::NotAnAgent)]);

    game.entity(agent).insert(Agent::default());
    game.order(agent, game.goal);
    game.walk(agent);
    assert_eq!((&game.endings(agent)[1..], game.position(agent)), (&[Ended::There][..], game.goal));
}

#[test]
fn an_order_ends_once_though_an_output_is_removed_or_reset() {
    let spoilers: [fn(&mut EntityWorldMut); 6] = [
        |agent| _ = agent.remove::<Journey>(),
        |agent| _ = agent.remove::<AgentState>(),
        |agent| _ = agent.remove::<AgentVelocity>(),
        |agent| _ = agent.insert(Journey::default()),
        |agent| _ = agent.insert(AgentState::Arrived),
        |agent| _ = agent.insert((AgentState::Idle, AgentVelocity::default())),
    ];
    for (case, spoil) in spoilers.into_iter().enumerate() {
        for frames in [0, 1, 30] {
            let mut game = Game::new("S...#...G/.........");
            let agent = game.send();
            game.run_frames(frames);
            spoil(&mut game.entity(agent));
            game.run_frames(300);
            assert_eq!(game.endings(agent).len(), 1, "case {case}, after {frames} frames");
            assert!(!game.has_order(agent));
        }
    }
}
