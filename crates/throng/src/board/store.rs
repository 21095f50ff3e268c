//! The pieces of one map, and who has each tile.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use slotmap::{SecondaryMap, SlotMap};

use super::piece::{Choice, Errand, Piece, PieceId, Traits};
use super::stride::Stride;
use super::trail::Trail;
use crate::collections::TileMap;
use crate::crowd::{AgentId, Progress};
use crate::geometry::{Area, Steps, nearest_on_segment};
use crate::map::{Revision, Units, Zone};
use crate::nav::{Grid, WallProbe};
use crate::route::Route;
use crate::search::Flows;
use crate::work::Work;

/// One whose tile is taken looks through this many cells for a free one.
const MOST_CELLS_FOR_ROOM: usize = 4096;

/// One who has stepped on while a route was found looks through this many cells for so many of its marks.
const MOST_CELLS_TO_JOIN: usize = 128;
const MOST_MARKS_TO_JOIN: usize = 16;

/// A body this near to where its piece has it has not been moved by the game.
const IN_PLACE: f32 = 0.5;

/// A stale entry is null, or names a piece that has gone on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spot {
    pub holder: PieceId,
    /// Who has taken it in the round in hand, and who last stepped off it.
    pub taker: PieceId,
    pub leaver: PieceId,
}

#[derive(Debug, Default)]
pub(crate) struct Board {
    pub(super) pieces: SlotMap<PieceId, Piece>,
    ids: SecondaryMap<AgentId, PieceId>,
    pub(super) spots: TileMap<Spot>,
    pub(super) flows: Flows,
    /// How many rounds it has played, and how many seconds those count as.
    pub(super) rounds: u64,
    pub(super) clock: f64,
    /// The state of the grid when it was last looked over for pieces in walls.
    checked: Revision,
    /// Whether a speed has changed or a piece has gone, since the strides under way were timed.
    pub(super) must_retime: bool,
}

impl Board {
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// The cell that an agent holds.
    pub fn cell_of(&self, agent: AgentId) -> Option<IVec2> {
        self.piece(agent).map(|it| it.cell)
    }

    pub fn holder_of(&self, tile: IVec2) -> Option<AgentId> {
        self.pieces.get(self.spots.get(tile).holder).map(|it| it.traits.agent)
    }

    /// Every tile that is held, with its holder.
    pub fn held(&self) -> impl Iterator<Item = (IVec2, AgentId)> {
        self.pieces.values().flat_map(|it| it.tiles(it.cell).map(|tile| (tile, it.traits.agent)))
    }

    /// Those who step by turns.
    pub fn turn_takers(&self) -> impl Iterator<Item = AgentId> {
        self.pieces.values().filter(|it| it.traits.holding.by_turns).map(|it| it.traits.agent)
    }

    pub fn is_stepping(&self, agent: AgentId) -> bool {
        self.piece(agent).is_some_and(Piece::is_stepping)
    }

    /// Whether its body has yet to come to rest.
    pub fn has_stride(&self, agent: AgentId) -> bool {
        self.piece(agent).is_some_and(|it| it.stride.is_some())
    }

    /// How an agent stands with its trail, unless it is in the middle of a step.
    pub fn progress(&self, agent: AgentId, grid: &Grid, zones: &[Zone]) -> Progress {
        let piece = self.piece(agent).filter(|it| !it.is_stepping());
        piece.map_or(Progress::Walking, |it| it.progress(grid, zones))
    }

    /// The waypoint of its route that an agent is heading for, unless it is at the end.
    pub fn waypoint(&self, agent: AgentId) -> Option<usize> {
        Some(self.piece(agent)?.trail.next()?.waypoint)
    }

    /// The agent that holds the next tile of another's trail, and what it is about.
    pub fn in_way_of(&self, agent: AgentId) -> Option<(AgentId, Errand)> {
        let piece = self.piece(agent)?;
        let other =
            &self.pieces[self.holders_of(self.ids[agent], piece.trail.next()?.cell).next()?];
        Some((other.traits.agent, other.traits.errand))
    }

    /// Where the others mean to go, if there are any.
    pub fn flows(&self) -> Option<Flows> {
        (self.pieces.len() > 1).then(|| self.flows.clone())
    }

    /// Whether a position that the game gives is only where an agent is. If the game makes the
    /// agent's moves, that may be anywhere on the steps that it has yet to show.
    pub fn accounts_for(
        &mut self,
        agent: AgentId,
        [position, body]: [Vec2; 2],
        is_moved_by_game: bool,
    ) -> bool {
        let Some(piece) = self.ids.get(agent).map(|&id| &mut self.pieces[id]) else { return false };
        let centre = piece.centre(piece.cell);
        let ends = piece.unshown.iter().skip(1).chain([&centre]);
        // A tween that is given a new end before it has finished cuts the corner.
        let leeway = if piece.unshown.len() > 1 { 1.0 } else { IN_PLACE };
        let shown = piece.unshown.iter().zip(ends).position(|(&from, &to)| {
            let nearest = nearest_on_segment(position.into(), from.into(), to.into());
            position.distance(nearest.as_vec2()) < leeway
        });
        let off_centre = position.distance(centre);
        let has_caught_up =
            off_centre < IN_PLACE / 2.0 && shown.is_none_or(|it| it + 2 >= piece.unshown.len());
        piece.unshown.drain(..if has_caught_up { piece.unshown.len() } else { shown.unwrap_or(0) });
        position.distance(body) < IN_PLACE
            || is_moved_by_game && (shown.is_some() || off_centre < IN_PLACE)
    }

    /// Gives an agent the free cell nearest to a point, and returns where its body is now. That
    /// walks to the centre of the point's own cell, and jumps to any other.
    pub fn place(&mut self, traits: Traits, position: Vec2, grid: &Grid, now: f64) -> Option<Vec2> {
        let (probe, class) = (WallProbe::new(grid, &traits.class), &traits.class);
        let (own, is_open) = (class.cell_at(position), |it| probe.cell(it).is_open());
        let is_free = |cell| class.tiles_under(cell).all(|tile| self.holder_of(tile).is_none());
        let first = match is_open(own) || traits.errand == Errand::Fixed && is_free(own) {
            true => own,
            false => {
                let way_out =
                    grid.way_out(class, position, traits.radius, &mut Work::unlimited())?;
                class.cell_at(way_out)
            }
        };
        let cell = *way_to(&probe, first, MOST_CELLS_FOR_ROOM, is_free)?.last()?;
        let (agent, speed, is_instant) = (traits.agent, traits.speed, traits.is_instant);
        let centre = class.centre(cell);
        let seconds = if cell == own && speed > 0.0 && !is_instant {
            position.distance(centre) / speed
        } else {
            0.0
        };
        let stride = Stride {
            from: cell,
            ends: [position, centre],
            via: Vec::new(),
            length: position.distance(centre),
            times: [now, now + f64::from(seconds)],
            has_landed: false,
        };
        let id = self.pieces.insert(Piece {
            traits,
            cell,
            trail: Trail::default(),
            route: None,
            since: self.clock,
            stride: (seconds > 0.0).then_some(stride),
            unshown: Some(position).filter(|_| cell == own).into_iter().collect(),
            blocker: None,
            is_streaming: false,
            choice: Choice::Stays,
        });
        self.ids.insert(agent, id);
        self.hold(id, true);
        Some(if seconds > 0.0 { position } else { centre })
    }

    pub fn remove(&mut self, agent: AgentId) {
        if let Some(id) = self.ids.remove(agent) {
            self.hold(id, false);
            let trail = &mut self.pieces[id].trail;
            trail.clear(&mut self.flows);
            self.pieces.remove(id);
            self.must_retime = true;
        }
    }

    pub fn steps_left(&self, agent: AgentId) -> Option<f32> {
        Some(self.piece(agent)?.trail.len() as f32)
    }

    /// Whether an agent has a piece of this class.
    pub fn fits(&self, traits: &Traits) -> bool {
        self.piece(traits.agent).is_some_and(|it| it.traits.class == traits.class)
    }

    /// Takes up what an agent is like now, and its route. Returns false if it cannot get onto that.
    pub fn update(&mut self, traits: Traits, route: Option<&Arc<Route>>, grid: &Grid) -> bool {
        let id = self.ids[traits.agent];
        let piece = &mut self.pieces[id];
        let (old, errand) = (piece.traits.errand, traits.errand);
        self.must_retime |= piece.traits.speed != traits.speed;
        piece.traits = traits;
        if old.is_at_rest() {
            piece.since = self.clock;
        }
        if old.cost() != errand.cost() {
            self.hold(id, true);
        }
        let piece = &mut self.pieces[id];
        if piece.route.as_ref().map(Arc::as_ptr) == route.map(Arc::as_ptr) {
            return true;
        }
        piece.route = route.cloned();
        let Some(route) = route else {
            piece.trail.clear(&mut self.flows);
            return true;
        };
        piece.trail.lay(route, &mut self.flows);
        let probe = WallProbe::new(grid, &piece.traits.class);
        let number =
            |cell| piece.trail.ahead().take(MOST_MARKS_TO_JOIN).position(|mark| mark.cell == cell);
        let way = way_to(&probe, piece.cell, MOST_CELLS_TO_JOIN, |cell| number(cell).is_some());
        let Some((passed, way)) = way.and_then(|way| Some((number(*way.last()?)?, way))) else {
            return false;
        };
        piece.trail.pass(passed, &mut self.flows);
        piece.trail.lead_in(&way, true, &mut self.flows);
        true
    }

    /// Sends one who is at rest to the nearest free cell whose centre is clear, for an agent that holds no tile.
    pub fn make_way(
        &mut self,
        agent: AgentId,
        is_clear: impl Fn(Vec2) -> bool,
        grid: &Grid,
    ) -> Option<()> {
        let id = *self.ids.get(agent)?;
        let piece = Some(&self.pieces[id])
            .filter(|it| it.traits.errand.is_at_rest() && !it.traits.holding.by_turns)?;
        let will_do = |cell| {
            is_clear(piece.centre(cell))
                && piece.stays_in_range(cell, grid)
                && self.holders_of(id, cell).next().is_none()
        };
        let probe = WallProbe::new(grid, &piece.traits.class);
        let way = way_to(&probe, piece.cell, MOST_CELLS_TO_JOIN, will_do)?;
        let trail = &mut self.pieces[id].trail;
        trail.clear(&mut self.flows);
        trail.lead_in(&way, false, &mut self.flows);
        Some(())
    }

    /// Takes wherever an agent stands for the end of its trail.
    pub fn finish_here(&mut self, agent: AgentId) {
        let trail = &mut self.pieces[self.ids[agent]].trail;
        trail.clear(&mut self.flows);
    }

    /// Those on whom a wall has been built since this was last asked, and who will step out of it.
    pub fn built_on(&mut self, grid: &Grid) -> Vec<AgentId> {
        if std::mem::replace(&mut self.checked, grid.revision()) == grid.revision() {
            return Vec::new();
        }
        let is_in_wall =
            |it: &&Piece| !WallProbe::new(grid, &it.traits.class).cell(it.cell).is_open();
        let free = self.pieces.values().filter(|it| it.traits.errand != Errand::Fixed);
        free.filter(is_in_wall).map(|it| it.traits.agent).collect()
    }

    /// What the pieces come to for one who starts on a tile, whose own piece is left out.
    pub fn zone(&self, units: Units, start: IVec2, grid: &Grid) -> Zone {
        let (own, mut zone) = (self.spots.get(start).holder, Zone::default());
        for (_, piece) in self.pieces.iter().filter(|it| it.0 != own) {
            let is_friend = units.friends == Some(piece.traits.holding.team);
            for tile in piece.tiles(piece.cell) {
                if is_friend {
                    zone.forbid_stopping_on(tile + grid.origin());
                    continue;
                }
                zone.block(tile + grid.origin());
                let reach = grid.topology().steps() & !grid.view().cells.sides_at(tile).walls;
                for step in if units.has_zones_of_control { reach } else { Steps::NONE } {
                    zone.end_moves_on(tile + step.offset() + grid.origin());
                }
            }
        }
        zone
    }

    fn piece(&self, agent: AgentId) -> Option<&Piece> {
        self.pieces.get(*self.ids.get(agent)?)
    }

    /// The others who hold any of the tiles that a piece would have in some cell. One may come twice.
    pub(super) fn holders_of(&self, id: PieceId, cell: IVec2) -> impl Iterator<Item = PieceId> {
        let holders = self.pieces[id].tiles(cell).map(|tile| self.spots.get(tile).holder);
        holders.filter(move |&it| it != id && self.pieces.contains_key(it))
    }

    /// Whoever's body is still on its way off a tile.
    pub(super) fn leaver_of(&self, tile: IVec2) -> Option<PieceId> {
        let id = self.spots.get(tile).leaver;
        let piece = self.pieces.get(id).filter(|it| it.is_stepping())?;
        piece.traits.class.stands_on(piece.stride.as_ref()?.from, Area::of(tile)).then_some(id)
    }

    /// Writes a piece on its tiles, or takes it off them.
    pub(super) fn hold(&mut self, id: PieceId, holds: bool) {
        let piece = &self.pieces[id];
        for tile in piece.tiles(piece.cell) {
            let spot = self.spots.get_mut(tile);
            spot.holder = if holds { id } else { PieceId::default() };
            spot.leaver = if holds { spot.leaver } else { id };
            self.flows.set_standing(tile, if holds { piece.traits.errand.cost() } else { 0 });
        }
    }
}

/// The fewest steps from a cell to one that passes a test, both ends included. It gives up after so many cells.
fn way_to(
    probe: &WallProbe,
    from: IVec2,
    most: usize,
    is_end: impl Fn(IVec2) -> bool,
) -> Option<Vec<IVec2>> {
    let topology = probe.class.topology;
    let (mut found, mut seen) = (vec![(from, 0)], BTreeSet::from([from.to_array()]));
    for number in 0..most {
        let &(cell, _) = found.get(number)?;
        if is_end(cell) {
            let back = std::iter::successors(Some(number), |&it| (it > 0).then(|| found[it].1));
            let mut way = Vec::from_iter(back.map(|it| found[it].0));
            way.reverse();
            return Some(way);
        }
        let steps = topology.exits(probe.cell(cell).walls()) & topology.steps();
        let next = steps.map(|step| cell + step.offset()).filter(|it| seen.insert(it.to_array()));
        found.extend(next.map(|it| (it, number)));
    }
    None
}
