//! The panel of figures.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::color::palettes::tailwind::{GREEN_400, RED_500};
use bevy::prelude::*;

use super::{Overlay, Overlays};
use crate::budget::PathBudget;
use crate::queue::PathRequestQueue;

/// The bar shows the worst of this many frames, since one frame passes too fast to read.
const FRAMES_KEPT: usize = 30;

pub(super) struct Panel {
    root: Entity,
    text: Entity,
    bar: Entity,
    times: VecDeque<Duration>,
}

pub(super) fn update(
    mut panel: Local<Option<Panel>>,
    overlays: Res<Overlays>,
    queue: Res<PathRequestQueue>,
    budget: Res<PathBudget>,
    mut commands: Commands,
) {
    if !overlays.is_shown(Overlay::Panel) {
        if let Some(panel) = panel.take() {
            commands.entity(panel.root).try_despawn();
        }
        return;
    }
    let panel = panel.get_or_insert_with(|| spawn(&mut commands));
    panel.times.truncate(FRAMES_KEPT - 1);
    panel.times.push_front(queue.planning_time());
    let peak = panel.times.iter().copied().max().unwrap_or_default();

    let ms = |time: Duration| format!("{:.2} ms", time.as_secs_f64() * 1e3);
    let (limit, share) = match (budget.time, budget.work) {
        (Some(time), _) => (ms(time), peak.div_duration_f32(time)),
        (None, Some(work)) => (format!("{work} units"), queue.planning_work() as f32 / work as f32),
        (None, None) => ("none".to_owned(), 0.0),
    };
    let text = format!(
        "queue depth  {:>10}\nlongest wait {:>8.2} s\nplanning     {:>10}\nrecent peak  {:>10}\nbudget       {limit:>10}",
        queue.depth(),
        queue.longest_wait().as_secs_f32(),
        ms(queue.planning_time()),
        ms(peak),
    );
    let width = percent(if share.is_nan() { 0.0 } else { 100.0 * share.min(1.0) });
    let color = BackgroundColor(if share > 1.1 { RED_500 } else { GREEN_400 }.into());
    commands.entity(panel.text).try_insert(Text(text));
    commands.entity(panel.bar).try_insert((Node { width, ..default() }, color));
}

fn spawn(commands: &mut Commands) -> Panel {
    let text = commands.spawn((Text::default(), TextFont::from_font_size(14.0))).id();
    let bar = commands.spawn(Node::default()).id();
    let track =
        (Node { height: px(8), ..default() }, BackgroundColor(Color::WHITE.with_alpha(0.1)));
    let track = commands.spawn(track).add_child(bar).id();
    let node = Node {
        position_type: PositionType::Absolute,
        top: px(8),
        right: px(8),
        padding: px(10).all(),
        flex_direction: FlexDirection::Column,
        row_gap: px(6),
        ..default()
    };
    let root = (Name::new("Throng panel"), node, BackgroundColor(Color::BLACK.with_alpha(0.96)));
    Panel {
        root: commands.spawn(root).add_children(&[text, track]).id(),
        text,
        bar,
        times: VecDeque::new(),
    }
}
