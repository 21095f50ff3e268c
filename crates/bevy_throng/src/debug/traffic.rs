//! The overlay of passages and queues.

use bevy::color::palettes::tailwind::{AMBER_300, GREEN_400, RED_400};
use bevy::prelude::*;

use super::pen::{OverlayGizmos, Pen};
use crate::agent::Journey;
use crate::map::Maps;
use crate::queue::PathRequestQueue;
use crate::space::Space;

pub(super) fn draw(
    agents: Query<(Entity, &Journey)>,
    (queue, maps, space): (Res<PathRequestQueue>, Maps, Space),
    mut gizmos: Gizmos<OverlayGizmos>,
) {
    for passage in queue.simulation.passages() {
        let Ok((id, map)) = maps.choose_placed(Some(Entity::from_bits(passage.map))) else {
            continue;
        };
        let tile = map.layout.vector_to_world(Vec2::X).length();
        let (mut pen, color) = (
            Pen::new(&mut gizmos, &space, Some(id)),
            if passage.is_open { GREEN_400 } else { RED_400 },
        );
        // Each direction keeps to its right, so that both show.
        let rightward = |ends: &[Vec2]| (ends[0] - ends[1]).perp().normalize_or_zero() * 0.2 * tile;
        let mut legs =
            passage.line.windows(2).map(|ends| [ends[0], ends[1]].map(|it| it + rightward(ends)));
        legs.clone().for_each(|leg| pen.line(leg, color));
        legs.next_back().into_iter().for_each(|leg| pen.arrow(leg, 0.4 * tile, color));
        if let [first, second, ..] = passage.line[..]
            && passage.wait >= 1.0
        {
            let place = first + (first - second).normalize_or_zero() * tile;
            pen.text(place, &format!("{:.0}s", passage.wait), tile, Color::WHITE);
        }
    }
    for (entity, journey) in &agents {
        if let Some((mouth, position)) = journey.queue().zip(space.position_of(entity)) {
            Pen::new(&mut gizmos, &space, journey.map())
                .line([position, mouth], AMBER_300.with_alpha(0.35));
        }
    }
}
