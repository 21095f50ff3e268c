//! Getting onto a route from where an agent is now, which may not be where it asked from.

use std::ops::Range;

use glam::{DVec2, Vec2};

use super::path::Route;
use crate::geometry::nearest_on_segment;
use crate::nav::{Sight, ZonedView};
use crate::work::Work;

/// These keep a join to one short step of work. An agent beyond them asks again, standing still.
pub(crate) const LEGS_CONSIDERED: usize = 64;
const LEGS_TRIED: usize = 3;
const FURTHEST: f64 = 16.0;

/// How far ahead along a leg to aim, best first.
const LEADS: [f64; 3] = [16.0, 4.0, 1.0];

/// A point in sight of `position` on one of these legs, and the waypoint that it stands in for.
/// Both are in view space.
pub(crate) fn find(
    zoned: ZonedView,
    route: &Route,
    among: Range<usize>,
    position: DVec2,
    work: &mut Work,
) -> Option<(usize, Vec2)> {
    let count = route.waypoints.len();
    let point = |waypoint: usize| route.point(waypoint.min(count - 1)).unwrap_or_default();
    // A link can be joined only at its entry.
    let leg_end = |leg: usize| point(leg + usize::from(route.link_from(leg).is_none()));
    // A route of one point counts as one leg.
    let among = among.start..among.end.min(count.max(2) - 1);
    let (mut legs, count) = ([(f64::INFINITY, 0, DVec2::ZERO); LEGS_CONSIDERED], among.len());
    for (leg, entry) in among.zip(&mut legs) {
        let foot = nearest_on_segment(position, point(leg), leg_end(leg));
        *entry = (foot.distance(position), leg, foot);
    }
    // Of two legs as near, the later: the agent is past their corner.
    legs[..count].sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
    work.charge(count as u32);

    let radius = route.clearance.walked();
    let mut cost = |from, to, limit| {
        Sight::new(zoned.view, from, to, radius).no_dearer_than(limit).finish(zoned, work)
    };
    let near = legs.into_iter().take(LEGS_TRIED).take_while(|&(distance, ..)| distance <= FURTHEST);
    near.into_iter().find_map(|(_, leg, foot)| {
        let to_foot = cost(position, foot, f64::INFINITY);
        let aim =
            LEADS.into_iter().map(|lead| foot.move_towards(leg_end(leg), lead)).find(|&aim| {
                // Cutting across to the route must not cost more than stepping onto it first.
                let by_foot = to_foot
                    .zip(cost(foot, aim, f64::INFINITY))
                    .map_or(f64::INFINITY, |(a, b)| a + b);
                cost(position, aim, by_foot).is_some()
            });
        let meeting = aim.or(to_foot.map(|_| foot))?.as_vec2();
        let is_at_end =
            route.link_from(leg).is_none() && route.point(leg + 1) == Some(meeting.into());
        Some((leg + usize::from(is_at_end), meeting))
    })
}
