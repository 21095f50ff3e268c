//! One squad: how fast it goes, and where each member should be.

use std::sync::Arc;

use glam::{Vec2, vec2};

use super::places::{share_out, untangle};
use super::track::{Track, is_clear};
use crate::crowd::{AgentId, Formation, Member};
use crate::map::AgentClass;
use crate::nav::Grid;
use crate::route::Route;

/// A squad is told where to go this often, and where to be in so many seconds.
pub(crate) const BEAT: f64 = 0.2;
const LEAD: f32 = 0.6;

/// It goes at this share of its slowest member's speed, so that any can make up ground.
const CRUISE: f32 = 0.92;

/// It slows down once a member is the first of these many tiles behind, and crawls at the second.
const LAG: [f32; 2] = [0.5, 1.4];
const CRAWL: f32 = 0.15;

/// It does not wait for one who is more tiles than this from its place, nor steer one at twice that.
const STRAGGLER: f32 = 12.0;

/// A member draws in for walls up to so many tiles ahead, and falls back by this much for each tile that it does.
const FORESIGHT: [f32; 4] = [-1.0, 0.5, 2.0, 3.5];
const FALLING_BACK: f32 = 1.2;

/// It forms only on a track of at least so many tiles, if that ends at a link or a door.
const SHORTEST_STRETCH: f32 = 8.0;

/// One member as its squad sees it, in tile space.
pub(crate) struct Marcher {
    pub id: AgentId,
    pub position: Vec2,
    pub radius: f32,
    pub class: AgentClass,
    /// The most that it can do on the ground where it is.
    pub speed: f32,
    /// Any route that it is walking, if it can be steered off that.
    pub route: Option<Arc<Route>>,
    /// One that holds tiles cannot be steered to a place, and so is not waited for.
    pub keeps_rank: bool,
    /// The way that it is to face at the end, and whether it has another stop.
    pub facing: Option<Vec2>,
    pub goes_on: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Command {
    /// It walks straight to a point, so as to be there in some time.
    HeadFor { point: Vec2, seconds: f32 },
    /// It follows its own route, at a share of its speed.
    GoAlone(f32),
    /// The march is over, and this is its place, which may be short of the goal.
    Stop { place: Vec2, is_short: bool },
    /// The squad has reached a stop, and it counts as having done so too.
    GoOn { is_short: bool },
}

#[derive(Debug, Default)]
pub(crate) struct Squad {
    track: Option<Track>,
    /// How far along the track its origin is, and how fast that goes.
    along: f32,
    pace: f32,
    /// Each member's place, with x to the right and y ahead.
    places: Vec<(AgentId, Vec2)>,
    /// The link or the wall where its last track ran out.
    last_gate: Option<Vec2>,
}

impl Squad {
    /// The member whose route it would follow, if it has no track. All can pass where the widest can.
    pub fn wanted_guide(&self, members: &[Marcher]) -> Option<AgentId> {
        if self.track.is_some() {
            return None;
        }
        let middle = members.iter().map(|it| it.position).sum::<Vec2>() / members.len() as f32;
        let guide = members
            .iter()
            .min_by_key(|it| (-it.class.width, it.position.distance_squared(middle).to_bits()));
        guide.map(|it| it.id)
    }

    pub fn set_out(&mut self, track: Track) {
        // It marches up to a gate only once, or those who wait there would be called back for ever.
        let is_new = self.last_gate != Some(track.end());
        let track =
            Some(track).filter(|it| it.is_whole || is_new && it.length() >= SHORTEST_STRETCH);
        *self = Self { track, last_gate: self.last_gate, ..Self::default() };
    }

    /// The seconds that it needs for the rest of its track, at its usual pace.
    pub fn time_left(&self, speed: f32) -> Option<f32> {
        Some(
            (self.track.as_ref().filter(|it| it.is_whole)?.length() - self.along).max(0.0)
                / (CRUISE * speed),
        )
    }

    /// Moves on by some seconds, and returns a command for each member.
    pub fn beat(
        &mut self,
        members: &[Marcher],
        formation: &Formation,
        (grid, seconds): (&Grid, f32),
        guards: impl FnOnce() -> Vec<Member>,
    ) -> Vec<Command> {
        let speed = members.iter().map(|it| it.speed).fold(f32::INFINITY, f32::min);
        self.along += self.pace * seconds;
        let (along, is_in_tile_space) =
            (self.along, |it: &Track| it.route.origin() == grid.origin());
        let run_out = self.track.take_if(|it| !it.is_whole && along >= it.length());
        self.last_gate = run_out.map(|it| it.end()).or(self.last_gate);
        self.track.take_if(|it| {
            let ahead = [0.0, 1.0, 2.0].map(|more| (along + more).min(it.length()));
            let is_open = |along| is_clear(&it.route, [it.at(along); 2], grid);
            !is_in_tile_space(it) || along > 1.0 && !ahead.into_iter().all(is_open)
        });
        let Some(track) = self.track.take() else {
            return vec![Command::GoAlone(1.0); members.len()];
        };
        if !self.places.iter().map(|it| it.0).eq(members.iter().map(|it| it.id)) {
            self.close_up(members, formation, &track);
        }
        let commands = match track.is_whole && along + speed * LEAD >= track.length() {
            // Nobody needs a place to stand, and finding those reads the whole crowd.
            true if members.iter().all(|it| it.goes_on) => {
                vec![Command::GoOn { is_short: track.route.is_partial() }; members.len()]
            }
            true => self.halt(members, &track, grid, &guards()),
            false => self.lead(members, &track, grid, speed),
        };
        self.track = Some(track);
        commands
    }

    fn close_up(&mut self, members: &[Marcher], formation: &Formation, track: &Track) {
        let radius = members.iter().map(|it| it.radius).fold(0.0, f32::max);
        let places = formation.places(members.len(), radius);
        let heading = track.heading(self.along, half_width(places.iter().copied()));
        self.take_places(members, places, (track.at(self.along), heading));
    }

    fn take_places(
        &mut self,
        members: &[Marcher],
        places: Vec<Vec2>,
        (origin, heading): (Vec2, Vec2),
    ) {
        let now = members.iter().map(|it| it.position - origin);
        let now = Vec::from_iter(now.map(|it| vec2(-it.dot(heading.perp()), it.dot(heading))));
        self.places = members.iter().map(|it| it.id).zip(share_out(&now, places)).collect();
    }

    fn halt(
        &mut self,
        members: &[Marcher],
        track: &Track,
        grid: &Grid,
        guards: &[Member],
    ) -> Vec<Command> {
        let (end, places) = (track.end(), Vec::from_iter(self.places.iter().map(|it| it.1)));
        let heading = members[0]
            .facing
            .unwrap_or(track.heading(track.length(), half_width(places.iter().copied())));
        let spread = places.iter().map(|it| it.length()).fold(0.0, f32::max) + 1.0;
        self.take_places(members, places, (end, heading));
        let wanted = members.iter().zip(&self.places).map(|(member, (_, place))| {
            Member::new(
                end + heading * place.y - heading.perp() * place.x,
                member.radius,
                &member.class.profile,
            )
        });
        let (places, is_short) = (
            grid.fit(&Vec::from_iter(wanted), (end, spread), end, guards),
            track.route.is_partial(),
        );
        let command = |(member, place): (&Marcher, Vec2)| match member.goes_on {
            true => Command::GoOn { is_short },
            false => Command::Stop { place, is_short },
        };
        members.iter().zip(places).map(command).collect()
    }

    fn lead(
        &mut self,
        members: &[Marcher],
        track: &Track,
        grid: &Grid,
        speed: f32,
    ) -> Vec<Command> {
        let rounding = half_width(self.places.iter().map(|it| it.1));
        let point_of = |place: Vec2, along: f32| {
            let aside = |along| -track.heading(along, rounding).perp() * place.x;
            let room = |along| track.room(along, aside(along), grid);
            let ahead = along + place.y;
            let narrowest =
                FORESIGHT.map(|more| room(ahead + more)).into_iter().fold(f32::MAX, f32::min);
            let along = ahead - FALLING_BACK * (place.x.abs() - narrowest);
            track.at(along) + aside(along).clamp_length_max(narrowest.min(room(along)))
        };
        // Nobody has to push through the ranks to a place that another is nearer to.
        let points = Vec::from_iter(self.places.iter().map(|it| point_of(it.1, self.along)));
        let taken = untangle(&Vec::from_iter(members.iter().map(|it| it.position)), &points);
        self.places = members
            .iter()
            .zip(&taken)
            .map(|(member, &it)| (member.id, self.places[it].1))
            .collect();
        let mut lag = 0.0_f32;
        for ((member, &(_, place)), number) in members.iter().zip(&self.places).zip(taken) {
            let gap = points[number] - member.position;
            let is_ahead =
                gap.dot(track.heading(self.along + place.y, rounding)) < -0.5 * gap.length();
            let is_awaited = member.keeps_rank && !is_ahead && gap.length() <= STRAGGLER;
            lag = lag.max(if is_awaited { gap.length() } else { 0.0 });
        }
        self.pace = CRUISE * speed * ((LAG[1] - lag) / (LAG[1] - LAG[0])).clamp(CRAWL, 1.0);
        let command = |(member, &(_, place)): (&Marcher, &(AgentId, Vec2))| {
            let along = self.along + self.pace * LEAD;
            let point = point_of(place, along);
            let can_reach = |&point: &Vec2| {
                member.position.distance(point) < 2.0 * STRAGGLER
                    && member
                        .route
                        .as_ref()
                        .is_some_and(|it| is_clear(it, [member.position, point], grid))
            };
            let is_ahead =
                (point - member.position).dot(track.heading(along + place.y, rounding)) < 0.0;
            match Some(point).filter(can_reach) {
                Some(point) => Command::HeadFor { point, seconds: LEAD },
                None if !is_ahead => Command::GoAlone(1.0),
                None if member.keeps_rank => Command::GoAlone(0.5 * self.pace / member.speed),
                None => Command::GoAlone(self.pace / member.speed),
            }
        };
        members.iter().zip(&self.places).map(command).collect()
    }
}

/// A squad wheels over its own width, so that its inner wing need not go backwards.
fn half_width(places: impl Iterator<Item = Vec2>) -> f32 {
    places.map(|it| it.x.abs()).fold(1.0, f32::max)
}
