//! The usual mistakes in setting up each log what to do, once.

use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::tracing::field::Field;
use bevy::log::tracing::{Event, Subscriber, subscriber};
use bevy::log::tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use bevy::log::tracing_subscriber::registry;
use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

#[derive(Clone, Default)]
struct Lines(Arc<Mutex<Vec<String>>>);

impl<S: Subscriber> Layer<S> for Lines {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut lines = self.0.lock().unwrap();
        event.record(&mut |_: &Field, text: &dyn Debug| lines.push(format!("{text:?}")));
    }
}

/// What is logged while an entity is given the same order on every frame.
fn logged(mut game: Game, who: impl Bundle, frames: u32) -> Vec<String> {
    // Only this thread is listened to.
    game.edit_schedule(Update, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    let (lines, entity) = (Lines::default(), game.spawn((who, at(vec2(0.5, 0.5)))));
    subscriber::with_default(registry().with(lines.clone()), || {
        for _ in 0..frames {
            game.order(entity, vec2(2.5, 0.5));
            game.update();
        }
    });
    lines.0.lock().unwrap().clone()
}

#[test]
fn each_says_what_to_do_once() {
    let mut two_maps = Game::new("...");
    two_maps.spawn(nav_map("..."));
    let sized = |radius| Agent::default().with_radius(radius);
    for (lines, cure) in [
        (logged(Game::without_map(default()), Agent::default(), 700), "Put `NavMap::default()`"),
        (logged(two_maps, Agent::default(), 9), "with `OnMap`"),
        (logged(Game::new("..."), (), 9), "Add `Agent::default()`"),
        (
            logged(Game::new("..."), sized(0.9), 9),
            "too wide for where it stands. Make `Agent::radius`",
        ),
        (logged(Game::new("..."), sized(8.0), 9), "in tiles, not pixels"),
    ] {
        assert!(lines.len() == 1 && lines[0].contains(cure), "{cure}: {lines:?}");
    }
    assert_eq!(logged(Game::without_map(default()), Agent::default(), 120), [""; 0]);
    assert_eq!(logged(Game::new(".#."), Agent::default(), 9), [""; 0]);
}

#[test]
fn an_order_that_waits_for_something_disabled_is_no_mistake() {
    assert_eq!(logged(Game::new("..."), (Agent::default(), Disabled), 700), [""; 0]);
    let mut game = Game::without_map(default());
    game.spawn((nav_map("..."), Disabled));
    assert_eq!(logged(game, Agent::default(), 700), [""; 0]);
}
