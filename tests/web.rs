//! The golden run, and the clock behind a time budget, on wasm. `scripts/web.sh test` runs these.

#![cfg(target_arch = "wasm32")]

#[expect(dead_code, reason = "it serves many more tests")]
#[path = "../crates/bevy_throng/tests/plugin/game.rs"]
mod game;
#[path = "../crates/bevy_throng/tests/plugin/repeatability.rs"]
mod repeatability;

use std::time::Duration;

use bevy_throng::Budget;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
fn a_thousand_frames_hash_to_the_golden_value() {
    assert_eq!(repeatability::play(true, false), repeatability::GOLDEN);
}

#[wasm_bindgen_test]
fn an_agent_arrives_under_a_time_budget() {
    let mut game = game::Game::new("S.#.G/.....");
    game.set_budget(Budget::time(Duration::from_millis(1)));
    let agent = game.send();
    game.walk_to_goal(agent);
}
