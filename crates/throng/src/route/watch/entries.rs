//! What is filed for a route: the pieces of its legs, and the area in which it could gain.

use glam::{DVec2, IVec2, Vec2};

use super::subject::{Alert, Concern, Place, Subject, Subjects, WatchId};
use crate::geometry::{Area, Cost, Distance, PLAIN_STEP, TileId, in_tiles, nearest_on_segment};
use crate::map::{Change, Edit};
use crate::nav::View;
use crate::route::check::Leg;
use crate::work::Work;

/// Legs are filed in pieces of at most this many tiles.
const PIECE: f64 = 24.0;

/// A cell whose centre is further than this from a line cannot touch a disc on it, or the line.
const NEAR_DISC: f64 = 1.25;
const NEAR_LINE: f64 = 0.71;

/// A shortcut that could save no more than this is not worth a search.
const LEAST_GAIN: Cost = PLAIN_STEP;

/// A door will swing back, so it is worth a search only if it changes a route's cost by this share.
const LEAST_SWING: f64 = 1.0 / 3.0;

fn is_worth_a_search(swing: f32, route: Cost) -> bool {
    f64::from(swing) > LEAST_SWING * in_tiles(route)
}

#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub subject: WatchId,
    /// The waypoint that its leg starts from.
    leg: usize,
    ends: [Vec2; 2],
}

impl Piece {
    /// A piece of a leg, and whether it is the last. A link has one at each end.
    pub fn of<K>(subject: &Subject<K>, leg: usize, part: u32) -> Option<(Self, bool)> {
        let route = subject.route.as_ref()?;
        let (ends, parts) = match route.leg(leg)? {
            Leg::Link(_) => ([route.point(leg + part as usize)?; 2], 2),
            Leg::Walk([from, to]) => {
                let parts = (from.distance(to) / PIECE) as u32 + 1;
                ([part, part + 1].map(|at| from.lerp(to, f64::from(at) / f64::from(parts))), parts)
            }
        };
        let ends = ends.map(|end| end.as_vec2());
        Some((Self { subject: subject.id, leg, ends }, part + 1 == parts))
    }

    pub fn bounds(&self, view: &View) -> Area {
        let [a, b] = self.ends.map(|end| Area::of(view.topology.tile_at(end)));
        a.joined(b).grown(1, 1).within(TileId::RANGE)
    }

    /// Raises whatever alert an edit calls for, where `None` is any edit. Returns whether the
    /// piece is worth keeping.
    pub fn take_up<K: Copy>(
        &self,
        subjects: &mut Subjects<K>,
        view: &View,
        edit: Option<Edit>,
        work: &mut Work,
        alerts: &mut Vec<Alert<K>>,
    ) -> bool {
        let [a, b] = self.ends.map(DVec2::from);
        let change = edit.map(|edit| edit.change);
        if edit.is_some_and(|edit| !edit.cells.meets(self.bounds(view))) {
            return subjects.contains_key(self.subject);
        }
        // An edit of many cells may be anywhere along it.
        let cell = edit.filter(|edit| edit.cells.count() == 1).map(|edit| edit.cells.min);
        let centre = cell.map_or(b, |cell| view.topology.centre(cell).into());
        let point = nearest_on_segment(centre, a, b);
        let near = if change == Some(Change::Dearer) { NEAR_LINE } else { NEAR_DISC };
        if point.distance_squared(centre) > near * near {
            return true;
        }
        let Some(subject) = subjects.get_mut(self.subject) else { return false };
        let Some(route) = &subject.route else { return false };
        let place = Place { before: self.leg + 1, point: point.as_vec2() };
        // Only the part beside the edit is checked: the agent may be past a wall elsewhere on it.
        let part =
            [a, b].map(|end| if cell.is_some() { point.move_towards(end, NEAR_DISC) } else { end });
        let leg = route
            .leg(self.leg)
            .filter(|leg| matches!(leg, Leg::Link(_)))
            .unwrap_or(Leg::Walk(part));
        let swing = edit.and_then(|edit| edit.swing);
        if change == Some(Change::Dearer)
            || swing.is_some_and(|it| is_worth_a_search(it, route.cost))
        {
            subject.alert(Concern::Dearer(place), work, alerts);
        } else if work.overdraw(|work| route.holds(view, leg, &mut None, work)) == Some(false) {
            subject.alert(Concern::Blocked(place), work, alerts);
        }
        true
    }
}

/// The cells through which a route could be cheaper: an ellipse round its ends.
#[derive(Clone, Debug)]
pub(super) struct ShortcutArea {
    pub subject: WatchId,
    ends: [IVec2; 2],
    /// The cost to beat, which is the most that there is if any opening could help.
    cost: Cost,
    /// What its route costs, unless it has no whole route.
    route_cost: Option<Cost>,
}

impl ShortcutArea {
    pub fn of<K>(subject: &Subject<K>, view: &View, work: &mut Work) -> Self {
        let anywhere =
            Self { subject: subject.id, ends: [IVec2::ZERO; 2], cost: Cost::MAX, route_cost: None };
        work.charge_eighths(8 + 3 * view.hops.all().len() as u32);
        let Some(route) = subject.route.as_ref().filter(|route| !route.is_partial) else {
            return anywhere;
        };
        let anywhere = Self { route_cost: Some(route.cost), ..anywhere };

        // A better route might end elsewhere in range, or at another target.
        let spread = view.least_cost(route.request.goal.extent(view));
        let ends = [0, route.turns.len() - 1].map(|end| route.turns[end].cell.tile());
        let cost = route.cost.saturating_add(spread).saturating_sub(LEAST_GAIN);
        // A route by a shortcut walks to one's entry, and from one's exit.
        let [mut to_entry, mut from_exit] = [cost; 2];
        for hop in view.hops.all().filter(|&hop| view.is_shortcut(hop)) {
            to_entry = to_entry.min(view.least_cost(hop.from.tile() - ends[0]));
            from_exit = from_exit.min(hop.cost + view.least_cost(hop.to.tile() - ends[1]));
        }
        if to_entry.saturating_add(from_exit) < cost {
            anywhere
        } else {
            Self { ends, cost, ..anywhere }
        }
    }

    /// Whether an edit could save enough, wherever it is.
    pub fn minds(&self, edit: Option<Edit>) -> bool {
        let swing = edit.and_then(|edit| edit.swing);
        swing.zip(self.route_cost).is_none_or(|(swing, cost)| is_worth_a_search(swing, cost))
    }

    #[inline]
    pub fn meets(&self, distance: Distance, cells: Area) -> bool {
        self.ends.map(|end| distance.across(cells.gap_to(end))).iter().sum::<Cost>() < self.cost
    }

    pub fn bounds(&self, view: &View) -> Area {
        let distance = view.topology.distance(view.cheapest());
        let slack = self.cost.saturating_sub(distance.across(self.ends[1] - self.ends[0]));
        let margin = (slack / distance.of_detour()).min(1 << 13) as i32 + 1;
        let between = Area::of(self.ends[0]).joined(Area::of(self.ends[1]));
        between.grown(margin, margin).within(TileId::RANGE)
    }
}
